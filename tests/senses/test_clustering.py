import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.analysis.senses.clustering import induce
from wordtide.analysis.senses.predictor import APART, unit


def clouds(sizes, seed=0, shared=0.0):
    """Groups of uses around unrelated directions, to which `shared` adds a common one."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(0, 0.15, (len(truth), 50))
    return unit(np.eye(50)[truth] + shared * np.eye(50)[-1] + noise), truth


@pytest.mark.parametrize("sizes", [[300], [200, 100], [900, 100], [200, 150, 100, 60], [25, 15]])
def test_planted_groups_are_found_and_numbered_by_size(sizes):
    vectors, truth = clouds(sizes)
    senses = induce(vectors, np.arange(len(truth)) % 37, APART)
    assert senses.max() + 1 == len(sizes)
    assert (senses == truth).mean() >= 0.97


@given(st.integers(1, 400), st.integers(0, 2**32 - 1), st.integers(1, 50))
def test_one_cloud_is_one_sense(size, seed, books):
    assert not induce(clouds([size], seed)[0], np.arange(size) % books, APART).any()


def test_distinct_groups_that_are_much_alike_are_one_sense():
    assert not induce(clouds([200, 200], shared=2)[0], np.arange(400), APART).any()


@pytest.mark.parametrize("books", [4, 10, 60])
def test_one_books_habit_is_no_sense(books):
    vectors, truth = clouds([300, 150])
    spread = np.arange(len(truth)) % books
    assert induce(vectors, spread, APART).any()
    assert not induce(vectors, np.where(truth, 0, spread), APART).any()


def test_identical_uses_are_one_sense():
    assert not induce(unit(np.ones((60, 8))), np.arange(60), APART).any()
