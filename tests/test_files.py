import polars as pl
from polars.testing import assert_frame_equal

from wordtide.files import compact


def test_a_compacted_table_has_the_same_cells():
    rows = 2000
    frame = pl.DataFrame(
        {
            "^same.*$": ["text"] * rows,
            "all but the last": ["text"] * (rows - 1) + [None],
            "nothing": pl.Series([None] * rows, dtype=pl.String),
            "list": [["a", "b"]] * rows,
            "empty list": pl.Series([[]] * rows, dtype=pl.List(pl.String)),
            "no list": pl.Series([None] * rows, dtype=pl.List(pl.Int64)),
            "small": pl.Series([7] * rows, dtype=pl.Int32),
            "bytes": [b"\0\xff"] * rows,
            "kind": pl.Series(["b"] * rows, dtype=pl.Enum(["a", "b"])),
            "hash": pl.Series([2**64 - 1] * rows, dtype=pl.UInt64),
        }
    )
    compacted = compact(frame)
    assert compacted.schema == frame.schema
    assert compacted.rows() == frame.rows()
    assert_frame_equal(compact(frame.select("list")), frame.select("list"))
