"""The order of a ranking: changes of meaning first, then phrases and names, then what is no finding."""

import polars as pl

from wordtide.analysis.changes.columns import head_number

_SHARED_WORDS = 2


def in_order(table: pl.DataFrame) -> pl.DataFrame:
    """Needs `excess`, `low`, `why` and `phrase`. Words go by their mean place in certainty and in size."""
    place = pl.col("excess").rank(descending=True) + pl.col("low").rank(descending=True)
    table = table.sort(head_number(), place, "id")
    return table[sorted(range(len(table)), key=_leaders(table).__getitem__)]


def _leaders(table: pl.DataFrame) -> list[int]:
    """For each row, the first row that rests on the same phrase or passage, so that they are shown together."""
    leaders = list(range(len(table)))
    resting = table.with_row_index("row").filter(pl.col("phrase").list.len() > 0)
    earlier: dict[tuple[str, int], tuple[int, set[int]]] = {}
    for row, word, why, phrase in resting.select("row", "id", "why", "phrase").iter_rows():
        for other in phrase:
            other_row, other_phrase = earlier.get((why, other), (row, set()))
            if word in other_phrase and len(other_phrase.intersection(phrase)) >= _SHARED_WORDS:
                leaders[row] = min(leaders[row], leaders[other_row])
        earlier[why, word] = row, set(phrase)
    return leaders
