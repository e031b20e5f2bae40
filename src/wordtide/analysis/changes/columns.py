"""The columns of a ranking."""

import polars as pl

from wordtide.settings import FINDINGS

CHANGES = {
    "word": pl.String,
    "kind": pl.String,
    "score": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "q": pl.Float64,
    "changed": pl.Boolean,
    "count_from": pl.Int64,
    "count_to": pl.Int64,
}
"""Those that every measure gives."""
TESTED = [*CHANGES, "units_from", "units_to", "turned", "why", "because", "meaning"]
CUT = "__cut"
"""The number of the first period on the word's later side."""
NEARLY = "__nearly"
"""The word only just failed the test, and no artefact, phrase or name accounts for its move."""


def head_number() -> pl.Expr:
    """Findings by their reason, then words that are none, then artefacts, and last the new and lost words."""
    number = pl.col("why").replace_strict(FINDINGS, range(len(FINDINGS)), default=len(FINDINGS) + 1)
    number = pl.when(pl.col("why").is_null()).then(len(FINDINGS)).otherwise(number)
    return pl.when(pl.col("score").is_null()).then(len(FINDINGS) + 2).otherwise(number)
