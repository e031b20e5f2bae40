"""What every statistic starts from: word ids, and the period of each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.stream import Stream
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
    families: Families | None = None
    """When given, these are measured instead of single words."""

    @cached_property
    def bounds(self) -> Integers:
        """Document d is the tokens from bounds[d] up to bounds[d + 1]."""
        return self.stream.sentence_starts[self.stream.document_starts]

    def documents_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.bounds, positions, "right") - 1

    @cached_property
    def sentences_differ(self) -> bool:
        """Whether punctuation, layout, style or the cutting of texts end sentences otherwise in some periods."""
        with_words = starts_of(np.sign(np.diff(self.stream.sentence_starts)))
        sentences = np.diff(with_words[self.stream.document_starts])
        ratios = self._length_ratio(sentences), self._length_ratio(np.sign(sentences))
        return ratios[0] >= self.method.sentence_ratio or ratios[1] >= self.method.length_ratio

    def _length_ratio(self, pieces: Integers) -> float:
        """With so many pieces in each document: the greatest mean length of one in a period, over the least."""
        counts = np.bincount(self.periods, pieces, len(self.labels))
        lengths = np.diff(self.tokens_before)[counts > 0] / counts[counts > 0]
        return float(lengths.max() / lengths.min()) if len(lengths) else 1.0

    @property
    def tokens_before(self) -> Integers:
        """The tokens before each period, and then those of all."""
        return starts_of(np.bincount(self.periods, np.diff(self.bounds), len(self.labels)).astype(np.int64))
