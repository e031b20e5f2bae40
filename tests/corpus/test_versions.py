"""A document leaves only for its own new version, or with `replace`."""

import random
import shutil
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from wordtide import Study, WordtideError

VOCABULARY = "barn cheese field cat grain hay fox ship sail wave tide storm judge law trial song drum desk"
WORDS = VOCABULARY.split()
FORMULA = (
    "{} was indicted for stealing, on the first day of May, {}, the goods and chattels of the parish, "
    "in the dwelling house of the same, against the peace of our lord the king, his crown and dignity."
)


def prose(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=20)) + "."


def rows(first, number, year=1900, ids=True):
    made = pl.DataFrame({"year": year, "text": [prose(first + n) for n in range(number)]})
    return made.with_row_index("id", 1) if ids else made


def held(study):
    """Each document's id, year and status, by its text."""
    listed = study.documents().frame.select("id", "year", "status").rows()
    found = {study.text(row[0]): row for row in listed}
    assert len(found) == len(listed)
    return found


def account(result):
    (note,) = (note for note in result.notes if note.startswith("Documents:"))
    return tuple(int(word) for word in note.split() if word.isdigit())


@pytest.fixture(params=["frame", "file"])
def add(request, study, tmp_path):
    """Add a table, as a data frame or by writing over one file."""

    def added(table, **options):
        if request.param == "file":
            table.write_csv(tmp_path / "log.csv")
            table = tmp_path / "log.csv"
        return study.add(table, language="en", **options)

    return added


@pytest.mark.parametrize("ids", [True, False])
def test_another_table_with_the_same_ids_and_year_takes_nothing_away(study, add, ids):
    add(rows(0, 50, ids=ids))
    added = add(rows(100, 50, ids=ids))
    assert account(added) == (50, 0, 0)
    assert len(held(study)) == 100
    assert any("`replace`" in note for note in added.notes)
    assert account(add(rows(100, 50, ids=ids), replace=True)) == (0, 0, 50)
    assert set(held(study)) == set(rows(100, 50)["text"])


@pytest.mark.parametrize("ids", [True, False])
def test_rows_in_one_formula_are_no_edits_of_each_other(study, add, ids):
    for first in (0, 8):
        cases = [
            FORMULA.format(WORDS[n].title(), f"{n} yards of {WORDS[-n]}") for n in range(first, first + 8)
        ]
        add(rows(0, 8, ids=ids).with_columns(text=pl.Series(cases)))
    assert len(held(study)) == 16


@pytest.mark.parametrize("ids", [True, False])
def test_short_texts_that_recur_do_not_make_two_years_one_table(study, add, ids):
    for year in (1900, 1901):
        add(rows(0, 9, year, ids).with_columns(text=pl.Series(["Fair.", "Rain.", "Fair."] * 3)))
    assert study.documents()["year"] == [1900] * 9 + [1901] * 9


@pytest.mark.parametrize("ids", [True, False])
def test_a_new_column_and_a_corrected_year_change_rows_in_place(study, add, ids):
    table = rows(0, 6, ids=ids)
    add(table)
    names = study.documents()["id"]
    assert account(add(table.with_columns(party=pl.lit("A")))) == (0, 6, 0)
    assert account(add(table.with_columns(year=1950))) == (0, 6, 0)
    assert study.documents().frame.select("id", "year").rows() == [(name, 1950) for name in names]


def test_rows_with_ids_that_were_all_tidied_are_new_versions(study, add):
    add(rows(0, 9))
    assert account(add(rows(0, 9).with_columns(pl.col("text").str.to_titlecase()))) == (0, 9, 0)


@pytest.mark.parametrize(("number", "kept"), [(3, 0), (9, 1)])
def test_a_file_may_have_most_of_its_rows_rewritten_under_their_ids(study, tmp_path, number, kept):
    for table in (
        rows(0, number),
        pl.concat([rows(0, kept), rows(20, number)[kept:]], how="vertical_relaxed"),
    ):
        table.write_csv(tmp_path / "log.csv")
        added = study.add(tmp_path / "log.csv", language="en")
    assert account(added) == (0, number - kept, 0)


def test_an_overrule_stays_with_its_text_when_rows_get_ids(study, add):
    add(rows(0, 6, ids=False))
    study.overrule(set_aside=held(study)[prose(2)][0])
    add(rows(0, 6))
    assert [row for row in held(study).values() if row[2] == "set-aside"] == [("3", 1900, "set-aside")]


def test_an_overrule_stays_with_its_text_when_a_file_is_numbered_anew(study, tmp_path):
    rows(1, 6).write_csv(tmp_path / "log.csv")
    study.add(tmp_path / "log.csv", language="en")
    study.overrule(set_aside="2")
    rows(0, 7).write_csv(tmp_path / "log.csv")
    study.add(tmp_path / "log.csv")
    assert held(study) == {prose(n): (str(n + 1), 1900, "set-aside" if n == 2 else "used") for n in range(7)}


