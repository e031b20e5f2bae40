import runpy
import sys
from pathlib import Path

import invented
import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

from wordtide.errors import MissingExtra

EXAMPLES = Path(__file__).parents[2] / "examples"
GREEK = [
    "σκύλος λιοντάρι γάτα άλογο λύκος αρκούδα πρόβατο τίγρη αλεπού ελάφι κατσίκα",
    "υπολογιστής οθόνη πληκτρολόγιο αρχείο δίκτυο πρόγραμμα εκτυπωτής δίσκος καλώδιο μνήμη κώδικας",
    "κρίση τράπεζα χρέος ανεργία δάνειο αγορά ύφεση φόρος μισθός τόκος λιτότητα",
    "ντομάτα πατάτα ρίγανη πιπεριά λάδι σαλάτα κρεμμύδι σκόρδο τυρί ψωμί αλάτι",
]


def run(monkeypatch, script, *arguments):
    monkeypatch.setattr(sys, "argv", [script, *map(str, arguments), "--jobs", "1"])
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")


def test_tahmasebi(swedish_folder, tmp_path, monkeypatch):
    run(monkeypatch, "tahmasebi.py", swedish_folder, tmp_path)
    table = pl.read_csv(tmp_path / "table-1.csv")
    assert table["per_million"].is_sorted()
    assert table.filter(word="musik")["pairs"].item() == 4
    woman = pl.read_csv(tmp_path / "table-2-kvinna.csv")
    assert woman["neighbours"].is_null().to_list() == [True] * 4 + [False] * 3
    for number, word in enumerate(["tidning", "qvinna", "telefon", "kvinna"], 1):
        assert word in (tmp_path / f"figure-{number}.svg").read_text(encoding="utf-8")


def test_conformity(tmp_path, monkeypatch):
    pl.DataFrame(invented.speeches()).write_csv(tmp_path / "speeches.csv")
    run(monkeypatch, "conformity.py", tmp_path / "speeches.csv", tmp_path, "--every", 50)
    words, law = (
        pl.read_csv(tmp_path / "words.csv"),
        pl.read_csv(tmp_path / "conformity.csv").row(0, named=True),
    )
    planted = words.sort("excess").row(-1, named=True)
    assert planted["word"] == "mouse" and planted["score"] > 3 * planted["score_shuffled"]
    assert law["real"] == pytest.approx(
        spearmanr(words["count_from"] + words["count_to"], words["score"]).statistic
    )
    assert "mouse" in (tmp_path / "real.svg").read_text(encoding="utf-8")


def test_barzokas(make_prose, vector_file, tmp_path, monkeypatch, capsys):
    from wordtide.clean.barzokas import greek_hunspell

    try:
        greek_hunspell()
    except MissingExtra:
        pytest.skip("needs Hunspell and its Greek dictionary")
    books, out = tmp_path / "books", tmp_path / "out"
    (books / "parsable").mkdir(parents=True)
    rows = ["id\ttype\tpublishedYear\ttokensCount"]
    for year in (1920, 1996, 2001, 2016):
        topics = [topic + " ποντίκι" * (number == (year > 2000)) for number, topic in enumerate(GREEK)]
        (books / "parsable" / f"book{year}.txt").write_text(make_prose(topics, year), encoding="utf-8")
        rows.append(f"book{year}\t{'Ποίηση' if year > 2000 else ''}\t{year}\t1000")
    (books / "metadata.tsv").write_text("\n".join(rows), encoding="utf-8")
    monkeypatch.setattr("wordtide.evaluate.sweep.TABLE_7", {"dim": [20]})
    run(
        monkeypatch,
        "barzokas.py",
        books,
        out,
        "--pretrained",
        vector_file("cc.vec", ["ντομάτα", "τομάτα"], np.eye(2)),
    )

    assert pl.read_csv(out / "table-3.csv").rows() == [(year, 1, 1000) for year in (1920, 1990, 2000, 2010)]
    assert pl.read_csv(out / "table-4.csv").rows() == [("Ποίηση", 2, 2000), ("Unknown", 2, 2000)]
    assert pl.read_csv(out / "all-books.csv")["documents"].to_list() == [4]
    assert pl.read_csv(out / "table-5.csv")["neighbour"].to_list() == ["τομάτα"]
    assert pl.read_csv(out / "table-7.csv")["setting"].to_list() == ["defaults", "dim"]
    mouse = pl.read_csv(out / "figure-4.csv")
    for period, topic in (("1980-1999", GREEK[0]), ("2000-2019", GREEK[1])):
        assert set(mouse.filter(period=period)["neighbour"]) <= set(topic.split())
    assert "θείον" in capsys.readouterr().out
    assert all((out / f"figure-{number}.svg").stat().st_size for number in range(1, 5))
