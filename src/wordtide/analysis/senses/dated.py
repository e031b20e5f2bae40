"""Senses that only their dates give away: a group of uses that one side of some cut in time all but lacks.

A new sense is often no island. It lies at the edge of the old one, or has swamped a handful of early uses.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.senses import clustering
from wordtide.analysis.senses.shares import GROWTH, RISE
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


class _Cut(NamedTuple):
    """A cut in time. Each array has a row for the earlier and the later side, and a column for each use."""

    period: int
    weights: Floats
    """Each row sums to 1, and no book has much."""
    rates: Floats
    """What a use adds to the word's frequency."""
    parts: Floats
    """Its part of all the word's uses, and not only of those that are being split."""


def induce(vectors: Matrix, found: pl.DataFrame, tokens: Sequence[int], apart: float) -> Integers:
    """Like `clustering.induce`, but a split that turns in time goes first.

    `found` has each use's period, unit, book and weight, as for `shares`, and `tokens` each period's length.
    """
    found = found.select("period", "unit", "book", "weight")

    def split(rows: Integers, apart: float) -> Mask | None:
        own, uses = vectors[rows], found[rows]
        second = clustering.best_split(own, uses["book"].to_numpy(), len(vectors), apart)
        cuts = list(_cuts(uses, tokens, found["period"].to_numpy()))
        if second is not None and any(_turn(second, cut) for cut in cuts):
            return second
        dated = _dated_split(own, uses, cuts, apart * NEARER)
        return second if dated is None else dated

    return clustering.divide(len(vectors), split, apart)


def _cuts(found: pl.DataFrame, tokens: Sequence[int], all_periods: Integers) -> Iterator[_Cut]:
    periods = np.unique(found["period"])[1:]
    for period in periods[np.linspace(0, len(periods) - 1, min(len(periods), MOST_CUTS)).round().astype(int)]:
        late = found["period"].to_numpy() >= period
        sides = np.stack([~late, late])
        if sides.sum(1).min() < clustering.FEWEST_IN_A_SENSE:
            continue
        _, own, uses = np.unique(2 * found["book"].to_numpy() + late, return_inverse=True, return_counts=True)
        weights = sides * (unit_weight(uses) / uses)[own]
        yield _Cut(
            period=int(period),
            weights=weights / weights.sum(1, keepdims=True),
            rates=sides * found["weight"].to_numpy() / [[sum(tokens[:period])], [sum(tokens[period:])]],
            parts=sides / np.bincount(all_periods >= period)[:, None],
        )


def _turn(second: Mask, cut: _Cut) -> float:
    """How clearly either group is rare on one side and common on the other; 0 if neither is."""
    clearest = 0.0
    for group in (second, ~second):
        shares, rates = cut.weights @ group, cut.rates @ group
        scarce, ample = shares.argsort()
        if (
            shares[scarce] <= RARE
            and rates[ample] >= RISE * rates[scarce]
            and cut.parts[ample] @ group >= RARE
        ):
            clearest = max(clearest, shares[ample] - GROWTH * shares[scarce])
    return float(clearest)


def _dated_split(vectors: Matrix, found: pl.DataFrame, cuts: list[_Cut], apart: float) -> Mask | None:
    @cache
    def sides_differ(period: int) -> bool:
        """Groups that were sought by date would part the sides even by chance, so the test is on the vectors."""
        votes = Votes.of(vectors, found, period)
        return votes.suffice and votes.p() * len(cuts) <= LEVEL

    splits = []
    for cut in cuts:
        for second in _groupings(vectors, cut.weights[1] - cut.weights[0]):
            if (turn := _turn(second, cut)) and (far := clustering.distance(vectors, second)) >= apart:
                splits.append((turn * far**2, cut.period, second))
    for _, period, second in sorted(splits, key=lambda split: -split[0]):
        if sides_differ(period) and clustering.both_widespread(second, found["book"].to_numpy()):
            return second
    return None


def _groupings(vectors: Matrix, weights: Floats) -> Iterator[Mask]:
    """Rounds of two-means, started from the two sides, and from each side's most peculiar uses.

    `weights` are negative before the cut.
    """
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
