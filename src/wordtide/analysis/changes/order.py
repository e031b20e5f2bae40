"""The order of a ranking: changes of meaning first, then phrases and names, then what is no finding."""

import numpy as np
import polars as pl

from wordtide.analysis.changes.columns import head_number
from wordtide.statistics.arrays import Integers
from wordtide.statistics.measures import is_sizeable
from wordtide.statistics.method import Method

_SHARED_WORDS = 2
_VERY_COMMON = 0.0002


def in_order(table: pl.DataFrame, method: Method) -> pl.DataFrame:
    """Findings go by `_promise`, which agrees with a reading of their sentences far better than certainty does.

    The other words go by certainty, to show which came closest. Those whose move is a trifle come last, and so do
    very common ones whose move is not sizeable.
    """
    uses = pl.col("count_from") + pl.col("count_to")
    is_trifle = (pl.col("score") < method.trifle) | (
        ~is_sizeable(method) & (uses >= _VERY_COMMON * uses.sum())
    )
    promise = pl.when("changed").then(-_promise(method))
    rows = table.select(
        pl.arg_sort_by(head_number(), promise, is_trifle, "tested_p", -pl.col("excess"), "id")
    ).to_series()
    return table[rows[np.argsort(_leaders(table.select("id", "why", "phrase")[rows]), kind="stable")]]


def _promise(method: Method) -> pl.Expr:
    """A new sense changes both the subject and the wording. A common word's move is more often one of style."""
    wording = pl.col("distance").arr.first() / pl.col("strength")
    uses = pl.min_horizontal("count_from", "count_to").clip(1)
    return pl.col("cosine") + method.wording_in_order * wording - method.uses_in_order * uses.log()


def _leaders(table: pl.DataFrame) -> Integers:
    """For each row, the first row that rests on the same phrase or passage, so that they are shown together."""
    leaders = np.arange(len(table))
    resting = table.with_row_index("row").filter(pl.col("phrase").list.len() > 0)
    earlier: dict[tuple[str, int], tuple[int, set[int]]] = {}
    for row, word, why, phrase in resting.select("row", "id", "why", "phrase").iter_rows():
        for other in phrase:
            other_row, other_phrase = earlier.get((why, other), (row, set()))
            if word in other_phrase and len(other_phrase.intersection(phrase)) >= _SHARED_WORDS:
                leaders[row] = min(leaders[row], leaders[other_row])
        earlier[why, word] = row, set(phrase)
    return leaders
