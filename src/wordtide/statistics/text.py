"""What every statistic starts from: word ids, and the period of each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.stream import Stream
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers
from wordtide.statistics.method import METHOD, Method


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

    @property
    def tokens_before(self) -> Integers:
        """The tokens before each period, and then those of all."""
        return starts_of(np.bincount(self.periods, np.diff(self.bounds), len(self.labels)).astype(np.int64))
