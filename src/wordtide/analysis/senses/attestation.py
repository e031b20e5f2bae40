"""The first use of each sense that the evidence supports."""

import math

import polars as pl

FOLLOWING, MOST_WITNESSES = 15, 3
"""Of so many of the word's next uses in other books, up to so many must show the sense clearly."""
_CLEAR_MARGIN, _CLEAR_TYPICALITY = 0.5, 0.1
_PEAK_USES, _OF_THE_PEAK = 60, 0.4


def first_uses(assigned: pl.DataFrame) -> pl.DataFrame:
    """A row for each sense that has one. `assigned` has year, source, sense, typicality and margin.

    Some uses are always misplaced, so an attestation must be a clear case, and others must bear it out.
    """
    uses = assigned.drop_nulls("year").sort("year", maintain_order=True)
    if assigned["sense"].n_unique() == 1:
        return uses.head(1)
    margin, typicality = pl.col("margin"), pl.col("typicality")
    typical = typicality >= typicality.quantile(_CLEAR_TYPICALITY)
    uses = uses.with_columns(clear=((margin >= _CLEAR_MARGIN * margin.median()) & typical).over("sense"))
    # A book that dwells on the word speaks once a year for each sense.
    uses = uses.unique(["year", "source", "sense", "clear"], keep="first", maintain_order=True)
    firsts = [_first(uses, sense) for sense in uses["sense"].unique().sort()]
    return pl.concat([uses.clear(), *firsts]).drop("clear")


def _first(uses: pl.DataFrame, sense: int) -> pl.DataFrame:
    shows = uses["clear"] & (uses["sense"] == sense)
    # A sense that never holds much of the word's uses cannot have many witnesses.
    peak = shows.cast(pl.Float64).rolling_mean(min(_PEAK_USES, len(uses))).drop_nulls().to_numpy().max()
    needed = min(math.ceil(_OF_THE_PEAK * peak * FOLLOWING), MOST_WITNESSES)
    # With too few books for that, as in a study of two long texts, the first clear case must do.
    alone = uses.filter(shows)["source"].n_unique() <= needed
    for place in shows.arg_true():
        others = uses["source"][place:] != uses["source"][place]
        if alone or shows[place:].filter(others).head(FOLLOWING).sum() >= needed:
            return uses.slice(place, 1)
    return uses.clear()
