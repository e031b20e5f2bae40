"""Cutting dated texts into intervals: equal ones, or those that suit the amount of text and its gaps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.spans import ONE_DAY, PRECISIONS, Precision, days_label, end_of, start_of
from wordtide.errors import StudyError
from wordtide.settings import PartOfYear

Days = NDArray[np.datetime64]
Width = int | str
"""A number of years, or a `PartOfYear`."""

THIN_TOKENS = 500_000
LEAST_SHARE_COVERED = 0.9
_ROUND_YEARS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_FEW_YEARS = np.timedelta64(3 * 366, "D")
_MOST_AUTOMATIC_PERIODS = 10
_MOST_FINER_PERIODS = 12
_GAP_SHARE = 0.2
_GAP_TO_USUAL = 3
"""A gap takes up `_GAP_SHARE` of the whole time, and is this many times as long as the usual wait for a text."""
_EVEN_ENOUGH = 0.8
"""A cut at a rounder date wins if its smaller side holds this share of the best cut's."""


@dataclass(frozen=True)
class Dates:
    """Each distinct date or range of dates, in order, with the tokens of its documents."""

    first: Days
    last: Days
    tokens: NDArray[np.int64]

    @classmethod
    def of(cls, documents: pl.DataFrame) -> "Dates":
        dated = documents.drop_nulls("year").group_by("date_from", "date_to").agg(pl.sum("tokens"))
        if dated.is_empty():
            raise StudyError(
                "No text in use has a date, so there are no periods. Give dates with --metadata TABLE or --date, "
                "put the year in the file names, or choose groups, as in --periods party=A party=B."
            )
        first = np.array(dated["date_from"].to_list(), "M8[D]")
        last = np.array([np.datetime64(text) + 1 for text in dated["date_to"]], "M8[D]") - ONE_DAY
        return cls(first, last, dated["tokens"].to_numpy()).where(np.lexsort((last, first)))

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.int64]) -> "Dates":
        return Dates(self.first[chosen], self.last[chosen], self.tokens[chosen])

    @property
    def size(self) -> int:
        return int(self.tokens.sum())

    @property
    def spans_few_years(self) -> bool:
        return bool(self.last.max() - self.first[0] <= _FEW_YEARS)

    def label(self, unit: Precision) -> str:
        return days_label(start_of(self.first[0], unit), end_of(self.last.max(), unit))


def _around(days: Days, width: Width) -> tuple[Days, Days]:
    """The first and last day of each day's interval. Years start at multiples of their width, and weeks on Monday."""
    # NumPy counts from Thursday, 1 January 1970.
    steps = {"week": ("D", 7, 3), "month": ("M", 1, 0), "quarter": ("M", 3, 0)}
    unit, step, shift = ("Y", width, 1970) if isinstance(width, int) else steps[width]
    starts = ((days.astype(f"M8[{unit}]").astype(np.int64) + shift) // step * step - shift).astype(
        f"M8[{unit}]"
    )
    return starts.astype("M8[D]"), (starts + step).astype("M8[D]") - ONE_DAY


def _intervals(dates: Dates, width: Width) -> Dates:
    """The intervals that some document fits inside, with the tokens of those that do."""
    starts, ends = _around(dates.first, width)
    fits = dates.last <= ends
    starts, rows, numbers = np.unique(starts[fits], return_index=True, return_inverse=True)
    return Dates(starts, ends[fits][rows], np.bincount(numbers, dates.tokens[fits]).astype(np.int64))


def _labels(intervals: Dates) -> list[str]:
    return [*map(days_label, intervals.first, intervals.last)]


def equal(dates: Dates, width: Width) -> list[str]:
    return _labels(_intervals(dates, width))


def _round_widths(dates: Dates) -> Iterator[Width]:
    """Narrowest first. Parts of a year serve only where they tell more than the years do."""
    years = len(_intervals(dates, 1).first)
    for part in reversed(get_args(PartOfYear)) if dates.spans_few_years else ():
        if len(_intervals(dates, part).first) > years:
            yield part
    yield from _ROUND_YEARS


