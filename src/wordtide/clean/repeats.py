"""Sentences that recur word for word: licences, reprints, wire stories and long formulas."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.clean.hashing import combine

MIN_SENTENCE = 8
"""Tokens. A shorter sentence is said again by chance, so it is a copy only as part of a passage."""
MIN_PASSAGE = 20
MIN_TOGETHER = 0.4
"""How much of the rarer sentence's use must be in the pair. A formula turns up in any company."""
KEYS_IN_MEMORY = 12_000_000

Keys = NDArray[np.uint64]


class SentenceBatch(NamedTuple):
    """The sentences of some whole documents."""

    hashes: Keys
    lengths: NDArray[np.integer]
    document_starts: NDArray[np.integer]
    """Where each document's sentences start in this batch, and then their number."""

    def documents(self) -> NDArray[np.intp]:
        sizes = np.diff(self.document_starts).astype(np.intp)
        return np.repeat(np.arange(len(sizes)), sizes)


class Repeats(NamedTuple):
    """For each sentence of a batch."""

    is_copied: NDArray[np.bool_]
    in_passage: NDArray[np.bool_]
    """Whether it recurs together with its neighbours, as in a reprint."""


Batches = Callable[[], Iterable[SentenceBatch]]


class _Tally:
    """Exact counts of the keys that recur, taken a part at a time so that memory stays bounded."""

    def __init__(self, batches: Batches, keys_of: Callable[[SentenceBatch], Keys], parts: int) -> None:
        keys, counts = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint32)]
        for part in range(parts):
            chosen = [
                each[(each >> np.uint64(32)) * np.uint64(parts) >> np.uint64(32) == part]
                for each in map(keys_of, batches())
            ]
            found = np.concatenate([keys[0], *chosen])
            del chosen
            found.sort()
            recurring, surplus = np.unique(found[1:][found[1:] == found[:-1]], return_counts=True)
            keys.append(recurring)
            counts.append((surplus + 1).astype(np.uint32))
        self.keys, self.counts = np.concatenate(keys), np.concatenate(counts)

    def __call__(self, keys: Keys) -> NDArray[np.uint32]:
        if not len(self.keys):
            return np.zeros(len(keys), np.uint32)
        # In order, each search starts where the last ended, which is several times faster.
        order, places = np.argsort(keys), np.empty(len(keys), np.intp)
        places[order] = np.searchsorted(self.keys, keys[order]) % len(self.keys)
        return np.where(self.keys[places] == keys, self.counts[places], np.uint32(0))


def find_repeats(batches: Batches) -> Iterator[Repeats]:
    """The repeats of each batch, its first copies included. `batches` is called several times."""
    parts = 1 + sum(len(batch.hashes) for batch in batches()) // KEYS_IN_MEMORY
    uses = _Tally(batches, lambda batch: batch.hashes, parts)

    def pairs(batch: SentenceBatch, counts: NDArray[np.uint32]) -> tuple[NDArray[np.intp], Keys]:
        """Neighbours that both recur: where the first is, and their key."""
        documents = batch.documents()
        places = np.flatnonzero((counts[:-1] > 0) & (counts[1:] > 0) & (documents[:-1] == documents[1:]))
        return places, combine(batch.hashes[places], batch.hashes[places + 1])

    parts = 1 + int(uses.counts.sum()) // KEYS_IN_MEMORY
    pair_uses = _Tally(batches, lambda batch: pairs(batch, uses(batch.hashes))[1], parts)
    for batch in batches():
        counts = uses(batch.hashes)
        places, keys = pairs(batch, counts)
        bound = pair_uses(keys) >= MIN_TOGETHER * np.minimum(counts[places], counts[places + 1])
        starts = np.ones(len(counts), np.bool_)
        starts[places[bound] + 1] = False
        runs = np.cumsum(starts)
        in_passage = ((np.bincount(runs) > 1) & (np.bincount(runs, batch.lengths) >= MIN_PASSAGE))[runs]
        is_long = (counts > 0) & (batch.lengths >= MIN_SENTENCE)
        yield Repeats((in_passage | is_long) & (batch.lengths > 0), in_passage)
