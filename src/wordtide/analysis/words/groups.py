"""How often each group uses a word in each period, and how far apart the groups are."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordtide.analysis.words.cells import Cells
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts
from wordtide.facts import Answer, Grouping
from wordtide.statistics.rates import Estimates, difference, rates

_MILLION = 1e6


def frequency_by(
    texts: Texts, words: list[str], periods: Sequence[Period], by: str, unit: str | None
) -> Answer:
    """A row for every word, group and period. A group's `gap` is its rate less that of the largest group."""
    cells = Cells(texts, periods, by, unit)
    uses, clusters = cells.place(texts.uses(words)), cells.clusters
    counts = uses.group_by("word", "cluster").len("count")
    first = cells.table["place"].to_numpy()
    tables = []
    for word in words:
        own = cells.by_cluster(counts.filter(word=word))
        found = rates(own, clusters["tokens"].to_numpy(), clusters["cell"].to_numpy(), len(cells.table))
        found = found._replace(high=np.minimum(found.high, 1))  # No word is more than all of the text.
        gaps = difference(found, Estimates(*(column[first] for column in found)))
        figures = [*found, *(np.where(cells.table["cell"] < len(periods), np.nan, column) for column in gaps)]
        named = pl.DataFrame(
            figures, ["per_million", "low", "high", "gap", "gap_low", "gap_high"], orient="col"
        )
        tables.append(cells.table.hstack((named * _MILLION).fill_nan(None)).with_columns(word=pl.lit(word)))
    totals = uses.group_by("word", "cell").agg(count=pl.len(), documents=pl.n_unique("row"))
    table = pl.concat(tables).join(totals, on=["word", "cell"], how="left", maintain_order="left")
    table = table.with_columns(pl.col("count", "documents").fill_null(0).cast(pl.Int64)).select(
        "word",
        "period",
        "group",
        "count",
        "per_million",
        "documents",
        "low",
        "high",
        "gap",
        "gap_low",
        "gap_high",
    )
    notes = [Grouping(column=cells.column, gaps_from=table["group"][0]), *cells.notes]
    return Answer(table, notes)
