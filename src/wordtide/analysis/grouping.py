"""Rows cut from one speech or book are one piece of evidence. Without authors, the text must show which they are."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wordtide.statistics.arrays import Integers
from wordtide.statistics.text import DatedText

if TYPE_CHECKING:
    from wordtide.statistics.dependence import Resemblance

GROUPS_A_SIDE = 30
_FEWEST_SOURCES, _NESTED_SHARE = 15, 0.8
_LIKE_LENGTH = 0.9
_NO_GROUPS = ("id", "author", "tokens", "status", "reason", "verdict", "repairs", "known_words")


@dataclass(frozen=True)
class Grouping:
    of_document: Integers
    column: str | None
    """The column that groups the rows, or None where neighbours were joined."""
    is_independent: bool = True
    """False where even these groups resemble their neighbours, and larger ones would be too few."""


def numbered(values: pl.Series) -> Integers:
    """Numbers in order of appearance. A document without a value has one to itself."""
    row, value = pl.col("row"), pl.col("value")
    first = pl.when(value.is_null()).then(row).otherwise(row.min().over(value))
    table = values.to_frame("value").with_row_index("row")
    return table.select(first.rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()


def find_grouping(text: DatedText, documents: pl.DataFrame, order: Integers) -> Grouping | None:
    """None where the documents are independent. `order` lists them as they stood in the input."""
    from wordtide.statistics.dependence import Resemblance

    resemblance = Resemblance(text)
    order = order[np.diff(text.bounds)[order] > 0]
    order = order[np.argsort(text.periods[order], kind="stable")]
    return _by_column(text, documents, order, resemblance) or _by_neighbours(text, order, resemblance)


def _by_column(
    text: DatedText, documents: pl.DataFrame, order: Integers, resemblance: "Resemblance"
) -> Grouping | None:
    """The column whose groups hold most of the resemblance, and leave none between neighbouring groups."""
    best, most = None, 0.0
    for column in documents.drop(_NO_GROUPS, strict=False).iter_columns():
        groups = numbered(column)
        if not _could_be_sources(groups[order], text.periods[order]) or _is_length(column, documents):
            continue
        mixed = np.random.default_rng(text.seed).permutation(order)
        mixed = mixed[np.lexsort((groups[mixed], text.periods[mixed]))]
        held = (resemblance.excess(*_pairs(text, mixed, groups, alike=True)) - 1) / groups.max()
        if held > most and resemblance.excess(*_pairs(text, order, groups, alike=False)) == 1:
            best, most = Grouping(groups, column.name), held
    return best


def _could_be_sources(groups: Integers, periods: Integers) -> bool:
    """Speeches and books are many, or else each lies in one period. A few kinds of text, such as genres, are not."""
    cells = np.unique(groups * (periods.max() + 1) + periods)
    count, in_periods = len(np.unique(groups)), np.bincount(cells % (periods.max() + 1))
    if count * 1.5 > len(groups) or count < _FEWEST_SOURCES or in_periods[in_periods > 0].min() < 3:
        return False
    return bool(count >= 2 * GROUPS_A_SIDE or count >= _NESTED_SHARE * len(cells))


def _is_length(column: pl.Series, documents: pl.DataFrame) -> bool:
    """Whether it counts words or letters. Texts of one length resemble each other, but share no source."""
    both = pl.DataFrame({"value": column.cast(pl.String).cast(pl.Float64, strict=False)})
    both = both.with_columns(tokens=documents["tokens"]).drop_nulls()
    agreement = both.select(pl.corr("value", "tokens", method="spearman").fill_nan(0)).item()
    return bool(agreement and agreement > _LIKE_LENGTH)


def _pairs(text: DatedText, order: Integers, groups: Integers, *, alike: bool) -> tuple[Integers, Integers]:
    """Neighbours in one period that are in the same group, or that are not."""
    left, right = order[:-1], order[1:]
    kept = (text.periods[left] == text.periods[right]) & ((groups[left] == groups[right]) == alike)
    return left[kept], right[kept]


def _by_neighbours(text: DatedText, order: Integers, resemblance: "Resemblance") -> Grouping | None:
    """In each period, join twice as many rows as the distance at which they cease to resemble each other."""
    groups, is_independent = np.arange(len(text.periods)), True
    fewest = max(2 * GROUPS_A_SIDE // len(text.labels), 3)
    for rows in np.split(order, np.flatnonzero(np.diff(text.periods[order])) + 1):
        distance = 1
        while resemblance.excess(rows[:-distance], rows[distance:]) > 1:
            distance *= 2
        if distance > 1:
            size = int(np.clip(len(rows) // fewest, 1, 2 * distance))
            is_independent &= size >= distance
            groups[rows] = rows[np.arange(len(rows)) // size * size]
    if is_independent and len(np.unique(groups)) == len(groups):
        return None
    return Grouping(numbered(pl.Series(groups)), None, is_independent)
