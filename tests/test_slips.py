"""What people do on their first day: they edit and add again, mistype, and pass what they have at hand."""

import invented
import numpy as np
import polars as pl
import pytest

from wordtide.analysis.senses.labels import labels
from wordtide.errors import SettingError

ROWS = invented.speeches(years=(1900, 1910, 1960))


def count(study, word):
    return sum(study.frequency(word, period="all")["count"])


def test_numbered_frames_of_one_year_with_other_columns_are_both_kept(study):
    study.add([{"id": 1, "year": 1900, "party": "Whig", "text": "A speech."}], language="en")
    study.add([{"id": 1, "year": 1900, "newspaper": "Post", "text": "An article."}])
    assert (count(study, "speech"), count(study, "article")) == (1, 1)


def test_running_the_same_cell_again_keeps_the_results(own_mice):
    own_mice.neighbours("mouse")
    files = set(own_mice.folder.rglob("*"))
    assert len(own_mice.add(invented.speeches())) == 50
    assert set(own_mice.folder.rglob("*")) == files


def test_lightly_edited_rows_without_ids_replace_the_old(study):
    frame = pl.DataFrame(ROWS).select("year", text="United Nations. " + pl.col("text"))
    study.add(frame, language="en")
    study.add(frame.with_columns(pl.col("text").str.replace("United Nations", "UN")))
    assert len(study.documents()) == count(study, "un") == len(frame)


@pytest.mark.parametrize("as_files", [True, False])
def test_fewer_texts_leave_the_rest_unless_they_are_to_replace_them(study, tmp_path, as_files):
    folder = invented.write_speeches(tmp_path / "texts", ROWS)
    study.add(folder if as_files else ROWS, language="en")
    (folder / f"{ROWS[0]['id']}.txt").unlink()
    fewer = folder if as_files else ROWS[1:]
    added = study.add(fewer)
    assert len(added) == len(ROWS) - 1 == len(study.documents()) - 1
    assert f'keeps 1 documents from before, such as "{ROWS[0]["id"]}"' in " ".join(added.notes)
    study.add(fewer, replace=True)
    assert sorted(study.documents()["id"]) == sorted(row["id"] for row in ROWS[1:])
    with pytest.raises(SettingError, match="without texts"):
        study.add(metadata=pl.DataFrame({"id": [ROWS[1]["id"]], "genre": ["log"]}), replace=True)


def test_a_catalogue_names_its_slips_and_forgives_missing_accents(study, tmp_path):
    names = [*(f"speech {letter}" for letter in "abcdefghij"), "Débat général", "PV.1289"]
    for name in names:
        (tmp_path / f"{name}.txt").write_text(f"This is {name}.", encoding="utf-8")
    table = pl.DataFrame({"file": [*names[:10], "Debat general.TXT"], "year": range(1960, 1971)})
    added = study.add(tmp_path / "*.txt", metadata=table, language="en")
    assert dict(added.frame.select("id", "year").rows())["Débat général"] == 1970
    notes = " ".join(added.notes)
    assert 'no row for 1 documents, such as "PV.1289"' in notes
    assert 'far from the rest, such as "PV.1289: 1289, by name"' in notes


def test_authors_are_counted_as_the_test_counts_them(study):
    authors = ["A. Writer", "a.  writer ", "Anonymous", "Another"]
    study.add([{"author": name, "year": 1900, "text": f"By {name}."} for name in authors], language="en")
    assert study.stats()["authors"] == [2]
    assert sum(study.stats(["tokens", "year"])["documents"]) == 4


def test_periods_and_words_may_come_as_a_notebook_has_them(mice):
    years = sorted(set(mice.documents()["year"]))
    yearly = mice.frequency("mouse", every=1)
    assert yearly["period"] == [str(year) for year in years]
    assert mice.frequency("mouse", period=np.array(years[:2], float)).frame.equals(yearly[:2].frame)
    assert yearly[["period", "count"]].frame.columns == ["period", "count"]
    assert sorted(mice.changes(words="mouse, the")["word"]) == ["mouse", "the"]
    with pytest.raises(AttributeError, match="to_pandas"):
        yearly.head()


def test_a_timeline_takes_finer_periods(mice):
    assert mice.timeline("mouse", every=25)["period"] == ["1900-1924", "1925-1949", "1950-1974", "1975-1999"]


def test_a_phrase_needs_no_quotes(mice, run):
    phrase = mice.examples("mouse")[0].sentence.split()[:2]
    assert run("examples", mice.folder, *phrase) == run("examples", mice.folder, " ".join(phrase))
    assert run("examples", mice.folder)[0] != 0


def test_a_misspelt_study_is_said_not_to_exist(run, tmp_path):
    assert "There is no study" in run("frequency", tmp_path / "mystuddy", "word")[2]


def test_a_sense_is_not_named_after_its_first_few_years():
    found = pl.DataFrame({"sense": 1, "book": range(100), "row": range(100)})
    near = pl.DataFrame({"use": [*range(15), *range(0, 100, 10)], "word": ["land"] * 15 + ["council"] * 10})
    vocabulary = pl.DataFrame({"word": ["the", "council", "land"], "count": [10**6, 100, 100]})
    assert labels(found, near, vocabulary) == {1: "council, land"}
