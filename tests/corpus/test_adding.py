import gzip
import shutil
import zipfile
from functools import partial
from itertools import groupby

import invented
import pandas
import polars as pl
import pytest

from wordtide import Document, Study, WordtideError
from wordtide.corpus.ingest import items
from wordtide.errors import MissingExtra, SettingError, require
from wordtide.jobs import Executor

ROWS = invented.speeches(years=(1900, 1910, 1960, 1970))


def listing(study):
    return study.documents().frame.select("id", "year", "tokens", "status").rows()


def contents(study):
    return {path: path.read_bytes() for path in study.folder.rglob("*") if path.is_file()}


@pytest.fixture
def texts(tmp_path):
    return invented.write_speeches(tmp_path / "texts", ROWS)


def test_every_kind_of_input_gives_the_same_documents(tmp_path, texts):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in texts.iterdir():
            archive.write(path, path.name)
            (tmp_path / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    frame = pl.DataFrame(ROWS)
    (tmp_path / "excel.csv").write_text(frame.write_csv(separator=";"), encoding="utf-16")
    frame.write_parquet(tmp_path / "rows.parquet")
    frame.write_excel(tmp_path / "rows.xlsx")
    frame.write_ndjson(tmp_path / "rows.jsonl")
    inputs = [
        texts,
        str(tmp_path / "*.gz"),
        sorted(texts.iterdir()),
        frame,
        pandas.DataFrame(ROWS),
        iter(ROWS),
    ]
    inputs += [
        tmp_path / name for name in ("all.zip", "excel.csv", "rows.parquet", "rows.xlsx", "rows.jsonl")
    ]
    expected = [(row["id"], row["year"], len(row["text"].split()), "used") for row in ROWS]
    for number, given in enumerate(inputs):
        study = Study(tmp_path / f"study{number}")
        study.add(given, language="en")
        assert listing(study) == expected


def test_adding_again_changes_nothing(study, texts, tmp_path):
    study.add(texts)
    before = contents(study)
    study.add(texts)
    assert contents(study) == before
    study.add(shutil.copytree(texts, tmp_path / "moved"))
    assert len(study.documents()) == len(ROWS)


def test_an_edited_file_replaces_its_document_and_only_its_period_is_retrained(study, texts):
    study.add(texts, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    (texts / "speech-1970.txt").write_text(ROWS[3]["text"] + " Zebra zebra zebra zebra zebra.")
    study.add(texts)
    assert len(study.documents()) == len(ROWS)
    assert study.frequency("zebra")["count"] == [0, 5]
    assert study.train()["status"] == ["cached", "trained"]


def test_files_and_rows_of_the_same_name_are_all_kept(study, tmp_path):
    for row in ROWS[:3]:
        invented.write_speeches(tmp_path / "in" / str(row["year"]), [row | {"id": "a"}])
    study.add(tmp_path / "in" / "1900", tmp_path / "in" / "1910", language="en")
    study.add(tmp_path / "in" / "1960", [{"id": "b", "text": "One text."}, {"id": "b", "text": "Another."}])
    assert study.documents()["id"] == ["1900/a", "1910/a", "a", "b", "b-2"]


def test_a_corrected_table_applies_without_the_files(study, texts, tmp_path):
    table = tmp_path / "catalogue.csv"
    table.write_text("file,year,genre\nspeech-1900.txt,1850.0,sermon\n")
    study.add(texts, metadata=[table], language="en")
    shutil.rmtree(texts)
    table.write_text("file,year,genre\nspeech-1900.txt,1851,sermon\n")
    study.add(metadata=[table])
    first = study.documents()[0]
    assert (first.id, first.year, first.date_source, first.genre) == (
        "speech-1900",
        1851,
        "metadata",
        "sermon",
    )


def test_a_given_date_overrules_the_name(study, texts):
    study.add(texts / "speech-1900.txt", date="44 BC", language="en")
    assert study.documents("100BC-1BC")["date_source"] == ["option"]


def test_one_unreadable_file_costs_only_itself(study, texts):
    (texts / "broken.txt.gz").write_bytes(gzip.compress(b"cut short" * 999)[:30])
    study.add(texts, language="en")
    (aside,) = study.documents("status=set-aside")
    assert aside.id == "broken"
    assert "cannot be unpacked" in aside.reason
    assert len(study.documents("status=used")) == len(ROWS)


def test_a_failed_add_leaves_the_study_as_it_was(study, texts, tmp_path):
    study.add(texts / "speech-1900.txt", language="en")
    (tmp_path / "other.csv").write_text("name,year\nsomething else,1900\n")
    with pytest.raises(WordtideError, match="ids or file names"):
        study.add(texts, metadata=[tmp_path / "other.csv"])
    assert study.documents()["id"] == ["speech-1900"]


def test_a_script_without_spaces_points_to_as_is(study):
    with pytest.raises(WordtideError, match="as_is"):
        study.add([("学而时习之，不亦说乎？有朋自远方来，不亦乐乎？", 1900)], language="en")
    study.add([("学 而 时 习 之\nDico#2 plane_nn ,", 1900)], as_is=True)
    assert study.frequency("习", "Dico#2", "plane_nn", ",")["count"] == [1, 1, 1, 1]


def test_the_language_is_detected(study):
    study.add([("Η γλώσσα αλλάζει με τα χρόνια, και οι λέξεις παίρνουν νέες σημασίες. " * 3, 1990)])
    assert study.inquiry.corpus.language.code == "el"


def test_a_copy_counts_once_at_its_earliest_date_unless_overruled(study):
    study.add([ROWS[0] | {"id": "reprint", "year": 1990}, *ROWS], language="en")
    assert study.documents("verdict=duplicate")["id"] == ["reprint"]
    study.overrule(use="reprint", set_aside=["speech-1910"])
    assert study.documents("status=set-aside")["id"] == ["speech-1910"]
    study.overrule(reset=["reprint", "speech-1910"])
    assert study.documents("status=set-aside")["id"] == ["reprint"]


def test_a_corpus_keeps_its_own_lemmas_beside_the_forms(study):
    study.add(
        Document(text="Mice ran .\nA mouse", lemmas="mouse run _\na _", tokenised=True, date=1900),
        language="en",
    )
    assert study.frequency("mouse")["count"] == [1]
    study.train(lemmas=True, min_tokens=1, min_count=1, epochs=1, replicates=1)
    assert study.frequency("mouse", "run")["count"] == [2, 1]
    assert study.examples("mouse", every=True)["match"] == ["Mice", "mouse"]


def test_exported_texts_make_the_same_study(mice, study, tmp_path):
    mice.export_texts(tmp_path / "clean")
    study.add(tmp_path / "clean", language="en")
    assert listing(study) == listing(mice)
    assert study.documents()["side"] == mice.documents()["side"]


@pytest.mark.parametrize("name", ["empty", "link"])
def test_texts_are_exported_into_a_folder_that_is_already_there(study, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty" / ".DS_Store").touch()
    (tmp_path / "link").symlink_to(tmp_path / "empty")
    study.add(ROWS, language="en")
    study.export_texts(tmp_path / name)
    assert (tmp_path / "empty" / "texts" / "speech-1900.txt").read_text() == ROWS[0]["text"]
    assert len(pl.read_csv(tmp_path / "empty" / "metadata.csv")) == len(ROWS)
    with pytest.raises(WordtideError, match="already holds"):
        study.export_texts(tmp_path / name)


def test_a_zipped_study_is_told_to_be_unpacked(study, tmp_path):
    study.add(ROWS, language="en")
    zipped = Study(shutil.make_archive(tmp_path / "sent", "zip", tmp_path, "study"))
    for ask in (zipped.documents, zipped.train, partial(zipped.add, ROWS)):
        with pytest.raises(WordtideError, match="zipped study, unpack it"):
            ask()
    shutil.unpack_archive(zipped.folder, tmp_path / "sent")
    with pytest.raises(WordtideError, match="inside it"):
        Study(tmp_path / "sent").documents()


def test_a_folder_of_other_files_is_not_taken_for_a_study(texts):
    with pytest.raises(WordtideError, match="not a study"):
        Study(texts).add(ROWS)


def years(study):
    return dict(study.documents().frame.select("id", "year").rows())


def test_choosing_a_date_column_afterwards_adds_no_rows(study):
    frame = pl.DataFrame({"when": [1900], "text": ["A short row."]})
    study.add(frame.lazy(), language="en")
    study.add(frame, date_column="when")
    study.add([{"when": 1950, "text": "Another."}])
    assert study.documents()["year"] == [1900, 1950]


def test_a_pandas_index_of_dates_dates_the_rows(study):
    study.add(pandas.DataFrame({"text": ["A row."]}, index=pandas.to_datetime(["1990-05-01"])), language="en")
    assert study.documents()["year"] == [1990]


def test_a_date_column_does_not_redate_earlier_tables(study, texts, tmp_path):
    tables = {
        "rows": "id,year,spoken,text\nrow,2000,1801,A row.",
        "first": "file,year,spoken\nspeech-1900.txt,2000,1802",
        "second": "file,year,spoken\nspeech-1910.txt,1803,2000",
    }
    for name, content in tables.items():
        (tmp_path / f"{name}.csv").write_text(content)
    study.add(texts, tmp_path / "rows.csv", metadata=[tmp_path / "first.csv"], date_column="spoken")
    study.add(metadata=[tmp_path / "second.csv"], date_column="year")
    study.add(tmp_path / "rows.csv", metadata=[tmp_path / "first.csv"])
    assert study.documents()["year"] == [1801, 1802, 1803, 1960, 1970]


def test_a_date_column_may_be_in_the_metadata_alone(study, tmp_path):
    (tmp_path / "rows.csv").write_text("id,text\na,A row.")
    (tmp_path / "dates.csv").write_text("id,spoken\na,1801")
    study.add(tmp_path / "rows.csv", metadata=[tmp_path / "dates.csv"], date_column="spoken", language="en")
    assert years(study) == {"a": 1801}


def test_a_named_encoding_outlasts_adding_the_folder_again(study, tmp_path):
    (tmp_path / "1900.txt").write_text("Miasto Łódź leży w Polsce.", encoding="cp1250")
    study.add(tmp_path / "1900.txt", encoding="cp1250", language="pl", repair=False)
    study.add(tmp_path / "1900.txt")
    assert study.frequency("łódź")["count"] == [1]


@pytest.mark.parametrize("options", [{"as_is": True}, {"language": "el"}])
def test_words_are_counted_in_one_way_throughout(study, texts, options):
    study.add(texts / "speech-1900.txt", language="en")
    with pytest.raises(WordtideError, match="speech-1900"):
        study.add(texts / "speech-1910.txt", **options)
    assert len(study.add(texts, **options)) == len(ROWS)


def test_a_word_or_two_do_not_settle_the_language(study):
    study.add([("Hello.", 1900)])
    study.add([("Η γλώσσα αλλάζει με τα χρόνια, και οι λέξεις παίρνουν νέες σημασίες.", 1990)])
    assert study.inquiry.corpus.language.code == "el"


def test_files_that_differ_only_in_extension_are_named_in_full(study, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.txt", "a.md"):
        (tmp_path / "in" / name).write_text(f"This is {name}")
    study.add(tmp_path / "in", language="en")
    assert study.documents()["id"] == ["a.md", "a.txt"]


def test_a_catalogue_may_name_the_scans(study, texts):
    catalogue = pl.DataFrame({"file": ["speech-1900.JPG", "speech-1910.txt"], "year": [1801, 1802]})
    study.add(texts, metadata=[catalogue], language="en")
    assert study.documents()["year"] == [1801, 1802, 1960, 1970]


def test_a_skipped_sheet_and_a_doubtful_header_are_named(study, texts, tmp_path):
    sheets = {"first": {"file": ["speech-1900"], "year": [1801]}, "more": {"what": ["speech-1910"]}}
    with pandas.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, columns in sheets.items():
            pandas.DataFrame(columns).to_excel(book, sheet_name=name, index=False)
    (tmp_path / "bare.csv").write_text("lost,Poe\nspeech-1960,Eliot")
    added = study.add(texts, tmp_path / "book.xlsx", metadata=[tmp_path / "bare.csv"], language="en")
    assert 'sheet "more"' in " ".join(added.notes)
    assert 'first row of bare.csv, "lost, Poe"' in " ".join(added.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"verdict": "barzokas"}, "checks Greek"), ({"encoding": "klingon"}, '^"klingon')],
)
def test_a_wrong_setting_in_a_worker_stops_the_run(study, texts, monkeypatch, options, message):
    monkeypatch.setattr("wordtide.corpus.ingest.reading._ITEMS_IN_A_BATCH", 2)
    with pytest.raises(SettingError, match=message):
        study.add(texts, language="en", **options)


def test_a_missing_extra_in_a_worker_keeps_its_message():
    with pytest.raises(MissingExtra, match="pip install"):
        list(Executor(1).isolate(partial(require, extra="ocr"), ["no_such_module"]))


def test_speeches_and_their_speakers_may_be_in_two_tables(study):
    speeches = pl.DataFrame({"speech_id": [971, 972], "speech": ["I yield back.", "I object to that."]})
    speakers = pl.DataFrame({"speech_id": [972, 971], "year": [1982, 1981], "speaker": ["Bo", "Al"]})
    study.add(speeches, metadata=[speakers], language="en")
    rows = study.documents().frame.select("id", "year", "author").rows()
    assert rows == [("971", 1981, "Al"), ("972", 1982, "Bo")]


def test_a_sound_pdf_that_quotes_tex_commands_is_used(study, shared):
    study.add(shared / "formats" / "greek-text.pdf", language="el", ocr=False)
    assert study.documents()["verdict"] == ["sound"]


def test_a_table_larger_than_memory_gives_the_same_documents(tmp_path, monkeypatch):
    rows = [{"year": 1900 + number * 7 % 5, "text": f"Ship number {number} sails."} for number in range(300)]
    pl.DataFrame(rows).write_csv(tmp_path / "log.csv")
    whole = Study(tmp_path / "whole").add(tmp_path / "log.csv", language="en").frame
    monkeypatch.setattr("wordtide.read.tables.reading.PART_SIZE", 500)
    monkeypatch.setattr("wordtide.corpus.ingest.items.CHARACTERS_IN_MEMORY", 2000)
    pieces = Study(tmp_path / "pieces").add(tmp_path / "log.csv", language="en").frame
    assert pieces.equals(whole)
    assert dict(pieces.select("id", "year").rows()) == {
        f"log-{n}": row["year"] for n, row in enumerate(rows, 1)
    }


def test_shuffled_rows_are_gathered_by_year_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(items, "CHARACTERS_IN_MEMORY", 200 * (1 + items._CHARACTERS_AROUND_A_ROW))
    taken = []
    rows = (taken.append(n) or Document(text="x", id=str(n), date=1900 + n % 10) for n in range(5000))
    dates = []
    for item in items.by_date(items.row_items(rows, items.frame_origin(0), 0)):
        dates.append(item.content.date)
        assert len(taken) - len(dates) <= 200
    assert sorted(dates) == sorted(1900 + n % 10 for n in range(5000))
    assert len(list(groupby(dates))) < 5000 / 25


@pytest.mark.parametrize("held", [10**8, 10])
@pytest.mark.parametrize("language", ["en", None])
def test_a_table_that_breaks_late_gives_no_row(study, tmp_path, monkeypatch, held, language):
    monkeypatch.setattr("wordtide.corpus.ingest.inputs._BYTES_HELD", held)
    monkeypatch.setattr("wordtide.read.tables.reading.PART_SIZE", 100)
    rows = "".join(f'{{"text": "The ship sailed on day {n}.", "year": 1900}}\n' for n in range(40))
    (tmp_path / "whole.jsonl").write_text(rows)
    (tmp_path / "cut.jsonl").write_text(rows + '{"text": "The sh\n' + rows)
    added = study.add(tmp_path / "whole.jsonl", tmp_path / "cut.jsonl", language=language).frame
    assert dict(added.group_by("verdict").len().rows()) == {"sound": 40, "unreadable": 1}
