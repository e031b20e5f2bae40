"""Which words changed meaning, by how much, when, and how surely. docs/method.md explains the method."""

import numpy as np
import polars as pl

from wordtide.analysis.changes.kinds import other_spellings, word_kinds
from wordtide.analysis.changes.series import Series
from wordtide.embed.vectors import Vectors
from wordtide.errors import some_of
from wordtide.facts import Answer
from wordtide.jobs.sharing import Mapper
from wordtide.settings import LEVEL
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.drift import beyond_drift
from wordtide.statistics.method import METHOD
from wordtide.statistics.new_words import NewWords
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.twosample import false_discovery
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Index, Runs

COLUMNS = "word kind score low high q changed count_from count_to units_from units_to".split()  # noqa: SIM905


def scan(series: Series, vectors: Vectors, *, new_and_lost: bool = True, mapper: Mapper = map) -> Answer:
    """Score every word where its series turned most. `mapper` runs the jobs, and changes no result.

    Scored words of all kinds come first, the surest large changes at the top; then new and lost words.
    Without `new_and_lost`, those are scored like any other where they have enough uses. With more than two
    periods, `turned` is the label of the first one after the cut, and null where there is no finding.
    """
    units, words = series.units(), series.stream.words
    kinds, notes = word_kinds(series.stream, series.language)
    scored, came = _measured(series, vectors, units, mapper)
    scored = beyond_drift(scored.with_columns(kind=kinds.gather(scored["id"]), peer=True), series.method)
    # These two are vectors, which every sort would copy.
    scored = scored.drop("centre", "shift", strict=False)
    scored = scored.with_columns(p=pl.when(pl.col("high") < series.method.trifle).then(1.0).otherwise("p"))

    # Every word was tried, not only the candidates.
    q = false_discovery(np.append(came["p"], np.ones(len(words) - len(came))))[: len(came)]
    came = came.with_columns(q=q, sort=kinds.gather(came["id"]))
    came = came.filter(pl.col("q") <= LEVEL, pl.col("sort") != "number", new_and_lost)
    came = came.with_columns(other=other_spellings(series.stream, series.language).gather(came["id"]))
    lesser = pl.col("other").is_not_null(), pl.col("sort") == "name"
    came = came.sort(pl.col("kind") == "lost", *lesser, -pl.col("force"), "id")
    if respelt := [f"{words[row]}/{other}" for row, other in came.select("id", "other").drop_nulls().rows()]:
        notes.append(
            f"{len(respelt):,} new or lost words may only be respelt, such as {some_of(respelt)}. They are "
            "listed last. `wordtide spellings` suggests what to merge."
        )
    scored = scored.join(came, on="id", how="anti").sort("p", -pl.col("excess"), "id")
    table = pl.concat([scored.with_columns(q=false_discovery(scored["p"].to_numpy())), came], how="diagonal")

    found = pl.col("q") <= LEVEL
    table = table.with_columns(
        word=pl.Series(words, dtype=pl.String).gather(table["id"]),
        changed=found & pl.col("score").is_not_null(),
        turned=pl.when(found).then(pl.Series(series.labels).gather(table["cut"])),
    )
    # Findings go by their mean place in certainty and in size. The rest stay in order of certainty.
    place = pl.int_range(pl.len()) + pl.when("changed").then("low").rank(descending=True)
    table = table.sort(place, nulls_last=True, maintain_order=True)
    return Answer(
        table.select([*COLUMNS, "turned"] if len(series.labels) > 2 else COLUMNS),
        [units.note, *notes, *_verdict(table.drop_nulls("score"), units.name), *series.notes],
    )


class _Scorer:
    """All that can be said of a word without the others. It holds only arrays, which its jobs share."""

    def __init__(self, series: Series, vectors: Vectors, units: Units) -> None:
        self.index, self._periods = Index(series, units), len(series.labels)
        self._test, self._size = ChangeTest(series, vectors), ChangeSize(series, vectors, units)
        self._new_words = NewWords(self.index.cells, self._periods, series.method)

    def __call__(self, words: range) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The tests and sizes of these words, and those of them that may be new or lost."""
        runs = self.index.runs(words)
        turns, came = best_cuts(self._test, runs, self._periods), self._new_words.candidates(runs)
        turned, arrived = _sides(turns, runs), _sides(came, runs)
        sizes = turns.select("id").join(self._size.sizes(turned), on="id", maintain_order="left")
        turns, came = _counted(turns.hstack(sizes.drop("id")), turned), _counted(came, arrived)
        return turns.with_columns(pl.col("id") + words.start), came.with_columns(pl.col("id") + words.start)


def _measured(series: Series, vectors: Vectors, units: Units, mapper: Mapper) -> list[pl.DataFrame]:
    scorer = _Scorer(series, vectors, units)
    tables = zip(*mapper(scorer, scorer.index.chunks()), strict=True)
    return [pl.concat([part for part in parts if len(part)] or parts[:1]) for parts in tables]


def _sides(table: pl.DataFrame, runs: Runs) -> Runs:
    """The runs of the table's words, joined on each side of the word's `cut`."""
    cuts = np.zeros(runs.word.max(initial=0) + 1, np.int64)
    cuts[table["id"].to_numpy()] = table["cut"].to_numpy()
    return runs.take(cuts[runs.word] > 0).split_at(cuts)


def _counted(table: pl.DataFrame, sides: Runs) -> pl.DataFrame:
    ids = table["id"].to_numpy()
    uses, units = sides.tally(2, 0, sides.count)[ids].T, sides.tally(2)[ids].T
    return table.with_columns(count_from=uses[0], count_to=uses[1], units_from=units[0], units_to=units[1])


def _verdict(scored: pl.DataFrame, unit: str) -> list[str]:
    if scored.is_empty():
        return [
            f"No word can be scored: none occurs in {METHOD.fewest_units} or more units ({unit}) on each side. "
            "Add text or choose longer periods."
        ]
    changed = (scored["q"] <= LEVEL).sum()
    verdict = (
        f"Of {len(scored):,} words, names and numerals with enough evidence, "
        f"{f'{changed:,}' if changed else 'none'} changed more than chance and the drift of the whole corpus explain."
    )
    typical = f"A typical word scores {np.median(scored['score']):.2f}."
    return [f"{verdict} {typical if changed else 'The order shows only which came closest.'}"]
