import csv
import io
import json
import os
import signal
import subprocess
import sys

import invented
import openpyxl
import polars as pl
import pytest

from wordtide.cli import app
from wordtide.read.sources import find_sources
from wordtide.read.tables import read_table

COMMANDS = [[name] for name in app if not name.startswith("-")]
COMMANDS += [["evaluate", name] for name in app["evaluate"] if not name.startswith("-")]
HOSTILE = ["=1+1", "{=1+1}", "</script>", '"quoted", \\input{x} | 100%']


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_help_has_an_example(run, command):
    status, out, _ = run(*command, "--help")
    assert status == 0
    assert f"wordtide {' '.join(command)}" in out.partition("Example")[2]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "numba numpy polars"),
        (["neighbours", "STUDY", "mouse"], "numba scipy"),
        (["examples", "STUDY", "mouse"], "numba scipy"),
    ],
)
def test_quick_commands_import_nothing_heavy(mice, arguments, unwanted):
    arguments = [str(mice.folder) if word == "STUDY" else word for word in arguments]
    script = f"import sys, wordtide.cli; wordtide.cli.main({arguments})\n"
    script += f"assert not set({unwanted.split()}) & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_analyse_goes_from_a_table_to_changes_and_a_report(run, tmp_path):
    pl.DataFrame(invented.speeches()).write_csv(tmp_path / "speeches.csv")
    status, out, err = run(
        "analyse", tmp_path / "s", tmp_path / "speeches.csv", "--dim", 24, "--epochs", 5, "--format", "json"
    )
    assert status == 0
    assert json.loads(out)[0]["word"] == "mouse"
    assert "Chose the periods" in err
    assert "mouse" in (tmp_path / "s" / "report.html").read_text(encoding="utf-8")


def test_every_format_holds_the_same_rows(run, mice, tmp_path):
    command = ("frequency", mice.folder, "mouse", "steamer")
    rows = json.loads(run(*command, "--format", "json")[1])
    assert list(rows[0]) == ["word", "period", "count", "per_million", "documents"]
    assert pl.read_csv(io.StringIO(run(*command, "--format", "csv")[1])).to_dicts() == rows
    run(*command, "-o", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == rows
    assert run(*command)[1].splitlines()[1].split()[:3] == ["mouse", "1900-1949", str(rows[0]["count"])]


def test_users_text_stays_text_in_files(study, tmp_path):
    study.add(
        [{"id": str(n), "title": title, "text": "Some words."} for n, title in enumerate(HOSTILE)],
        language="en",
    )
    for suffix in ("csv", "xlsx", "md", "tex"):
        study.documents().save(tmp_path / f"out.{suffix}")
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["'=1+1", *HOSTILE[1:]]
    assert read_table(find_sources([tmp_path / "out.csv"])[0])["title"].to_list() == HOSTILE
    (titles,) = (
        column[1:]
        for column in openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns
        if column[0].value == "title"
    )
    assert [(cell.value, cell.data_type) for cell in titles] == [(title, "s") for title in HOSTILE]
    assert "</script>" not in (tmp_path / "out.md").read_text()
    assert r"\textbackslash{}input\{x\} \textbar{} 100\%" in (tmp_path / "out.tex").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["changes", "NOWHERE"], "wordtide add"),
        (["add", "NOWHERE", "no-such-file.txt"], "Nothing was found"),
        (["train", "STUDY", "--dim", "0"], "--dim cannot be 0"),
        (["train", "STUDY", "--recipe", "cake"], "barzokas"),
        (["changes", "STUDY", "1900-1949"], "Name two"),
        (["changes", "STUDY", "--measure", "magic"], "procrustes"),
        (["changes", "STUDY", "--unit", "shoe"], 'no column "shoe"'),
        (["frequency", "STUDY", "mouse", "-o", "out.doc"], ".xlsx"),
        (["neighbours", "STUDY", "mouse", "--period", "1700s"], "cover 1900-1998"),
    ],
)
def test_errors_explain_themselves(run, mice, tmp_path, arguments, message):
    places = {"STUDY": mice.folder, "NOWHERE": tmp_path / "nowhere"}
    status, out, err = run(*(places.get(word, word) for word in arguments))
    assert (status, out) == (1, "")
    assert message in err
    assert not places["NOWHERE"].exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_during_training_leaves_the_study_whole(own_mice):
    before = own_mice.neighbours("mouse").frame
    command = [
        sys.executable,
        "-m",
        "wordtide",
        "train",
        own_mice.folder,
        "--epochs",
        "10000",
        "--dim",
        "512",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline().startswith("Training")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert own_mice.neighbours("mouse").frame.equals(before)


def test_other_letters_under_an_ascii_locale(study, tmp_path):
    study.add([("Η κρίση ήρθε.", 1900)], language="el")
    command = [
        sys.executable,
        "-c",
        "from wordtide.cli import main; main()",
        "examples",
        study.folder,
        "κρίση",
    ]
    locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run([*command, "--output", tmp_path / "χρήσεις.csv"], env=locale, check=True)
    assert "Η κρίση ήρθε." in (tmp_path / "χρήσεις.csv").read_text("utf-8")
