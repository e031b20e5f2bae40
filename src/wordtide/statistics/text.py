"""What every statistic starts from: word ids, and the period of each document."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordtide.corpus.stream import Stream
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
