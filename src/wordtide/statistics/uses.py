"""An inverted index: where each word is used, unit by unit and period by period."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.segment import spans
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers, Mask
from wordtide.statistics.text import DatedText
from wordtide.statistics.units import Units

ROWS_AT_ONCE, WORDS_AT_ONCE = 400_000, 4000
"""The size of a chunk, which bounds the memory of its runs and of its tables of words by periods."""
_USES_READ = 2000
_STRIDE = 64
"""The index notes which piece of text holds every token this far apart, and finds the rest from there."""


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
    positions: NDArray[np.integer]
    """Indices into `Stream.ids`, shared by all rows."""

    def take(self, rows: NDArray[np.integer] | Mask) -> "Runs":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return replace(
            self, **{name: value[rows] for name, value in vars(self).items() if name != "positions"}
        )

    def uses(self) -> tuple[Integers, Integers]:
        """The row and the position of every use."""
        places = spans(self.first, self.first + self.count)
        return np.repeat(np.arange(len(self.count)), self.count), self.positions[places].astype(np.int64)

    def without(self, dropped: Mask) -> "Runs":
        """Leave out some of `uses()`, and the rows that are then empty."""
        rows, positions = self.uses()
        count = np.bincount(rows[~dropped], minlength=len(self.count))
        positions = positions[~dropped].astype(self.positions.dtype)
        return replace(self, first=starts_of(count)[:-1], count=count, positions=positions).take(count > 0)

    def regrouped(self, kept: Mask, word: Integers, period: Integers) -> "Runs":
        """Keep some of `uses()`, and give each a new word and period."""
        rows, positions = self.uses()
        order = np.flatnonzero(kept)
        order = order[np.lexsort((period[order], self.unit[rows[order]], word[order]))]
        keys = np.stack([word[order], self.unit[rows[order]], period[order]])
        first = np.flatnonzero(np.diff(keys, prepend=-1).any(0))
        return replace(
            self.take(rows[order[first]]),
            word=keys[0, first],
            period=keys[2, first],
            first=first,
            count=np.diff(first, append=len(order)),
            positions=positions[order].astype(self.positions.dtype),
        )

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


class Index:
    """The places of words, at four bytes a use. Runs take far more, and are made for a few words at a time."""

    def __init__(self, text: DatedText, units: Units, words: Integers | None = None) -> None:
        """Index all words, or these distinct ids. Words are then numbered by their place in that list."""
        stream, periods = text.stream, text.periods
        document, self._bounds = _pieces(text.bounds, units.block_tokens)
        period = periods[document]
        unit = book = units.of_document[document]
        if units.block_tokens:
            unit = np.arange(len(document))
            # A period's only document cannot be left out, so its blocks answer for themselves.
            alone = np.bincount(periods[np.unique(document)])[period] == 1
            book = np.where(alone, len(periods) + unit, book)
        # Units take a random order, which decides the sample where a word has too many.
        unit = np.random.default_rng(text.seed).permutation(unit.max() + 1)[unit]
        _, heads, self._cell = np.unique(unit * len(text.labels) + period, True, True)
        self._piece_at = np.searchsorted(self._bounds, np.arange(0, len(stream.ids), _STRIDE), "right") - 1

        words = np.arange(len(stream.words)) if words is None else words
        numbers = np.full(len(stream.words), -1, np.int32)
        numbers[words] = np.arange(len(words))
        if text.families:
            numbers = np.append(numbers, np.int32(-1))[text.families.head]
        counts = np.zeros(len(words), np.int64)
        _count(stream.ids, numbers, counts)
        self._starts = starts_of(counts)
        positions = np.empty(self._starts[-1], position_type(stream.ids))
        order = np.argsort(self._cell, kind="stable")
        _sort(stream.ids, numbers, self._bounds, order, self._starts.copy(), positions)
        self.cells = Runs(
            word=np.zeros_like(heads),
            unit=unit[heads],
            book=book[heads],
            period=period[heads],
            first=np.zeros_like(heads),
            count=np.bincount(self._cell, np.diff(self._bounds)).astype(np.int64),
            positions=positions,
        )
        """All words together: one row for each unit in each period, counting its tokens."""

    def chunks(self, words: Integers) -> list[Integers]:
        """Parts of about equal cost. A common word is read only in part, but all its uses are listed."""
        counts = np.diff(self._starts)[words]
        costs = (np.minimum(counts, _USES_READ) + counts // 3) / ROWS_AT_ONCE + 1 / WORDS_AT_ONCE
        return np.split(words, np.flatnonzero(np.diff(costs.cumsum() // 1)) + 1) if len(words) else []

    def runs(self, words: Integers | None = None) -> Runs:
        """The runs of all the indexed words, or of these, numbered by their place in the list."""
        words = np.arange(len(self._starts) - 1) if words is None else words
        starts, ends = self._starts[words], self._starts[words + 1]
        places = spans(starts, ends)
        cells = np.empty(len(places), np.int32)
        _find_cells(self.cells.positions[places], self._bounds, self._piece_at, self._cell, cells)
        word = np.repeat(np.arange(len(words)), ends - starts)
        opens = np.ones(len(cells), bool)
        opens[1:] = (cells[1:] != cells[:-1]) | (word[1:] != word[:-1])
        first = np.flatnonzero(opens)
        count = np.diff(first, append=len(cells))
        return replace(self.cells.take(cells[first]), word=word[first], first=places[first], count=count)


def position_type(ids: NDArray[np.int32]) -> type[np.integer]:
    return np.uint32 if len(ids) < 2**32 else np.int64


def _pieces(bounds: Integers, block_tokens: int | None) -> tuple[Integers, Integers]:
    """The documents that hold text, or their blocks: the document of each, and the bounds between them."""
    lengths = np.diff(bounds)
    parts = (lengths > 0) * (np.maximum(1, lengths // block_tokens) if block_tokens else 1)
    document = np.repeat(np.arange(len(lengths)), parts)
    part = np.arange(len(document)) - starts_of(parts)[document]
    return document, np.append(bounds[document] + lengths[document] * part // parts[document], bounds[-1])


@njit(cache=True, nogil=True)
def _count(ids: NDArray[np.int32], numbers: NDArray[np.int32], counts: Integers) -> None:
    for word in ids:
        if numbers[word] >= 0:
            counts[numbers[word]] += 1


@njit(cache=True, nogil=True)
def _sort(
    ids: NDArray[np.int32],
    numbers: NDArray[np.int32],
    bounds: Integers,
    order: Integers,
    cursors: Integers,
    positions: NDArray[np.integer],
) -> None:
    for piece in order:
        for position in range(bounds[piece], bounds[piece + 1]):
            word = numbers[ids[position]]
            if word >= 0:
                positions[cursors[word]] = position
                cursors[word] += 1


@njit(cache=True, nogil=True)
def _find_cells(
    positions: NDArray[np.integer],
    bounds: Integers,
    piece_at: Integers,
    cell: Integers,
    out: NDArray[np.int32],
) -> None:
    for use in range(len(positions)):
        piece = piece_at[positions[use] // _STRIDE]
        while bounds[piece + 1] <= positions[use]:
            piece += 1
        out[use] = cell[piece]


@njit(cache=True, nogil=True)
def _ranks(keys: Integers, seen: Integers) -> Integers:
    """For each key, how many equal ones come before it."""
    ranks = np.empty_like(keys)
    for row in range(len(keys)):
        ranks[row] = seen[keys[row]]
        seen[keys[row]] += 1
    return ranks
