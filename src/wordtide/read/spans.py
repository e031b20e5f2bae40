"""Columns of dates, each a span of years with the months and days that are known."""

from collections.abc import Callable
from functools import partial

import polars as pl

from wordtide.errors import some_of
from wordtide.read.counts import counts_as_days
from wordtide.read.dates import CLOCK
from wordtide.read.days import DAY_AND_MONTH, Span, parse_span
from wordtide.settings import DateFormat

_NO_DATE = (
    r"(?i)^(\W*|0(\.0)?|n\W?[ad]\W?|nan|nat|null|none|unknown|undated|[ou]\.\s?[jå]\.|χ\.\s?χ\."
    r"|\[?s[./]\s?[adf]\.?\]?|no date|sem data|senza data|sans date|sin fecha|ohne (datum|jahr)|undatiert"
    r"|#n/a|0000-00-00.*|1900-01-00|0?0\W0?1\W1900|0?1\W0?0\W1900)$"  # A spreadsheet shows an empty date as day 0.
)
_FIELDS = {"first": pl.Int32, "last": pl.Int32, "start": pl.Int16, "end": pl.Int16}
"""In a column, the ends are small numbers: 302 is 2 March, 300 is March, and null is the whole year."""
SPAN = pl.Struct(_FIELDS)
FIRST, LAST, START, END = (pl.col("date").struct.field(name) for name in _FIELDS)
Evidence = list[tuple[str | pl.Series, pl.Series]]
"""Dates for all documents, most trusted first, each with the name of its source."""


def only_where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(values)).to_series()


def parse_each(values: pl.Series, parse: Callable[[str], Span | None]) -> pl.Series:
    """Parses each distinct value once."""
    found = [(value, *span) for value in values.drop_nulls().unique() if (span := parse(value))]
    known = pl.DataFrame(
        found, {"value": pl.String, **_FIELDS, "start": pl.String, "end": pl.String}, orient="row"
    )
    ends = (
        pl.col("start", "end").str.extract(r"\d-(.+)").str.replace("-", "").str.pad_end(4, "0").cast(pl.Int16)
    )
    known = known.with_columns(ends).select("value", date=pl.struct(*_FIELDS))
    return values.to_frame("value").join(known, on="value", how="left", maintain_order="left")["date"]


def stated_dates(
    values: pl.Series, where: str, notes: list[str], date_format: DateFormat = "auto"
) -> pl.Series:
    """A column's dates. The column as a whole settles what a bare number means, and where the day stands."""
    values = values.cast(pl.String).str.replace_all(CLOCK, " ").str.strip_chars()
    distinct = values.drop_nulls().unique(maintain_order=True)
    if distinct.is_empty():
        return pl.Series("date", dtype=SPAN).clear(len(values))
    written = distinct.filter(~distinct.str.contains(_NO_DATE))
    numbers = written.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if (days := counts_as_days(written, numbers, date_format, where, notes)) is None:
        days = written = written.filter(numbers.is_null())
        numbers = numbers.clear(len(written))
    days = _with_split_years(_with_months_apart(days))
    dates = parse_each(days, partial(parse_span, day_first=_is_day_first(days, date_format, where, notes)))
    if len(failed := written.filter(dates.is_null())):
        count = values.is_in(failed.implode()).sum()
        notes.append(
            f"In {where}, {count:,} dates were not understood, such as {some_of(failed)}. "
            "Write the year in full (1850, 1850-1855, 44 BC). In a spreadsheet, format dates as dates."
        )
    first = dates.struct.field("first")
    short = written.filter(numbers.is_between(1, 99) & first.is_between(1, 99))
    if len(short) and first.count() > 1 and not (first.is_between(100, 1399) | (first < -1)).any():
        notes.append(
            f'In {where}, years below 100, such as "{short[0]}", are read as AD 1-99. Write later years in full.'
        )
    if not (first < -1).any():
        dates = only_where(numbers.ne_missing(-1), dates)  # Catalogues write -1 for an unknown year.
    known = pl.DataFrame({"value": written, "date": dates})
    return values.to_frame("value").join(known, on="value", how="left", maintain_order="left")["date"]


