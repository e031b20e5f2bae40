"""Senses in the invented corpus, where `mouse` moves from the farm to the office in 1950."""

import json
import sys

import invented
import polars as pl
import pytest

from wordtide.analysis.senses.labels import labels
from wordtide.errors import InputError, MissingExtra, SettingError, StudyError

EARLY, LATE = invented.PERIODS


def topic_of(text):
    return max(
        invented.TOPICS, key=lambda topic: sum(word in text for word in invented.TOPICS[topic].split())
    )


def test_one_sense_comes_and_one_goes(mice):
    rows = {(topic_of(row.label), row.period): row for row in mice.senses("Mouse")}
    assert len(rows) == 4
    assert (rows["office", LATE].trend, rows["office", LATE].turned) == ("gained", LATE)
    assert rows["farm", EARLY].trend == "lost"
    assert rows["office", EARLY].share < 0.02 < 0.8 < rows["office", LATE].low
    assert sum(row.uses for row in rows.values()) == sum(mice.frequency("mouse")["count"])


@pytest.mark.parametrize("word", ["violin", "judge", "anchor"])
def test_a_steady_word_has_one_sense(mice, word):
    assert mice.senses(word).frame.select("sense", "share", "trend").rows() == [(1, 1.0, None)] * 2


def test_a_phrase_is_not_labelled_with_its_own_words(mice):
    label = mice.senses("the barn")[0].label
    assert topic_of(label) == "farm"
    assert "barn" not in label


def test_other_periods_keep_the_senses_and_date_the_turn(mice):
    result = mice.senses("mouse", ["1800s", "1920s", "1940s", "1950s", "1970s"])
    assert set(result["label"]) == set(mice.senses("mouse")["label"])
    assert set(result["turned"]) == {"1950s"}
    assert result[0].share is None


def test_examples_are_real_sentences_of_their_sense(mice):
    labels = dict(mice.senses("mouse").frame.select("sense", "label").rows())
    examples = mice.sense_examples("mouse", top=3)
    assert {(row.sense, row.label) for row in examples} == {
        (row.sense, row.label) for row in mice.senses("mouse")
    }
    assert examples["sense"] == [1, 1, 1, 2, 2, 2]
    assert len(set(examples["document"])) == 6
    for use in examples:
        assert use.left + use.match + use.right == use.sentence
        assert use.sentence in mice.text(use.document)
        assert topic_of(use.sentence) == topic_of(labels[use.sense])
    with pytest.raises(SettingError, match="senses 1 to 2"):
        mice.sense_examples("mouse", 3)


def test_the_command_shows_sentences_and_lists_uses(mice, run):
    status, out, err = run("senses", mice.folder, "mouse")
    assert status == 0
    assert "[mouse]" in out
    assert f"gained from {LATE}" in err
    uses = json.loads(run("senses", mice.folder, "mouse", "--uses", "--format", "json")[1])
    assert len({(use["sense"], use["period"]) for use in uses}) == 2


def test_senses_are_followed_through_equal_periods(mice, run):
    quarters = ["1900-1924", "1925-1949", "1950-1974", "1975-1999"]
    for ask in (mice.senses, mice.sense_examples, mice.sense_uses):
        assert ask("mouse", every=25).frame.equals(ask("mouse", periods=quarters).frame)
    status, out, _ = run("senses", mice.folder, "mouse", "--every", "25")
    assert status == 0
    assert all(quarter in out for quarter in quarters)
    with pytest.raises(SettingError, match="Give only one of `every` and `periods`"):
        mice.senses("mouse", every=25, period="1950-")


@pytest.mark.parametrize("measure", ["apd", "prototype", "jsd"])
def test_each_measure_ranks_the_moved_word_first(mice, measure):
    result = mice.changes(words=["violin", "mouse", "judge", "tanker"], measure=measure)
    assert result["word"][::3] == ["mouse", "tanker"]
    assert result["changed"] == [True, False, False, False]
    assert result[1].high < result[0].low <= result[0].score <= result[0].high
    assert result[3].score is None


