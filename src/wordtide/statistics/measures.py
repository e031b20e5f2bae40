"""All that can be measured of one word without the others: its test, its size, and whether it came or went."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

import numpy as np
import polars as pl

from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.change_points import best_cuts
from wordtide.statistics.index import Index, Listing
from wordtide.statistics.method import Method
from wordtide.statistics.new_words import NewWords
from wordtide.statistics.phrases import FEWEST_USES
from wordtide.statistics.repeats import are_copies, originals
from wordtide.statistics.sampling import EVERY_USE, Quota
from wordtide.statistics.significance import ChangeTest
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.text import DatedText, Families
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs


def is_sizeable(method: Method) -> pl.Expr:
    """However sure the test is, a finding needs an interval above zero, and a size that a reader could notice."""
    is_large = (pl.col("score") >= method.trifle) & (pl.col("cosine") >= method.least_cosine)
    return is_large & (pl.col("low") > 0) & (pl.col("distance").arr.first() >= method.least_distance)


def with_burden(table: pl.DataFrame, tested: pl.DataFrame, method: Method) -> pl.DataFrame:
    """Add the `burden` by which each p is multiplied, in the false discovery rate over all the `tested` words.

    Most words have too few units to show anything, and so get less of it.
    """
    weight = ((pl.col("units_from") + pl.col("units_to")) / method.ample_units).clip(0, 1) ** 2
    return table.with_columns(burden=(tested.select(weight.mean()).item() or 1) / weight)


BURDENED_P = pl.when(pl.col("p") < 1).then(pl.col("p") * pl.col("burden")).otherwise(1).clip(0, 1)


def tested_quota(method: Method, most_units: int) -> Quota:
    """Twice as many units as a side needs, since some will turn out to have only copies."""
    return Quota(2 * most_units, method.read_for_a_unit * most_units, 4 * most_units * method.uses_of_a_unit)


def ample_quota(uses: int) -> Quota:
    return Quota(uses, uses, uses)


class Measures:
    """Its jobs share its arrays. Each takes word ids, and gives tables whose `id` is one of them."""

    def __init__(
        self,
        text: DatedText,
        vectors: Vectors,
        units: Units,
        words: Integers | None = None,
        *,
        largest_p: float = 1,
    ) -> None:
        """With `words`, only those can be measured, and each one's id is its place among them.

        A word whose sampling p is above `largest_p` is given no size.
        """
        self.largest_p = largest_p
        self.text, self.index = text, Index.of(text, units, words)
        self._test, self._size = ChangeTest(text, vectors), ChangeSize(text, vectors, units)
        self._periods = len(text.labels)
        self._new_words = NewWords(self.index.cells, self._periods, text.method)

    def across(self, families: Families) -> "Measures":
        """The same measures of all the forms of a word together, under the id of the commonest."""
        pooled = copy(self)
        pooled.index = replace(self.index, families=families)
        pooled._test, pooled._size = copy(self._test), copy(self._size)
        for measure in (pooled._test, pooled._size):
            measure.contexts = measure.contexts.across(families)
        return pooled

    def runs(self, words: Integers, quota: Quota) -> Runs:
        return self.index.listed(words).runs(quota).read(self.text)

    def arrivals(self, words: Integers) -> tuple[pl.DataFrame, Floats]:
        """Those that may be new or lost, with `distinct_p` for their uses less the copies; and every word's lean."""
        method, listing = self.text.method, self.index.listed(words)
        counts = listing.tally()
        came = self._new_words.candidates(listing.runs(EVERY_USE, self._new_words.lopsided(counts)))
        own = listing.runs(ample_quota(method.most_searched), came["id"].to_numpy()).read(self.text)
        firsts = originals(own, method)
        came = _with_copied(_counted(came, listing), own, firsts)
        again = self._new_words.candidates(own.without(are_copies(firsts))).select("id", distinct_p="p")
        came = came.join(again, on="id", how="left", maintain_order="left")
        return _with_ids(came, words), _lean(counts) - _lean(np.diff(self.text.tokens_before)[None])

    def profiles(self, words: Integers) -> pl.DataFrame:
        """The mean context of each word over all periods."""
        quota = tested_quota(self.text.method, self.text.method.most_units)
        return _with_ids(self._test.profiles(self.runs(words, quota)), words)

    def scores(self, words: Integers, *, most_units: int) -> pl.DataFrame:
        """The test and size of each word with enough units, at its best cut. Cost grows as `most_units` cubed."""
        method, listing = self.text.method, self.index.listed(words)
        read = listing.runs(tested_quota(method, most_units)).read(self.text)
        firsts = originals(read, method)
        uncopied = read.without(are_copies(firsts))
        turns = best_cuts(self._test, uncopied, self._periods, most_units)
        sized = turns.filter((pl.col("chance") * pl.col("tries")).clip(0, 1) <= self.largest_p)
        sizes = self._size.sizes(sides_of(sized, uncopied), most_units)
        table = turns.join(sizes, on="id", how="left", maintain_order="left")
        return _with_ids(_with_copied(_counted(table, listing), read, firsts), words)

    def counted(self, table: pl.DataFrame) -> pl.DataFrame:
        """Rows with `id` and `cut`, with their words' own uses and units on each side."""
        words, numbered = table["id"].to_numpy(), table.with_columns(id=pl.int_range(pl.len()))
        return _with_ids(_counted(numbered, self.index.listed(words)), words)

    def between(self, sides: Runs) -> pl.DataFrame:
        """The test and the size of runs whose periods are two sides. `id` is the runs' own word."""
        most = self.text.method.most_units_again
        return self._test.tests(sides, most).join(
            self._size.sizes(sides, most), on="id", maintain_order="left"
        )


