"""The unit of evidence: who or what gets one vote on how a word is used."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordtide.facts import Unit
from wordtide.statistics.arrays import Floats, Integers


@dataclass(frozen=True, kw_only=True)
class Units:
    name: str
    """author, document, block or the name of a metadata column."""
    of_document: Integers
    """The unit of each document, numbered from 0. With blocks, each document has its own number."""
    block_tokens: int | None = None
    """When set, documents are cut into blocks of about this length, and each block is a unit."""
    note: Unit

    def at(self, positions: Integers, documents: Integers) -> Integers:
        """The unit of each position, given its document."""
        return positions // self.block_tokens if self.block_tokens else self.of_document[documents]


def passages(documents: int, tokens: int) -> Units:
    """Blocks of about so many tokens, whoever wrote them."""
    note = Unit(name="block", counts=(documents,), block_tokens=tokens)
    return Units(name="block", of_document=np.arange(documents), block_tokens=tokens, note=note)


def unit_weight(uses: NDArray[np.integer]) -> Floats:
    """2n / (1 + n): what n uses are worth, in single uses, if those of one unit correlate by one half (Kish 1965)."""
    return 2 * uses / (1 + uses)


def units_by_cut(units: Integers, periods: Integers, length: int) -> Integers:
    """How many units appear before (row 0) and after (row 1) each cut in a series of this length."""
    first = np.full(units.max(initial=0) + 1, length)
    last = np.full(len(first), -1)
    np.minimum.at(first, units, periods)
    np.maximum.at(last, units, periods)
    present = last >= 0
    begun = np.bincount(first[present], minlength=length).cumsum()[:-1]
    ended = np.bincount(last[present], minlength=length).cumsum()[:-1]
    return np.stack([begun, present.sum() - ended])
