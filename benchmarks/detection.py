"""Measure how well changes are told from noise, beside the Procrustes baseline.

python benchmarks/detection.py DATA STUDIES [null planted drift dating limits latin cost] [--seed N] [--runs N]

DATA holds greek-books, un-debates and latin. Studies are made in STUDIES on first use.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import stats
from threadpoolctl import threadpool_limits

from wordtide import Study
from wordtide.analysis.changes.families import word_families
from wordtide.analysis.changes.scan import scan
from wordtide.analysis.changes.series import Series
from wordtide.analysis.units import choose_units
from wordtide.analysis.vectors import procrustes
from wordtide.corpus.stream import Stream
from wordtide.embed.models import Model, adapted
from wordtide.embed.train import train
from wordtide.embed.vectors import Vectors
from wordtide.evaluate.controls import random_split
from wordtide.evaluate.planting import Planted, document_counts, document_of_tokens, draw_pairs, plant
from wordtide.settings import Training
from wordtide.statistics.method import METHOD
from wordtide.statistics.text import Families

PAIRS = 100
SELECTIONS = {
    "demo": ("demo", ["1790-1899", "1946-"]),
    "greek": ("greek-books", ["2015-2019"]),
    "greek-decades": ("greek-books", ["1980-2009", "2010-2019"]),
    "un": ("un-debates", ["1960s", "1990s"]),
    "un-series": ("un-debates", [f"{year}-{year + 4}" for year in range(1970, 2010, 5)]),
    "latin": ("latin", ["1000BC-1BC", "1-"]),
}


@dataclass(frozen=True)
class Trial:
    series: Series
    seed: int

    @cached_property
    def vectors(self) -> Vectors:
        return self.trained(np.ones(len(self.series.periods), bool))

    @cached_property
    def families(self) -> Families | None:
        return None if self.series.language.code == "la" else word_families(self.series)  # Those are lemmas.

    def trained(self, documents: NDArray[np.bool_]) -> Vectors:
        text = narrowed(self.series.stream, documents)
        return train(text, adapted(Training(seed=self.seed), len(text.ids)))

    def changes(self, periods: NDArray[np.int64] | None = None) -> pl.DataFrame:
        periods = self.series.periods if periods is None else periods
        labels = [str(period) for period in range(periods.max() + 1)]
        series = replace(self.series, periods=periods, labels=labels, seed=self.seed)
        return scan(series, self.vectors, families=self.families).table

    def baseline(self) -> dict[str, float]:
        """The cosine distance after Procrustes alignment of the first and last periods, largest first."""
        if arguments.no_baseline:
            return {}
        numbers = self.series.periods
        ends = (Model("", [self.trained(numbers == period)]) for period in (0, numbers.max()))
        return dict(sorted(procrustes.distances(*ends).items(), key=lambda item: -item[1]))


def narrowed(stream: Stream, documents: NDArray[np.bool_]) -> Stream:
    """The text of some documents, with its own vocabulary in order of frequency."""
    inside = documents[document_of_tokens(stream)]
    counts = np.bincount(stream.ids[inside], minlength=len(stream.words))
    order = np.argsort(-counts, kind="stable")
    kept = order[counts[order] >= Training().min_count]
    inside &= (counts >= Training().min_count)[stream.ids]
    return replace(
        stream,
        words=[stream.words[word] for word in kept],
        counts=counts[kept],
        capitalised=stream.capitalised[kept],
        capitals=stream.capitals[inside],
        ids=np.argsort(order).astype(np.int32)[stream.ids[inside]],
        sentence_starts=np.append(0, inside.cumsum())[stream.sentence_starts],
    )


@cache
def load(name: str) -> Series:
    corpus, selections = SELECTIONS[name]
    study, source = Study(arguments.studies / corpus, jobs=1), arguments.data / corpus
    if not study.folder.exists() and corpus == "demo":
        Study.demo(study.folder, jobs=1)
    elif not study.folder.exists():
        tables = sorted(source.glob("**/metadata.*"))
        texts = [*source.glob("*/text"), *source.glob("TXT"), *source.glob("lemmas")]
        study.add(*texts, metadata=tables, as_is=corpus == "latin")
    return Series.of(study.inquiry, [study.inquiry.periods.named(period) for period in selections], None)


def runs() -> Iterator[tuple[int, np.random.Generator]]:
    for seed in range(arguments.seed, arguments.seed + arguments.runs):
        yield seed, np.random.default_rng(seed)


def dealt(series: Series, ratio: int, rng: np.random.Generator, column: str | None) -> NDArray[np.int64]:
    """A random split of whole authors or documents, with `ratio` times as many on the first side."""
    units = choose_units(series.documents, np.arange(len(series.periods)) % 2, column)
    return random_split(series.documents, units, units.of_document % (ratio + 1) == ratio, rng)


def planted(series: Series, seed: int, rng: np.random.Generator) -> tuple[Trial, Planted, NDArray[np.int64]]:
    """Words with 200 to 2,000 uses in 50 or more documents gain a sense, from a random period on."""
    stream = series.stream
    eligible = (stream.counts >= 200) & (stream.counts <= 2000) & (document_counts(stream) >= 50)
    onsets = rng.integers(1, series.periods.max() + 1, PAIRS)
    truth = plant(stream, draw_pairs(stream, eligible, PAIRS, rng), series.periods, onsets)
    return Trial(replace(series, stream=truth.stream), seed), truth, onsets


def precision(order: list[str], truth: Planted) -> float:
    ranks = np.flatnonzero(np.isin(order, truth.receivers)) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / PAIRS)


def near_top(order: list[str], truth: Planted) -> float:
    return len(set(order[: len(order) // 20]) & set(truth.receivers)) / PAIRS


def null() -> None:
    for name, splits in (("demo", 20), ("un", 6), ("greek", 6)):
        trial, rng = Trial(load(name), arguments.seed), np.random.default_rng(arguments.seed)
        for ratio in (1, 10):
            # Dealing documents, with the author still the unit, puts authors on both sides.
            columns = ["author", "id"] if trial.series.documents["author"].count() else ["id"] * 2
            tables = [trial.changes(dealt(trial.series, ratio, rng, columns[n % 2])) for n in range(splits)]
            alarms = sum(table["changed"].any() for table in tables)
            arrived = sum(table["score"].has_nulls() for table in tables)
            scores = pl.concat(tables).drop_nulls("score")
            covered = ((scores["low"] <= 0) & (scores["high"] >= 0)).mean()
            print(
                f"null, {name} 1:{ratio}: {alarms} of {splits} splits with a changed word, {arrived} with "
                f"a new or lost one; mean score {scores['score'].mean():.3f}; 0 in interval {covered:.1%}"
            )


def planted_in_halves() -> None:
    for ratio in (1, 10):
        for seed, rng in runs():
            series = replace(load("greek"), periods=dealt(load("greek"), ratio, rng, "id"))
            trial, truth, _ = planted(series, seed, rng)
            table = trial.changes()
            flags = table.filter("changed")["word"].is_in(truth.receivers)
            print(
                f"planted, Greek 1:{ratio}, seed {seed}: AP {precision(table['word'].to_list(), truth):.2f} "
                f"(Procrustes {precision(list(trial.baseline()), truth):.2f}); "
                f"{flags.sum()} of {PAIRS} flagged, {(~flags).sum()} false flags"
            )


def drift() -> None:
    for seed, rng in runs():
        trial, truth, _ = planted(load("un"), seed, rng)
        table = trial.changes().drop_nulls("score")
        print(
            f"drift, UN, seed {seed}: in the top 5% {near_top(table['word'].to_list(), truth):.0%} "
            f"(Procrustes {near_top(list(trial.baseline()), truth):.0%}); "
            f"{table['changed'].mean():.1%} changed"
        )


def dating() -> None:
    for seed, rng in runs():
        trial, truth, onsets = planted(load("un-series"), seed, rng)
        table = trial.changes().drop_nulls("score")
        turned = dict(table.filter("changed").select("word", pl.col("turned").cast(int)).iter_rows())
        errors = np.abs([turned.get(word, np.inf) for word in truth.receivers] - onsets)
        print(
            f"dating, UN by 5 years, seed {seed}: found {np.isfinite(errors).mean():.0%}, within one period "
            f"{(errors <= 1).mean():.0%}, exact {(errors == 0).mean():.0%}; "
            f"{table['changed'].mean():.1%} changed"
        )


def limits() -> None:
    """What it costs to read only some of a common word's units."""
    for seed, rng in runs():
        trial, truth, _ = planted(load("un-series"), seed, rng)
        for method in (METHOD, replace(METHOD, most_units_again=4 * METHOD.most_units_again)):
            start = time.process_time()
            table = scan(replace(trial.series, method=method), trial.vectors).table.filter("changed")
            print(
                f"limits, UN by 5 years, {method.most_units_again} units a side: {len(table)} findings, "
                f"{table['word'].is_in(truth.receivers).sum()} of {PAIRS} planted; {time.process_time() - start:.0f} s"
            )


