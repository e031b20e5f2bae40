"""Words' uses, unit by unit and period by period."""

from dataclasses import dataclass, field, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.segment import spans
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers, Mask
from wordtide.statistics.text import DatedText
from wordtide.statistics.windows import Windows, windows_at

_OF_USES = ("positions", "windows", "slots")


@dataclass(frozen=True, kw_only=True)
class Runs:
    """Each row is one word's uses by one unit in one period. Rows are sorted in that order."""

    word: Integers
    unit: Integers
    book: Integers
    """What a finding must survive the loss of: the unit, or the document that a block comes from."""
    period: Integers
    first: Integers
    """The uses are `positions[first : first + count]`."""
    count: Integers
    positions: Integers
    """Indices into `Stream.ids`, shared by all rows."""
    windows: Windows = field(default_factory=lambda: np.zeros((0, 1), np.int32))
    slots: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """For each of `positions`, its row in `windows`. Both are empty until the runs are `read`."""

    def read(self, text: DatedText) -> "Runs":
        return replace(self, windows=windows_at(text, self.positions), slots=np.arange(len(self.positions)))

    def take(self, rows: NDArray[np.integer] | Mask) -> "Runs":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return replace(
            self, **{name: value[rows] for name, value in vars(self).items() if name not in _OF_USES}
        )

    def uses(self) -> tuple[Integers, Integers]:
        """The row and the position of every use."""
        return np.repeat(np.arange(len(self.count)), self.count), self.positions[self.places()]

    def places(self) -> Integers:
        """Where each of `uses()` is in `positions` and `slots`."""
        return spans(self.first, self.first + self.count)

    def without(self, dropped: Mask) -> "Runs":
        """Leave out some of `uses()`, and the rows that are then empty."""
        if not dropped.any():
            return self._packed(self.places(), self.count)
        count = self.count - np.add.reduceat(dropped, starts_of(self.count)[:-1], dtype=np.int64)
        return self._packed(self.places()[~dropped], count).take(count > 0)

    def _packed(self, places: Integers, count: Integers) -> "Runs":
        first = starts_of(count)[:-1]
        return replace(
            self, first=first, count=count, positions=self.positions[places], slots=self.slots[places]
        )

    def regrouped(self, kept: Mask, word: Integers, period: Integers) -> "Runs":
        """Keep some of `uses()`, and give each a new word and period."""
        rows = self.uses()[0]
        order = np.flatnonzero(kept)
        order = order[np.lexsort((period[order], self.unit[rows[order]], word[order]))]
        keys = np.stack([word[order], self.unit[rows[order]], period[order]])
        first = np.flatnonzero(np.diff(keys, prepend=-1).any(0))
        runs = replace(self.take(rows[order[first]]), word=keys[0, first], period=keys[2, first])
        return runs._packed(self.places()[order], np.diff(first, append=len(order)))

    def tally(self, periods: int, words: int = 0, weights: NDArray[np.generic] | None = None) -> Integers:
        """A table of words by periods that counts rows, or sums their weights."""
        size = max(words, self.word.max(initial=-1) + 1) * periods
        return (
            np.bincount(self.word * periods + self.period, weights, size)
            .astype(np.int64)
            .reshape(-1, periods)
        )

    def thin(self, most: int) -> "Runs":
        """Keep at most `most` evenly spaced units for each word in each period."""
        periods = self.period.max(initial=0) + 1
        cell = self.word * periods + self.period
        sizes = np.bincount(cell)
        if sizes.max(initial=0) <= most:
            return self
        return self.take(_ranks(cell, np.zeros_like(sizes)) * most % sizes[cell] < most)

    def split_at(self, cuts: Integers) -> "Runs":
        """Join periods into two sides. Side 1 of word w begins with period `cuts[w]`."""
        side = (self.period >= cuts[self.word]).astype(np.int64)
        if np.array_equal(side, self.period):
            return self
        opens = np.ones(len(side), bool)
        opens[1:] = (np.diff(self.word) != 0) | (np.diff(self.unit) != 0) | (np.diff(side) != 0)
        rows = np.flatnonzero(opens)
        return replace(self.take(rows), period=side[rows], count=np.add.reduceat(self.count, rows))


@njit(cache=True, nogil=True)
def _ranks(keys: Integers, seen: Integers) -> Integers:
    """For each key, how many equal ones come before it."""
    ranks = np.empty_like(keys)
    for row in range(len(keys)):
        ranks[row] = seen[keys[row]]
        seen[keys[row]] += 1
    return ranks
