"""One gradient step of logistic loss between four input rows and a batch of output rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.simd import LANES, at, clamp, fma, load, prefetch, splat, store, totals
from wordtide.embed.kernel.strips import add_times, load_strip, store_strip

BLOCK = 4
"""Input rows in a step."""
LIMIT = 0.2
"""The largest move of a row, as a multiple of its partner. Ordinary training seldom meets it."""
AHEAD = 2
"""A step fetches the rows that will be needed about this many steps later."""
_STRIP = 3 * LANES
"""Columns updated in one go. Those of the inputs and one output, and an error, fill AVX2's registers."""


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
    rows = (steps + AHEAD) * rows_each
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
    """Dot products in tiles of four by two, which keeps eight sums in flight."""
    base, (a, b, c, d) = at(matrix, 0), inputs
    for row in range(0, size, 2):
        first, second = offsets[row], offsets[row + 1]
        ax = bx = cx = dx = ay = by = cy = dy = splat(0)
        for k in range(0, matrix.shape[1], LANES):
            x, y = load(base, first + k), load(base, second + k)
            va, vb, vc, vd = load(a, k), load(b, k), load(c, k), load(d, k)
            ax, bx, cx, dx = fma(va, x, ax), fma(vb, x, bx), fma(vc, x, cx), fma(vd, x, dx)
            ay, by, cy, dy = fma(va, y, ay), fma(vb, y, by), fma(vc, y, cy), fma(vd, y, dy)
        store(scores, row * BLOCK, totals((ax, bx, cx, dx, ay, by, cy, dy)))


@inlined
def _find_errors(batches: Batches, start: int, size: int, scores: Any) -> None:
    """Replace the scores by their errors."""
    first = start * BLOCK
    for k in range(0, size * BLOCK, LANES):
        gains = load(at(batches.gains, first), k)
        pushes = load(at(batches.weights, first), k) / _inverse_sigmoid(load(scores, k) * gains)
        store(scores, k, clamp((load(at(batches.pulls, first), k) - pushes) * gains, -LIMIT, LIMIT))


@inlined
def _shift(row: Any, k: int, change: Any) -> Any:
    """Add to a strip of a row, and return what it held."""
    before = load_strip(row, k, change)
    store_strip(row, k, add_times(before, 1, change))
    return before


@inlined
def _update(
    matrix: Any, inputs: Any, offsets: Any, size: int, errors: Any, coming: Any, k: int, zeros: Any
) -> None:
    """Apply both gradients to the strips that start at column k. Those of the inputs stay in registers."""
    base, last = at(matrix, 0), k + (len(zeros) - 1) * LANES
    for lane in range(BLOCK):
        prefetch(at(matrix, coming[lane]), k)
        prefetch(at(matrix, coming[lane]), last)
    a = b = c = d = zeros
    for row in range(size):
        prefetch(base, offsets[AHEAD * size + row] + k)
        x, e = load_strip(base, offsets[row] + k, zeros), row * BLOCK
        a, b = add_times(a, errors[e], x), add_times(b, errors[e + 1], x)
        c, d = add_times(c, errors[e + 2], x), add_times(d, errors[e + 3], x)
    # If a word is an input twice, the outputs meet it the second time as the first left it.
    a, b, c, d = (
        _shift(inputs[0], k, a),
        _shift(inputs[1], k, b),
        _shift(inputs[2], k, c),
        _shift(inputs[3], k, d),
    )
    for row in range(size):
        prefetch(base, offsets[AHEAD * size + row] + last)
        place, e = offsets[row] + k, row * BLOCK
        x = add_times(add_times(load_strip(base, place, zeros), errors[e], a), errors[e + 1], b)
        store_strip(base, place, add_times(add_times(x, errors[e + 2], c), errors[e + 3], d))


@inlined
def step(matrix: Any, rows: Any, batches: Batches, start: int, end: int, coming: Any) -> None:
    """Move the input `rows`, and the outputs from `start` to `end`. `coming` are inputs to fetch meanwhile.

    A word's vector is its row times its gain. That gives each word its own learning rate, the
    square of the gain, at no cost in the loops over dimensions.
    """
    inputs = at(matrix, rows[0]), at(matrix, rows[1]), at(matrix, rows[2]), at(matrix, rows[3])
    offsets, size, errors = at(batches.offsets, start), end - start, at(batches.errors, 0)
    _score(matrix, inputs, offsets, size, errors)
    _find_errors(batches, start, size, errors)
    zero, width = splat(0), matrix.shape[1]
    border = width - width % _STRIP
    for k in range(0, border, _STRIP):
        _update(matrix, inputs, offsets, size, errors, coming, k, (zero, zero, zero))
    for k in range(border, width, LANES):
        _update(matrix, inputs, offsets, size, errors, coming, k, (zero,))
