import csv
import json
import re
import zipfile

import openpyxl
import polars as pl
import pytest
from lxml import etree

from wordtide import Result, WordtideError
from wordtide.clean.hyphens import drop_soft_hyphens

COMPARED = "1900-1949 against 1950-1999"
AWKWARD = pl.DataFrame({"word": ["κρίση", "</w:t> & 100%", "危机\x07\uffff", None], "count": [1, 2, 3, 4]})


def word_file(path):
    """The caption, and the table's cells."""
    body = etree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))[0]
    rows = [["".join(cell.itertext()) for cell in row.iter("{*}tc")] for row in body.iter("{*}tr")]
    return "".join(body[0].itertext()), rows


def test_a_word_table_holds_every_cell_as_text(tmp_path):
    Result("frequency", AWKWARD).save(tmp_path / "t.docx", caption="Crises <1>")
    rows = [["word", "count"], ["κρίση", "1"], ["</w:t> & 100%", "2"], ["危机 ", "3"], ["", "4"]]
    assert word_file(tmp_path / "t.docx") == ("Crises <1>", rows)


def test_every_file_says_what_was_compared(mice, tmp_path):
    result = mice.changes(top=3, neighbours=False)
    for suffix in ("csv", "json", "xlsx", "parquet", "md", "tex", "docx"):
        result.save(tmp_path / f"t.{suffix}")
    caption = result.caption
    assert COMPARED in caption and "the document (25 against 25)" in caption
    assert pl.read_csv(tmp_path / "t.csv").columns == [*result.frame.columns, "compared"]
    assert {row["compared"] for row in json.loads((tmp_path / "t.json").read_text())} == {COMPARED}
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert (len(book.sheetnames), book.active["A1"].comment.text, book.properties.title) == (
        1,
        caption,
        caption,
    )
    assert pl.read_parquet_metadata(tmp_path / "t.parquet")["caption"] == caption
    assert (tmp_path / "t.md").read_text().endswith(f"\n\nTable: {caption}\n")
    assert rf"\caption{{{caption}}}" in (tmp_path / "t.tex").read_text()
    assert word_file(tmp_path / "t.docx")[0] == caption


def test_a_caption_names_the_selection_that_the_study_is_narrowed_to(own_mice):
    own_mice.train(within="side=left", epochs=1, replicates=1)
    assert own_mice.frequency("mouse").caption == f"Frequency of words: {COMPARED}, within side=left."


@pytest.mark.parametrize(
    ("rows", "caption", "environments"),
    [(3, "50% & more", ["table", "tabular"]), (3, "", ["tabular"]), (100, "50% & more", ["longtable"])],
)
def test_latex_has_a_caption_and_no_row_falls_off_the_page(tmp_path, rows, caption, environments):
    table = pl.DataFrame({"n": range(rows), "sentence": "long " * 40})
    Result("examples", table).save(tmp_path / "t.tex", caption=caption)
    text = (tmp_path / "t.tex").read_text()
    assert re.findall(r"\\begin{(\w+)}", text) == re.findall(r"\\end{(\w+)}", text)[::-1] == environments
    assert (r"\caption{50\% \& more}" in text) == bool(caption)
    assert "{rp{0.9" in text


def test_a_csv_file_is_marked_as_utf8_only_where_excel_needs_that(tmp_path):
    for name, table in (("greek", AWKWARD[:1]), ("ascii", AWKWARD[1:2])):
        Result("frequency", table).save(tmp_path / f"{name}.csv")
        assert pl.read_csv(tmp_path / f"{name}.csv").equals(table)
    assert (tmp_path / "greek.csv").read_bytes().startswith(b"\xef\xbb\xbfword,")
    assert (tmp_path / "ascii.csv").read_bytes().startswith(b"word,")


def test_columns_are_chosen_for_the_screen_and_for_files(mice, run, tmp_path):
    asked = "examples", mice.folder, "mouse", "--top", 1, "--columns"
    assert run(*asked, "Match,year")[1].lower().split()[:3] == ["match", "year", "mouse"]
    assert run(*asked, "citation", "period", "-o", tmp_path / "t.csv")[0] == 0
    assert next(csv.reader((tmp_path / "t.csv").read_text().splitlines())) == ["citation", "period"]
    assert "Choose from: period, year" in run(*asked, "colour")[2]
    assert "--caption needs a file" in run(*asked, "year", "--caption", "Mice")[2]
    with pytest.raises(WordtideError, match='no column "colour"'):
        mice.frequency("mouse")[["colour"]]


def test_a_quotation_names_its_author_title_date_and_page(study, tmp_path):
    rows = [
        {
            "id": "a",
            "text": "The mouse ran.",
            "date": "1850-03-02",
            "author": "Eva Holm",
            "Title": "Barns",
            "page": 7,
        },
        {"id": "b", "text": "A mouse hid.", "date": "1851-1853"},
        {"id": "c", "text": "No mouse came."},
    ]
    study.add(rows, language="en")
    quoted = study.examples("mouse", period="all", every=True)
    assert quoted["citation"] == ["Eva Holm, Barns, 1850-03-02, p. 7", "b, 1851-1853", "c, undated"]
    quoted.save(tmp_path / "q.docx")
    assert word_file(tmp_path / "q.docx")[1][1] == [
        "all",
        "The mouse ran.",
        "Eva Holm, Barns, 1850-03-02, p. 7",
    ]


@pytest.mark.parametrize(("stated", "pages"), [(4, ["2", "3", "4"]), (5, [None] * 3)])
def test_pages_are_counted_through_broken_words_unless_one_is_missing(study, stated, pages):
    text = "Title\fThe mouse ran to the govern-\fment and the mouse hid.\fThen a mouse came."
    study.add([{"text": text, "year": 1900, "pdf_pages": stated}], language="en")
    assert study.examples("mouse", every=True)["page"] == pages
    assert study.frequency("government")["count"] == [1]
    assert drop_soft_hyphens("govern\u00ad\fment, and") == ("government,\fand", 1)
