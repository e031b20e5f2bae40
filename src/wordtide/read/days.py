"""The months and days of a date, where it has them."""

import datetime
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from wordtide.read.dates import BC, TO, Years, date_text, years_of
from wordtide.read.months import month_named


class Span(NamedTuple):
    """A date's first and last years and, where it is finer than years, its two ends as ISO text."""

    first: int
    last: int
    start: str | None = None
    end: str | None = None


DAY_AND_MONTH = r"(?:^|\D)(\d\d?)([-/. ]) ?(\d\d?)[-/. ] ?\d{4}(?:\D|$)"
"""Two numbers before a year, which countries order differently. This pattern also runs in Polars."""

_Point = tuple[int, ...]
_ISO_DAY = re.compile(r"(1[0-9]|20)[0-9]{2}-[0-9]{2}-[0-9]{2}")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|η[ς]?|:?[ae]|\.?[o°])?\.?"
_NAMED = r"<(?P<month>\d+)>\.?"
_YEAR = r"(?P<year>\d{4}|(?<![\d-])\d{3})"
_YEAR_MONTH_DAY = unicodedata.normalize(
    "NFKD", r" ?(?:年|년) ?(?P<month>\d\d?) ?(?:月|월)(?: ?(?P<day>\d\d?))?"
)
_FORMS = [
    re.compile(rf"(?<!\d)(?:{form})(?!\d)")
    for form in (
        r"(?P<year>(?:(?<![^ /])-)?\d{4})(?P<mark>[-/._ ]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{4}(?:\d\d)?|\.0)?",
        rf"(?P<year>\d{{4}}){_YEAR_MONTH_DAY}",
        r"(?P<one>\d\d?)(?P<mark>[-/. ]) ?(?P<other>\d\d?)(?P=mark) ?(?P<year>\d{4})",
        rf"{_DAY}[- /]?(?:of |de )?{_NAMED}[-,/]? ?(?:de |ad )?{_YEAR}",
        rf"{_NAMED}[- ]?{_DAY}(?:, ?|[- ]){_YEAR}",
        rf"{_NAMED}[-,/]? ?(?:of |de )?{_YEAR}",
        rf"(?P<year>\d{{4}}),?[- ]{_NAMED}(?:[- ]{_DAY})?",
        rf"(?P<year>\d{{4}}),? (?:den )?{_DAY} {_NAMED}",
        r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[- /]?(?P<year>\d{4})",
        r"(?P<year>\d{4})-?w(?P<week>\d\d)",
        r"(?P<year>(?:(?<![^ /])-)?\d{4})[-/m](?P<month>0?[1-9]|1[0-2])",
        r"(?<![-/.])(?P<month>0?[1-9]|1[0-2])[-/.](?P<year>\d{4})",
        r"(?P<year>(?:(?<![^ /])-)?\d{4})",
    )
]
# A range names what its two ends share only once: 12-15 March 1850, March 12-15, 1850, March-April 1850.
_SHORT_RANGES = [
    (re.compile(pattern), whole)
    for pattern, whole in (
        (rf"^(\d\d?)\.?{TO}(\d\d?\.? (<\d+>)\.?,? (\d{{4}}))", r"\1 \3 \4 to \2"),
        (rf"^(<\d+>)\.? (\d\d?){TO}(\d\d?),? (\d{{4}})", r"\2 \1 \4 to \3 \1 \4"),
        (
            rf"^((?:\d\d?\.? )?<\d+>\.?(?: \d\d?)?){TO}((?:\d\d?\.? )?<\d+>\.?(?: \d\d?)?,? (\d{{4}}))",
            r"\1 \3 to \2",
        ),
    )
]


def parse_span(value: object, day_first: bool | None = None) -> Span | None:
    """As `parse_date`, with months and days. Unless `day_first` is known, 03/05/1912 is only 1912."""
    if _ISO_DAY.fullmatch(text := str(value)):
        with suppress(ValueError):
            year = datetime.date.fromisoformat(text).year
            return Span(year, year, text, text)
    text = date_text(value)
    if (years := years_of(text)) is None:
        return None
    points = _points(text, years, day_first)
    if not any(len(point) > 1 for point in points):
        return Span(years.first, years.last)
    start, end = min(points), max(points, key=lambda point: (*point, 99))
    if (start[0], end[0]) != (years.first, years.last):
        return Span(years.first, years.last)
    return Span(years.first, years.last, _iso(start), _iso(end))


def _points(text: str, years: Years, day_first: bool | None) -> list[_Point]:
    """Each year, month or day that the text names; or none, if a number or a month is left over."""
    text = re.sub(r"[^\W\d_]{3,}", _numbered_month, text.replace("rio de janeiro", ""))  # No January.
    for pattern, whole in _SHORT_RANGES:
        text = pattern.sub(whole, text)
    is_before_christ = years.last < 0 and bool(re.search(BC, text))
    if is_before_christ:
        text = re.sub(rf"\d+(?= ?{BC})", lambda year: year[0].zfill(4), text)
    points: list[_Point] = []
    for form in _FORMS:
        for found in form.finditer(text):
            points += _points_of(found.groupdict(), day_first)
        text, count = form.subn(" ", text)
        if count and not re.search(r"\d", text):
            return [(-year, *rest) for year, *rest in points] if is_before_christ else points
    return []


def _numbered_month(word: re.Match[str]) -> str:
    month = month_named(word[0])
    return f"<{month}>" if month else word[0]


def _points_of(parts: dict[str, str | None], day_first: bool | None) -> list[_Point]:
    numbers = {name: int(part) for name, part in parts.items() if part and name != "mark"}
    year, month, day = numbers["year"], numbers.get("month", 0), numbers.get("day", 0)
    if quarter := numbers.get("quarter"):
        return [(year, 3 * quarter - 2), (year, 3 * quarter)]
    if "week" in numbers:
        try:
            return [datetime.date.fromisocalendar(year, numbers["week"], n).timetuple()[:3] for n in (1, 7)]
        except ValueError:
            return [(year,)]
    if "one" in numbers:
        day, month = numbers["one"], numbers["other"]
        if month > 12 or (day <= 12 and day_first is False):
            day, month = month, day
        elif day <= 12 and day != month and day_first is None and parts["mark"] != ".":
            return [(year,)]
    if not 1 <= month <= 12:
        return [(year,)]
    try:
        datetime.date(year if year > 0 else 1, month, day)
    except (ValueError, OverflowError):
        return [(year, month)]
    return [(year, month, day)]


def _iso(point: _Point) -> str:
    year, *rest = point
    return "-".join([f"{year:05}" if year < 0 else f"{year:04}", *(f"{part:02}" for part in rest)])
