"""The extra `large` saves time and memory, and changes no result."""

import bz2
import sys

import polars as pl
import pytest

from wordtide import Study
from wordtide.errors import InputError

ROWS = pl.DataFrame(
    {"id": [f"d{n}" for n in range(200)], "year": 1900, "text": [f"tide w{n}" for n in range(200)]}
)


@pytest.fixture(params=["with", "without"])
def either_way(request, monkeypatch):
    for module in ("arro3", "indexed_bzip2"):
        if request.param == "with":
            pytest.importorskip(module)
        else:
            monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize("name", ["rows.parquet", "rows.csv.bz2"])
def test_every_row_is_read(either_way, tmp_path, name):
    ROWS.write_parquet(tmp_path / "rows.parquet", row_group_size=70)
    (tmp_path / "rows.csv.bz2").write_bytes(bz2.compress(ROWS.write_csv().encode()))
    study = Study(tmp_path / "study", jobs=1)
    study.add(tmp_path / name, language="en")
    assert study.frequency("tide", "w199", period="all")["count"] == [200, 1]


def test_a_parquet_file_cut_short_is_named(either_way, tmp_path):
    ROWS.write_parquet(path := tmp_path / "rows.parquet")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged Parquet"):
        Study(tmp_path / "study", jobs=1).add(path, language="en")
