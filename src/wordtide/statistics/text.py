"""What every statistic starts from: word ids, and the period of each document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.paging import blocks
from wordtide.corpus.stream import Stream, within
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers
from wordtide.statistics.method import METHOD, Method

FORMS = 8
"""A family's commonest forms are told apart, and the rest count as one more."""


@dataclass(frozen=True)
class Families:
    """The forms of a word, to be tested together under the id of the commonest."""

    head: Integers
    """For each word, its family's commonest form, or -1 if it is in no family."""
    rank: Integers
    """For each word, its place in its family, up to `FORMS`."""


@dataclass(frozen=True, kw_only=True)
class DatedText:
    stream: Stream
    periods: Integers
    """Each document's place in `labels`."""
    labels: Sequence[str]
    seed: int = 0
    method: Method = METHOD

    @cached_property
    def bounds(self) -> Integers:
        """Document d is the tokens from bounds[d] up to bounds[d + 1]."""
        return self.stream.sentence_starts[self.stream.document_starts]

    def documents_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.bounds, positions, "right") - 1

    @cached_property
    def opens(self) -> NDArray[np.uint8]:
        """A bit for each token, set where a sentence begins."""
        bits, stream = [], self.stream
        for block in blocks(stream.ids, stream.sentence_starts):
            opens = np.zeros(block.stop - block.start, bool)
            opens[within(block, stream.sentence_starts)] = True
            bits.append(np.packbits(opens, bitorder="little"))
        return np.concatenate([*bits, np.zeros(1, np.uint8)])

    def sentence_lengths(self) -> Iterator[tuple[Integers, Integers]]:
        """The documents and lengths of the sentences, a block at a time."""
        starts, firsts = self.stream.sentence_starts, self.stream.document_starts
        for block in blocks(starts[:-1]):
            sentences = np.diff(firsts.clip(block.start, block.stop))
            yield (
                np.repeat(np.arange(len(sentences)), sentences),
                np.diff(starts[block.start : block.stop + 1]),
            )

    @cached_property
    def sentences_differ(self) -> bool:
        """Whether punctuation, layout, style or the cutting of texts end sentences otherwise in some periods."""
        sentences = np.zeros(len(self.periods), np.int64)
        for documents, lengths in self.sentence_lengths():
            sentences += np.bincount(documents[lengths > 0], minlength=len(sentences))
        ratios = self._length_ratio(sentences), self._length_ratio(np.sign(sentences))
        return ratios[0] >= self.method.sentence_ratio or ratios[1] >= self.method.length_ratio

    def _length_ratio(self, pieces: Integers) -> float:
        """With so many pieces in each document: the greatest mean length of one in a period, over the least."""
        counts = np.bincount(self.periods, pieces, len(self.labels))
        lengths = np.diff(self.tokens_before)[counts > 0] / counts[counts > 0]
        return float(lengths.max() / lengths.min()) if len(lengths) else 1.0

    @cached_property
    def tokens_before(self) -> Integers:
        """The tokens before each period, and then those of all."""
        return starts_of(np.bincount(self.periods, np.diff(self.bounds), len(self.labels)).astype(np.int64))
