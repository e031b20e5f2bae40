import numpy as np
import pytest
from topics import invent

from wordtide.analysis.changes.timeline import Timelines, pair_timeline
from wordtide.errors import SettingError


@pytest.fixture(scope="module")
def text():
    return invent((12,) * 6)


def follow(text, *words):
    return Timelines(*text.evidence()).of(words)


def test_the_score_rises_at_the_change_point(text):
    table, _ = follow(text.merged("a_0", "b_0", onset=3), "c_0", "a_0")
    steady, planted = table.partition_by("word")
    assert table.filter("change_point").select("word", "period").rows() == [("a_0", "p3")]
    assert planted["low"][3:].min() > planted["high"][:3].max()
    assert steady["score"].abs().max() < 0.05


def test_a_sense_that_comes_and_goes_has_two_change_points(text):
    where = np.isin(text.periods, [2, 3])
    table, _ = follow(text.merged("a_0", "b_0", where=where).merged("a_0", "b_1", where=where), "a_0")
    assert table.filter("change_point")["period"].to_list() == ["p2", "p4"]


def test_periods_without_the_word_are_blank(text):
    table, notes = follow(text.merged("a_0", "b_0", where=text.periods < 2), "b_0", "absent")
    assert table["score"].is_null().to_list() == [True] * 2 + [False] * 4 + [True] * 6
    assert "absent" in notes[-1]


def test_a_pair_grows_alike_when_one_takes_the_others_topic(text):
    table, _ = pair_timeline(*text.merged("a_0", "b_0", onset=3).evidence(), ["b_1"], "a_0")
    assert table["low"][3:].min() > table["high"][:3].max()
    assert pair_timeline(*text.evidence(), ["a_0"], "a_1")[0]["similarity"].min() > 0.9


def test_a_pair_needs_two_words(text):
    with pytest.raises(SettingError, match="two different words"):
        pair_timeline(*text.evidence(), ["a_0"], "a_0")
