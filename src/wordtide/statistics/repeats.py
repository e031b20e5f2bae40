"""A context that is copied is one piece of evidence, however many authors copy it."""

import numpy as np
from numba import njit

from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Integers, Mask
from wordtide.statistics.method import Method
from wordtide.statistics.uses import Runs
from wordtide.statistics.windows import Windows

_MOST_SLOTS = 2**17


def originals(runs: Runs, method: Method) -> Integers:
    """For each of `runs.uses()`, the first use that lay in the same run of `method.repeat` words. Most are their own.

    Units come in a random order, so the copy that stays is drawn without regard to the sides, and a test by
    dealing the units stays valid.
    """
    firsts = np.searchsorted(runs.word, np.arange(runs.word.max(initial=-1) + 2))
    rows, bounds = runs.slots[runs.places()], starts_of(runs.count)[firsts]
    out = np.arange(len(rows))
    _find_originals(runs.windows, rows, bounds, method.repeat, out)
    return out


def are_copies(firsts: Integers) -> Mask:
    """From `originals`."""
    return np.asarray(firsts != np.arange(len(firsts)))


def repeated(runs: Runs, method: Method) -> Mask:
    return are_copies(originals(runs, method))


@njit(cache=True, nogil=True)
def _find_originals(windows: Windows, rows: Integers, bounds: Integers, width: int, out: Integers) -> None:
    """Each slot remembers the last rolling hash that fell in it. Rarely, a first copy is thus forgotten."""
    seen, seen_in = np.zeros(_MOST_SLOTS, np.uint64), np.zeros(_MOST_SLOTS, np.int32)
    base = np.uint64(0x9E3779B97F4A7C15)
    leaving, middle = base ** np.uint64(width), windows.shape[1] // 2
    for word in range(len(bounds) - 1):
        slots = 64
        while slots < min(16 * width * (bounds[word + 1] - bounds[word]), _MOST_SLOTS):
            slots *= 2
        seen[:slots] = 0
        for use in range(bounds[word], bounds[word + 1]):
            window, start, rolling = windows[rows[use]], middle - width + 1, np.uint64(0)
            for place in range(start, middle + width):
                rolling = rolling * base + np.uint64(max(window[place], ~window[place]) + 1)
                if place > middle:
                    rolling -= leaving * np.uint64(max(window[place - width], ~window[place - width]) + 1)
                if place >= middle:
                    # A word may come twice in one run, so its place in the run is part of the key.
                    key = (rolling * base + np.uint64(place - middle)) * base
                    slot = (key >> np.uint64(40)) & np.uint64(slots - 1)
                    if seen[slot] == key:
                        out[use] = min(out[use], out[seen_in[slot]])
                    seen[slot], seen_in[slot] = key, use
