"""Spans of time as users write them: `1980-1999`, `1990s`, `200BC-1BC`, `2022Q4`, `2022-10..2023-01`."""

import re
from typing import Literal, NamedTuple, cast

import numpy as np

from wordtide.errors import SettingError

Day = np.datetime64
Precision = Literal["Y", "M", "D"]
"""Year, month or day, as NumPy names them."""
PRECISIONS: tuple[Precision, ...] = ("Y", "M", "D")
ONE_DAY = np.timedelta64(1, "D")

_YEAR = r"(?:AD ?)?(\d{1,4})(s)? ?(BCE?|AD|CE)?"
_YEARS = re.compile(rf"(?:{_YEAR})? ?([-–—]|\.\.)? ?(?:{_YEAR})?", re.IGNORECASE)
_DATE = r"(\d{4}|\d{1,4}BC)(?:[- ]?Q(\d)|-(\d\d?)(?:-(\d\d?))?)?"
_DATES = re.compile(rf"(?:{_DATE})? ?([-–—]|\.\.)? ?(?:{_DATE})?", re.IGNORECASE)
_YEAR_AND_MONTH = re.compile(r"(\d{4})-(0[1-9]|1[0-2]|[1-9])")


class Span(NamedTuple):
    """A first and a last day, both included. An open end is None."""

    first: Day | None
    last: Day | None

    @property
    def ends(self) -> tuple[Day, Day] | None:
        """Both days, unless an end is open."""
        return None if self.first is None or self.last is None else (self.first, self.last)

    @property
    def precision(self) -> Precision:
        """How finely a text must be dated to tell whether it lies inside."""
        bounds = [self.first, None if self.last is None else self.last + ONE_DAY]
        starts = [day for day in bounds if day is not None]
        return next(unit for unit in PRECISIONS if all(start_of(day, unit) == day for day in starts))


def in_units(day: Day, unit: Precision) -> Day:
    return cast(Day, day.astype(f"M8[{unit}]"))


def start_of(day: Day, unit: Precision) -> Day:
    return in_units(in_units(day, unit), "D")


def end_of(day: Day, unit: Precision) -> Day:
    return in_units(in_units(day, unit) + 1, "D") - ONE_DAY


def year_of(day: Day) -> int:
    return int(in_units(day, "Y").astype(int)) + 1970


def iso(day: Day, unit: Precision) -> str:
    """As the catalogue writes dates, where 44 BC is -0044."""
    return re.sub(r"^-(\d{3})\b", r"-0\1", str(in_units(day, unit)))


def is_span(text: str) -> bool:
    return bool(_YEARS.fullmatch(text) or _DATES.fullmatch(text))


def may_be_a_month(text: str) -> bool:
    """`2010-12` means 2010 to 2012, though it looks like December. `2022-10` can only be a month."""
    return bool(_YEAR_AND_MONTH.fullmatch(text)) and len(text) == 7 and text[5:] > text[2:4]


def parse_span(text: str) -> Span:
    years, dates = _YEARS.fullmatch(text), _DATES.fullmatch(text)
    if _YEAR_AND_MONTH.fullmatch(text) and not may_be_a_month(text):
        years = None
    if years and (years[4] if years[5] else years[1]):
        span = _of_years(*years.groups())
    elif dates and (dates[5] if dates[6] else dates[1]):
        start = _of_date(text, *dates.groups()[:4])
        span = Span(start.first, _of_date(text, *dates.groups()[5:]).last) if dates[5] else start
    else:
        raise SettingError(
            f'"{text}" is not a selection. Write years (1980-1999, 1946-, 1885, 1990s, 200BC-1BC), '
            "months or days (2022Q4, 2022-10..2023-01, 2022-10-05..2022-11-30), "
            "a group (party=Democratic), all, or several of these joined by commas."
        )
    if span.first is not None and span.last is not None and span.first > span.last:
        raise SettingError(f'The period "{text}" ends before it starts. Put the earlier date first.')
    return span


def _of_years(*parts: str) -> Span:
    start, start_decade, start_era, dash, end, end_decade, end_era = parts
    if not dash:
        end, end_decade, end_era = start, start_decade, start_era
    elif start and end and len(start) == 4 and len(end) == 2 and not (start_era or end_era):
        end = start[:2] + end
    return Span(
        start_of(min(_years(start, start_decade, start_era or end_era)), "Y") if start else None,
        end_of(max(_years(end, end_decade, end_era)), "Y") if end else None,
    )


def _years(digits: str, decade: str | None, era: str | None) -> tuple[Day, Day]:
    sign = -1 if era and era.upper().startswith("B") else 1
    return Day(str(sign * int(digits))), Day(str(sign * (int(digits) + (9 if decade else 0))))


def _of_date(text: str, *parts: str) -> Span:
    year, quarter, month, day = parts
    if not year:
        return Span(None, None)
    year = year if year.isdecimal() else f"-{year[:-2]}"
    ends = [[3 * int(quarter) - 2], [3 * int(quarter)]] if quarter else [[*filter(None, (month, day))]] * 2
    try:
        first, last = (Day("-".join([year, *(f"{part:0>2}" for part in end)])) for end in ends)
    except ValueError:
        raise SettingError(
            f'"{text}" holds a date that the calendar lacks. Write the year, the month and the day in that '
            "order, as in 2022-10-31, or a quarter from Q1 to Q4."
        ) from None
    return Span(start_of(first, "D"), end_of(last, "D" if day else "M" if month or quarter else "Y"))


def span_label(first: int, last: int) -> str:
    """The selection of these years."""
    start, end = (f"{-year}BC" if year < 0 else str(year) for year in (first, last))
    return start if first == last else f"{start}-{end}"


def days_label(first: Day, last: Day) -> str:
    """The shortest selection that means just these days."""
    span = Span(first, last)
    if (unit := span.precision) == "Y":
        return span_label(year_of(first), year_of(last))
    start, end = (re.sub(r"^-0*(\d+)", r"\1BC", iso(day, unit)) for day in (first, last))
    quarter = f"{start[:-3]}Q{(int(start[-2:]) + 2) // 3}"
    for short in (start, quarter) if unit == "M" else (start,):
        if not re.fullmatch(r"\d+BC-\d+", short) and parse_span(short) == span:
            return short
    return f"{start}..{end}"
