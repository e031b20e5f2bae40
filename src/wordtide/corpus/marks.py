"""A study's marked sentences, and which of them trainers and tests skip in a selection."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.clean.marks import MARK, NONE, REPEATED

MARKS: dict[str, Any] = {
    "__segment": pl.String,
    "__first": pl.Int64,
    "sentence": pl.Int64,
    "mark": MARK,
    "wording": pl.UInt64,
    "turn": pl.UInt64,
}
"""A document's place and a sentence's number in it. Copies share `wording`, and the lowest `turn` is read."""
_DOCUMENT = ["__segment", "__first"]

Sentences = dict[str, NDArray[np.int64]]
"""The numbers of some sentences in each segment."""


@dataclass(frozen=True)
class Marks:
    table: pl.DataFrame

    def within(self, documents: pl.DataFrame) -> pl.DataFrame:
        """The marks in a selection. `skipped` is false for one copy of each repeated sentence."""
        chosen = self.table.join(documents.select(_DOCUMENT), on=_DOCUMENT, how="semi")
        is_read = (pl.col("mark") == REPEATED) & pl.col("wording").is_first_distinct()
        return chosen.sort("turn", *_DOCUMENT, "sentence").with_columns(skipped=~is_read)

    def skipped(self, documents: pl.DataFrame) -> Sentences:
        groups = self.within(documents).filter("skipped").partition_by("__segment")
        return {group["__segment"][0]: (group["__first"] + group["sentence"]).to_numpy() for group in groups}

    def of(self, uses: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
        """The uses, whose `row` is in `documents`, with two more columns.

        `mark` is none, repeated, foreign or notice. `skipped` is whether a stream of `documents` lacks the use.
        """
        places = documents.select(_DOCUMENT)[uses["row"]].with_columns(uses["sentence"])
        found = places.join(self.within(documents), on=places.columns, how="left", maintain_order="left")
        return uses.with_columns(found["mark"].fill_null(NONE), found["skipped"].fill_null(False))
