"""Exact and near duplicates, by one-permutation MinHash over runs of five words."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.clean.hashing import combine

SIZE = 64
RUN = 5
BAND = 4
MIN_TOKENS = 50
"""Shorter texts are alike by chance or by formula."""
MIN_NEAR_TOKENS = 200
"""In a shorter text, a few other words make another record, such as another indictment."""
MIN_SHARED = 0.65
FORMULA_TEXTS = 8
"""A run of words that this many different texts have is a formula, and no sign of copying."""
MIN_OWN = 16
"""With fewer values that are no formula's, a signature cannot tell a copy from another filled-in form."""
MIN_LENGTH_RATIO = 0.8
_BIN_STARTS = np.arange(SIZE, dtype=np.uint64) * np.uint64(2**64 // SIZE)
_CHUNK = 50_000
_combine: Any = njit(combine)


def signature(word_hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """SIZE numbers, of which two texts share about as many as they share runs of words."""
    if len(word_hashes) < MIN_TOKENS:
        return np.zeros(SIZE, np.uint32)
    runs = _runs(word_hashes)
    found: NDArray[np.uint32] = _lowest(runs, np.sort(runs))
    return found


@njit(cache=True)
def _runs(word_hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    runs = word_hashes[: 1 - RUN].copy()
    for start in range(len(runs)):
        for later in range(1, RUN):
            runs[start] = _combine(runs[start], word_hashes[start + later])
    return runs


@njit(cache=True)
def _lowest(runs: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.uint32]:
    # A run that a text repeats is a formula, which other texts of its kind will have too.
    single, count = np.empty_like(ordered), 0
    for place, run in enumerate(ordered):
        single[count] = run
        count += (place == 0 or ordered[place - 1] != run) and (
            place == len(runs) - 1 or ordered[place + 1] != run
        )
    if count < len(runs) / 2:
        single[0], count = 0, 1
        for place, run in enumerate(runs):
            single[0] += _combine(run, np.uint64(place))
    lowest, place = np.empty(SIZE, np.uint32), 0
    for number, start in enumerate(_BIN_STARTS):
        while place < count and single[place] < start:
            place += 1
        lowest[number] = single[place % count] >> np.uint64(24)
    return lowest


def stacked(signatures: Iterable[bytes]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(signatures), np.uint32).reshape(-1, SIZE)


def find_duplicates(signatures: NDArray[np.uint32], tokens: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each document, the row of the one that it nearly copies, or -1. The earliest row is kept."""
    rows = np.flatnonzero(tokens >= MIN_TOKENS)
    is_own = np.zeros(signatures.shape, np.bool_)
    for column in range(SIZE):
        _, values, counts = np.unique(signatures[rows, column], return_inverse=True, return_counts=True)
        is_own[rows, column] = counts[values] < FORMULA_TEXTS

    def alike(these: NDArray[np.intp], those: NDArray[np.intp]) -> NDArray[np.bool_]:
        result: NDArray[np.bool_] = np.minimum(tokens[these], tokens[those]) >= MIN_LENGTH_RATIO * np.maximum(
            tokens[these], tokens[those]
        )
        for start in range(0, len(these), _CHUNK):
            part = slice(start, start + _CHUNK)
            own = is_own[these[part]] | is_own[those[part]]
            shared = own & (signatures[these[part]] == signatures[those[part]])
            result[part] &= (own.sum(1) >= MIN_OWN) & (shared.sum(1) >= MIN_SHARED * own.sum(1))
        return result

    originals = np.full(len(tokens), -1, np.int64)
    if not len(rows):
        return originals
    ranks = np.arange(len(rows))
    earliest = ranks.copy()
    for start in range(0, SIZE, BAND):
        keys = reduce(combine, signatures[rows, start : start + BAND].astype(np.uint64).T)
        _, first, bucket = np.unique(keys, return_index=True, return_inverse=True)
        later = np.flatnonzero(first[bucket] < earliest)
        later = later[alike(rows[later], rows[first[bucket[later]]])]
        earliest[later] = first[bucket[later]]
    # A copy of a copy counts only if it is also like the text that is kept, or revisions would drift away.
    for rank in np.flatnonzero(earliest[earliest] != earliest):
        kept = earliest[earliest[rank]]
        earliest[rank] = kept if alike(rows[[rank]], rows[[kept]])[0] else rank
    copies = earliest != ranks
    originals[rows[copies]] = rows[earliest[copies]]
    return originals
