"""A selection of documents as word ids: what trainers and measures read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.paging import Spool, blocks, let_go

Ids = NDArray[np.int32]
Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Edit:
    """What becomes of a block of tokens."""

    ids: Ids
    """One for each token, or -1 to leave it out."""
    before: Positions = field(default_factory=lambda: np.zeros(0, np.int64))
    """Sorted places in the block. The `inserted` go in before these tokens, and in their sentences."""
    inserted: Ids | int = 0


@dataclass(frozen=True, kw_only=True)
class Stream:
    """Words under the minimum count are left out of `ids`, so a sentence can be empty.

    Its long arrays may lie in files. Read them in `paging.blocks`, so that memory does not grow with the text.
    """

    words: list[str]
    """Most frequent first."""
    counts: NDArray[np.int64]
    capitalised: NDArray[np.float32]
    """For each word, the share of its uses inside a sentence that begin with a capital."""
    ids: Ids
    capitals: NDArray[np.bool_] | None = None
    """For each of `ids`, whether it begins with a capital inside its sentence, where that is known."""
    sentence_starts: Positions
    """Sentence s is ids[sentence_starts[s] : sentence_starts[s + 1]]."""
    document_starts: Positions
    """Document d is the sentences from document_starts[d] up to document_starts[d + 1]."""
    skipped: Ids = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    """The document and the id of each use in a sentence that was skipped, such as a reprint."""

    def places(self, is_wanted: NDArray[np.bool_]) -> Iterator[tuple[Positions, Ids]]:
        """The positions and ids of the uses of some words, a block at a time."""
        for block in blocks(self.ids):
            found = np.flatnonzero(is_wanted[self.ids[block]]) + block.start
            yield found, self.ids[found]

    def edited(self, edit: Callable[[slice], Edit]) -> "Stream":
        """The text with each block of `ids` changed. The words and their counts are left as they are."""
        ids, capitals, starts = Spool(np.int32), Spool(bool), Spool(np.int64)
        known = np.zeros(len(self.ids), bool) if self.capitals is None else self.capitals
        for block in blocks(self.ids, known):
            change, capital = edit(block), known[block]
            own, written = within(block, self.sentence_starts), change.ids
            if len(change.before):
                written = np.insert(written, change.before, change.inserted)
                capital = np.insert(capital, change.before, capital[change.before])
                own += change.before.searchsorted(own)
            if len(dropped := np.flatnonzero(written < 0)):
                written, capital = np.delete(written, dropped), np.delete(capital, dropped)
                own -= dropped.searchsorted(own)
            starts.append(own + ids.length)
            ids.append(written)
            capitals.append(capital)
        starts.append(np.full(len(self.sentence_starts) - starts.length, ids.length))
        let_go(self.sentence_starts)
        return replace(self, ids=ids.array(), capitals=capitals.array(), sentence_starts=starts.array())

    def recounted(self) -> "Stream":
        counts = np.zeros(len(self.words), np.int64)
        for block in blocks(self.ids):
            counts += np.bincount(self.ids[block], minlength=len(counts))
        return replace(self, counts=counts)


def within(block: slice, positions: Positions) -> Positions:
    """Those of the sorted positions that lie in a block, counted from its start."""
    first, end = positions.searchsorted([block.start, block.stop])
    return positions[first:end] - np.int64(block.start)
