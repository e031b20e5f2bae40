"""From uses to votes: one mean for each unit on each side, and the test of `changes` on those."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.units import FEWEST_UNITS
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.twosample import Samples, two_sample
from wordtide.statistics.units import unit_weight

_MOST_UNITS = 200


@dataclass(frozen=True, kw_only=True)
class Votes:
    """A row for each unit on each side, sorted by unit."""

    means: Floats
    weights: Floats
    sides: Integers
    units: Integers
    books: Integers

    @classmethod
    def of(cls, values: NDArray[np.floating], found: pl.DataFrame, cut: int = 1) -> "Votes":
        """`values` has a row for each use. Side 1 begins with period number `cut`."""
        keys = found["unit"].to_numpy() * 2 + (found["period"].to_numpy() >= cut)
        order = np.argsort(keys, kind="stable")
        distinct, first, uses = np.unique(keys[order], return_index=True, return_counts=True)
        return cls(
            means=np.add.reduceat(values[order], first, dtype=float) / uses[:, None],
            weights=unit_weight(uses),
            sides=distinct % 2,
            units=distinct // 2,
            books=found["book"].to_numpy()[order[first]],
        )

    @property
    def suffice(self) -> bool:
        return bool(np.bincount(self.sides, minlength=2).min() >= FEWEST_UNITS)

    def mean(self, side: int) -> Floats:
        return np.asarray(np.average(self.means, 0, self.weights * (self.sides == side)))

    def likeness(self, side: int) -> float:
        """The mean cosine of two uses on this side that come from different units."""
        weights = self.weights[self.sides == side]
        weighted = weights[:, None] * self.means[self.sides == side]
        pairs = weights.sum() ** 2 - (weights**2).sum()
        return (
            float(((weighted.sum(0) ** 2).sum() - (weighted**2).sum()) / pairs) if len(weights) > 1 else 1.0
        )

    def means_without_each(self, side: int) -> Floats:
        weights, means = self.weights[self.sides == side, None], self.means[self.sides == side]
        return np.asarray((self.mean(side) * weights.sum() - weights * means) / (weights.sum() - weights))

    def p(self) -> float:
        """The chance of sides so unlike from a random deal of units, with or without the weightiest book."""
        sides = (np.flatnonzero(self.sides == side) for side in (0, 1))
        rows = np.sort(np.concatenate([own[:: 1 + len(own) // _MOST_UNITS] for own in sides]))
        samples = Samples(
            vectors=self.means[None, rows].astype(np.float32),
            weights=self.weights[None, rows].astype(np.float32),
            sides=self.sides[None, rows],
            twins=np.diff(self.units[None, rows], append=-1) == 0,
            books=self.books[None, rows],
        )
        return max(float(evidence.p()[0]) for evidence in two_sample(samples))