def test_two_long_texts_are_cut_into_blocks(study):
    speeches = invented.speeches(years=range(1930, 1970, 2))
    halves = {1930: speeches[:10], 1960: speeches[10:]}
    texts = [{"year": year, "text": " ".join(s["text"] for s in half)} for year, half in halves.items()]
    study.add(texts, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    result = study.senses("mouse")
    assert set(result["trend"]) == {"gained", "lost"}
    assert "block" in result.notes[-1]


def test_too_few_uses_are_counted(own_mice):
    own_mice.add([{"id": "zoo", "year": 1901, "text": "The zebra ate the hay in the barn near the field."}])
    with pytest.raises(StudyError, match=r'"zebra" has too few uses.*: 1 in'):
        own_mice.senses("zebra")


def test_a_missing_model_folder_is_named(mice, tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        mice.senses("mouse", model=tmp_path / "nowhere")


def test_a_missing_extra_is_named(mice, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtra, match=r"\[contextual\]"):
        mice.senses("mouse", model="some/model")


@pytest.mark.parametrize("listing", [["--examples", "1"], ["--uses"]])
def test_the_table_shows_each_sentence_once(mice, run, listing):
    _, shown, _ = run("senses", mice.folder, "mouse", *listing)
    assert "sentence" in shown
    assert "match" not in shown


def test_examples_tell_a_period_without_text_from_one_without_the_word(mice):
    notes = mice.examples("steamer", period=["1800-1850", "1950-1999"]).notes
    assert notes == ["There is no text in 1800-1850.", '"steamer" does not occur in 1950-1999.']


def test_the_whole_corpus_lists_the_word_that_moved(mice):
    rows = mice.senses()
    assert [(row.word, row.trend, topic_of(row.label), row.turned) for row in rows] == [
        ("mouse", "gained", "office", LATE),
        ("mouse", "lost", "farm", LATE),
    ]
    assert rows[0].share_from < 0.02 < 0.98 < rows[0].share_to
    assert mice.senses(periods=["1900-1919", "1920-1949"]).frame.is_empty()


def test_a_sense_is_attested_in_years_that_the_periods_leave_out(own_mice):
    own_mice.train(periods=["1920-1939", "1970-1999"], **invented.QUICK)
    rows = {row.trend: row for row in own_mice.senses("mouse")}
    assert (rows["lost"].first_year, rows["gained"].first_year) == (1900, 1950)
    assert rows["gained"].first_sentence in own_mice.text(rows["gained"].first_document)
    assert topic_of(rows["gained"].first_sentence.lower()) == "office"


def test_uses_within_a_year_are_in_order_of_date(own_mice):
    texts = {
        "a": ("1899-12-31", "The violin and the drum played a tune near the choir."),
        "b": ("1899-02-13", "A violin with a flute and a piano gave the concert."),
    }
    own_mice.add([{"id": name, "date": date, "text": text} for name, (date, text) in texts.items()])
    own_mice.train(periods=invented.PERIODS, **invented.QUICK)
    assert own_mice.senses("violin")[0].first_document == "b"
    assert own_mice.sense_uses("violin", period="1899")["document"] == ["b", "a"]


def test_a_label_prefers_words_to_numbers():
    words = ["39436", "4.13", "fix", "report", "crash", "patch", "test"]
    found = pl.DataFrame({"sense": 1, "book": range(8), "row": range(8)})
    near = pl.DataFrame({"use": range(8)}).join(pl.DataFrame({"word": words}), how="cross")
    vocabulary = pl.DataFrame({"word": [*words, "the"], "count": [8, 8, *[50] * 5, 10**6]})
    assert labels(found, near, vocabulary) == {1: "crash, fix, patch, report, test"}


def test_the_heads_name_the_group_that_alone_uses_a_word(own_mice, run):
    speeches = invented.speeches(seed=2, years=range(1901, 2000, 2))
    own_mice.add([speech | {"side": "old" if speech["year"] < 1950 else "young"} for speech in speeches])
    _, out, _ = run("changes", own_mice.folder, "side=old", "side=young")
    for shown in (out, repr(own_mice.changes("side=old", "side=young"))):
        assert "tanker" in shown.split("only, in side=young")[1].split("only, in side=old")[0]
        assert "New words" not in shown
