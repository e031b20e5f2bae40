"""The size of a change: how far apart a word's mean contexts are, free of what chance adds."""

import numpy as np
import polars as pl
from scipy import special

from wordtide.embed.vectors import Vectors
from wordtide.statistics.arrays import Floats, Matrix
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.method import Method
from wordtide.statistics.significance import Columns, Moves, measurable, padded, samples_of, tabulate
from wordtide.statistics.text import DatedText
from wordtide.statistics.twosample import Samples
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs


class ChangeSize:
    """Measures runs of uses. Their periods are the two sides, 0 and 1."""

    def __init__(self, text: DatedText, vectors: Vectors, units: Units) -> None:
        self._method, self._bounds = text.method, text.bounds
        self.contexts, self._periods = Contexts(text, vectors, text.method.subject), text.periods
        means, noises = zip(
            *(self._background(period, units) for period in range(self._periods.max() + 1)), strict=True
        )
        self._backgrounds, self._noises = np.stack(means), np.array(noises)

    def sizes(self, runs: Runs, most_units: int | None = None, *, discounted: bool = True) -> pl.DataFrame:
        """`id`, `score`, `low`, `high` and the plain `cosine` distance, for each word with enough units.

        A word that stays within one narrow subject has more often changed its topic than its sense, so its score is
        `discounted`. Without that, it is the plain cosine distance.
        """
        return self.with_pulls(runs, most_units, discounted=discounted)[0]

    def with_pulls(
        self, runs: Runs, most_units: int | None = None, *, discounted: bool = True
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """`sizes`, and each `unit`'s `pull` on the cosine of each `id`. Their squares sum to its variance."""
        narrow, parts, pulls = self._method.narrow if discounted else np.inf, [], list[Columns]()
        for rows in padded(measurable(runs, self._method, most_units or self._method.most_units_again)):
            parts.append(self._measure(rows, narrow) | {"id": rows.word[:, 0]})
            live = rows.count > 0
            pulls.append(
                {"id": rows.word[live], "unit": rows.unit[live], "pull": parts[-1].pop("pull")[live]}
            )
        return tabulate(parts, dict.fromkeys(["cosine", "score", "low", "high"], pl.Float64)), tabulate(
            pulls, dict.fromkeys(["unit", "pull"], pl.Float64)
        )

    def _measure(self, rows: Runs, narrow: float) -> Columns:
        # Between a vote for each unit, which slights the main authors, and one for each use.
        weights = np.sqrt(rows.count)
        sides = np.stack([weights * (rows.period == side) for side in (0, 1)])
        shares = sides / sides.sum(2, keepdims=True)
        sampled = np.minimum(
            rows.count, np.ceil(self._method.uses_of_a_side * shares.sum(0)).astype(np.int64)
        )
        means = self.contexts.means(rows, sampled)
        removed_noise = self._remove_background(rows, means, shares.astype(np.float32))
        return _size(samples_of(rows, means, weights), removed_noise, narrow, self._method)

    def _background(self, period: int, units: Units) -> tuple[Matrix, float]:
        """The mean context of any word in this period, and its squared error from the choice of units."""
        own = np.flatnonzero(self._periods == period)
        lengths = self._bounds[own + 1] - self._bounds[own]
        if not lengths.any():
            return np.zeros(self.contexts.dim, np.float32), 0.0
        rng, uses = np.random.default_rng(0), self._method.background_uses
        odds = (
            lengths
            / np.sqrt(np.maximum(np.bincount(units.of_document[own], lengths), 1))[units.of_document[own]]
        )
        drawn = rng.choice(len(own), uses, p=odds / odds.sum())
        documents = own[drawn]
        positions = self._bounds[documents] + rng.integers(lengths[drawn])
        owners = units.at(positions, documents)
        order = np.argsort(owners, kind="stable")
        contexts = self.contexts.of(positions[order])
        _, first, counts = np.unique(owners[order], return_index=True, return_counts=True)
        pulls = np.add.reduceat(contexts - contexts.mean(0), first)
        pairs = uses**2 - counts @ counts
        return contexts.mean(0), float((pulls**2).sum() / max(pairs, 1))

    def _remove_background(self, rows: Runs, means: Matrix, shares: Matrix) -> Floats:
        """Take out what each period talks about in general, but only as far as the word followed it.

        Otherwise a word that kept its company, while the corpus moved on, would seem to have moved. The share taken
        out is the regression of the word's move on the background's, kept between 0 and 1. Gives the
        part of the squared move that went with it and was chance, so that chance is not taken out twice.
        """
        periods = self._periods[np.searchsorted(self._bounds, rows.positions[rows.first], "right") - 1]
        contrast = shares[1] - shares[0]
        words, length = len(periods), len(self._noises)
        cells = np.arange(words)[:, None] * length + periods
        mixture = (
            np.bincount(cells.ravel(), contrast.ravel(), words * length).astype(np.float32).reshape(words, -1)
        )
        move = mixture @ self._backgrounds
        along, square = np.vecdot(means, move[:, None]), np.vecdot(move, move) + 1e-6
        fitted = (np.vecdot(contrast, along) + 1e-6) / square
        followed = np.clip(fitted, 0, 1)
        means -= followed[:, None, None] * self._backgrounds[periods]
        # A free fit swallows the word's own noise along the background's move, besides the noise of that move.
        pulls = shares * (along - np.vecdot(shares, along)[..., None])
        own = (np.vecdot(pulls, pulls) / (1 - np.vecdot(shares, shares))).sum(0) / square
        return np.asarray(own * (fitted == followed) + followed**2 * (mixture**2 @ self._noises))


def _size(samples: Samples, removed_noise: Floats, narrow: float, method: Method) -> Columns:
    """The score of the two mean contexts A and B, with a 95% interval.

    The cosine distance is |A - B|² / (|A|² + |B|²), and the score is that over 1 + A·B / narrow. The error is the
    jackknife's over units, within each side (Efron and Stein 1981), with Student's t on the smaller side's units.
    """
    moves = Moves(samples)
    counts, distance = moves.member.sum(2, keepdims=True), moves.distance + removed_noise[:, None]
    # The mean squared length of the two, put so that its noise does not go with that of the distance.
    balance = moves.totals.prod(0) / moves.totals.sum(0) ** 2
    length = np.maximum(moves.pooled, 0) + balance * np.maximum(distance, 0)
    divisor = 2 * (length + method.faint) + method.steadying * (1 / counts).sum(0)
    cosines = np.clip(distance / divisor, -1, 1)
    cosine, without = cosines[:, 0], cosines[:, 1:]
    deviations = (without - (without * moves.member).sum(2, keepdims=True) / counts) * moves.member
    pulls = (deviations * np.sqrt((counts - 1) / counts)).sum(0)
    error = np.sqrt(np.vecdot(pulls, pulls))
    fewest = counts.min(0)[:, 0]
    # A distance that is pinned at a bound does not vary, yet rests on few units.
    margin = special.stdtrit(fewest - 1, 0.975) * np.maximum(error, (np.abs(cosine) == 1) / fewest)
    shift = moves.sums[1] / moves.totals[1] - moves.sums[0] / moves.totals[0]
    below, above = _reach(cosine, (np.vecdot(shift, shift) - moves.distance[:, 0]) / divisor[:, 0], margin)

    def discounted(offset: Floats) -> Floats:
        common = length[:, 0] * (1 - offset) - np.maximum(distance[:, 0], 0) / 2
        return np.asarray(np.clip(cosine + offset, -1, 1) / (1 + np.maximum(common, 0) / narrow))

    score = discounted(0 * margin)
    return {
        "cosine": cosine,
        "pull": pulls,
        "score": score,
        "low": np.minimum(discounted(-below), score),
        "high": np.maximum(discounted(above), score),
    }


def _reach(distance: Floats, noise: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """How far an interval reaches below and above a squared distance from which this much `noise` was taken.

    As in a noncentral chi-square, the variance goes with noise / 2 + the true distance, though the jackknife's goes
    with noise + the distance seen. As in Wilson's interval, each end is judged by the variance that it would have.
    """
    noise = np.maximum(noise, 1e-9)
    slope = margin**2 / np.maximum(noise + distance, noise / 2)
    root = np.sqrt(slope**2 / 4 + slope * np.maximum(distance + noise / 2, 0))
    unchanged = np.sqrt(slope * noise / 2)
    below = np.where(distance > unchanged, root - slope / 2, unchanged)
    return below, np.where(-distance < unchanged, root + slope / 2, unchanged)
