"""Choose a table's reader, and tidy what it gives."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import polars as pl

from wordtide.errors import InputError
from wordtide.progress import note
from wordtide.read.decoding import as_ascii, decoded
from wordtide.read.sources import Source
from wordtide.read.tables import delimited, json_records, parquet, r_data, statistical, workbook
from wordtide.read.tables.headers import distinct_names
from wordtide.read.unpacking import PACKED

PART_SIZE = 4 << 20
"""Characters in a part of a table. Memory use follows this, and not the size of the table."""
_TABLE_NAME = re.compile(rf"\.(csv|tsv|tab|jsonl?|ndjson|parquet|xls[xmb]?|ods)(\.(txt|{PACKED}))*$", re.I)
_SAVED_BY_PROGRAM = re.compile(rf"\.(dta|z?sav|por|sas7bdat|xpt|rds|rda|rdata)(\.({PACKED}))?$", re.I)
"""Texts have such endings too, as in speech.por for Portuguese, so here the content decides."""
_MARKUP = re.compile(rb"<(!doctype|\?xml|html|table)\b", re.I)
_START_BYTES = 1 << 14


def is_table(source: Source) -> bool:
    """By its extension or, if it has no known one, by its first bytes."""
    if source.tabular is not None:
        return source.tabular
    if source.stem != source.name and not _SAVED_BY_PROGRAM.search(source.name):
        return bool(_TABLE_NAME.search(source.name))
    with suppress(InputError):
        start = start_of(source)
        return is_saved_by_program(start) or (start.startswith(workbook.MAGIC) and b"xl/" in start)
    return False


def is_saved_by_program(start: bytes) -> bool:
    """Whether the format itself names the columns."""
    return (
        start.startswith(parquet.MAGIC)
        or statistical.is_statistical(start)
        or bool(r_data.MAGIC.match(start))
    )


def start_of(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read(_START_BYTES)


def read_parts(
    source: Source, encoding: str | None = None, tell: Callable[[str], None] = note
) -> Iterator[pl.DataFrame]:
    """A table of any format, some rows at a time. It has at least one part.

    Every column is a String, and a blank is null. A fault is raised when its part is reached.
    """
    parts = map(_tidy, _raw_parts(source, encoding, tell))
    yield next(parts, pl.DataFrame())
    yield from parts


def read_table(
    source: Source, encoding: str | None = None, tell: Callable[[str], None] = note
) -> pl.DataFrame:
    """All of a table's parts together."""
    return pl.concat(read_parts(source, encoding, tell), how="diagonal", rechunk=True)


def _raw_parts(source: Source, encoding: str | None, tell: Callable[[str], None]) -> Iterator[pl.DataFrame]:
    start = start_of(source)
    with source.open() as stream:
        if start.startswith(parquet.MAGIC):
            yield from parquet.parts(stream, source.name, PART_SIZE)
        elif start.startswith(workbook.MAGIC):
            yield workbook.stacked(stream.read(), source.name, tell)
        elif statistical.is_statistical(start):
            yield statistical.read(stream.read(), source.name, encoding)
        elif r_data.MAGIC.match(start):
            yield r_data.read(stream.read(), source.name, encoding)
        elif _MARKUP.match(as_ascii(start)):
            raise InputError(
                f"{source.name} is named as a table but holds a web page or XML. If it is a failed download, "
                "fetch it again. Otherwise open it in a spreadsheet and save it as .xlsx or CSV."
            )
        else:
            with decoded(stream, encoding, source.name) as text:
                reader = json_records if json_records.is_json(start, source.name) else delimited
                yield from reader.parts(text, source.name, PART_SIZE)


def _tidy(frame: pl.DataFrame) -> pl.DataFrame:
    """Without padding or empty rows, and with a name of its own for every column."""
    if not frame.width:
        return frame
    frame.columns = distinct_names(frame.columns)
    trimmed = pl.all().str.replace_all("[\0\xa0]", " ").str.strip_chars().replace("", None)
    return frame.select(trimmed).filter(pl.any_horizontal(pl.all().is_not_null()))
