"""Choosing the unit of evidence from what the catalogue knows."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.selection import find_column
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Unit
from wordtide.statistics.arrays import Integers
from wordtide.statistics.method import METHOD
from wordtide.statistics.units import Units, units_by_cut

ANONYMOUS = (
    r"^\W*(|anon\w*|unknown( author)?|various( authors)?|n/?a|none|null|nan|n\.? ?n"
    r"|(auctor )?(incertus|ignotus)|unbekannt|okänd( författare)?"
    r"|αν[ωώ]νυμ\w*|[αά]γνωστ\w*( συγγραφ\w*)?|συλλογικ\w*( [εέ]ργο)?)\W*$"
)
# A test by shuffling cannot be surer than one in the number of ways to deal the units into two sides.
FEWEST_DEALS = 5000
FEWEST_UNITS = METHOD.fewest_units
FEWEST_DOCUMENTS = 5
BLOCKS_A_SIDE = 30
BLOCK_TOKENS = (50, 5000)


def unit_column(documents: pl.DataFrame, typed: str | None) -> str | None:
    """The column that a user's --unit means."""
    if typed is None:
        return None
    return "id" if typed.lower() == "document" else find_column(documents, typed)


def choose_units(
    documents: pl.DataFrame,
    sides: NDArray[np.integer],
    column: str | None = None,
    *,
    each_period: bool = False,
) -> Units:
    """Take `column` if given, else the first of author, document and block that is numerous enough.

    `sides` gives each document's side, 0 or 1, or its period number in a longer series. There, the
    units must suffice for a cut in the middle or, with `each_period`, for a typical period by itself.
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
            typical = int(np.median(speakers[speakers > 0]))
            return typical, typical
        before, after = units_by_cut(live, when, len(text))
        best = np.minimum(before, after).argmax()
        return int(before[best]), int(after[best])

    def by(name: str, units: Integers, caveat: str = "") -> Units:
        counts = tally(units) if len(text) == 2 else (len(np.unique(units)),)
        return Units(name=name, of_document=units, note=Unit(name=name, counts=counts, caveat=caveat))

    if column is not None:
        whole = column == "document" and column not in documents.columns
        units = own if whole else _numbered(documents, column)
        if min(tally(units)) < FEWEST_UNITS and not each_period:
            raise SettingError(
                f"--unit {column} gives only {min(tally(units))} on one side, and a test needs "
                f"{FEWEST_UNITS}. Choose a column with more values, or leave --unit out."
            )
        few = "" if _enough(tally(units), FEWEST_UNITS) else "So few can hardly prove a change."
        return by("document" if column == "id" else column, units, few)

    authors = _numbered(documents, "author") if "author" in documents.columns else own
    named = "author" in documents.columns and unit_names(documents, "author").is_not_null().any()
    if named and _enough(tally(authors), FEWEST_UNITS):
        return by("author", authors)
    if _enough(tally(own), FEWEST_DOCUMENTS):
        cause = "There are too few authors" if named else "No authors are known"
        return by("document", own, f"{cause}, so the habits of a prolific author can pass for a change.")
    block = int(np.clip(text[text > 0].min() / BLOCKS_A_SIDE, *BLOCK_TOKENS))
    caveat = (
        "Blocks of one text resemble each other, so a finding shows that these texts differ, not that the "
        "language changed, and q is too hopeful."
    )
    note = Unit(name="block", counts=tally(own), block_tokens=block, caveat=caveat)
    return Units(name="block", of_document=own, block_tokens=block, note=note)


def _enough(counts: tuple[int, int], fewest: int) -> bool:
    smaller = min(counts)
    return smaller >= fewest and math.comb(sum(counts), min(smaller, 20)) >= FEWEST_DEALS


def unit_names(documents: pl.DataFrame, column: str) -> pl.Series:
    """The column's values regardless of case and spacing; null where blank or anonymous."""
    if column not in documents.columns:
        raise SettingError(f'--unit cannot be "{column}". Choose from: {", ".join(documents.columns)}.')
    name = pl.col(column).cast(pl.String).str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    blank = name.str.contains(ANONYMOUS if column == "author" else "^$")
    return documents.select(pl.when(~blank).then(name)).to_series()


def _numbered(documents: pl.DataFrame, column: str) -> Integers:
    """Numbers in order of appearance. A document without a value has one to itself."""
    row, name = pl.col("row"), pl.col("name")
    first = pl.when(name.is_null()).then(row).otherwise(row.min().over(name))
    table = unit_names(documents, column).to_frame("name").with_row_index("row")
    return table.select(first.rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()
