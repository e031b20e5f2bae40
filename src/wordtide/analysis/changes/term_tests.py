"""The test of change for concepts and phrases, as though each had been one more word in the ranking."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.changes.causes import Causes, Retest
from wordtide.analysis.changes.columns import CUT, TESTED
from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.scan import drift_peers
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.terms import Compound, Reading
from wordtide.analysis.changes.vocabulary import Vocabulary
from wordtide.embed.vectors import Vectors
from wordtide.jobs.sharing import Mapper
from wordtide.settings import FINDINGS, LEVEL
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.drift import Drift
from wordtide.statistics.measures import BURDENED_P, Measures, is_sizeable, with_burden
from wordtide.statistics.twosample import largest_p

_ONLY = np.array([0])


class _Unparted(Vocabulary):
    """A concept or a phrase is never half of a word, and listing all the halves takes long."""

    def joined(self, pairs: NDArray[np.integer], sides: Integers, cut: int) -> Integers:
        return np.full(len(pairs), -1)


def all_turns(series: Series, vectors: Vectors, mapper: Mapper) -> pl.DataFrame:
    """What the ranking learnt its drift from. A mere sample would judge a concept otherwise than its words."""
    kinds, measures = word_kinds(series.stream, series.language)[0], Measures(series, vectors, series.units())
    return drift_peers(measures, kinds, mapper)


def tested_compounds(
    series: Series, vectors: Vectors, drift: Drift, ranking: pl.DataFrame, compounds: Sequence[Compound]
) -> pl.DataFrame:
    """Rows like those of the `ranking`, for the compounds that have enough units or are new or lost."""
    rows, units = [ranking.clear()], series.units()
    for compound in compounds:
        reading = Reading.of(series, [compound])
        measures = Measures(reading.series, vectors, units, reading.ids)
        row = _arrival(measures, ranking)
        if row.is_empty():
            row = _move(reading, measures, drift, ranking.drop_nulls("score"))
        if len(row):
            cut = row["cut"][0]
            when = compound.uses.join(series.documents.select("id", period=series.periods), on="id")["period"]
            row = row.with_columns(
                pl.col("cut").alias(CUT),
                word=pl.lit(compound.label),
                count_from=(when < cut).sum(),
                count_to=(when >= cut).sum(),
                turned=pl.when(pl.col("q") <= LEVEL).then(pl.lit(series.labels[cut])),
            )
            rows.append(row.select(name for name in (*TESTED, CUT) if name in row and name in ranking))
    return pl.concat(rows, how="diagonal_relaxed")


def _arrival(measures: Measures, ranking: pl.DataFrame) -> pl.DataFrame:
    if not measures.index.counts.any():
        return pl.DataFrame()
    came, others = measures.arrivals(_ONLY)[0], ranking["q"].filter(ranking["score"].is_null()).to_numpy()
    q = [further_q(p, others, len(measures.text.stream.words)) for p in came["p"]]
    return came.with_columns(q=pl.Series(q, dtype=pl.Float64), changed=False).filter(pl.col("q") <= LEVEL)


def _move(reading: Reading, measures: Measures, drift: Drift, scored: pl.DataFrame) -> pl.DataFrame:
    series, method = reading.series, reading.series.method
    row = measures.scores(_ONLY, most_units=method.most_units_again)
    if row.is_empty():
        return row
    row = with_burden(drift.tested(row.with_columns(kind=reading.kinds)), scored, method)
    p, others = row.select(BURDENED_P).item(), scored["q"].to_numpy()
    q = further_q(p, others, len(others)) if len(row.filter(is_sizeable(method))) else 1.0
    if q > LEVEL:
        return row.with_columns(q=q, changed=False)
    causes = Causes(series, measures, _Unparted(series, np.zeros(len(series.stream.words))))
    retest = Retest(measures, drift, max(largest_p(others, len(others), LEVEL), p))
    row = row.join(causes.of_changed(retest, row), on="id")
    return row.with_columns(q=q, changed=pl.col("why").is_in(FINDINGS))


def further_q(p: float, others: Floats, tests: int) -> float:
    """The q of one more test after so many, whose smallest q are the `others`.

    It is the least level at which Benjamini and Hochberg's rule would take it, beside those that it takes already.
    """
    levels = np.append(0, np.sort(others))
    return float(min(np.maximum(levels, p * (tests + 1) / np.arange(1, len(levels) + 1)).min(), 1))
