"""Uses of words as encoders read them: found in a study, sampled evenly, and tied to their units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.units import choose_units, unit_column
from wordtide.corpus import concordance
from wordtide.corpus.lexicon import JOINER, Lexicon
from wordtide.corpus.periods import Period
from wordtide.facts import Note

_WORDS_AT_ONCE = 100


class Usages(Protocol):
    def __len__(self) -> int: ...

    def surroundings(self, width: int) -> pl.DataFrame:
        """A row for each word near a use, other than the word itself: use, offset, word. Sorted so."""


@dataclass(frozen=True)
class StudyUsages:
    inquiry: Inquiry
    found: pl.DataFrame
    """As `Texts.uses` gives them."""

    def __len__(self) -> int:
        return len(self.found)

    def quotes(self) -> pl.DataFrame:
        """A row for each use: left, match, right."""
        return concordance.quote(self.inquiry.corpus, self.found, self.inquiry.texts.documents)

    def surroundings(self, width: int) -> pl.DataFrame:
        inquiry = self.inquiry
        near = concordance.surroundings(
            inquiry.corpus, inquiry.plan.wording, self.found, inquiry.texts.documents, width
        )
        own = self.found["member"].gather(near["use"])
        in_phrase = own.str.replace_all(JOINER, " ").str.split(" ").list.contains(near["word"])
        return near.filter((near["word"] != own) & ~in_phrase)


@dataclass(frozen=True)
class TypedUsages:
    """Sentences that the study need not hold, read in its wording."""

    lexicon: Lexicon
    given: Sequence[tuple[str, str, str]]

    def __len__(self) -> int:
        return len(self.given)

    def surroundings(self, width: int) -> pl.DataFrame:
        lefts, rights = (self.lexicon.parts([quote[side] for quote in self.given]) for side in (0, 2))
        rows = []
        for use, (left, right) in enumerate(zip(lefts, rights, strict=True)):
            before = left[-width:]
            rows += [(use, offset, word) for offset, word in enumerate(before, -len(before))]
            rows += [(use, offset, word) for offset, word in enumerate(right[:width], 1)]
        near = pl.DataFrame(rows, {"use": pl.Int64, "offset": pl.Int64, "word": pl.String}, orient="row")
        forms = near.select("word", form="word", lemma=pl.lit(None, pl.String))
        return near.with_columns(self.lexicon.words(forms))


def unskipped(inquiry: Inquiry, found: pl.DataFrame) -> pl.DataFrame:
    """Without the uses in notices and foreign text, and with one copy of each repeated sentence."""
    marked = inquiry.corpus.marks.of(found, inquiry.texts.documents)
    return marked.filter(~pl.col("skipped")).drop("mark", "skipped")


def members(inquiry: Inquiry, periods: Sequence[Period]) -> pl.DataFrame:
    """Each period's documents: row (in `Texts.documents`) and period (a number). Periods may overlap."""
    rows = inquiry.texts.documents.select("id", row=pl.int_range(pl.len()))
    placed = pl.concat(
        period.documents.select("id", period=pl.lit(number, pl.Int64))
        for number, period in enumerate(periods)
    )
    return rows.join(placed, on="id").select("row", "period").sort("period", "row")


def with_units(
    inquiry: Inquiry, found: pl.DataFrame, periods: Sequence[Period], unit: str | None
) -> tuple[pl.DataFrame, list[Note]]:
    """The uses that fall in the periods, each with its period, unit and book, and a note on the unit.

    The book is what a finding must survive the loss of: the unit, or the document that a block comes from.
    """
    make = partial(_units_of_documents, inquiry, periods, unit)
    documents, block_tokens, notes = inquiry.results.remember("units of uses", (periods, unit), make, most=4)
    found = found.join(documents, on="row", maintain_order="left_right").with_columns(book="unit")
    if block_tokens:
        block = pl.struct("row", pl.col("sentence") * pl.col("density") // block_tokens)
        found = found.with_columns(unit=block.rank("dense").cast(pl.Int64) + 2 * len(documents))
        found = found.with_columns(book=pl.when("alone").then("unit").otherwise("book"))
    return found.drop("density", "alone"), list(notes)


def _units_of_documents(
    inquiry: Inquiry, periods: Sequence[Period], unit: str | None
) -> tuple[pl.DataFrame, int | None, list[Note]]:
    placed = members(inquiry, periods)
    single = placed["period"].n_unique() == 1
    # A lone period needs as many units as it would to be compared with itself.
    sides = pl.concat([placed, placed.with_columns(pl.col("period") + 1)]) if single else placed
    documents = inquiry.texts.documents[sides["row"]]
    units = choose_units(documents, sides["period"].to_numpy(), unit_column(documents, unit))
    density = documents["tokens"] / (documents["__end"] - documents["__first"])
    sides = sides.with_columns(unit=units.of_document, density=density, alone=pl.len().over("period") == 1)
    return sides.head(len(placed)), units.block_tokens, [] if single else [units.note]


def compared_uses(
    inquiry: Inquiry, words: list[str], pair: Sequence[Period], unit: str | None, most: int
) -> tuple[pl.DataFrame, list[Note]]:
    """At most `most` uses of each word from the two sides, grouped by word, as `with_units` gives them."""
    # As in the default test, a document on both sides counts in the smaller.
    small, large = sorted(pair, key=lambda period: period.tokens)
    rest = Period(large.label, large.documents.join(small.documents, on="id", how="anti"))
    sides = [rest if period is large else period for period in pair]
    parts, notes = [], list[Note]()
    for start in range(0, max(len(words), 1), _WORDS_AT_ONCE):
        found, notes = with_units(
            inquiry, inquiry.texts.uses(words[start : start + _WORDS_AT_ONCE]), sides, unit
        )
        parts.append(evenly(unskipped(inquiry, found), most, inquiry.plan.training.seed))
    return pl.concat(parts), notes


def evenly(found: pl.DataFrame, most: int, seed: int) -> pl.DataFrame:
    """At most `most` uses of each word. Periods take turns, and so do the units within a period."""
    parts = [found.clear()]
    for uses in found.partition_by("word"):
        drawn = (
            uses.with_row_index("order")[np.random.default_rng(seed).permutation(len(uses))]
            .sort(pl.int_range(pl.len()).over("period", "unit"), maintain_order=True)
            .sort(pl.int_range(pl.len()).over("period"), maintain_order=True)
        )
        parts.append(drawn.head(most).sort("order").drop("order"))
    return pl.concat(parts)
