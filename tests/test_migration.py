"""A study that the first release saved opens whole."""

import errno
import json
import os
import shutil
from pathlib import Path

import format1
import polars as pl
import pytest

from wordtide import Study
from wordtide.errors import StudyError

TEXTS = {name: "".join(parts) for segment in format1.SEGMENTS.values() for name, parts in segment.items()}


@pytest.fixture
def old(tmp_path):
    format1.write_study(tmp_path / "study")
    return Study(tmp_path / "study", jobs=1)


def saved_format(study):
    return json.loads((study.folder / "wordtide.json").read_text())["format"]


def assert_whole(study):
    assert study.documents("genre=log").frame.select("id", "date_from", "status", "author").rows() == [
        ("early", "1900", "used", "Ann"),
        ("log-1", "1950-03-02", "used", None),
        ("log-2", "1951", "set-aside", None),
        ("text-0123456789ab", "1970", "used", None),
        ("tokens", "1970", "used", None),
        ("late", "1990", "used", "Bo"),
    ]
    assert {name: study.text(name) for name in TEXTS} == TEXTS
    assert study.frequency("ships", "old ships")["count"] == [1, 1, 1, 0]
    assert study.neighbours("ships", period="reference")["neighbour"] == ["boats", "cats"]


def test_it_opens_without_its_inputs_and_takes_more(old, tmp_path):
    shutil.rmtree(tmp_path / "inputs")
    assert_whole(old)
    assert saved_format(old) == 2
    assert set(old.neighbours("fly", period="1990")["neighbour"]) == {"new", "ships"}
    assert old.train()["period"] == ["1900", "1990"]
    old.add([("Another text.", 2000)])
    assert len(old.documents()) == len(TEXTS) + 1


def test_tokenised_texts_keep_their_tokens_and_lemmas(old):
    assert old.documents("1970")["tokens"] == [4, 3]
    old.train(lemmas=True, periods=["1970"])
    assert old.frequency("mouse", "run")["count"] == [1, 1]


def test_adding_the_inputs_again_restores_what_was_dropped(old, tmp_path):
    assert any("same inputs again" in note for note in old.documents().notes)
    old.overrule(set_aside="late")
    notes = old.add(tmp_path / "inputs").notes
    assert old.text("late") == format1.FILES["late.txt"]
    assert sorted(old.documents()["id"]) == sorted(TEXTS)
    assert old.documents("status=set-aside")["id"] == ["log-2", "late"]
    assert any(note.startswith("2 documents were read by an earlier") for note in notes)


def test_a_row_put_into_a_table_since_does_not_take_an_overrule(old, tmp_path):
    pl.DataFrame([{"year": "1949", "text": "A new one."}, *format1.ROWS]).write_csv(
        tmp_path / "inputs" / "log.csv"
    )
    old.add(tmp_path / "inputs")
    assert [old.text(name) for name in old.documents("status=set-aside")["id"]] == ["The second row."]
    assert old.text("log-3") == "A new one."


def test_a_date_that_is_now_read_otherwise_is_named(old, capsys):
    table = {"file": ["early.txt", "late.txt"], "year": ["1850 (reprinted 1950)", "1990"]}
    pl.DataFrame(table).write_parquet(old.folder / "tables" / "catalogue.parquet")
    old.documents()
    assert '"early": 1850 instead of 1900' in capsys.readouterr().err


def test_it_opens_where_it_cannot_be_written_to(old, monkeypatch):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in old.folder.rglob("*")}

    def refuse(path, flags, *others, opening=os.open, **options):
        if flags & (os.O_WRONLY | os.O_RDWR) and Path(path).is_relative_to(old.folder):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
        return opening(path, flags, *others, **options)

    before = contents()
    monkeypatch.setattr(os, "open", refuse)
    assert_whole(old)
    assert set(old.neighbours("fly", period="1990")["neighbour"]) == {"new", "ships"}
    with pytest.raises(OSError, match="Read-only"):
        old.overrule(set_aside="late")
    assert contents() == before


def test_it_opens_whatever_moment_the_upgrade_was_killed_at(old, tmp_path, monkeypatch):
    """A copy of the folder before each renaming and deletion is what a kill at that moment would leave."""
    copies = []

    def after_a_copy(step):
        def copy_first(path, *others, **options):
            if Path(path).exists() and not Path(path).parent.name.isdigit():
                copies.append(shutil.copytree(old.folder, tmp_path / f"killed{len(copies)}"))
            return step(path, *others, **options)

        return copy_first

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", after_a_copy(Path.replace))
        patch.setattr(shutil, "rmtree", after_a_copy(shutil.rmtree))
        old.documents()
    killed = [Study(copy, jobs=1) for copy in copies]
    assert {saved_format(study) for study in killed} == {1, 2}
    for study in killed:
        assert_whole(study)


def test_a_damaged_one_is_refused_and_left_as_it_was(old):
    (old.folder / "segments" / "batch" / "1" / "text.npy").write_bytes(b"")
    with pytest.raises(StudyError, match="damaged"):
        old.documents()
    assert saved_format(old) == 1
