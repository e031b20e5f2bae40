import numpy as np
import pytest
from numba import njit
from scipy.special import expit

from wordtide.embed.kernel.network import zero_rows
from wordtide.embed.kernel.step import LIMIT, empty_batches, step
from wordtide.embed.kernel.strips import BLOCK

BIAS = -0.7


@njit
def compiled_step(matrix, inputs, batches, start, end):
    step(matrix, inputs, batches, start, end, BIAS, inputs)


def take_step(rows, gains, inputs, outputs, weights, pulls):
    """Take the second of two steps."""
    matrix, size = zero_rows(*rows.shape), len(outputs)
    matrix[:, : rows.shape[1]] = rows
    batches, pairs = empty_batches(2, size), slice(size * BLOCK, 2 * size * BLOCK)
    batches.offsets[size : 2 * size] = outputs * matrix.shape[1]
    batches.gains[pairs] = np.outer(gains[outputs], gains[list(inputs)]).ravel()
    batches.weights[pairs], batches.pulls[pairs] = weights.ravel(), pulls.ravel()
    compiled_step(matrix, inputs, batches, size, 2 * size)
    assert matrix.ctypes.data % 64 == 0
    assert not matrix[:, rows.shape[1] :].any()
    return matrix[:, : rows.shape[1]]


@pytest.mark.parametrize("size", [1, 2, 7, 20])
@pytest.mark.parametrize("dim", [1, 7, 8, 9, 24, 33, 49, 65, 100, 300])
def test_step_is_gradient_descent_with_a_rate_for_each_word(dim, size):
    random = np.random.default_rng(dim + size)
    rows, gains = random.normal(size=(40, dim)) * 1.5 / dim**0.25, random.uniform(0.5, 1.4, 40)
    inputs, outputs = (3, 0, 3, 5), 10 + random.permutation(30)[:size]
    weights = random.uniform(0, 0.1, (size, BLOCK))
    pulls = weights * random.integers(2, size=(size, 1))

    vectors = rows * gains[:, None]
    centres, contexts = vectors[list(inputs)], vectors[outputs]
    errors = pulls - weights * expit(contexts @ centres.T + BIAS)
    gradient = np.zeros_like(vectors)
    np.add.at(gradient, list(inputs), errors.T @ contexts)
    centres[2] += gains[3] ** 2 * errors[:, 0] @ contexts  # The repeated input has already moved once.
    np.add.at(gradient, outputs, errors @ centres)

    moved = take_step(rows, gains, inputs, outputs, weights, pulls) * gains[:, None]
    np.testing.assert_allclose(moved, vectors + gains[:, None] ** 2 * gradient, atol=1e-4)


def test_a_huge_score_and_weight_make_a_bounded_move():
    rows, weights = np.full((5, 8), 20.0), np.array([[50.0, 0, 0, 0]])
    moved = take_step(rows, np.ones(5), (0, 1, 2, 3), np.array([4]), weights, 0 * weights)
    np.testing.assert_allclose(moved[:, 0] / 20, [1 - LIMIT, 1, 1, 1, 1 - LIMIT], rtol=1e-6)
