"""Choosing periods, and finding which of them hold enough text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import TypeVar

import numpy as np
import polars as pl

from wordtide.corpus.selection import columns_named, select, span_label
from wordtide.corpus.texts import Texts, documents_key
from wordtide.errors import StudyError
from wordtide.facts import Caution, Scope
from wordtide.files import digest
from wordtide.settings import check_range

Item = TypeVar("Item")

THIN_TOKENS = 500_000
_ROUND_WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_MOST_AUTOMATIC_PERIODS = 10
_LEAST_SHARE_COVERED = 0.9
_ENOUGH_FOR_A_LINE = 4
_MOST_FINER_PERIODS = 12


@dataclass(frozen=True, eq=False)
class Period:
    """A selection and the used documents that it holds."""

    label: str
    documents: pl.DataFrame
    imported: str | None = None
    """The stored name of vectors made elsewhere, which stand in for documents."""
    columns: tuple[str, ...] = ()
    """The metadata columns that the selection sets a condition on."""

    def __repr__(self) -> str:
        """All that a result about the period depends on, so that the period can be part of a cache's key."""
        return f"Period({self.label!r}, {self.imported or self.key})"

    @classmethod
    def of(cls, documents: pl.DataFrame, selection: str) -> "Period":
        return cls(selection, select(documents, selection), columns=columns_named(documents, selection))

    @property
    def is_group(self) -> bool:
        return bool(self.columns)

    @cached_property
    def key(self) -> str:
        return documents_key(self.documents)

    @cached_property
    def tokens(self) -> int:
        return int(self.documents["tokens"].sum())

    @property
    def thin(self) -> bool:
        return 0 < self.tokens < THIN_TOKENS


Chosen = str | Period
"""A selection as it is typed, or one that is already resolved."""


def scope_of(periods: Sequence[Period]) -> Scope:
    return Scope(periods=tuple(p.label for p in periods), of_groups=any(p.is_group for p in periods))


def spread(series: Sequence[Item], most: int) -> list[Item]:
    """At most so many of a series, evenly spaced from the first to the last."""
    return [series[at] for at in np.linspace(0, len(series) - 1, min(most, len(series))).round().astype(int)]


class Periods:
    """Chooses periods among the texts: the plan's, or those that a question names."""

    def __init__(self, texts: Texts) -> None:
        self.texts, self.plan = texts, texts.plan

    @cached_property
    def planned(self) -> list[Period]:
        """The plan's periods, those too small to train included."""
        labels = self.plan.periods or self.every(self.plan.every)
        return [*map(self.named, labels or automatic(self.texts.documents, self.plan.min_tokens))]

    @cached_property
    def ample(self) -> list[Period]:
        """The plan's periods that hold enough text."""
        if ample := [period for period in self.planned if self.is_ample(period)]:
            return ample
        raise self._too_small(max(self.planned, key=lambda period: period.tokens))

    @property
    def countable(self) -> list[Period]:
        """The plan's periods that hold any text. Undated text has only `all`."""
        if not self.plan.periods and not self.texts.documents["year"].count():
            return [self.named("all")]
        return [period for period in self.planned if period.tokens] or [self.named("all")]

    def every(self, years: int | None) -> list[str]:
        """Equal periods of this many years, or none."""
        check_range("every", years, 1, 10_000)
        if not years:
            return []
        starts = _intervals(_dated(self.texts.documents), years)["start"]
        if starts.is_empty():
            raise StudyError(
                f"With --every {years}, no period holds a text, since each is dated to a longer range. "
                "Give a larger number."
            )
        return [span_label(start, start + years - 1) for start in starts]

    def named(self, selection: Chosen) -> Period:
        if isinstance(selection, Period):
            return selection
        label = selection.strip()
        if imported := self.texts.corpus.manifest.outside.get(label):
            return Period(label, self.texts.documents.clear(), imported)
        return Period.of(self.texts.documents, label)

    def trainable(self, selection: Chosen) -> Period:
        """A period with enough text to learn from."""
        period = self.named(selection)
        if not self.is_ample(period):
            raise self._too_small(period)
        return period

    def to_train(self, selections: Iterable[Chosen]) -> list[Period]:
        """The selections, each with enough text, or else the plan's periods."""
        return [*map(self.trainable, selections)] or self.ample

    def to_count(self, selections: Iterable[Chosen]) -> list[Period]:
        """The selections, however small, or else the plan's periods that hold any text."""
        return [*map(self.named, selections)] or self.countable

    def is_ample(self, period: Period) -> bool:
        return period.tokens >= self.plan.min_tokens or period.imported is not None

    def skipped(self, periods: Sequence[Period]) -> list[Caution]:
        """A warning that names those too small to train or test, if there are any."""
        sizes = [f"{period.label} ({period.tokens:,})" for period in periods if not self.is_ample(period)]
        if not sizes:
            return []
        problem = f"Skipped, with under {self.plan.min_tokens:,} tokens: {', '.join(sizes)}."
        return [Caution(problem, "Choose longer periods, or train with a lower --min-tokens.")]

    def finer(self, periods: Sequence[Period]) -> list[Period]:
        """The periods or, where two or three would make a poor line, finer ones over the same years."""
        years = pl.concat(period.documents.select("year") for period in periods)["year"].drop_nulls().sort()
        if len(periods) >= _ENOUGH_FOR_A_LINE or years.is_empty() or any(p.is_group for p in periods):
            return list(periods)
        first, last = years[0], years[-1]
        documents = self.texts.documents.filter(pl.col("year").is_between(first, last))
        covered = _LEAST_SHARE_COVERED * int(documents["tokens"].sum())
        for width in _ROUND_WIDTHS:
            if len(periods) <= len(cuts := _cuts(documents, first, last, width)) < _MOST_FINER_PERIODS:
                spans = pairwise([first, *cuts, last + 1])
                finer = [Period.of(documents, span_label(start, end - 1)) for start, end in spans]
                finer = [period for period in finer if self.is_ample(period)]
                if len(finer) > len(periods) and sum(period.tokens for period in finer) >= covered:
                    return finer
        return list(periods)

    def _too_small(self, period: Period) -> StudyError:
        years = self.texts.documents["year"].drop_nulls().sort()
        dates = (
            f"The dated texts run from {years[0]} to {years[-1]}." if len(years) else "No text has a date."
        )
        return StudyError(
            f"{period.label} holds {period.tokens:,} tokens, and a period needs {self.plan.min_tokens:,}. {dates} "
            "Choose longer periods, add more text, or lower the limit with train --min-tokens."
        )