def _lean(counts: Integers) -> Floats:
    """The log odds that a use is late. With two periods, a difference of leans is a log ratio of rates."""
    late = np.linspace(0, 1, counts.shape[1])
    return np.asarray(np.log((counts @ late + 0.5) / (counts @ (1 - late) + 0.5)))


def stacked(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The tables of several jobs as one. An empty table may lack columns."""
    parts = list(tables) or [pl.DataFrame(schema={"id": pl.Int64})]
    return pl.concat([part for part in parts if len(part)] or parts[:1])


def sides_of(table: pl.DataFrame, runs: Runs) -> Runs:
    """The runs of the table's words, joined on each side of the word's `cut`."""
    cuts = _cuts(table, runs)
    return runs.take(cuts[runs.word] > 0).split_at(cuts)


def _cuts(table: pl.DataFrame, runs: Runs) -> Integers:
    """By word, and 0 for those that the table lacks."""
    ids = table["id"].to_numpy()
    cuts = np.zeros(max(runs.word.max(initial=0), ids.max(initial=0)) + 1, np.int64)
    cuts[ids] = table["cut"].to_numpy()
    return cuts


def _counted(table: pl.DataFrame, listing: Listing) -> pl.DataFrame:
    counts = listing.sides(*(table[column].to_numpy(writable=True) for column in ("id", "cut")))
    return table.with_columns(
        count_from=counts[0], count_to=counts[1], units_from=counts[2], units_to=counts[3]
    )


def _with_copied(table: pl.DataFrame, runs: Runs, firsts: Integers) -> pl.DataFrame:
    """Add two shares of a side's uses, each on the side where it is largest.

    `copied` are all the copies. `one_passage` is how much more of the side one passage makes up than of the other.
    """
    ids, cuts = table["id"].to_numpy(), _cuts(table, runs)
    words = np.repeat(runs.word, runs.count)
    sides = np.repeat(runs.period >= cuts[runs.word], runs.count)
    uses, copies = (
        np.bincount(2 * words + sides, weights, 2 * len(cuts)).reshape(-1, 2)
        for weights in (None, are_copies(firsts))
    )
    alike = np.bincount(2 * firsts + sides, minlength=2 * len(firsts)).reshape(-1, 2)
    passages, gaps = np.flatnonzero(np.maximum(*alike.T) >= FEWEST_USES), np.zeros(len(cuts))
    shares = alike[passages] / uses[words[passages]].clip(1)
    np.maximum.at(gaps, words[passages], np.abs(shares[:, 1] - shares[:, 0]))
    return table.with_columns(copied=(copies / uses.clip(1)).max(1)[ids], one_passage=gaps[ids])


def _with_ids(table: pl.DataFrame, words: Integers) -> pl.DataFrame:
    return table.with_columns(id=words[table["id"].to_numpy()])
