import csv
import datetime
import gzip
import io
import json
from contextlib import suppress

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.errors import InputError
from wordtide.read import decoding
from wordtide.read.sources import find_sources
from wordtide.read.tables import is_table, read_list, read_pairs, read_parts, read_table, reading

HEADER = ["id", "year", "text"]
ROWS = [("007", "1912", 'Hon såg "Åbo", och; gick.\nSedan kom han.'), ("b", None, "Två, tre")]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    def saved(data, name="t.csv"):
        path = tmp_path_factory.mktemp("table") / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return saved


def read(path):
    (source,) = find_sources([path])
    assert is_table(source)
    return read_table(source)


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SAVED = {
    "plain.csv": written([HEADER, *ROWS]),
    "excel.csv": written([HEADER, *ROWS], delimiter=";").encode("utf-8-sig"),
    "windows.csv": written([HEADER, *ROWS], delimiter=";").encode("cp1252"),
    "unicode.csv": written([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "stated.csv": "sep=|\r\n" + written([HEADER, *ROWS], delimiter="|"),
    "title.csv": written([["My texts, 2020"], ["Date:", "today"], [], HEADER, *ROWS]),
    "gaps.csv": written([["", *row, ""] for row in ([" id", "year ", "text"], ROWS[0], [""] * 3, ROWS[1])]),
    "joined.csv": written([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "from-r.tsv": written([HEADER, (1, *ROWS[0]), (2, *ROWS[1])], delimiter="\t"),
    "escaped.csv": written([HEADER, *ROWS], doublequote=False, escapechar="\\"),
    "packed.csv.gz": gzip.compress(written([HEADER, *ROWS]).encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "documents": RECORDS}),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "book.xlsx": workbook(
        notes=[["Read me"]], data=[["Title"], [], HEADER, ("007", 1912.0, ROWS[0][2]), ROWS[1]]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_table(save, name):
    assert read(save(SAVED[name], name)).to_dicts() == RECORDS


LONG = [(f"n{i}", str(1800 + i), f"Så, rad {i}" + '\n"och" en till' * (i > 150)) for i in range(300)]
LONG_RECORDS = [dict(zip(HEADER, row, strict=True)) for row in LONG]


def parquet(frame):
    out = io.BytesIO()
    frame.write_parquet(out)
    return out.getvalue()


SAVED_LONG = {
    "t.csv": written([["A title"], HEADER, *LONG]),
    "utf16.csv": written([HEADER, *LONG]).encode("utf-16"),
    "quoted-late.tsv": written([HEADER, *LONG], delimiter="\t"),
    "from-r.csv": written([HEADER, *((i, *row) for i, row in enumerate(LONG, 1))]),
    "t.jsonl": "\n".join(map(json.dumps, LONG_RECORDS)),
    "one-line.json": json.dumps(LONG_RECORDS),
    "indented.json": json.dumps(LONG_RECORDS, indent=2),
    "wrapped.json": json.dumps({"documents": LONG_RECORDS}),
    "t.parquet": parquet(pl.DataFrame(LONG_RECORDS).cast({"year": pl.Int32})),
    "t.parquet.gz": gzip.compress(parquet(pl.DataFrame(LONG_RECORDS))),
}


@pytest.mark.parametrize("name", SAVED_LONG)
@pytest.mark.parametrize("size", [500, 611, 1000])
def test_a_long_table_comes_in_parts_that_add_up(save, monkeypatch, name, size):
    monkeypatch.setattr(reading, "PART_SIZE", size)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", size)
    parts = list(read_parts(*find_sources([save(SAVED_LONG[name], name)])))
    assert len(parts) > 3
    assert [row for part in parts for row in part.rows()] == LONG


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("id,text,year\n" + "a,b,1850\n" * 200 + 'b,"open,2\nc,"z, y",3\nd,"x\n', "t.csv", "line 202"),
        ("id,text,year\n" + "a,b,1850\n" * 200 + "b,x,y,2\n", "t.csv", "Row 201 "),
        ('{"text": "a"}\n' * 200 + '{"text" "b"}\n' + '{"text": "a"}\n' * 200, "t.jsonl", "line 201,"),
        (b"id,text\n" + "a,får\n".encode() * 9000 + b"b,\xe5r\n", "t.csv", "not utf-8 .* --encoding"),
        ('[{"text": "a"},\n' + '{"text": "a"},\n' * 200, "t.json", "cut short"),
    ],
    ids=range(5),
)
def test_a_late_fault_is_named_with_its_place(save, monkeypatch, data, name, cause):
    monkeypatch.setattr(reading, "PART_SIZE", 500)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 500)
    with pytest.raises(InputError, match=cause):
        read(save(data, name))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_a_table_may_be_plain_ascii_until_its_last_row(save, monkeypatch, encoding):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 500)
    last = "Det var en gång på våren då käre Göran åt äpplen"
    table = read(save(("id,text\n" + "a,plain\n" * 1000 + f"b,{last}\n").encode(encoding)))
    assert table.row(-1) == ("b", last)


cell = st.text('ab ,;\t"\n|', min_size=1).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(cell, cell, cell), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_is_read_back(save, rows, separator):
    assert read(save(written([HEADER, *rows], delimiter=separator))).rows() == rows


def test_typed_cells_become_text_as_it_would_be_typed(save):
    out = io.BytesIO()
    pl.DataFrame({"year": [1912.0, float("nan")], "date": [datetime.date(1954, 3, 2)] * 2}).write_parquet(out)
    sheet = workbook(
        a=[["year", "date"], [1912.0, datetime.date(1954, 3, 2)], [None, datetime.date(1954, 3, 2)]]
    )
    for path in (save(out.getvalue(), "no-extension"), save(sheet, "t.xlsx")):
        assert read(path).rows() == [("1912", "1954-03-02"), (None, "1954-03-02")]


def test_sheets_are_stacked(save):
    data = workbook(old=[["id", "text"], ["a", "x"]], new=[["Text", "ID"], ["y", "b"]])
    assert read(save(data, "t.xlsx")).rows() == [("a", "x", "old"), ("b", "y", "new")]


def test_a_whole_book_in_one_cell(save):
    book = "One line, with a comma.\n" * 50_000 + "End"
    assert read(save(written([["text", "year"], [book, 1850]]))).rows() == [(book, "1850")]


def test_stray_quotes_in_tsv_swallow_no_rows(save):
    texts = ['"Stop, he said', "and went", 'home."', '"No" was all']
    for count in (3, 4):
        lines = "".join(f"{i}\t{text}\n" for i, text in enumerate(texts[:count]))
        assert read(save("id\ttext\n" + lines, "t.tsv"))["text"].to_list() == texts[:count]


def test_stray_quotes_swallow_no_rows_where_a_row_is_too_long(save):
    table = read(
        save('year\ttext\n1850\t"Twas late\n1860\tnext\n1870\tso he wrote"\n1880\tone\ttwo\n', "t.tsv")
    )
    assert table["year"].to_list() == ["1850", "1860", "1870", "1880"]


def test_dates_before_1900_in_a_workbook_keep_their_day(save):
    days = [
        datetime.date(1849, 12, 31),
        datetime.date(1899, 12, 29),
        datetime.date(1900, 1, 1),
        "1849-12-31 00:00:00",
    ]
    table = read(save(workbook(a=[["id", "date"], *(["a", day] for day in days)]), "t.xlsx"))
    assert table["date"].to_list() == ["1849-12-31", "1899-12-29", "1900-01-01", "1849-12-31"]


def test_a_year_typed_in_a_date_cell(save):
    def dates(title, *days):
        notes = []
        path = save(workbook(a=[["id", title], *(["a", datetime.date(*day)] for day in days)]), "t.xlsx")
        return read_table(*find_sources([path]), tell=notes.append)[title].to_list(), " ".join(notes)

    assert dates("Year", (1905, 1, 24), (1950, 5, 3)) == (["1851", "1950-05-03"], "")
    assert "may be the year 1851" in dates("date", (1905, 1, 24), (1950, 5, 3))[1]
    assert dates("date", (1905, 1, 24), (1906, 5, 3)) == (["1905-01-24", "1906-05-03"], "")


def test_a_stray_cell_in_the_far_corner_is_named(save):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(out)
    with pytest.raises(InputError, match="column XFD and row 1,048,576"):
        read(save(out.getvalue(), "t.xlsx"))


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 200), st.integers(0, 4), st.binary(max_size=4))
def test_a_damaged_table_is_read_or_refused(save, name, place, cut, noise):
    data = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    with suppress(InputError):
        assert set(read(save(data[:place] + noise + data[place + cut :], name)).dtypes) <= {pl.String}


