"""Tables of Stata, SPSS and SAS, with their dates and value labels. They are read whole."""

import datetime
import io
import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from wordtide.errors import InputError, require
from wordtide.read.cells import as_text

_READERS = {
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": ("Stata", "read_dta"),
    rb"\$FL[23]": ("SPSS", "read_sav"),
    rb"(?s).{40}ASCII SPSS PORT FILE": ("SPSS", "read_por"),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
_STATA_DAY_0 = datetime.datetime(1960, 1, 1)
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")


def is_statistical(start: bytes) -> bool:
    return any(re.match(magic, start) for magic in _READERS)


def read(data: bytes, name: str, encoding: str | None) -> pl.DataFrame:
    program, reader = next(found for magic, found in _READERS.items() if re.match(magic, data))
    pyreadstat = require("pyreadstat", extra="statistics")
    # The library knows only some of Stata's formats for dates.
    options: dict[str, Any] = {"disable_datetime_conversion": program == "Stata"}
    if encoding and reader != "read_por":
        options["encoding"] = encoding
    try:
        columns, about = getattr(pyreadstat, reader)(io.BytesIO(data), output_format="dict", **options)
        formats = about.original_variable_types if program == "Stata" else {}
        return pl.DataFrame(
            pl.Series(
                title,
                _cells(values, about.variable_value_labels.get(title, {}), formats.get(title)),
                pl.String,
            )
            for title, values in columns.items()
        )
    except Exception as error:  # The library fails on damaged files in more ways than can be listed.
        raise InputError(
            f"{name} cannot be read as a table of {program} ({error}). Save it again, or export it as CSV. "
            "For an old file with accents, name its encoding with --encoding."
        ) from error


def _cells(values: Any, labels: Mapping[object, str], stata_format: str | None) -> list[str | None]:
    is_date = _STATA_DATE.match(stata_format or "")
    return [
        labels.get(value)
        or (_stata_date(value, is_date[1] or "d") if is_date and as_text(value) else as_text(value))
        for value in values
    ]


def _stata_date(count: float, unit: str) -> str | None:
    """Stata counts milliseconds, days, weeks, months, quarters or half years from 1960."""
    if unit in "cC":
        return as_text(_STATA_DAY_0 + datetime.timedelta(milliseconds=count))
    if unit == "d":
        return as_text(_STATA_DAY_0 + datetime.timedelta(days=count))
    years, part = divmod(int(count), {"w": 52, "m": 12, "q": 4, "h": 2}[unit])
    year = 1960 + years
    if unit == "w":
        first = datetime.date(year, 1, 1) + datetime.timedelta(weeks=part)
        return (
            f"{first} to {datetime.date(year, 12, 31) if part == 51 else first + datetime.timedelta(days=6)}"
        )
    if unit == "h":
        return f"{year}-{6 * part + 1:02} to {year}-{6 * part + 6:02}"
    return f"{year}-{part + 1:02}" if unit == "m" else f"{year}Q{part + 1}"
