"""Do two sets of vectors have the same mean? A permutation test that needs no permutations.

The statistic is that of Chen and Qin (2010). Its first three cumulants over all ways to deal the units
into two sides are known exactly, and a gamma curve through them gives the tail. Every function takes a
batch of questions at once, padded to one size.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from wordtide.statistics.arrays import Floats, Mask, Matrix

_FEWEST_IN_ALL = 6
_MOST_IN_TRIANGLES = 128


@dataclass(frozen=True, kw_only=True)
class Samples:
    """Axis 0 is the question and axis 1 the unit."""

    vectors: Matrix
    weights: Matrix
    sides: NDArray[np.integer]
    """0 or 1, or -1 for padding."""
    twins: Mask | None = None
    """Marks a row when the next is the same unit on the other side."""
    books: NDArray[np.integer] | None = None
    """Rows that are left out together. Each row by itself unless given."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """An estimate of the squared distance between the means, and what chance would make of it."""

    distance: Floats
    error: Floats
    """The standard deviation over all deals. It is 0 where there is nothing to test."""
    skew: Floats

    def p(self) -> Floats:
        """The chance of so large a distance, from a gamma curve with mean 0 and this error and skew."""
        shape = 4 / np.maximum(self.skew, 0.01) ** 2
        z = self.distance / np.where(self.error > 0, self.error, 1)
        return np.where(
            self.error > 0, special.gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0)), 1.0
        )


def two_sample(samples: Samples) -> tuple[Evidence, Evidence]:
    """The evidence of all units, and that which is left without the most influential book.

    With G the U-centred products of the units, the statistic is the mean of G within the first side, plus that
    within the second, less twice that across.
    """
    first, second = samples.sides == 0, samples.sides == 1
    live = first | second
    weights = samples.weights * live
    residuals = samples.vectors - weights[:, None] @ samples.vectors / weights.sum(1)[:, None, None]
    residuals *= weights[..., None]
    gram = residuals @ residuals.transpose(0, 2, 1)
    if samples.twins is not None:
        # An author's agreement with their own earlier text would hide a change.
        question, row = np.nonzero(samples.twins)
        gram[question, row, row + 1] = gram[question, row + 1, row] = 0
    _u_centre(gram, live)
    squares = gram * gram
    distance, variance, influence = _statistic(gram, squares, first, second)

    a, b = (np.where(variance > 0, side.sum(1), _FEWEST_IN_ALL).astype(float) for side in (first, second))
    u, v, w = _pair_weights(a, b)
    design = u**2 + v**2 - 2 * w**2, u**2 * (a - 2) + v**2 * (b - 2) + 3 * w**2 * (a + b)
    third = _third_moment(a + b, (_inner(squares, gram), _triangles(gram, live)), design)
    skew = third / np.where(variance > 0, variance, np.inf) ** 1.5
    # Weighting stretches the distance between the means by this much.
    totals = [(weights * side).sum(1, dtype=float) + 1e-12 for side in (first, second)]
    stretch = ((1 / a + 1 / b) / (1 / totals[0] + 1 / totals[1])) ** 2

    books = np.broadcast_to(np.arange(live.shape[1]), live.shape) if samples.books is None else samples.books
    keys = np.unique(np.arange(len(books))[:, None] * (books.max() + 2) + books, return_inverse=True)[1]
    influence = np.where(live, np.bincount(keys.ravel(), influence.ravel())[keys], -np.inf)
    kept = books != np.take_along_axis(books, influence.argmax(1)[:, None], 1)
    rest, rest_variance, _ = _statistic(gram, squares, first & kept, second & kept)
    return (
        Evidence(distance=distance / stretch, error=np.sqrt(variance) / stretch, skew=skew),
        Evidence(distance=rest / stretch, error=np.sqrt(rest_variance) / stretch, skew=skew),
    )


def _u_centre(gram: Matrix, live: Mask) -> None:
    """Make the diagonal and every row sum zero (Székely and Rizzo 2014), so that the moments are simple."""
    rows = np.arange(live.shape[1])
    gram[:, rows, rows] = 0
    shift = _shift(gram.sum(2), np.maximum(live.sum(1, keepdims=True), 3)).astype(np.float32)
    gram -= shift[:, :, None]
    gram -= shift[:, None]
    gram[~live] = gram.transpose(0, 2, 1)[~live] = 0
    gram[:, rows, rows] = 0


def _shift(row_sums: Floats, n: NDArray[np.number]) -> Floats:
    return np.asarray((row_sums - row_sums.sum(1, keepdims=True) / (2 * (n - 1))) / (n - 2))


def _pair_weights(a: Floats, b: Floats) -> tuple[Floats, Floats, Floats]:
    """What the statistic gives to a pair within the first side, within the second, and across."""
    return 1 / (a * (a - 1)), 1 / (b * (b - 1)), -1 / (a * b)


def _statistic(gram: Matrix, squares: Matrix, first: Mask, second: Mask) -> tuple[Floats, Floats, Floats]:
    """The statistic, its variance over all deals, and each unit's part in it. Zeros with too few units."""
    live = first | second
    testable = (first.sum(1) > 1) & (second.sum(1) > 1) & (live.sum(1) >= _FEWEST_IN_ALL)
    a, b = (
        np.where(testable, side.sum(1), _FEWEST_IN_ALL)[:, None].astype(float) for side in (first, second)
    )
    u, v, w = _pair_weights(a, b)
    towards = np.stack([first, second], 1).astype(np.float32) @ gram
    parts = first * (u * towards[:, 0] + w * towards[:, 1]) + second * (w * towards[:, 0] + v * towards[:, 1])
    n, row_sums = a + b, towards.sum(1, dtype=float) * live
    total = np.vecdot((live[:, None].astype(np.float32) @ squares)[:, 0], live.astype(float))
    total -= 2 * np.vecdot(row_sums, _shift(row_sums, n))
    variance = 2 * np.maximum(total, 0) * ((u + v - 2 * w) / (n * (n - 3)))[:, 0]
    # Identical vectors leave only rounding, which must not pass for evidence.
    testable &= total > 1e-10
    return testable * parts.sum(1), testable * variance, parts


