"""Study's methods for the two papers' own analyses."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from wordtide.analysis.changes.gained_lost import MOST_ROWS, with_neighbours
from wordtide.analysis.changes.ranking import VECTOR_MEASURES, compared_periods, ranked
from wordtide.analysis.vectors import stability as steadiness
from wordtide.analysis.vectors.neighbour_table import neighbour_table
from wordtide.analysis.vectors.procrustes import consensus
from wordtide.corpus.periods import Period
from wordtide.embed.vectors import Vectors
from wordtide.errors import SettingError
from wordtide.evaluate import intrinsic, quality
from wordtide.present.result import Result
from wordtide.present.rows import Row
from wordtide.settings import check_range
from wordtide.study.base import Location, StudyBase, Words, flat

Locations = Location | Iterable[Location]


class StabilityRow(Row):
    word: str
    period: str
    jaccard: float | None
    smoothed: float | None
    per_million: float | None
    seed_jaccard: float | None


class PaperMethods(StudyBase):
    def stability(
        self,
        *words: Words,
        period: Words | None = None,
        top: int = 10,
        summary: bool = False,
        all: bool = False,
        min_uses: int = 20,
        max_uses: int | None = None,
        seeds: bool = True,
        frequencies: Locations = (),
    ) -> Result[StabilityRow]:
        """The Jaccard overlap of each word's top neighbours with the period before, and with another seed.

        `all` takes every word whose mean uses in a period lie between `min_uses` and `max_uses`.
        `frequencies` names tables, such as Korp's, to show in place of the study's own counts.
        """
        if all and words:
            raise SettingError("--all takes every word, and words were named too. Give one or the other.")
        probe = steadiness.Probe(top=top, seeds=seeds, min_uses=min_uses, max_uses=max_uses)
        tables = _paths(frequencies)
        answer = steadiness.stability(
            self.inquiry.models, None if all else flat(words), self._periods(period), probe
        )
        if tables:
            from wordtide.analysis.vectors.frequency_table import read_frequencies, with_frequencies

            answer = with_frequencies(self.inquiry.texts, answer, pl.concat(map(read_frequencies, tables)))
        if summary:
            return Result("stability-summary", steadiness.summary(answer.table), answer.notes)
        return Result("stability", *answer)

    def neighbour_table(self, *words: Words, top: int = 10) -> Result[Row]:
        """Each word's neighbours on one line for each period, and on a last line for all the text."""
        check_range("top", top, 1, 1000)
        return Result("neighbour-table", *neighbour_table(self.inquiry, flat(words), top))

    def spellings(self, *words: Words, top: int | None = None) -> Result[Row]:
        """Old spellings and OCR errors to merge, commonest first, in a table for `train(merge=...)`."""
        from wordtide.analysis.words.spellings import spellings

        check_range("top", top, 1, 10**9)
        table, notes = spellings(self.inquiry, flat(words))
        return Result("spellings", table[:top], notes)

    def review(self, *selections: str, top: int = 100, measure: str = "procrustes") -> Result[Row]:
        """The top words with 20 neighbours in each period, and blank columns for a reader's verdict."""
        check_range("top", top, 1, 1000)
        if measure not in VECTOR_MEASURES:
            raise SettingError(
                f'review has no measure "{measure}". Choose from: {", ".join(VECTOR_MEASURES)}.'
            )
        pair = compared_periods(self.inquiry, flat(selections), measure)
        scores, notes = ranked(self.inquiry, pair, measure)
        parts = scores.head(top).iter_slices(MOST_ROWS)
        table = pl.concat(with_neighbours(self.inquiry, part, pair) for part in parts)
        blank = pl.lit(None, pl.String)
        sheet = table.select(
            pl.int_range(1, pl.len() + 1).alias("rank"),
            *("word", "kind", "score", "count_from", "count_to", "neighbours_from", "neighbours_to"),
            verdict=blank,
            comment=blank,
        )
        return Result("review", sheet, notes)

    def export_aligned(
        self, folder: Location, *, period: Words | None = None, binary: bool = False
    ) -> Result[Row]:
        """Write a word2vec file for each period, all turned into the space of the last."""
        from wordtide.analysis.vectors.export import export_aligned

        suffix = ".bin" if binary else ".vec"
        return Result(
            "aligned", *export_aligned(self.inquiry.models, self._periods(period), _paths(folder)[0], suffix)
        )

    def import_vectors(
        self, *files: Locations, name: Words = (), as_periods: bool = False, limit: int | None = None
    ) -> Result[Row]:
        """Keep other tools' vectors under names that work as periods do. `limit` keeps the first words."""
        from wordtide.analysis.vectors.imported import import_vectors

        check_range("limit", limit, 2, 10**9)
        answer = import_vectors(self.folder, _paths(*files), flat([name]), as_periods=as_periods, limit=limit)
        return Result("imported", *answer)

    def sweep(
        self,
        period: str = "all",
        *,
        vary: Mapping[str, Sequence[object]] | None = None,
        similarity: Locations = (),
        analogy: Locations = (),
    ) -> Result[Row]:
        """Training time and quality as each setting changes alone, as in `vary={"dim": [200, 300]}`."""
        from wordtide.evaluate.sweep import TABLE_7, sweep

        sets: list[tuple[quality.Scorer, Path]] = [
            (intrinsic.similarity, path) for path in _paths(similarity)
        ]
        sets += [(intrinsic.analogies, path) for path in _paths(analogy)]
        return Result(
            "sweep", *sweep(self.inquiry, self.inquiry.periods.trainable(period), vary or TABLE_7, sets)
        )

    def evaluate_similarity(self, *sets: Locations, period: str = "all") -> Result[Row]:
        """Spearman's correlation between a period's cosines and people's scores for pairs of words."""
        return evaluate_similarity(self._vectors(period), *sets)

    def evaluate_analogy(self, *sets: Locations, period: str = "all") -> Result[Row]:
        """The share of analogies that a period's vectors solve."""
        return evaluate_analogy(self._vectors(period), *sets)

    def _periods(self, chosen: Words | None) -> list[Period]:
        return self.inquiry.periods.to_train(dict.fromkeys(flat([chosen])))

    def _vectors(self, period: str) -> Vectors:
        return consensus(self.inquiry.models.of(self._periods(period))[0])


def evaluate_similarity(vectors: Vectors | Location, *sets: Locations) -> Result[Row]:
    """Score vectors, or a file of them, on files of lines: word, word, score."""
    return Result("quality", *quality.scored(_loaded(vectors), intrinsic.similarity, _paths(*sets)))


def evaluate_analogy(vectors: Vectors | Location, *sets: Locations) -> Result[Row]:
    """Score vectors, or a file of them, on files of lines: a, b, c, d."""
    return Result("quality", *quality.scored(_loaded(vectors), intrinsic.analogies, _paths(*sets)))


def _loaded(vectors: Vectors | Location) -> Vectors:
    from wordtide.embed.files import read_vectors

    return vectors if isinstance(vectors, Vectors) else read_vectors(_paths(vectors)[0])


def _paths(*given: Locations) -> list[Path]:
    groups = ([value] if isinstance(value, str | PathLike) else value for value in given)
    return [Path(path).expanduser() for group in groups for path in group]
