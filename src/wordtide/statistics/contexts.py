"""The context of a use as a vector: what the words around it mean, in one model of all the text."""

from copy import copy

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.corpus.segment import spans
from wordtide.corpus.stream import Stream
from wordtide.embed.kernel.simd import CACHE_LINE, at, prefetch_run
from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Integers, Matrix
from wordtide.statistics.method import View
from wordtide.statistics.text import FORMS, DatedText, Families
from wordtide.statistics.units import unit_weight
from wordtide.statistics.uses import Runs
from wordtide.statistics.windows import Windows, windows_at

_ROWS_AT_ONCE = 16_384
_RIDGE = 0.1


class Contexts:
    def __init__(self, text: DatedText, vectors: Vectors, view: View) -> None:
        self.view, self._text, self._crosses = view, text, view.crosses and text.sentences_differ
        self._families: Families | None = None
        self._rows, self._table = _word_table(text.stream, vectors, view)
        self.dim = self._table.shape[1] + 2 * min(view.edge, self._table.shape[1])

    def across(self, families: Families) -> "Contexts":
        """The same, for the uses of all the forms of a word together."""
        pooled = copy(self)
        pooled._families = families
        return pooled

    def of(self, positions: Integers) -> Matrix:
        """A unit vector for each of these uses of one word, or zeros where no known word stands near it."""
        rows = np.arange(len(positions))
        ones = np.ones((1, len(rows)), np.int64)
        return np.asarray(self._means(windows_at(self._text, positions), rows, rows[None], ones, ones)[0])

    def means(self, runs: Runs, sampled: Integers) -> Matrix:
        """The mean context of `sampled` evenly spaced uses from each run.

        The runs are in rows, one for a word. A use's context is the unit vector along sum(nearness * damping * v),
        over the words v around it. Nearness is reach / (reach + words between). Damping is h / (h + m), where m is
        v's nearness summed over all the uses read, and h is 1 + habitual * uses.
        """
        first, count = runs.first, runs.count
        means = self._means(runs.windows, runs.slots, first, count, sampled)
        if self._families:
            row = np.repeat(np.arange(sampled.size), sampled.ravel())
            steps = spans(np.zeros_like(sampled.ravel()), sampled.ravel())
            uses = runs.slots[first.ravel()[row] + steps * count.ravel()[row] // sampled.ravel()[row]]
            forms = self._families.rank[runs.windows[uses, runs.windows.shape[1] // 2]]
            cells = np.bincount(row * (FORMS + 1) + forms, None, sampled.size * (FORMS + 1))
            _remove_forms(means, cells.reshape(*sampled.shape, -1))
        return means

    def _means(
        self, windows: Windows, slots: Integers, first: Integers, count: Integers, sampled: Integers
    ) -> Matrix:
        out = np.zeros((*first.shape, self.dim), np.float32)
        nearness = (self.view.reach / (self.view.reach + np.arange(self.view.window))).astype(np.float32)
        weights = nearness, self._text.method.habitual, self._text.method.edge_weight
        _mean_contexts(
            windows, self._crosses, self._rows, self._table, *weights, slots, first, count, sampled, out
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


def _word_table(stream: Stream, vectors: Vectors, view: View) -> tuple[NDArray[np.int32], Matrix]:
    """Each word's row in a table of vectors, each at the length of its weight. Without one, it has row 0, of zeros.

    The weight is common / (common + share of the text), after Arora, Liang and Ma (2017).
    Vectors are centred on running text and turned to the principal axes, the widest first, whose spread is evened.
    """
    rows = np.array([vectors.index.get(word, -1) for word in stream.words], np.int64)
    known = np.flatnonzero((rows >= 0) & (stream.counts > 0))
    own_rows = np.zeros(len(rows) + 1, np.int32)
    own_rows[known] = 1 + np.arange(len(known))
    rows, share = np.append(0, rows[known]), np.append(0, stream.counts[known]) / max(stream.counts.sum(), 1)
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
    return own_rows, table


def _resize(table: Matrix, lengths: Floats | float) -> None:
    table *= (lengths / np.maximum(np.sqrt(np.vecdot(table, table)), 1e-12)).astype(np.float32)[:, None]


@njit(cache=True, nogil=True, fastmath=True)
def _mean_contexts(
    windows: Windows,
    crosses: bool,
    rows: NDArray[np.int32],
    table: Matrix,
    nearness: Matrix,
    habitual: float,
    edge_weight: float,
    slots: Integers,
    first: Integers,
    count: Integers,
    sampled: Integers,
    out: Matrix,
) -> None:
    dim, window, middle = table.shape[1], len(nearness), windows.shape[1] // 2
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
        uses = 0
        for row in range(first.shape[1]):
            taken = sampled[question, row]
            for sample in range(taken):
                centres[uses] = slots[first[question, row] + sample * count[question, row] // taken]
                uses += 1
        for index in range(uses):
            words, size = windows[centres[index]], 0
            for side in range(2):
                beside[index, side] = -1
                for distance in range(window):
                    word = words[middle + (2 * side - 1) * (distance + 1)]
                    if word < 0 and not crosses:
                        break
                    word = max(word, ~word)
                    if word != words[middle] and rows[word]:
                        if distance == 0:
                            beside[index, side] = size
                        around[index, size], near[index, size] = rows[word], nearness[distance]
                        met[rows[word]] += nearness[distance]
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
                    prefetch_run(at(table, 0), around[coming, place] * dim, dim + CACHE_LINE - 1)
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
