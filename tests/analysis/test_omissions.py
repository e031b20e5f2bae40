"""An answer says what it left out, and an empty one gives its true cause."""

import invented
import pytest

from wordtide import Study


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Twenty-five early texts are dated by year, and the later ones by the day."""
    study, rows = Study(tmp_path_factory.mktemp("mixed") / "study", jobs=1), invented.speeches()
    for number, row in enumerate(rows):
        year = row.pop("year")
        row["date"] = str(year) if year < 1950 else f"1950-0{1 + number % 2}-15"
    study.add(rows, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


@pytest.mark.parametrize("question", ["frequency", "collocates", "timeline"])
def test_months_name_the_texts_that_are_dated_by_year(mixed, question):
    notes = getattr(mixed, question)("mouse", every="month").notes
    assert "25 documents are dated too vaguely" in " ".join(notes)


@pytest.mark.parametrize(
    "command",
    [
        ["changes", "1902Q1", "1950Q1"],
        ["timeline", "mouse", "--baseline", "1902Q1"],
        ["collocates", "mouse", "--period", "1902Q1"],
        ["frequency", "mouse", "--period", "1902Q1", "--by", "side"],
    ],
)
def test_a_quarter_among_texts_dated_by_year_gets_its_cause(mixed, run, command):
    status, _, error = run(command[0], mixed.folder, *command[1:])
    assert status == 1 and "dated too vaguely" in error and "--metadata" in error


def test_skipped_periods_are_counted_once_they_are_many(mice):
    periods = mice.inquiry.periods
    (warning,) = periods.skipped([periods.named(str(year)) for year in range(1700, 1800)])
    assert warning.problem.endswith("1711 (0) and 88 more.")


def test_a_filter_that_leaves_nothing_is_named(mice, run):
    error = run("changes", mice.folder, "--why", "language")[2]
    assert "No word here meets --why language" in error and "all the same" not in error


def test_a_map_names_the_periods_that_lack_the_word(mice):
    assert "no vector in 1900-1949" in " ".join(mice.map("tanker").notes)
    assert not mice.map("mouse").notes


def test_a_blank_word_is_not_taken_for_a_slip(mice, run):
    status, _, error = run("collocates", mice.folder, " ")
    assert status == 1 and "is blank" in error