def automatic(dates: Dates, min_tokens: int) -> list[str]:
    """The narrowest round intervals that are few, not thin and span no gap; else a cut at the gaps, or in two."""
    stretches = _between_gaps(dates)
    for width in _round_widths(dates):
        intervals = _intervals(dates, width)
        ample = intervals.where(intervals.tokens >= max(THIN_TOKENS, min_tokens))
        spans_a_gap = any(
            ((ample.first <= before.last.max()) & (ample.last >= after.first[0])).any()
            for before, after in pairwise(stretches)
        )
        is_few = 2 <= len(ample.first) <= _MOST_AUTOMATIC_PERIODS
        if is_few and ample.size >= LEAST_SHARE_COVERED * dates.size and not spans_a_gap:
            return _labels(ample)
    largest = max(stretches, key=lambda stretch: stretch.size)
    rest = sum(each.size for each in stretches if each is not largest and each.size >= min_tokens)
    if len(stretches) == 1 or (
        largest.size >= 2 * min_tokens and rest < (1 - LEAST_SHARE_COVERED) * dates.size
    ):
        stretches = [part for each in stretches for part in (_halves(each) if each is largest else [each])]
    for unit in PRECISIONS:
        if all(end_of(a.last.max(), unit) < b.first[0] for a, b in pairwise(stretches)):
            break
    return [stretch.label(unit) for stretch in stretches]


def _between_gaps(dates: Dates) -> list[Dates]:
    """The stretches of text that long silences part."""
    reached = np.maximum.accumulate(dates.last)
    silences = (dates.first[1:] - reached[:-1]).astype(np.int64)
    waits = np.diff(np.unique(dates.first)).astype(np.int64)
    if not len(waits):
        return [dates]
    whole = (reached[-1] - dates.first[0]).astype(np.int64)
    least = max(_GAP_SHARE * whole, _GAP_TO_USUAL * np.quantile(waits, 0.5, method="lower"))
    return [*map(dates.where, np.split(np.arange(len(reached)), np.flatnonzero(silences > least) + 1))]


def _halves(dates: Dates) -> list[Dates]:
    """Two sides of about one size, parted at the end of a year or, within few years, of a month or a day."""
    by_last = dates.where(np.argsort(dates.last))
    ended, begun = (np.append(0, each.tokens.cumsum()) for each in (by_last, dates))
    best = []
    for unit in PRECISIONS if dates.spans_few_years else PRECISIONS[:1]:
        cuts = np.unique((dates.last.astype(f"M8[{unit}]") + 1).astype("M8[D]"))
        before, after = (
            ended[by_last.last.searchsorted(cuts)],
            dates.size - begun[dates.first.searchsorted(cuts)],
        )
        smaller = np.minimum(before, after)
        best.append((smaller.max(), cuts[smaller.argmax()]))
    cut = next(cut for size, cut in best if size >= _EVEN_ENOUGH * max(best)[0])
    return [dates.where(side) for side in (dates.last < cut, dates.first >= cut) if side.any()]


def finer(dates: Dates, fewest: int) -> Iterator[list[str]]:
    """Ways to cut the dates into more than `fewest` round periods, though few enough for a line. Narrowest first."""
    for width in _round_widths(dates):
        unit: Precision = "Y" if isinstance(width, int) else "D" if width == "week" else "M"
        first, end = start_of(dates.first[0], unit), end_of(dates.last.max(), unit) + ONE_DAY
        days = np.arange(first, end, dtype=f"M8[{unit}]").astype("M8[D]")
        starts, lasts = (np.unique(each)[1:] for each in _around(days, width))
        # A scrap at the end joins the period before, and one at the start runs on until it holds enough text.
        cuts = starts[2 * (end - starts) >= lasts - starts]
        enough = min(THIN_TOKENS, dates.size / (len(cuts) + 1) / 2)
        cuts = cuts[np.append(0, dates.tokens.cumsum())[dates.first.searchsorted(cuts)] >= enough]
        if fewest <= len(cuts) < _MOST_FINER_PERIODS:
            yield [
                days_label(start, following - ONE_DAY) for start, following in pairwise([first, *cuts, end])
            ]
