"""Dates of other calendars, rewritten as Gregorian ones. The text is in lower case, without accents."""

import re
from collections.abc import Callable
from functools import partial

_Day = tuple[int, int, int]
_FRENCH_YEARS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv")
_FRENCH_MONTHS = (
    *("vendemiaire", "brumaire", "frimaire", "nivose", "pluviose", "ventose"),
    *("germinal", "floreal", "prairial", "messidor", "thermidor", "fructidor"),
)
_REPUBLICAN = re.compile(
    rf"(?:\b(?:(?P<day>\d\d?)(?:er|e)? )?(?P<month>{'|'.join(_FRENCH_MONTHS)}),? (?:de )?)?"
    rf"\b(?:l['’])?an (?P<year>{'|'.join(_FRENCH_YEARS)}|1[0-4]|[1-9])(?:er|e)?\b"
)
_HIJRI_YEAR = r"(?:1[0-4]\d\d|[1-9]\d{0,2})"
_YEARS_AND_MARKS = {
    "persian": (r"1[1-4]\d\d", r"s\.? ?h|h\.? ?s|(?:هـ?\.? ?)?ش|شمسی"),
    "islamic": (_HIJRI_YEAR, r"a\.? ?h|(?<=\d{3} )h|(?<=\d{3})h|hijri|(?:هـ?\.? ?)?ق|هـ?"),
    "hebrew": (r"5\d{3}", r"a\.? ?m"),
}
_MARKED = [
    (calendar, re.compile(pattern))
    for calendar, (year, mark) in _YEARS_AND_MARKS.items()
    if (date := rf"(?P<year>{year})(?:[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)| ?[-–] ?(?P<last>{year}))?")
    for pattern in (rf"(?<!\w){date} ?(?:{mark})(?!\w)\.?", rf"(?<!\w)(?:{mark})\.? ?{date}(?!\d)")
]
_WITH_EQUIVALENT = re.compile(rf"(?<![\d/])({_HIJRI_YEAR}) ?[/(=] ?(?=(\d{{4}}))")
_YEAR_BEFORE_ERA = {
    **{"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018},
    **{"民國": 1911, "民国": 1911, "พ.ศ.": -543},
}
_IN_ERA = re.compile(rf"({'|'.join(map(re.escape, _YEAR_BEFORE_ERA))}) ?(\d{{1,4}}|元)")


def as_gregorian(text: str) -> str:
    """ "18 brumaire an viii" as "1799-11-09", and a year such as "1287 ah" as its first and last days."""
    text = _IN_ERA.sub(lambda era: f" {_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace('元', '1'))}", text)
    text = _REPUBLICAN.sub(partial(_converted, "french_republican"), text)
    for calendar, pattern in _MARKED:
        text = pattern.sub(partial(_converted, calendar), text)
    return _WITH_EQUIVALENT.sub(_without_hijri, text)


def _converted(calendar: str, found: re.Match[str]) -> str:
    # A Gregorian year beside it is the more exact, or shows that "1850 H1" is no Hijri date.
    if re.search(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)", found.string):
        return " "
    year = _number(found["year"], _FRENCH_YEARS)
    last_year = int(found.groupdict().get("last") or year)
    month = _number(found["month"], _FRENCH_MONTHS) if found["month"] else None
    try:
        first, last = _days(calendar, year, last_year, month, int(found["day"] or 0))
    except ValueError:
        return " "
    return " " + " to ".join("{:04}-{:02}-{:02}".format(*day) for day in sorted({first, last})) + " "


def _number(word: str, names: tuple[str, ...]) -> int:
    return names.index(word) + 1 if word in names else int(word)


def _days(calendar: str, year: int, last_year: int, month: int | None, day: int) -> tuple[_Day, _Day]:
    import convertdate

    julian_day: Callable[[int, int, int], float] = getattr(convertdate, calendar).to_jd
    if month is None:
        new_year = convertdate.hebrew.TISHRI if calendar == "hebrew" else 1
        first, last = julian_day(year, new_year, 1), julian_day(last_year + 1, new_year, 1) - 1
    elif not (1 <= month <= 12 and day <= 31):
        raise ValueError("There is no such day.")
    elif day:
        first = last = julian_day(year, month, day)
    else:
        first, last = julian_day(year, month, 1), julian_day(year, month + 1, 1) - 1
    return convertdate.gregorian.from_jd(first), convertdate.gregorian.from_jd(last)


def _without_hijri(found: re.Match[str]) -> str:
    """Catalogues write 1305/1887 for one year in two calendars."""
    year, gregorian = int(found[1]), int(found[2])
    if 570 < gregorian - year < 624:
        for calendar in ("islamic", "persian"):
            first, last = _days(calendar, year, year, None, 0)
            if first[0] <= gregorian <= last[0]:
                return " "
    return found[0]
