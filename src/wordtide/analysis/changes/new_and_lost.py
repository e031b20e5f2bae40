"""New and lost words, and those among them that are only artefacts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from wordtide.analysis.changes.causes import Causes, as_spelling
from wordtide.analysis.changes.respellings import Respellings
from wordtide.analysis.changes.rewriting import Rewrites, written_apart
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.vocabulary import Vocabulary
from wordtide.jobs.sharing import Mapper
from wordtide.settings import LEVEL
from wordtide.statistics.measures import Measures, stacked, tested_quota
from wordtide.statistics.twosample import false_discovery, largest_p


@dataclass(frozen=True)
class NewAndLost:
    table: pl.DataFrame
    """The most striking come first. Names come late, and artefacts last."""
    vocabulary: Vocabulary
    respellings: Respellings
    rewrites: Rewrites

    @classmethod
    def of(cls, series: Series, measures: Measures, kinds: pl.Series, mapper: Mapper) -> "NewAndLost":
        quota = tested_quota(series.method, series.method.most_units)
        chunks = measures.index.chunks(np.arange(len(kinds)), quota)
        tables, leans = zip(*mapper(measures.arrivals, chunks), strict=True)
        candidates, vocabulary = stacked(tables), Vocabulary(series, np.concatenate(leans))
        came = _significant(candidates, kinds, series.method.mostly)

        compared = np.union1d(vocabulary.spelt, came["id"])
        profiles = stacked(
            mapper(measures.profiles, measures.index.chunks(compared, quota) if len(came) else [])
        )
        respellings = Respellings(vocabulary, profiles, came["id"].to_numpy(), series.method)
        rewrites = written_apart(series, vocabulary, candidates) if len(came) else {}
        rewrites |= {
            word: (other,) for word, other in respellings.partners(candidates["id"].to_numpy()).items()
        }

        respelt = as_spelling(
            (word, _because(vocabulary, word, rewrites[word])) for word in came["id"] if word in rewrites
        )
        causes = Causes(series, measures, vocabulary)
        others = causes.in_jobs(causes.of_new_and_lost, came.join(respelt, on="id", how="anti"), mapper)
        came = came.join(pl.concat([respelt, others]), on="id", how="left")
        vocabulary.misspelt.update(came.filter(why="spelling")["id"])
        # Thousands of misreadings would make the false discovery rate lax for the words that are left.
        real = came.filter(pl.col("why").is_null())
        real = real.with_columns(q=false_discovery(real["p"].to_numpy(), len(kinds))).filter(
            pl.col("q") <= LEVEL
        )
        came = pl.concat([real, came.drop_nulls("why")])
        lesser = pl.col("why").is_not_null(), pl.col("sort") == "name"
        table = came.sort(pl.col("kind") == "lost", *lesser, -pl.col("force"), "id")
        return cls(table, vocabulary, respellings, rewrites)


def _significant(candidates: pl.DataFrame, kinds: pl.Series, mostly: float) -> pl.DataFrame:
    # Every word was tried, not only the candidates.
    q = false_discovery(candidates["p"].to_numpy(), len(kinds))
    needs_copies = pl.col("distinct_p").fill_null(1) > largest_p(q, len(kinds), LEVEL)
    came = candidates.with_columns(
        q=q, sort=kinds.gather(candidates["id"]), is_copied=needs_copies & (pl.col("copied") >= mostly)
    )
    return came.filter(pl.col("q") <= LEVEL, pl.col("sort") != "number")


def _because(vocabulary: Vocabulary, word: int, parts: tuple[int, ...]) -> str:
    other = vocabulary.text(np.array(parts))
    return f'Its {vocabulary.counts[word]:,} uses are a misreading or another spelling of "{other}".'
