"""Which uses of a word are read. A rare word keeps them all, however large the text; only a common one is thinned."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.statistics.arrays import Integers

_WORD_BITS = 64


class Quota(NamedTuple):
    """The most that is read of one word. Units are drawn first, and then the uses of each."""

    units_a_period: int
    units: int
    uses: int


EVERY_USE = Quota(2**40, 2**40, 2**40)


@njit(cache=True, nogil=True)
def draw(
    starts: Integers, cell: NDArray[np.int32], period: Integers, periods: int, words: Integers, quota: Quota
) -> tuple[Integers, Integers, Integers, Integers]:
    """The word, cell and count of each run, sorted in that order, and the places in `cell` of their uses.

    Cells are in a random order, so evenly spaced ones are a random sample. Periods and units with few keep them all.
    """
    most = 0
    for word in words:
        most += min(starts[word + 1] - starts[word], max(quota.uses, quota.units, periods))
    runs, uses = np.empty((3, most), np.int64), np.empty(most, np.int64)
    counts, run_of_cell = np.zeros(len(period), np.int32), np.full(len(period), -1, np.int32)
    present, met = np.empty(len(period), np.int32), np.zeros(len(period) // _WORD_BITS + 1, np.uint64)
    rows = taken = 0
    for word in words:
        own = cell[starts[word] : starts[word + 1]]
        cells = _counted(own, counts, met, present)
        kept = _drawn_cells(cells, period, periods, quota)
        sizes = counts[kept].astype(np.int64)
        wanted = np.minimum(sizes, _level(sizes, quota.uses))
        cursors, due = taken + wanted.cumsum() - wanted, np.zeros(len(kept), np.int64)
        for run, one in enumerate(kept):
            run_of_cell[one] = run
            runs[0, rows + run], runs[1, rows + run], runs[2, rows + run] = word, one, wanted[run]
        for use in range(len(own)):
            run = run_of_cell[own[use]]
            if run >= 0:
                if due[run] <= 0:
                    uses[cursors[run]] = starts[word] + use
                    cursors[run] += 1
                    due[run] += sizes[run]
                due[run] -= wanted[run]
        for one in cells:
            counts[one], run_of_cell[one] = 0, -1
        rows, taken = rows + len(kept), taken + wanted.sum()
    return runs[0, :rows].copy(), runs[1, :rows].copy(), runs[2, :rows].copy(), uses[:taken]


@njit(cache=True, nogil=True)
def _counted(
    own: NDArray[np.int32], counts: NDArray[np.int32], met: NDArray[np.uint64], present: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Count one word's uses in each cell, and give those cells in order. A bit for each cell spares a long sort."""
    found = 0
    for one in own:
        if met[one // _WORD_BITS] == 0:
            present[found] = one // _WORD_BITS
            found += 1
        met[one // _WORD_BITS] |= np.uint64(1) << np.uint64(one % _WORD_BITS)
        counts[one] += 1
    groups = (
        np.sort(present[:found]) if found * _WORD_BITS < len(met) else np.flatnonzero(met).astype(np.int32)
    )
    found = 0
    for group in groups:
        while met[group]:
            rest = met[group] & (met[group] - np.uint64(1))
            lowest_bit = np.float64(met[group] ^ rest)
            present[found] = group * _WORD_BITS + (lowest_bit.view(np.int64) >> 52) - 1023  # Its exponent.
            met[group], found = rest, found + 1
    return present[:found]


@njit(cache=True, nogil=True)
def _drawn_cells(cells: NDArray[np.int32], period: Integers, periods: int, quota: Quota) -> NDArray[np.int32]:
    if len(cells) <= min(quota.units_a_period, quota.units):
        return cells
    sizes, due = np.zeros(periods, np.int64), np.zeros(periods, np.int64)
    for one in cells:
        sizes[period[one]] += 1
    most, kept, found = min(quota.units_a_period, _level(sizes, quota.units)), np.empty_like(cells), 0
    for one in cells:
        when = period[one]
        if due[when] <= 0:
            kept[found] = one
            found += 1
            due[when] += sizes[when]
        due[when] -= min(most, sizes[when])
    return kept[:found]


@njit(cache=True, nogil=True)
def _level(sizes: Integers, total: int) -> int:
    """The most that each may give, so that all give no more than `total`; but at least one."""
    if sizes.sum() <= total:
        return total
    for number, size in enumerate(np.sort(sizes)):
        share = total // (len(sizes) - number)
        if size > share:
            break
        total -= size
    return max(share, 1)
