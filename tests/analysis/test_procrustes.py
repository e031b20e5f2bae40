import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

from wordtide.analysis.vectors.neighbours import nearest
from wordtide.analysis.vectors.procrustes import distances, rotation
from wordtide.embed.models import Model
from wordtide.embed.vectors import Vectors

WORDS = [f"w{number}" for number in range(200)]


def random_matrix(seed, dim=16):
    return np.random.default_rng(seed).normal(size=(len(WORDS), dim)).astype(np.float32)


@given(st.integers(0, 1000), st.integers(2, 40))
def test_the_rotation_is_scipys(seed, dim):
    source, target = random_matrix(seed, dim), random_matrix(seed + 1, dim)
    expected = orthogonal_procrustes(source.astype(float), target.astype(float))[0]
    assert rotation(source, target) == pytest.approx(expected, abs=1e-4)


@given(st.integers(0, 1000))
def test_a_rotated_and_shuffled_copy_scores_zero(seed):
    matrix, order = random_matrix(seed), np.random.default_rng(seed).permutation(len(WORDS))
    copy = Vectors(
        [WORDS[row] for row in order],
        (matrix @ ortho_group.rvs(16, random_state=seed))[order].astype(np.float32),
    )
    assert max(distances(Model("a", [Vectors(WORDS, matrix)]), Model("b", [copy])).values()) < 1e-5


def test_neighbours_average_the_replicates_and_count_their_support():
    replicates = [Vectors(WORDS, random_matrix(0) + 0.4 * random_matrix(seed)) for seed in (1, 2, 3)]
    cosines = np.array([vectors.unit[1:] @ vectors.unit[0] for vectors in replicates])
    best = np.argsort(-cosines.mean(axis=0))[:10]
    found = nearest(Model("a", replicates), ["w0"], 10)
    assert found["neighbour"].to_list() == [WORDS[row + 1] for row in best]
    assert found["support"].to_list() == [
        np.mean([row in np.argsort(-one)[:10] for one in cosines]) for row in best
    ]
