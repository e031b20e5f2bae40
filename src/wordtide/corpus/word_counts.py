"""Counting the written words of a whole study from its index, without reading a token that is in use.

Each segment lists its words in order, so the alphabet is taken a stretch at a time, through all the segments.
"""

from bisect import bisect_left
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus import counting
from wordtide.corpus.segment import Segment, spans
from wordtide.corpus.strings import number_strings
from wordtide.jobs import Executor

BLOCKS_AT_ONCE = 6_000
_MOST_THREADS = 4
"""Each takes about 200 MB."""
_TAB, _NEWLINE = b"\t\n"
_LAST = b"\xff"
"""No text in UTF-8 has this byte."""


class _Listing:
    """A segment's forms, with their uses in some of its documents."""

    def __init__(self, segment: Segment, documents: pl.DataFrame) -> None:
        self.segment, self.firsts = segment, segment.first_words()
        starts, documents = segment.token_starts, documents.sort("__first")
        gaps = np.append(0, documents["__end"]), np.append(documents["__first"], len(starts) - 1)
        unused = spans(starts[gaps[0]], starts[gaps[1]])
        self._rows, self._unused = np.unique(segment.rows_at(unused), return_counts=True)

    def around(self, low: bytes, high: bytes) -> tuple[bytes, NDArray[np.int64]]:
        """Lines, among them those of all words from `low` and before `high`, and the uses of each."""
        blocks = range(max(bisect_left(self.firsts, low) - 1, 0), bisect_left(self.firsts, high))
        lines, first, counts = self.segment.counted_lines(blocks)
        within = slice(*self._rows.searchsorted([first, first + len(counts)]))
        counts[self._rows[within] - first] -= self._unused[within]
        return lines, counts


def count_words(groups: list[tuple[Segment, pl.DataFrame]], threads: int) -> pl.DataFrame:
    """The commonest words in these documents of each segment, as `add_up` gives them: word, count."""
    listings = [_Listing(*group) for group in groups]
    firsts = sorted(word for listing in listings for word in listing.firsts)
    bounds = [b"", *sorted(set(firsts[BLOCKS_AT_ONCE::BLOCKS_AT_ONCE])), _LAST]
    kept, fewest = pl.DataFrame(schema={"word": pl.String, "count": pl.Int64}), 1
    executor, stretches = Executor(min(threads, _MOST_THREADS)), pairwise(bounds if firsts else [])
    for found in executor.each(lambda ends: _stretch(listings, *ends, fewest), stretches):  # noqa: B023
        kept = pl.concat([kept, found])
        if len(kept) > counting.MOST_WORDS:
            least = np.partition(kept["count"].to_numpy(), -counting.MOST_WORDS)[-counting.MOST_WORDS]
            # Of words with the same count the first are kept, so a later one needs more.
            kept, fewest = kept.filter(pl.col("count") >= least), least + 1
    return counting.commonest(kept, ["word"])


def _stretch(listings: list[_Listing], low: bytes, high: bytes, fewest: int) -> pl.DataFrame:
    texts, counts = zip(*(listing.around(low, high) for listing in listings), strict=True)
    data = np.frombuffer(b"".join(texts), np.uint8)
    ends = np.flatnonzero(data == _NEWLINE) + 1
    has_word = data[np.append(0, ends)[:-1]] != _TAB
    strings, numbers, starts = number_strings(data.data, ends)
    totals = np.bincount(numbers[starts[:-1][has_word]], np.concatenate(counts)[has_word]).astype(np.int64)
    found = pl.DataFrame({"word": strings[: len(totals)], "count": totals})
    within = (pl.col("word") + "\t").cast(pl.Binary).is_between(pl.lit(low), pl.lit(high), closed="left")
    return found.filter(totals >= fewest).filter(within)
