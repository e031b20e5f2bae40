"""A few words through a series of periods: how far they have moved, where they turned, how close they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.series import Series
from wordtide.embed.vectors import Vectors
from wordtide.errors import SettingError
from wordtide.facts import Answer, Note
from wordtide.statistics.arrays import Integers
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.drift import Drift
from wordtide.statistics.measures import is_sizeable, sides_of
from wordtide.statistics.repeats import repeated
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Index, Runs


class Timelines:
    """What does not depend on the word, such as the drift, is learnt once for the series."""

    def __init__(self, series: Series, vectors: Vectors) -> None:
        stream = series.stream
        self._series, self._kinds = series, word_kinds(stream, series.language)[0]
        self._units, self._tested = series.units(each_period=True), series.units()
        self._test, self._size = ChangeTest(series, vectors), ChangeSize(series, vectors, self._units)
        common = np.flatnonzero(stream.counts >= series.method.peer_uses)
        peers = np.sort(
            np.random.default_rng(series.seed).permutation(common)[: series.method.timeline_peers]
        )
        turns = self._turns(_distinct(series, self._tested, peers), peers, series.method.most_units)
        self._drift = Drift(turns, series.method)

    def of(self, words: Sequence[str]) -> Answer:
        """Each word's score in each period against its first with enough units, and its change points.

        A change point is the first period of the new use. A period with too few units has null figures.
        """
        labels, units, tested_by = self._series.labels, self._units, self._tested.name
        asked = _ids(self._series, words)
        runs = _distinct(self._series, units, asked)
        sizes = self._sizes(runs, len(asked))
        if tested_by != units.name or units.block_tokens != self._tested.block_tokens:
            runs = _distinct(self._series, self._tested, asked)
        turns = self._change_points(runs, asked)
        names = pl.Series([self._series.stream.words[word] for word in asked], dtype=pl.String)
        vocabulary = pl.DataFrame({"word": names, "id": np.arange(len(asked))})
        table = (
            pl.DataFrame({"word": list(words)}, {"word": pl.String})
            .join(vocabulary, on="word", how="left", maintain_order="left")
            .join(_periods(labels), how="cross", maintain_order="left_right")
            .join(sizes, on=["id", "at"], how="left", maintain_order="left")
            .join(turns.with_columns(change_point=True), on=["id", "at"], how="left", maintain_order="left")
            .select("word", "period", "score", "low", "high", pl.col("change_point").fill_null(False))
        )
        notes: list[Note] = [units.note]
        if tested_by != units.name:
            notes.append(
                f"That holds for the intervals. Change points join periods, and are tested by {tested_by}."
            )
        if scarce := [word for word in words if table.filter(word=word)["score"].count() < 2]:
            fewest = self._series.method.fewest_units
            notes.append(
                f"Too rare to follow: {', '.join(scarce)}. A period needs {fewest} units that use the word."
            )
        return Answer(table, [*notes, *self._series.notes])

    def _sizes(self, runs: Runs, words: int) -> pl.DataFrame:
        """`id`, `at` (the period), `score`, `low` and `high`."""
        periods = len(self._series.labels)
        ample = runs.tally(periods, words) >= self._series.method.fewest_units
        start, ids = ample.argmax(1), np.flatnonzero(ample.any(1))
        parts = [pl.DataFrame({"id": ids, "at": start[ids]}).with_columns(score=0.0, low=0.0, high=0.0)]
        for period in range(1, periods):
            pair = runs.take((runs.period == period) | (runs.period == start[runs.word]))
            sizes = self._size.sizes(replace(pair, period=(pair.period == period).astype(np.int64)))
            parts.append(sizes.with_columns(at=pl.lit(period, pl.Int64)))
        return pl.concat(parts, how="diagonal")

    def _turns(self, runs: Runs, words: Integers, most_units: int) -> pl.DataFrame:
        turns = best_cuts(self._test, runs, len(self._series.labels), most_units)
        return turns.with_columns(kind=self._kinds.gather(words).gather(turns["id"]))

    def _change_points(self, runs: Runs, asked: Integers) -> pl.DataFrame:
        """Binary segmentation: test each word's best cut and, where it holds, the stretches on either side."""
        found, stretches = [pl.DataFrame(schema={"id": pl.Int64, "at": pl.Int64})], [runs]
        method = self._series.method
        while stretches:
            runs = stretches.pop()
            turns = self._drift.tested(self._turns(runs, asked, method.most_units_again))
            turns = turns.filter(pl.col("p") <= method.turn_level)
            sizeable = self._size.sizes(sides_of(turns, runs)).filter(is_sizeable(method))
            turns = turns.join(sizeable, on="id", how="semi").select("id", at="cut")
            if len(turns):
                found.append(turns)
                cuts = np.zeros(len(asked), np.int64)
                cuts[turns["id"].to_numpy()] = turns["at"].to_numpy()
                cut = cuts[runs.word]
                stretches += [runs.take(runs.period < cut), runs.take((runs.period >= cut) & (cut > 0))]
        return pl.concat(found)


def pair_timeline(series: Series, vectors: Vectors, words: Sequence[str], other: str) -> Answer:
    """How alike each word's contexts are to the other's in each period, from 0 to 1: `similarity`, `low`, `high`."""
    if other in words:
        raise SettingError(
            f'"{other}" is given twice, and always resembles itself. Name two different words.'
        )
    units = series.units(each_period=True)
    size = ChangeSize(series, vectors, units)
    table = pl.concat(
        _likeness(size, _distinct(series, units, _ids(series, [word, other])), series.labels).select(
            pl.lit(word).alias("word"), pl.lit(other).alias("other"), pl.all()
        )
        for word in words
    )
    blank = f"A period is blank unless {series.method.fewest_units} or more units use each of the words."
    return Answer(table, [units.note, blank] if table["similarity"].has_nulls() else [units.note])


def _likeness(size: ChangeSize, runs: Runs, labels: Sequence[str]) -> pl.DataFrame:
    runs = runs.take(np.lexsort((runs.unit, runs.period)))
    # Each period is one question, and the two words are its sides.
    sizes = size.sizes(replace(runs, word=runs.period, period=runs.word), discounted=False)
    table = _periods(labels).join(sizes, left_on="at", right_on="id", how="left", maintain_order="left")
    opposites = {"similarity": "score", "low": "high", "high": "low"}
    alike = {name: (1 - pl.col(source)).clip(0, 1) for name, source in opposites.items()}
    return table.select("period", **alike)


def _distinct(series: Series, units: Units, words: Integers) -> Runs:
    """The words' uses, with one copy of each repeated context."""
    runs = Index(series, units, words).runs()
    return runs.without(repeated(series, runs))


def _ids(series: Series, words: Sequence[str]) -> Integers:
    """Of those words that the text has, in the order of the vocabulary."""
    wanted = set(words)
    return np.array([number for number, word in enumerate(series.stream.words) if word in wanted], np.int64)


def _periods(labels: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame({"period": list(labels), "at": np.arange(len(labels))})
