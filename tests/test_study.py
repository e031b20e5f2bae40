import json
import shutil
import subprocess
import sys

import invented
import numpy as np
import pytest

from wordtide import Study
from wordtide.errors import SettingError, StudyError, WordNotFound
from wordtide.study.controls import evaluate_semeval

FARM, OFFICE = (set(invented.TOPICS[topic].split()) for topic in ("farm", "office"))


def test_the_planted_change_is_found_with_its_neighbours(mice):
    found = mice.changes()
    assert [(row.word, row.kind, row.changed) for row in found] == [
        ("mouse", "word", True),
        ("tanker", "new", False),
        ("steamer", "lost", False),
    ]
    mouse = found[0]
    assert 0 < mouse.low <= mouse.score <= mouse.high
    assert set(mouse.gained.split(", ")) <= OFFICE
    assert set(mouse.lost.split(", ")) <= FARM
    assert found[1].score is None


def test_procrustes_ranks_the_planted_change_first_with_20_neighbours(mice):
    first = mice.changes(measure="procrustes", top=3)[0]
    assert first.word == "mouse"
    assert len(first.neighbours_from.split(", ")) == len(first.neighbours_to.split(", ")) == 20


def test_with_nothing_to_find_it_says_so(mice):
    found = mice.changes("side=left", "side=right")
    assert len(found) == 0
    assert any("none changed" in note for note in found.notes)
    assert not any(mice.changes("side=left", "side=right", all=True)["changed"])


@pytest.mark.parametrize("measure", ["default", "procrustes"])
def test_a_word_absent_from_one_period_has_no_score(mice, measure):
    (row,) = mice.changes(words=["steamer"], measure=measure)
    assert (row.score, row.count_to) == (None, 0)


def test_a_series_says_when_the_word_turned(own_mice):
    own_mice.train(every=25)
    assert own_mice.changes(top=1).frame.select("word", "turned").row(0) == ("mouse", "1950-1974")
    assert own_mice.timeline("mouse")["change_point"] == [False, False, True, False]
    early, _, _, late = own_mice.timeline("mouse", against="keyboard")["similarity"]
    assert late > early + 0.3


