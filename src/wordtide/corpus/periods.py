"""Choosing periods, and finding which of them hold enough text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus import intervals
from wordtide.corpus.intervals import THIN_TOKENS, Dates
from wordtide.corpus.selection import (
    columns_named,
    comparable,
    grouping,
    remarks,
    require_precision,
    select,
    span_of,
)
from wordtide.corpus.spans import days_label, end_of, may_be_a_month, start_of, year_of
from wordtide.corpus.texts import Texts, documents_key
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Caution, Note, Scope
from wordtide.files import digest
from wordtide.settings import check_every

Item = TypeVar("Item")

_MOST_NAMED = 12
_ENOUGH_FOR_A_LINE = 4
MOST_GROUPS = 1000


@dataclass(frozen=True, eq=False)
class Period:
    """A selection and the used documents that it holds."""

    label: str
    documents: pl.DataFrame
    imported: str | None = None
    """The stored name of vectors made elsewhere, which stand in for documents."""
    columns: tuple[str, ...] = ()
    """The metadata columns that the selection sets a condition on."""
    remarks: tuple[str, ...] = ()
    """Notes on how the selection was read."""
    within: str = "all"
    """The selection that the whole study is narrowed to."""

    def __repr__(self) -> str:
        """All that a result about the period depends on, so that the period can be part of a cache's key."""
        return f"Period({self.label!r}, {self.imported or self.key})"

    @classmethod
    def of(cls, documents: pl.DataFrame, selection: str) -> "Period":
        return cls(
            selection,
            select(documents, selection),
            columns=columns_named(documents, selection),
            remarks=tuple(remarks(documents, selection)),
        )

    @classmethod
    def joined(cls, periods: Sequence["Period"]) -> "Period":
        """Neighbouring periods as one."""
        if len(periods) == 1:
            return periods[0]
        documents = pl.concat(period.documents for period in periods).unique("id", maintain_order=True)
        return cls(f"{periods[0].label} to {periods[-1].label}", documents)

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

    @cached_property
    def closed(self) -> str:
        """The label, with an open end such as that of `1946-` closed where the texts end."""
        span = span_of(self.label)
        if span is None or span.ends or not self.documents["year"].count():
            return self.label
        dates = Dates.of(self.documents)
        first = start_of(dates.first[0], span.precision) if span.first is None else span.first
        return days_label(first, end_of(dates.last.max(), span.precision) if span.last is None else span.last)


Chosen = str | Period
"""A selection as it is typed, or one that is already resolved."""


def scope_of(periods: Sequence[Period]) -> Scope:
    return Scope(
        periods=tuple(p.label for p in periods),
        of_groups=any(p.is_group for p in periods),
        within=next((p.within for p in periods), "all"),
        closed=tuple(p.closed for p in periods),
        remarks=tuple(dict.fromkeys(remark for p in periods for remark in p.remarks)),
    )


def extent(documents: pl.DataFrame) -> str | None:
    """The selection that runs from the first of the documents' dates to the last, if any has a date."""
    if not documents["year"].count():
        return None
    dates = Dates.of(documents)
    return dates.label("D" if dates.spans_few_years else "Y")


def too_vague(documents: pl.DataFrame, periods: Sequence[Period]) -> int:
    """How many of the documents have dates that reach into one of the periods, yet lie inside none."""
    spans = [span.ends for period in periods if (span := span_of(period.closed)) and span.ends]
    if not spans or not documents["year"].count():
        return 0
    dates = Dates.of(documents.with_columns(tokens=pl.lit(1, pl.Int64)))
    touches, fits = np.zeros((2, len(dates.first)), bool)
    for first, last in spans:
        touches |= (dates.first <= last) & (dates.last >= first)
        fits |= (dates.first >= first) & (dates.last <= last)
    return dates.where(touches & ~fits).size


class Groups(NamedTuple):
    """Periods split by the values of a column."""

    column: str
    periods: dict[str, list[Period]]
    """For each value, most text first: its part of every period, under the period's label. A part may be empty."""
    notes: list[Note]


