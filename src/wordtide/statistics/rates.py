"""Rates, such as uses per word, whose intervals and trends rest on units and never on single tokens."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from wordtide.settings import LEVEL
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.units import unit_weight


class Estimates(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def rates(counts: Floats, sizes: Floats, cells: Integers, length: int) -> Estimates:
    """In each of `length` cells, its units' counts over their sizes. One unit alone gives no interval.

    The variance is the jackknife's, and no less than Poisson's. The interval is the score interval for as many
    independent events as give that variance, with few degrees of freedom if few units
    hold most of the text or make most of the variance (Satterthwaite).
    """

    def summed(values: Floats) -> Floats:
        return np.bincount(cells, values, length).astype(float)

    count, size, units = summed(counts), summed(sizes), summed(np.sign(sizes))
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = count / size
        squares = ((counts - rate[cells] * sizes) / (size[cells] - sizes)) ** 2
        dispersion = np.maximum(summed(squares) * (units - 1) / units * size / rate, 1)
        # A cell without events cannot show how they cluster, and the others can.
        known = np.isfinite(dispersion)
        dispersion[count == 0] = dispersion[known].mean() if known.any() else 1
        freedom = np.fmin(3 * summed(squares) ** 2 / summed(squares**2), size**2 / summed(sizes**2) - 1).clip(
            1
        )
        spread = special.stdtrit(freedom, 1 - LEVEL / 2) ** 2 * dispersion / size
        high = np.where(units > 1, rate + spread / 2 + np.sqrt(spread * rate + spread**2 / 4), np.nan)
        return Estimates(rate, rate**2 / high, high)


def difference(one: Estimates, other: Estimates) -> Estimates:
    """One less the other, with the interval that Zou and Donner (2008) recover from two independent ones."""
    gap = one.value - other.value
    below = np.hypot(one.value - one.low, other.high - other.value)
    return Estimates(gap, gap - below, gap + np.hypot(one.high - one.value, other.value - other.low))


def trends(
    counts: sparse.csr_array, uses: Integers, periods: Integers, units: Integers
) -> tuple[Floats, Floats]:
    """For each column of `counts`, the sign of the linear trend in its count per use, and a two-sided p.

    A row is one unit in one period, weighted by `unit_weight`. This is a score test. Its variance is the larger
    of two: the sandwich over units, which lets no single unit decide, and the one pooled over all the rows,
    which keeps a small period from seeming to have lost what it had little chance to show.
    """
    shares = sparse.diags_array(1 / uses) @ counts
    weights = unit_weight(uses)
    times = periods - np.average(periods, weights=weights)
    means = weights @ shares / weights.sum()
    scores = (weights * times) @ shares
    numbers = np.unique(units, return_inverse=True)[1]
    by_unit = sparse.csr_array((weights * times, (numbers, np.arange(len(units)))))
    own, expected = by_unit @ shares, by_unit.sum(1)
    sandwich = own.power(2).sum(0) - 2 * means * (expected @ own) + means**2 * (expected @ expected)
    within = (weights @ shares.power(2) - means**2 * weights.sum()) / (len(uses) - 1)
    variance = np.maximum(sandwich, within * (weights @ times**2)).clip(0) + 1e-12
    return np.sign(scores), 2 * special.ndtr(-np.abs(scores) / np.sqrt(variance))
