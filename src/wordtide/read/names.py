"""Dates in the names of files and folders, told apart from serial numbers."""

import datetime

import polars as pl

from wordtide.read.dates import COUNTER, NAME_PATTERNS, parse_name_part
from wordtide.read.days import Span, parse_span
from wordtide.read.spans import FIRST, SPAN, only_where, parse_each, refined, stated_dates

_SAMPLE = 200
_YEAR = "[12][0-9]{3}"
_DAYS_IN_PATHS = (
    rf"{_YEAR}[-_./][0-9]{{2}}[-_./][0-9]{{2}}",
    rf"{_YEAR}[0-9]{{4}}(?:T?[0-9]{{6}})?",
    rf"[0-9]{{1,2}}[-_.][0-9]{{1,2}}[-_.]{_YEAR}",
    rf"(?:[0-9]{{1,2}}\.?[-_ ]?)?\p{{L}}{{3,}}[-_ ]?(?:[0-9]{{1,2}},?[-_ ])?{_YEAR}",
    rf"{_YEAR}[-/][0-9]{{2}}",
)


def name_dates(documents: pl.DataFrame, needed: pl.Series, notes: list[str]) -> pl.Series:
    """From the file's name, or else from the nearest folder that has a date.

    A folder dates only the documents that are `needed`.
    """
    dates = pl.Series([None] * documents.height, dtype=SPAN)
    folders = documents["folders"].cast(pl.List(pl.String))
    depth = max(folders.list.len().drop_nulls().unique(), default=0)
    stems = only_where(documents["name"].is_not_null(), documents["stem"].cast(pl.String))
    for level in range(depth + 1):
        names = folders.list.get(-level, null_on_oob=True) if level else stems
        wanted = needed & dates.is_null() & names.is_not_null()
        if not (wanted.any() if level else names.count()):
            continue
        found = names.to_frame("name").join(_dates_in(names), on="name", how="left", maintain_order="left")
        if (numbered := names.filter(wanted & found["serial"] & found["date"].is_null())).len():
            notes.append(
                f'The numbers in {len(numbered):,} names such as "{numbered[0]}" look like serial numbers, '
                "not years. If they are years, give them in a table with --metadata."
            )
        dates = dates.fill_null(only_where(wanted, found["date"]) if level else found["date"])
    return _with_days(dates, folders, stems) if dates.count() else dates


def _with_days(dates: pl.Series, folders: pl.Series, stems: pl.Series) -> pl.Series:
    """The month and day of each year, from 1854-03-02.txt or 1854/03/02/a.txt."""
    paths = pl.select(pl.concat_str(folders.list.join("/"), stems, separator="/", ignore_nulls=True))
    for pattern in _DAYS_IN_PATHS:
        parts = paths.to_series().str.extract(rf"^(?:.*/)?(?:[^/]*?[\W_])??({pattern})(?:$|[\W_])")
        parts = only_where(dates.is_not_null(), parts.str.replace_all("[_/]", "-"))
        # 1854-03 beside 1854-47 is an issue, and MAR_1957 beside USA_1957 is Morocco.
        sample = parts.drop_nulls().gather_every(1 + parts.count() // _SAMPLE)
        spans = [parse_span(part, day_first=True) for part in sample]
        if sum(bool(span and span.start) for span in spans) > 0.8 * len(spans):
            dates = refined(dates, stated_dates(parts, "", []))
    return dates


def _years_in(part: str) -> Span | None:
    years = parse_name_part(part)
    return Span(years.first, years.last) if years else None


def _dates_in(names: pl.Series) -> pl.DataFrame:
    """As date_in_name, but without numbers that the other names show to be serial numbers."""
    frame = names.drop_nulls().unique().to_frame("name")
    frame = frame.with_columns(rest=pl.col("name").str.replace_all(COUNTER, "_"), serial=pl.lit(False))
    done = []
    for _ in range(2):
        groups = (
            pl.col("rest").str.extract_groups(p).struct.rename_fields(["before", "part"])
            for p in NAME_PATTERNS
        )
        found = frame.with_columns(group.alias(str(i)) for i, group in enumerate(groups))
        found = found.select(
            "name",
            "rest",
            "serial",
            *(
                pl.coalesce(pl.col(str(i)).struct.field(f) for i in range(len(NAME_PATTERNS)))
                for f in ("before", "part")
            ),
        ).with_columns(slot=_slot(pl.col("before")))
        found = found.with_columns(date=parse_each(found["part"], _years_in))
        is_serial = (
            pl.col("slot").is_in(_serial_slots(found).implode())
            & pl.col("part").str.contains(r"^\d{4}(\D\d{4})?$")
        ).fill_null(False)
        done.append(found.filter(~is_serial).select("name", "date", "serial"))
        # A year may follow the serial number.
        after = pl.col("rest").str.slice(pl.col("before").str.len_chars() + 4)
        frame = found.filter(is_serial).select("name", rest=after, serial=pl.lit(True))
    return pl.concat([*done, frame.select("name", pl.lit(None, SPAN).alias("date"), "serial")])


def _slot(before: pl.Expr) -> pl.Expr:
    return before.str.replace_all("[0-9]+", "#")


def _serial_slots(found: pl.DataFrame) -> pl.Series:
    """The beginnings of names after which the numbers count something."""
    year, part = FIRST, pl.col("part")
    # In a name with no year, the first and last numbers may be fellows of those that look like years.
    undated = found.filter(part.is_null())["rest"]
    others = pl.concat([undated.str.extract(p) for p in (r"^(\D*)[0-9]", r"^(.*\D)[0-9]+\D*$")])
    misfits = others.to_frame("slot").select(_slot(pl.col("slot"))).group_by("slot").len("misfits")
    slots = (
        found.drop_nulls("date")
        .group_by("slot")
        .agg(
            names=pl.len(),
            years=year.n_unique(),
            span=year.max() - year.min() + 1,
            future=(year > datetime.date.today().year).sum(),
            early=(year < 1000).sum(),
            ancient=part.str.contains("(?i)^[-+]|BC|AD|century").any(),
        )
    )
    names, years = pl.col("names"), pl.col("years")
    odd = pl.col("misfits").fill_null(0) + pl.col("future") + pl.col("early")
    unbroken = (years == names) & (pl.col("span") == years)
    counted = pl.col("slot").str.contains(r"(?i)(^|[\W_])(doc|document|file|item|record)[\W_]+$")
    serial = (4 * odd > names) | (unbroken & ((years > 400) | (counted & (years > 2))))
    return slots.join(misfits, on="slot", how="left").filter(serial & ~pl.col("ancient"))["slot"]
