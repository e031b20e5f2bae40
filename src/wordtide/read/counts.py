"""Dates that programs store as a count of days or seconds."""

import datetime

import polars as pl

from wordtide.read.dates import LATEST
from wordtide.settings import DateFormat

_DAY_0 = {
    "excel": datetime.date(1899, 12, 30),
    "stata": datetime.date(1960, 1, 1),
    "r": datetime.date(1970, 1, 1),
}
_LAST_DAY = 73_050
"""The end of 2099, as spreadsheets count."""
_SECONDS = (1e8, 1e10)
"""The sizes of Unix times that cannot be taken for a year, a count of days or 18540302."""
_IN_A_DAY = 86_400
_STAMP = r"^(1[4-9]|20)\d\d(0\d|1[0-2])([0-2]\d|3[01])(([01]\d|2[0-3])[0-5]\d([0-5]\d)?)?(\.0)?$"


def counts_as_days(
    values: pl.Series, numbers: pl.Series, date_format: DateFormat, where: str, notes: list[str]
) -> pl.Series | None:
    """The column with ISO days for its numbers, if most count days or seconds. None if it is unknown from when.

    Among such counts, a number that could be a year becomes null.
    """
    if not numbers.count():
        return values
    size = numbers.abs().filter(~values.str.contains(_STAMP)).drop_nans()
    # Seconds, milliseconds (as pandas writes JSON), microseconds or nanoseconds.
    for per_second in (1, 1e3, 1e6, 1e9):
        if 2 * (size / per_second).is_between(*_SECONDS).sum() > numbers.count():
            days = (numbers / per_second / _IN_A_DAY).set(numbers.abs() < 10_000, None)
            return _replaced(values, numbers, days, _DAY_0["r"])
    is_day = numbers.abs().is_between(LATEST + 1, _LAST_DAY) & (numbers != 9999)
    is_day &= ~numbers.is_between(-3500, 0)
    if 2 * is_day.sum() <= numbers.count():
        return values
    if date_format in _DAY_0:
        return _replaced(values, numbers, numbers.set(numbers.abs() > 1e6, None), _DAY_0[date_format])
    days = numbers.filter(is_day)
    example = int(days[0])
    # Counted from 1960 or 1970, the larger numbers would lie in the future.
    if 2 * (days > (datetime.date.today() - _DAY_0["stata"]).days).sum() > len(days):
        notes.append(
            f'In {where}, numbers such as "{example}" are read as a spreadsheet\'s count of days since 1900. '
            "If they are not that, write the years in full."
        )
        return _replaced(values, numbers, numbers.set(~is_day, None), _DAY_0["excel"])
    choices = (f"--date-format {name} ({day + datetime.timedelta(example)})" for name, day in _DAY_0.items())
    notes.append(
        f'In {where}, numbers such as "{example}" count days, but programs count from different years, so they '
        f"date nothing yet. Add the texts again with one of: {', '.join(choices)}."
    )
    return None


def _replaced(values: pl.Series, numbers: pl.Series, days: pl.Series, start: datetime.date) -> pl.Series:
    since_1970 = days.floor() + (start - _DAY_0["r"]).days
    written = since_1970.set(~since_1970.is_between(-700_000, _LAST_DAY), None).cast(pl.Int32).cast(pl.Date)
    return written.cast(pl.String).zip_with(numbers.is_not_null(), values)
