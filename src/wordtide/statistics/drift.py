"""Real periods differ everywhere. A word has changed only if it moved more than the corpus did."""

import numpy as np
import polars as pl
from scipy import special

from wordtide.statistics.arrays import Floats, Mask
from wordtide.statistics.method import Method

_WORDS_AT_ONCE = 8192


class Drift:
    """How the vocabulary moved, learnt from `peers`: rows of `best_cuts`, each with its word's `kind`."""

    def __init__(self, peers: pl.DataFrame, method: Method) -> None:
        self._method = method
        self._pattern = _Pattern(peers, method) if len(peers) >= method.band else None
        self._own = self._unshared(peers, are_peers=True)
        self._levels = (
            _levels(peers, self._own[:, 0] / peers["strength"].to_numpy(), method) if len(peers) else {}
        )

    def tested(self, measures: pl.DataFrame, *, are_peers: bool = False) -> pl.DataFrame:
        """Add `excess`, the move beyond drift in standard errors, and `p`, for both sampling and drift.

        This is an empirical null (Efron 2004): excess = (distance - shared - usual) / sqrt(error² + (variation *
        usual)²), read on the normal curve. p is the larger of that and the sampling p, times the cuts tried.
        The columns that have then served are left out.
        """
        table = measures.drop("centre", "shift", "error", "units", strict=False)
        if measures.is_empty():
            return table.with_columns(p=pl.lit(1.0), excess=pl.lit(0.0))
        own = self._own if are_peers else self._unshared(measures, are_peers=False)
        usual = (self._usual(measures) * measures["strength"].to_numpy())[:, None]
        spread = np.hypot(measures["error"].to_numpy(), self._method.variation * usual)
        excess = ((own - usual) / (spread + 1e-15)).min(1)
        # Sampling pays for the search over cuts. Drift need not, since the peers were searched alike.
        p = np.maximum((measures["chance"] * measures["tries"]).to_numpy(), special.ndtr(-excess))
        return table.with_columns(p=np.minimum(p, 1), excess=excess)

    def _unshared(self, measures: pl.DataFrame, *, are_peers: bool) -> Floats:
        if measures.is_empty():
            return np.zeros((0, 2))
        distance = measures["distance"].to_numpy()
        if self._pattern is None:
            return np.asarray(distance)
        parts = measures.iter_slices(_WORDS_AT_ONCE)
        shared = np.concatenate([self._pattern.shared(part, are_peers) for part in parts])
        return np.asarray(distance - shared[:, None])

    def _usual(self, measures: pl.DataFrame) -> Floats:
        """The median move of words of the same kind that about as many units use. A random split has none."""
        units, usual = np.log(measures["units"].to_numpy().min(1)), np.zeros(len(measures))
        for kind, (places, medians) in self._levels.items():
            members = _of_kind(measures, kind)
            usual[members] = np.interp(units[members], places, medians)
        return np.maximum(usual, self._method.least_drift)


class _Pattern:
    """Topics, style and spelling carry whole families of words along.

    A ridge regression over the vocabulary predicts each word's move from its mean context. Large moves weigh less.
    """

    def __init__(self, peers: pl.DataFrame, method: Method) -> None:
        parts = list(peers.iter_slices(_WORDS_AT_ONCE))
        self._furthest = method.furthest
        self._typical = np.median(np.concatenate([_squares(part["shift"]) for part in parts])) + 1e-12
        self._level = np.sqrt(np.concatenate([_squares(part["centre"]) for part in parts]).mean())
        blocks = map(self._block, parts)
        sums = np.asarray(
            sum((design.T * weight) @ np.hstack([design, move]) for design, move, weight in blocks)
        )
        gram, self._cross = np.hsplit(sums, [len(sums)])
        self._inverse = np.linalg.inv(
            gram + (method.ridge * gram.diagonal().mean() + 1e-9) * np.eye(len(gram))
        )

    def shared(self, measures: pl.DataFrame, are_peers: bool) -> Floats:
        """With a word's move M and its prediction P: |M|² - |M - tP|², for the best t from 0 to `furthest`."""
        design, move, weight = self._block(measures)
        solved = design @ self._inverse.astype(design.dtype)
        predicted = solved @ self._cross
        if are_peers:  # A word must not help to predict its own move.
            predicted -= (weight * np.vecdot(solved, design))[:, None] * move
        along, square = np.vecdot(predicted, move), np.vecdot(predicted, predicted)
        times = np.clip(along / (square + 1e-30), 0, self._furthest)
        return np.asarray(times * (2 * along - times * square), float)

    def _block(self, measures: pl.DataFrame) -> tuple[Floats, Floats, Floats]:
        design = np.column_stack([measures["centre"].to_numpy(), np.full(len(measures), self._level)])
        return design, measures["shift"].to_numpy(), 1 / (_squares(measures["shift"]) + self._typical)


def _squares(vectors: pl.Series) -> Floats:
    rows = vectors.to_numpy()
    return np.asarray(np.vecdot(rows, rows))


def _of_kind(measures: pl.DataFrame, kind: str | None) -> Mask:
    return np.ones(len(measures), bool) if kind is None else (measures["kind"] == kind).to_numpy()


def _levels(peers: pl.DataFrame, moves: Floats, method: Method) -> dict[str | None, tuple[Floats, Floats]]:
    """The median move in bands of words by their units: for all words, and for each kind with enough members."""
    sides = peers["units"].to_numpy()
    units = sides.min(1)
    # Ties are settled in full, so that the bands do not depend on the order in which words were measured.
    order = np.lexsort((peers["id"].to_numpy(), -sides.sum(1), units))
    levels = {}
    for kind in (None, "name", "number"):
        rows = order[_of_kind(peers, kind)[order]]
        if len(rows) >= method.fewest_peers:
            bands = np.array_split(rows, np.clip(len(rows) // method.band, 1, method.most_bands))
            places = np.array([np.log(units[band]).mean() for band in bands])
            levels[kind] = places, np.array([np.median(moves[band]) for band in bands])
    return levels
