"""Senses that only their dates give away: a group of uses that one side of some cut in time all but lacks.

A new sense is often no island. It lies at the edge of the old one, or has swamped a handful of early uses.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.senses import clustering
from wordtide.analysis.senses.shares import GROWTH
from wordtide.analysis.senses.votes import Votes
from wordtide.statistics.arrays import Floats, Integers, Mask, Matrix
from wordtide.statistics.units import unit_weight

NEARER = 5 / 6
"""Senses whose dates differ may lie this much nearer than others."""
LEVEL = 0.005
"""The uses on the two sides of the cut must differ at this level, by a test that knows nothing of the groups."""
RARE = 0.15
"""A group is sought that has at most this share of one side, and at least this share of the other."""
MOST_CUTS = 8
_ROUNDS, _TAIL = 4, 0.2


class _Split(NamedTuple):
    clarity: float
    cut: int
    second: Mask


def induce(vectors: Matrix, found: pl.DataFrame, apart: float) -> Integers:
    """Like `clustering.induce`, but a split that turns in time goes first. `found` has period, unit and book."""
    found = found.select("period", "unit", "book")

    def split(rows: Integers, apart: float) -> Mask | None:
        own, uses = vectors[rows], found[rows]
        second = clustering.best_split(own, uses["book"].to_numpy(), len(vectors), apart)
        sides = dict(_sides(uses))
        if second is not None and any(_turn(second, weights) for weights in sides.values()):
            return second
        dated = _dated_split(own, uses, sides, apart * NEARER, found["period"].to_numpy())
        return second if dated is None else dated

    return clustering.divide(len(vectors), split, apart)


def _sides(found: pl.DataFrame) -> Iterator[tuple[int, Floats]]:
    """Each cut, and the uses' weights: they sum to -1 before it and to 1 after, and no book has much."""
    cuts = np.unique(found["period"])[1:]
    for cut in cuts[np.linspace(0, len(cuts) - 1, min(len(cuts), MOST_CUTS)).round().astype(int)]:
        late = found["period"].to_numpy() >= cut
        _, own, uses = np.unique(2 * found["book"].to_numpy() + late, return_inverse=True, return_counts=True)
        weights = (unit_weight(uses) / uses)[own]
        if min(late.sum(), (~late).sum()) >= clustering.FEWEST_IN_A_SENSE:
            yield int(cut), weights / np.where(late, weights[late].sum(), -weights[~late].sum())


def _turn(second: Mask, weights: Floats) -> float:
    """How clearly either group is rare on one side and common on the other; 0 if neither is."""
    shares = np.array([-weights.clip(max=0) @ second, weights.clip(0) @ second])
    return max(
        float(own.max() - GROWTH * own.min()) if own.min() <= min(RARE, own.max() / GROWTH) else 0.0
        for own in (shares, 1 - shares)
    )


def _dated_split(
    vectors: Matrix, found: pl.DataFrame, sides: dict[int, Floats], apart: float, periods: Integers
) -> Mask | None:
    """`periods` is that of every use of the word, and not only of the uses that are to be split."""
    splits = []
    for cut, weights in sides.items():
        whole = np.bincount(periods >= cut)
        for second in _groupings(vectors, weights):
            counts = np.bincount(2 * second + (weights > 0), minlength=4).reshape(2, 2)
            if (counts / whole).max(1).min() < RARE:
                continue
            if (turn := _turn(second, weights)) and (far := clustering.distance(vectors, second)) >= apart:
                splits.append(_Split(turn * far**2, cut, second))
    books = found["book"].to_numpy()
    for split in sorted(splits, key=lambda split: -split.clarity):
        if clustering.both_widespread(split.second, books):
            # Groups that were sought by date would part the sides even by chance, so the test is on the vectors.
            votes = Votes.of(vectors, found, split.cut)
            return split.second if votes.suffice and votes.p() * len(sides) <= LEVEL else None
    return None


def _groupings(vectors: Matrix, weights: Floats) -> Iterator[Mask]:
    """Rounds of two-means, started from the two sides, and from each side's most peculiar uses."""
    late = weights > 0
    lateness = vectors @ (weights.astype(np.float32) @ vectors)
    latest = late & (lateness > np.quantile(lateness[late], 1 - _TAIL))
    earliest = ~late & (lateness < np.quantile(lateness[~late], _TAIL))
    for second in (late, latest, ~earliest):
        for _ in range(_ROUNDS):
            second = clustering.likeness(vectors, np.stack([~second, second]) * abs(weights)).argmax(1) == 1
            if min(second.sum(), (~second).sum()) < clustering.FEWEST_IN_A_SENSE:
                break
            yield second
