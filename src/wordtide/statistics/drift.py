"""Real periods differ everywhere. A word has changed only if it moved more than the corpus did."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import special

from wordtide.statistics.arrays import Floats
from wordtide.statistics.method import Method

_WORDS_AT_ONCE = 8192


def beyond_drift(measures: pl.DataFrame, method: Method) -> pl.DataFrame:
    """Add `excess`, the move beyond drift in standard errors, and `p`, for both sampling and drift.

    This is an empirical null (Efron 2004): excess = (distance - shared - usual) / sqrt(error² + (variation * usual)²),
    read on the normal curve. p is the larger of that and the sampling p, times the cuts tried (Bonferroni).
    Needs the columns of `best_cuts`, `kind`, and `peer`: whether a row helps to define the drift.
    """
    if measures.is_empty():
        return measures.with_columns(p=pl.lit(1.0), excess=pl.lit(0.0))
    distance, error, strength = (measures[name].to_numpy() for name in ("distance", "error", "strength"))
    own = distance - _shared(measures, method)[:, None]
    usual = (_usual(measures, own[:, 0] / strength, method) * strength)[:, None]
    excess = ((own - usual) / (np.hypot(error, method.variation * usual) + 1e-15)).min(1)
    # Sampling pays for the search over cuts. Drift need not, since the peers were searched alike.
    p = np.maximum((measures["chance"] * measures["tries"]).to_numpy(), special.ndtr(-excess))
    return measures.with_columns(p=np.minimum(p, 1), excess=excess)


def _shared(measures: pl.DataFrame, method: Method) -> Floats:
    """The part of each squared move that lies in the direction taken by other words with such contexts.

    Topics, style and spelling carry whole families of words along. A ridge regression over the vocabulary
    predicts each move from the mean context, without the word's own help. With that prediction P and the move M,
    the part is |M|² - |M - tP|², for the best t from 0 to `furthest`.
    """
    peer = measures["peer"].to_numpy()
    if peer.sum() < method.band:
        return np.zeros(len(peer))
    parts = list(measures.iter_slices(_WORDS_AT_ONCE))
    moved, strengths = (
        np.concatenate([np.vecdot(*[part[name].to_numpy()] * 2) for part in parts])
        for name in ("shift", "centre")
    )
    weights, level = peer / (moved + np.median(moved) + 1e-12), np.sqrt(strengths.mean())

    def blocks() -> Iterator[tuple[Floats, Floats, Floats]]:
        for number, part in enumerate(parts):
            design = np.column_stack([part["centre"].to_numpy(), np.full(len(part), level)])
            yield design, part["shift"].to_numpy(), weights[number * _WORDS_AT_ONCE :][: len(part)]

    sums = sum((design.T * weight) @ np.hstack([design, shift]) for design, shift, weight in blocks())
    gram, cross = np.hsplit(np.asarray(sums), [len(np.asarray(sums))])
    inverse = np.linalg.inv(gram + (method.ridge * gram.diagonal().mean() + 1e-9) * np.eye(len(gram)))
    shared = []
    for design, shift, weight in blocks():
        solved = design @ inverse.astype(design.dtype)
        predicted = solved @ cross - (weight * np.vecdot(solved, design))[:, None] * shift
        along, square = np.vecdot(predicted, shift), np.vecdot(predicted, predicted)
        times = np.clip(along / (square + 1e-30), 0, method.furthest)
        shared.append(times * (2 * along - times * square))
    return np.concatenate(shared, dtype=float)


def _usual(measures: pl.DataFrame, moves: Floats, method: Method) -> Floats:
    """The median move of words of the same kind that about as many units use. A random split has none."""
    peer, sides = measures["peer"].to_numpy(), measures["units"].to_numpy()
    units = sides.min(1)
    # Ties are settled in full, so that the bands do not depend on the order in which words were measured.
    order = np.lexsort((measures["id"].to_numpy(), -sides.sum(1), units))
    usual = np.zeros(len(moves))
    kinds = [(measures["kind"] == kind).to_numpy() for kind in ("name", "number")]
    # A kind with few members keeps the level of the whole vocabulary.
    for members in (np.ones(len(moves), bool), *kinds):
        rows = order[(members & peer)[order]]
        if len(rows) < method.fewest_peers:
            continue
        bands = np.array_split(rows, np.clip(len(rows) // method.band, 1, method.most_bands))
        places = [np.log(units[band]).mean() for band in bands]
        usual[members] = np.interp(np.log(units[members]), places, [np.median(moves[band]) for band in bands])
    return np.maximum(usual, method.least_drift)