def test_a_lopsided_column_and_a_dominant_author_are_named(study):
    rows = [
        row
        | {
            "medium": "radio" if row["year"] > 1940 else "print",
            "author": "A" if row["year"] < 1930 else None,
        }
        for row in invented.speeches()
    ]
    study.add(rows, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    notes = " ".join(study.changes().notes)
    assert "Lopsided by medium" in notes
    assert "A wrote 60% of 1900-1949" in notes
    assert "by side" not in notes


def test_a_sole_author_is_not_to_be_left_out(study):
    study.add([row | {"author": "A"} for row in invented.speeches()], language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    assert "author!=" not in " ".join(study.changes().notes)


def test_periods_may_be_pairs_of_years(mice):
    assert mice.frequency("mouse", period=[(1900, 1949), (1950, None)])["period"] == ["1900-1949", "1950-"]


def test_a_selection_cannot_be_compared_with_itself(mice):
    with pytest.raises(SettingError, match="overlap"):
        mice.changes("1900-1949", "1900-1948")


def test_examples_are_whole_sentences_from_different_documents(mice):
    texts = {row["id"]: row["text"] for row in invented.speeches()}
    found = mice.examples("mouse", top=4)
    assert len(set(found["document"])) == 8
    for row in found:
        assert f". {row.sentence} " in f". {texts[row.document]} "
        assert row["match"].lower() == "mouse"
    assert len(mice.examples("mouse", every=True)) == sum(mice.frequency("mouse")["count"])
    assert set(mice.examples("mouse", near="cheese")["period"]) == {"1900-1949"}


def test_a_word_under_the_minimum_count_gets_its_count_and_the_remedy(own_mice):
    own_mice.add([("Yak barn. Yak hay. Yak fox. Yak owl.", 1901)])
    with pytest.raises(WordNotFound, match=r"1900-1949 \(4 uses\), 1950-1999 \(absent\).*min_count=4"):
        own_mice.neighbours("yak")


def test_a_ten_word_period_is_named_and_skipped(own_mice):
    own_mice.add([("One two three four five six seven eight nine ten.", 2005)])
    trained = own_mice.train(every=50)
    assert trained["status"] == ["cached", "cached", "skipped"]
    assert any("2000-2049 (10)" in note for note in trained.notes)
    with pytest.raises(StudyError, match="10 tokens"):
        own_mice.changes("1900-1949", "2005")


def test_a_tiny_repetitive_text_gives_no_nan(study):
    study.add([("a b c. " * 300, 1900), ("a c b. " * 300, 1950)], language="en")
    study.train(min_tokens=10, dim=7)
    assert np.isfinite(study.neighbours("a")["similarity"]).all()
    assert np.isfinite(study.changes(measure="procrustes")["score"]).all()
    assert study.changes(all=True).frame["score"].is_nan().sum() == 0


def test_the_same_seed_gives_the_same_bytes_at_any_jobs_in_any_process(mice, tmp_path):
    other = Study(tmp_path / "other")
    for half in (invented.speeches()[25:], invented.speeches()[:25]):
        other.add(iter(half), language="en")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in invented.QUICK.items()]
    subprocess.run(
        [
            sys.executable,
            "-m",
            "wordtide",
            "train",
            other.folder,
            "--jobs",
            "1",
            *flags,
            "--periods",
            *invented.PERIODS,
        ],
        check=True,
    )
    exports = []
    for study, seed in ((mice, None), (other, None), (other, 1)):
        study.train(seed=seed)
        study.export("1950-1999", tmp_path / "vectors.bin")
        exports.append((tmp_path / "vectors.bin").read_bytes())
    assert exports[0] == exports[1] != exports[2]


@pytest.mark.parametrize("name", ["late.vec", "late.bin"])
def test_gensim_loads_an_export(mice, tmp_path, name):
    from gensim.models import KeyedVectors

    mice.export("1950-1999", tmp_path / name)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert {word for word, _ in loaded.most_similar("mouse", topn=5)} <= OFFICE


def test_check_reports_false_alarms_and_planted_words(mice):
    checked = mice.check(splits=5)
    assert (checked[0].tried, checked[0].found) == (5, 0)
    assert "false alarm" in " ".join(checked.notes)


def test_a_gold_table_is_scored_as_scipy_scores_it(mice):
    from scipy.stats import spearmanr

    gold = {"mouse": 0.9, "barn": 0.2, "ship": 0.2, "judge": 0.0, "song": 0.1}
    ours = {row.word: row.score for row in mice.changes(all=True)}
    row = mice.evaluate_gold(gold | {"absent": 0.5})[0]
    assert (row.words, row.scored) == (6, 5)
    assert row.spearman == pytest.approx(spearmanr([ours[word] for word in gold], list(gold.values()))[0])


def test_semeval_is_scored_and_answered(tmp_path):
    task = tmp_path / "semeval2020_ulscd_eng"
    for side, rows in enumerate((invented.speeches()[:10], invented.speeches()[-10:]), 1):
        text = " ".join(row["text"] for row in rows).lower().replace("mouse", "mouse_nn").replace(". ", "\n")
        invented.write_speeches(task / f"corpus{side}" / "lemma", [{"id": "all", "text": text}])
    (task / "truth").mkdir()
    (task / "targets.txt").write_text("mouse_nn\nship\njudge\n")
    for name in ("binary", "graded"):
        (task / "truth" / f"{name}.txt").write_text("mouse_nn\t1\nship\t0\njudge\t0\n")
    (row,) = evaluate_semeval(task, tmp_path / "out")
    assert (row.language, row.accuracy) == ("english", 1)
    assert row.spearman > 0.8
    assert (tmp_path / "out/answer/task1/english.txt").read_text() == "mouse_nn\t1\nship\t0\njudge\t0\n"


def test_stats_add_up(mice):
    tokens = sum(len(row["text"].split()) for row in invented.speeches())
    for by in ("source", "period", "SIDE"):
        assert (sum(mice.stats(by)["documents"]), sum(mice.stats(by)["tokens"])) == (50, tokens)


def test_a_newer_or_damaged_study_is_refused_with_the_cause(own_mice):
    manifest = own_mice.folder / "wordtide.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(StudyError, match="newer Wordtide"):
        own_mice.documents()
    manifest.write_text("{")
    with pytest.raises(StudyError, match="damaged"):
        own_mice.add([("Some text.", 1900)])


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_one_model_on_several_threads_learns_the_same_topics(own_mice, model):
    own_mice.train(threads=3, replicates=1, model=model)
    assert set(own_mice.neighbours("screen", period="1900-1949", top=5)["neighbour"]) <= OFFICE


def test_scoring_a_few_words_at_a_time_changes_nothing(own_mice, monkeypatch):
    from polars.testing import assert_frame_equal

    from wordtide.statistics import index

    own_mice.train(every=25)
    whole = own_mice.changes(all=True).frame.sort("word")
    shutil.rmtree(own_mice.folder / "cache")
    monkeypatch.setattr(index, "WORDS_AT_ONCE", 7)
    monkeypatch.setattr(index, "USES_AT_ONCE", 300)
    assert_frame_equal(own_mice.changes(all=True).frame.sort("word"), whole, abs_tol=1e-4, rel_tol=1e-2)
