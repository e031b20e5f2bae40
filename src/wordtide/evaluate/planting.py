"""Changes whose truth is known: from some period on, one word is written in place of another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.stream import Edit, Stream
from wordtide.statistics.arrays import Integers, Mask


@dataclass(frozen=True, kw_only=True)
class Planted:
    stream: Stream
    """The altered text. Word ids are as before, so the words are no longer in order of frequency."""
    receivers: list[str]
    """These gained a sense."""
    donors: list[str]
    """These vanished into the receivers."""


def document_of_tokens(stream: Stream) -> NDArray[np.int32]:
    lengths = np.diff(stream.sentence_starts[stream.document_starts])
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def document_counts(stream: Stream) -> Integers:
    """In how many documents each word occurs."""
    counts = np.zeros(len(stream.words), np.int64)
    for ids in np.split(stream.ids, stream.sentence_starts[stream.document_starts[1:-1]]):
        counts[ids] += 1
    return counts


def draw_pairs(stream: Stream, eligible: Mask, pairs: int, rng: np.random.Generator) -> Integers:
    """Up to `pairs` rows of (receiver, donor), matched by frequency."""
    pool = np.flatnonzero(eligible)
    drawn = rng.choice(pool, 2 * min(pairs, len(pool) // 2), replace=False)
    return rng.permuted(drawn[np.argsort(stream.counts[drawn], kind="stable")].reshape(-1, 2), axis=1)


def plant(
    stream: Stream,
    pairs: Integers,
    periods: NDArray[np.integer],
    onsets: NDArray[np.integer] | int = 1,
) -> Planted:
    """Write each pair's donor as its receiver, in the documents of its onset period and later."""
    receivers, donors = pairs.T
    written_as = np.arange(len(stream.words), dtype=np.int32)
    written_as[donors] = receivers
    onset = np.zeros(len(stream.words), np.int64)
    onset[donors] = onsets
    bounds = stream.sentence_starts[stream.document_starts]

    def edit(block: slice) -> Edit:
        ids = stream.ids[block].copy()
        uses = np.flatnonzero(written_as[ids] != ids)
        documents = bounds.searchsorted(uses + block.start, "right") - 1
        uses = uses[np.asarray(periods)[documents] >= onset[ids[uses]]]
        ids[uses] = written_as[ids[uses]]
        return Edit(ids)

    return Planted(
        stream=stream.edited(edit).recounted(),
        receivers=[stream.words[word] for word in receivers],
        donors=[stream.words[word] for word in donors],
    )
