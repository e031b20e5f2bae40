"""List the steps that train a piece of text. Knowing them beforehand, each step fetches rows for later ones."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.embed.kernel.compiler import inlined, outlined
from wordtide.embed.kernel.network import Network, longest
from wordtide.embed.kernel.pieces import CERTAIN, Kept, random_below
from wordtide.embed.kernel.simd import at, load_four, pack_four, prefetch_run, splat, store_four
from wordtide.embed.kernel.step import Batches, empty_batches
from wordtide.embed.kernel.strips import BLOCK
from wordtide.embed.kernel.targets import BLOCKS, Targets, choose_targets, empty_targets, weighted_target

_TARGETS = 12
"""The most target words in one step. A wider window takes several, so that no step overshoots."""


class Tally(NamedTuple):
    """The tree nodes above the targets of one step. Paths share their upper nodes, which go in once."""

    nodes: NDArray[np.int64]
    listed: NDArray[np.int8]
    """For each output row, 1 if it is in `nodes`."""
    weights: NDArray[np.float32]
    """For each output row, BLOCK numbers for each of its two branches."""


class Plan(NamedTuple):
    first_steps: NDArray[np.int64]
    """Block b takes the steps from first_steps[b] up to first_steps[b + 1]."""
    first_rows: NDArray[np.int64]
    """Step s takes the rows of `batches` from first_rows[s] up to first_rows[s + 1]."""
    batches: Batches
    targets: Targets
    tally: Tally


def empty_plan(network: Network) -> Plan:
    steps = BLOCKS * -(-(BLOCK + 2 * network.window) // _TARGETS)
    rows_each = _TARGETS * (longest(network.paths) + 1) + network.noise.draws
    outputs = len(network.matrix) - network.first_output
    return Plan(
        np.zeros(BLOCKS + 1, np.int64),
        np.zeros(steps + 1, np.int64),
        empty_batches(steps, rows_each),
        empty_targets(network.window),
        Tally(
            np.zeros(rows_each, np.int64),
            np.zeros(outputs, np.int8),
            np.zeros((outputs, 2 * BLOCK), np.float32),
        ),
    )


@inlined
def _put(
    network: Network, batches: Batches, row: int, output: int, gains: Any, weights: Any, pulls: Any
) -> None:
    """`gains` are those of the block's inputs."""
    at(batches.offsets, row)[0] = (network.first_output + output) * network.matrix.shape[1]
    store_four(at(batches.gains, 0), row * BLOCK, gains * at(network.gains, network.first_output)[output])
    store_four(at(batches.weights, 0), row * BLOCK, weights)
    store_four(at(batches.pulls, 0), row * BLOCK, pulls)


@inlined
def _tally_path(network: Network, tally: Tally, count: int, word: int, weights: Any) -> int:
    """Add the nodes above a word to the `count` that are listed, and count again."""
    starts, paths = at(network.paths.starts, word), at(network.paths.items, 0)
    nodes, listed, sums = at(tally.nodes, 0), at(tally.listed, 0), at(tally.weights, 0)
    for k in range(starts[0], starts[1]):
        branch, node = paths[k], paths[k] >> 1
        store_four(sums, branch * BLOCK, load_four(sums, branch * BLOCK) + weights)
        nodes[count] = node
        count += 1 - listed[node]
        listed[node] = 1
    return count


@inlined
def _put_nodes(network: Network, plan: Plan, row: int, count: int, gains: Any) -> None:
    """Move the tally into the batches, which leaves it empty."""
    for k in range(count):
        node = at(plan.tally.nodes, 0)[k]
        sums = at(plan.tally.weights, node)
        pulls = load_four(sums, BLOCK)
        _put(network, plan.batches, row + k, node, gains, load_four(sums, 0) + pulls, pulls)
        store_four(sums, 0, splat(0))
        store_four(sums, BLOCK, splat(0))
        at(plan.tally.listed, 0)[node] = 0


@outlined
def make_plan(network: Network, kept: Kept, plan: Plan, blocks: int, rate: float, state: Any) -> Any:
    """Fill `plan`, and return the generator's next state."""
    noise = network.noise
    # Half of the negatives stay for the next step, while their rows are in the nearest cache.
    fresh = (noise.draws + 1) // 2
    state, cursor = random_below(state, len(noise.words))
    prefetch_run(at(noise.words, 0), cursor, blocks * fresh)
    state, luck = random_below(state, CERTAIN)
    choose_targets(network, kept, plan.targets, blocks, luck)
    steps = row = 0
    for block in range(blocks):
        words, every = at(kept.words, network.window + block * BLOCK), at(network.gains, 0)
        gains = pack_four((every[words[0]], every[words[1]], every[words[2]], every[words[3]]))
        if network.cbow or network.subwords:
            gains = splat(1)  # A mean holds the gains of its rows.
        first, end = at(plan.targets.starts, block)[0], at(plan.targets.starts, block)[1]
        for start in range(first, end, _TARGETS):
            nodes, total = 0, splat(0)
            for k in range(start, min(start + _TARGETS, end)):
                word, weights = weighted_target(network, kept, plan.targets, block, k, rate)
                if network.hierarchical:
                    nodes = _tally_path(network, plan.tally, nodes, word, weights)
                if noise.draws:
                    _put(network, plan.batches, row, word, gains, weights, weights)
                    row, total = row + 1, total + weights
            _put_nodes(network, plan, row, nodes, gains)
            row += nodes
            if cursor + noise.draws > len(noise.words):
                cursor = 0
            for k in range(noise.draws):
                word = at(noise.words, cursor)[k]
                weights = total * at(noise.weights, 0)[word]
                _put(network, plan.batches, row + k, word, gains, weights, splat(0))
            row, cursor, steps = row + noise.draws, cursor + fresh, steps + 1
            at(plan.first_rows, steps)[0] = row
        at(plan.first_steps, block)[1] = steps
    return state
