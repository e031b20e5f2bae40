"""Parquet, a row group at a time, or with the extra `large` a page at a time."""

import io
from collections.abc import Iterator
from importlib.util import find_spec
from typing import BinaryIO

import polars as pl

from wordtide.errors import InputError
from wordtide.read.cells import as_text, flatten, frame_of
from wordtide.read.tables.parts import take
from wordtide.read.unpacking import is_packed

MAGIC = b"PAR1"
_BATCH_ROWS = 64
"""Few, since a row may hold a book."""


def parts(stream: BinaryIO, name: str, size: int) -> Iterator[pl.DataFrame]:
    batches = _batches(stream, name)
    while part := take(batches, size, pl.DataFrame.estimated_size):
        frame = pl.concat(part, rechunk=True)
        if any(dtype.is_nested() for dtype in frame.dtypes):
            yield frame_of([flatten(row) for row in frame.iter_rows(named=True)])
        else:
            yield pl.DataFrame([_as_texts(column) for column in frame])


def _batches(stream: BinaryIO, name: str) -> Iterator[pl.DataFrame]:
    # The reader jumps about, and each jump back in a packed file would unpack it anew.
    file = io.BytesIO(stream.read()) if is_packed(stream) else stream
    try:
        pl.read_parquet_schema(file)  # Given a damaged footer, the reader would panic aloud.
        if find_spec("arro3"):
            from arro3.io import read_parquet

            yield from map(pl.DataFrame, read_parquet(file, batch_size=_BATCH_ROWS))
        else:
            yield from pl.scan_parquet(file).collect_batches(chunk_size=_BATCH_ROWS)
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception, and its class cannot be imported.
        raise InputError(f"{name} is a damaged Parquet file ({error}). Save it again.") from error


def _as_texts(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String or column.dtype.is_integer():
        return column.cast(pl.String)
    return pl.Series(column.name, [as_text(value) for value in column], pl.String)
