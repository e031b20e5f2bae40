"""Adding up word counts over many segments, in memory that does not grow with the vocabulary."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from wordtide.files import write_parquet

MOST_WORDS = 3_000_000
"""Only this many of the commonest words are kept. Rarer ones stay in the text and its index."""
ROWS_IN_MEMORY = 3_000_000
_KEYS = 2**16
_KEY = pl.col("word").hash() % _KEYS


def add_up(tables: Iterable[pl.DataFrame], by: list[str], min_count: int = 1) -> pl.DataFrame:
    """Sum the other columns of one or more tables, and give the words with the highest `count` first."""

    def summed(parts: list[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(parts).drop_nulls("word").group_by(by).sum().select(parts[0].columns)

    def frequent(table: pl.DataFrame) -> pl.DataFrame:
        """The commonest words, with all that tie for the last place."""
        least = table["count"].top_k(MOST_WORDS).min() if len(table) > MOST_WORDS else min_count
        return table.filter(pl.col("count") >= min_count, pl.col("count") >= least)

    held: list[pl.DataFrame] = []
    spilt: list[Path] = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for table in tables:
            held.append(table)
            if sum(map(len, held)) > ROWS_IN_MEMORY:
                spilt.append(Path(folder, f"{len(spilt)}.parquet"))
                keyed = summed(held).with_columns(__key=_KEY).sort("__key")
                write_parquet(keyed, spilt[-1], compression="lz4", row_group_size=20_000)
                held = [table.clear()]
        if not spilt:
            return commonest(frequent(summed(held)), by)
        # A word has the same key in every file, so each range of keys can be added up by itself.
        rest = summed(held).with_columns(__key=_KEY).lazy()
        everything = pl.concat([pl.scan_parquet(spilt, glob=False), rest])
        kept, step = held[0].clear(), _KEYS // (len(spilt) + 1) + 1
        for start in range(0, _KEYS, step):
            part = (
                everything.filter(pl.col("__key").is_between(start, start + step - 1)).drop("__key").collect()
            )
            kept = frequent(pl.concat([kept, summed([part])]))
        return commonest(kept, by)


def commonest(table: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    return table.sort("count", *by, descending=[True] + [False] * len(by)).head(MOST_WORDS)
