"""Grouping uses into senses: split a group in two while the halves are distinct, unlike and widespread."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from wordtide.analysis.senses.predictor import unit
from wordtide.statistics.arrays import Integers, Mask, Matrix

FEWEST_USES = 20
FEWEST_IN_A_SENSE = 8
SMALLEST_SHARE = 0.05
FEWEST_BOOKS = 4
MOST_SENSES = 6
GAP = 3.3
"""Standard deviations between two senses. Cutting one bell curve in half already gives 2.7."""
FURTHER = 4 / 3
"""Each split offers more groups to search, so those after the first must be this much further apart."""
_MOST_FITTED, _MOST_DIMENSIONS, _NEIGHBOURS = 1000, 40, 12
_STARTS, _ROUNDS, _SHRINK = 3, 12, 0.3


def induce(vectors: Matrix, books: Integers, apart: float) -> Integers:
    """Each use's sense, commonest first from 0. `apart` is the least cosine distance between two senses.

    Dates play no part, so a test of the senses' shares over time is a fair one.
    """
    return divide(
        len(vectors), lambda rows, far: best_split(vectors[rows], books[rows], len(vectors), far), apart
    )


def divide(uses: int, split: Callable[[Integers, float], Mask | None], apart: float) -> Integers:
    """Split the uses, and then each half, for as long as `split` finds two groups among the rows it is given."""
    senses = np.zeros(uses, np.int64)
    undecided = [0]
    while undecided and senses.max() + 1 < MOST_SENSES:
        rows = np.flatnonzero(senses == undecided[0])
        second = split(rows, apart * FURTHER if senses.any() else apart)
        if second is not None:
            senses[rows[second]] = senses.max() + 1
            undecided += [undecided[0], senses.max()]
        undecided.pop(0)
    return np.argsort(np.argsort(-np.bincount(senses), kind="stable"))[senses]


def best_split(vectors: Matrix, books: Integers, all_uses: int, apart: float) -> Mask | None:
    """Of the splits that qualify, the one that explains most of the spread."""
    fewest = max(FEWEST_IN_A_SENSE, SMALLEST_SHARE * all_uses)
    if len(vectors) < max(FEWEST_USES, 2 * fewest):
        return None
    fitted = _fair_sample(books)
    smooth = _smoothed(vectors, fitted)
    smooth -= smooth[fitted].mean(0)
    axes = _widest_axes(smooth[fitted], min(_MOST_DIMENSIONS, 2 + len(fitted) // 10))
    # Smoothing would make gaps of its own, so splits are judged on the uses as they are.
    points, unsmoothed = smooth @ axes, vectors[fitted] @ axes
    splits = []
    for start in points[fitted].T[:_STARTS]:
        direction, bias = _two_groups(points[fitted], start > 0)
        second = points @ direction + bias > 0
        if min(second.sum(), (~second).sum()) < fewest or not both_widespread(second, books):
            continue
        if distance(vectors, second) >= apart and _gap(unsmoothed, second[fitted]) >= GAP:
            step = vectors[second].mean(0) - vectors[~second].mean(0)
            splits.append((second.var() * (step**2).sum(), second))
    return max(splits, key=lambda split: split[0])[1] if splits else None


def distance(vectors: Matrix, second: Mask) -> float:
    """The cosine distance of two groups' means. No use meets itself, or small groups would look far apart."""
    members = np.stack([~second, second])
    sums, sizes = members.astype(np.float32) @ vectors, members.sum(1)
    within = (np.vecdot(sums, sums) - sizes) / (sizes * (sizes - 1))
    return float(1 - sums[0] @ sums[1] / sizes.prod() / np.sqrt(np.maximum(within, 1e-6).prod()))


def likeness(vectors: Matrix, weights: NDArray[Any], besides: Matrix | float = 0) -> Matrix:
    """Each use's cosine with each group's weighted sum of the other uses, plus `besides`. A group is a row."""
    weights = weights.astype(np.float32)
    sums, own = weights @ vectors + besides, weights.T
    products = vectors @ sums.T - own
    lengths = np.sqrt((np.vecdot(sums, sums) - 2 * own * products - own**2).clip(0))
    return np.asarray(products / lengths.clip(1e-3))


