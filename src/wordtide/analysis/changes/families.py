"""An inflected word spreads its uses over many forms, each too rare to show a change that all of them share."""

import numpy as np
import polars as pl

from wordtide.analysis.changes.series import Series
from wordtide.statistics.text import FORMS, Families

_FEWEST_USES = 5


def word_families(series: Series) -> Families | None:
    """The lemmas, by simplemma, in which no one form has most of the uses. None in a language that hardly inflects."""
    stream, method = series.stream, series.method
    if not series.language.inflects:
        return None
    from simplemma import lemmatize

    words = stream.words[: min(int((stream.counts >= _FEWEST_USES).sum()), method.spelt_words)]
    if series.language.capitalises_nouns:
        words = [
            word.capitalize() if share > 0.5 else word
            for word, share in zip(words, stream.capitalised, strict=False)
        ]
    try:
        lemmas = pl.Series([lemmatize(word, series.language.code) for word in words], dtype=pl.String)
    except ValueError:  # It has no list for the language.
        return None
    count = pl.col("count")
    table = pl.DataFrame({"lemma": lemmas, "count": stream.counts[: len(lemmas)]}).with_row_index("id")
    table = table.with_columns(head=pl.first("id").over("lemma"), rank=pl.int_range(pl.len()).over("lemma"))
    table = table.filter((count.max() <= method.main_form * count.sum()).over("lemma"))
    head, rank = np.full(len(stream.words), -1), np.zeros(len(stream.words), np.int64)
    head[table["id"]], rank[table["id"]] = table["head"], table["rank"].clip(0, FORMS)
    return Families(head, rank) if len(table) else None
