"""The cells of a table of counts, one for each period or for each group in each period, and their units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordtide.analysis.units import choose_units, unit_column
from wordtide.corpus.periods import Period, Periods, split_by
from wordtide.corpus.texts import Texts
from wordtide.facts import Note
from wordtide.statistics.arrays import Floats


class Cells:
    """A cluster is the text of one unit in one cell. A unit is an author, a document or a block of one."""

    def __init__(self, texts: Texts, periods: Sequence[Period], by: str | None, unit: str | None) -> None:
        Periods(texts).require_text(periods)
        self.column, self.notes = "", list[Note]()
        groups: dict[str, list[Period]] = {"": list(periods)}
        if by is not None:
            self.column, groups, self.notes = split_by(periods, by)
        parts = [part for series in groups.values() for part in series]
        labels = [
            (group, part.label, place, part.tokens)
            for group, series in groups.items()
            for place, part in enumerate(series)
        ]
        self.table = pl.DataFrame(labels, ["group", "period", "place", "tokens"], orient="row")
        """A row for each cell: group, period, place (the period's number), tokens and cell (the row's number)."""
        self.table = self.table.with_columns(cell=pl.int_range(pl.len()))
        ids = pl.concat(part.documents["id"] for part in parts).to_frame()
        ids = ids.with_columns(cell=np.repeat(np.arange(len(parts)), [len(part.documents) for part in parts]))
        rows = texts.documents.select("id", row=pl.int_range(pl.len()))
        members = ids.join(rows, on="id", maintain_order="left").select("cell", "row")
        self.members = self._with_units(texts.documents[members["row"]], members, unit)
        """A row for each document of each cell: cell, row (in `texts.documents`), and what its units depend on."""
        block, blocks, sentences = pl.col("block"), pl.col("blocks"), pl.col("sentences")
        stretches = (
            self.members.with_columns(block=pl.int_ranges("blocks"))
            .explode("block")
            .select(
                "cell",
                "row",
                tokens=pl.col("tokens") / blocks,
                unit=pl.col("unit") + block,
                first=-(-block * sentences // blocks),
                end=-(-(block + 1) * sentences // blocks),
            )
        )
        clusters = stretches.group_by("cell", "unit", maintain_order=True).agg(pl.sum("tokens"))
        self.clusters = clusters.with_columns(cluster=pl.int_range(pl.len()))
        """cell, unit, tokens and cluster (the row's number)."""
        self.stretches = stretches.join(
            self.clusters.drop("tokens"), on=["cell", "unit"], maintain_order="left"
        )
        """Each document or block: its row, its sentences from `first` up to `end`, and its cluster."""

    def _with_units(self, documents: pl.DataFrame, members: pl.DataFrame, unit: str | None) -> pl.DataFrame:
        sides, column = members["cell"].rle_id().to_numpy(), unit_column(documents, unit)
        if documents.filter(sides != sides[documents["tokens"].arg_max()])["tokens"].sum():
            units = choose_units(documents, sides, column, each_period=True)
            self.notes.append(units.note)
        else:
            # A lone cell needs as many units as it would to be compared with itself.
            twice = np.repeat([0, 1], len(documents))
            units = choose_units(pl.concat([documents] * 2), twice, column, each_period=True)
            self.notes.append(replace(units.note, counts=units.note.counts[:1]))
        sentences = pl.col("__end") - pl.col("__first")
        blocks = pl.col("tokens") // units.block_tokens if units.block_tokens else pl.lit(1)
        sizes = documents.select(
            "tokens", sentences=sentences, blocks=pl.min_horizontal(blocks, sentences).cast(pl.Int64).clip(1)
        )
        numbers = units.of_document[: len(documents)]
        return members.hstack(sizes).with_columns(unit=numbers * int(sizes["blocks"].to_numpy().max()))

    def place(self, uses: pl.DataFrame) -> pl.DataFrame:
        """The uses with their `cell` and `cluster`. One in several cells comes once for each."""
        placed = uses.join(self.members, on="row", maintain_order="left")
        block = pl.col("sentence") * pl.col("blocks") // pl.col("sentences")
        placed = placed.select(*uses.columns, "cell", unit=pl.col("unit") + block)
        return placed.join(self.clusters.drop("tokens"), on=["cell", "unit"], maintain_order="left").drop(
            "unit"
        )

    def by_cluster(self, rows: pl.DataFrame) -> Floats:
        """The rows' `count` for every cluster."""
        return np.bincount(rows["cluster"], rows["count"], len(self.clusters)).astype(float)
