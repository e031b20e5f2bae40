"""Where in a series of periods a word turned most."""

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from wordtide.statistics.arrays import Floats, Integers, Matrix
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.uses import Runs


def best_cuts(test: ChangeTest, runs: Runs, periods: int, most_units: int) -> pl.DataFrame:
    """`ChangeTest.tests` at each word's best `cut`, the first period of its later side.

    `tries` is the number of cuts that it was chosen from, which the test must pay for.
    """
    units = runs.tally(periods)
    before = units.cumsum(1)[:, :-1]
    possible = np.minimum(before, units.sum(1, keepdims=True) - before) >= test.method.fewest_units
    # A period without uses offers no cut of its own.
    possible &= units[:, 1:] > 0
    cuts, tries = possible.argmax(1) + 1, possible.sum(1)
    undecided = runs.take((tries > 1)[runs.word]).thin(max(16, 4 * most_units // periods))
    for words, samples in test.batches(undecided):
        fit = np.zeros((len(words), periods - 1))
        _step_fit(samples.vectors, samples.weights, samples.sides, fit)
        cuts[words] = np.where(possible[words], fit, -1).argmax(1) + 1
    measures = test.tests(runs.split_at(cuts), most_units)
    ids: Integers = measures["id"].to_numpy()
    return measures.with_columns(cut=cuts[ids], tries=tries[ids])


@njit(cache=True, nogil=True, fastmath=True)
def _step_fit(vectors: Matrix, weights: Matrix, periods: NDArray[np.integer], out: Floats) -> None:
    """For each cut before a period with uses, the variation that a step explains: alone, plus beyond a steady trend.

    A trend alone would pull every cut towards the middle. Periods without uses cost nothing.
    """
    words, width, dim = vectors.shape
    sums, mass = np.zeros((out.shape[1] + 1, dim)), np.zeros(out.shape[1] + 1)
    for word in range(words):
        mean, trend, step = np.zeros(dim), np.zeros(dim), np.zeros(dim)
        total = middle = spread = 0.0
        for row in range(width):
            total += weights[word, row]
            middle += weights[word, row] * periods[word, row]
        middle /= total
        for row in range(width):
            period, weight = periods[word, row], weights[word, row]
            if period >= 0:
                mass[period] += weight
                spread += weight * (period - middle) ** 2
                share, pull = weight / total, weight * (period - middle)
                for j in range(dim):
                    sums[period, j] += weight * vectors[word, row, j]
                    mean[j] += share * vectors[word, row, j]
                    trend[j] += pull * vectors[word, row, j]
        before = slope = 0.0
        for period in range(len(mass)):
            if mass[period] == 0:
                continue
            alone = beyond = 0.0
            for j in range(dim):
                alone += step[j] ** 2
                beyond += (step[j] - slope * trend[j]) ** 2
                step[j] += sums[period, j] - mass[period] * mean[j]
                sums[period, j] = 0
            if period:
                size = before * (1 - before / total)
                out[word, period - 1] = alone / (size + 1e-6) + beyond / (size - slope**2 * spread + 1e-6)
            before += mass[period]
            slope += mass[period] * (period - middle) / (spread + 1e-9)
            mass[period] = 0
