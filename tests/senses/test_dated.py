import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

from wordtide.analysis.senses import clustering, dated
from wordtide.analysis.senses.attestation import first_uses
from wordtide.analysis.senses.predictor import APART, unit

TOKENS = [1000] * 3


def uses(truth, periods, seed=0, books=None):
    """Two senses at a cosine distance of 0.55, which is too near for dates to be left out of it."""
    truth, books = np.asarray(truth), np.arange(len(truth)) if books is None else books
    noise = np.random.default_rng(seed).normal(0, 0.15, (len(truth), 50))
    found = pl.DataFrame({"period": periods, "unit": books, "book": books, "weight": 1})
    return unit(np.eye(50)[truth] + 0.9 * np.eye(50)[-1] + noise), found


@pytest.mark.parametrize(
    ("truth", "sizes"),
    [(np.repeat([1, 0], [15, 1000]), [15, 500, 500]), (np.repeat([0, 1], [500, 100]), [200, 200, 200])],
    ids=["a handful of old uses", "a late minority"],
)
def test_a_sense_is_found_by_its_dates(truth, sizes):
    vectors, found = uses(truth, np.repeat([0, 1, 2], sizes))
    assert not clustering.induce(vectors, found["book"].to_numpy(), APART).any()
    senses = dated.induce(vectors, found, TOKENS, APART)
    assert min((senses[truth == sense] == sense).mean() for sense in (0, 1)) > 0.9


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1), st.integers(8, 100))
def test_shuffled_dates_give_no_sense(seed, early):
    truth = np.random.default_rng(seed).random(early + 150) < 0.3
    assert not dated.induce(
        *uses(truth.astype(int), np.repeat([0, 1], [early, 150]), seed), TOKENS, APART
    ).any()


def test_one_late_book_gives_no_sense():
    truth = np.repeat([0, 1], [300, 100])
    books = np.where(truth, 300, np.arange(400))
    assert not dated.induce(*uses(truth, np.repeat([0, 1], 200), books=books), TOKENS, APART).any()


@given(st.integers(0, 2**32 - 1))
def test_likeness_leaves_each_use_out(seed):
    rng = np.random.default_rng(seed)
    vectors, weights = unit(rng.normal(size=(6, 9))), rng.uniform(0.2, 1, (2, 6))
    for (use, group), found in np.ndenumerate(clustering.likeness(vectors, weights)):
        others = np.delete(weights[group], use) @ np.delete(vectors, use, 0)
        assert found == pytest.approx(1 - cosine(vectors[use], others), abs=1e-3)


def attested(second, **columns):
    """One use a year from 1800, each in a book of its own. `second` holds the years of sense 2."""
    years = np.arange(1800, 2000)
    table = {
        "year": years,
        "date_from": years.astype(str),
        "source": years,
        "part": np.isin(years, second).astype(int),
        "sense": 1 + np.isin(years, second),
        "margin": 0.5,
        "typicality": 0.5,
    }
    return first_uses(pl.DataFrame(table | columns))["year"].to_list()


def test_a_stray_use_is_no_first_attestation():
    assert attested([1820, 1850, 1851, *range(1900, 2000, 2)]) == [1800, 1900]


def test_a_doubtful_use_is_no_first_attestation():
    assert attested(range(1900, 2000, 2), margin=np.where(np.arange(200) == 100, 0.01, 0.5)) == [1800, 1902]


def test_one_book_cannot_bear_itself_out():
    sources = np.where(np.arange(200) < 30, 0, np.arange(200))
    assert attested([*range(1820, 1826), *range(1900, 2000, 2)], source=sources)[1] == 1900


def test_a_sense_that_was_always_rare_is_attested_from_the_start():
    assert attested(range(1803, 2000, 10)) == [1800, 1803]
