import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordtide.embed.kernel.noise import new_noise
from wordtide.embed.kernel.pieces import keep_chances
from wordtide.settings import Training


def noise_of(counts, **options):
    settings = Training(**options)
    return new_noise(
        counts, counts * keep_chances(counts, settings.sample), settings, np.random.default_rng(0)
    )


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=50), st.floats(0, 1), st.integers(1, 20))
def test_weights_give_each_word_its_due(counts, power, negatives):
    counts = np.array(counts)
    noise = noise_of(counts, noise_power=power, negatives=negatives)
    in_a_step = np.bincount(noise.words) / len(noise.words) * noise.draws * noise.weights
    np.testing.assert_allclose(in_a_step, negatives * counts**power / (counts**power).sum(), rtol=1e-5)


def test_likely_targets_are_drawn_more_and_each_step_takes_every_band():
    noise = noise_of(100_000 // np.arange(1, 2001), sample=0)
    assert noise.weights[0] < noise.weights[-1] / 5
    steps = noise.words.reshape(-1, noise.draws)
    assert (np.diff(steps) >= 0).all()
