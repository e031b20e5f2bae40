"""An inverted index: where each word is used, by which unit and in which period."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.paging import Spool, blocks, let_go
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers
from wordtide.statistics.sampling import Quota, draw
from wordtide.statistics.text import DatedText, Families
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs

USES_AT_ONCE, WORDS_AT_ONCE = 300_000, 8000
"""The size of a chunk, which bounds the memory of its windows and of its tables of words by periods."""
_LONG_TEXT, _MOST_TIMES = 150_000_000, 4
"""Each chunk maps the text into memory anew, so past this length chunks grow with it, up to so many times."""
INDEXED_AT_ONCE = 2**26
_LISTED_FOR_ONE_READ = 12
_STRIDE = 512
"""The index notes which piece of text holds every token this far apart, and finds the rest from there."""

Small = NDArray[np.int32]


@dataclass(frozen=True)
class Listing:
    """All the uses of some words, which are numbered from 0. Word w has those from starts[w] up to starts[w + 1]."""

    starts: Integers
    positions: NDArray[np.integer]
    cell: Small
    """Each use's row in `cells`."""
    cells: Runs
    periods: int

    def tally(self) -> Integers:
        """A table of words by periods that counts their uses."""
        counts = np.zeros((len(self.starts) - 1, self.periods), np.int64)
        _tally(self.starts, self.cell, self.cells.period, counts)
        return counts

    def sides(self, words: Integers, cuts: Integers) -> Integers:
        """Four rows: these words' uses before their cuts and from them on, and then their units."""
        counts = np.zeros((4, len(words)), np.int64)
        _count_sides(self.starts, self.cell, self.cells.unit, self.cells.period, words, cuts, counts)
        return counts

    def runs(self, quota: Quota, words: Integers | None = None) -> Runs:
        """Of all the words, or of these."""
        words = np.arange(len(self.starts) - 1) if words is None else words
        word, cell, count, uses = draw(self.starts, self.cell, self.cells.period, self.periods, words, quota)
        positions = self.positions[uses].astype(np.int64)
        return replace(
            self.cells.take(cell), word=word, first=starts_of(count)[:-1], count=count, positions=positions
        )


