import json

import pytest

from wordtide import Study


@pytest.fixture
def rows(run, mice):
    def listed(command, *arguments):
        status, out, err = run(command, mice.folder, *arguments, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return listed


@pytest.fixture
def refusal(run, tmp_path, monkeypatch):
    """What a command says about a study that is not there. Any work would begin by missing it."""
    monkeypatch.chdir(tmp_path)

    def said(line):
        status, out, err = run(*line.split())
        assert (status, out) == (1, "")
        return err

    return said


@pytest.mark.parametrize(
    "line",
    [
        *("sweep S", "check S", "review S", "size S", "spellings S", "examples S a", "neighbour-table S a"),
        *("export-aligned S d", "export-uses S d a", "import-vectors S a.vec", "evaluate gold S t.csv"),
        *("evaluate semeval d", "evaluate dwug d", "evaluate similarity S", "evaluate analogy S"),
        *("stability S a --summary", "senses S a --uses", "senses S a --examples 2", "changes S --kind new"),
    ],
)
def test_a_plot_of_what_has_no_chart_is_refused_before_the_work(refusal, line):
    assert "has no chart" in refusal(f"{line} --plot out.svg")


def test_help_offers_a_plot_only_where_there_is_a_chart(run):
    assert "--plot" in run("timeline", "--help")[1]
    assert "--plot" not in run("sweep", "--help")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("changes S -o out.svg", ".xlsx"),
        ("changes S --plot out.csv", ".png"),
        ("export S all out.csv", ".vec"),
        ("changes S -o gone/out.csv", 'no folder "gone"'),
        ("changes S --plot gone/out.svg", 'no folder "gone"'),
        ("export S all gone/out.vec", 'no folder "gone"'),
        ("changes S -o folder.csv", "is a folder"),
        ("changes S -o file/out.csv", "is a file"),
        ("export-aligned S file/vectors", "is a file"),
        ("export-uses S file mouse", "is a file"),
        ("evaluate semeval d --answers file", "is a file"),
        ("neighbours S mouse --glosses gone.csv", 'no file "gone.csv"'),
        ("stability S mouse --frequencies gone.csv", 'no file "gone.csv"'),
        ("sweep S --analogy gone.txt", 'no file "gone.txt"'),
        ("evaluate similarity S gone.txt", 'no file "gone.txt"'),
    ],
)
def test_a_bad_path_is_refused_before_the_work(refusal, tmp_path, line, message):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    assert message in refusal(line)


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(run, mice, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    run("frequency", mice.folder, "mouse", "--output=~/counts.csv")
    assert (tmp_path / "counts.csv").read_text().startswith("word,period")


def test_changes_takes_words_or_a_file_of_them(rows, tmp_path):
    (tmp_path / "list").write_text("mouse\nship\n")
    from_file = rows("changes", "--words", tmp_path / "list")
    assert [row["word"] for row in from_file] == ["mouse", "ship"]
    assert (
        rows("changes", "--words", "mouse", "ship") == rows("changes", "--words", "mouse,ship") == from_file
    )
    backwards = rows("changes", "--words", tmp_path / "list", "1950-1999", "1900-1949")
    assert backwards[0]["count_to"] == from_file[0]["count_from"] != from_file[0]["count_to"]


def test_a_mistyped_file_of_words_is_not_taken_for_a_word(run, mice):
    status, _, said = run("changes", mice.folder, "--words", "targets.txt")
    assert (status, "Nothing was found" in said) == (1, True)


@pytest.mark.parametrize(
    "arguments",
    [
        "mouse --periods 1900s 1950s",
        "--period 1900s --period 1950s mouse",
        "mouse --period 1900s --periods 1950s",
    ],
)
def test_a_look_up_takes_period_or_periods(rows, arguments):
    assert [row["period"] for row in rows("frequency", *arguments.split())] == ["1900s", "1950s"]


def test_a_comparison_takes_its_periods_bare_or_by_name(rows):
    backwards = "1950-1999", "1900-1949"
    assert rows("changes", "--periods", *backwards) == rows("changes", *backwards) != rows("changes")


@pytest.mark.parametrize("early", ["-1949", "-1940s", "-AD1949", "-1949,all"])
def test_a_selection_may_start_with_a_dash(rows, run, own_mice, early):
    assert rows("documents", early) == rows("documents", "1900-1949")
    assert rows("frequency", "mouse", "--period", early)[0]["period"] == early
    assert rows("changes", early, "1950-")[0]["word"] == "mouse"
    assert run("train", own_mice.folder, "--period", early, "--period", "1950-")[0] == 0
    assert Study(own_mice.folder).inquiry.plan.periods == (early, "1950-")


def test_a_mistyped_option_is_still_refused(run, mice):
    assert run("frequency", mice.folder, "mouse", "--period", "1900s", "-top", "3")[0] == 2
