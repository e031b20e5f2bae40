"""Excel and OpenDocument workbooks, which are read whole."""

import io
import zipfile
from collections.abc import Callable

import polars as pl

from wordtide.errors import InputError
from wordtide.read.columns import column_key, is_known_column
from wordtide.read.tables.headers import Rows, check_header, framed, from_header
from wordtide.read.unpacking import unpacked_limit

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets(data: bytes, name: str) -> dict[str, Rows]:
    import fastexcel

    try:
        if data.startswith(b"PK"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > unpacked_limit(len(data)):
                raise InputError(f"{name} unpacks to {unpacked:,} bytes, past the limit. Save it as CSV.")
        book = fastexcel.read_excel(data)
        frames = {
            s: book.load_sheet(s, header_row=None, dtypes="string").to_polars() for s in book.sheet_names
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{name} cannot be read as a workbook: it is damaged, has a password or is something else. "
            "Save it again as .xlsx or CSV."
        ) from error
    cells = pl.all().cast(pl.String).str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1").fill_null("")
    return {sheet: [list(row) for row in frame.select(cells).iter_rows()] for sheet, frame in frames.items()}


def stacked(data: bytes, name: str, tell: Callable[[str], None]) -> pl.DataFrame:
    """All sheets, one under another, but for notes: those that share no column with the tables."""
    tables = {sheet: table for sheet, rows in sheets(data, name).items() if (table := from_header(rows))}
    headings = {sheet: {column_key(cell) for cell in rows[0]} - {""} for sheet, rows in tables.items()}
    known = set().union(*(keys for keys in headings.values() if any(map(is_known_column, keys))))
    frames = {}
    for sheet, rows in tables.items():
        if not known or known & headings[sheet]:
            check_header(rows, f'The sheet "{sheet}" of {name}' if len(tables) > 1 else name)
            frames[sheet] = framed(rows[0], rows[1:])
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
