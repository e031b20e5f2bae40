import polars as pl
from polars.testing import assert_frame_equal

from wordtide import files
from wordtide.files import compact, read_compact, stack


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


def test_stacking_gives_what_concatenating_does():
    some = pl.DataFrame({"b": ["x"] * 1500, "c": range(1500)})
    nothing = pl.DataFrame(schema={"a": pl.List(pl.Int64), "b": pl.String})
    for frames in ([nothing, some], [some, nothing, some.drop("b")], [nothing], [nothing, some.clear()]):
        assert_frame_equal(stack(frames), pl.concat(frames, how="diagonal"))


def test_a_long_table_is_read_whole_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BYTES_READ_AT_ONCE", 0)
    frame = pl.DataFrame({f"c{n}": [n] * 1500 if n % 3 else range(1500) for n in range(9)})
    frame.write_parquet(tmp_path / "table")
    assert_frame_equal(read_compact(tmp_path / "table"), frame)
