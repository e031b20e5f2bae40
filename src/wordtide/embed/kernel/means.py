"""Inputs that are a mean of several rows: the context in CBOW, and a word with its n-grams."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.network import SCRATCH_ROWS, Network
from wordtide.embed.kernel.pieces import Kept
from wordtide.embed.kernel.simd import absolute, at, clamp, load_four, prefetch_run, splat, store_four
from wordtide.embed.kernel.strips import (
    BLOCK,
    add_from_each,
    add_times,
    add_to_each,
    in_strips,
    load_strip,
    move_input,
    store_strip,
)


class Means(NamedTuple):
    """One mean for each centre of a block. Neighbouring centres share most of their context."""

    factors: NDArray[np.float32]
    """BLOCK for each word within the radius of the block: its gain if it is in that mean, and otherwise 0."""
    shares: NDArray[np.float32]
    """For each mean, one over its number of rows."""
    scratch: int
    """The first of this thread's scratch rows: BLOCK means to be trained, then a copy of each."""


def empty_means(network: Network, thread: int) -> Means:
    return Means(
        np.zeros((BLOCK + 2 * network.window) * BLOCK, np.float32),
        np.zeros(BLOCK, np.float32),
        network.first_output - SCRATCH_ROWS * (thread + 1),
    )


@inlined
def _ngrams(network: Network, word: int) -> range:
    """Places in the list of n-grams' rows."""
    starts = at(network.ngrams.starts, word)
    return range(starts[0], starts[1])


@inlined
def _ngram_row(network: Network, place: int) -> Any:
    return at(network.matrix, at(network.ngrams.items, 0)[place])


@inlined
def _members(network: Network, kept: Kept, means: Means, first: int, radius: int) -> Any:
    return network, means, at(kept.words, first - radius), BLOCK + 2 * radius


@inlined
def _average(members: Any, k: int, zeros: Any) -> None:
    network, means, words, count = members
    sums = zeros, zeros, zeros, zeros
    for member in range(count):
        strip = load_strip(at(network.matrix, words[member]), k, zeros)
        if network.subwords:
            for place in _ngrams(network, words[member]):
                strip = add_times(strip, 1, load_strip(_ngram_row(network, place), k, zeros))
        sums = add_to_each(sums, at(means.factors, 0), member, strip)
    for lane in range(BLOCK):
        mean = add_times(zeros, at(means.shares, 0)[lane], sums[lane])
        store_strip(at(network.matrix, means.scratch + lane), k, mean)
        store_strip(at(network.matrix, means.scratch + BLOCK + lane), k, mean)


@inlined
def average(network: Network, kept: Kept, means: Means, first: int, radius: int) -> None:
    """Fill the scratch rows for the block at `first`. With a radius of 0, each centre stands for itself."""
    centres, sizes = load_four(at(kept.centres, 0), first), splat(0)
    for member in range(BLOCK + 2 * radius):
        near = first - radius + member
        word, distances = at(kept.words, 0)[near], absolute(centres - at(kept.places, 0)[near])
        inside = (distances <= radius) * (distances >= min(radius, 1))
        store_four(at(means.factors, 0), member * BLOCK, inside * at(network.gains, 0)[word])
        sizes = sizes + inside
        if network.subwords:
            for place in _ngrams(network, word):
                prefetch_run(_ngram_row(network, place), 0, network.matrix.shape[1])
                sizes = sizes + inside
    store_four(at(means.shares, 0), 0, splat(1) / clamp(sizes, 1, np.inf))
    in_strips(_average, network.matrix.shape[1], _members(network, kept, means, first, radius))


@inlined
def _change(matrix: Any, row: int, k: int, like: Any) -> Any:
    return add_times(load_strip(at(matrix, row), k, like), -1, load_strip(at(matrix, row + BLOCK), k, like))


@inlined
def _spread(members: Any, k: int, zeros: Any) -> None:
    network, means, words, count = members
    changes = (
        _change(network.matrix, means.scratch, k, zeros),
        _change(network.matrix, means.scratch + 1, k, zeros),
        _change(network.matrix, means.scratch + 2, k, zeros),
        _change(network.matrix, means.scratch + 3, k, zeros),
    )
    for member in range(count):
        word, change = words[member], add_from_each(zeros, at(means.factors, 0), member, changes)
        move_input(at(network.matrix, word), k, change)
        if network.subwords:
            for place in _ngrams(network, word):
                move_input(_ngram_row(network, place), k, change)


@inlined
def spread(network: Network, kept: Kept, means: Means, first: int, radius: int) -> None:
    """Give each member the whole change in the mean, as word2vec and fastText do."""
    in_strips(_spread, network.matrix.shape[1], _members(network, kept, means, first, radius))
