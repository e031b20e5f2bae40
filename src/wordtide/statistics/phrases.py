"""The fixed expressions in which a word stands, and the one whose share differs most between two sides."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordtide.statistics.arrays import Floats, Integers, Mask
from wordtide.statistics.method import METHOD

REACH = METHOD.phrase_reach
_SHAPES = ((-1,), (1,), (-2, -1), (-1, 1), (1, 2))
FEWEST_USES = 3
_AGREEING = 0.7
_IDIOM_SHARE = 0.5


@dataclass(frozen=True)
class Phrase:
    uses: Mask
    side: int
    """Where it is commoner."""
    words: dict[int, int]
    """By offset from the word, 0 included: what most of its uses there have in common. There may be gaps."""

    @property
    def unbroken(self) -> range:
        """The offsets of the stretch around the word that has no gap."""
        start, end = 0, 1
        while start - 1 in self.words:
            start -= 1
        while end in self.words:
            end += 1
        return range(start, end)


def leading_phrase(
    around: NDArray[np.int32], sides: Integers, weights: Floats, is_content: Mask
) -> Phrase | None:
    """`around` has a row of word ids for each use of one word, with -1 past the sentence's ends.

    `weights` sum to 1 on each side. A phrase needs a content word besides the word itself: "address the" is
    grammar, and often the very sign of a new sense. Three words without one must make up half of a side's uses.
    """
    best, widest = None, 0.0
    for shape in _SHAPES:
        first, last = (around[:, REACH + offset].astype(np.int64) for offset in (shape[0], shape[-1]))
        codes = np.where(np.minimum(first, last) >= 0, first * len(is_content) + last, -1)
        kinds, kind = np.unique(codes, return_inverse=True)
        cells = 2 * kind + sides
        shares, counts = (np.bincount(cells, own, 2 * len(kinds)).reshape(-1, 2).T for own in (weights, None))
        is_idiom = (np.maximum(*shares) >= _IDIOM_SHARE) & (len(shape) > 1)
        valid = is_content[kinds // len(is_content)] | is_content[kinds % len(is_content)] | is_idiom
        valid &= kinds >= 0
        valid &= np.where(shares[1] > shares[0], counts[1], counts[0]) >= FEWEST_USES
        gaps = np.abs(shares[1] - shares[0]) * valid
        if len(gaps) and gaps.max() > widest:
            widest = gaps.max()
            best = codes == kinds[gaps.argmax()], int(shares[:, gaps.argmax()].argmax())
    if best is None:
        return None
    uses, side = best
    rows = np.sort(around[uses & (sides == side)], axis=0)
    # A word that most rows have is their median.
    usual = rows[len(rows) // 2]
    agreed = np.flatnonzero(
        ((rows == usual).sum(0) >= max(_AGREEING * len(rows), FEWEST_USES)) & (usual >= 0)
    )
    columns = sorted({REACH, *agreed.tolist()})
    return Phrase(uses, side, {column - REACH: int(usual[column]) for column in columns})
