"""How often words are used in each period."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts


def frequency(texts: Texts, words: list[str], periods: Sequence[Period]) -> pl.DataFrame:
    """word, period, count, per_million, documents: a row for every word and period."""
    return count_uses(texts, texts.uses(words), words, periods)


def count_uses(texts: Texts, uses: pl.DataFrame, words: list[str], periods: Sequence[Period]) -> pl.DataFrame:
    documents = texts.documents
    per_document = uses.group_by("word", "row").len()
    per_document = per_document.with_columns(id=documents["id"][per_document["row"]])
    counted = (
        labelled(periods)
        .join(per_document, on="id")
        .group_by("word", "period")
        .agg(count=pl.sum("len").cast(pl.Int64), documents=pl.len().cast(pl.Int64))
    )
    return for_every_period(words, periods, counted).select(
        "word", "period", "count", "per_million", "documents"
    )


def labelled(periods: Sequence[Period]) -> pl.DataFrame:
    """id and period, for each document of each period."""
    ids = [period.documents["id"] for period in periods]
    labels = pl.Series([period.label for period in periods], dtype=pl.String)
    return pl.DataFrame(
        {"id": pl.concat(ids), "period": labels[np.arange(len(ids)).repeat([*map(len, ids)])]}
    )


def for_every_period(words: Sequence[str], periods: Sequence[Period], counted: pl.DataFrame) -> pl.DataFrame:
    """The counts with a row for every word and period, and `per_million`."""
    sizes = pl.DataFrame({"period": [p.label for p in periods], "tokens": [p.tokens for p in periods]})
    return (
        pl.DataFrame({"word": words}, schema={"word": pl.String})
        .join(sizes, how="cross", maintain_order="left_right")
        .join(counted, on=["word", "period"], how="left", maintain_order="left")
        .fill_null(0)
        .with_columns(per_million=(pl.col("count") * 1e6 / pl.col("tokens")).fill_nan(None))
    )
