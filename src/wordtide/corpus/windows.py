"""Counting the words near some uses, and the words of whole sets of documents, in one pass over the text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.corpus import LOCATION
from wordtide.corpus.index import locate
from wordtide.corpus.part import read_tokens
from wordtide.corpus.segment import spans
from wordtide.corpus.texts import Texts
from wordtide.settings import Side

Integers = NDArray[np.int64]
_NO_WORD = -1


@dataclass(frozen=True)
class Window:
    """So many words on one side of a use, or on both, within its sentence."""

    width: int
    side: Side

    @property
    def offsets(self) -> list[int]:
        reach = range(-self.width * (self.side != "right"), self.width * (self.side != "left") + 1)
        return [offset for offset in reach if offset]


def count_near(
    texts: Texts, uses: pl.DataFrame, window: Window, members: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Two tables, in which `id` is a word's row in the vocabulary.

    The first has `batch`, `id` and `count`: the words near the `uses`, added up by their column `batch`.
    The second has `cell`, `id` and `total`: all the words of the `members`, documents with a `row` and a `cell`.
    """
    vocabulary = texts.corpus.vocabulary(texts.plan.wording).select("word", id=pl.int_range(pl.len()))
    vocabulary = vocabulary.filter(~pl.col("word").is_in(texts.lexicon.stop_words))
    near = [pl.DataFrame(schema=dict.fromkeys(("batch", "id", "count"), pl.Int64))]
    totals = [pl.DataFrame(schema=dict.fromkeys(("cell", "id", "total"), pl.Int64))]
    located = texts.documents.select(*LOCATION)
    uses = uses.hstack(located[uses["row"]])
    for documents in members.hstack(located[members["row"]]).partition_by("__segment"):
        name = documents["__segment"][0]
        segment = texts.corpus.segment(name)
        forms, tokens = read_tokens(segment, texts.lexicon)
        known = (
            texts.lexicon.words(forms)
            .to_frame()
            .join(vocabulary, on="word", how="left", maintain_order="left")
        )
        ids, starts = (
            np.append(known["id"].fill_null(_NO_WORD), _NO_WORD),
            segment.token_starts.astype(np.int64),
        )
        for cell in documents.partition_by("cell"):
            bounds = zip(starts[cell["__first"]], starts[cell["__end"]], strict=True)
            counts = np.bincount(np.concatenate([tokens[a:b] for a, b in bounds]), minlength=len(ids))
            found = (counts > 0) & (ids != _NO_WORD)
            cells = np.full(found.sum(), cell["cell"][0])
            totals.append(pl.DataFrame({"cell": cells, "id": ids[found], "total": counts[found]}))
        near += _near(tokens, ids, starts, uses.filter(pl.col("__segment") == name), window)
    return pl.concat(near).group_by("batch", "id").sum(), pl.concat(totals).group_by("cell", "id").sum()


def count_in(texts: Texts, words: list[str], stretches: pl.DataFrame) -> dict[str, Integers]:
    """How often each word occurs in each stretch: the sentences `first` up to `end` of the document `row`."""
    located = texts.documents.select("__segment", "__first")[stretches["row"]].hstack(stretches)
    groups = located.with_row_index("place").partition_by("__segment")
    segments = [texts.corpus.segment(group["__segment"][0]) for group in groups]
    counts = {word: np.zeros(len(stretches), np.int64) for word in words}
    for group, segment, found in zip(groups, segments, locate(segments, texts.lexicon, words), strict=True):
        first, end = (segment.token_starts[group["__first"] + group[bound]] for bound in ("first", "end"))
        places = group["place"].to_numpy()
        for word, positions in found.items():
            counts[word][places] = positions.searchsorted(end) - positions.searchsorted(first)
    return counts


def _near(
    tokens: NDArray[np.uint32], ids: Integers, starts: Integers, uses: pl.DataFrame, window: Window
) -> Iterator[pl.DataFrame]:
    """Punctuation and dropped stop words take no place in a window. The word's other uses do, uncounted."""
    sentences = np.unique(uses["__first"] + uses["sentence"])
    held = spans(starts[sentences], starts[sentences + 1])
    held = held[ids[tokens[held]] != _NO_WORD]
    words = ids[tokens[held]]
    for own in uses.sort("__first", "sentence", "position").partition_by("word"):
        sentences = (own["__first"] + own["sentence"]).to_numpy()
        opening, closing = starts[sentences], starts[sentences + 1]
        first = opening + own["position"].to_numpy()
        end = first + own["member"].str.count_matches(" ").to_numpy() + 1
        opening, closing, first, end = map(held.searchsorted, (opening, closing, first, end))
        keys, batches = [], own["batch"].to_numpy()
        for offset in window.offsets:
            places = offset + (first if offset < 0 else end - 1)
            last_begun = first.searchsorted(places, side="right") - 1
            is_own = (last_begun >= 0) & (places < end[last_begun])
            counted = (places >= opening) & (places < closing) & ~is_own
            keys.append(batches[counted] << 32 | words[places[counted]])
        pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
        yield pl.DataFrame({"batch": pairs >> 32, "id": pairs & 0xFFFFFFFF, "count": counts})
