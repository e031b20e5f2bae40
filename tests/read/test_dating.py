import json
import unicodedata

import polars as pl
import pytest

from wordtide.read.dating import describe
from wordtide.read.metadata import matches
from wordtide.read.sources import find_sources, stem_of
from wordtide.read.tables import read_table

SCHEMA = {
    **dict.fromkeys(["id", "own_id", "name", "stem", "given_date", "own_date", "metadata"], pl.String),
    **{
        "folders": pl.List(pl.String),
        "from_table": pl.Boolean,
        "cover_year": pl.Int32,
        "translated": pl.Boolean,
    },
}


def file(path, metadata=None, **facts):
    *folders, name = path.split("/")
    known = {
        "id": stem_of(name),
        "name": name,
        "stem": stem_of(name),
        "folders": folders,
        "from_table": False,
    }
    return known | {"metadata": json.dumps(metadata or {})} | facts


def frame(files):
    return pl.DataFrame([file(f) if isinstance(f, str) else f for f in files], SCHEMA)


def run(files, *tables, life_dates="range", **options):
    named = [("t.csv", pl.DataFrame(table, dict.fromkeys(table, pl.String))) for table in tables]
    result, notes = describe(
        frame(files),
        [(*table, options.get("date_column")) for table in named],
        life_dates=life_dates,
        **options,
    )
    return result, " ".join(notes)


def years(*arguments, **options):
    return run(*arguments, **options)[0]["year"].to_list()


def test_the_order_of_trust():
    life = {"author": "Someone (1840-1920)"}
    files = [
        file("a_1904.txt", life, given_date="1901", own_date="1903"),
        file("b_1904.txt", life, own_date="1903"),
        file("c_1904.txt", life, own_date="1903"),
        file("1800/d_1904.txt", life, cover_year=1906),
        file("1800/1905/e.txt", life, cover_year=1906),
        file("f.txt", life, cover_year=1906),
        file("g.txt", life, cover_year=1840),
        file("h.txt"),
    ]
    result, _ = run(files, {"id": ["a_1904", "b_1904"], "year": ["1902", "1902"]})
    assert result["year"].to_list() == [1901, 1902, 1903, 1904, 1905, 1906, 1890, None]
    sources = ["option", "metadata", "header", "name", "name", "cover", "author-life", None]
    assert result["date_source"].to_list() == sources


def test_no_documents():
    result, _ = run([], {"id": ["a"], "year": ["1850"]})
    assert result.columns[:6] == ["id", "year", "year_from", "year_to", "date_from", "date_to"]
    assert result.is_empty()


@pytest.mark.parametrize(
    "keys",
    [
        ["Åsa", "007"],
        ["åsa.TXT", "7"],
        [unicodedata.normalize("NFD", "Åsa.txt"), "007.txt"],
        ["./x/Åsa.txt", "y/007"],
        ["C:\\texts\\c\\x\\Åsa.txt", "C:\\texts\\c\\y\\007.txt"],
        ["scans/Åsa.pdf", "scans/007.pdf"],
    ],
)
def test_rows_find_their_files_by_whichever_column_fits(keys):
    table = {"id": ["n1", "n2"], "where": keys, "year": ["1850", "1900"]}
    assert years(["c/y/007.txt", "c/x/Åsa.txt", "c/other.txt"], table) == [1900, 1850, None]


def test_paths_tell_files_of_one_name_apart():
    files = [file(f"c/{folder}/a.txt", id=f"c/{folder}/a") for folder in "xyz"]
    assert years(files, {"file": ["y/a.txt", "x/a.txt"], "year": ["1900", "1850"]}) == [1850, 1900, None]


def test_names_made_of_several_columns():
    table = {"Session": ["1", "75", "75"], "Code": ["USA", "USA", "GRC"], "speaker": ["A", "B", "C"]}
    assert run(["GRC_75.txt", "USA_01.txt", "USA_75.txt"], table)[0]["speaker"].to_list() == ["C", "A", "B"]


def test_a_count_that_hits_a_numeric_id_by_chance_is_no_match():
    table = pl.DataFrame({"title": ["x", "y", "z"], "pages": ["2", "300", "410"]})
    assert matches(frame(["1.txt", "2.txt", "3.txt"]), table) == 0


