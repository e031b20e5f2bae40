"""Excel and OpenDocument workbooks, which are read whole."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable
from functools import reduce
from typing import Any

import polars as pl

from wordtide.errors import InputError
from wordtide.read.columns import YEAR_COLUMNS, column_key, is_known_column
from wordtide.read.tables.headers import Rows, check_header, framed, from_header
from wordtide.read.unpacking import unpacked_limit

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BEFORE_1900 = r"^(0\d|1[0-8])\d\d-\d\d-\d\d \d\d:\d\d:\d\d"
_MOST_CELLS = 100_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,9})(\d{1,12})"[^<>]*(?<!/)>')
_DAY_0 = datetime.datetime(1899, 12, 30)


def sheets(data: bytes, name: str) -> dict[str, Rows]:
    import fastexcel

    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), unpacked_limit(len(data)), name)
        book = fastexcel.read_excel(data)
        frames = {sheet: _cells(book, sheet) for sheet in book.sheet_names}
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        raise InputError(
            f"{name} cannot be read as a workbook: it is damaged, has a password or is something else. "
            "Save it again as .xlsx or CSV."
        ) from error
    cells = pl.all().cast(pl.String).str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1").fill_null("")
    return {sheet: [list(row) for row in frame.select(cells).iter_rows()] for sheet, frame in frames.items()}


def _check_size(archive: zipfile.ZipFile, limit: int, name: str) -> None:
    """The library holds every cell up to the farthest filled one, and aborts where memory runs out."""
    if (unpacked := sum(part.file_size for part in archive.infolist())) > limit:
        raise InputError(f"{name} unpacks to {unpacked:,} bytes, past the limit. Save it as CSV.")
    for part in archive.namelist():
        if part.startswith("xl/worksheets/"):
            columns, row = {b"A"}, 0
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                columns.add(cell[1])
                row = max(row, int(cell[2]))
            column = max(columns, key=lambda letters: (len(letters), letters))
            if row * reduce(lambda width, letter: 26 * width + letter - 64, column, 0) > _MOST_CELLS:
                raise InputError(
                    f"{name} has filled cells as far as column {column.decode()} and row {row:,}, past the limit of "
                    f"{_MOST_CELLS:,} cells. Delete any stray cell, or save it as CSV."
                )


def _cells(book: Any, sheet: str) -> pl.DataFrame:
    """The library moves dates before 1900 a day on, for a leap day that only Excel's later dates count."""
    cells: pl.DataFrame = book.load_sheet(sheet, header_row=None, dtypes="string").to_polars()
    if early := [c for c in cells.cast(pl.String) if c.str.contains(_BEFORE_1900).any()]:
        # Text that only looks like a date is null here.
        dates = book.load_sheet(sheet, header_row=None, dtypes="datetime").to_polars()
        for column in early:
            moved = dates[column.name] - datetime.timedelta(days=1)
            is_moved = column.str.contains(_BEFORE_1900) & (moved < _DAY_0)
            cells = cells.with_columns(
                pl.when(is_moved).then(moved.dt.strftime("%Y-%m-%d %T")).otherwise(column)
            )
    return cells


def _with_years(column: pl.Series, name: str, tell: Callable[[str], None]) -> pl.Series:
    """The year 1851, typed in a cell that is formatted for dates, is saved as day 1851: 24 January 1905."""
    days = (column.str.to_date("%Y-%m-%d", strict=False) - _DAY_0.date()).dt.total_days()
    like_years = days.is_between(1000, datetime.date.today().year).fill_null(False)
    if not like_years.any() or (days.is_between(-1000, 4000) & ~like_years).any():
        return column
    if column_key(column.name) in YEAR_COLUMNS:
        return days.cast(pl.String).zip_with(like_years, column)
    tell(
        f'In {name}, a date such as {column.filter(like_years)[0]} under "{column.name}" may be the year '
        f"{days.filter(like_years)[0]}, typed in a cell that is formatted for dates. "
        "If so, format those cells as numbers, and add the table again."
    )
    return column


def stacked(data: bytes, name: str, tell: Callable[[str], None]) -> pl.DataFrame:
    """All sheets, one under another, but for notes: those that share no column with the tables."""
    tables = {sheet: table for sheet, rows in sheets(data, name).items() if (table := from_header(rows))}
    headings = {sheet: {column_key(cell) for cell in rows[0]} - {""} for sheet, rows in tables.items()}
    known = set().union(*(keys for keys in headings.values() if any(map(is_known_column, keys))))
    frames = {}
    for sheet, rows in tables.items():
        if not known or known & headings[sheet]:
            check_header(rows, f'The sheet "{sheet}" of {name}' if len(tables) > 1 else name)
            frames[sheet] = pl.DataFrame(
                _with_years(column, name, tell) for column in framed(rows[0], rows[1:])
            )
        else:
            tell(
                f'The sheet "{sheet}" of {name} shares no column with the others, so it was skipped. '
                "If it holds data, give it the same header."
            )
    if len(frames) < 2:
        return next(iter(frames.values()), pl.DataFrame())
    spelling: dict[str, str] = {}
    parts = [
        frame.rename({c: spelling.setdefault(c.lower(), c) for c in frame.columns})
        for frame in frames.values()
    ]
    labels = [sheet for sheet, frame in frames.items() for _ in range(frame.height)]
    whole = pl.concat(parts, how="diagonal")
    return whole if "sheet" in spelling else whole.with_columns(pl.Series("sheet", labels, pl.String))
