"""Where a word's mean context lies on the line between those of two poles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from wordtide.statistics.arrays import Floats, Integers, Mask
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.curves import Curve, combined
from wordtide.statistics.method import Method
from wordtide.statistics.units import unit_weight
from wordtide.statistics.uses import Runs


@dataclass(frozen=True, kw_only=True)
class Usage:
    """Each row is the mean context of a word's uses by one unit in one period."""

    vectors: Floats
    weights: Floats
    units: Integers
    periods: Integers
    shape: tuple[int, int]
    """How many units and periods there are in all."""
    fewest: int
    """The units that a period needs."""

    @classmethod
    def of(cls, contexts: Contexts, runs: Runs, shape: tuple[int, int], method: Method) -> "Usage":
        """From the runs of one word."""
        runs = runs.thin(method.most_units_again)
        sampled = np.minimum(runs.count, method.uses_of_a_unit)
        means = contexts.means(runs.take(np.arange(len(sampled))[None]), sampled[None])[0]
        return cls(
            vectors=means.astype(float),
            weights=unit_weight(sampled),
            units=runs.unit,
            periods=runs.period,
            shape=shape,
            fewest=method.fewest_units,
        )

    @staticmethod
    def pooled(usages: Sequence["Usage"]) -> "Usage":
        return replace(
            usages[0],
            vectors=np.concatenate([usage.vectors for usage in usages]),
            weights=np.concatenate([usage.weights for usage in usages]),
            units=np.concatenate([usage.units for usage in usages]),
            periods=np.concatenate([usage.periods for usage in usages]),
        )

    @property
    def mass(self) -> Floats:
        return np.bincount(self.periods, self.weights, self.shape[1]).astype(float)

    @property
    def is_ample(self) -> Mask:
        cells = np.unique(self.units * self.shape[1] + self.periods)
        return np.bincount(cells % self.shape[1], minlength=self.shape[1]) >= self.fewest

    @property
    def means(self) -> Floats:
        """A row for each period."""
        return self._summed(self.periods, self.shape[1], self.weights / self.mass[self.periods], self.vectors)

    def along(self, direction: Floats) -> Curve:
        values = self.vectors @ direction
        return Curve.of_means(values, self.weights, self.units, self.periods, self.shape, self.fewest)

    def pulls(self, shares: Floats, units: Integers) -> Floats:
        """How far each of these sorted units moves `shares @ means`."""
        mass = self.mass[self.periods]
        weights = (
            self.weights * shares[self.periods] / np.sqrt(np.maximum(mass * (mass - self.weights), 1e-12))
        )
        rows = np.searchsorted(units, self.units)
        return self._summed(rows, len(units), weights, self.vectors - self.means[self.periods])

    def step(self, cut: int) -> tuple[Floats, float]:
        """The move from the periods before `cut` to the rest, and its squared length less what chance adds."""
        mass, is_later = self.mass, np.arange(self.shape[1]) >= cut
        shares = mass * np.where(is_later, 1 / mass[is_later].sum(), -1 / mass[~is_later].sum())
        move, pulls = shares @ self.means, self.pulls(shares, np.unique(self.units))
        return move, max(float(move @ move - (pulls**2).sum()), 1e-12)

    def main_direction(self) -> Floats:
        """The direction in which the periods' means differ most."""
        mass, means = self.mass, self.means
        spread = (means - mass @ means / mass.sum()) * np.sqrt(mass)[:, None]
        return np.asarray(np.linalg.svd(spread, full_matrices=False)[2][0])

    @staticmethod
    def _summed(keys: Integers, length: int, weights: Floats, vectors: Floats) -> Floats:
        return np.asarray(
            sparse.csr_array((weights, (keys, np.arange(len(keys)))), (length, len(keys))) @ vectors
        )


class Axis:
    """One yardstick for all periods, laid in each period with its middle halfway between the poles as they were then.

    Its direction is the mean of the poles' differences within periods, so a pole whose words came late does not make
    it an axis of time, and a drift that carries poles and word alike moves nothing.
    """

    def __init__(self, start: Usage, end: Usage) -> None:
        """Some period must be ample for both."""
        self._poles, self.is_known = (start, end), start.is_ample & end.is_ample
        shares = self.is_known * start.mass * end.mass / np.maximum(start.mass + end.mass, 1e-12)
        shares /= shares.sum()
        self._middles = (start.means + end.means) / 2
        self.direction = shares @ (end.means - start.means)
        self._units = np.union1d(start.units, end.units)
        self._pulls = end.pulls(shares, self._units) - start.pulls(shares, self._units)
        square = max(float(self.direction @ self.direction), 1e-12)
        self.noise = min(float((self._pulls**2).sum()) / square, 1.0)
        """The share of the poles' squared distance that the choice of units alone would give."""
        self._square = square * max(1 - self.noise, 0.5)

    def positions(self, word: Usage) -> Curve:
        """2 (word - middle) · direction / |direction|², which is -1 at the first pole and 1 at the second."""
        scale = 2 * self.direction / self._square
        curve = combined([usage.along(scale) for usage in (word, *self._poles)], [1, -0.5, -0.5])
        # The yardstick is uncertain too.
        slopes = word.means - self._middles - np.nan_to_num(curve.values)[:, None] * self.direction
        pulls = self._pulls @ slopes.T * (2 / self._square) * ~np.isnan(curve.values)
        rows, columns = np.nonzero(pulls)
        return curve.with_pulls(
            sparse.csr_array((pulls[rows, columns], (self._units[rows], columns)), word.shape)
        )

    def place(self, word: Usage) -> float:
        """The word's position over all the periods together."""
        weights = word.mass * self.is_known
        offset = weights @ (word.means - self._middles) / max(weights.sum(), 1e-12)
        return float(2 * offset @ self.direction / self._square)