def test_an_overrule_stays_with_its_text_when_files_pass_their_names_along(study, tmp_path):
    (tmp_path / "in").mkdir()
    for first in (1, 0):
        for number, seed in enumerate(range(first, 4)):
            (tmp_path / "in" / f"page{number}.txt").write_text(prose(seed))
        study.add(tmp_path / "in", language="en")
        if first:
            study.overrule(set_aside="page0")
    assert study.documents("status=set-aside")["id"] == ["page1"]


@pytest.mark.parametrize("options", [{}, {"replace": True}])
@pytest.mark.parametrize(
    ("name", "harm"), [("log.csv", b'7,1900,"never closed\n8,1,2,3,4\n'), ("a.txt", None)]
)
def test_an_input_that_has_become_unreadable_or_empty_keeps_its_documents(
    study, tmp_path, name, harm, options
):
    (folder := tmp_path / "in").mkdir()
    rows(0, 6).write_csv(folder / "log.csv")
    (folder / "a.txt").write_text(prose(10))
    study.add(folder, language="en")
    before = held(study)
    (folder / name).write_bytes((folder / name).read_bytes() + harm if harm else b"")
    (folder / "b.txt").write_text(prose(11))
    added = study.add(folder, **options)
    assert held(study) == before | {prose(11): ("b", None, "used")}
    assert any("keeps what they gave before" in note for note in added.notes)


def test_a_file_that_is_now_divided_passes_its_overrule_to_the_parts(study, tmp_path):
    for names in (["a"], ["b", "c"]):
        texts = (f'<text id="{name}">\n<s>\nShip\t{name}\n{name}\t{name}\n</s>\n</text>\n' for name in names)
        (tmp_path / "log.vrt").write_text("".join(texts))
        added = study.add(tmp_path / "log.vrt", language="en")
        if names == ["a"]:
            study.overrule(set_aside="log")
    assert account(added) == (2, 0, 1)
    assert study.documents("status=set-aside")["id"] == ["log-b", "log-c"]


def test_a_row_in_two_tables_stays_with_either(study, tmp_path):
    for name, table in {"a": rows(0, 4), "b": rows(0, 6).tail(3)}.items():
        table.write_csv(tmp_path / f"{name}.csv")
        study.add(tmp_path / f"{name}.csv", language="en")
    assert len(held(study)) == 6
    study.add(tmp_path / "a.csv", replace=True)
    assert set(held(study)) == set(rows(0, 4)["text"])


def test_a_study_that_moved_with_its_texts_knows_an_edited_file(tmp_path):
    (tmp_path / "old" / "in").mkdir(parents=True)
    (tmp_path / "old" / "in" / "a.txt").write_text(prose(0))
    Study(tmp_path / "old" / "study").add(tmp_path / "old" / "in", language="en")
    moved = Path(shutil.move(tmp_path / "old", tmp_path / "new"))
    (moved / "in" / "a.txt").write_text(prose(1))
    assert account(Study(moved / "study").add(moved / "in")) == (0, 1, 0)


def test_another_text_column_gives_new_versions(study, tmp_path):
    rows(0, 9, ids=False).with_columns(title=rows(20, 9)["text"]).write_csv(tmp_path / "log.csv")
    study.add(tmp_path / "log.csv", language="en")
    assert account(study.add(tmp_path / "log.csv", text_column="title")) == (0, 9, 0)


def test_an_overrule_leaves_with_its_document(study, add):
    add(rows(0, 9))
    study.overrule(set_aside="1")
    add(rows(20, 9), replace=True)
    assert study.documents()["status"] == ["used"] * 9
    with pytest.raises(WordtideError, match="no document"):
        study.overrule(use="1-2")


@dataclass(frozen=True)
class Row:
    key: int
    """Tells the model which document this is. The study never sees it."""
    id: int
    year: int
    text: str


KINDS = ["files", "ids.csv", "plain.csv", "frame", "other frame", "plain frame"]
EDITS = [
    "nothing",
    "insert",
    "delete",
    "restore",
    "mend",
    "rewrite",
    "redate",
    "reorder",
    "column",
    "overrule",
]


