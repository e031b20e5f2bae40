"""The first use of each sense that the evidence supports."""

import math

import polars as pl

DATE = ["year", "date_from"]
"""The columns that put documents in order of date. Within a year they otherwise lie in order of id."""
FOLLOWING, MOST_WITNESSES = 15, 3
"""Of so many of the word's next uses in other books, up to so many must show the sense clearly."""
_CLEAR_MARGIN, _CLEAR_TYPICALITY = 0.5, 0.1
_PEAK_USES, _OF_THE_PEAK = 60, 0.4


def first_uses(assigned: pl.DataFrame) -> pl.DataFrame:
    """A row for each sense that has one. `assigned` has year, date_from, source, sense, part, typicality and margin.

    Some uses are always misplaced, so an attestation must be a clear case, and others must bear it out.
    A merged sense has the earliest of its parts' attestations.
    """
    uses = assigned.drop_nulls("year").sort(DATE, maintain_order=True).with_row_index("order")
    if assigned["sense"].n_unique() == 1:
        return uses.head(1).drop("order")
    margin, typicality = pl.col("margin"), pl.col("typicality")
    typical = typicality >= typicality.quantile(_CLEAR_TYPICALITY)
    uses = uses.with_columns(clear=((margin >= _CLEAR_MARGIN * margin.median()) & typical).over("part"))
    # A book that dwells on the word speaks once a year for each sense.
    uses = uses.unique(["year", "source", "part", "clear"], keep="first", maintain_order=True)
    firsts = pl.concat([uses.clear(), *(_first(uses, part) for part in uses["part"].unique())])
    return (
        firsts.sort("sense", "order")
        .unique("sense", keep="first", maintain_order=True)
        .drop("clear", "order")
    )


def passed_over(assigned: pl.DataFrame, firsts: pl.DataFrame) -> pl.DataFrame:
    """The uses that are dated before their sense's attestation, or whose sense has none."""
    attested = firsts.select("sense", first_year="year", first_date="date_from")
    year, first = pl.col("year"), pl.col("first_year")
    earlier = (year < first) | ((year == first) & (pl.col("date_from") < pl.col("first_date")))
    return (
        assigned.drop_nulls("year").join(attested, on="sense", how="left").filter(first.is_null() | earlier)
    )


def _first(uses: pl.DataFrame, part: int) -> pl.DataFrame:
    shows = uses["clear"] & (uses["part"] == part)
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
