"""A ranking as pages and charts show it: under heads, with its counts and its warnings apart."""

from collections.abc import Mapping, Sequence

import polars as pl

from wordtide.facts import (
    HEAD,
    HEADS,
    Caution,
    Findings,
    Note,
    Scope,
    Unit,
    fact_in,
    facts_in,
    written,
)

OF_MEANING = ("sense", "usage")
"""The heads that hold changes of meaning."""
NO_FINDINGS = ("artefact", "unchanged")


def headings(scope: Scope | None) -> dict[str, str]:
    """Groups differ, where periods change: neither comes first."""
    if scope is None or not scope.of_groups:
        return HEADS
    first, last = scope.periods[0], scope.periods[-1]
    is_pair = len(scope.periods) == 2
    return HEADS | {
        "sense": "Differences of meaning",
        "usage": "Differences of use: read these for a difference of meaning",
        "new": f"Words found only, or almost only, in {last if is_pair else 'the groups named last'}",
        "lost": f"Words found only, or almost only, in {first if is_pair else 'the groups named first'}",
        "unchanged": "Not shown to differ",
    }


def under_heads(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with their `head`, head by head. Under each they keep their order, and so their phrases."""
    return rows.with_columns(HEAD).sort(pl.col("head").cast(pl.Enum(list(HEADS))), maintain_order=True)


def leading(rows: pl.DataFrame, most: Mapping[str, int]) -> pl.DataFrame:
    """So many of the first rows under each head."""
    return rows.filter(pl.int_range(pl.len()).over("head") < pl.col("head").replace_strict(most, default=0))


class Outline:
    """What a whole ranking comes to."""

    def __init__(self, ranking: pl.DataFrame, notes: Sequence[Note]) -> None:
        self.rows = under_heads(ranking)
        self.scope = fact_in(notes, Scope)
        self.headings = headings(self.scope)
        self.tested = ranking["score"].count()
        self.counts = dict.fromkeys(HEADS, 0) | dict(self.rows.group_by("head").len().rows())
        self.has_findings = any(count for head, count in self.counts.items() if head not in NO_FINDINGS)
        self.artefacts = (
            self.rows.filter(head="artefact")
            .group_by("why")
            .len()
            .sort(-pl.col("len").cast(int), "why")
            .rows()
        )
        self.warnings = facts_in(notes, Caution)
        unit = fact_in(notes, Unit)
        self.is_q_sound = unit is None or unit.is_independent
        if unit and unit.caveat:
            self.warnings.insert(0, Caution(unit.caveat, unit.remedy))
        self.remarks = [
            *(self.scope.remarks if self.scope else ()),
            *written(note for note in notes if not isinstance(note, Caution | Scope | Findings)),
        ]
        if not self.tested:
            self.warnings += [Caution(text) for text in written(facts_in(notes, Findings))]

    def first(self, head: str, most: int) -> list[str]:
        return self.rows.filter(head=head)["word"].head(most).to_list()
