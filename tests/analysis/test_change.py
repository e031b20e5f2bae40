from dataclasses import replace

import invented
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from topics import every_use, invent

from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.scan import scan
from wordtide.embed.train import train
from wordtide.embed.vectors import Vectors
from wordtide.languages import language_for
from wordtide.settings import Training
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.method import METHOD
from wordtide.statistics.size import ChangeSize


def changes(text, **options):
    return scan(*text.evidence(**options))[0]


def flagged(table):
    return table.filter("changed")["word"].to_list()


def row(table, word):
    return table.row(by_predicate=pl.col("word") == word, named=True)


def test_a_planted_word_comes_first_with_trained_vectors_and_its_donor_is_lost():
    text = invent().merged("a_0", "b_0")
    table = changes(replace(text, vectors=train(invent().stream, Training(epochs=5, dim=32, sample=0))))
    assert table["word"][0] == "a_0"
    assert flagged(table) == ["a_0"]
    assert 0 < table["low"][0] < table["score"][0] < table["high"][0]
    assert table["count_from"][0] == np.count_nonzero(np.split(text.stream.ids, 2)[0] == 0)
    lost = row(table, "b_0")
    assert (lost["kind"], lost["score"], lost["changed"], lost["units_to"]) == ("lost", None, False, 0)


@pytest.mark.parametrize("sizes", [(20, 20), (5, 50)])
def test_with_nothing_to_find_nothing_is_found_and_scores_are_unbiased(sizes):
    results = [scan(*invent(sizes, 100, seed=seed).evidence()) for seed in range(10)]
    table = pl.concat(table for table, _ in results)
    assert sum(table["q"].min() <= 0.05 for table, _ in results) <= 1
    assert "none changed" in " ".join(map(str, results[0][1]))
    assert abs(table["score"].mean()) < 0.01
    assert 0.93 <= ((table["low"] <= 0) & (table["high"] >= 0)).mean() <= 0.99


def test_the_drift_of_all_words_is_not_a_finding():
    table = changes(invent((40, 40), drift=0.7).merged("a_0", "b_0"))
    assert table["word"][0] == "a_0"
    assert len(flagged(table)) <= 0.03 * len(table)


def test_a_larger_new_sense_scores_higher():
    text = invent()
    more = text.merged("a_0", "b_0").merged("a_0", "b_1").merged("a_0", "b_2").merged("c_0", "d_0")
    table = changes(more)
    assert row(table, "a_0")["score"] > row(table, "c_0")["score"] > row(table, "e_0")["high"]


