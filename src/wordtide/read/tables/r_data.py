"""A data frame saved by R, with its dates, factors and value labels. It is read whole.

The library parses the file. Its own conversion would pad every text to the length of the longest.
"""

import datetime
import re
import warnings
import zoneinfo
from typing import Any

import polars as pl

from wordtide.errors import InputError, require, some_of
from wordtide.read.cells import as_text
from wordtide.read.tables.headers import distinct_names

MAGIC = re.compile(rb"(RD[AX][23]\r?\n)?(X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n)")
_DAY_0 = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_LATIN_1, _UTF_8 = 1 << 2, 1 << 3


def read(data: bytes, name: str, encoding: str | None) -> pl.DataFrame:
    parser = require("rdata.parser", extra="statistics")
    try:
        with warnings.catch_warnings(action="ignore"):
            saved = parser.parse_data(data, extension=".rda" if data.startswith(b"RD") else ".rds")
        objects = _named(saved.object) if data.startswith(b"RD") else {name: saved.object}
        frames = {
            title: found for title, found in objects.items() if "data.frame" in _attribute(found, "class")
        }
        if len(frames) == 1:
            return _table(frames.popitem()[1], encoding or "utf-8")
    except Exception as error:  # The library fails on damaged files in more ways than can be listed.
        raise InputError(
            f"{name} cannot be read as a table of R ({type(error).__name__}: {error}). Save it again, "
            "or export it as CSV. For an old file with accents, name its encoding with --encoding."
        ) from error
    held = f"the data frames {some_of(frames)}" if frames else "no data frame"
    raise InputError(
        f'{name} holds {held}. In R, save one alone with saveRDS(as.data.frame(x), "texts.rds").'
    )


def _table(frame: Any, encoding: str) -> pl.DataFrame:
    titles = distinct_names([title or "" for title in _attribute(frame, "names", encoding)])
    # A column that is itself a table or a matrix has no one cell for each row.
    return pl.DataFrame(
        pl.Series(title, _cells(column, encoding), pl.String)
        for title, column in zip(titles, frame.value, strict=True)
        if not _attribute(column, "dim") and "data.frame" not in _attribute(column, "class")
    )


def _cells(column: Any, encoding: str) -> list[str | None]:
    kinds, values = _attribute(column, "class"), _values(column, encoding)
    labels: dict[object, object] = {}
    if "factor" in kinds:
        labels = dict(enumerate(_attribute(column, "levels", encoding), 1))
    elif labelled := _named(column.attributes).get("labels"):
        labels = dict(zip(_values(labelled, encoding), _attribute(labelled, "names", encoding), strict=False))
    elif "POSIXlt" in kinds:
        days, months, years = values[3:6]
        return [
            day and f"{year + 1900}-{month + 1:02}-{day:02}"
            for day, month, year in zip(days, months, years, strict=True)
        ]
    elif "Date" in kinds:
        values = [as_text(days) and (_DAY_0 + datetime.timedelta(days)).date() for days in values]
    elif "POSIXct" in kinds:
        place = next(iter(_attribute(column, "tzone")), None)
        zone = zoneinfo.ZoneInfo(place) if place in zoneinfo.available_timezones() else datetime.UTC
        values = [
            as_text(seconds) and (_DAY_0 + datetime.timedelta(seconds=seconds)).astimezone(zone)
            for seconds in values
        ]
    return [as_text(labels.get(value, value) if labels else value) for value in values]


def _values(vector: Any, encoding: str) -> list[Any]:
    kind = vector.info.type.name
    if kind == "STR":
        marked = {_LATIN_1: "cp1252", _UTF_8: "utf-8"}
        return [
            cell.value and cell.value.decode(marked.get(cell.info.gp & (_LATIN_1 | _UTF_8), encoding))
            for cell in vector.value
        ]
    if kind == "VEC":
        return [_values(member, encoding) for member in vector.value]
    return list(vector.value.tolist()) if kind in ("INT", "REAL", "LGL", "CPLX", "RAW") else []


def _attribute(vector: Any, name: str, encoding: str = "utf-8") -> list[Any]:
    found = _named(vector.attributes).get(name)
    return _values(found, encoding) if found else []


def _named(pairs: Any) -> dict[str, Any]:
    """R keeps attributes, and the objects of a workspace, in a linked list."""
    named = {}
    while pairs is not None and pairs.info.type.name == "LIST":
        symbol = pairs.tag.referenced_object or pairs.tag
        named[symbol.value.value.decode(errors="replace")], pairs = pairs.value
    return named
