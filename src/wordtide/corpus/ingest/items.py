"""What is to be stored, a file or a row, and how it is known again when it is added a second time."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.errors import InputError
from wordtide.files import digest
from wordtide.read.dates import date_in_name, parse_date
from wordtide.read.document import Document
from wordtide.read.sources import Source

ORIGINS: dict[str, Any] = {
    "origin": pl.String,
    "origin_from_study": pl.String,
    "version": pl.String,
    "name": pl.String,
    "stem": pl.String,
    "folders": pl.List(pl.String),
    "source": pl.String,
    "from_table": pl.Boolean,
    "nameless": pl.Boolean,
}
IN_MEMORY = "memory:"
"""How the origin of a row given in Python starts."""
FORMAT_1 = "1:"
"""How the version of a document starts while its text is still as format 1 read it."""
BYTES = pl.col("version").str.strip_prefix(FORMAT_1).str.replace(r"\+.*", "")
"""A version without the encoding and columns that were named, which follow a plus sign."""
WHOLE_FILE = ~pl.col("from_table") & (pl.col("siblings") == 1)
"""`siblings` is the number of documents that the input gave."""
CHARACTERS_IN_MEMORY = 100_000_000
_CHARACTERS_AROUND_A_ROW = 1000
"""The objects that hold a row take about as much memory as this much text."""


@dataclass(frozen=True)
class Item:
    """A file to read or a row to store, with where it came from."""

    content: Source | Document
    origin: dict[str, Any]
    weight: float
    """Its share of the input, in bytes, for showing progress."""

    @property
    def size(self) -> int:
        return self.content.size if isinstance(self.content, Source) else len(self.content.text)


def origin_of(source: Source, study: Path, options: object) -> dict[str, Any]:
    """A file is known by its place, which is also kept relative to the study in case both are moved."""
    member = f"/{source.member}" if source.member else ""
    try:
        with source.open() if source.member or source.problem else source.path.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    except (OSError, InputError):
        content = None
    same_drive = source.path.drive == study.resolve().drive
    nearby = os.path.relpath(source.path, study.resolve()) if same_drive else source.path
    return {
        "origin": f"{os.fsencode(source.path).decode(errors='backslashreplace')}{member}",
        "origin_from_study": f"{os.fsencode(nearby).decode(errors='backslashreplace')}{member}",
        "version": digest(content, options, *filter(None, [source.companion_bytes])),
        "name": source.name,
        "stem": source.stem,
        "folders": list(source.folders),
        "source": source.label,
        "from_table": False,
        "nameless": False,
    }


def frame_origin(key: object) -> dict[str, Any]:
    """Rows given in Python have no place to be known by, so each lot has an origin of its own."""
    return {"origin": f"{IN_MEMORY}{digest(key)}", "folders": [], "source": "python"}


def row_items(documents: Iterable[Document], table: dict[str, Any], weight: float) -> Iterator[Item]:
    """A table's rows share its origin. One without an id is numbered, and marked as nameless."""
    shared = {flag: table | {"name": None, "from_table": True, "nameless": flag} for flag in (False, True)}
    for number, document in enumerate(documents, 1):
        origin = shared[not document.id]
        if "version" not in table:
            origin = origin | {"version": digest(document)}
        if not document.id:
            document = replace(document, id=f"{table.get('stem', 'row')}-{number}")
        yield Item(document, origin, weight)


def by_date(items: Iterable[Item]) -> Iterator[Item]:
    """Items of one year side by side, so that a period is stored in few segments.

    Rows wait in memory. When too many do, the year with the most text goes ahead.
    """
    waiting: defaultdict[int, list[Item]] = defaultdict(list)
    held: Counter[int] = Counter()
    total = 0
    for item in items:
        waiting[year := _year(item)].append(item)
        if isinstance(item.content, Document):
            size = item.size + _CHARACTERS_AROUND_A_ROW
            held[year] += size
            total += size
        if total > CHARACTERS_IN_MEMORY:
            fullest = held.most_common(1)[0][0]
            total -= held.pop(fullest)
            yield from waiting.pop(fullest)
    for year in sorted(waiting):
        yield from waiting.pop(year)


def _year(item: Item) -> int:
    if isinstance(item.content, Document):
        dates = [parse_date(item.content.date)]
    else:
        dates = [date_in_name(name) for name in (item.content.stem, *item.content.folders[-1:])]
    return next((found.first for found in dates if found), 0)
