"""Columns of dates, each a span of years."""

from collections.abc import Callable, Sequence

import polars as pl

from wordtide.errors import some_of
from wordtide.read.dates import LATEST, Years, parse_date

_NO_DATE = (
    r"(?i)^(\W*|0(\.0)?|n\W?[ad]\W?|nan|null|none|unknown|undated|s\.\s?[ad]\.|[ou]\.\s?[jå]\.|χ\.\s?χ\."
    r"|#n/a|1900-01-00|0?0\W0?1\W1900|0?1\W0?0\W1900)$"  # A spreadsheet shows an empty date as day 0.
)
_DAY_NUMBERS, _DAY_OF_1970 = (LATEST + 1, 73_050), 25_569
"""As spreadsheets count days, from just past the last possible year to the end of 2099."""
SPAN = pl.Struct({"first": pl.Int32, "last": pl.Int32})
FIRST, LAST = pl.col("date").struct.field("first"), pl.col("date").struct.field("last")


def only_where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(values)).to_series()


def parse_each(values: pl.Series, parse: Callable[[str], Years | None]) -> pl.Series:
    """Parses each distinct value once."""
    found = [(v, y.first, y.last) for v in values.drop_nulls().unique() if (y := parse(v))]
    known = pl.DataFrame(found, {"value": pl.String, "first": pl.Int32, "last": pl.Int32}, orient="row")
    known = known.select("value", date=pl.struct("first", "last"))
    return values.to_frame("value").join(known, on="value", how="left", maintain_order="left")["date"]


def stated_dates(values: pl.Series, where: str, notes: list[str]) -> pl.Series:
    """A column's dates. The column as a whole settles what a bare number means."""
    values = values.cast(pl.String).str.strip_chars()
    values = only_where(~values.str.contains(_NO_DATE), values)
    numbers = values.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    # Only years are kept, so the many distinct days and times need not be parsed one by one.
    years = values.str.replace(r"^(\d{4})-\d\d-\d\d([T ][\d:.+Z-]+)?$", "$1")
    days = only_where(numbers.is_between(*_DAY_NUMBERS) & (numbers != 9999), numbers).cast(pl.Int32)
    if 2 * days.count() > numbers.count() > 1:
        # A number that could be either a day or a year is then not understood.
        years = (
            (days - _DAY_OF_1970)
            .cast(pl.Date)
            .dt.year()
            .cast(pl.String)
            .zip_with(numbers.is_not_null(), years)
        )
        notes.append(
            f'In {where}, numbers such as "{days.drop_nulls()[0]}" are read as '
            "a spreadsheet's count of days since 1900. If they are not that, write the years in full."
        )
    dates = parse_each(years, parse_date)
    if len(failed := values.filter(dates.is_null()).drop_nulls()):
        named = some_of(failed.unique(maintain_order=True))
        notes.append(
            f"In {where}, {len(failed):,} dates were not understood, such as {named}. "
            "Write the year in full (1850, 1850-1855, 44 BC). In a spreadsheet, format dates as dates."
        )
    first = dates.struct.field("first")
    short = values.filter(numbers.is_between(1, 99) & first.is_between(1, 99))
    if len(short) and first.count() > 1 and not (first.is_between(100, 1399) | (first < -1)).any():
        notes.append(
            f'In {where}, years below 100, such as "{short[0]}", are read as AD 1-99. Write later years in full.'
        )
    # Catalogues write -1 for an unknown year.
    return dates if (first < -1).any() else only_where(numbers.ne_missing(-1), dates)


def first_known(evidence: Sequence[tuple[str | pl.Series, pl.Series]]) -> pl.DataFrame:
    return pl.select(
        date=pl.coalesce(dates for _, dates in evidence),
        source=pl.coalesce(pl.when(dates.is_not_null()).then(pl.lit(source)) for source, dates in evidence),
    )