def latin() -> None:
    lines = (arguments.data / "latin" / "gold-graded.txt").read_text(encoding="utf-8").splitlines()
    gold = {word: float(score) for word, score in map(str.split, lines)}

    def agreement(scores: dict[str, float]) -> float:
        pairs = [(scores[word], gold[word]) for word in gold if word in scores]
        return stats.spearmanr(pairs).statistic if pairs else np.nan

    results = []
    for seed in range(arguments.seed, arguments.seed + 5):
        trial = Trial(load("latin"), seed)
        scores = dict(trial.changes().drop_nulls("score").select("word", "score").iter_rows())
        results.append((agreement(scores), agreement(trial.baseline())))
    print("latin, mean of 5 seeds: Spearman {:.2f} (Procrustes {:.2f})".format(*np.mean(results, 0)))


def cost() -> None:
    """Also lists the first words of each kind, to be read."""
    for name in ("demo", "un", "greek-decades"):
        trial, start = Trial(load(name), arguments.seed), time.process_time()
        words, middle = len(trial.vectors.words), time.process_time()
        table = trial.changes()
        seconds = f"training {middle - start:.1f} s, scoring {time.process_time() - middle:.1f} s"
        print(f"cost, {name}, {len(trial.series.stream.ids):,} tokens, {words:,} words: {seconds}")
        for (kind,), rows in table.group_by("kind", maintain_order=True):
            print(f"  {kind} ({rows['changed'].sum()} changed):", *rows["word"][:50])


if __name__ == "__main__":
    trials = {"planted": planted_in_halves} | {
        f.__name__: f for f in (null, drift, dating, limits, latin, cost)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("studies", type=Path)
    parser.add_argument("trials", nargs="*", default=list(trials))
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--no-baseline", action="store_true", help="spare the training for Procrustes")
    arguments = parser.parse_args()
    for chosen in arguments.trials:
        with threadpool_limits(1):  # Idle BLAS threads spin, and would count as CPU time.
            trials[chosen]()
