"""Intervals, trends and leaders hold their level where the truth is known."""

import numpy as np
import pytest
from scipy import stats

from wordtide.statistics.axes import Axis, Usage
from wordtide.statistics.curves import Curve, combined, precedence

PERIODS, UNITS = 6, 10
TIMES = np.arange(float(PERIODS))
WHEN = np.repeat(np.arange(PERIODS), UNITS)
APART = np.arange(len(WHEN))
CAREERS = WHEN // 3 * UNITS + APART % UNITS
"""Each author writes in three periods."""


def curve(rng, truth, units=APART, first=0):
    values = truth[WHEN] + rng.normal(size=len(WHEN))[units] + rng.normal(0, 0.5, len(WHEN))
    return Curve.of_means(
        values, rng.uniform(1, 2, len(WHEN)), units + first, WHEN, (2 * len(WHEN), PERIODS), 3
    )


def covers(found, truth):
    _, low, high = found.estimates()
    return (low <= truth) & (truth <= high)


def test_equal_weights_give_students_interval():
    values = np.random.default_rng(0).normal(size=UNITS)
    found = Curve.of_means(values, np.ones(UNITS), np.arange(UNITS), np.zeros(UNITS, int), (UNITS, 1), 3)
    assert np.ravel(found.estimates()[1:]) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize("units", [APART, CAREERS], ids=["apart", "careers"])
def test_a_flat_line_seldom_has_a_trend(units):
    rng = np.random.default_rng(0)
    assert 0.02 < np.mean([curve(rng, 0 * TIMES, units).trend(TIMES)[1] < 0.05 for _ in range(400)]) < 0.08
    slope, p = curve(rng, TIMES, units).trend(TIMES)
    assert p < 0.001 and slope == pytest.approx(1, abs=0.3)


def test_positions_and_gaps_cover_the_truth():
    rng, hits = np.random.default_rng(0), []
    start, end, word = rng.normal(size=(3, 12))
    truth = 2 * (word - (start + end) / 2) @ (end - start) / ((end - start) @ (end - start))
    for _ in range(150):
        habits, drift = rng.normal(size=(2 * len(WHEN), 12)), rng.normal(size=(PERIODS, 12))
        usages = [
            Usage(
                vectors=centre + drift[WHEN] + habits[units] + rng.normal(size=(len(WHEN), 12)),
                weights=rng.uniform(1, 2, len(WHEN)),
                units=units,
                periods=WHEN,
                shape=(2 * len(WHEN), PERIODS),
                fewest=3,
            )
            for centre, units in ((start, APART), (end, APART), (word, APART), (word, APART + len(WHEN)))
        ]
        one, other = map(Axis(*usages[:2]).positions, usages[2:])
        hits.append([covers(one, truth), covers(other, truth), covers(combined([one, other], [1, -1]), 0)])
    assert np.mean(hits, (0, 2)) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("truth", [3.0 * (TIMES >= 3), TIMES, TIMES / 3], ids=["step", "steep", "gentle"])
def test_groups_that_move_together_seldom_have_a_leader(truth):
    rng = np.random.default_rng(0)
    found = [precedence(curve(rng, truth), curve(rng, truth, first=len(WHEN))) for _ in range(60)]
    assert np.mean([steps is not None for steps in found]) <= 0.05


def test_a_leader_must_move_the_same_way():
    rng = np.random.default_rng(0)
    early = curve(rng, 4.0 * (TIMES >= 2))
    assert precedence(curve(rng, 4.0 * (TIMES >= 4), first=len(WHEN)), early) == (4, 2)
    assert precedence(curve(rng, -4.0 * (TIMES >= 4), first=len(WHEN)), early) is None
