from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wordtide.statistics.twosample import Samples, false_discovery, two_sample


def ask(vectors, sides, weights=None, **extras):
    sides = np.atleast_2d(sides)
    weights = np.ones(len(vectors)) if weights is None else weights
    vectors, weights = (np.stack([part] * len(sides)).astype(np.float32) for part in (vectors, weights))
    return two_sample(Samples(vectors=vectors, weights=weights, sides=sides, **extras))


@given(st.integers(6, 11), st.integers(2, 4), st.integers(0, 1000))
def test_moments_equal_those_of_every_possible_deal(units, first, seed):
    vectors = np.random.default_rng(seed).exponential(size=(units + 2, 3))
    deals = [
        [unit not in chosen for unit in range(units)] + [-1, -1]
        for chosen in combinations(range(units), first)
    ]
    whole, _ = ask(vectors, deals)
    assert whole.distance.mean() == pytest.approx(0, abs=1e-4)
    assert whole.error == pytest.approx(whole.distance.std(), rel=1e-3)
    assert whole.skew == pytest.approx(stats.skew(whole.distance), abs=2e-3)


def test_distance_is_the_statistic_of_chen_and_qin():
    x, y = np.split(np.random.default_rng(1).normal(size=(16, 5)), [6])
    within = sum(np.mean([a @ b for a, b in combinations(side, 2)]) for side in (x, y))
    whole, _ = ask(np.vstack([x, y]), [0] * 6 + [1] * 10)
    assert whole.distance[0] == pytest.approx(within - 2 * x.mean(0) @ y.mean(0), abs=1e-5)


@pytest.mark.parametrize("first", [5, 20])
def test_p_is_calibrated_with_unequal_weights(first):
    rng = np.random.default_rng(2)
    deals = rng.permuted(np.tile(np.arange(40) >= first, (10_000, 1)), axis=1).astype(int)
    whole, _ = ask(rng.normal(size=(40, 20)), deals, rng.uniform(1, 2, 40))
    assert np.mean(whole.p() < 0.05) == pytest.approx(0.05, abs=0.01)
    assert np.mean(whole.p() < 0.002) < 0.004


def test_the_rest_is_the_test_without_the_most_influential_book():
    vectors = np.random.default_rng(3).normal(size=(24, 8))
    vectors[:4] += 4
    sides = np.repeat([0, 1], 12)
    whole, rest = ask(vectors, sides, books=np.maximum(np.arange(24), 3)[None])
    direct, _ = ask(vectors[4:], sides[4:])
    assert whole.distance[0] > 5 > abs(rest.distance[0])
    assert (rest.distance, rest.error) == (
        pytest.approx(direct.distance, rel=1e-3),
        pytest.approx(direct.error, rel=1e-3),
    )


@pytest.mark.parametrize("sides", [[0] * 5 + [1] * 5, [0] + [1] * 9, [0, 0, 1, 1] + [-1] * 6])
def test_nothing_to_test_gives_p_of_one(sides):
    assert [evidence.p()[0] for evidence in ask(np.ones((10, 4)), sides)] == [1, 1]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=50))
def test_false_discovery_agrees_with_scipy(p):
    assert false_discovery(np.array(p)) == pytest.approx(stats.false_discovery_control(p))


def test_the_skew_of_many_units_is_near_the_exact_one(monkeypatch):
    vectors, sides = np.random.default_rng(4).exponential(size=(400, 30)), np.arange(400) < 40
    estimated = ask(vectors, sides.astype(int))[0].skew
    monkeypatch.setattr("wordtide.statistics.twosample._MOST_IN_TRIANGLES", 400)
    assert estimated == pytest.approx(ask(vectors, sides.astype(int))[0].skew, rel=0.15)
