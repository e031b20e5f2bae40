"""A few words through a series of periods: how far they have moved, where they turned, and who turned first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from wordtide.analysis.changes.baselines import Baseline, Selected, baseline_periods
from wordtide.analysis.changes.lines import GAPS, Split, leaders, listed
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.sizes import Sizes
from wordtide.analysis.changes.terms import Followed, Reading, readings
from wordtide.embed.vectors import Vectors
from wordtide.facts import Against, Answer, Caution, Grouping, Note
from wordtide.statistics.arrays import Floats, Integers, Mask
from wordtide.statistics.axes import Usage
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.drift import Drift
from wordtide.statistics.measures import is_sizeable, sides_of, tested_quota
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs

_SAME_WAY = 0.7
"""The least cosine of two groups' moves. Leaving one sense for two unrelated ones gives a half."""
_IS_FOLLOWED = (
    (pl.col("score").is_not_null() & ~(pl.col("is_baseline") & (pl.col("score") == 0)))
    .any()
    .over("word", "group")
)
"""Whether a line has any figure besides its baseline's zero."""
_FIGURES = ("score", "low", "high")


def peer_turns(series: Series, vectors: Vectors, periods: int) -> pl.DataFrame:
    """The best cuts of a sample of the vocabulary in the first so many periods, from which `Drift` learns."""
    stream, method = series.stream, series.method
    common = np.flatnonzero(stream.counts >= method.peer_uses)
    peers = np.sort(np.random.default_rng(series.seed).permutation(common)[: method.timeline_peers])
    reading = Reading(series, [stream.words[peer] for peer in peers], peers)
    runs = reading.runs(series.units(), tested_quota(method, method.most_units))
    turns = best_cuts(
        ChangeTest(series, vectors), runs.take(runs.period < periods), periods, method.most_units
    )
    return turns.with_columns(kind=reading.kinds.gather(turns["id"]))


@dataclass(frozen=True)
class Timelines:
    series: Series
    vectors: Vectors
    drift: Drift
    periods: int
    """How many are shown. A further one holds the texts of a baseline that lie outside them."""

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes(self.series, self.vectors)

    @cached_property
    def _test(self) -> ChangeTest:
        return ChangeTest(self.series, self.vectors)

    def measures(self, series: Series, units: Units) -> tuple[ChangeTest, ChangeSize]:
        """Those of the text as it stands are kept for the next question."""
        test = self._test if series is self.series else ChangeTest(series, self.vectors)
        return test, self._sizes.of(series, units)

    def of(self, words: Sequence[Followed], baseline: Baseline = None, split: Split | None = None) -> Answer:
        """Each word's score in each period against its baseline, and its change points.

        A change point is the first period of the new use. A period with too few units has null figures.
        """
        split = split or Split()
        units, tested = split.units(self.series), split.joint_units(self.series)
        tables, leads = [], list[Note]()
        for reading in readings(self.series, words):
            table, notes = _Lines(self, reading, split, units).measured(baseline, tested)
            tables.append(table)
            leads += notes
        labels = pl.DataFrame({"period": self.series.labels[: self.periods]})
        table = (
            pl.DataFrame({"word": [*map(str, words)]})
            .join(labels.join(pl.DataFrame({"group": split.names}), how="cross"), how="cross")
            .sort(*_in_order(word=[*map(str, words)], group=split.names, period=labels["period"]))
            .join(pl.concat(tables), on=["word", "period", "group"], how="left", maintain_order="left")
            .with_columns(pl.col("turned", "is_baseline").fill_null(False))
        )
        notes = [units.note, *self._on_baseline(table, baseline, split), *leads]
        if tested.name != units.name:
            notes.insert(
                1,
                f"That holds for the intervals. Change points join periods, and are tested by {tested.name}.",
            )
        if split.column:
            notes.append(Grouping(column=split.column, gaps_from=split.names[0], is_distance=True))
        notes += self._on_scarcity(table, baseline, split)
        table = table.select(
            "word",
            "period",
            "group",
            # A baseline's zero, with nothing measured against it, would read as no change.
            *(pl.when(_IS_FOLLOWED).then(name) for name in _FIGURES),
            (pl.col("turned") & ~pl.col("is_baseline")).alias("change_point"),
            *GAPS,
        )
        return Answer(split.ordered(table), [*notes, *self.series.notes])

    @staticmethod
    def _on_baseline(table: pl.DataFrame, baseline: Baseline, split: Split) -> Iterator[Note]:
        rows = table.filter("is_baseline", _IS_FOLLOWED).select("word", "group", "period", "turned").rows()
        if isinstance(baseline, Selected):
            yield Against("all the other periods" if baseline.label == "all" else baseline.label)
        elif rows:
            starts = {split.named(word, group): period for word, group, period, _ in rows}
            usual = next(iter(starts.values()))
            others = [f"{name} against {period}" for name, period in starts.items() if period != usual]
            yield Against(f"{usual}, but {listed(others)}" if others else usual)
        if hidden := [
            f"{split.named(word, group)} ({period})" for word, group, period, turned in rows if turned
        ]:
            problem = (
                f"These turned in the baseline itself, where no change point is marked: {listed(hidden)}."
            )
            yield Caution(problem, "To see it, choose another --baseline.")

    def _on_scarcity(self, table: pl.DataFrame, baseline: Baseline, split: Split) -> list[Note]:
        scarce = table.filter(~_IS_FOLLOWED).select("word", "group").unique(maintain_order=True)
        names = [split.named(word, group) for word, group in scarce.rows()]
        where = "a period and in the baseline" if isinstance(baseline, Selected) else "two periods"
        needs = f"A line needs {self.series.method.fewest_units} units that use the word in {where}."
        remedy = "Choose longer periods, or see when it is used with `wordtide frequency`."
        return [Caution(f"Too rare to follow: {listed(names)}. {needs}", remedy)] if names else []


