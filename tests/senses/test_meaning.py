import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from wordtide.analysis.senses.encoders import standardised, use_vectors
from wordtide.analysis.senses.meaning import AXES, DIVIDED, SENSE, VARIED, meaning, verdict
from wordtide.analysis.senses.predictor import unit
from wordtide.analysis.senses.votes import Votes


def votes(before, after, uses_in_a_unit=1):
    units = np.arange(len(before) + len(after)) // uses_in_a_unit
    found = {"period": np.repeat([0, 1], [len(before), len(after)]), "unit": units, "book": units}
    return Votes.of(np.vstack([before, after]), pl.DataFrame(found))


def uses(rng, *directions, count=16):
    """Uses of one word, whose cosine is about 0.6 before it is drawn in these further directions."""
    return unit(np.eye(100)[0] + sum(directions) + rng.normal(0, 0.08, (count, 100)))


@given(st.integers(0, 2**32 - 1))
def test_meaning_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    before, after = unit(rng.normal(1, 1, (7, 5))), unit(rng.normal(size=(11, 5)))
    within = (pdist(before, "cosine").mean() + pdist(after, "cosine").mean()) / 2
    widest = np.linalg.eigvalsh(np.cov(np.vstack([before, after]).T, bias=True))[-AXES:].sum()
    expected = cdist(before, after, "cosine").mean() - within + VARIED * within + DIVIDED * widest
    assert meaning(votes(before, after)) == pytest.approx(expected, abs=1e-5)


def steady(rng):
    return votes(uses(rng), uses(rng))


def test_a_far_move_is_sense_and_a_near_one_topic():
    rng, elsewhere = np.random.default_rng(0), np.eye(100)[1]
    far, near = (verdict(votes(uses(rng), uses(rng, size * elsewhere)), steady(rng)) for size in (2, 0.4))
    assert (far[2], near[2]) == ("sense", "topic")
    assert max(far[1], near[1]) < 0.01


def test_a_word_that_moves_no_further_than_its_neighbours_has_no_new_sense():
    rng, elsewhere = np.random.default_rng(0), np.eye(100)[1]
    word, neighbours = (votes(uses(rng), uses(rng, 2 * elsewhere)) for _ in range(2))
    size, _, differs = verdict(word, neighbours)
    assert size > 2 * SENSE
    assert differs == "topic"


def test_a_word_of_many_steady_senses_has_no_new_one():
    rng = np.random.default_rng(0)
    size, _, differs = verdict(votes(*(unit(rng.normal(size=(16, 100))) for _ in range(2))), steady(rng))
    assert size > SENSE
    assert differs == "topic"


def test_p_is_valid_when_each_author_has_habits():
    rng = np.random.default_rng(0)

    def side():
        return uses(rng, np.repeat(rng.normal(0, 0.08, (8, 100)), 2, axis=0))

    neighbours = steady(rng)
    assert np.mean([verdict(votes(side(), side(), 2), neighbours)[1] <= 0.05 for _ in range(300)]) <= 0.06


def test_a_use_is_read_in_the_commonest_form():
    forms = ["cell", "cells", "Owl"]
    table = {
        "word": ["cell"] * 4 + ["owl"],
        "match": ["CELL", "cell", "cell", "cells", "Owl"],
        "left": "",
        "right": "",
    }
    vectors = use_vectors(
        lambda quotes: np.eye(3)[[forms.index(q[1]) for q in quotes]], pl.DataFrame(table), 2
    )
    assert vectors.tolist() == [[1, 0, 0]] * 4 + [[0, 0, 1]]


def test_one_huge_dimension_does_not_make_unrelated_uses_alike():
    raw = np.random.default_rng(0).normal(size=(200, 100)) * np.r_[30, np.ones(99)] + np.r_[300, np.zeros(99)]
    assert pdist(standardised(raw[:50], raw[50:]), "cosine") == pytest.approx(1, abs=0.5)