def sample(documents: pl.DataFrame, most_tokens: int) -> pl.DataFrame:
    """Documents drawn by a hash of their ids, up to a size. Adding others changes the draw little."""
    if documents["tokens"].sum() <= most_tokens:
        return documents
    order = np.argsort([digest(name) for name in documents["id"]])
    before = np.cumsum(sizes := documents["tokens"].to_numpy()[order]) - sizes
    return documents[np.sort(order[before < most_tokens])]


def _dated(documents: pl.DataFrame) -> pl.DataFrame:
    dated = documents.drop_nulls("year").select("year", "year_from", "year_to", "tokens")
    if dated.is_empty():
        raise StudyError(
            "No text in use has a date, so there are no periods. Give dates with --metadata TABLE or --date, "
            "put the year in the file names, or choose groups, as in --periods party=A party=B."
        )
    return dated


def _intervals(dated: pl.DataFrame, width: int) -> pl.DataFrame:
    """Tokens in each interval that some document fits inside. Intervals start at multiples of their width."""
    fitting = dated.filter(pl.col("year_from") // width == pl.col("year_to") // width)
    return fitting.group_by(start=pl.col("year_from") // width * width).agg(pl.sum("tokens")).sort("start")


def automatic(documents: pl.DataFrame, min_tokens: int) -> list[str]:
    """The narrowest round intervals that are few and not thin; failing that, the text cut in two."""
    dated = _dated(documents)
    for width in _ROUND_WIDTHS:
        ample = _intervals(dated, width).filter(pl.col("tokens") >= max(THIN_TOKENS, min_tokens))
        covered = int(ample["tokens"].sum()) / int(dated["tokens"].sum())
        if 2 <= len(ample) <= _MOST_AUTOMATIC_PERIODS and covered >= _LEAST_SHARE_COVERED:
            return [span_label(start, start + width - 1) for start in ample["start"]]
    return _halves(dated)


def _halves(dated: pl.DataFrame) -> list[str]:
    firsts, lasts, tokens = (dated[column].to_numpy() for column in ("year_from", "year_to", "tokens"))
    cut = max(np.unique(lasts), key=lambda cut: min(tokens[lasts <= cut].sum(), tokens[firsts > cut].sum()))
    sides = [side for side in (lasts <= cut, firsts > cut) if side.any()]
    return [span_label(int(firsts[side].min()), int(lasts[side].max())) for side in sides]


def _cuts(documents: pl.DataFrame, first: int, last: int, width: int) -> list[int]:
    """Round years. A scrap at the end joins the period before, and the first period, which a timeline
    measures all the others against, runs on until it holds enough text."""
    cuts = range((first // width + 1) * width, last + 2 - (width + 1) // 2, width)
    years, tokens = (documents[column].to_numpy() for column in ("year", "tokens"))
    enough = min(THIN_TOKENS, tokens.sum() / (len(cuts) + 1) / 2)
    return list(dropwhile(lambda cut: tokens[years < cut].sum() < enough, cuts))
