"""One gradient step of logistic loss between four input rows and a batch of output rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.simd import (
    GROUP,
    LANES,
    at,
    clamp,
    fma,
    load,
    load_groups,
    prefetch,
    splat,
    store,
    totals,
)
from wordtide.embed.kernel.strips import (
    BLOCK,
    add_from_each,
    add_to_each,
    in_strips,
    load_strip,
    move_input,
    store_strip,
)

LIMIT = 0.2
"""The largest move of a row, as a multiple of its partner. Ordinary training seldom meets it."""
_AHEAD = 32
"""Rows are fetched from memory this many rows, or one step, before their turn."""


class Batches(NamedTuple):
    """The output rows of steps, end to end. The floats come BLOCK to a row, one for each input."""

    offsets: NDArray[np.int64]
    """Where each row starts in the flattened matrix."""
    gains: NDArray[np.float32]
    """The product of the pair's two gains."""
    weights: NDArray[np.float32]
    """The learning rate times how much the pair counts."""
    pulls: NDArray[np.float32]
    """The part of the weight that has the label 1."""
    errors: NDArray[np.float32]
    """Of the present step only."""


def empty_batches(steps: int, rows_each: int) -> Batches:
    rows = (steps + 1) * rows_each + _AHEAD
    return Batches(np.zeros(rows, np.int64), *np.zeros((4, rows * BLOCK), np.float32))


@inlined
def _inverse_sigmoid(x: Any) -> Any:
    """1 + exp(-x), from the series of exp(-x / 8). The sigmoid's error is under 1e-4."""
    x = clamp(x, -12.0, 12.0)
    root = fma(fma(fma(x, 1 / 24 / 8**4, -1 / 6 / 8**3), x, 1 / 2 / 8**2), x * x, fma(x, -1 / 8, 1.0))
    for _ in range(2):
        root = root * root
    return fma(root, root, 1.0)


@inlined
def _score(matrix: Any, inputs: Any, offsets: Any, size: int, scores: Any) -> None:
    """Dot products, with eight sums in flight. Each group of lanes takes the four inputs and two outputs."""
    base, (a, b, c, d) = at(matrix, 0), inputs
    for row in range(0, size, LANES // BLOCK):
        ax = bx = cx = dx = ay = by = cy = dy = splat(0)
        for k in range(0, matrix.shape[1], GROUP):
            x = load_groups(base, offsets[row] + k, offsets[row + 2] + k)
            y = load_groups(base, offsets[row + 1] + k, offsets[row + 3] + k)
            va, vb, vc, vd = (
                load_groups(a, k, k),
                load_groups(b, k, k),
                load_groups(c, k, k),
                load_groups(d, k, k),
            )
            ax, bx, cx, dx = fma(va, x, ax), fma(vb, x, bx), fma(vc, x, cx), fma(vd, x, dx)
            ay, by, cy, dy = fma(va, y, ay), fma(vb, y, by), fma(vc, y, cy), fma(vd, y, dy)
        store(scores, row * BLOCK, totals((ax, bx, cx, dx, ay, by, cy, dy)))


@inlined
def _find_errors(batches: Batches, start: int, size: int, bias: float, scores: Any) -> None:
    """Replace the scores by their errors."""
    first = start * BLOCK
    for k in range(0, size * BLOCK, LANES):
        gains = load(at(batches.gains, first), k)
        pushes = load(at(batches.weights, first), k) / _inverse_sigmoid(fma(load(scores, k), gains, bias))
        store(scores, k, clamp((load(at(batches.pulls, first), k) - pushes) * gains, -LIMIT, LIMIT))


@inlined
def _update(arguments: Any, k: int, zeros: Any) -> None:
    """Apply both gradients to the strips that start at column k, and fetch those of later rows."""
    matrix, inputs, offsets, size, errors, coming = arguments
    base, last, ahead = at(matrix, 0), k + (len(zeros) - 1) * LANES, max(size, _AHEAD)
    for lane in range(BLOCK):
        prefetch(at(matrix, coming[lane]), k)
        prefetch(at(matrix, coming[lane]), last)
    changes = zeros, zeros, zeros, zeros
    for row in range(size):
        prefetch(base, offsets[ahead + row] + k)
        changes = add_to_each(changes, errors, row, load_strip(base, offsets[row] + k, zeros))
    # If a word is an input twice, the outputs meet it the second time as the first left it.
    before = (
        move_input(inputs[0], k, changes[0]),
        move_input(inputs[1], k, changes[1]),
        move_input(inputs[2], k, changes[2]),
        move_input(inputs[3], k, changes[3]),
    )
    for row in range(size):
        prefetch(base, offsets[ahead + row] + last)
        place = offsets[row] + k
        store_strip(base, place, add_from_each(load_strip(base, place, zeros), errors, row, before))


@inlined
def step(matrix: Any, rows: Any, batches: Batches, start: int, end: int, bias: float, coming: Any) -> None:
    """Move the input `rows`, and the outputs from `start` to `end`. `coming` are inputs to fetch meanwhile.

    A word's vector is its row times its gain. That gives each word its own learning rate, the
    square of the gain, at no cost in the loops over dimensions.
    """
    inputs = at(matrix, rows[0]), at(matrix, rows[1]), at(matrix, rows[2]), at(matrix, rows[3])
    offsets, size, errors = at(batches.offsets, start), end - start, at(batches.errors, 0)
    _score(matrix, inputs, offsets, size, errors)
    _find_errors(batches, start, size, bias, errors)
    in_strips(_update, matrix.shape[1], (matrix, inputs, offsets, size, errors, coming))
