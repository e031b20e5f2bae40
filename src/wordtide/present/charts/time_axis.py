"""Where periods lie along a chart: true to scale where they are spans of time, and side by side otherwise."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import numpy as np
import polars as pl

from wordtide.corpus.selection import span_of
from wordtide.corpus.spans import in_units, may_be_a_month, year_of
from wordtide.present.charts import style
from wordtide.present.charts.style import Spec, distinct, number, text_width

CLOSED = "__closed"
"""A column that gives each period with its open end closed, as `Scope.closed` does."""
_FEWEST_TO_SCALE = 3
_LABEL_GAP = 10
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_TICKS = [
    *(("D", step, 1) for step in (1, 2, 7, 14)),
    *(("M", step, 28) for step in (1, 2, 3, 6)),
    *(("Y", step, 365) for step in (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000)),
]
"""A unit of the calendar, how many of them lie between ticks, and the fewest days in one."""


@dataclass(frozen=True)
class TimeAxis:
    periods: list[str]
    spans: list[tuple[int, int]]
    """Each period's first day and the day after its last, as numbers. Empty unless the axis is to scale."""

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "TimeAxis":
        periods = distinct(rows["period"])
        labels = rows.unique("period", maintain_order=True)[CLOSED if CLOSED in rows else "period"]
        spans = [
            (int(span.first.astype(int)), int(span.last.astype(int)) + 1)
            for span in map(span_of, labels.cast(pl.String))
            if span and span.first is not None and span.last is not None
        ]
        if len(periods) < _FEWEST_TO_SCALE or len(set(map(sum, spans))) < len(periods):
            return cls(periods, [])
        order = sorted(range(len(periods)), key=lambda at: sum(spans[at]))
        return cls([periods[at] for at in order], [spans[at] for at in order])

    @property
    def places(self) -> pl.DataFrame:
        """place, period and, on a scale, its middle `day`. A row without a period breaks a line at a gap."""
        places = pl.DataFrame({"period": self.periods})
        if self.spans:
            gaps = pl.DataFrame({"day": self._gaps}, {"day": pl.Int64})
            places = places.with_columns(day=pl.Series(self._middles))
            places = pl.concat([places, gaps], how="diagonal").sort("day")
        return places.with_row_index("place")

    @property
    def narrowest(self) -> float:
        """The shortest period's share of the axis."""
        firsts, ends = np.transpose(self.spans)
        return float((ends - firsts).min() / (ends.max() - firsts.min()))

    @property
    def _middles(self) -> list[int]:
        return [(first + end - 1) // 2 for first, end in self.spans]

    @property
    def _gaps(self) -> list[int]:
        """A day in each unusual silence. Samples taken every fifty years have none."""
        pairs = list(pairwise(self.spans))
        usual = max(median_low(after[0] - before[1] for before, after in pairs), 0)
        return [
            end
            for (first, end), (later, last) in pairs
            if later - end > 2 * usual + min(end - first, last - later) / 2
        ]

    def encoding(self, width: int) -> Spec:
        if not self.spans:
            return style.period_axis(self.periods, width) | {"sort": self.periods}
        first, end = min(span[0] for span in self.spans), max(span[1] for span in self.spans)
        ticks = self._ticks(first, end, width / (end - first))
        label = f"{json.dumps([*ticks.values()])}[indexof({[*ticks]}, datum.value)]"
        axis = {
            "values": [*ticks],
            "labelExpr": label,
            "grid": False,
            "labelFlush": False,
            "labelOverlap": False,
        }
        return number(
            "day", scale={"domain": [first - 0.5, end - 0.5], "nice": False, "zero": False}, axis=axis
        )

    def _ticks(self, first: int, end: int, pixels_a_day: float) -> dict[int, str]:
        """The periods' own names if they fit, and else round dates."""
        names = map(_short, self.periods)
        ticks = dict(zip(self._middles, names, strict=True))
        shortest = min(stop - start for start, stop in self.spans)
        for unit, step, days in _TICKS:
            if all(
                (later - day) * pixels_a_day
                >= (text_width(ticks[day]) + text_width(ticks[later])) / 2 + _LABEL_GAP
                for day, later in pairwise(ticks)
            ):
                break
            if step * days * pixels_a_day < _LABEL_GAP or (unit != "Y" and shortest >= 13 * days):
                continue
            dates = np.arange(*np.array([first, end], "M8[D]").astype(f"M8[{unit}]") + np.arange(2))
            dates = dates[(dates.astype(int) + (1970 if unit == "Y" else 0)) % step == 0]
            starts, ends = (each.astype("M8[D]").astype(int) for each in (dates, dates + 1))
            # A year's point lies at its middle, and so must the tick that names it.
            places = (starts + ends - 1) // 2 if days <= shortest else starts
            ticks = {
                int(day): _named(date, unit)
                for day, date in zip(places, dates, strict=True)
                if first <= day < end
            }
        return ticks


def _short(period: str) -> str:
    """A single month by its name, since `2010-12` would look like years."""
    month = re.fullmatch(r"(\d{4}-(?:0[1-9]|1[0-2]))(\.\.\1)?", period)
    return _named(np.datetime64(month[1]), "M") if month and not may_be_a_month(period) else period


def _named(date: np.datetime64, unit: str) -> str:
    year = f"{-year_of(date)} BC" if year_of(date) < 0 else str(year_of(date))
    if unit == "Y":
        return year
    month = f"{_MONTHS[in_units(date, 'M').astype(int) % 12]} {year}"
    return month if unit == "M" else f"{int(str(date)[-2:])} {month}"
