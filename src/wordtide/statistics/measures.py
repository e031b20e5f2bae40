"""All that can be measured of one word without the others: its test, its size, and whether it came or went."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.method import Method
from wordtide.statistics.new_words import NewWords
from wordtide.statistics.repeats import repeated
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.text import DatedText
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Index, Runs


def is_sizeable(method: Method) -> pl.Expr:
    """However sure the test is, a finding needs an interval above zero, and a size that a reader could notice."""
    is_large = (pl.col("score") >= method.trifle) & (pl.col("cosine") >= method.least_cosine)
    return is_large & (pl.col("low") > 0) & (pl.col("distance").arr.first() >= method.least_distance)


class Measures:
    """Its jobs share its arrays. Each takes word ids, and gives tables whose `id` is one of them."""

    def __init__(
        self, text: DatedText, vectors: Vectors, units: Units, words: Integers | None = None
    ) -> None:
        """With `words`, only those can be measured, and each one's id is its place among them."""
        self.text, self.index = text, Index(text, units, words)
        self._test, self._size = ChangeTest(text, vectors), ChangeSize(text, vectors, units)
        self._periods = len(text.labels)
        self._new_words = NewWords(self.index.cells, self._periods, text.method)

    def arrivals(self, words: Integers) -> tuple[pl.DataFrame, Floats]:
        """Those that may be new or lost, with `distinct_p` for their uses less the copies; and every word's lean."""
        runs = self.index.runs(words)
        came = self._new_words.candidates(runs)
        own = runs.take(np.isin(runs.word, came["id"]))
        distinct = own.without(repeated(self.text, own))
        came = _with_copied(_counted(came, sides_of(came, own)), own, distinct)
        again = self._new_words.candidates(distinct).select("id", distinct_p="p")
        came = came.join(again, on="id", how="left", maintain_order="left")
        return _with_ids(came, words), self._lean(runs, len(words)) - self._lean(self.index.cells, 1)

    def profiles(self, words: Integers) -> pl.DataFrame:
        """The mean context of each word over all periods."""
        return _with_ids(self._test.profiles(self.index.runs(words)), words)

    def scores(self, words: Integers, *, most_units: int) -> pl.DataFrame:
        """The test and size of each word with enough units, at its best cut. Cost grows as `most_units` cubed."""
        runs = self.index.runs(words)
        # Twice as many units as are needed, since some will turn out to have only copies.
        read = runs.thin(2 * most_units)
        distinct = read.without(repeated(self.text, read))
        turns = best_cuts(self._test, distinct, self._periods, most_units)
        sides = sides_of(turns, distinct)
        table = turns.join(self._size.sizes(sides, most_units), on="id", maintain_order="left")
        return _with_ids(_with_copied(_counted(table, sides_of(turns, runs)), read, distinct), words)

    def counted(self, table: pl.DataFrame) -> pl.DataFrame:
        """Rows with `id` and `cut`, with their words' own uses and units on each side."""
        words, numbered = table["id"].to_numpy(), table.with_columns(id=pl.int_range(pl.len()))
        return _with_ids(_counted(numbered, sides_of(numbered, self.index.runs(words))), words)

    def between(self, sides: Runs) -> pl.DataFrame:
        """The test and the size of runs whose periods are two sides. `id` is the runs' own word."""
        most = self.text.method.most_units_again
        return self._test.tests(sides, most).join(
            self._size.sizes(sides, most), on="id", maintain_order="left"
        )

    def _lean(self, runs: Runs, words: int) -> Floats:
        """The log odds that a use is late. With two periods, a difference of leans is a log ratio of rates."""
        late = runs.period / (self._periods - 1)
        later, earlier = (np.bincount(runs.word, runs.count * share, words) for share in (late, 1 - late))
        return np.log((later + 0.5) / (earlier + 0.5))


def stacked(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The tables of several jobs as one. An empty table may lack columns."""
    parts = list(tables) or [pl.DataFrame(schema={"id": pl.Int64})]
    return pl.concat([part for part in parts if len(part)] or parts[:1])


def sides_of(table: pl.DataFrame, runs: Runs) -> Runs:
    """The runs of the table's words, joined on each side of the word's `cut`."""
    ids = table["id"].to_numpy()
    cuts = np.zeros(max(runs.word.max(initial=0), ids.max(initial=0)) + 1, np.int64)
    cuts[ids] = table["cut"].to_numpy()
    return runs.take(cuts[runs.word] > 0).split_at(cuts)


def _counted(table: pl.DataFrame, sides: Runs) -> pl.DataFrame:
    ids = table["id"].to_numpy()
    uses, units = _uses(ids, sides), sides.tally(2, ids.max(initial=0) + 1)[ids].T
    return table.with_columns(count_from=uses[0], count_to=uses[1], units_from=units[0], units_to=units[1])


def _with_copied(table: pl.DataFrame, runs: Runs, distinct: Runs) -> pl.DataFrame:
    """Add the share of the uses that are `copied`, on the side where that is largest."""
    uses, left = (_uses(table["id"].to_numpy(), sides_of(table, some)) for some in (runs, distinct))
    return table.with_columns(copied=((uses - left) / np.maximum(uses, 1)).max(0))


def _uses(ids: Integers, sides: Runs) -> Integers:
    return sides.tally(2, ids.max(initial=0) + 1, sides.count)[ids].T


def _with_ids(table: pl.DataFrame, words: Integers) -> pl.DataFrame:
    return table.with_columns(id=words[table["id"].to_numpy()])
