"""The parts that keep a long series cheap, against plain answers."""

import shutil
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from topics import invent

from wordtide import Study
from wordtide.analysis.changes.scan import scan
from wordtide.corpus import texts
from wordtide.corpus.corpus import Corpus
from wordtide.jobs import Executor
from wordtide.jobs.sharing import map_jobs
from wordtide.statistics import index as indexing
from wordtide.statistics.change_points import _step_fit
from wordtide.statistics.new_words import _fisher
from wordtide.statistics.sampling import EVERY_USE
from wordtide.statistics.units import units_by_cut


def test_the_index_lists_each_use_once_under_its_author_and_period(monkeypatch):
    monkeypatch.setattr(indexing, "WORDS_AT_ONCE", 50)
    monkeypatch.setattr(indexing, "INDEXED_AT_ONCE", 700)
    text = replace(invent((6,), 5, books_each=4), periods=np.tile([2, 0, 1, 0], 6))
    evidence, _ = text.evidence(unit="author")
    index, document = indexing.Index.of(evidence, evidence.units()), np.arange(len(text.stream.ids)) // 40
    keys = list(zip(text.stream.ids, document // 4, text.periods[document], strict=True))
    found = {}
    for chunk in index.chunks(np.arange(len(text.stream.words)), EVERY_USE):
        runs = index.listed(chunk).runs(EVERY_USE)
        for word, author, period, first, count in zip(
            runs.word, runs.book, runs.period, runs.first, runs.count, strict=True
        ):
            key = chunk[word], author, period
            assert {keys[position] for position in runs.positions[first : first + count]} == {key}
            found[key] = count
    assert found == Counter(keys)


def test_units_are_counted_on_both_sides_of_every_cut():
    units, periods = np.random.default_rng(0).integers([[30], [9]], size=(2, 50))
    expected = [[len(set(units[periods < cut])), len(set(units[periods >= cut]))] for cut in range(1, 12)]
    assert units_by_cut(units, periods, 12).T.tolist() == expected


def test_the_tails_for_new_words_are_those_of_scipy():
    rng = np.random.default_rng(0)
    units, odds = rng.integers(1, 300, (2, 40)), rng.uniform(1, 5, 40)
    hits = rng.integers(units + 1)
    expected = stats.nchypergeom_fisher.sf(hits[0] - 1, units.sum(0), units[0], hits.sum(0), odds)
    assert _fisher(*hits, *units, odds) == pytest.approx(expected, abs=1e-8)


def test_the_fit_of_a_step_is_that_of_least_squares():
    rng = np.random.default_rng(0)
    vectors, weights = rng.normal(size=(1, 30, 4)).astype("f"), rng.uniform(1, 2, (1, 30)).astype("f")
    periods, fit = rng.choice([0, 1, 4, 5, 8], (1, 30)), np.zeros((1, 8))
    _step_fit(vectors, weights, periods, fit)
    root, time = np.sqrt(weights.T, dtype=float), periods[0]

    def unexplained(*columns):
        return np.linalg.lstsq(np.column_stack([np.ones(30), *columns]) * root, vectors[0] * root)[1].sum()

    for cut in (1, 4, 5, 8):
        step = time >= cut
        gains = unexplained() - unexplained(step), unexplained(time) - unexplained(time, step)
        assert fit[0, cut - 1] == pytest.approx(sum(gains), rel=1e-4)


def test_any_number_of_jobs_gives_the_same_bytes(monkeypatch, tmp_path):
    monkeypatch.setattr(indexing, "WORDS_AT_ONCE", 40)
    evidence = invent((8,) * 4, 100).merged("a_0", "b_0", onset=2).evidence()
    table, _ = scan(*evidence, mapper=partial(map_jobs, Executor(3), tmp_path, "Testing"))
    assert_frame_equal(table, scan(*evidence).table, check_exact=True)


def test_a_cluster_works_on_shared_arrays_and_leaves_no_file(tmp_path):
    distributed = pytest.importorskip("distributed")
    numbers, parts = np.arange(10**6) * 2, [5, 999_999]
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        executor = Executor(cluster=cluster.scheduler_address)
        assert map_jobs(executor, tmp_path, "Taking", partial(np.take, numbers), parts) == [10, 1_999_998]
        assert cluster.scheduler.n_tasks == len(parts)
    assert not list(tmp_path.iterdir())


def test_the_tested_text_is_read_once_and_again_if_its_copy_is_damaged(mice, own_mice, monkeypatch):
    expected = mice.timeline("mouse", "screen").frame
    monkeypatch.setattr(texts, "STORED_FROM_TOKENS", 1)
    shutil.rmtree(own_mice.folder / "cache")
    own_mice.changes("side=left", "side=right")
    own_mice.changes()
    (stored,) = own_mice.folder.glob("cache/*/tested-*")
    with monkeypatch.context() as patch:
        patch.setattr(Corpus, "stream", lambda *_: pytest.fail("read again"))
        assert Study(own_mice.folder).timeline("mouse", "screen").frame.equals(expected)
    (stored / "ids.npy").write_bytes((stored / "ids.npy").read_bytes()[:5000])
    assert Study(own_mice.folder).timeline("mouse").frame.equals(expected.filter(word="mouse"))
