"""Change measured by a word's similarities to other words, which needs no alignment."""

import numpy as np

from wordtide.analysis.vectors.procrustes import consensus, shared_rows
from wordtide.embed.models import Model
from wordtide.errors import StudyError
from wordtide.statistics.arrays import Floats, Matrix

LOCAL_NEIGHBOURS = 25
"""As in Hamilton, Leskovec and Jurafsky (2016)."""
_SIMILARITIES_AT_ONCE = 10_000_000


def full(earlier: Model, later: Model) -> dict[str, float]:
    """The cosine distance between a word's similarities to every other shared word (Eger and Mehler 2016)."""
    words, *sides = _shared(earlier, later)
    first, second = (side.astype(np.float64) for side in sides)

    def products(a: Floats, b: Floats) -> Floats:
        # Row i of A Aᵀ times row i of B Bᵀ is aᵢ (Aᵀ B) bᵢ, so no words-by-words matrix is made.
        itself = np.einsum("ij,ij->i", a, a) * np.einsum("ij,ij->i", b, b)
        return np.asarray(np.einsum("ij,ij->i", a @ (a.T @ b), b) - itself)

    distances = _distances(products(first, second), products(first, first) * products(second, second))
    return dict(zip(words, distances, strict=True))


def local(earlier: Model, later: Model) -> dict[str, float]:
    """The same distance, over only the word's nearest neighbours in either period."""
    words, *sides = _shared(earlier, later)
    top = min(LOCAL_NEIGHBOURS, len(words) - 1)
    step = max(_SIMILARITIES_AT_ONCE // len(words), 1)
    distances: list[float] = []
    for start in range(0, len(words), step):
        cosines = [side[start : start + step] @ side.T for side in sides]
        for block in cosines:
            np.fill_diagonal(block[:, start:], -np.inf)
        union = np.sort(
            np.hstack([np.argpartition(block, -top, axis=1)[:, -top:] for block in cosines]), axis=1
        )
        once = np.diff(union, axis=1, prepend=-1) > 0
        a, b = (np.take_along_axis(block, union, 1).astype(np.float64) * once for block in cosines)
        distances += _distances((a * b).sum(1), (a * a).sum(1) * (b * b).sum(1))
    return dict(zip(words, distances, strict=True))


def _shared(earlier: Model, later: Model) -> tuple[list[str], Matrix, Matrix]:
    first, second = consensus(earlier), consensus(later)
    words, rows, later_rows = shared_rows(first, second)
    if len(words) < 3:
        raise StudyError(
            "The periods share under three words, so they have no neighbours to compare. Choose longer ones."
        )
    return words, first.unit[rows], second.unit[later_rows]


def _distances(products: Floats, squared_lengths: Floats) -> list[float]:
    cosines = products / np.sqrt(np.maximum(squared_lengths, np.finfo(np.float64).tiny))
    return list((1 - cosines).clip(0, 2).tolist())