@pytest.mark.parametrize(("sizes", "books_each"), [((20, 20), 1), ((10, 10), 5), ((4, 4), 1)])
def test_one_author_never_suffices(sizes, books_each):
    text = invent(sizes, 600 // books_each, books_each)
    last = np.arange(len(text.periods)) >= len(text.periods) - books_each
    for donor in range(10):
        text = text.merged("a_0", f"b_{donor}", where=last)
    assert not row(changes(text), "a_0")["changed"]


def test_authors_may_be_on_both_sides():
    text = replace(invent((20,), books_each=2), periods=np.tile([0, 1], 20))
    assert abs(changes(text)["score"].mean()) < 0.005
    assert flagged(changes(text.merged("a_0", "b_0"))) == ["a_0"]


def test_two_long_texts_are_compared_by_blocks():
    table, notes = scan(*invent((1, 1), 5000).merged("a_0", "b_0").evidence())
    assert table["word"][0] == "a_0"
    assert notes[0].name == "block"


def test_a_word_is_new_though_one_early_author_knew_it():
    text = invent((60, 20))
    early = (text.periods == 0) & (np.arange(80) > 0)
    new = row(changes(text.merged("a_0", "a_1", where=early)), "a_1")
    assert (new["kind"], new["units_from"], new["score"]) == ("new", 1, None)


def test_scan_dates_each_change():
    text = invent((12,) * 5).merged("a_0", "b_0", onset=2).merged("c_0", "d_0", onset=4)
    table, _ = scan(*text.evidence())
    turned = dict(table.drop_nulls("turned").select("word", "turned").iter_rows())
    assert turned == {"a_0": "p2", "b_0": "p2", "c_0": "p4", "d_0": "p4"}


def test_the_same_seed_gives_the_same_table():
    text = invent((150, 150), 40)
    assert_frame_equal(changes(text, seed=3), changes(text, seed=3), check_exact=True)


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(
    st.lists(st.integers(1, 9), min_size=2, max_size=4),
    st.integers(1, 60),
    st.sampled_from([1, 2, 360]),
    st.booleans(),
)
def test_degenerate_texts_give_a_sound_table(sizes, sentences, vocabulary, strangers):
    text = invent(sizes, sentences)
    ids = text.stream.ids % vocabulary
    text = replace(text, stream=replace(text.stream, ids=ids, counts=np.bincount(ids, minlength=360)))
    if strangers:
        text = replace(text, vectors=Vectors(["other"], np.ones((1, 3), np.float32)))
    table, notes = scan(*text.evidence())
    scored = table.drop_nulls("score")
    assert notes
    assert (
        (scored["low"] <= scored["score"]) & (scored["score"] <= scored["high"]) & (scored["high"] <= 1)
    ).all()
    assert table["q"].is_between(0, 1).all()


def test_uses_of_one_sense_have_like_contexts():
    text = invent().merged("a_0", "b_0")
    positions = np.flatnonzero(text.stream.ids == 0)
    own = invent().stream.ids[positions] == 0
    contexts = Contexts(*text.evidence(), METHOD.subject).of(positions)
    assert np.mean((contexts @ contexts[own].mean(0) > contexts @ contexts[~own].mean(0)) == own) > 0.98


@pytest.mark.parametrize(
    ("code", "capitals", "kinds", "note"),
    [
        ("en", 1, "word word name number number number number word word", ""),
        (
            "en",
            0,
            "word word word number number word number word word",
            "no word is usually written with a capital",
        ),
        ("de", 1, "word word word number number number word word word", "capitalises every noun"),
    ],
)
def test_names_and_numbers(code, capitals, kinds, note):
    stream = replace(
        invent((1, 1), 1).stream,
        words=["the", "i", "paris", "1848", "l848", "xiv", "twenty-first", "mix", "tension"],
        counts=np.array([100, 9, 9, 9, 9, 9, 9, 9, 9]),
        capitalised=capitals * np.array([0, 1, 1, 0, 0, 1, 0, 0, 0.3], np.float32),
    )
    found, notes = word_kinds(stream, language_for(code))
    assert found.to_list() == kinds.split()
    assert note in "".join(notes)


def test_words_that_merely_stand_next_to_a_changed_word_are_no_findings(mice):
    assert [found.word for found in mice.changes() if found.changed] == ["mouse"]


def test_a_sure_but_trifling_move_is_no_finding(study):
    study.add(invented.speeches(turn=1930), language="en")
    study.train(every=10, **invented.QUICK)
    assert flagged(study.changes(all=True).frame) == ["mouse"]
    assert study.timeline("burrow", "mouse").frame.filter("change_point")["word"].to_list() == ["mouse"]


def test_the_commonest_new_word_comes_first():
    text = invent()
    for donor in ("e_11", "f_12", "g_13", "h_14"):
        text = text.merged("b_0", donor)
    early = text.periods == 0
    text = text.merged("d_11", "a_0", where=early).merged("c_15", "b_0", where=early)
    assert changes(text).filter(kind="new")["word"].to_list() == ["b_0", "a_0"]


def test_authors_with_subjects_of_their_own_hardly_bias_the_score():
    text = invent((16,), 400)
    ids = text.stream.ids.reshape(16, 400, -1).copy()
    rng = np.random.default_rng(0)
    # Each author drops the words of one topic into sentences of all topics.
    ids[:, :, :3] = rng.integers(12, size=(16, 1, 1)) * 30 + rng.integers(30, size=(16, 400, 3))
    text = replace(text, stream=replace(text.stream, ids=ids.ravel()))
    means = []
    for _ in range(12):
        sides = (rng.permutation(16) < 4).astype(np.int64)
        series, vectors = replace(text, periods=sides).evidence(unit="author")
        size, runs = ChangeSize(series, vectors, series.units()), every_use(series)
        means.append(size.sizes(runs, discounted=False)["score"].mean())
    assert abs(np.mean(means)) < 0.06


def test_sparing_the_size_of_hopeless_words_changes_no_finding():
    evidence = invent((40, 40), drift=0.3).merged("a_0", "b_0").evidence()
    whole, quick = (scan(*evidence, only_findings=only).table for only in (False, True))
    assert flagged(whole) and quick.filter("changed").equals(whole.filter("changed"))
    assert quick["score"].count() < whole["score"].count()
