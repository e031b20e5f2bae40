"""The vocabulary on disk. A few of its millions of words can be had without reading the rest."""

from pathlib import Path

import polars as pl

from wordtide.cache import FileFormat
from wordtide.files import write_parquet

_ROWS_IN_A_GROUP = 30_000


def _key(plain: pl.Expr) -> pl.Expr:
    return (plain.hash() // 2**32).cast(pl.UInt32)


def _write(vocabulary: pl.DataFrame, path: Path) -> None:
    keyed = vocabulary.with_columns(key=_key(pl.col("plain")))
    write_parquet(keyed, path, compression="lz4", row_group_size=_ROWS_IN_A_GROUP, statistics=False)


VOCABULARY = FileFormat(
    ".parquet", lambda path: pl.scan_parquet(path, glob=False).drop("key").collect(), _write
)


class StoredVocabulary:
    """Holds only a number for each word, since numbers are read and searched far sooner."""

    def __init__(self, path: Path) -> None:
        self._rows = pl.scan_parquet(path, glob=False)
        self._keys = self._rows.select("key").collect().to_series()

    def around(self, plain: pl.Series) -> pl.DataFrame:
        """Some rows in their order, among them all that have these plain spellings."""
        rows = self._keys.is_in(pl.select(_key(pl.lit(plain))).to_series().implode()).arg_true()
        starts = (rows // _ROWS_IN_A_GROUP).unique().sort() * _ROWS_IN_A_GROUP
        groups = (self._rows.slice(start, _ROWS_IN_A_GROUP) for start in starts)
        return pl.concat([self._rows.clear(), *groups]).drop("key").collect()
