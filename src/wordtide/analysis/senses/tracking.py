"""A word's senses in a study: their shares over time, their sentences, and each use's sense."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses import labels
from wordtide.analysis.senses.clustering import FEWEST_USES, induce
from wordtide.analysis.senses.encoders import StudyEncoder
from wordtide.analysis.senses.shares import shares
from wordtide.analysis.senses.usages import StudyUsages, evenly, members, with_units
from wordtide.analysis.words.examples import cited
from wordtide.corpus.concordance import USES
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Answer

_READABLE = (50, 300)
"""A typical sentence of this many characters is shown before a scrap or a whole page."""
_CANDIDATES = 8


@dataclass(frozen=True)
class Senses:
    """One word's senses. They are found in all the study's periods, whichever of them are asked about."""

    inquiry: Inquiry
    query: Asked
    chosen: Sequence[Period] = ()
    model: str | None = None
    unit: str | None = None

    def shares(self) -> Answer:
        """A row for every sense and period."""
        assigned, notes = self._assigned
        found, on_units = with_units(self.inquiry, assigned, self._periods, self.unit)
        names = assigned.select("word", "sense", "label").unique()
        table = shares(found, len(names), [period.label for period in self._periods])
        table = names.join(table, on="sense", maintain_order="right")
        return Answer(table, [*_verdict(table), *notes, *on_units])

    def uses(self) -> Answer:
        """Every use that was read, with its sense, by period and document."""
        found = self._placed.sort("period", "row", "sentence", "position")
        table = self._cite(found).insert_column(0, found["word"]).with_columns(found["typicality"])
        return Answer(table, self._assigned.notes)

    def examples(self, sense: int | None, top: int) -> Answer:
        """The most typical sentences of each sense, from as many different authors as there are."""
        senses = self._assigned.table["sense"].n_unique()
        if sense is not None and not 1 <= sense <= senses:
            known = f"senses 1 to {senses}" if senses > 1 else "only sense 1"
            raise SettingError(f'There is no sense {sense}: "{self.query}" has {known}. Choose from those.')
        found = self._placed.filter(sense=sense) if sense else self._placed
        place = pl.int_range(pl.len())
        ranked = found.sort("sense", -pl.col("typicality"), maintain_order=True)
        ranked = ranked.sort("sense", place.over("sense", "source"), maintain_order=True)
        table = self._cite(ranked.filter(place.over("sense") < top * _CANDIDATES))
        awkward = ~pl.col("sentence").str.len_chars().is_between(*_READABLE)
        table = table.unique("sentence", keep="first", maintain_order=True)
        return Answer(table.sort("sense", awkward, maintain_order=True).filter(place.over("sense") < top), [])

    @cached_property
    def _periods(self) -> Sequence[Period]:
        periods = self.chosen or self.inquiry.periods.countable
        if not any(period.tokens for period in periods):
            named = ", ".join(period.label for period in periods)
            raise StudyError(f"There is no text in {named}. `wordtide stats --by year` shows where there is.")
        return periods

    @cached_property
    def _placed(self) -> pl.DataFrame:
        placed = members(self.inquiry, self._periods)
        return self._assigned.table.join(placed, on="row", maintain_order="left_right")

    def _cite(self, found: pl.DataFrame) -> pl.DataFrame:
        period = pl.Series("period", [period.label for period in self._periods]).gather(found["period"])
        return pl.DataFrame([found["sense"], period]).hstack(cited(self.inquiry.texts, found))

    @cached_property
    def _assigned(self) -> Answer:
        inquiry, encoder = self.inquiry, StudyEncoder.named(self.inquiry, self.model)
        (word, *others), notes = inquiry.texts.words([self.query])
        if others:
            notes = [f'"{self.query}" also matches {", ".join(others[:5])}. These senses are of "{word}".']
        periods = inquiry.periods.countable
        if len(members(inquiry, self._periods).join(members(inquiry, periods), on="row", how="anti")):
            periods = [inquiry.periods.named("all")]
            notes.append(
                "The selection reaches outside the study's periods, so senses come from all the text."
            )
        key = (word, encoder.key, self.unit, [period.key for period in periods])
        table, remarks = inquiry.results.answer(
            "senses", key, lambda: _assign(encoder, word, periods, self.unit)
        )
        return Answer(table, notes + remarks)


def _assign(encoder: StudyEncoder, word: str, periods: Sequence[Period], unit: str | None) -> Answer:
    inquiry = encoder.inquiry
    every, _ = with_units(inquiry, inquiry.texts.uses([word]), periods, unit)
    every = every.unique(list(USES), keep="first", maintain_order=True)
    if len(every) < FEWEST_USES:
        raise StudyError(
            f'"{word}" has too few uses to tell senses apart: {len(every)} in the study\'s periods, and '
            f"{FEWEST_USES} are needed. Read them with `wordtide examples`, add text, or train with --lemmas."
        )
    found = evenly(every, encoder.most_uses, inquiry.plan.training.seed)
    senses, typicality = induce(encoder.vectors(found), found["book"].to_numpy(), encoder.apart)
    found = found.with_columns(sense=senses + 1, typicality=typicality.astype(np.float64))
    near = StudyUsages(inquiry, found).surroundings(labels.WIDTH)
    names = labels.labels(found, near, inquiry.corpus.vocabulary(inquiry.plan.wording))
    label = pl.col("sense").replace_strict(names, default=word, return_dtype=pl.String)
    sampled = f"{len(found):,} of the {len(every):,} uses were read, drawn evenly over periods and texts."
    return Answer(
        found.select(*USES, "sense", "typicality", source="book", label=label),
        [sampled] * (len(found) < len(every)),
    )


def _verdict(table: pl.DataFrame) -> list[str]:
    senses = table.unique("sense", maintain_order=True)
    if len(senses) == 1:
        return [f'"{senses["word"][0]}" has one sense: its uses fall into no distinct groups.']
    turns = [
        f"Sense {row['sense']} ({row['label']}) was {row['trend']} from {row['turned']} on."
        for row in senses.drop_nulls("trend").iter_rows(named=True)
    ]
    steady = ["None is shown to have been gained or lost."] * (len(table) > len(senses))
    return [f'"{senses["word"][0]}" has {len(senses)} senses.', *(turns or steady)]
