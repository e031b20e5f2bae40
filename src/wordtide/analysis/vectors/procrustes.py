"""Orthogonal Procrustes alignment, and the cosine distance after it (Hamilton et al. 2016)."""

from itertools import cycle

import numpy as np

from wordtide.embed.models import Model
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError
from wordtide.statistics.arrays import Matrix


def rotation(source: Matrix, target: Matrix) -> Matrix:
    """The rotation that brings the rows of `source` closest to those of `target`."""
    left, _, right = np.linalg.svd(source.T.astype(np.float64) @ target)
    return np.asarray(left @ right, np.float32)


def shared_rows(first: Vectors, second: Vectors) -> tuple[list[str], list[int], list[int]]:
    """The words that both have, and their rows in each."""
    words = [word for word in first.index if word in second.index]
    if not words:
        raise StudyError(
            "The two periods have no word in common, so they cannot be compared. Check their languages."
        )
    return words, [first.index[word] for word in words], [second.index[word] for word in words]


def _check_dimensions(first: Vectors, second: Vectors) -> None:
    sizes = first.matrix.shape[1], second.matrix.shape[1]
    if sizes[0] != sizes[1]:
        raise StudyError(
            f"Vectors of {sizes[0]} and {sizes[1]} dimensions cannot be aligned. "
            "Train with the same --dim, or use --measure second-order, which needs no alignment."
        )


def aligned(vectors: Vectors, target: Vectors) -> Vectors:
    """`vectors`, turned into the space of `target`."""
    _check_dimensions(vectors, target)
    _, rows, target_rows = shared_rows(vectors, target)
    return Vectors(vectors.words, vectors.matrix @ rotation(vectors.unit[rows], target.unit[target_rows]))


def consensus(model: Model) -> Vectors:
    """The mean of a model's replicates, each turned onto the first."""
    first, *others = model.replicates
    if not others:
        return first
    turned = [other.matrix @ rotation(other.unit, first.unit) for other in others]
    return Vectors(first.words, np.mean([first.matrix, *turned], axis=0, dtype=np.float32))


def distances(earlier: Model, later: Model) -> dict[str, float]:
    """Each shared word's cosine distance after alignment, averaged over pairs of replicates."""
    _check_dimensions(earlier.replicates[0], later.replicates[0])
    words, rows, later_rows = shared_rows(earlier.replicates[0], later.replicates[0])
    pairs = range(max(len(earlier.replicates), len(later.replicates)))
    cosines = []
    for _, first, second in zip(pairs, cycle(earlier.replicates), cycle(later.replicates)):
        source, target = first.unit[rows], second.unit[later_rows]
        cosines.append(np.einsum("ij,ij->i", source @ rotation(source, target), target))
    return dict(zip(words, (1 - np.mean(cosines, axis=0, dtype=np.float64)).clip(0, 2).tolist(), strict=True))
