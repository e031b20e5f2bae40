"""The lines of a timeline or an axis, one for each word and group: their table, trends, gaps and leaders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from wordtide.analysis.changes.series import Series
from wordtide.analysis.units import FEWEST_UNITS, choose_units
from wordtide.corpus.periods import Groups
from wordtide.facts import Answer, Caution, Grouping, Lead, Note
from wordtide.settings import LEVEL
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.curves import Curve, combined, precedence
from wordtide.statistics.rates import Estimates
from wordtide.statistics.twosample import false_discovery
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs

GAPS = ("gap", "gap_low", "gap_high")
_MOST_GROUPS_RACED = 8
_LINES_NAMED = 8


@dataclass(frozen=True)
class Split:
    """The group of each document of a series. Without a column, all are in one."""

    column: str | None = None
    names: tuple[str, ...] = ("",)
    of_document: Integers | None = None
    """The place in `names`, where the largest comes first, or -1."""

    @classmethod
    def of(cls, series: Series, groups: Groups | None) -> "Split":
        if groups is None:
            return cls()
        members = pl.concat(
            part.documents.select("id", group=pl.lit(number, pl.Int64))
            for number, parts in enumerate(groups.periods.values())
            for part in parts
        )
        found = series.documents.select("id").join(
            members.unique("id"), on="id", how="left", maintain_order="left"
        )
        return cls(groups.column, tuple(groups.periods), found["group"].fill_null(-1).to_numpy())

    def units(self, series: Series) -> Units:
        """Those of which a typical period has enough in each group."""
        if self.of_document is None:
            return series.units(each_period=True)
        return series.units(
            each_period=True, cells=series.periods * (len(self.names) + 1) + self.of_document + 1
        )

    def joint_units(self, series: Series) -> Units:
        """For tests that join periods: those of the whole series, if the groups have enough of them."""
        whole = series.units()
        if self.of_document is None:
            return whole
        two = np.isin(self.of_document, (0, 1))
        if len(np.unique(self.of_document[two])) < 2:
            return whole
        apart = choose_units(series.documents.filter(two), self.of_document[two], series.unit)
        return whole if apart.name == whole.name else self.units(series)

    def lines(self, series: Series, runs: Runs) -> Runs:
        """Word w in group g becomes word w * groups + g."""
        if self.of_document is None:
            return runs
        rows, positions = runs.uses()
        group = self.of_document[series.documents_at(positions)]
        return runs.regrouped(group >= 0, runs.word[rows] * len(self.names) + group, runs.period[rows])

    def named(self, word: str, group: str) -> str:
        return f"{word} in {group}" if self.column else word

    def ordered(self, table: pl.DataFrame) -> pl.DataFrame:
        """`group` follows `period`; a smaller group without figures is left out. Without groups, so are the gaps."""
        if not self.column:
            return table.drop("group", *GAPS, strict=False)
        has_figures = pl.coalesce("low", "gap").is_not_null().any()
        table = table.filter(has_figures.over("group") | (pl.col("group") == self.names[0]))
        before = table.columns[: table.get_column_index("period") + 1]
        return table.select(*before, "group", pl.exclude(*before, "group"))


@dataclass(frozen=True)
class Line:
    subject: dict[str, str]
    """The cells that say what is followed: the word, and perhaps another."""
    curves: list[Curve]
    """One for each group."""
    shown: list[Estimates]

    @property
    def name(self) -> str:
        return " and ".join(self.subject.values())


def tabulated(
    lines: Sequence[Line], measure: str, labels: Sequence[str], times: Floats | None, split: Split
) -> Answer:
    """A row for each line, group and period, with the line's `trend` and its `q` among all the lines."""
    curves = [curve for line in lines for curve in line.curves]
    slopes, q = np.array([(np.nan, np.nan) if times is None else curve.trend(times) for curve in curves]).T
    q[~np.isnan(q)] = false_discovery(q[~np.isnan(q)])
    trends = np.where(q <= LEVEL, np.where(slopes > 0, "rose", "fell"), "").reshape(len(lines), -1)
    tables, leads = [], list[Note]()
    for line, own_trends, own_q in zip(lines, trends, q.reshape(len(lines), -1), strict=True):
        for number, (group, curve) in enumerate(zip(split.names, line.curves, strict=True)):
            gaps = combined([curve, line.curves[0]], [1, -1]).estimates() if number else [np.nan] * len(GAPS)
            cells = {**line.subject, "period": labels, "group": group}
            figures = dict(zip((measure, "low", "high", *GAPS), (*line.shown[number], *gaps), strict=True))
            tables.append(
                pl.DataFrame(cells | figures | {"trend": str(own_trends[number]), "q": own_q[number]})
            )
        moved = {
            group: c for group, c, trend in zip(split.names, line.curves, own_trends, strict=True) if trend
        }
        leads += leaders(line.name, moved, labels) if len(split.names) > 1 else []
    table = pl.concat(tables).fill_nan(None).with_columns(pl.col("trend").replace("", None))
    names = [split.named(line.name, group) for line in lines for group in split.names]
    notes: list[Note] = [Grouping(column=split.column, gaps_from=split.names[0])] if split.column else []
    if times is not None and not np.isnan(q).all():
        notes.append(_trends_note(measure, names, trends.ravel().tolist()))
    if table[measure].has_nulls():
        problem = f"A period is blank unless {FEWEST_UNITS} or more units use each of the words."
        notes.append(Caution(problem, "Choose longer periods, or join words in a concept such as a|b."))
    return Answer(split.ordered(table), notes + leads)


def _trends_note(measure: str, names: list[str], trends: list[str]) -> str:
    parts = []
    for way in ("rose", "fell"):
        own = [name for name, trend in zip(names, trends, strict=True) if trend == way]
        if own:
            parts.append(f"{way} for {listed(own)}")
    return (
        f"The {measure} {', and '.join(parts)}." if parts else f"The {measure} shows no trend beyond chance."
    )


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LINES_NAMED:,} more" if len(names) > _LINES_NAMED else ""
    return "; ".join(names[:_LINES_NAMED]) + more


def leaders(
    word: str,
    moved: Mapping[str, Curve],
    labels: Sequence[str],
    are_alike: Callable[[str, str], bool] = lambda *_: True,
) -> list[Note]:
    """Which of the groups that `moved` did so before which, with the level shared among the pairs."""
    if len(moved) < 2:
        return [f'For "{word}", only {group} is shown to have moved.' for group in moved]
    pairs = list(combinations(list(moved)[:_MOST_GROUPS_RACED], 2))
    leads: list[Note] = []
    for pair in pairs:
        if not are_alike(*pair):
            leads.append(f'For "{word}", {pair[0]} and {pair[1]} moved in different ways, so neither leads.')
        elif steps := precedence(moved[pair[0]], moved[pair[1]], LEVEL / len(pairs)):
            (early, leader), (late, follower) = sorted(zip(steps, pair, strict=True))
            leads.append(
                Lead(word=word, leader=leader, follower=follower, periods=(labels[early], labels[late]))
            )
    return leads or [f'For "{word}", the evidence does not show which group moved first.']