def _smoothed(vectors: Matrix, fitted: Integers) -> Matrix:
    """Draw each use halfway to its nearest others, which evens out the accidents of one sentence."""
    peers = vectors[fitted]
    count = min(_NEIGHBOURS, 1 + len(peers) // 10)
    parts = []
    for part in np.array_split(vectors, 1 + len(vectors) // 1000):
        nearest = np.argpartition(part @ peers.T, -count)[:, -count:]
        parts.append(unit(part + peers[nearest].mean(1)))
    return np.concatenate(parts)


def _widest_axes(centred: Matrix, count: int) -> Matrix:
    """The principal axes, from whichever product of the matrix with itself is smaller."""
    if len(centred) < centred.shape[1]:
        return unit(np.linalg.eigh(centred @ centred.T)[1].T[::-1][:count] @ centred).T
    return np.asarray(np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count])


def _fair_sample(books: Integers) -> Integers:
    """The uses that senses are fitted to. Books take turns, and the largest are cut short."""
    shuffled = np.random.default_rng(0).permutation(len(books))
    order = shuffled[np.argsort(books[shuffled], kind="stable")]
    turn = np.arange(len(order)) - np.searchsorted(books[order], books[order])
    allowed = turn <= len(books) / min(10, (turn == 0).sum())
    return np.sort(order[allowed][np.lexsort((shuffled[order][allowed], turn[allowed]))[:_MOST_FITTED]])


def both_widespread(second: Mask, books: Integers) -> bool:
    """Whether each group is more than one book's habit. Fewer books are asked of a word that has few."""

    def worth(some: Integers) -> float:
        return float(len(some) ** 2 / (np.unique(some, return_counts=True)[1] ** 2).sum())

    return min(worth(books[second]), worth(books[~second])) >= min(max(worth(books) / 4, 1.5), FEWEST_BOOKS)


def _discriminant(points: Matrix, second: NDArray[np.floating]) -> tuple[Matrix, float]:
    """The log odds of the second group, as a direction and a bias, for two Gaussians of one shape."""
    members = np.stack([1 - second, second])
    sizes = members.sum(1) + 1e-3
    means = members @ points / sizes[:, None]
    within = (points.T @ points - (means.T * sizes) @ means) / len(points)
    within += (_SHRINK * within.diagonal().mean() + 1e-6) * np.eye(len(within))
    direction = np.linalg.solve(within, means[1] - means[0])
    return direction, float(np.log(sizes[1] / sizes[0]) - means.mean(0) @ direction)


def _two_groups(points: Matrix, second: Mask) -> tuple[Matrix, float]:
    """Two-means from this start, then expectation maximisation, which allows for unequal sizes."""
    for _ in range(_ROUNDS):
        first_mean, second_mean = (side @ points / max(side.sum(), 1) for side in (~second, second))
        second = (points - (first_mean + second_mean) / 2) @ (second_mean - first_mean) > 0
    belief = second.astype(float)
    for _ in range(_ROUNDS):
        direction, bias = _discriminant(points, belief)
        belief = special.expit(points @ direction + bias)
    return direction, bias


def _gap(points: Matrix, second: Mask) -> float:
    """The distance of the groups in standard deviations, along a line found without the uses measured."""
    odd = np.arange(len(points)) % 2 == 1
    gaps = []
    for held in (odd, ~odd):
        along = points[held] @ _discriminant(points[~held], second[~held].astype(float))[0]
        groups = along[~second[held]], along[second[held]]
        if min(map(len, groups)) < 2:
            return 0.0
        gaps.append(
            (groups[1].mean() - groups[0].mean()) / np.sqrt((groups[0].var() + groups[1].var()) / 2 + 1e-9)
        )
    return float(np.mean(gaps))
