"""How far each word's contexts moved between two sides, and how far chance alone would move them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Integers, Matrix
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.method import Method
from wordtide.statistics.text import DatedText
from wordtide.statistics.twosample import Samples, two_sample
from wordtide.statistics.units import unit_weight
from wordtide.statistics.uses import Runs

BATCH_ROWS = 8192
_TESTS = {"chance": pl.Float64, "distance": pl.Array(pl.Float64, 2), "strength": pl.Float64}

Columns = dict[str, NDArray[np.number]]


class ChangeTest:
    """Tests runs of uses. Their periods are the two sides, 0 and 1."""

    def __init__(self, text: DatedText, vectors: Vectors) -> None:
        self.method, self.contexts = text.method, Contexts(text, vectors, text.method.wording)

    def tests(self, runs: Runs, most_units: int) -> pl.DataFrame:
        """`id`, and what `Drift` needs, for each word with enough units."""
        batches = self.batches(measurable(runs, self.method, most_units))
        return tabulate([{"id": ids} | _test(samples, self.method) for ids, samples in batches], _TESTS)

    def profiles(self, runs: Runs) -> pl.DataFrame:
        """`id`, `centre` and `strength` as in `tests`, but of all periods together."""
        parts = []
        for ids, samples in self.batches(replace(runs, period=0 * runs.period).thin(self.method.most_units)):
            weighted = samples.vectors * samples.weights[..., None]
            sums, totals = weighted.sum(1), samples.weights.sum(1)
            products = np.vecdot(sums, sums) - np.vecdot(weighted, weighted).sum(1)
            pairs = totals**2 - np.vecdot(samples.weights, samples.weights)
            strength = np.maximum(products / np.maximum(pairs, 1), 0).astype(float) + self.method.faint
            parts.append({"id": ids, "centre": sums / totals[:, None], "strength": strength})
        return tabulate(parts, {})

    def batches(self, runs: Runs) -> Iterator[tuple[Integers, Samples]]:
        """Words, and the mean context of each unit that uses them."""
        for rows in padded(runs):
            sampled = np.minimum(rows.count, self.method.uses_of_a_unit)
            means = self.contexts.means(rows, sampled)
            yield rows.word[:, 0], samples_of(rows, means, unit_weight(sampled))


def measurable(runs: Runs, method: Method, most_units: int) -> Runs:
    """The words with enough units on each side, and a sample of the units where there are many."""
    enough = runs.tally(2).min(1) >= method.fewest_units
    return runs.take(enough[runs.word]).thin(most_units)


def padded(runs: Runs) -> Iterator[Runs]:
    """Batches with a row for each word, filled up with a count of 0. Words with as many units go together."""
    _, first, sizes = np.unique(runs.word, return_index=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        width = sizes[order[0]]
        chosen, order = np.split(order, [max(1, BATCH_ROWS // width)])
        live = np.arange(width) < sizes[chosen, None]
        rows = runs.take(first[chosen, None] + np.arange(width) * live)
        rows.count[~live] = 0
        yield rows


def samples_of(rows: Runs, means: Matrix, weights: Floats) -> Samples:
    live = rows.count > 0
    return Samples(
        vectors=means,
        weights=weights.astype(np.float32),
        sides=np.where(live, rows.period, -1),
        twins=live & (np.diff(np.where(live, rows.unit, -1), append=-1) == 0),
        books=np.where(live, rows.book, -1),
    )


def tabulate(parts: list[Columns], schema: dict[str, Any]) -> pl.DataFrame:
    """The measures of all batches. `id` and the `schema` are the columns of an empty table."""
    if not parts:
        return pl.DataFrame(schema={"id": pl.Int64} | schema)
    return pl.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


class Moves:
    """How far apart the two mean contexts are. Column 0 uses every unit; column 1 + u leaves out unit u.

    |A - B|² is estimated as A·A + B·B - 2 A·B, each a weighted mean of products between different units (a
    U-statistic). A unit's product with itself is what would make small samples look changed.
    """

    def __init__(self, samples: Samples) -> None:
        vectors = samples.vectors
        self.member = np.stack([samples.sides == 0, samples.sides == 1])
        weights = samples.weights.astype(float) * self.member
        self.totals = weights.sum(2, keepdims=True)
        self.sums = (weights.transpose(1, 0, 2).astype(np.float32) @ vectors).transpose(1, 0, 2)
        dots = (vectors @ self.sums.transpose(1, 2, 0)).transpose(2, 0, 1)
        own = weights * (dots - weights * np.vecdot(vectors, vectors)), weights * (self.totals - weights)
        products, pairs = (weights * dots[::-1]).sum(0), (weights * self.totals[::-1]).sum(0)
        if samples.twins is not None:
            question, row = np.nonzero(samples.twins)
            weight = samples.weights[question, row] * samples.weights[question, row + 1]
            product = np.vecdot(vectors[question, row], vectors[question, row + 1])
            for twin in (row, row + 1):
                products[question, twin] -= weight * product
                pairs[question, twin] -= weight
        across = _mean_product(products, pairs)
        self.distance = _mean_product(*own).sum(0) - 2 * across
        self.pooled = _mean_product(own[0].sum(0) + products, own[1].sum(0) + pairs)
        """The mean product of any two units, which is the same however they are dealt into sides."""
        self.strength = np.maximum(across + self.distance / 4, 0)
        """|(A + B) / 2|², the squared length of the mean context: how particular the word's company is."""


def _mean_product(products: Floats, pairs: Floats) -> Floats:
    """From each unit's sums over its pairs, in which every pair comes twice."""
    parts = np.zeros((2, *products.shape[:-1], 1 + products.shape[-1]))
    parts[0, ..., 1:], parts[1, ..., 1:] = products, pairs
    top, bottom = parts.sum(-1, keepdims=True) / 2 - parts
    return np.asarray(top / bottom)


def _test(samples: Samples, method: Method) -> Columns:
    """`chance` is the larger p of all the units and of all but the most influential."""
    moves, (whole, rest) = Moves(samples), two_sample(samples)
    totals = moves.totals.astype(np.float32)
    return {
        "chance": np.maximum(whole.p(), rest.p()),
        "distance": np.stack([whole.distance, rest.distance], 1),
        "error": np.stack([whole.error, rest.error], 1),
        "strength": moves.strength[:, 0] + method.faint,
        "units": moves.member.sum(2).T,
        # Weighted like this, the noise of the centre says nothing about the noise of the shift.
        "centre": moves.sums.sum(0) / totals.sum(0),
        "shift": moves.sums[1] / totals[1] - moves.sums[0] / totals[0],
    }
