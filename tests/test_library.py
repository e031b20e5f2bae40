"""Wordtide as a scientist calls it from Python."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import invented
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

import wordtide
from wordtide import Study, WordtideError
from wordtide.embed.files import read_vectors
from wordtide.keywords import for_browser, for_caller

EARLY, LATE = invented.PERIODS
METHODS = {name: method for name, method in inspect.getmembers(Study, callable) if not name.startswith("_")}


def test_aligned_vectors_are_the_best_rotation_onto_the_last_period(mice, tmp_path):
    early, late, turned = mice.vectors(EARLY), mice.vectors(LATE), mice.vectors((1900, 1949), aligned=True)
    shared = [word for word in early.words if word in late.words]
    rotation, _ = orthogonal_procrustes(*(v.unit[[v.index[word] for word in shared]] for v in (early, late)))
    assert turned.matrix == pytest.approx(early.matrix @ rotation, abs=1e-4)
    assert np.array_equal(mice.vectors(LATE, aligned=True).matrix, late.matrix)
    exported = read_vectors(tmp_path / mice.export_aligned(tmp_path, binary=True)[0].file)
    assert exported.words == turned.words and np.array_equal(exported.matrix, turned.matrix)


def test_changing_the_vectors_that_were_given_out_changes_nothing_else(own_mice):
    own_mice.train(replicates=1)
    own_mice.vectors(LATE).matrix[:] = 0
    assert own_mice.vectors(LATE).matrix.any()


@pytest.mark.parametrize(
    ("selections", "keywords"),
    [
        ([(1900, 1949), (1950, 1999)], {}),
        ([[1900, 1949], [1950, 1999]], {}),
        ([], {"periods": [(np.int64(1900), 1949), LATE]}),
        ([(EARLY, LATE)], {}),
    ],
)
def test_a_pair_of_years_is_a_span(mice, selections, keywords):
    assert mice.changes(*selections, **keywords).periods == (EARLY, LATE)


def test_periods_and_period_mean_the_same(mice):
    for given_as in ("period", "periods"):
        assert mice.frequency("mouse", **{given_as: (1900, None)}).periods == ("1900-",)
        assert mice.frequency("mouse", **{given_as: [1900, 1950]}).periods == ("1900", "1950")
    for name, method in METHODS.items():
        parameters = inspect.signature(method).parameters
        if name in ("changes", "check", "review", "report") or "Iterable" in str(parameters.get("period")):
            assert "periods" in parameters, name


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.examples("mouse", every=10), "`every` cannot be 10. Give True or False"),
        (lambda s: s.examples("mouse", offset=-1), "`offset` cannot be -1"),
        (lambda s: s.changes(measure="procrustes", unit="nonsense"), 'measure="procrustes" .* `unit`'),
        (lambda s: s.changes(kind="noun"), "Choose from: word"),
        (lambda s: s.changes(top=True), "whole number"),
        (lambda s: s.changes((1900, 1948.5, {})), "`selections` cannot be"),
        (lambda s: s.train(dim=50.0), "`dim` cannot be 50.0. Give a whole number"),
        (lambda s: s.train(dimensions=50), 'no option "dimensions".* dim,'),
        (lambda s: s.timeline("mouse", by=["side"]), "`by` cannot be"),
        (lambda s: s.neighbours("mouse", glosses=3), "`glosses` cannot be 3"),
        (lambda s: s.text(), "missing a required argument"),
        (lambda s: s.changes().plot(3), "`path` cannot be 3"),
        (lambda s: Study(s.folder, jobs="2"), '`jobs` cannot be "2"'),
    ],
)
def test_a_wrong_argument_gives_our_own_error(mice, call, message):
    with pytest.raises(WordtideError, match=message):
        call(mice)


@pytest.mark.parametrize(
    ("written", "in_python"),
    [
        ("Train with --min-count 4, or more.", "Train with min_count=4, or more."),
        ("Lower --rate or add text (--min-tokens).", "Lower `rate` or add text (`min_tokens`)."),
        ('Add --text-column "a --b". Or --no-ocr.', 'Add text_column="a --b". Or ocr=False.'),
        ("As in --periods party=A party=B.", 'As in periods=["party=A", "party=B"].'),
        ("Use --encoding utf-8 or --sample 0.001.", 'Use encoding="utf-8" or sample=0.001.'),
        ("`wordtide documents` says why: a--b, --x.txt", "`study.documents()` says why: a--b, --x.txt"),
    ],
)
def test_flags_become_keywords(written, in_python):
    assert for_caller(written) == in_python


@given(st.lists(st.sampled_from(["--top", "--no-ocr", "3", "`", "a", "(", "\n", "it's"])).map(" ".join))
def test_quoted_text_is_never_rewritten(text):
    assert for_caller(f'"{text}" is unknown. Lower --top.') == f'"{text}" is unknown. Lower `top`.'


def test_python_gets_keywords_and_the_command_line_flags(mice, run):
    result = mice.timeline("mouse", every=37)
    assert "`min_tokens`" in result.notes[0] and "`min_tokens`" in result.warnings[0].remedy
    assert "--min-tokens" in run("timeline", mice.folder, "mouse", "--every", 37)[2]
    assert "--top cannot be 0" in run("changes", mice.folder, "--top", 0)[2]


def test_every_names_the_periods_that_it_skips_and_is_never_ignored(mice):
    result = mice.timeline("mouse", every=37)
    assert result.periods == ("1887-1923", "1924-1960", "1961-1997")
    assert "1998-2034" in result.warnings[0].problem
    for every, message in ((1, r"Skipped.* 1900 \("), (1000, "All the text is in 1000-1999")):
        with pytest.raises(WordtideError, match=message):
            mice.timeline("mouse", every=every)


def test_the_documented_names_need_only_import_wordtide():
    names = "wordtide.collect.collect, wordtide.explorer.serve, wordtide.study.controls.evaluate_semeval"
    subprocess.run(
        [sys.executable, "-c", f"import wordtide; assert 'Study' in dir(wordtide); {names}"], check=True
    )


def test_the_examples_in_the_docstrings_run(own_mice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invented.write_speeches(tmp_path / "texts", invented.speeches())
    own_mice.export(EARLY, "other.vec")
    Path("pairs.txt").write_text("mouse cheese 3\nship cheese 1\n")
    Path("analogies.txt").write_text("mouse cheese ship screen\n")
    examples = {
        name: doctest.DocTestParser().get_examples(method.__doc__) for name, method in METHODS.items()
    }
    assert [name for name, found in examples.items() if not found] == []
    # These change the study, and so discard what the others have worked out. The demo has a test of its own.
    for name in sorted(examples.keys() - {"demo"}, key=lambda name: (name in ("add", "overrule"), name)):
        exec(examples[name][0].source, {"study": own_mice, "Study": Study})


def test_the_report_the_explorer_and_the_commands_never_reach_past_study():
    folders = (Path(wordtide.__file__).parent / name for name in ("report", "explorer", "cli"))
    sources = (path for folder in folders for path in folder.glob("*.py"))
    assert [
        path.name for path in sources if re.search(r"\.inquiry\b", path.read_text(encoding="utf-8"))
    ] == []


def test_a_browser_is_told_which_sentences_are_for_a_terminal():
    message = '"A. --b" is rare. Lower --rate 0.5, or --top. Add text.'
    assert for_browser(message) == message.replace("--top.", "--top (in a terminal).")
