import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl
import pytest

from wordtide import Study, cache
from wordtide.analysis.inquiry import Inquiry
from wordtide.cache import Cache, code_version
from wordtide.embed import models
from wordtide.facts import Answer


def test_work_is_done_once_for_many_and_a_failure_is_tried_again(tmp_path):
    results, calls, release = Cache(tmp_path, ""), [], threading.Event()

    def make():
        calls.append(release.wait())
        return len(calls)

    def interrupted():
        raise KeyboardInterrupt

    results.start("name", "key", make, most=2)
    with ThreadPoolExecutor(4) as pool:
        answers = [pool.submit(results.remember, "name", "key", make) for _ in range(4)]
        release.set()
    assert [answer.result() for answer in answers] == [1] * 4
    with pytest.raises(KeyboardInterrupt):
        results.remember("name", "other", interrupted)
    assert results.remember("name", "other", lambda: 2) == 2
    results.remember("name", "third", int, most=2)
    assert results.remember("name", "key", make) == 2


def test_an_answer_comes_back_from_disk_unless_its_file_is_damaged(tmp_path):
    first, second = (Answer(pl.DataFrame({"n": [n, None]}), [f"note {n}"]) for n in (1, 2))
    Cache(tmp_path, "").answer("name", (), lambda: first)
    table, notes = Cache(tmp_path, "").answer("name", (), lambda: second)
    assert table.equals(first.table) and notes == first.notes
    next(tmp_path.iterdir()).write_bytes(b"PAR1")
    assert Cache(tmp_path, "").answer("name", (), lambda: second).notes == second.notes


def test_the_version_follows_the_source_and_the_libraries_that_it_imports(tmp_path, monkeypatch):
    source, installed = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    monkeypatch.syspath_prepend(installed)
    versions = []
    for text, library in [("1", "stemmer-1"), ("1", "unrelated-1"), ("1", "stemmer-2"), ("2", "unrelated-2")]:
        (source / "words.py").write_text(f"from stemmer.rules import stem\nLIMIT = {text}")
        (installed / f"{library}.dist-info").mkdir(parents=True)
        versions.append(code_version.__wrapped__(source))
    assert versions[0] == versions[1] and len(set(versions)) == 3


def test_every_setting_is_in_the_key(mice):
    inquiry, plan = mice.inquiry, mice.inquiry.plan
    plans = [
        plan,
        replace(plan, within="1950-"),
        replace(plan, wording=replace(plan.wording, lemmas=True)),
        replace(plan, training=replace(plan.training, seed=7)),
    ]
    caches = [Inquiry(inquiry.corpus, each, inquiry.executor).results for each in plans]
    assert len({results.path("name", (), "") for results in caches}) == len(plans)


def test_an_upgrade_renews_results_and_retrains_only_if_the_trainer_changed(own_mice, monkeypatch):
    def files():
        study = Study(own_mice.folder)
        study.changes(measure="procrustes")
        return [len(list(study.folder.glob(kind))) for kind in ("cache/*/procrustes-*", "models/*")]

    results, trained = files()
    monkeypatch.setattr(cache, "code_version", lambda: "upgraded")
    assert files() == [results + 1, trained]
    monkeypatch.setattr(cache, "code_version", lambda: "another trainer")
    monkeypatch.setattr(models, "code_version", lambda _: "another trainer")
    renewed = files()
    assert renewed[0] == results + 2 and renewed[1] > trained
