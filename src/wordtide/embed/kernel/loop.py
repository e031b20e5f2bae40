"""The one training loop: skip-gram or CBOW, words or n-grams, negatives or a Huffman tree."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import cached, outlined
from wordtide.embed.kernel.means import Means, average, empty_means, spread
from wordtide.embed.kernel.network import Network
from wordtide.embed.kernel.pieces import Kept, Text, empty_kept, prefetch_piece, random_below, subsample
from wordtide.embed.kernel.plan import Plan, empty_plan, make_plan
from wordtide.embed.kernel.simd import at
from wordtide.embed.kernel.step import step
from wordtide.embed.kernel.strips import BLOCK


class Room(NamedTuple):
    """What one thread writes while it trains on a piece of text."""

    kept: Kept
    plan: Plan
    means: Means


def empty_room(network: Network, thread: int = 0) -> Room:
    return Room(empty_kept(network.window), empty_plan(network), empty_means(network, thread))


@outlined
def _follow_plan(network: Network, room: Room, blocks: int, state: Any) -> None:
    kept, plan, means = room
    first_steps, first_rows = at(plan.first_steps, 0), at(plan.first_rows, 0)
    averaged = network.cbow or network.subwords
    # One radius for the whole piece keeps the loops over its means predictable.
    radius = random_below(state, network.window)[1] + 1 if network.cbow else 0
    for block in range(blocks):
        first = network.window + block * BLOCK
        words = at(kept.words, first)
        inputs: Any = np.intp(words[0]), np.intp(words[1]), np.intp(words[2]), np.intp(words[3])
        if averaged:
            average(network, kept, means, first, radius)
            inputs = means.scratch, means.scratch + 1, means.scratch + 2, means.scratch + 3
        coming = at(kept.words, first + 2 * BLOCK + radius)
        for k in range(first_steps[block], first_steps[block + 1]):
            step(network.matrix, inputs, plan.batches, first_rows[k], first_rows[k + 1], network.bias, coming)
        if averaged:
            spread(network, kept, means, first, radius)


@cached
def train_pieces(
    text: Text,
    network: Network,
    room: Room,
    pieces: NDArray[np.int64],
    rates: NDArray[np.float64],
    seeds: NDArray[np.uint64],
) -> None:
    """Train on each of the pieces, at its own rate and from its own seed."""
    for turn in range(len(pieces)):
        state, centres = subsample(text, pieces[turn], network.window, room.kept, seeds[turn])
        prefetch_piece(text, pieces[min(turn + 1, len(pieces) - 1)])
        blocks = -(-centres // BLOCK)
        state = make_plan(network, room.kept, room.plan, blocks, rates[turn], state)
        _follow_plan(network, room, blocks, state)
