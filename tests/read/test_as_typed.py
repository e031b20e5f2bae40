"""Metadata tables as people type them, from the bytes to the years."""

import unicodedata

import polars as pl
import pytest

from wordtide.errors import InputError
from wordtide.read.dating import describe
from wordtide.read.sources import find_sources, stem_of
from wordtide.read.tables import read_table

NAMES = ["Åbo brev.txt", "tal_b.txt", "007.pdf"]
YEARS = [1854, 1899, 1912]
STEMS = [stem_of(name) for name in NAMES]
DOCUMENTS = pl.DataFrame(
    {"id": STEMS, "name": NAMES, "stem": STEMS, "folders": [["texts"]] * 3}
).with_columns(given_date=None, own_date=None, cover_year=None, metadata=pl.lit("{}"), from_table=False)


def table(names=NAMES, years=YEARS, header="file;year"):
    return "\n".join([header, *(f"{name};{year}" for name, year in zip(names, years, strict=True))])


@pytest.fixture
def dated(tmp_path):
    def run(text):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        rows = read_table(*find_sources([tmp_path / "t.csv"]))
        result, notes = describe(DOCUMENTS, [("t.csv", rows, None)], life_dates="range")
        return result["year"].to_list(), " ".join(notes)

    return run


@pytest.mark.parametrize(
    "text",
    [
        table([unicodedata.normalize("NFD", name).upper() for name in NAMES]),
        table(["Åbo  brev", "tal_b .docx", "7,0"]),
        table(["Åbo brev\u200b", "\u202atal_b", "'007"]),
        table(["Åbo brev", "tal_b", '="007"']),
        table(f'"""C:\\Users\\me\\texts\\{name}"""' for name in NAMES),
        table(years=["1,854.00", "1 899", "1912,0"]),
        table(years=["02MAR1854", "No. 1234, 1899", "1912-07-14 1030"]),
        table(years=["1854-03-02 10:30 UTC+0100", "23.11.1899", "14/7/1912 9:05 PM"]),
        table(header="archivo;Año"),
        table(header="Arquivo;Data"),
        "Title;My corpus\nAuthor;Anna Berg\nDate;2021-03-04\n\n" + table(),
    ],
    ids=range(11),
)
def test_the_same_years_and_nothing_to_remark(dated, text):
    assert dated(text) == (YEARS, "")


def test_a_column_of_day_numbers_is_read_as_a_spreadsheet_counts(dated):
    # Excel gives 43831 for 1 January 2020. 1600 is either a year or a day in 1904.
    years, notes = dated(table(years=["43830", "43831.5", "1600"]))
    assert years == [2019, 2020, None]
    assert "count of days" in notes
    assert 'not understood, such as "1600"' in notes


def test_a_lone_long_number_among_years_is_a_slip(dated):
    years, notes = dated(table(years=[1854, 18990, 1912]))
    assert years == [1854, None, 1912]
    assert "18990" in notes


def test_a_spreadsheets_empty_date_is_not_1900(dated):
    assert dated(table(years=["1900-01-00", "00/01/1900", "1900-01-01"])) == ([None, None, 1900], "")


def test_a_short_year_among_modern_ones_is_pointed_out(dated):
    assert 'below 100, such as "99"' in dated(table(years=[1854, 99, 1912]))[1]
    assert dated(table(years=[-44, 99, 354])) == ([-44, 99, 354], "")


def test_dates_under_an_unknown_name_are_pointed_out(dated):
    assert '--date-column "Jahrgang"' in dated(table(header="file;Jahrgang"))[1]
    assert dated(table(years=[120, 35, 1400], header="file;pages"))[1] == ""


def test_a_date_column_that_is_in_use_is_not_suggested():
    rows = pl.DataFrame({"id": list("abcdefghij"), "Jahrgang": ["o.J.", *map(str, range(1851, 1860))]})
    documents = DOCUMENTS[[0] * 10].with_columns(id=rows["id"], name=rows["id"], stem=rows["id"])
    result, notes = describe(documents, [("t.csv", rows, "Jahrgang")], life_dates="range")
    assert (result["year"].null_count(), notes) == (1, [])


@pytest.mark.parametrize("unknown", ["s/d", "[s.d.]", "Sem data", "s.f.", "sans date", "ohne Jahr"])
def test_no_date_in_other_languages(dated, unknown):
    assert dated(table(years=[1854, unknown, 1912])) == ([1854, None, 1912], "")


def test_data_is_no_date_among_english_headings(dated):
    years, notes = dated(table(header="file;data"))
    assert years == [None] * 3
    assert '--date-column "data"' in notes


@pytest.mark.parametrize("heading", ["Título", "TITRE", "Tytuł", "Название"])
def test_a_title_in_another_language_is_the_title(heading):
    rows = pl.DataFrame({"file": NAMES, heading: ["Helena", "Dom Casmurro", None]})
    result, _ = describe(DOCUMENTS, [("t.csv", rows, None)], life_dates="range")
    assert result["title"].to_list() == ["Helena", "Dom Casmurro", None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"file,year"\n"tal_b,1899"\n', "each whole row in one cell"),
        ("<!DOCTYPE html>\n<html><body>Log in, please</body></html>", "holds a web page"),
    ],
)
def test_what_only_looks_like_a_table_names_the_cause(dated, text, cause):
    with pytest.raises(InputError, match=cause):
        dated(text)
