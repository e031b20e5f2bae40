"""Exact and near duplicates, by one-permutation MinHash over runs of five words."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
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


def signature(word_hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """SIZE numbers, of which two texts share about as many as they share runs of words."""
    if len(word_hashes) < MIN_TOKENS:
        return np.zeros(SIZE, np.uint32)
    count = len(word_hashes) - RUN + 1
    runs = reduce(combine, (word_hashes[start : start + count] for start in range(RUN)))
    ordered = np.sort(runs)
    differs = np.ones(count + 1, np.bool_)
    differs[1:-1] = ordered[1:] != ordered[:-1]
    # A run that a text repeats is a formula, which other texts of its kind will have too.
    single = ordered[differs[:-1] & differs[1:]]
    if len(single) < count / 2:
        single = combine(runs, np.arange(count, dtype=np.uint64)).sum(keepdims=True)
    lowest = single[np.searchsorted(single, _BIN_STARTS) % len(single)]
    return (lowest >> np.uint64(24)).astype(np.uint32)


def stacked(signatures: Iterable[bytes]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(signatures), np.uint32).reshape(-1, SIZE)


def find_duplicates(
    signatures: NDArray[np.uint32], tokens: NDArray[np.integer], order: NDArray[np.number]
) -> NDArray[np.int64]:
    """For each document, the row of the one that it nearly copies, or -1. The lowest `order` is kept."""
    rows = np.argsort(order, kind="stable")
    rows = rows[tokens[rows] >= MIN_TOKENS]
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
