"""Sentences from both sides of each finding, for a reader who is to judge it without being told why it moved."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.changes.columns import CUT
from wordtide.analysis.words.examples import cited
from wordtide.analysis.words.frequency import labelled
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts

SENTENCES = 8
_CHARACTERS = 100


def with_sentences(texts: Texts, rows: pl.DataFrame, periods: Sequence[Period]) -> pl.DataFrame:
    """Add `sentences_from` and `sentences_to`: uses drawn by lot, each from another document while there are any."""
    found = texts.corpus.marks.of(texts.uses(rows["word"].to_list()), texts.documents).filter(
        ~pl.col("skipped")
    )
    numbers = {period.label: number for number, period in enumerate(periods)}
    found = (
        found.with_columns(id=texts.documents["id"][found["row"]])
        .join(labelled(periods), on="id", maintain_order="left_right")
        .join(rows.select("word", CUT), on="word", maintain_order="left")
        .with_columns(later=pl.col("period").replace_strict(numbers) >= pl.col(CUT))
        .sample(fraction=1, shuffle=True, seed=texts.plan.training.seed)
    )
    turn = pl.int_range(pl.len())
    drawn = found.sort(turn.over("word", "row"), maintain_order=True).filter(
        turn.over("word", "later") < SENTENCES
    )
    source = pl.coalesce("year", pl.col("document"))
    left, right = pl.col("left").str.tail(_CHARACTERS), pl.col("right").str.head(_CHARACTERS)
    lines = cited(texts, drawn).select(line=pl.format("{}: {}[{}]{}", source, left, "match", right))
    lines = lines.hstack(drawn.select("word", "later"))
    for column, later in (("sentences_from", False), ("sentences_to", True)):
        side = lines.filter(later=later).group_by("word").agg(pl.col("line").str.join("\n").alias(column))
        rows = rows.join(side, on="word", how="left", maintain_order="left")
    return rows
