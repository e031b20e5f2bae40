"""The text that the tests read: periods that share no document, one after another."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.overview import public
from wordtide.analysis.units import choose_units, unit_column
from wordtide.corpus.periods import Period, sample
from wordtide.errors import SettingError
from wordtide.facts import Note, Sample
from wordtide.languages import Language
from wordtide.progress import task
from wordtide.statistics.text import DatedText
from wordtide.statistics.units import Units

TESTED_TOKENS = 40_000_000
"""Past this, each period is represented by a sample of its documents, which bounds time and memory."""


@dataclass(frozen=True, kw_only=True)
class Series(DatedText):
    documents: pl.DataFrame
    language: Language
    unit: str | None = None
    """The column that names the unit of evidence. Chosen unless given."""
    notes: Sequence[Note] = ()

    @classmethod
    def of(cls, inquiry: Inquiry, periods: Sequence[Period], unit: str | None) -> "Series":
        documents, notes = _apart(periods)
        if (tokens := documents["tokens"].sum()) > TESTED_TOKENS:
            groups = documents.partition_by("__period")
            most = _fair_share([int(group["tokens"].sum()) for group in groups])
            documents = pl.concat(sample(group, most) for group in groups)
            notes.append(Sample(tokens=int(documents["tokens"].sum()), of_tokens=int(tokens)))
        unit = unit_column(documents, unit)
        with task("Reading the texts", None):
            stream = inquiry.texts.stream(documents, stored=True)
        return cls(
            stream=stream,
            documents=public(documents),
            periods=documents["__period"].cast(pl.Int64).to_numpy(),
            labels=[period.label for period in periods],
            language=inquiry.corpus.language,
            unit=unit,
            seed=inquiry.plan.training.seed,
            notes=notes,
        )

    def units(self, *, each_period: bool = False) -> Units:
        return choose_units(self.documents, self.periods, self.unit, each_period=each_period)


def _apart(periods: Sequence[Period]) -> tuple[pl.DataFrame, list[Note]]:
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


def _fair_share(sizes: list[int]) -> int:
    """The most tokens that a period may give, when small periods give all that they have."""
    left = TESTED_TOKENS
    for number, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - number)):
            break
        left -= size
    return share
