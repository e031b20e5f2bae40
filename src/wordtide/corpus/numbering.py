"""Turning segments' tokens, which each segment numbers in its own way, into one stream of word ids."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.counting import add_up
from wordtide.corpus.lexicon import CAPITALISED, Lexicon
from wordtide.corpus.part import COUNTED_FORMS, Part
from wordtide.corpus.stream import Stream
from wordtide.corpus.tokenise import starts_of


def build_stream(parts: Iterable[Part], documents: pl.DataFrame, lexicon: Lexicon, min_count: int) -> Stream:
    waiting: list[Part] = []

    def counts() -> Iterator[pl.DataFrame]:
        yield _counted(pl.DataFrame(schema=COUNTED_FORMS), lexicon)
        for part in parts:
            counted = _counted(part.forms, lexicon)
            # In noisy text the rare forms outweigh the tokens, so only their hashes wait for the vocabulary.
            forms = counted.select(pl.col("word").hash(), capital=pl.col("capitalised") > 0)
            waiting.append(replace(part, forms=forms))
            yield counted

    vocabulary = add_up(counts(), ["word"], min_count).filter(~pl.col("word").is_in(lexicon.stop_words))
    hashes = vocabulary.select(pl.col("word").hash()).with_row_index("id")
    ids: list[Any] = [np.zeros(0, np.int32)] * (len(documents) + 1)
    capitals: list[Any] = [np.zeros(0, bool)] * (len(documents) + 1)
    lengths: list[Any] = [np.zeros(0, np.int64)] * (len(documents) + 1)
    while waiting:
        part = waiting.pop()
        kept, capital, starts = _numbered(part, hashes)
        sizes = np.diff(starts)
        for row, (first, end) in zip(part.rows, pairwise(part.document_starts), strict=True):
            ids[row], lengths[row] = kept[starts[first] : starts[end]], sizes[first:end]
            capitals[row] = capital[starts[first] : starts[end]]
    return Stream(
        words=vocabulary["word"].to_list(),
        counts=vocabulary["count"].to_numpy(writable=True),
        capitalised=(vocabulary["capitalised"] / vocabulary["inner"].clip(1)).cast(pl.Float32).to_numpy(),
        ids=np.concatenate(ids),
        capitals=np.concatenate(capitals),
        sentence_starts=starts_of(np.concatenate(lengths)),
        document_starts=starts_of(documents["__end"] - documents["__first"]),
    )


def _counted(forms: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    # Joining copies the words, which frees the memory of the segment's other forms.
    words = lexicon.words(forms) + ""
    return forms.select(words, "count", "inner", capitalised=pl.col("inner") * CAPITALISED)


def _numbered(
    part: Part, hashes: pl.DataFrame
) -> tuple[NDArray[np.int32], NDArray[np.bool_], NDArray[np.int64]]:
    """The ids of the part's words that are in the vocabulary, their capitals, and where its sentences then start."""
    numbers = np.full(len(part.occurs), -1, np.int32)
    found = part.forms.join(hashes, on="word", how="left", maintain_order="left")
    numbers[part.occurs] = found["id"].cast(pl.Int32).fill_null(-1)
    numbered = numbers[part.tokens]
    known = numbered >= 0
    is_capital = np.zeros(len(part.occurs), bool)
    is_capital[part.occurs] = part.forms["capital"].to_numpy()
    capitals = np.append(is_capital[part.tokens], False)
    capitals[part.sentence_starts] = False
    starts = part.sentence_starts - np.searchsorted(np.flatnonzero(~known), part.sentence_starts)
    return numbered[known], capitals[:-1][known], starts
