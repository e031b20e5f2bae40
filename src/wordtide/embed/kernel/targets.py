"""Choose the words that each block of centres is to predict."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.network import Network
from wordtide.embed.kernel.pieces import CERTAIN, PIECE, Kept
from wordtide.embed.kernel.simd import (
    LANES,
    absolute,
    at,
    clamp,
    fma,
    load,
    load_four,
    splat,
    square_root,
    store,
)
from wordtide.embed.kernel.strips import BLOCK

BLOCKS = PIECE // BLOCK
_SURE_WORTH = 1.5
"""A target is always chosen if the worths of its four pairs, as a vector, are this long."""


class Targets(NamedTuple):
    """A block's candidates are its centres and, in skip-gram, a window of tokens on each side."""

    chances: NDArray[np.float32]
    """For each block, each candidate's chance to be chosen, out of CERTAIN."""
    chosen: NDArray[np.int32]
    starts: NDArray[np.int64]
    """The candidates chosen for block b are chosen[starts[b] : starts[b + 1]]."""


def empty_targets(window: int) -> Targets:
    room = BLOCK + 2 * window + LANES
    chances, chosen = np.zeros((BLOCKS, room), np.float32), np.zeros(BLOCKS * room, np.int32)
    return Targets(chances, chosen, np.zeros(BLOCKS + 1, np.int64))


@inlined
def _reach(network: Network) -> int:
    return 0 if network.cbow else network.window


@inlined
def _worth(network: Network, distances: Any) -> Any:
    """How much pairs count: in skip-gram, the chance that word2vec's random radius reaches so far."""
    distances = absolute(distances)
    nearness = clamp((splat(network.window + 1) - distances) * (1 / network.window), 0, 1) * (distances >= 1)
    return distances <= 0 if network.cbow else nearness


@inlined
def choose_targets(network: Network, kept: Kept, targets: Targets, blocks: int, luck: int) -> None:
    """Sample in proportion to worth: add the chances to `luck`, and choose one at each whole CERTAIN."""
    reach, chosen = _reach(network), at(targets.chosen, 0)
    scale = CERTAIN if network.cbow else CERTAIN / _SURE_WORTH
    for block in range(blocks):
        first, chances = network.window + block * BLOCK, at(targets.chances, block)
        places, centres = at(kept.places, first - reach), at(kept.centres, first)
        for k in range(0, BLOCK + 2 * reach, LANES):
            squares = splat(0)
            for lane in range(BLOCK):
                worths = _worth(network, load(places, k) - centres[lane])
                squares = fma(worths, worths, squares)
            store(chances, k, clamp(square_root(squares) * scale, 0, CERTAIN))
        for k in range(BLOCK + 2 * reach):
            chosen[luck // CERTAIN] = k
            luck += int(chances[k])
        at(targets.starts, block)[1] = luck // CERTAIN


@inlined
def weighted_target(network: Network, kept: Kept, targets: Targets, block: int, k: int, rate: float) -> Any:
    """The word of chosen[k], and its pairs' weights. They make up for the candidates that were left out."""
    first, candidate = network.window + block * BLOCK, at(targets.chosen, 0)[k]
    token = first - _reach(network) + candidate
    worths = _worth(network, load_four(at(kept.centres, 0), first) - at(kept.places, 0)[token])
    weight = np.float32(rate * CERTAIN) / at(targets.chances, block)[candidate]
    return at(kept.words, 0)[token], worths * weight
