"""The tree for hierarchical softmax."""

import numpy as np
from numpy.typing import NDArray


def huffman_paths(counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each word's depth, and the words' paths to the root end to end, as 2 * node + branch.

    Words are nodes 0 to n - 1, and the inner nodes follow.
    """
    n = len(counts)
    order = np.argsort(counts, kind="stable")
    leaves, weights = order.tolist(), counts[order].tolist()
    links = [-1] * (2 * n - 1)
    merged: list[int] = []
    leaf = inner = 0
    # Merged nodes are made in rising order of weight, so two queues do the work of a heap.
    for node in range(n, 2 * n - 1):
        weight = 0
        for branch in (0, 1):
            if leaf < n and (inner == len(merged) or weights[leaf] <= merged[inner]):
                child, weight, leaf = leaves[leaf], weight + weights[leaf], leaf + 1
            else:
                child, weight, inner = n + inner, weight + merged[inner], inner + 1
            links[child] = 2 * node + branch
        merged.append(weight)
    upward = np.array(links)
    levels = [upward[:n]]
    while levels[-1].max() >= 0:
        levels.append(np.where(levels[-1] >= 0, upward[levels[-1] >> 1], -1))
    table = np.stack(levels, axis=1)
    return (table >= 0).sum(axis=1), table[table >= 0]
