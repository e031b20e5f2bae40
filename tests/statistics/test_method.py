"""Each part of the method has a corpus on which it is needed. Without that part, its test fails."""

import re
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

import numpy as np
import polars as pl
from topics import TOPIC_WORDS, TOPICS, every_use, invent

from wordtide.analysis.changes.scan import scan
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.drift import Drift
from wordtide.statistics.method import METHOD
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize

WORDS = TOPICS * TOPIC_WORDS


def moved(text):
    return scan(*text.evidence()).table.filter(pl.col("q") <= 0.05)["word"].to_list()


def test_moves_that_whole_families_of_words_share_do_not_hide_one_words_own():
    def each_subject_takes_in_the_next(ids):
        mixed = np.random.default_rng(0).random(ids.shape) < 0.4
        ids[mixed] = (ids[mixed] + TOPIC_WORDS) % WORDS

    text = invent((30, 30)).rewritten(each_subject_takes_in_the_next)
    assert moved(text.merged("c_0", "h_0")) == ["c_0", "h_0"]


def test_a_subject_that_a_whole_period_takes_up_does_not_enlarge_every_score():
    def add_subject(ids, topic):
        words = np.random.default_rng(0).integers(TOPIC_WORDS, size=ids[:, :, ::3].shape)
        ids[:, :, ::3] = topic * TOPIC_WORDS + words

    text = (
        invent().rewritten(partial(add_subject, topic=0), period=0).rewritten(partial(add_subject, topic=1))
    )
    series, vectors = text.evidence()
    size, runs = ChangeSize(series, vectors, series.units()), every_use(series)
    assert size.sizes(runs, discounted=False)["score"].median() < 0.05


def test_where_every_word_drifts_its_own_way_only_the_outstanding_one_is_found():
    def new_companions(ids):
        rng = np.random.default_rng(0)
        companions = rng.integers(WORDS, size=WORDS)
        ids[:, :, 1::2] = companions[ids[:, :, ::2]]

    found = moved(invent((40, 40)).rewritten(new_companions))
    assert len(found) <= 0.03 * WORDS


def test_a_host_of_rare_words_does_not_bury_a_change_in_a_common_one():
    series, vectors = invent().merged("a_0", "b_0").evidence()
    stream, rare = series.stream, [f"rare{chr(256 + number)}" for number in range(1000)]
    places = np.random.default_rng(0).choice(len(stream.ids), 8 * len(rare), replace=False)
    stream.ids[places] = WORDS + np.arange(len(places)) % len(rare)
    stream = replace(stream, words=stream.words + rare, capitalised=np.zeros(WORDS + len(rare), np.float32))
    weighted, equal = (
        scan(replace(series, stream=stream.recounted(), method=method), vectors).table.filter("changed")
        for method in (METHOD, replace(METHOD, ample_units=1))
    )
    assert weighted["word"].to_list() == ["a_0"]
    assert weighted["q"][0] < equal["q"][0] / 2


def test_the_search_for_the_best_cut_is_paid_for():
    series, vectors = invent((6,) * 12, 100).evidence()
    cuts = best_cuts(ChangeTest(series, vectors), every_use(series), 12, 100)
    sampling_alone = replace(METHOD, least_drift=0, band=10**6, fewest_peers=10**6)
    cuts = cuts.with_columns(kind=pl.lit("word"))
    p = Drift(cuts, sampling_alone).tested(cuts, are_peers=True)["p"]
    assert (cuts["chance"] < 0.1).mean() > 0.1
    assert (p < 0.1).mean() <= 0.1


def test_the_manual_gives_every_setting_its_value():
    page = (Path(__file__).parents[2] / "docs" / "method.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`[^|]+`) \| ([\d., ]+) \|", page.partition("## The settings")[2], re.MULTILINE)
    shown = {
        name: float(value)
        for names, values in rows
        for name, value in zip(re.findall(r"`(.+?)`", names), values.split(","), strict=True)
    }
    assert {name: attrgetter(name)(METHOD) for name in shown} == shown
    assert {name.partition(".")[0] for name in shown} == set(vars(METHOD))
