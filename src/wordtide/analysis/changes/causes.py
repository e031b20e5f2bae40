"""Why a word moved: each suspected cause is taken away, and the word is tested again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.suspects import Suspect, WordUses
from wordtide.analysis.changes.vocabulary import Vocabulary
from wordtide.jobs.sharing import Mapper
from wordtide.statistics.arrays import Mask
from wordtide.statistics.drift import Drift
from wordtide.statistics.measures import BURDENED_P, Measures, ample_quota, is_sizeable, sides_of
from wordtide.statistics.repeats import repeated
from wordtide.statistics.sampling import Quota
from wordtide.statistics.units import unit_weight
from wordtide.statistics.uses import Runs

CAUSES: dict[str, Any] = {"id": pl.Int64, "why": pl.String, "because": pl.String, "phrase": pl.List(pl.Int64)}
_EFFORT = 3
"""The search for causes holds about so many times the memory of the test for each use."""


@dataclass(frozen=True)
class Retest:
    """The test of some words' runs, and whether each is still `found`."""

    measures: Measures
    drift: Drift
    largest_p: float

    def __call__(self, words: pl.DataFrame, sides: Runs) -> pl.DataFrame:
        table = self.measures.between(sides)
        table = self.drift.tested(table.hstack(words.select("kind", "tries", "burden")[table["id"]]))
        found = (self.largest_p >= BURDENED_P) & is_sizeable(self.measures.text.method)
        return table.with_columns(found=found)


@dataclass(frozen=True)
class Causes:
    """Each `of_` method is a job that takes rows with `id` and `cut`, and gives `CAUSES` for those it can explain."""

    series: Series
    measures: Measures
    vocabulary: Vocabulary

    @property
    def _quota(self) -> Quota:
        return ample_quota(self.series.method.most_searched)

    def in_jobs(
        self, job: Callable[[pl.DataFrame], pl.DataFrame], words: pl.DataFrame, mapper: Mapper
    ) -> pl.DataFrame:
        chunks = self.measures.index.chunks(words["id"].to_numpy(), self._quota, _EFFORT)
        parts = [words.filter(pl.col("id").is_in(chunk.tolist())) for chunk in chunks]
        return pl.concat([pl.DataFrame(schema=CAUSES), *mapper(job, parts)])

    def of_changed(self, retest: Retest, words: pl.DataFrame) -> pl.DataFrame:
        sides, copies, uses = self._read(words)
        waiting = {number: word.suspects() for number, (_, word) in enumerate(uses)}
        found: dict[int, Suspect] = {}
        while suspects := {n: suspect for n in waiting if (suspect := next(waiting[n], None))}:
            dropped = np.ones(len(copies), bool)
            for number, suspect in suspects.items():
                span = uses[number][0]
                dropped[span] = copies[span] | suspect.uses
            retested = {row["id"]: row for row in retest(words, sides.without(dropped)).iter_rows(named=True)}
            for number, suspect in suspects.items():
                # Most of a long text lies past its opening, whatever the word.
                share = 0 if suspect.why == "length" else uses[number][1].shares(suspect.uses).max()
                if self._accounts_for(share, words["distance"][number][0], retested.get(number)):
                    found[number] = suspect
            waiting = {number: waiting[number] for number in suspects if number not in found}
        for number, (_, word) in enumerate(uses):
            count = words["count_from"][number] + words["count_to"][number]
            found.setdefault(number, word.last_resort(count, is_name=words["kind"][number] == "name"))
        return _table(words, found)

    def of_copied(self, retest: Retest, words: pl.DataFrame) -> pl.DataFrame:
        """Words that are no findings, but would be if every copy of a passage counted."""
        sides, _, uses = self._read(words)
        passing = retest(words, sides).filter("found")["id"]
        return _table(
            words, {number: passage for number in passing if (passage := uses[number][1].passage())}
        )

    def of_new_and_lost(self, words: pl.DataFrame) -> pl.DataFrame:
        _, copies, uses = self._read(words, (words["kind"] == "new").to_numpy())
        found = {}
        for number, ((span, word), row) in enumerate(zip(uses, words.iter_rows(named=True), strict=True)):
            suspects = filter(None, [word.passage(), *word.artefacts()])
            if suspect := next((s for s in suspects if s.uses.mean() >= self.series.method.mostly), None):
                found[number] = suspect
            elif row["is_copied"]:
                because = f"{copies[span].mean():.0%} of its uses repeat the words around another."
                found[number] = Suspect("passage", because, copies[span])
        return _table(words, found)

    def _read(
        self, words: pl.DataFrame, only_side: Mask | None = None
    ) -> tuple[Runs, Mask, list[tuple[slice, WordUses]]]:
        """The words' runs, which of all their uses are copies, and where each word's uses lie among those."""
        runs = self.measures.runs(words["id"].to_numpy(), self._quota)
        sides = sides_of(words.with_columns(id=pl.int_range(pl.len())), runs)
        if only_side is not None:
            sides = sides.take(sides.period == only_side[sides.word])
        (rows, positions), windows = sides.uses(), sides.windows[sides.slots[sides.places()]]
        weights = (unit_weight(sides.count) / sides.count)[rows]
        spans = [
            slice(*ends) for ends in pairwise(np.searchsorted(sides.word[rows], np.arange(len(words) + 1)))
        ]
        uses = [
            (
                span,
                WordUses(
                    self.series,
                    self.vocabulary,
                    cut,
                    positions[span],
                    windows[span],
                    sides.period[rows[span]],
                    weights[span],
                ),
            )
            for span, cut in zip(spans, words["cut"], strict=True)
        ]
        return sides, repeated(sides, self.series.method), uses

    def _accounts_for(self, share: float, distance: float, retested: dict[str, Any] | None) -> bool:
        """Fewer uses prove less, so the loss of a few must shrink the move itself, and not only the certainty."""
        if retested is None:
            return True
        method, left = self.series.method, retested["distance"][0] / distance
        if retested["found"]:
            return bool(left <= method.left_if_found)
        return bool(left <= method.left_if_lost or share >= method.mostly)


def as_spelling(reasons: Iterable[tuple[int, str]]) -> pl.DataFrame:
    return pl.DataFrame(
        [(word, "spelling", because, []) for word, because in dict(reasons).items()], CAUSES, orient="row"
    )


def _table(words: pl.DataFrame, found: dict[int, Suspect]) -> pl.DataFrame:
    rows = [
        (words["id"][n], suspect.why, suspect.because, suspect.words) for n, suspect in sorted(found.items())
    ]
    return pl.DataFrame(rows, CAUSES, orient="row")
