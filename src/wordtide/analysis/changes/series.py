"""The text that the tests read: periods that share no document, one after another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from wordtide.analysis.grouping import Grouping, find_grouping
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.overview import public
from wordtide.analysis.units import choose_units, unit_column
from wordtide.corpus.paging import blocks
from wordtide.corpus.periods import Period
from wordtide.errors import SettingError
from wordtide.facts import Note
from wordtide.languages import Language
from wordtide.progress import task
from wordtide.statistics.arrays import Integers
from wordtide.statistics.text import DatedText
from wordtide.statistics.units import Units

_UNCOUNTED = pl.Schema({"word": pl.String, "period": pl.Int64, "count": pl.Int64})


@dataclass(frozen=True, kw_only=True)
class Series(DatedText):
    documents: pl.DataFrame
    language: Language
    unit: str | None = None
    """The column that names the unit of evidence. Chosen unless given."""
    fixed_units: Units | None = None
    """Trials that deal the documents anew keep the units of the real comparison."""
    input_order: Integers | None = None
    """The documents as they stood in the input, if not as listed."""
    uncounted: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_UNCOUNTED))
    """How many more uses the texts have than the stream, where that was rewritten."""
    side_names: tuple[str, str] = ("the earlier uses", "the later uses")
    notes: Sequence[Note] = ()

    @classmethod
    def of(cls, inquiry: Inquiry, periods: Sequence[Period], unit: str | None) -> "Series":
        documents, notes = apart(periods)
        unit = unit_column(documents, unit)
        with task("Reading the texts", None):
            stream = inquiry.texts.stream(documents, stored=True, each=inquiry.executor.each)
        series = cls(
            stream=stream,
            documents=public(documents),
            periods=documents["__period"].cast(pl.Int64).to_numpy(),
            labels=[period.label for period in periods],
            language=inquiry.corpus.language,
            unit=unit,
            input_order=documents.select(pl.arg_sort_by("__segment", "__first")).to_series().to_numpy(),
            seed=inquiry.plan.training.seed,
            notes=notes,
        )
        if len(periods) == 2 and any(period.is_group for period in periods):
            return replace(
                series, side_names=(f"the uses in {periods[0].label}", f"the uses in {periods[1].label}")
            )
        return series

    def units(self, *, each_period: bool = False, cells: Integers | None = None) -> Units:
        """`cells` take the place of the periods, where those are split into groups."""
        if self.fixed_units:
            return self.fixed_units
        return choose_units(
            self.documents,
            self.periods if cells is None else cells,
            self.unit,
            lambda: self._grouping,
            each_period=each_period,
        )

    def skipped_uses(self, words: Integers, cuts: Integers) -> Integers:
        """Two rows: these words' uses in skipped sentences, before their cuts and from them on."""
        skipped, cut_of = self.stream.skipped, np.zeros(len(self.stream.words), np.int64)
        cut_of[words], counts = cuts, np.zeros(2 * len(cut_of), np.int64)
        for block in blocks(skipped):
            documents, ids = skipped[block].T
            counts += np.bincount(2 * ids + (self.periods[documents] >= cut_of[ids]), minlength=len(counts))
        return counts.reshape(-1, 2)[words].T

    @cached_property
    def by_length(self) -> tuple[Integers, Integers]:
        """The lengths of the documents that hold text, sorted, and their periods."""
        lengths = np.diff(self.bounds)
        order = np.argsort(lengths, kind="stable")[np.count_nonzero(lengths == 0) :]
        return lengths[order], self.periods[order]

    @cached_property
    def _grouping(self) -> Grouping | None:
        order = np.arange(len(self.periods)) if self.input_order is None else self.input_order
        return find_grouping(self, self.documents, order)


def apart(periods: Sequence[Period]) -> tuple[pl.DataFrame, list[Note]]:
    """A document in several periods counts in the smallest, so `all` against a group means the rest."""
    for period in periods:
        if period.documents.is_empty():
            raise SettingError(
                f"{period.label} holds no texts, and this needs them. Vectors from elsewhere can be "
                "compared with changes --measure procrustes."
            )
    members = pl.concat(
        period.documents.with_columns(__period=number, __size=period.tokens)
        for number, period in enumerate(periods)
    )
    kept = members.filter(
        pl.col("__period") == pl.col("__period").sort_by("__size", "__period").first().over("id")
    )
    for number in set(range(len(periods))) - set(kept["__period"].unique()):
        raise SettingError(
            f"Every text of {periods[number].label} is also in another of the selections. "
            "Choose selections that do not overlap."
        )
    overlap = len(members) - len(kept)
    note = f"{overlap:,} documents are in more than one selection. Each counts only in the smallest."
    return kept, [note] if overlap else []
