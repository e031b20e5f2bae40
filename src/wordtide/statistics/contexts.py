"""The context of a use as a vector: what the words around it mean, in one model of all the text."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.segment import spans
from wordtide.corpus.stream import Stream
from wordtide.embed.kernel.simd import LANES, at, prefetch, prefetch_run
from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Integers, Matrix
from wordtide.statistics.method import View
from wordtide.statistics.text import FORMS, DatedText
from wordtide.statistics.units import unit_weight
from wordtide.statistics.uses import position_type

_ROWS_AT_ONCE = 16_384
_RIDGE = 0.1


class Contexts:
    """Uses are named by their positions in `stream.ids`."""

    def __init__(self, text: DatedText, vectors: Vectors, view: View) -> None:
        stream = text.stream
        self.view, self._method, self._ids = view, text.method, stream.ids
        self._families = text.families
        opens = np.zeros(len(stream.ids) + 1, bool)
        opens[[0, -1] if view.crosses and text.sentences_differ else stream.sentence_starts] = True
        self._opens = np.packbits(opens, bitorder="little")
        self._table = _word_table(stream, vectors, view)
        self.dim = self._table.shape[1] + 2 * min(view.edge, self._table.shape[1])

    def of(self, positions: NDArray[np.integer]) -> Matrix:
        """A unit vector for each of these uses of one word, or zeros where no known word stands near it."""
        rows = np.arange(len(positions))[None]
        ones = np.ones_like(rows)
        return np.asarray(self._means(positions.astype(position_type(self._ids)), rows, ones, ones)[0])

    def means(
        self, positions: NDArray[np.integer], first: Integers, count: Integers, sampled: Integers
    ) -> Matrix:
        """The mean context of `sampled` evenly spaced uses from each `positions[first : first + count]`.

        A row of `first` is about one word. A use's context is the unit vector along sum(nearness * damping * v),
        over the words v around it. Nearness is reach / (reach + words between). Damping is h / (h + m), where m is
        v's nearness summed over all the uses read, and h is 1 + habitual * uses.
        """
        means = self._means(positions, first, count, sampled)
        if self._families:
            row = np.repeat(np.arange(sampled.size), sampled.ravel())
            steps = spans(np.zeros_like(sampled.ravel()), sampled.ravel())
            uses = positions[first.ravel()[row] + steps * count.ravel()[row] // sampled.ravel()[row]]
            cells = np.bincount(
                row * (FORMS + 1) + self._families.rank[self._ids[uses]], None, sampled.size * (FORMS + 1)
            )
            _remove_forms(means, cells.reshape(*sampled.shape, -1))
        return means

    def _means(
        self, positions: NDArray[np.integer], first: Integers, count: Integers, sampled: Integers
    ) -> Matrix:
        out = np.zeros((*first.shape, self.dim), np.float32)
        nearness = (self.view.reach / (self.view.reach + np.arange(self.view.window))).astype(np.float32)
        weights = self._method.habitual, self._method.edge_weight
        _mean_contexts(
            self._ids, self._opens, self._table, nearness, *weights, positions, first, count, sampled, out
        )
        return out


def _remove_forms(means: Matrix, uses: Integers) -> None:
    """Singular and plural keep different company, and a new mix of them is no new meaning.

    Take out the weighted least-squares fit of the units' means on their shares of each form. It ignores the sides.
    """
    sampled = uses.sum(2, keepdims=True)
    weights, shares = unit_weight(sampled), uses / np.maximum(sampled, 1)
    shares = (shares - (weights * shares).sum(1, keepdims=True) / weights.sum(1, keepdims=True)) * (
        sampled > 0
    )
    weighted = (weights * shares).transpose(0, 2, 1)
    solver = np.linalg.solve(weighted @ shares + _RIDGE * np.eye(uses.shape[2]), weighted)
    means -= shares.astype(np.float32) @ (solver.astype(np.float32) @ means)


def _word_table(stream: Stream, vectors: Vectors, view: View) -> Matrix:
    """Each word's vector at the length of its weight, or zeros. The table is large, so it is made in place.

    The weight is common / (common + share of the text), after Arora, Liang and Ma (2017).
    Vectors are centred on running text and turned to the principal axes, the widest first, whose spread is evened.
    """
    rows = np.array([vectors.index.get(word, -1) for word in stream.words], np.int64)
    share = stream.counts * (rows >= 0) / max(stream.counts.sum(), 1)
    weights = view.common / (view.common + share) * (share > 0)
    mass = (share * weights / np.maximum(share @ weights, 1e-30)).astype(np.float32)
    table = np.asarray(vectors.matrix[rows], np.float32)
    blocks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(table), _ROWS_AT_ONCE)]
    _resize(table, 1)
    table -= mass @ table
    scatter = np.zeros((table.shape[1],) * 2, np.float32)
    for block in blocks:
        scatter += (table[block].T * mass[block]) @ table[block]
    spread, axes = np.linalg.eigh(scatter)
    axes = (axes / (spread + 0.1 * spread.mean() + 1e-12) ** (view.whiten / 2))[:, ::-1].copy()
    for block in blocks:
        table[block] = table[block] @ axes
    _resize(table, weights)
    return table


def _resize(table: Matrix, lengths: Floats | float) -> None:
    table *= (lengths / np.maximum(np.sqrt(np.vecdot(table, table)), 1e-12)).astype(np.float32)[:, None]


@njit(cache=True, nogil=True, fastmath=True)
def _mean_contexts(
    ids: NDArray[np.int32],
    opens: NDArray[np.uint8],
    table: Matrix,
    nearness: Matrix,
    habitual: float,
    edge_weight: float,
    positions: NDArray[np.integer],
    first: Integers,
    count: Integers,
    sampled: Integers,
    out: Matrix,
) -> None:
    """`opens` has a bit for each token, set where a sentence begins."""
    dim, window = table.shape[1], len(nearness)
    edge = (out.shape[2] - dim) // 2
    use = np.empty(out.shape[2], np.float32)
    met = np.zeros(len(table), np.float32)
    most = 0
    for question in range(len(first)):
        most = max(most, sampled[question].sum())
    centres = np.empty(most, np.int64)
    # The words around each use and their nearness, padded with weightless ones to be added four at a time.
    around = np.empty((most, 2 * window + 3), np.int32)
    near = np.empty((most, 2 * window + 3), np.float32)
    sizes, beside = np.empty(most, np.int64), np.empty((most, 2), np.int64)
    for question in range(len(first)):
        # Find the uses in a loop of their own, so that the processor fetches many from memory at once.
        uses = 0
        for row in range(first.shape[1]):
            taken = sampled[question, row]
            for sample in range(taken):
                centres[uses] = positions[first[question, row] + sample * count[question, row] // taken]
                uses += 1
        for index in range(uses):
            ahead = centres[min(index + 4, uses - 1)]
            for reach in (-window, 0, window):
                prefetch(at(ids, 0), ahead + reach)
            prefetch(at(opens, 0), ahead >> 3)
            size, own = 0, ids[centres[index]]
            for side in range(2):
                spot, beside[index, side] = centres[index], -1
                for distance in range(window):
                    if opens[(spot + side) >> 3] >> ((spot + side) & 7) & 1:
                        break
                    spot += 2 * side - 1
                    if ids[spot] != own:
                        if distance == 0:
                            beside[index, side] = size
                        around[index, size], near[index, size] = ids[spot], nearness[distance]
                        met[ids[spot]] += nearness[distance]
                        size += 1
            for padding in range(size, size + 3):
                around[index, padding], near[index, padding] = 0, 0
            sizes[index] = size
        habit = np.float32(1 + habitual * uses)
        for index in range(uses):
            for place in range(sizes[index]):
                near[index, place] *= habit / (habit + met[around[index, place]])
        index = 0
        for row in range(first.shape[1]):
            taken = sampled[question, row]
            for _ in range(taken):
                coming = min(index + 1, uses - 1)
                for place in range(sizes[coming]):
                    # A row may start anywhere in a cache line, and so reach into one more.
                    prefetch_run(at(table, 0), around[coming, place] * dim, dim + 2 * LANES - 1)
                use[:] = 0
                for place in range(0, sizes[index], 4):
                    a, b = around[index, place], around[index, place + 1]
                    c, d = around[index, place + 2], around[index, place + 3]
                    p, q = near[index, place], near[index, place + 1]
                    r, s = near[index, place + 2], near[index, place + 3]
                    for j in range(dim):
                        use[j] += p * table[a, j] + q * table[b, j] + r * table[c, j] + s * table[d, j]
                for side in range(2):
                    slot = beside[index, side]
                    if slot >= 0:
                        part, word = use[dim + side * edge :], around[index, slot]
                        weight = np.float32(edge_weight) * near[index, slot]
                        for j in range(edge):
                            part[j] = weight * table[word, j]
                square = np.float32(1e-12)
                for j in range(len(use)):
                    square += use[j] * use[j]
                scale = np.float32(1 / (np.sqrt(square) * taken))
                for j in range(len(use)):
                    out[question, row, j] += scale * use[j]
                index += 1
        for index in range(uses):
            for place in range(sizes[index]):
                met[around[index, place]] = 0
