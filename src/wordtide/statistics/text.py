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
        """Whether punctuation, layout or style end sentences at other intervals in some periods."""
        with_words = starts_of(np.sign(np.diff(self.stream.sentence_starts)))
        sentences = np.bincount(
            self.periods, np.diff(with_words[self.stream.document_starts]), len(self.labels)
        )
        lengths = np.diff(self.tokens_before)[sentences > 0] / sentences[sentences > 0]
        return bool(len(lengths) and lengths.max() >= self.method.sentence_ratio * lengths.min())

    @property
    def tokens_before(self) -> Integers:
        """The tokens before each period, and then those of all."""
        return starts_of(np.bincount(self.periods, np.diff(self.bounds), len(self.labels)).astype(np.int64))