def _with_months_apart(values: pl.Series) -> pl.Series:
    """199705 is May 1997 if the whole column reads so. Alone, six figures could be a day, a month and a short year."""
    pattern = r"^((?:1[4-9]|20)[0-9]{2})(0[1-9]|1[0-2])(?:\.0)?$"
    return values.str.replace(pattern, "${2}/${1}") if values.str.contains(pattern).all() else values


def _with_split_years(values: pl.Series) -> pl.Series:
    """Beside 1912-13, and with no plain month in the column, 1905-06 is two years rather than June."""
    year, end = (
        part.cast(pl.Int32) for part in values.str.extract_groups(r"^([0-9]{4})-([0-9]{2})$").struct.unnest()
    )
    is_next = (year + 1) % 100 == end
    if (is_next & (end > 12)).any() and not (~is_next & (end <= 12)).any():
        return values.str.replace(r"^(\d{4})-(\d\d)$", "${1}/${2}")
    return values


def _is_day_first(values: pl.Series, date_format: DateFormat, where: str, notes: list[str]) -> bool | None:
    """One date such as 25/03/1912 shows the order of them all."""
    one, mark, other = values.str.extract_groups(DAY_AND_MONTH).struct.unnest()
    one, other = one.cast(pl.Int32, strict=False), other.cast(pl.Int32, strict=False)
    day_first, month_first = ((one > 12) & (other <= 12)).any(), ((other > 12) & (one <= 12)).any()
    if day_first != month_first:
        return day_first
    if date_format in ("day-first", "month-first"):
        return date_format == "day-first"
    if len(
        unsure := values.filter(
            one.is_between(1, 12) & other.is_between(1, 12) & (one != other) & (mark != ".")
        )
    ):
        notes.append(
            f'In {where}, a date such as "{unsure[0]}" could start with the day or the month, so only its year is '
            "kept. For months and days, add --date-format day-first or --date-format month-first."
        )
    return None


def refined(dates: pl.Series, others: pl.Series) -> pl.Series:
    """Each date, or the other one where that names a part of the same year or month."""
    first, last, start, end = others.struct.unnest()
    if not start.count():
        return dates
    in_year = (FIRST == LAST) & FIRST.eq(first) & LAST.eq(last) & start.is_not_null()
    in_month = (START == END) & START.eq(start // 100 * 100) & END.eq(end // 100 * 100)
    inside = in_year & ((START.is_null() & END.is_null()) | in_month)
    return dates.to_frame("date").select(date=pl.when(inside).then(others).otherwise("date")).to_series()


def disagree(dates: pl.Series, others: pl.Series) -> pl.Series:
    """Where two dates share no year."""
    first, last, _, _ = dates.struct.unnest()
    return ((others.struct.field("first") > last) | (others.struct.field("last") < first)).fill_null(False)


def iso_text(year: pl.Expr, finer: pl.Expr) -> pl.Expr:
    """One end of a span: 1850, 1850-03 or 1850-03-02. 44 BC is -0044."""
    text = year.cast(pl.String).str.zfill(4 + (year < 0).cast(pl.UInt8))
    parts = (part.replace(0, None).cast(pl.String).str.zfill(2) for part in (finer // 100, finer % 100))
    return pl.when(year.is_not_null()).then(pl.concat_str(text, *parts, separator="-", ignore_nulls=True))


def first_known(evidence: Evidence) -> pl.DataFrame:
    """The best date and its source. Lesser evidence may add the month and the day."""
    evidence = [(source, dates) for source, dates in evidence if dates.count()] or evidence[:1]
    known = pl.select(
        date=pl.coalesce(dates for _, dates in evidence),
        source=pl.coalesce(pl.when(dates.is_not_null()).then(pl.lit(source)) for source, dates in evidence),
    )
    for _, dates in evidence[1:]:
        known = known.with_columns(date=refined(known["date"], dates))
    return known
