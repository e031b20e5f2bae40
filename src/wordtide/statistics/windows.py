"""The words around a use. They are fetched once, and no statistic reads the text itself.

A window is a row of word ids with the use in its middle. A word of another sentence is written ~id, which is
negative. Past the ends of the text stands the id that follows the last word's.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.paging import by_block, gathered
from wordtide.embed.kernel.simd import at, prefetch
from wordtide.statistics.arrays import Integers
from wordtide.statistics.text import DatedText

Windows = NDArray[np.int32]
_AHEAD, _IDS_IN_A_LINE = 8, 16


def windows_at(text: DatedText, positions: Integers) -> Windows:
    method, ids = text.method, text.stream.ids
    reach = max(method.subject.window, method.wording.window, method.repeat - 1, method.phrase_reach)
    windows = np.empty((len(positions), 2 * reach + 1), np.int32)
    for rows in by_block(ids, positions):
        _fetch(ids, text.opens, len(text.stream.words), positions, rows, windows)
    return windows


def capitals_at(text: DatedText, positions: Integers) -> NDArray[np.bool_]:
    """Which words within the reach of a phrase begin with a capital inside their sentence."""
    offsets, known = np.arange(-text.method.phrase_reach, text.method.phrase_reach + 1), text.stream.capitals
    places = positions[:, None] + offsets
    return np.zeros(places.shape, bool) if known is None else gathered(known, places)


def narrowed(windows: Windows, reach: int) -> Windows:
    middle = windows.shape[1] // 2
    return windows[:, middle - reach : middle + reach + 1]


@njit(cache=True, nogil=True)
def _fetch(
    ids: NDArray[np.int32],
    opens: NDArray[np.uint8],
    nothing: int,
    positions: Integers,
    rows: Integers,
    windows: Windows,
) -> None:
    reach = windows.shape[1] // 2
    for number, row in enumerate(rows):
        ahead = positions[rows[min(number + _AHEAD, len(rows) - 1)]]
        for offset in range(-reach, reach + _IDS_IN_A_LINE, _IDS_IN_A_LINE):
            prefetch(at(ids, 0), ahead + min(offset, reach))
        prefetch(at(opens, 0), ahead >> 3)
        centre = positions[row]
        windows[row, reach] = ids[centre]
        for side in range(2):
            step, outside = 2 * side - 1, 0
            for distance in range(1, reach + 1):
                spot, word = centre + step * distance, ~nothing
                if 0 <= spot < len(ids):
                    edge = spot + 1 - side
                    outside |= opens[edge >> 3] >> (edge & 7) & 1
                    word = ids[spot] ^ -outside
                windows[row, reach + step * distance] = word