@dataclass(frozen=True, kw_only=True)
class Index:
    """The places of words, at four bytes a use. Each block of the text has a list of its own, sorted by word."""

    cells: Runs
    """All words together: one row for each unit in each period, counting its tokens."""
    counts: Integers
    """The uses of each word."""
    families: Families | None = None
    """When given, a family's commonest form is listed with the uses of all."""
    _periods: int
    _places: NDArray[np.uint32]
    _starts: NDArray[np.uint32]
    _blocks: Integers
    """For each block, its first token and its first row in `_places`."""
    _bounds: Integers
    _piece_at: Small
    _cell_of_piece: Small

    @classmethod
    def of(cls, text: DatedText, units: Units, words: Integers | None = None) -> "Index":
        """Index all words, or these distinct ids. Words are then numbered by their place in that list."""
        ids, (bounds, cell_of_piece, cells) = text.stream.ids, _cells(text, units)
        words = np.arange(len(text.stream.words)) if words is None else words
        numbers = np.full(len(text.stream.words), -1, np.int32)
        numbers[words] = np.arange(len(words))
        places, firsts = Spool(np.uint32), []
        starts = np.zeros((-(-len(ids) // INDEXED_AT_ONCE), len(words) + 1), np.uint32)
        for block, own in zip(blocks(ids, size=INDEXED_AT_ONCE), starts, strict=True):
            firsts.append((block.start, places.length))
            places.append(_sorted_by_word(ids[block], numbers, own))
        return cls(
            cells=cells,
            counts=np.diff(starts.sum(0, np.int64)),
            _periods=len(text.labels),
            _places=places.array(),
            _starts=starts,
            _blocks=np.array(firsts, np.int64),
            _bounds=bounds,
            _piece_at=(bounds.searchsorted(np.arange(0, len(ids), _STRIDE), "right") - 1).astype(np.int32),
            _cell_of_piece=cell_of_piece,
        )

    @property
    def words(self) -> Integers:
        """Those that can be listed."""
        if not self.families:
            return np.arange(len(self.counts))
        return np.unique(self.families.head[self.families.head >= 0])

    def chunks(self, words: Integers, quota: Quota, effort: float = 1) -> list[Integers]:
        """Parts of about equal cost. A common word is read only in part, but all its uses are listed.

        `effort` is how many times more memory a use takes in this work than in the test.
        """
        owners, members = self._members(words)
        counts = np.bincount(owners, self.counts[members], len(words))
        read = (
            np.minimum(counts, np.clip(quota.uses, quota.units, 4 * quota.units))
            + counts / _LISTED_FOR_ONE_READ
        )
        times = np.clip(self._bounds[-1] / _LONG_TEXT, 1, _MOST_TIMES)
        costs = (effort * read / USES_AT_ONCE + 1 / WORDS_AT_ONCE) / times
        return np.split(words, np.flatnonzero(np.diff(costs.cumsum() // 1)) + 1) if len(words) else []

    def listed(self, words: Integers) -> Listing:
        owners, members = self._members(words)
        cursors = starts_of(self.counts[members])
        starts = cursors[owners.searchsorted(np.arange(len(words) + 1))]
        positions = np.empty(cursors[-1], np.uint32 if self._bounds[-1] < 2**32 else np.int64)
        cell, pieces = np.empty(cursors[-1], np.int32), (self._bounds, self._piece_at, self._cell_of_piece)
        for (token, row), own in zip(self._blocks, self._starts, strict=True):
            _list(self._places[row:], own, token, members, cursors, *pieces, positions, cell)
            let_go(self._places)
        return Listing(starts, positions, cell, self.cells, self._periods)

    def _members(self, words: Integers) -> tuple[Integers, Integers]:
        """The words whose uses are listed, each with the place in `words` under which they are."""
        if not self.families:
            return np.arange(len(words)), words
        places = np.full(len(self.counts) + 1, -1)
        places[words] = np.arange(len(words))
        owners = places[self.families.head]
        members = np.flatnonzero(owners >= 0)
        members = members[np.argsort(owners[members], kind="stable")]
        return owners[members], members


def _cells(text: DatedText, units: Units) -> tuple[Integers, Small, Runs]:
    """The bounds of the pieces of text, the cell of each, and the cells."""
    periods = text.periods
    document, bounds = _pieces(text.bounds, units.block_tokens)
    period = periods[document]
    unit = book = units.of_document[document]
    if units.block_tokens:
        unit = np.arange(len(document))
        # A period's only document cannot be left out, so its blocks answer for themselves.
        alone = np.bincount(periods[np.unique(document)])[period] == 1
        book = np.where(alone, len(periods) + unit, book)
    # Units take a random order, which decides the sample where a word has too many.
    unit = np.random.default_rng(text.seed).permutation(unit.max() + 1)[unit]
    _, heads, cell = np.unique(unit * len(text.labels) + period, True, True)
    cells = Runs(
        word=np.zeros_like(heads),
        unit=unit[heads],
        book=book[heads],
        period=period[heads],
        first=np.zeros_like(heads),
        count=np.bincount(cell, np.diff(bounds)).astype(np.int64),
        positions=heads[:0],
    )
    return bounds, cell.astype(np.int32), cells


def _pieces(bounds: Integers, block_tokens: int | None) -> tuple[Integers, Integers]:
    """The documents that hold text, or their blocks: the document of each, and the bounds between them."""
    lengths = np.diff(bounds)
    parts = (lengths > 0) * (np.maximum(1, lengths // block_tokens) if block_tokens else 1)
    document = np.repeat(np.arange(len(lengths)), parts)
    part = np.arange(len(document)) - starts_of(parts)[document]
    return document, np.append(bounds[document] + lengths[document] * part // parts[document], bounds[-1])


@njit(cache=True, nogil=True)
def _sorted_by_word(ids: Small, numbers: Small, starts: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A counting sort, which also fills in where each word's places start."""
    for word in ids:
        if numbers[word] >= 0:
            starts[numbers[word] + 1] += 1
    for number in range(1, len(starts)):
        starts[number] += starts[number - 1]
    cursors, places = starts.copy(), np.empty(starts[-1], np.uint32)
    for place in range(len(ids)):
        number = numbers[ids[place]]
        if number >= 0:
            places[cursors[number]] = place
            cursors[number] += 1
    return places


@njit(cache=True, nogil=True)
def _list(
    places: NDArray[np.uint32],
    starts: NDArray[np.uint32],
    first_token: int,
    words: Integers,
    cursors: Integers,
    bounds: Integers,
    piece_at: Small,
    cell_of_piece: Small,
    positions: NDArray[np.integer],
    cell: Small,
) -> None:
    for number, word in enumerate(words):
        cursor, piece = cursors[number], 0
        for place in places[starts[word] : starts[word + 1]]:
            position = first_token + place
            piece = max(piece, piece_at[position // _STRIDE])
            while bounds[piece + 1] <= position:
                piece += 1
            positions[cursor], cell[cursor] = position, cell_of_piece[piece]
            cursor += 1
        cursors[number] = cursor


@njit(cache=True, nogil=True)
def _tally(starts: Integers, cell: Small, period: Integers, counts: Integers) -> None:
    for word in range(len(counts)):
        for own in cell[starts[word] : starts[word + 1]]:
            counts[word, period[own]] += 1


@njit(cache=True, nogil=True)
def _count_sides(
    starts: Integers,
    cell: Small,
    unit: Integers,
    period: Integers,
    words: Integers,
    cuts: Integers,
    counts: Integers,
) -> None:
    last_word = np.full((unit.max() + 1, 2), -1, np.int32)
    for number, word in enumerate(words):
        for own in cell[starts[word] : starts[word + 1]]:
            side = int(period[own] >= cuts[number])
            counts[side, number] += 1
            counts[2 + side, number] += last_word[unit[own], side] != number
            last_word[unit[own], side] = number
