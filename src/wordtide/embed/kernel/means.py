"""Inputs that are a mean of several rows: the context in CBOW, and a word with its n-grams."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.network import SCRATCH_ROWS, Network, longest
from wordtide.embed.kernel.pieces import Kept
from wordtide.embed.kernel.simd import LANES, at, clamp, load, splat, store
from wordtide.embed.kernel.step import BLOCK

_LARGEST = 32.0
"""In repetitive text a row is in one mean many times over, overshoots, and would grow without end."""


class Means(NamedTuple):
    """One mean for each lane, that is, for each centre of a block."""

    members: NDArray[np.int64]
    """For each lane, where its rows start in the flattened matrix."""
    counts: NDArray[np.int64]
    scratch: int
    """The first of this thread's scratch rows: BLOCK means to be trained, then a copy of each."""


def empty_means(network: Network, thread: int) -> Means:
    words = 2 * network.window + 1 if network.cbow else 1
    return Means(
        np.zeros((BLOCK, words * (longest(network.ngrams) + 1)), np.int64),
        np.zeros(BLOCK, np.int64),
        network.first_output - SCRATCH_ROWS * (thread + 1),
    )


@inlined
def list_members(network: Network, kept: Kept, means: Means, lane: int, centre: int, radius: int) -> None:
    words, places = at(kept.words, 0), at(kept.places, 0)
    starts, ngrams = at(network.ngrams.starts, 0), at(network.ngrams.items, 0)
    members, count, width = at(means.members, lane), 0, network.matrix.shape[1]
    # Going through the whole window whatever the radius spares a mispredicted branch.
    reach = network.window if network.cbow else 0
    for near in range(centre - reach, centre + reach + 1):
        wanted = (abs(places[near] - places[centre]) <= np.float32(radius)) & (
            (near != centre) == network.cbow
        )
        members[count] = words[near] * width
        count += wanted
        if network.subwords and wanted:
            for k in range(starts[words[near]], starts[words[near] + 1]):
                members[count] = ngrams[k] * width
                count += 1
    means.counts[lane] = count


@inlined
def _scratch_rows(matrix: Any, means: Means, lane: int) -> Any:
    return at(matrix, means.scratch + lane), at(matrix, means.scratch + BLOCK + lane)


@inlined
def average(matrix: Any, means: Means, lane: int) -> None:
    mean, copy = _scratch_rows(matrix, means, lane)
    base, members, count = at(matrix, 0), at(means.members, lane), means.counts[lane]
    share = 1 / max(count, 1)
    for k in range(0, matrix.shape[1], LANES):
        total = splat(0)
        for member in range(count):
            total = total + load(base, members[member] + k)
        store(mean, k, total * share)
        store(copy, k, total * share)


@inlined
def spread(matrix: Any, means: Means, lane: int) -> None:
    """Give each member the whole change in the mean, as word2vec and fastText do."""
    mean, change = _scratch_rows(matrix, means, lane)
    base, members = at(matrix, 0), at(means.members, lane)
    for k in range(0, matrix.shape[1], LANES):
        store(change, k, load(mean, k) - load(change, k))
    for member in range(means.counts[lane]):
        row = members[member]
        for k in range(0, matrix.shape[1], LANES):
            store(base, row + k, clamp(load(base, row + k) + load(change, k), -_LARGEST, _LARGEST))
