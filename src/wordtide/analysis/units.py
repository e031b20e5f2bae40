"""Choosing the unit of evidence from what the catalogue knows."""

import math
from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.authors import author_keys
from wordtide.analysis.grouping import Grouping, numbered
from wordtide.corpus.selection import find_column
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Unit
from wordtide.statistics.arrays import Integers
from wordtide.statistics.method import METHOD
from wordtide.statistics.units import Units, units_by_cut

# A test by shuffling cannot be surer than one in the number of ways to deal the units into two sides.
FEWEST_DEALS = 5000
FEWEST_UNITS = METHOD.fewest_units
FEWEST_DOCUMENTS = 5
BLOCKS_A_SIDE = 30
BLOCK_TOKENS = (50, 5000)
_SOME_UNNAMED = 0.2
_NAME_AUTHORS = 'Name the authors in the column "author" of a table, and give that to add as --metadata.'
_RESEMBLE = "resemble their neighbours, so q is too hopeful"


def unit_column(documents: pl.DataFrame, typed: str | None) -> str | None:
    """The column that a user's --unit means."""
    if typed is None:
        return None
    return "id" if typed.lower() == "document" else find_column(documents, typed)


def choose_units(
    documents: pl.DataFrame,
    sides: NDArray[np.integer],
    column: str | None = None,
    grouping: Callable[[], Grouping | None] = lambda: None,
    *,
    each_period: bool = False,
) -> Units:
    """Take `column` if given, else the first of author, document and block that is numerous enough.

    `sides` gives each document's side, 0 or 1, or its period number in a longer series. There, the
    units must suffice for a cut in the middle or, with `each_period`, for a typical period by itself.
    `grouping` finds the rows that belong together, and is asked only where authors do not say.
    """
    sides = np.asarray(sides, np.int64)
    tokens = documents["tokens"].to_numpy()
    text = np.bincount(sides, tokens, minlength=2)
    if np.count_nonzero(text) < 2:
        raise StudyError("There is nothing to compare: one selection holds no text. Choose other periods.")
    own = np.arange(len(documents))

    def tally(units: Integers) -> tuple[int, int]:
        """Units before and after the cut that shares them out most evenly."""
        live, when = units[tokens > 0], sides[tokens > 0]
        if each_period and len(text) > 2:
            speakers = np.bincount(np.unique(live * len(text) + when) % len(text))
            typical = _typical(speakers[speakers > 0], text[text > 0])
            return typical, typical
        before, after = units_by_cut(live, when, len(text))
        best = np.minimum(before, after).argmax()
        return int(before[best]), int(after[best])

    def by(
        name: str, units: Integers, caveat: str = "", remedy: str = "", *, is_independent: bool = True
    ) -> Units:
        counts = tally(units) if len(text) == 2 else (len(np.unique(units)),)
        note = Unit(name=name, counts=counts, caveat=caveat, remedy=remedy, is_independent=is_independent)
        return Units(name=name, of_document=units, note=note)

    if column is not None:
        units = numbered(unit_names(documents, column))
        if min(tally(units)) < FEWEST_UNITS and not each_period:
            raise SettingError(
                f"--unit {column} gives only {min(tally(units))} on one side, and a test needs "
                f"{FEWEST_UNITS}. Choose a column with more values, or leave --unit out."
            )
        name = "document" if column == "id" else column
        if units.max() + 1 == len(units) and grouping():
            return by(name, units, f"These {_RESEMBLE}. Leave --unit out.", is_independent=False)
        if _enough(tally(units), FEWEST_UNITS):
            return by(name, units)
        return by(name, units, "So few can hardly prove a change.", "Give --unit a column with more values.")

    names = author_keys(documents.get_column("author", default=pl.Series([None] * len(own))))
    unnamed = names.is_null().to_numpy()
    if not unnamed.all():
        groups = grouping() if unnamed.mean() > _SOME_UNNAMED else None
        authors = np.where(unnamed, groups.of_document if groups else own, len(own) + numbered(names))
        if _enough(tally(authors := numbered(pl.Series(authors))), FEWEST_UNITS):
            return by("author", authors)
    cause = "No authors are known" if unnamed.all() else "There are too few authors"
    remedy = _NAME_AUTHORS if unnamed.all() else "Add texts by more authors."
    if (groups := grouping()) and _enough(tally(groups.of_document), FEWEST_UNITS):
        caveat = f"{cause}, and documents that share it resemble each other, as if cut from one text."
        if groups.column is None:
            caveat = f"{cause}, and neighbouring documents resemble each other, as if cut from one text."
        if not groups.is_independent:
            caveat += (
                f" Even these runs {_RESEMBLE}. Add a column that names each source, and give it as --unit."
            )
        name = groups.column or "run of documents"
        return by(name, groups.of_document, caveat, remedy, is_independent=groups.is_independent)
    if _enough(tally(own), FEWEST_DOCUMENTS):
        caveat = f"{cause}, so the habits of a prolific author can pass for a change."
        if not unnamed.any() and names.n_unique() == 1:
            caveat = "One author wrote them all, so a finding is a change in that author's usage."
            remedy = "To speak of the language at large, add texts by other authors."
        return by("document", own, caveat, remedy, is_independent=not groups)
    block = int(np.clip(text[text > 0].min() / BLOCKS_A_SIDE, *BLOCK_TOKENS))
    caveat = (
        "Blocks of one text resemble each other, so a finding shows that these texts differ, not that the "
        "language changed, and q is too hopeful."
    )
    note = Unit(
        name="block",
        counts=tally(own),
        block_tokens=block,
        caveat=caveat,
        remedy="Add more texts.",
        is_independent=False,
    )
    return Units(name="block", of_document=own, block_tokens=block, note=note)


def _typical(units: Integers, tokens: NDArray[np.number]) -> int:
    """The units of a typical period or group. Tiny ones, such as minor parties, do not outvote the rest."""
    order = np.argsort(units)
    held = tokens[order].cumsum()
    return int(max(np.median(units), units[order][np.searchsorted(held, held[-1] / 2)]))


def _enough(counts: tuple[int, int], fewest: int) -> bool:
    smaller = min(counts)
    return smaller >= fewest and math.comb(sum(counts), min(smaller, 20)) >= FEWEST_DEALS


def unit_names(documents: pl.DataFrame, column: str) -> pl.Series:
    """The column's values regardless of case and spacing; null where blank or anonymous."""
    if column not in documents.columns:
        raise SettingError(f'--unit cannot be "{column}". Choose from: {", ".join(documents.columns)}.')
    if column == "author":
        return author_keys(documents[column])
    names = (
        documents[column].cast(pl.String).str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    )
    return names.replace("", None)