def test_later_tables_win_and_columns_are_kept():
    first = {"file": ["a", "b"], "Jahr": ["1850", "1860"], "Författare": ["X", "Y"], "Status": ["ok", None]}
    result, _ = run([file("a.txt", {"genre": "poem"}), "b.txt"], first, {"id": ["b"], "year": ["1900"]})
    assert result.select("year", "author", "genre", "metadata_status", "Jahr").rows() == [
        (1850, "X", "poem", "ok", "1850"),
        (1900, "Y", None, None, "1860"),
    ]
    assert not {"metadata_id", "metadata_year"} & set(result.columns)


def test_notes_name_what_went_unused():
    table = {
        "id": ["a", "b", "b", "zz"],
        "year": ["3/5/79", "1", "1850", "1900"],
        "date": [None, None, "1999", None],
    }
    _, notes = run(["a.txt", "b.txt"], table)
    for part in ('no document, such as "zz"', "a later row", '"3/5/79"', '"year" and "date" disagree'):
        assert part in notes
    assert years(["a.txt", "b.txt"], table, date_column="DATE") == [None, 1999]


def test_minus_one_is_unknown_unless_other_years_are_negative():
    assert years(["a", "b"], {"id": ["a", "b"], "year": ["-1", "1900"]}) == [None, 1900]
    assert years(["a", "b"], {"id": ["a", "b"], "year": ["-1", "-44"]}) == [-1, -44]


@pytest.mark.parametrize(
    "column", ["Issued", "release_date", "dateDigitised", "candidate", "author_death_year"]
)
def test_other_dates_are_not_the_texts(column):
    assert "metadata" not in run(["a"], {"id": ["a"], column: ["2006"]})[0]["date_source"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"year_from": "1850", "year_to": "1859", "year": "1854"}, (1850, 1859, "metadata")),
        ({"letterDate": "1850"}, (1850, 1850, "metadata")),
        ({"authorYearOfBirth": "1851", "authorYearOfDeath": "1911"}, (1871, 1911, "author-life")),
        ({"author": "Plato, 428? BCE-348? BCE"}, (-408, -348, "author-life")),
        ({"author": "Plato, 428-348 BC; Z, K., 1866- [Translator]"}, (1886, 1946, "translator-life")),
        ({"author": "A, 1805-1875; B, 1835-1908; C, 1900-1980 [Editor]"}, (1855, 1908, "author-life")),
        ({"author_death": "-348", "translator_birth": "1870", "translator_death": "1942"},
         (1890, 1942, "translator-life")),
        ({"author_death": "-348", "translator": "Z"}, (None, None, None)),
        ({"year": "2017", "author": "Α. Π.\xa0(1851 – 1911)"}, (1871, 1911, "reprint")),
        ({"year": "1990", "death_toll": "1800"}, (1990, 1990, "metadata")),
        ({"year": "1990", "date_of_death": "1989-12-30"}, (1990, 1990, "metadata")),
        ({"death_toll": "1800", "date_of_death": "1989", "author_birthplace": "1010 Wien"}, (None, None, None)),
        ({"year": "2017", "author": "A (1851-1911)", "translator": "Z"}, (2017, 2017, "metadata")),
        ({"year": "2017", "author": "Ιούλιος Βερν (Jules Verne, 1828-1905)"}, (2017, 2017, "metadata")),
        ({"year": "1990", "author_birth": "1925", "author_death": "0"}, (1990, 1990, "metadata")),
        ({"year": "1910", "author_birth": "-450", "author_death": "-388"}, (1910, 1910, "metadata")),
        ({"year": "2017", "author": "Class of 2001-2002"}, (2017, 2017, "metadata")),
    ],
)  # fmt: skip
def test_ranges_lives_and_reprints(columns, expected):
    result, _ = run(
        ["a"], {"id": ["a"]} | {name: [value] for name, value in columns.items()}, life_dates="reprints"
    )
    assert result.select("year_from", "year_to", "date_source").row(0) == expected


def test_a_stated_year_stands_and_a_guess_that_disagrees_is_noted():
    table = {"id": ["a_1900"], "year": ["2017"], "author": ["A (1851-1911)"]}
    result, notes = run([file("a_1900.txt", cover_year=1905)], table)
    assert result.select("year", "date_source").row(0) == (2017, "metadata")
    for part in ("--life-dates reprints", "name gives another", "2017, not 1900", "2017, not 1905"):
        assert part in notes


