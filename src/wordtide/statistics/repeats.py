"""A context that is copied is one piece of evidence, however many authors copy it."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.embed.kernel.simd import at, prefetch
from wordtide.statistics.arrays import Integers, Mask
from wordtide.statistics.text import DatedText
from wordtide.statistics.uses import Runs

_MOST_SLOTS = 2**17


def repeated(text: DatedText, runs: Runs) -> Mask:
    """For each of `runs.uses()`, whether it lies in a run of `method.repeat` words that an earlier use lay in too.

    Units come in a random order, so the copy that stays is drawn without regard to the sides, and a test by
    dealing the units stays valid.
    """
    rows, positions = runs.uses()
    bounds = np.searchsorted(runs.word[rows], np.arange(runs.word.max(initial=-1) + 2))
    out = np.zeros(len(positions), bool)
    _mark_repeats(text.stream.ids, positions, bounds, text.method.repeat, out)
    return out


@njit(cache=True, nogil=True)
def _mark_repeats(
    ids: NDArray[np.int32], positions: Integers, bounds: Integers, width: int, out: Mask
) -> None:
    """Each slot remembers the last rolling hash that fell in it. Rarely, a first copy is thus forgotten."""
    seen = np.zeros(_MOST_SLOTS, np.uint64)
    base = np.uint64(0x9E3779B97F4A7C15)
    leaving = base ** np.uint64(width)
    for word in range(len(bounds) - 1):
        slots = 64
        while slots < min(16 * width * (bounds[word + 1] - bounds[word]), _MOST_SLOTS):
            slots *= 2
        seen[:slots] = 0
        for use in range(bounds[word], bounds[word + 1]):
            ahead = positions[min(use + 8, len(positions) - 1)]
            prefetch(at(ids, 0), ahead - width)
            prefetch(at(ids, 0), ahead + width)
            start, end = max(positions[use] - width + 1, 0), min(positions[use] + width, len(ids))
            rolling = np.uint64(0)
            for place in range(start, end):
                rolling = rolling * base + np.uint64(ids[place] + 1)
                if place - start >= width:
                    rolling -= leaving * np.uint64(ids[place - width] + 1)
                if place - start >= width - 1:
                    # A word may come twice in one run, so its place in the run is part of the key.
                    key = (rolling * base + np.uint64(place - positions[use])) * base
                    slot = (key >> np.uint64(40)) & np.uint64(slots - 1)
                    out[use] |= seen[slot] == key
                    seen[slot] = key
