"""The first use of each sense that the evidence supports."""

import polars as pl

FOLLOWING, WITNESSES = 15, 2
"""Of so many of the word's next uses in other books, so many books must show the sense clearly."""
_CLEAR_MARGIN, _CLEAR_TYPICALITY = 0.5, 0.1


def first_uses(assigned: pl.DataFrame) -> pl.DataFrame:
    """A row for each sense that has one. `assigned` has year, source, sense, typicality and margin.

    Some uses are always misplaced, so an attestation must be a clear case, and others must bear it out.
    """
    uses = assigned.drop_nulls("year").sort("year", -pl.col("margin"), maintain_order=True)
    if assigned["sense"].n_unique() == 1:
        return uses.head(1)
    margin, typicality = pl.col("margin"), pl.col("typicality")
    clear = (margin >= _CLEAR_MARGIN * margin.median()) & (
        typicality >= typicality.quantile(_CLEAR_TYPICALITY)
    )
    uses = uses.with_columns(clear=clear.over("sense")).with_row_index("place")
    firsts = [uses.clear()]
    for own in uses.filter("clear").partition_by("sense"):
        for place, source, sense in own.select("place", "source", "sense").iter_rows():
            later = uses.slice(place).filter(pl.col("source") != source)
            later = later.unique(["source", "sense", "clear"], keep="first", maintain_order=True)
            if len(later.head(FOLLOWING).filter("clear", sense=sense)) >= WITNESSES:
                firsts.append(uses[place])
                break
    return pl.concat(firsts).drop("place", "clear")
