import numpy as np
import polars as pl
import pytest
from topics import invent

from wordtide.analysis.changes.baselines import Selected
from wordtide.analysis.changes.lines import Split
from wordtide.analysis.changes.pairs import pair_timeline
from wordtide.analysis.changes.sizes import Sizes
from wordtide.analysis.changes.timeline import Timelines, peer_turns
from wordtide.errors import SettingError
from wordtide.facts import Against, Lead, fact_in, facts_in, written
from wordtide.statistics.drift import Drift


@pytest.fixture(scope="module")
def text():
    return invent((12,) * 6)


def follow(text, *words, **options):
    series, vectors = text.evidence()
    periods = len(series.labels)
    drift = Drift(peer_turns(series, vectors, periods), series.method)
    return Timelines(series, vectors, drift, periods).of(words, **options)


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
    assert "absent" in str(notes[-1])


def test_a_thin_first_period_is_the_baseline_only_if_asked(text):
    rows = np.arange(len(text.periods))
    thin = text.merged("c_0", "a_0", where=(rows >= 3) & (text.periods == 0)).merged("a_0", "b_0", onset=3)
    (default, notes), (first, _) = follow(thin, "a_0"), follow(thin, "a_0", baseline="first")
    assert fact_in(notes, Against).baseline == "p1" and default["high"][1] == first["high"][0] == 0
    assert (default["high"] - default["low"])[-1] < (first["high"] - first["low"])[-1]


@pytest.mark.parametrize(("baseline", "far"), [("last", [0, 1, 2]), ([3, 4], [0, 1, 2]), ([1], [3, 4, 5])])
def test_the_baseline_can_be_chosen(text, baseline, far):
    wanted = baseline if baseline == "last" else Selected("some", np.isin(text.periods, baseline))
    table, _ = follow(text.merged("a_0", "b_0", onset=3), "a_0", baseline=wanted)
    assert np.flatnonzero(table["low"] > 0.005).tolist() == far


def test_no_change_point_falls_on_the_baseline(text):
    table, notes = follow(text.merged("a_0", "b_0", onset=5), "a_0", baseline="last")
    assert not table["change_point"].any()
    assert "turned in the baseline itself" in " ".join(written(notes))


def test_baselines_of_a_study(mice, run):
    periods = ["1950-1974", "1975-1999"]
    assert min(mice.timeline("mouse", periods=periods, baseline="1900-1930")["low"]) > 0.3
    assert max(mice.timeline("mouse", periods=periods, baseline=(1950, 1974))["score"]) < 0.05
    against_all = mice.timeline("mouse", every=25, baseline="all")
    assert min(against_all["low"]) > 0 and against_all["change_point"] == [False, False, True, False]
    assert "holds no text" in run("timeline", mice.folder, "mouse", "--baseline", "1700s")[2]
    assert (
        "first, last, all or a selection" in run("timeline", mice.folder, "mouse", "--baseline", "frist")[2]
    )


def test_a_pair_grows_alike_when_one_takes_the_others_topic(text):
    times = np.arange(6.0)
    table, _ = pair_timeline(
        Sizes(*text.merged("a_0", "b_0", onset=3).evidence()), ["b_1"], ["a_0", "c_0"], times=times
    )
    nearing, apart = table.partition_by("other")
    assert nearing["low"][3:].min() > nearing["high"][:3].max()
    assert (nearing["trend"][0], apart["trend"][0]) == ("rose", None)
    assert pair_timeline(Sizes(*text.evidence()), ["a_0"], ["a_1"])[0]["similarity"].min() > 0.9


def test_a_pair_needs_two_words(text):
    with pytest.raises(SettingError, match="two different words"):
        pair_timeline(Sizes(*text.evidence()), ["a_0"], ["a_0"])


@pytest.fixture(scope="module")
def parties():
    text = invent((24,) * 6, 200)
    return text, Split("party", ("red", "blue"), np.arange(len(text.periods)) % 2)


@pytest.mark.parametrize(
    ("onsets", "leads"),
    [((4, 2), [("blue", "red", "p2", "p4")]), ((2, 3), [("red", "blue", "p2", "p3")]), ((3, 3), [])],
)
def test_a_planted_leader_is_found(parties, onsets, leads):
    text, split = parties
    where = text.periods >= np.take(onsets, split.of_document)
    planted = text.merged("a_0", "b_0", where=where).merged("a_0", "b_1", where=where)
    table, notes = follow(planted, "a_0", "c_0", split=split)
    assert [(lead.leader, lead.follower, *lead.periods) for lead in facts_in(notes, Lead)] == leads
    assert table.filter("change_point")["period"].to_list() == [f"p{onset}" for onset in onsets]
    apart = table.filter(pl.col("gap_low") > 0.005)
    assert apart.select("word", "period").rows() == [
        ("a_0", f"p{n}") for n in range(min(onsets), max(onsets))
    ]


def test_groups_that_move_apart_have_no_leader(parties):
    text, split = parties
    red, blue = (split.of_document == group for group in (0, 1))
    planted = text.merged("a_0", "b_0", where=red & (text.periods >= 2)).merged(
        "a_0", "c_0", where=blue & (text.periods >= 4)
    )
    assert facts_in(follow(planted, "a_0", split=split)[1], Lead) == []


def test_where_nothing_differs_intervals_hold_zero_and_pairs_have_no_trend(parties):
    text, split = parties
    words = text.stream.words
    table, _ = follow(text, *words[::9], split=split)
    scores, gaps = table.filter(pl.col("low") < pl.col("high")), table.drop_nulls("gap")
    assert ((scores["low"] <= 0) & (scores["high"] >= 0)).mean() > 0.92
    assert ((gaps["gap_low"] <= 0) & (gaps["gap_high"] >= 0)).mean() > 0.92
    pairs, _ = pair_timeline(Sizes(*text.evidence()), words[:60:6], words[1:60:12], times=np.arange(6.0))
    assert pairs["trend"].count() == 0


def test_a_baseline_with_nothing_to_compare_is_blank(text):
    table, notes = follow(text.merged("a_0", "b_0", where=text.periods != 2), "b_0")
    assert table["score"].count() == 0 and "in two periods" in " ".join(written(notes))