def split_by(periods: Sequence[Period], typed: str) -> Groups:
    """As in selections, values that differ only in case are one. Documents without a value are left out."""
    cells = grouping(periods[0].documents, typed)
    column = cells.meta.output_name()
    whole = pl.concat(
        period.documents.select("id", "tokens", key=comparable(cells), name=cells.cast(pl.String))
        for period in periods
    ).unique("id", maintain_order=True)
    known = whole.filter(pl.col("key") != "")
    values = known.group_by("key").agg(pl.col("name").str.strip_chars().mode().min(), pl.sum("tokens"))
    if values.is_empty():
        raise SettingError(f'No text in these periods has a value for "{column}". Choose another column.')
    if len(values) > MOST_GROUPS:
        raise SettingError(
            f'"{column}" has {len(values):,} values, and --by takes {MOST_GROUPS:,}. Choose a column with fewer.'
        )
    parts = [
        period.documents.with_columns(__group=comparable(cells)).partition_by(
            "__group", as_dict=True, include_key=False
        )
        for period in periods
    ]
    groups = {
        name: [
            replace(period, documents=part.get((key,), period.documents.clear()))
            for period, part in zip(periods, parts, strict=True)
        ]
        for key, name, _ in values.sort(-pl.col("tokens"), "key").rows()
    }
    lacking = f"{len(whole) - len(known):,} of {len(whole):,} documents have no {column}, and are left out."
    return Groups(column, groups, [lacking] if len(known) < len(whole) else [])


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
        labels = labels or intervals.automatic(Dates.of(self.texts.documents), self.plan.min_tokens)
        return [*map(self.named, labels)]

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

    def every(self, width: int | str | None) -> list[str]:
        """Equal periods of this many years, or quarters, months or weeks; or none."""
        check_every(width)
        if width is None:
            return []
        dates = Dates.of(self.texts.documents)
        if isinstance(width, str):
            require_precision(self.texts.documents, "D" if width == "week" else "M", f"--every {width}")
        if labels := intervals.equal(dates, width):
            return labels
        raise StudyError(
            f"With --every {width}, no period holds a text, since each is dated to a longer range. "
            "Choose longer periods."
        )

    def named(self, selection: Chosen) -> Period:
        if isinstance(selection, Period):
            return selection
        label = selection.strip()
        if imported := self.texts.corpus.manifest.outside.get(label):
            return Period(label, self.texts.documents.clear(), imported)
        if (documents := self._of_whole_years(label)) is not None:
            return Period(label, documents, within=self.plan.within)
        return replace(Period.of(self.texts.documents, label), within=self.plan.within)

    def _of_whole_years(self, selection: str) -> pl.DataFrame | None:
        """The documents are in the order of their years, so these are one run unless some date is too vague."""
        span = span_of(selection)
        if not (span and (ends := span.ends)) or span.precision != "Y" or may_be_a_month(selection):
            return None
        (first, last), (years, earliest, latest) = map(year_of, ends), self._years
        rows = slice(*years.searchsorted([first, last + 1]).tolist())
        fit = (earliest[rows] >= first).all() and (latest[rows] <= last).all()
        return self.texts.documents[rows] if fit else None

    @cached_property
    def _years(self) -> list[NDArray[np.int64]]:
        dated = self.texts.documents.select("year", "year_from", "year_to").drop_nulls("year")
        return [column.cast(pl.Int64).to_numpy() for column in dated]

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
        named = ", ".join(sizes[:_MOST_NAMED])
        more = f" and {len(sizes) - _MOST_NAMED:,} more" if len(sizes) > _MOST_NAMED else ""
        problem = f"Skipped, with under {self.plan.min_tokens:,} tokens: {named}{more}."
        return [Caution(problem, "Choose longer periods, or train with a lower --min-tokens.")]

    def vague(self, periods: Sequence[Period], *, are_equal: bool = False) -> list[str]:
        """A note on the texts that may belong to one of the periods, and are in none.

        Equal periods stand for the whole time, though there are none where every text is vague.
        """
        if are_equal:
            count = self.texts.documents["year"].count() - Period.joined(periods).documents["year"].count()
        else:
            count = too_vague(self.texts.documents, periods)
        documents = "1 document is" if count == 1 else f"{count:,} documents are"
        return [f"{documents} dated too vaguely to fit any of these periods, and left out."] if count else []

    def require_text(self, periods: Sequence[Period]) -> None:
        if not any(period.tokens for period in periods):
            labels = ", ".join(period.label for period in periods)
            raise StudyError(f"There is no text in {labels}. {self.dating(periods)} Choose other periods.")

    def dating(self, periods: Sequence[Period]) -> str:
        """What the texts' dates say of why some periods hold so little."""
        if count := too_vague(self.texts.documents, periods):
            documents = (
                "1 document of about that time is"
                if count == 1
                else f"{count:,} documents of about that time are"
            )
            return f"{documents} dated too vaguely to fit; add --metadata TABLE gives fuller dates."
        whole = extent(self.texts.documents)
        return f"The dated texts cover {whole}." if whole else "No text has a date."

    def finer(self, periods: Sequence[Period], small: bool = False) -> list[Period]:
        """The periods or, where two or three would make a poor line, finer ones over the same time.

        Those with too little text to test are left out, unless `small` asks for all that hold any.
        """
        if len(periods) >= _ENOUGH_FOR_A_LINE or any(p.is_group for p in periods):
            return list(periods)
        if not (whole := extent(pl.concat(period.documents for period in periods))):
            return list(periods)
        documents = select(self.texts.documents, whole)
        covered = intervals.LEAST_SHARE_COVERED * int(documents["tokens"].sum())
        for labels in intervals.finer(Dates.of(documents), len(periods)):
            every = [Period.of(documents, label) for label in labels]
            finer = [*filter(self.is_ample, every)]
            if len(finer) > len(periods) and sum(period.tokens for period in finer) >= covered:
                return [period for period in every if period.tokens] if small else finer
        return list(periods)

    def _too_small(self, period: Period) -> StudyError:
        dates = self.dating([period])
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