def _inner(left: Matrix, right: Matrix) -> Floats:
    return np.asarray(np.vecdot(left.reshape(len(left), -1), right.reshape(len(right), -1)), float)


def _triangles(gram: Matrix, live: Mask) -> Floats:
    """The sum of G[i, j] G[j, k] G[k, i]. Among many units it is estimated, without bias, from every few of them."""
    step = -(-live.shape[1] // _MOST_IN_TRIANGLES)
    some = np.ascontiguousarray(gram[:, ::step, ::step])
    triples, sampled = (special.perm(units.sum(1), 3) for units in (live, live[:, ::step]))
    return np.asarray(_inner(some @ some.transpose(0, 2, 1), some) * triples / np.maximum(sampled, 1))


def _third_moment(n: Floats, data: tuple[Floats, Floats], design: tuple[Floats, Floats]) -> Floats:
    """Sum over the eight ways in which three pairs of units can overlap."""
    # Units involved, arrangements, and the pattern's sum in terms of the cubes and the triangles.
    patterns = [
        (2, 4, 1, 0), (3, 24, -1, 0), (3, 8, 0, 1), (4, 6, 2, 0),
        (4, 8, 2, 0), (4, 24, 1, -1), (5, 12, -4, 2), (6, 1, 16, -8),
    ]  # fmt: skip
    total = np.zeros_like(n)
    for size, ways, cubes, triangles in patterns:
        left, right = (cubes * sums[0] + triangles * sums[1] for sums in (data, design))
        total += ways * left * right / special.poch(n - size + 1, size)
    return total


def false_discovery(p: Floats, tests: int | None = None) -> Floats:
    """Benjamini and Hochberg's q: the expected share of false findings among those at least this sure.

    For the i-th smallest of m values, q is the least p(j) * m / j over j >= i. With more `tests` than values,
    the others count as p = 1.
    """
    given = len(p)
    p = np.append(p, np.ones((tests or given) - given))
    order = np.argsort(-p, kind="stable")
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q[:given]


def largest_p(q: Floats, tests: int, level: float) -> float:
    """The p that a further finding would need among so many tests, of which these are the smallest q."""
    return level * max(int((q <= level).sum()), 1) / max(tests, 1)