def test_a_cover_after_the_authors_death_is_a_reprint_unless_it_names_a_translator():
    files = [file(str(t), {"author": "A (1851-1911)"}, cover_year=2017, translated=t) for t in (False, True)]
    assert years(files) == [1891, 2017]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["news_1854-03-02_p1.txt", "1854_03_25.txt", "x_18540402.txt"],
            ["1854-03-02", "1854-03-25", "1854-04-02"],
        ),
        (["c/1854/03/02/a.txt", "c/1854/04/25/b.txt"], ["1854-03-02", "1854-04-25"]),
        (["c/1854/03/a.txt", "c/1854/04/b.txt"], ["1854-03", "1854-04"]),
        (["letter 2 March 1854.txt", "to_anna_25.03.1854.txt"], ["1854-03-02", "1854-03-25"]),
        (["MAR_12_1957.txt", "USA_12_1957.txt"], ["1957", "1957"]),
        (["1854-03.txt", "1854-04.txt"], ["1854-03", "1854-04"]),
        (["1854-03.txt", "1854-47.txt", "USA_09_1954.txt", "1855_03.txt"], ["1854", "1854", "1954", "1855"]),
    ],
)
def test_days_in_names(paths, expected):
    assert run(paths)[0]["date_from"].to_list() == expected


def test_lesser_evidence_adds_a_day_but_never_changes_the_year():
    table = {"id": ["1854-03-02", "1855-03-02"], "year": ["1854", "1854"]}
    assert run(["1854-03-02.txt", "1855-03-02.txt"], table)[0]["date_to"].to_list() == ["1854-03-02", "1854"]


def test_the_papers_way_is_the_midpoint_and_no_reprints():
    table = {"id": ["a", "b"], "year": ["-1", "2017"], "author": ["A (1851-1911)"] * 2}
    result, _ = run(["a", "b"], table, life_dates="midpoint")
    assert result.select("year_from", "year_to").rows() == [(1881, 1881), (2017, 2017)]


@pytest.mark.parametrize(
    "names",
    [
        [f"doc_{n}" for n in range(1849, 1853)],
        [f"speech_{n}" for n in range(1, 2500)],
        [f"speech_{n:04}_x" for n in (3, 17, 250, 1850)],
        ["84-frankenstein", "1342-pride", "2701-whale", "1661-holmes"],
    ],
)
def test_serial_numbers_are_not_years(names):
    result, notes = run(names)
    assert result["year"].count() == 0
    assert "serial numbers" in notes


def test_yearly_files_and_years_after_serial_numbers_are_years():
    assert years([f"address_{n}" for n in range(1790, 2020)]) == list(range(1790, 2020))
    assert set(years([f"{n}_1850" for n in range(1200, 2400)])) == {1850}
    assert set(years([f"1850/doc_{n}" for n in range(1900, 1910)])) == {1850}


def test_latin_table_overrules_file_names(real_corpus):
    folder = real_corpus("latin")
    table = read_table(*find_sources([folder / "metadata.csv"]))
    result, _ = describe(
        frame(path.name for path in (folder / "lemmas").iterdir()), [("m", table, None)], life_dates="range"
    )
    expected = pl.read_csv(folder / "metadata.csv")
    assert dict(result.select("file", "year").rows()) == dict(expected.select("file", "date").rows())


def test_a_missing_author_is_nobody():
    assert run(["a", "b"], {"id": ["a", "b"], "author": ["NA", "Nan"]})[0]["author"].to_list() == [
        None,
        "Nan",
    ]


def test_an_author_is_one_however_the_accents_are_stored():
    authors = [unicodedata.normalize(form, "Åsa") for form in ("NFC", "NFD")]
    assert run(["a", "b"], {"id": ["a", "b"], "author": authors})[0]["author"].to_list() == ["Åsa", "Åsa"]


def test_the_texts_in_one_file_are_found_by_their_own_ids():
    files = [file("wlp.txt", id=f"wlp-{number}", own_id=number) for number in ("8641", "72")]
    assert years(files, {"textID": ["72", "8641"], "year": ["1820", "1810"]}) == [1810, 1820]


def test_a_month_gains_only_a_day_of_its_own():
    table = {"id": ["1854-03-02", "1854-04-02"], "date": ["March 1854"] * 2}
    assert run(["1854-03-02.txt", "1854-04-02.txt"], table)[0]["date_to"].to_list() == [
        "1854-03-02",
        "1854-03",
    ]
