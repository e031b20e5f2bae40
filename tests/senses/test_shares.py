import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, cosine, jensenshannon

from wordtide.analysis.senses.measures import distance
from wordtide.analysis.senses.predictor import unit
from wordtide.analysis.senses.shares import shares
from wordtide.analysis.senses.usages import evenly


def drawn(chances, uses=10, seed=0, tokens=(1000,) * 4):
    """`chances` holds each unit's chance of sense 2, with a row for each period."""
    chances = np.asarray(chances)
    units = np.repeat(np.arange(chances.size), uses)
    second = np.random.default_rng(seed).random(len(units)) < chances.ravel()[units]
    found = {"sense": second + 1, "period": units // chances.shape[1], "unit": units, "book": units}
    return shares(
        pl.DataFrame(found | {"weight": 1}), 2, list(zip("abcd", tokens, strict=False))[: len(chances)]
    ).filter(sense=2)


@pytest.mark.parametrize(
    ("levels", "verdict"),
    [
        ([0.02, 0.02, 0.5, 0.5], ("gained", "c")),
        ([0.5, 0, 0, 0], ("lost", "b")),
        ([0.3, 0.3, 0.6, 0.6], (None, None)),
    ],
)
def test_a_sense_comes_or_goes_only_if_it_is_rare_on_one_side(levels, verdict):
    assert drawn(np.repeat([levels], 20, 0).T).select("trend", "turned").row(0) == verdict


def test_a_sense_that_is_only_outgrown_is_not_lost():
    assert drawn([[0.9] * 20, [0.1] * 20], tokens=(1000, 1000))["trend"][0] == "lost"
    assert drawn([[0.9] * 20, [0.1] * 20], tokens=(10_000, 1000))["trend"][0] is None


def test_one_prolific_author_gains_no_sense():
    table = drawn([[0] * 15, [0] * 14 + [1]], uses=[5] * 29 + [500])
    assert table["share"][1] > 0.8
    assert table["low"][1] < 0.3
    assert table["trend"].count() == 0


def test_intervals_cover_and_alarms_are_rare_when_authors_differ():
    tables = [drawn(np.random.default_rng(n).beta(0.3, 1.7, (2, 25)), seed=n) for n in range(100)]
    rows = pl.concat(tables)
    assert 0.9 <= ((rows["low"] <= 0.15) & (rows["high"] >= 0.15)).mean() < 1
    assert rows["trend"].is_not_null().mean() <= 0.05


@given(st.integers(0, 2**32 - 1))
def test_measures_match_scipy(seed):
    rng = np.random.default_rng(seed)
    before, after = unit(rng.normal(size=(7, 5))), unit(rng.normal(size=(11, 5)))
    means, senses = (before.mean(0), after.mean(0)), rng.dirichlet([1, 1, 1], 2)
    assert distance("apd", *means) == pytest.approx(cdist(before, after, "cosine").mean(), abs=1e-5)
    assert distance("prototype", *means) == pytest.approx(cosine(*means), abs=1e-5)
    assert distance("jsd", *senses) == pytest.approx(jensenshannon(*senses, base=2))


def test_a_sample_is_even_over_periods_and_units():
    units = np.repeat([0, 1, 2], [1000, 30, 200])
    sample = evenly(pl.DataFrame({"word": "cell", "unit": units, "period": units // 2}), 100, seed=0)
    assert np.bincount(sample["unit"]).tolist() == [25, 25, 50]
