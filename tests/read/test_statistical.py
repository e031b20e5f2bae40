"""Tables of Stata, SPSS, SAS and R. Those of R are written here by the rules of "R Internals"."""

import datetime
import gzip
import struct

import pandas as pd
import pytest

from wordtide import Study
from wordtide.errors import InputError
from wordtide.read.sources import find_sources
from wordtide.read.tables import is_table, read_table
from wordtide.read.unpacking import zstd

pyreadstat = pytest.importorskip("pyreadstat")
pytest.importorskip("rdata")

TEXTS = ["Herr talman, jag yrkar på avslag.", "Frågan är väckt."]
DAYS = [datetime.date(1951, 3, 4), datetime.date(2020, 1, 2)]
ROWS = [(TEXTS[0], "1951-03-04", "Whig"), (TEXTS[1], "2020-01-02", "Tory")]


def read(path):
    (source,) = find_sources([path])
    assert is_table(source)
    return read_table(source)


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("td", "1951-03-04"), ("tc", "1951-03-04"), ("tm", "1951-03"), ("tq", "1951Q1"), ("ty", "1951"),
     ("th", "1951-01 to 1951-06"), ("tw", "1951-02-26 to 1951-03-04")],
)  # fmt: skip
@pytest.mark.parametrize("version", [114, 118])
def test_stata(tmp_path, unit, expected, version):
    frame = pd.DataFrame(
        {"text": TEXTS, "date": pd.to_datetime([DAYS[0], None]), "party": pd.Categorical(["Whig", "Tory"])}
    )
    frame.to_stata(tmp_path / "t.dta", write_index=False, convert_dates={"date": unit}, version=version)
    assert read(tmp_path / "t.dta").rows() == [(TEXTS[0], expected, "Whig"), (TEXTS[1], None, "Tory")]


def test_spss_and_sas(tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "date": DAYS, "party": [1, 2]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels={"party": {1: "Whig", 2: "Tory"}})
    pyreadstat.write_xport(frame.assign(party=["Whig", "Tory"]), tmp_path / "t.xpt")
    assert read(tmp_path / "t.sav").rows() == read(tmp_path / "t.xpt").rows() == ROWS


def r_text(text):
    return (
        struct.pack(">2i", 9, -1)
        if text is None
        else struct.pack(">2i", 0x8009, len(text.encode())) + text.encode()
    )


def r_pairs(pairs):
    entries = (struct.pack(">2i", 0x402, 1) + r_text(name) + value for name, value in pairs.items())
    return b"".join(entries) + struct.pack(">i", 254)


def r_vector(values, **attributes):
    kind, write = {
        str: (16, r_text),
        int: (13, struct.Struct(">i").pack),
        float: (14, struct.Struct(">d").pack),
        bytes: (19, bytes),
    }[type(values[0])]
    named = {name.rstrip("_"): v if isinstance(v, bytes) else r_vector(v) for name, v in attributes.items()}
    head = struct.pack(">2i", kind | (0x300 if named else 0), len(values))
    return head + b"".join(map(write, values)) + (r_pairs(named) if named else b"")


def r_frame(**columns):
    return r_vector(list(columns.values()), names=list(columns), class_=["tbl_df", "data.frame"])


HEAD = b"X\n" + struct.pack(">3i", 2, 0x40400, 0x20300)
FRAME = r_frame(
    text=r_vector(TEXTS),
    date=r_vector([-6878.0, 18263.0], class_=["Date"]),
    party=r_vector([2, 1], levels=["Tory", "Whig"], class_=["factor"]),
)


def test_r(tmp_path):
    (tmp_path / "t.rds").write_bytes(gzip.compress(HEAD + FRAME))
    (tmp_path / "t.RData").write_bytes(b"RDX2\n" + HEAD + r_pairs({"n": r_vector([1]), "speeches": FRAME}))
    assert read(tmp_path / "t.rds").rows() == read(tmp_path / "t.RData").rows() == ROWS
    study = Study(tmp_path / "study")
    study.add(tmp_path / "t.rds", language="sv")
    assert study.documents()["date_from"] == ["1951-03-04", "2020-01-02"]


def test_r_times_labels_and_missing_values(tmp_path):
    frame = r_frame(
        text=r_vector(["a", None]),
        time=r_vector([1577921400.0, float("nan")], class_=["POSIXct"], tzone=["Europe/Athens"]),
        sex=r_vector([2.0, 3.0], labels=r_vector([1.0, 2.0], names=["man", "woman"])),
        year=r_vector([1850, -(2**31)]),
    )
    (tmp_path / "t.rds").write_bytes(HEAD + frame)
    assert read(tmp_path / "t.rds").rows() == [
        ("a", "2020-01-02 01:30:00+02:00", "woman", "1850"),
        (None, None, "3", None),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HEAD + r_vector(TEXTS), "no data frame"),
        (b"RDX2\n" + HEAD + r_pairs({"a": FRAME, "b": FRAME}), '"a", "b"'),
        (HEAD + FRAME[:50], "table of R"),
        (b"<stata_dta><header>", "table of Stata"),
    ],
    ids=range(4),
)
def test_what_is_no_single_table_is_refused_by_name(tmp_path, data, cause):
    (tmp_path / "saved").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "saved")


@pytest.mark.parametrize("ending", ["zst", "zstd"])
def test_a_packed_table_is_known_under_either_ending(tmp_path, ending):
    pd.DataFrame({"text": TEXTS}).to_stata(tmp_path / "t.dta", write_index=False, version=118)
    (path := tmp_path / f"t.dta.{ending}").write_bytes(zstd.compress((tmp_path / "t.dta").read_bytes()))
    assert is_table(*find_sources([path]))
