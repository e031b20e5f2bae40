"""The date of each row of a table, from the columns that give one."""

import re

import polars as pl

from wordtide.read.columns import (
    RELEASE,
    column_key,
    columns_named,
    date_columns,
    likely_date_columns,
    month_and_day_columns,
)
from wordtide.read.spans import disagree, refined, stated_dates
from wordtide.settings import DateFormat


def table_dates(
    table: pl.DataFrame,
    given: str | None,
    name: str,
    notes: list[str],
    date_format: DateFormat,
    *,
    check_cells: bool = True,
) -> pl.Series | None:
    """By the column `given` or else the usual ones. None if the table has no dates."""
    on_cells = notes if check_cells else []
    asked: list[tuple[str, ...]] = (
        [(c,) for c in columns_named(table.columns, [column_key(given)])] if given else []
    )
    candidates = asked[:1] or date_columns(table.columns)
    if not candidates:
        return None
    dates, *others = (
        stated_dates(_written(table, names), name, on_cells, date_format) for names in candidates
    )
    for names, found in zip(candidates[1:], others, strict=True):
        if differ := disagree(dates, found).sum():
            notes.append(
                f'In {name}, "{candidates[0][0]}" and "{names[0]}" disagree in {differ:,} rows. '
                "The first is used: choose with --date-column."
            )
        dates = refined(dates.fill_null(found), found)
    if asked:
        return dates
    if parts := month_and_day_columns(table.columns):
        dates = refined(dates, stated_dates(_year_month_day(dates, table.select(parts)), name, []))
    for column in likely_date_columns(table.columns):
        if not any(column in names for names in candidates):
            dates = refined(dates, stated_dates(table[column], name, [], date_format))
    return dates


def unused_release_dates(table: pl.DataFrame, name: str) -> list[str]:
    released = [
        c for c in table.columns if RELEASE.search(key := column_key(c)) and re.search("issued|date", key)
    ]
    return [
        f'{name}: "{column}" looks like a release date, so it dates nothing. '
        f'If it is when the texts were written, add --date-column "{column}".'
        for column in released[:1]
    ]


def _written(table: pl.DataFrame, names: tuple[str, ...]) -> pl.Series:
    cells = [table[c].cast(pl.String).alias(str(i)) for i, c in enumerate(names)]
    values = pl.select(pl.concat_str(cells, separator=" to ", ignore_nulls=True)).to_series()
    return values.str.replace(r"^(\d{3}0)$", "${1}s") if column_key(names[0]) == "decade" else values


def _year_month_day(dates: pl.Series, parts: pl.DataFrame) -> pl.Series:
    month, *day = (column.cast(pl.String).str.strip_suffix(".0").str.zfill(2) for column in parts)
    months = dates.struct.field("first").cast(pl.String).str.zfill(4) + "-" + month
    return (months + "-" + day[0]).fill_null(months) if day else months
