"""Frequencies that were counted elsewhere, as by Korp, in place of the study's own."""

from pathlib import Path

import polars as pl

from wordtide.analysis.vectors.stability import CELL, COLUMNS
from wordtide.corpus.lexicon import JOINER
from wordtide.corpus.texts import Texts
from wordtide.errors import InputError, SettingError
from wordtide.facts import Answer
from wordtide.read.sources import find_sources
from wordtide.read.tables import read_table


def read_frequencies(path: Path) -> pl.DataFrame:
    """word, period, count, per_million, from a table such as `collect korp` writes. Counts are optional."""

    table = pl.concat([read_table(source) for source in find_sources([path])], how="diagonal")
    table = table.rename(lambda name: name.lower().replace(" ", "_"))
    if missing := [name for name in (*CELL, "per_million") if name not in table.columns]:
        raise InputError(
            f'{path} has no column "{missing[0]}". A frequency table needs word, period and per_million.'
        )
    count = pl.col("count") if "count" in table.columns else pl.lit(None)
    # A comma is a decimal one, unless it could be marking thousands.
    rate = pl.col("per_million").str.replace(r"^(\d+),(\d{1,2}|\d{4,})$|^(0),(\d+)$", "${1}${3}.${2}${4}")
    try:
        return table.drop_nulls(CELL).select(
            *CELL, count.cast(pl.Int64).alias("count"), rate.cast(pl.Float64)
        )
    except pl.exceptions.InvalidOperationError:
        raise InputError(
            f"A count or per_million in {path} is not a plain number. Write them like 1234 and 12.345."
        ) from None


def with_frequencies(texts: Texts, answer: Answer, given: pl.DataFrame) -> Answer:
    """The answer of `stability`, with the given counts and rates."""
    table, lexicon = answer.table, texts.lexicon
    typed = given["word"].unique().to_list()
    counted_as = {
        word: word if word in table["word"] else lexicon.target(JOINER.join(parts))
        for word, parts in zip(typed, lexicon.parts(typed), strict=True)
    }
    given = (
        given.drop_nulls("per_million")
        .unique(CELL, keep="last")
        .with_columns(pl.col("word").replace(counted_as))
    )
    # Spellings that the study merges are added up.
    counted = pl.when(pl.col("count").null_count() == 0).then(pl.sum("count"))
    given = given.group_by(CELL).agg(counted, pl.sum("per_million"))
    merged = table.drop("count", "per_million").join(given, on=CELL, how="left", maintain_order="left")
    if not (matched := merged["per_million"].count()):
        raise SettingError(
            f'The frequency table has none of these words and periods, such as "{table["word"][0]}" in '
            f"{table['period'][0]}. Collect it for the same words, and with the --every of the study."
        )
    note = f"The frequencies are those of the table, which covers {matched:,} of the {len(table):,} rows."
    return Answer(merged.select(COLUMNS), [*answer.notes, note])