class Scholar:
    """Keeps some inputs, and a plain record of what the study should hold."""

    def __init__(self, folder):
        self.folder, self.study = folder, Study(folder / "study", jobs=1)
        self.keys = count()
        self.numbers = {kind: count(1) for kind in KINDS}
        self.inputs = {kind: [self.new_row(kind) for _ in range(4)] for kind in KINDS}
        self.deleted = {kind: [] for kind in KINDS}
        self.columns = dict.fromkeys(KINDS, 0)
        self.expected, self.aside, self.names = {}, set(), {}

    def new_row(self, kind):
        key = next(self.keys)
        return Row(key, next(self.numbers[kind]), 1900, prose(key))

    def edit(self, kind, edit, place):
        table = self.inputs[kind]
        row = table[place := place % len(table)]
        if edit == "insert":
            table.insert(place, self.new_row(kind))
        elif edit == "delete" and len(table) > 3:
            self.deleted[kind].append(table.pop(place))
        elif edit == "restore" and self.deleted[kind]:
            table.insert(place, self.deleted[kind].pop())
        elif edit == "mend":
            table[place] = replace(row, text=f"{WORDS[next(self.keys) % len(WORDS)]} {row.text}")
        elif edit == "rewrite":
            key = next(self.keys)
            table[place] = replace(row, key=key if "plain" in kind else row.key, text=prose(key))
        elif edit == "redate" and kind != "files":
            table[place] = replace(row, year=row.year + 1)
        elif edit == "reorder":
            random.Random(place).shuffle(table)
        elif edit == "column":
            self.columns[kind] += 1
        elif edit == "overrule" and row.key in self.expected:
            self.aside ^= {row.key}
            self.study.overrule(**{"set_aside" if row.key in self.aside else "reset": self.names[row.key]})

    def saved(self, kind):
        if kind == "files":
            shutil.rmtree(folder := self.folder / "1900", ignore_errors=True)
            folder.mkdir()
            for row in self.inputs[kind]:
                (folder / f"page{row.id}.txt").write_text(row.text)
            return folder
        table = pl.DataFrame(self.inputs[kind]).drop("key", *(["id"] if "plain" in kind else []))
        table = table.with_columns(pl.lit("x").alias(f"note{n}") for n in range(self.columns[kind]))
        if "frame" in kind:
            return table
        table.write_csv(self.folder / kind)
        return self.folder / kind

    def add(self, kinds, replacing):
        added = self.study.add(*map(self.saved, kinds), language="en", replace=replacing)
        before, given = self.expected, {row.key: row for kind in kinds for row in self.inputs[kind]}
        self.expected = given if replacing else before | given
        self.aside &= set(self.expected)
        found = held(self.study)
        assert {text: row[1:] for text, row in found.items()} == {
            row.text: (row.year, "set-aside" if key in self.aside else "used")
            for key, row in self.expected.items()
        }
        came, changed, left = account(added)
        assert (came, left) == (len(given.keys() - before), len(before.keys() - self.expected))
        assert changed >= sum(row != before.get(key, row) for key, row in given.items())
        names = {key: found[row.text][0] for key, row in self.expected.items()}
        assert all(name == self.names.get(key, name) for key, name in names.items())
        self.names = names


STEP = st.tuples(
    st.sampled_from(KINDS),
    st.sampled_from(EDITS),
    st.integers(0, 9),
    st.lists(st.sampled_from(KINDS), max_size=4),
    st.sampled_from([False] * 5 + [True]),
)


@settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(STEP, min_size=10, max_size=10))
def test_any_course_of_adding_and_editing_agrees_with_a_plain_model(steps):
    with TemporaryDirectory() as folder:
        scholar = Scholar(Path(folder))
        scholar.add(KINDS, False)
        for kind, edit, place, others, replacing in steps:
            scholar.edit(kind, edit, place)
            scholar.add(list(dict.fromkeys([*others, kind])), replacing)


def save_rows(path, header, rows):
    path.write_text("\n".join([header, *rows]) + "\n")
    return path


SHORT_ROWS = [f"19{n}0,the harbour froze in week {n} and the boats of pier {n} stayed in" for n in range(10)]


@pytest.mark.parametrize("has_ids", [False, True])
def test_a_table_saved_under_another_name_is_its_new_version(study, tmp_path, has_ids):
    header = "id,year,text" if has_ids else "number,year,text"
    before = [f"{n:03},{row}" if has_ids else f"1,{row}" for n, row in enumerate(SHORT_ROWS)]
    study.add(save_rows(tmp_path / "log.csv", header, before), language="en")
    study.overrule(set_aside=study.documents("1930")[0].id)
    # A spreadsheet drops the zeros, and its user adds a column and a row.
    after = [f"Left,{row.removeprefix('00')}" for row in before] + ["Left,11,2000,a new row"]
    study.add(save_rows(tmp_path / "log-v2.csv", f"party,{header}", after))
    documents = study.documents()
    assert documents["party"] == ["Left"] * 11
    assert [row.year for row in documents if row.status == "set-aside"] == [1930]


def test_tables_that_a_column_tells_apart_are_both_kept(study, tmp_path):
    for paper in ("Times", "Herald"):
        rows = [f"{paper},{row}" for row in SHORT_ROWS]
        study.add(save_rows(tmp_path / f"{paper}.csv", "paper,year,text", rows), language="en")
    assert sorted(study.documents()["paper"]) == ["Herald"] * 10 + ["Times"] * 10
