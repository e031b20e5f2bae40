"""Each sense's share of each period, and whether it came or went."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import special

from wordtide.analysis.senses.votes import Votes
from wordtide.settings import LEVEL

RARE = 0.2
"""The most that an absent sense may hold, because some uses are always put in the wrong sense."""
GROWTH = 3
RISE = 1.5
"""Its uses per word of text must follow, or a sense would be lost whenever another outgrew it."""
SHARES = {
    "sense": pl.Int64,
    "period": pl.String,
    "share": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "uses": pl.Int64,
    "trend": pl.String,
    "turned": pl.String,
}


def shares(found: pl.DataFrame, senses: int, periods: Sequence[tuple[str, int]]) -> pl.DataFrame:
    """A row for every sense and period. `periods` holds each one's label and tokens.

    `found` has each use's sense (from 1), period, unit, book and weight, which is the uses that it stands for.
    """
    labels, tokens = zip(*periods, strict=True)
    rows = []
    for sense in range(1, senses + 1):
        marked = found.select("period", "unit", "book", "weight", own=pl.col("sense") == sense)
        trend, cut = _trend(marked, senses, tokens) if senses > 1 else (None, 0)
        for number, label in enumerate(labels):
            uses = marked.filter(period=number)
            share = (None,) * 3 if uses.is_empty() else _share(uses) if senses > 1 else (1.0,) * 3
            rows.append((sense, label, *share, uses["own"].sum(), trend, labels[cut] if trend else None))
    return pl.DataFrame(rows, schema=SHARES, orient="row")


def _share(uses: pl.DataFrame) -> tuple[float, float, float]:
    """The share, and Wilson's 95% interval for as many independent uses as the units are worth."""
    own, total = uses.group_by("unit", maintain_order=True).agg(pl.sum("own"), pl.len())[:, 1:].to_numpy().T
    share, units = own.sum() / total.sum(), len(total)
    if units == 1:
        return share, 0.0, 1.0
    variance = (((own - share * total) / (total.sum() - total)) ** 2).sum() * (units - 1) / units
    worth = min(share * (1 - share) / variance, total.sum()) if variance > 1e-12 else units
    spread = special.stdtrit(units - 1, 1 - LEVEL / 2) ** 2 / worth
    centre, margin = share + spread / 2, np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = (centre - margin) / (1 + spread), (centre + margin) / (1 + spread)
    return share, float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def _trend(marked: pl.DataFrame, senses: int, tokens: Sequence[int]) -> tuple[str | None, int]:
    """Cut the periods where the sense is rare on one side and most clearly commoner on the other."""
    own = marked["own"].to_numpy().astype(float)[:, None]
    cuts = marked["period"].unique().sort()[1:]
    uses, turns = own[:, 0] * marked["weight"].to_numpy(), []
    for cut in cuts:
        votes = Votes.of(own, marked, cut)
        if not votes.suffice:
            continue
        before, after = (votes.mean(side).item() for side in (0, 1))
        late = marked["period"].to_numpy() >= cut
        rates = uses[~late].sum() / sum(tokens[:cut]), uses[late].sum() / sum(tokens[cut:])
        scarce, ample = rates if after > before else rates[::-1]
        if min(before, after) <= min(RARE, max(before, after) / GROWTH) and ample >= RISE * scarce:
            clarity = (after - before) ** 2 / (1 / np.bincount(votes.sides, votes.weights)).sum()
            turns.append((clarity, cut, "gained" if after > before else "lost", votes))
    for _, cut, trend, votes in sorted(turns, key=lambda turn: -turn[0]):
        # The test pays for every cut and sense that could have been picked.
        if votes.p() * len(cuts) * senses <= LEVEL:
            return trend, cut
    return None, 0
