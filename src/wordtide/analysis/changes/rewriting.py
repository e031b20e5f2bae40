"""Like with like: the tested text with each side's misreadings, respellings and compounds written in one way."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.vocabulary import PART, RATE_APART, Vocabulary
from wordtide.corpus.segment import spans
from wordtide.corpus.stream import Edit
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers

Rewrites = dict[int, tuple[int, ...]]
"""The word or words that some words are another way to write."""

_SHARE_WORTH_REWRITING = 0.0005


def written_apart(series: Series, vocabulary: Vocabulary, came: pl.DataFrame) -> Rewrites:
    """Those of the new and lost words that the other side writes in parts, like "can not" and "self determination"."""
    halves, ids = vocabulary.halves.join(came, on="id", how="semi"), series.stream.ids
    if halves.is_empty():
        return {}
    is_first, is_second = (
        np.isin(np.arange(len(vocabulary.words)), halves[half]) for half in ("first", "second")
    )
    counts = []
    for places, first in series.stream.places(is_first):
        second = ids.take(places + 1, mode="clip")
        kept = is_second[second] & (places + 1 < len(ids))
        period = series.periods[series.documents_at(places[kept])]
        pairs = pl.DataFrame({"first": first[kept], "second": second[kept], "period": period}).cast(pl.Int64)
        counts.append(pairs.join(halves, on=["first", "second"]).group_by(pl.all()).len())
    met = pl.concat(counts).join(came, on="id")

    is_new = pl.col("kind") == "new"
    earlier = pl.lit(pl.Series(series.tokens_before / series.tokens_before[-1])).gather(pl.col("cut"))
    apart = (
        met.filter((pl.col("period") < pl.col("cut")) == is_new)
        .with_columns(scarce_side=pl.when(is_new).then(earlier).otherwise(1 - earlier))
        .group_by("id", "first", "second", "scarce_side", uses=pl.max_horizontal("count_from", "count_to"))
        .agg(pl.sum("len"))
    )
    own_rate = pl.col("uses") / (1 - pl.col("scarce_side"))
    apart = apart.filter(pl.col("len") / pl.col("scarce_side") >= RATE_APART * own_rate).sort("len", "first")
    numbers, rewrites = {word: number for number, word in enumerate(vocabulary.words)}, {}
    for word, first, second in apart.select("id", "first", "second").rows():
        parts = [numbers[part] for part in re.findall(PART, vocabulary.words[word]) if part in numbers]
        rewrites[word] = tuple(parts) if len(parts) > 2 else (first, second)
    return rewrites


def rewritten(series: Series, rewrites: Rewrites) -> Series:
    """Of two spellings the commoner stays. Ids keep their meaning. The series itself, if hardly a word would change."""
    stream = series.stream
    written: list[tuple[int, ...]] = [(word,) for word in range(len(stream.words))]
    changed = 0
    for word, parts in rewrites.items():
        if len(parts) > 1 or (stream.counts[parts[0]], word) > (stream.counts[word], parts[0]):
            written[word] = parts
            changed += stream.counts[word]
        elif parts[0] not in rewrites:
            written[parts[0]] = (word,)
            changed += stream.counts[parts[0]]
    if changed <= _SHARE_WORTH_REWRITING * len(stream.ids):
        return series
    lengths = np.array([*map(len, written)], np.int8)
    firsts, parts_in_a_row = starts_of(lengths)[:-1], np.fromiter(chain.from_iterable(written), np.int32)
    last_parts = parts_in_a_row[firsts + lengths - 1]

    def edit(block: slice) -> Edit:
        """A compound becomes its last part, and the others go in before that."""
        long = np.flatnonzero(lengths[stream.ids[block]] > 1)
        words = stream.ids[block][long]
        others = parts_in_a_row[spans(firsts[words], firsts[words] + lengths[words] - 1)]
        return Edit(last_parts[stream.ids[block]], np.repeat(long, lengths[words] - 1), others)

    alike = replace(series, stream=stream.edited(edit).recounted(), fixed_units=series.units())
    # What is added to a word's uses here is taken off its counts again, so that they stay true to the texts.
    touched = np.unique([word for pair in rewrites.items() for word in (pair[0], *pair[1])])
    corrections = [_counts(series, touched), _counts(alike, touched).with_columns(count=-pl.col("count"))]
    return replace(alike, uncounted=pl.concat([series.uncounted, *corrections]))


def _counts(series: Series, words: Integers) -> pl.DataFrame:
    parts = []
    for places, ids in series.stream.places(np.isin(np.arange(len(series.stream.words)), words)):
        uses = pl.DataFrame({"id": ids, "period": series.periods[series.documents_at(places)]})
        parts.append(uses.group_by(pl.all()).len())
    counts = pl.concat(parts).group_by("id", "period").sum()
    word = pl.Series(series.stream.words).gather(counts["id"])
    return counts.select(word.alias("word"), "period", count="len").cast(series.uncounted.schema)
