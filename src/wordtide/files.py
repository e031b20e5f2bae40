"""Writing files so that they appear whole or not at all, and naming them by their content."""

import hashlib
import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

UNFINISHED = ".unfinished-"
_ROWS_WORTH_COMPACTING = 1000
_BYTES_READ_AT_ONCE = 1_000_000

# A spreadsheet runs a cell that starts with one of these, unless it is a plain number.
_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def digest(*parts: object) -> str:
    """A short name for plain values and byte buffers, the same in every process."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes | memoryview) else repr(part).encode(errors="replace")
        hasher.update(hashlib.sha256(data).digest())
    return hasher.hexdigest()[:20]


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a temporary path for a file or folder, which takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{UNFINISHED}{os.getpid()}-{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        yield temporary
        try:
            temporary.replace(path)
        except OSError:
            # Folders are named by their content, so one that is already there is the same.
            if not (temporary.is_dir() and path.is_dir() and any(path.iterdir())):
                raise
    finally:
        remove(temporary)


def remove_abandoned(folder: Path) -> None:
    """Delete the temporary files of processes that were killed. Only POSIX can ask harmlessly who is alive."""
    for pattern in ("", "*/", "cache/*/") if os.name == "posix" else ():
        for path in folder.glob(f"{pattern}{UNFINISHED}[0-9]*"):
            try:
                os.kill(int(path.name.removeprefix(UNFINISHED).partition("-")[0]), 0)
            except ProcessLookupError:
                remove(path)
            except PermissionError:
                continue


def write_parquet(frame: pl.DataFrame, path: Path, **options: Any) -> None:
    # Polars and NumPy hide the cause when the disk is full, so Python does the writing.
    frame.write_parquet(buffer := io.BytesIO(), **options)
    with atomic(path) as temporary:
        temporary.write_bytes(buffer.getbuffer())


def write_array(array: NDArray[Any], path: Path) -> None:
    array = np.ascontiguousarray(array)
    with path.open("wb") as stream:
        np.lib.format.write_array_header_1_0(stream, np.lib.format.header_data_from_array_1_0(array))
        stream.write(array.data)


def read_parquet(path: Path) -> pl.DataFrame:
    # A folder may be called "books [1850]", which is not a pattern.
    return pl.read_parquet(path, glob=False)


def compact(frame: pl.DataFrame) -> pl.DataFrame:
    """The same table, with each column that has one value holding it once.

    Most columns of a long catalogue are such, and Polars keeps them so through sorts, filters and joins.
    """
    if len(frame) < _ROWS_WORTH_COMPACTING:
        return frame
    constant = frame.select(pl.all().eq_missing(pl.all().first()).all()).row(0)
    return frame.with_columns(
        pl.lit(value, dtype).alias(name)
        for (name, dtype), value, same in zip(frame.schema.items(), frame.row(0), constant, strict=True)
        if same
    )


def stack(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """One compact table of all the frames' rows and columns. An empty frame would spread the others' values out."""
    empty = pl.concat([frame.clear() for frame in frames], how="diagonal")
    filled = [frame for frame in frames if len(frame)]
    whole = pl.concat(filled, how="diagonal") if filled else empty
    missing = (pl.lit(None, dtype).alias(name) for name, dtype in empty.schema.items() if name not in whole)
    return compact(whole.with_columns(missing)[:, empty.columns])


def read_compact(path: Path) -> pl.DataFrame:
    """A long table is read a few columns at a time, so that it is never all spread out."""
    if path.stat().st_size < _BYTES_READ_AT_ONCE:
        return compact(read_parquet(path))
    content = path.read_bytes()
    columns = range(len(pl.read_parquet_schema(io.BytesIO(content))))
    parts = (pl.read_parquet(content, columns=list(columns[start : start + 4])) for start in columns[::4])
    return pl.concat(map(compact, parts), how="horizontal")


def without_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before any cell or heading that a spreadsheet would run."""

    def guarded(text: pl.Expr) -> pl.Expr:
        runs = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
        return pl.when(runs).then("'" + text).otherwise(text)

    headings = pl.select(guarded(pl.lit(pl.Series(frame.columns, dtype=pl.String)))).to_series()
    return frame.select(
        (guarded(pl.nth(index)) if dtype == pl.String else pl.nth(index)).alias(heading)
        for index, (heading, dtype) in enumerate(zip(headings, frame.dtypes, strict=True))
    )


def write_csv(frame: pl.DataFrame, path: Path) -> None:
    with atomic(path) as temporary:
        without_formulas(frame).write_csv(temporary)
