import numpy as np
import pytest
from scipy import sparse

from wordtide.statistics.rates import Estimates, difference, rates, trends

TRIALS = 2000


def simulated(rng, units, rate, habit):
    """Authors of very unequal output, each with a rate of their own. The smaller `habit`, the more they differ."""
    sizes = np.ceil(rng.lognormal(8, 0.8, TRIALS * units))
    counts = rng.poisson(sizes * rate * rng.gamma(habit, 1 / habit, len(sizes)))
    return rates(counts.astype(float), sizes, np.repeat(np.arange(TRIALS), units), TRIALS)


def coverage(found, truth):
    return np.mean((found.low <= truth) & (truth <= found.high))


@pytest.mark.parametrize("units", [8, 30, 200])
@pytest.mark.parametrize(("rate", "habit"), [(0.005, 2), (0.001, 0.5), (0.0002, 5)])
def test_intervals_of_rates_and_gaps_cover_about_95_percent(units, rate, habit):
    rng = np.random.default_rng(0)
    one, other = simulated(rng, units, rate, habit), simulated(rng, units, 2 * rate, habit)
    assert 0.92 <= coverage(one, rate) <= (0.97 if units > 8 else 0.995)
    assert 0.92 <= coverage(difference(other, one), rate) <= (0.97 if units > 8 else 0.998)


@pytest.mark.parametrize("units", [15, 100])
def test_intervals_of_dice_cover_about_95_percent(units):
    rng = np.random.default_rng(0)
    sizes = rng.lognormal(0, 0.8, TRIALS * units)
    both, first, second = (rng.poisson(sizes * mean * rng.gamma(1, 1, len(sizes))) for mean in (2, 20, 40))
    found = rates(both * 1.0, 2.0 * both + first + second, np.repeat(np.arange(TRIALS), units), TRIALS)
    assert 0.93 <= coverage(found, 2 / 64) <= 0.98


def test_one_unit_gives_no_interval_and_no_text_no_rate():
    found = rates(np.array([3.0, 0, 0]), np.array([100.0, 50, 50]), np.array([0, 1, 1]), 3)
    assert np.array_equal(np.isnan(Estimates(*found)), [[0, 0, 1], [1, 0, 1], [1, 0, 1]])
    assert found.low[1] == 0 < found.high[1]


@pytest.mark.parametrize("sides", [(40, 40), (15, 300), (20, 20, 20, 20)])
@pytest.mark.parametrize("share", [0.02, 0.3])
def test_authors_habits_are_not_taken_for_a_trend(sides, share):
    rng, periods = np.random.default_rng(0), np.repeat(np.arange(len(sides)), sides)
    uses = np.ceil(rng.lognormal(2, 1.2, len(periods))).astype(int)
    counts = rng.poisson(uses[:, None] * share * rng.gamma(0.5, 2, (len(uses), 4000)))
    _, p = trends(sparse.csr_array(counts), uses, periods, np.arange(len(uses)))
    assert np.mean(p <= 0.05) <= 0.06
    assert np.mean(p <= 0.001) <= 0.002


def test_a_real_trend_is_found_with_its_sign():
    rng, periods = np.random.default_rng(0), np.repeat([0, 1], 40)
    shares = np.where(periods[:, None] == [1, 0], 0.3, 0.05)
    signs, p = trends(sparse.csr_array(rng.poisson(10 * shares)), np.full(80, 10), periods, np.arange(80))
    assert list(signs) == [1, -1] and p.max() < 1e-4
