"""A figure followed through the periods: its intervals, its trend, and which of two moved first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse, special

from wordtide.settings import LEVEL
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.rates import Estimates

_DRAWS = 4000


@dataclass(frozen=True, kw_only=True)
class Curve:
    """Errors are kept unit by unit, so an author who spans periods or groups is never counted as two."""

    values: Floats
    """One for each period; NaN where there are too few units."""
    pulls: sparse.csr_array
    """Units by periods: how far each unit moves each value. Their squares sum to the jackknife's variance."""
    sizes: Floats
    """How many units of equal weight each value is worth."""
    freedom: Floats

    @classmethod
    def of_means(
        cls,
        values: Floats,
        weights: Floats,
        units: Integers,
        periods: Integers,
        shape: tuple[int, int],
        fewest: int,
    ) -> "Curve":
        """Each period's weighted mean of the rows, if `fewest` units have any. `shape` is that of `pulls`."""
        mass = sparse.csr_array((weights, (units, periods)), shape)
        count, total = mass.sign().sum(0), np.maximum(mass.sum(0), 1e-12)
        means = np.bincount(periods, weights * values, shape[1]) / total
        others = total[periods] - mass[units, periods] if len(units) else weights
        shrink = np.sqrt(np.maximum(count - 1, 0) / np.maximum(count, 1))[periods]
        pulls = weights * (values - means[periods]) * shrink / np.maximum(others, 1e-12)
        sizes = total**2 / np.maximum(mass.power(2).sum(0), 1e-24)
        return cls(
            values=np.where(count >= fewest, means, np.nan),
            pulls=sparse.csr_array((pulls, (units, periods)), shape),
            sizes=sizes,
            freedom=np.maximum(sizes - 1, 1),
        )

    @property
    def variances(self) -> Floats:
        return np.asarray(self.pulls.power(2).sum(0))

    def estimates(self) -> Estimates:
        margin = special.stdtrit(self.freedom, 1 - LEVEL / 2) * np.sqrt(self.variances)
        return Estimates(self.values, self.values - margin, self.values + margin)

    def trend(self, times: Floats) -> tuple[float, float]:
        """The slope of the least-squares line, with periods weighted by their units, and its two-sided p."""
        known = ~np.isnan(self.values)
        if len(np.unique(times[known])) < 2:
            return np.nan, np.nan
        weights = self.sizes * known
        centred = times - np.average(times, weights=weights)
        contrast = weights * centred / (weights @ centred**2)
        slope, pulls = float(contrast @ np.nan_to_num(self.values)), self.pulls @ contrast
        if not pulls.any():
            return slope, 1.0
        freedom = min(
            _pooled_freedom(contrast**2 * self.variances, self.freedom), np.count_nonzero(pulls) - 1
        )
        return slope, float(2 * special.stdtr(max(freedom, 1), -abs(slope) / np.sqrt(pulls @ pulls)))

    def with_pulls(self, more: sparse.csr_array) -> "Curve":
        return replace(self, pulls=self.pulls + more)


def combined(curves: Sequence[Curve], factors: Sequence[float]) -> Curve:
    """The sum of the curves, each times its factor."""
    squares = np.array(factors)[:, None] ** 2
    first, *others = (curve.pulls * factor for curve, factor in zip(curves, factors, strict=True))
    variances, freedoms = squares * [c.variances for c in curves], np.array([c.freedom for c in curves])
    return Curve(
        values=np.array(factors) @ np.array([curve.values for curve in curves]),
        pulls=sum(others, first),
        sizes=1 / (squares / np.maximum([curve.sizes for curve in curves], 1e-12)).sum(0),
        freedom=_pooled_freedom(variances, freedoms),
    )


def _pooled_freedom(variances: Floats, freedoms: Floats) -> Floats:
    """Satterthwaite's degrees of freedom for a sum of variances."""
    return np.asarray(np.maximum(variances.sum(0) ** 2 / ((variances**2 / freedoms).sum(0) + 1e-300), 1))


def precedence(one: Curve, other: Curve, level: float = LEVEL) -> tuple[int, int] | None:
    """The first period after each curve's step, if both step the same way and one surely does so earlier.

    The curves are drawn again and again from their errors. In all but `level` / 2 of the draws, the leader must be
    seen after its step no later than the other is still seen before its own.
    """
    if min(np.count_nonzero(~np.isnan(curve.values)) for curve in (one, other)) < 2:
        return None
    rng, pulls = np.random.default_rng(0), sparse.hstack([one.pulls, other.pulls]).tocsr()
    noise = rng.multivariate_normal(
        np.zeros(pulls.shape[1]), (pulls.T @ pulls).toarray(), _DRAWS, method="eigh"
    )
    freedom = np.concatenate([one.freedom, other.freedom])
    noise *= np.sqrt(freedom / rng.chisquare(freedom, noise.shape))
    noise[0] = 0
    first, second = (_steps(c, part) for c, part in zip((one, other), np.hsplit(noise, 2), strict=True))
    alike = (first[2] == first[2, 0]) & (second[2] == first[2, 0])
    for (_, after, _), (before, _, _) in ((first, second), (second, first)):
        holds = alike & (after <= before)
        if holds[0] and holds.mean() >= 1 - level / 2:
            return int(first[1, 0]), int(second[1, 0])
    return None


def _steps(curve: Curve, noise: Floats) -> Integers:
    """For each draw's best-fitting step, in rows: the last period before it, the first after it, and its sign."""
    known = np.flatnonzero(~np.isnan(curve.values))
    values, weights = (curve.values + noise)[:, known], curve.sizes[known] / curve.sizes[known].sum()
    sums = ((values - (values @ weights)[:, None]) * weights).cumsum(1)[:, :-1]
    before = weights.cumsum()[:-1]
    best = (sums**2 / (before * (1 - before))).argmax(1)
    return np.array([known[best], known[best + 1], sums[np.arange(len(best)), best] < 0], np.int64)
