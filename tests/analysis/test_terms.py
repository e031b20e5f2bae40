"""Concepts and phrases wherever a word is taken."""

import random

import invented
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wordtide import Study
from wordtide.analysis.changes.evidence import evidence
from wordtide.analysis.changes.term_tests import further_q
from wordtide.analysis.changes.terms import Compound, Reading

FARM, OFFICE = (set(invented.TOPICS[topic].split()) for topic in ("farm", "office"))


def rewritten(row, rng):
    """The mouse becomes a phrase whose words also occur apart. So does the gull, which keeps to the sea."""
    words = []
    for word in row["text"].lower().replace(".", " .").split():
        words.append({"mouse": "grey runner", "gull": "white bird", "tanker": "oil boat"}.get(word, word))
        if word in ("song", "judge"):
            words.append(rng.choice(["grey", "runner", "white", "bird"]))
    if row["year"] == 1900:
        words.insert(3, "runnerkin")
    sentences = " ".join(words).split(" .")
    return row | {"text": " ".join(f"{sentence.strip().capitalize()}." for sentence in sentences if sentence)}


@pytest.fixture(scope="module")
def runners(tmp_path_factory):
    study, rng = Study(tmp_path_factory.mktemp("runners") / "study", jobs=1), random.Random(0)
    study.add([rewritten(row, rng) for row in invented.speeches()], language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


@pytest.mark.parametrize("query", ["grey runner", "grey runner|runner*|hay", "white bird|runnerkin"])
def test_each_use_in_the_postings_becomes_one_token(runners, query):
    inquiry = runners.inquiry
    series, _ = evidence(inquiry, inquiry.periods.ample, None)
    compound = Compound.of(inquiry.texts, query)
    reading = Reading.of(series, [compound])
    stream = reading.series.stream
    places = np.flatnonzero(stream.ids == reading.ids[0])
    assert (
        np.bincount(reading.series.periods[reading.series.documents_at(places)]).tolist()
        == runners.frequency(query)["count"]
    )
    members = compound.uses["member"]
    removed = members.str.contains(" ").sum() - (members == "runnerkin").sum()
    assert len(stream.ids) == len(series.stream.ids) - removed == stream.sentence_starts[-1]


def test_the_test_takes_phrases_and_concepts(runners):
    asked = ["grey runner", "white bird", "grey runner|hay", "ship|sail", "oil boat"]
    rows = {row.word: row for row in runners.changes(words=asked)}
    assert [rows[word].changed for word in asked] == [True, False, True, False, False]
    moved = rows["grey runner"]
    assert moved.low > 0.3 and moved.why == "usage"
    assert [moved.count_from, moved.count_to] == runners.frequency("grey runner")["count"]
    assert set(moved.gained.split(", ")) <= OFFICE and set(moved.lost.split(", ")) <= FARM
    assert rows["oil boat"].kind == "new"


def test_a_phrase_scores_as_the_word_that_it_replaced(runners, mice):
    """Were its own words its context, the two sides would have those in common."""
    word, phrase = mice.timeline("mouse", every=25), runners.timeline("grey runner", every=25)
    assert phrase["change_point"] == word["change_point"] == [False, False, True, False]
    assert phrase["score"] == pytest.approx(word["score"], abs=0.08)


def test_a_line_does_not_depend_on_what_else_is_asked(runners):
    together = runners.timeline("grey", "grey runner", "grey|white").frame
    for word in ("grey", "grey runner", "grey|white"):
        assert runners.timeline(word).frame.equals(together.filter(word=word))


def test_a_phrase_against_a_list(runners, run):
    rows = runners.timeline("grey runner", against=["barn|hay", "screen", "white bird"], every=25).frame
    assert rows.unique("other", maintain_order=True)["trend"].to_list()[:2] == ["fell", "rose"]
    status, _, error = run("timeline", runners.folder, "barn|hay", "--against", "screen", "hay")
    assert status == 1 and 'both take in "hay"' in error


def test_neighbours_and_the_map_take_them_too(runners):
    early, late = runners.neighbours("grey runner", top=5).frame.partition_by("period")
    assert set(early["neighbour"]) <= FARM and set(late["neighbour"]) <= OFFICE
    assert set(runners.neighbours("barn|hay", top=5)["neighbour"]) <= FARM - {"barn", "hay"}
    assert runners.map("grey runner")["period"][:2] == invented.PERIODS


def test_a_concept_of_dropped_stop_words_says_so(own_mice):
    own_mice.train(drop_stop_words=True)
    result = own_mice.timeline("the mouse", "the|of")
    assert set(result["word"]) == {"the mouse"} and "stop word" in result.warnings[0].problem


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=30), st.floats(1e-6, 1))
def test_a_further_q_is_about_that_of_the_whole_family(others, p):
    exact = stats.false_discovery_control([*others, p])[-1]
    found = further_q(p, stats.false_discovery_control(others), len(others))
    assert found >= exact * len(others) / (len(others) + 1) - 1e-12
    if p >= max(others):
        assert found == pytest.approx(exact)