def test_unquoted_commas_in_a_last_text_column_are_kept(save):
    assert read(save("year,text\n1850,one, two\n1900,three\n"))["text"].to_list() == ["one, two", "three"]
    assert read(save("text\none, two\nthree, four\n"))["text"].to_list() == ["one, two", "three, four"]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("id,author,year\na,Poe, E.,1840\n", "t.csv", "Row 1 .* has 4 cells"),
        ('id,text,year\na,"x, y",1\nb,"open,2\nc,z,3\n', "t.csv", "line 3"),
        ("a.txt,1850\nb.txt,1900\n", "t.csv", "no header"),
        ("a.txt,speech\nb.txt,letter\n", "t.csv", "no header"),
        ("a,1850,speech\nb,1900,speech\n", "t.csv", "no header"),
        ("a,March 1850\nb,ca. 1900\n", "t.csv", "no header"),
        (
            "we shall fight on the beaches and the hills\nand we shall go on to the very end\n",
            "t.csv",
            "no header",
        ),
        ('{"text": "a"}\n{"text": \n', "t.jsonl", "not valid JSON"),
        ("[" * 10**5, "t.json", "not valid JSON"),
        (SAVED["book.xlsx"][:900], "t.xlsx", "workbook"),
        (b"PAR1 and no more", "t.parquet", "damaged"),
        ('{"id": ' + "9" * 5000 + "}", "t.json", "thousands of digits"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_safely_names_the_cause(save, data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(save(data, name))


def test_lists(save):
    assert read_list(save("\ufeffword\r\n\r\n cold war \r\n# remark\r\n", "w.txt")) == ["word", "cold war"]
    assert read_list(save("Word;count\ncold war;3\nκρίση;2\n")) == ["cold war", "κρίση"]
    assert read_list(save(workbook(a=[["cold war"], ["κρίση"]]), "w.xlsx")) == ["cold war", "κρίση"]


@pytest.mark.parametrize(
    "data",
    [
        "a\t0.5\nb\t1\n",
        "a  0.5\nb 1\n",
        "word,score\na,0.5\nb,1",
        "x;grade;n\na;0.5;3\nb;1;4",
        "a = 0.5\nb = 1",
    ],
)
def test_pairs(save, data):
    assert read_pairs(save(data, "p.txt")) == [("a", "0.5"), ("b", "1")]


def test_pairs_keep_spaces_and_their_first_row_and_refuse_a_lone_word(save):
    assert read_pairs(save("κρίση,a crisis\nνόμος,the law\n")) == [
        ("κρίση", "a crisis"),
        ("νόμος", "the law"),
    ]
    with pytest.raises(InputError, match="two columns"):
        read_pairs(save("qvinna,kvinna\nhafva\n"))
