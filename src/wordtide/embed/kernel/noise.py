"""The words that serve as negatives."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.settings import Training

_LEAN = 0.7
"""How far the draws go from each word's due towards its share of the subsampled text."""


class Noise(NamedTuple):
    words: NDArray[np.int32]
    """Taken in turn. Any `draws` in a row hold one from each band of frequency, which steadies the gradient."""
    weights: NDArray[np.float32]
    """For each word, how many of a pair's negatives one draw of it stands for."""
    draws: int
    """Negatives that a step really takes. Its inputs share them."""


def new_noise(
    counts: NDArray[np.int64], uses: NDArray[np.float64], settings: Training, random: np.random.Generator
) -> Noise:
    """`uses` are those that survive subsampling.

    A negative teaches more the likelier it is as a target. So such words are drawn more often than is their due,
    and weigh less.
    """
    draws = math.ceil(settings.negatives * _draws_per_negative(settings))
    bands = max(draws, 1)
    due = counts.astype(np.float64) ** settings.noise_power
    drawn = uses**_LEAN * due ** (1 - _LEAN)
    slots = (drawn / drawn.sum() * max(2**16, 32 * len(counts))).astype(np.int64) + 1
    slots[0] += -slots.sum() % bands
    words = np.repeat(np.arange(len(counts), dtype=np.int32), slots)
    weights = settings.negatives / bands * (due / due.sum()) / (slots / len(words))
    return Noise(
        random.permuted(words.reshape(bands, -1), axis=1).T.ravel(), weights.astype(np.float32), draws
    )


def _draws_per_negative(settings: Training) -> float:
    if settings.maxn:
        return 3.2  # A step with n-grams costs more anyway, and its noise reaches many words.
    return 1.2 if settings.model == "cbow" else 1.6