def _in_order(**columns: Sequence[str] | pl.Series) -> list[pl.Expr]:
    return [pl.col(name).cast(pl.Enum(list(dict.fromkeys(values)))) for name, values in columns.items()]


class _Lines:
    """The words of one reading, each in each group. Arrays are tables of these lines by periods."""

    def __init__(self, timelines: Timelines, reading: Reading, split: Split, units: Units) -> None:
        self._series, self._vectors, self._drift = reading.series, timelines.vectors, timelines.drift
        self._reading, self._split, self._units, self._groups = reading, split, units, len(split.names)
        self._shape = len(reading.labels) * self._groups, timelines.periods
        self._test, self._size = timelines.measures(self._series, units)
        self._all = split.lines(self._series, reading.runs(units))
        self._runs = self._shown(self._all)

    def measured(self, baseline: Baseline, tested: Units) -> Answer:
        is_same = (tested.name, tested.block_tokens) == (self._units.name, self._units.block_tokens)
        joint = (
            self._runs
            if is_same
            else self._shown(self._split.lines(self._series, self._reading.runs(tested)))
        )
        turns = self._change_points(joint)
        figures, is_baseline = self._scores(baseline, turns)
        line, period = np.indices(self._shape).reshape(2, -1)
        cells = {
            "word": pl.Series(self._reading.labels, dtype=pl.String)[line // self._groups],
            "period": pl.Series(self._series.labels)[period],
            "group": pl.Series(self._split.names)[line % self._groups],
        }
        arrays = dict(zip((*_FIGURES, *GAPS), (*figures, *self._gaps()), strict=True))
        arrays |= {"turned": turns, "is_baseline": is_baseline}
        table = pl.DataFrame(cells | {name: array.ravel() for name, array in arrays.items()}).fill_nan(None)
        return Answer(table, [*self._leaders(joint, turns)] if self._groups > 1 else [])

    def _shown(self, runs: Runs) -> Runs:
        return runs.take(runs.period < self._shape[1])

    def _scores(self, baseline: Baseline, turns: Mask) -> tuple[Floats, Mask]:
        """`_FIGURES`, and which periods lie in the baseline. A text that is on both sides counts in the smaller."""
        series, runs, periods = self._series, self._all, np.arange(self._shape[1])
        rows, positions = runs.uses()
        line, when = runs.word[rows], runs.period[rows]
        if isinstance(baseline, Selected):
            counts, inside = np.bincount(series.periods), np.bincount(series.periods, baseline.documents)
            gives_way = (counts >= baseline.documents.sum())[periods]
            is_baseline = np.broadcast_to(
                (inside == counts)[periods] & (baseline.label != "all"), self._shape
            )
            is_whole, in_baseline = (
                is_baseline & gives_way,
                baseline.documents[series.documents_at(positions)],
            )
        else:
            starts = baseline_periods(self._runs, turns, self._groups, baseline, series.method)
            is_baseline = is_whole = starts[:, None] == periods
            gives_way, in_baseline = np.ones(len(periods), bool), when == starts[line]
        figures = np.full((len(_FIGURES), *self._shape), np.nan)
        for period in periods:
            own = (when == period) & ~(in_baseline & gives_way[period])
            sizes = self._size.sizes(runs.regrouped(own | in_baseline, line, own.astype(np.int64)))
            figures[:, sizes["id"].to_numpy(), period] = sizes.select(_FIGURES).to_numpy().T
        ample = self._runs.tally(len(periods), self._shape[0]) >= series.method.fewest_units
        figures[:, is_whole & ample] = 0
        return figures, is_baseline

    def _gaps(self) -> Floats:
        """The size of the difference between each group's uses and the largest group's, in each period."""
        gaps, periods = np.full((len(GAPS), *self._shape), np.nan), self._shape[1]
        for group in range(1, self._groups):
            runs = self._runs.take(np.isin(self._runs.word % self._groups, (0, group)))
            rows = runs.uses()[0]
            word, own = np.divmod(runs.word[rows], self._groups)
            cell = (word * self._groups + group) * periods + runs.period[rows]
            sizes = self._size.sizes(runs.regrouped(rows >= 0, cell, np.sign(own)))
            gaps.reshape(len(GAPS), -1)[:, sizes["id"].to_numpy()] = sizes.select(_FIGURES).to_numpy().T
        return gaps

    def _change_points(self, runs: Runs) -> Mask:
        """Binary segmentation: test each line's best cut and, where it holds, the stretches on either side."""
        series, found, stretches = self._series, np.zeros(self._shape, bool), [runs]
        test, method = self._test, series.method
        kinds = self._reading.kinds
        while stretches:
            runs = stretches.pop()
            turns = best_cuts(test, runs, self._shape[1], method.most_units_again)
            turns = self._drift.tested(turns.with_columns(kind=kinds.gather(turns["id"] // self._groups)))
            turns = turns.filter(pl.col("p") <= method.turn_level)
            sizeable = turns.join(self._size.sizes(sides_of(turns, runs)), on="id").filter(
                is_sizeable(method)
            )
            lines, at = sizeable.select("id", "cut").to_numpy().T
            if len(lines):
                cuts: Integers = np.zeros(len(found), np.int64)
                found[lines, at], cuts[lines] = True, at
                cut = cuts[runs.word]
                stretches += [runs.take(runs.period < cut), runs.take((runs.period >= cut) & (cut > 0))]
        return found

    def _leaders(self, runs: Runs, turns: Mask) -> Iterator[Note]:
        series, shape = self._series, (runs.unit.max(initial=0) + 1, self._shape[1])
        contexts = Contexts(series, self._vectors, series.method.subject)
        for number, word in enumerate(self._reading.labels):
            turned = {
                group: (
                    Usage.of(contexts, runs.take(runs.word == line), shape, series.method),
                    turns[line].argmax(),
                )
                for line, group in enumerate(self._split.names, number * self._groups)
                if turns[line].any()
            }
            yield from _first_to_turn(word, turned, series.labels) if turned else []


def _first_to_turn(word: str, turned: dict[str, tuple[Usage, np.intp]], labels: Sequence[str]) -> list[Note]:
    """Each group's usage and change point. They are followed along the direction in which they moved together."""
    direction = Usage.pooled([usage for usage, _ in turned.values()]).main_direction()
    steps = {group: usage.step(int(cut)) for group, (usage, cut) in turned.items()}

    def are_alike(one: str, other: str) -> bool:
        return bool(steps[one][0] @ steps[other][0] >= _SAME_WAY * np.sqrt(steps[one][1] * steps[other][1]))

    return leaders(
        word, {group: usage.along(direction) for group, (usage, _) in turned.items()}, labels, are_alike
    )
