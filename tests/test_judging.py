"""What the user states about words and documents is kept, whatever else happens to the study."""

import invented
import openpyxl
import polars as pl
import pytest

from wordtide import Study, WordtideError


def judged(study):
    return dict(study.changes(all=True, neighbours=False).frame.select("word", "judged").drop_nulls().rows())


def test_a_verdict_shows_in_changes_and_survives_adding_and_training(own_mice, run):
    assert judged(own_mice) == {}
    assert run("judge", own_mice.folder, "MOUSE", "--verdict", "real", "--note", "A device.")[0] == 0
    assert judged(own_mice) == {"mouse": "real"}
    own_mice.add(invented.speeches(years=[1999]))
    own_mice.train(seed=1)
    own_mice.size(drop_models=True)
    assert judged(Study(own_mice.folder)) == {"mouse": "real"}


def test_each_part_is_changed_or_taken_back_alone(own_mice):
    own_mice.judge("mouse", "real", "A device.")
    assert own_mice.judge("mouse", "unsure").frame.rows() == [("mouse", "unsure", "A device.")]
    assert own_mice.judge("mouse", "").frame.rows() == [("mouse", None, "A device.")]
    own_mice.judge("mouse", note="")
    assert len(own_mice.judge()) == 0


def test_a_filled_in_sheet_is_taken_in_and_its_blank_rows_change_nothing(own_mice, run, tmp_path):
    own_mice.review(top=3).save(path := tmp_path / "review.xlsx")
    book = openpyxl.load_workbook(path)
    headings, first, second, _ = book.active.rows
    first, second = (
        {h.value: cell for h, cell in zip(headings, row, strict=True)} for row in (first, second)
    )
    first["verdict"].value, first["comment"].value = 1, "Read twice."
    book.save(path)
    own_mice.judge(second["word"].value, "not real")
    assert run("judge", own_mice.folder, path)[0] == 0
    assert set(own_mice.judge().frame.rows()) == {
        (first["word"].value, "1", "Read twice."),
        (second["word"].value, "not real", None),
    }


def test_the_list_of_verdicts_reads_back_as_it_was(own_mice, tmp_path):
    rows = own_mice.judge("mouse", "+", "=1; «ναι»\nand more").frame.rows()
    own_mice.judge().save(tmp_path / "verdicts.csv")
    own_mice.judge("mouse", "", "")
    assert own_mice.judge(tmp_path / "verdicts.csv").frame.rows() == rows


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("word;verdict\nmouse;real\nmousse;real\n", "Did you mean: mouse"),
        ("word,verdict\ns*,real\n", "matches several words"),
        ("word,score\nmouse,1\n", 'needs the columns "word" and "verdict"'),
        ("word,verdict\nmouse,\n", "holds no verdict"),
    ],
)
def test_a_faulty_sheet_records_nothing(own_mice, tmp_path, sheet, message):
    (tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(WordtideError, match=message):
        own_mice.judge(tmp_path / "sheet.csv")
    assert len(own_mice.judge()) == 0


def test_a_corrected_date_beats_every_other_and_survives_adding(study, run):
    def dated():
        return (
            study.documents().frame.filter(pl.col("id") == "speech-1900").select("year", "date_source").row(0)
        )

    study.add(invented.speeches(years=[1900, 1902]), language="en", date="1905")
    assert run("documents", study.folder, "--redate", "speech-1900=1961")[0] == 0
    study.add(invented.speeches(years=[1900, 1904]), date="1905")
    assert dated() == (1961, "user")
    with pytest.raises(WordtideError, match="is not a date"):
        study.overrule(dates={"speech-1900": "soon"})
    study.overrule(dates={"speech-1900": ""})
    assert dated() == (1905, "option")
