import numpy as np
import pytest
from numba import njit

from wordtide.embed.kernel.means import average, empty_means, spread
from wordtide.embed.kernel.network import new_network
from wordtide.embed.kernel.pieces import empty_kept
from wordtide.embed.kernel.strips import BLOCK
from wordtide.settings import Training

WORDS, FIRST = 12, 5


@njit
def average_and_spread(network, kept, means, radius, changes):
    average(network, kept, means, FIRST, radius)
    for lane in range(BLOCK):
        for column in range(changes.shape[1]):
            network.matrix[means.scratch + lane, column] += changes[lane, column]
    spread(network, kept, means, FIRST, radius)


@pytest.mark.parametrize("radius", [0, 1, 5])
@pytest.mark.parametrize("ngrams_each", [0, 3])
def test_means_are_those_of_word2vec_and_fasttext(radius, ngrams_each):
    random, owners = np.random.default_rng(radius), np.arange(WORDS).repeat(ngrams_each)
    ngrams, maxn = random.integers(7, size=len(owners)), 6 if ngrams_each else 0
    settings = Training(model="cbow", dim=50, epochs=1, sample=0, maxn=maxn)
    network = new_network(50 * 2 ** np.arange(WORDS), settings, random, owners, ngrams)
    kept, means = empty_kept(settings.window), empty_means(network, 0)
    kept.words[:14] = random.integers(WORDS, size=14)
    kept.places[:14] = kept.centres[:14] = np.arange(14) + 100 * (np.arange(14) > FIRST)  # Two sentences.
    members = np.zeros((BLOCK, means.scratch))
    for lane in range(BLOCK):
        distances = abs(kept.places[:14] - kept.places[FIRST + lane])
        for word in kept.words[:14][(distances <= radius) & (distances >= min(radius, 1))]:
            np.add.at(members[lane], [word, *(WORDS + ngrams[owners == word])], 1)
    gains, changes = (
        network.gains[: means.scratch, None],
        random.normal(size=(BLOCK, network.matrix.shape[1])),
    )
    before = network.matrix[: means.scratch] * gains

    average_and_spread(network, kept, means, radius, changes)
    found = network.matrix[means.scratch + BLOCK :][:BLOCK]
    np.testing.assert_allclose(found, members @ before / members.sum(axis=1, keepdims=True), atol=1e-6)
    moved = network.matrix[: means.scratch] * gains - before
    np.testing.assert_allclose(moved, gains**2 * (members.T @ changes), atol=1e-4)
