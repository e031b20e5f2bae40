"""Study's methods for the two papers' own analyses."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated

import polars as pl

from wordtide.analysis.changes.gained_lost import MOST_ROWS, with_neighbours
from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, compared_periods, ranked
from wordtide.analysis.changes.sheet import with_sentences
from wordtide.analysis.vectors import stability as steadiness
from wordtide.analysis.vectors.neighbour_table import neighbour_table
from wordtide.analysis.vectors.procrustes import consensus
from wordtide.arguments import Range, public
from wordtide.corpus.periods import Period
from wordtide.embed.vectors import Vectors
from wordtide.errors import SettingError
from wordtide.evaluate import intrinsic, quality
from wordtide.present.result import Result
from wordtide.present.rows import Row
from wordtide.settings import ReviewMeasure
from wordtide.study.base import (
    Count,
    Location,
    Selection,
    Selections,
    StudyBase,
    Words,
    about,
    chosen,
    flat,
    queries,
)

Locations = Location | Iterable[Location]
_Top = Annotated[int, Range(1, 1000)]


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
        periods: Selections = None,
        period: Selections = None,
        top: int = 10,
        summary: bool = False,
        all: bool = False,
        min_uses: int = 20,
        max_uses: int | None = None,
        seeds: bool = True,
        frequencies: Locations = (),
    ) -> Result[StabilityRow]:
        """The Jaccard overlap of each word's top neighbours with the period before, and with another seed.

        Parameters
        ----------
        words : in any case, with `*` and `?` as wildcards
        periods, period : selections to use instead of the study's periods
        top : how many neighbours to compare
        summary : give one row for each word
        all, min_uses, max_uses : take every word whose mean uses in a period lie within these limits
        seeds : train each period again with another seed, to show the noise
        frequencies : tables, such as Korp's, to show in place of the study's own counts

        >>> study.stability("mouse", seeds=False)
        """
        if all and words:
            raise SettingError("--all takes every word, and words were named too. Give one or the other.")
        settings = steadiness.StabilitySettings(top=top, seeds=seeds, min_uses=min_uses, max_uses=max_uses)
        tables, trained = _paths(frequencies), self._trained(period, periods)
        answer = steadiness.stability(
            self.inquiry.models, None if all else queries(*words), trained, settings
        )
        if tables:
            from wordtide.analysis.vectors.frequency_table import read_frequencies, with_frequencies

            answer = with_frequencies(self.inquiry.texts, answer, pl.concat(map(read_frequencies, tables)))
        if summary:
            return about(
                trained, "stability-summary", answer._replace(table=steadiness.summary(answer.table))
            )
        return about(trained, "stability", answer)

    def neighbour_table(self, *words: Words, top: _Top = 10) -> Result[Row]:
        """The `top` neighbours of the `words`, on one line for each period and a last line for all the text.

        >>> study.neighbour_table("mouse").save("mouse.tex")
        """
        return Result("neighbour-table", *neighbour_table(self.inquiry, queries(*words), top))

    def spellings(self, *words: Words, top: Count | None = None) -> Result[Row]:
        """Old spellings and OCR errors, for `train(merge=...)`: the `top` commonest, or those of some `words`.

        >>> study.spellings().save("merges.csv")
        """
        from wordtide.analysis.words.spellings import spellings

        table, notes = spellings(self.inquiry, queries(*words))
        return Result("spellings", table[:top], notes)

    def review(
        self,
        *selections: Selections,
        periods: Selections = None,
        top: _Top = 100,
        measure: ReviewMeasure = "procrustes",
    ) -> Result[Row]:
        """The top words with 20 neighbours in each period, and blank columns for a reader's verdict.

        Parameters
        ----------
        selections, periods : the periods or groups to compare; the study's periods by default
        top : how many words to list
        measure : "procrustes", "local" or "second-order"; or "default", which gives the findings of `changes` with
            sentences in place of neighbours, and does not say why they moved

        >>> study.review(top=20).save("review.xlsx")
        """
        pair = compared_periods(self.inquiry, chosen(*selections) + chosen(periods), measure)
        scores, notes = ranked(self.inquiry, pair, measure)
        if measure == DEFAULT_MEASURE:
            table = with_sentences(self.inquiry.texts, scores.filter("changed", kind="word").head(top), pair)
            shown = "sentences_from", "sentences_to"
        else:
            parts = scores.head(top).iter_slices(MOST_ROWS)
            table = pl.concat(with_neighbours(self.inquiry, part, pair) for part in parts)
            shown = "neighbours_from", "neighbours_to"
        blank = pl.lit(None, pl.String)
        sheet = table.select(
            pl.int_range(1, pl.len() + 1).alias("rank"),
            *("word", "kind", "score", "count_from", "count_to", *shown),
            verdict=blank,
            comment=blank,
        )
        return Result("review", sheet, notes)

    def export_aligned(
        self, folder: Location, *, periods: Selections = None, period: Selections = None, binary: bool = False
    ) -> Result[Row]:
        """Write a word2vec file for each period, all turned into the space of the last.

        Parameters
        ----------
        folder : gets the files, each named after its period
        periods, period : selections to use instead of the study's periods
        binary : write .bin instead of .vec

        >>> study.export_aligned("aligned")
        """
        from wordtide.analysis.vectors.export import export_aligned

        suffix = ".bin" if binary else ".vec"
        return Result(
            "aligned",
            *export_aligned(self.inquiry.models, self._trained(period, periods), _paths(folder)[0], suffix),
        )

    def import_vectors(
        self,
        *files: Locations,
        name: Words = (),
        as_periods: bool = False,
        limit: Annotated[int, Range(2, 10**9)] | None = None,
    ) -> Result[Row]:
        """Keep other tools' vectors under names that work as periods do.

        Parameters
        ----------
        files : word2vec text or binary, GloVe, or fastText's .vec or .bin
        name : one for each file; the files' own names by default
        as_periods : make them the study's periods
        limit : keep only the first so many words of each

        >>> study.import_vectors("other.vec", name="pretrained")
        """
        from wordtide.analysis.vectors.imported import import_vectors

        answer = import_vectors(self.folder, _paths(*files), flat([name]), as_periods=as_periods, limit=limit)
        return Result("imported", *answer)

    def sweep(
        self,
        period: Selection = "all",
        *,
        vary: Mapping[str, Sequence[object]] | Iterable[str] | None = None,
        similarity: Locations = (),
        analogy: Locations = (),
    ) -> Result[Row]:
        """Training time and quality as each setting changes alone.

        Parameters
        ----------
        period : the selection to train on
        vary : settings and their values; by default those of Table 7 in Barzokas et al. (2020)
        similarity, analogy : files of test sets to score on

        >>> study.sweep("1950-", vary={"dim": [16, 32]})
        """
        from wordtide.evaluate.sweep import TABLE_7, grid_from, sweep

        grid = vary if isinstance(vary, Mapping) else grid_from(flat([vary]))
        sets: list[tuple[quality.Scorer, Path]] = [
            (intrinsic.similarity, path) for path in _paths(similarity)
        ]
        sets += [(intrinsic.analogies, path) for path in _paths(analogy)]
        return Result(
            "sweep",
            *sweep(self.inquiry, self.inquiry.periods.trainable(chosen(period)[0]), grid or TABLE_7, sets),
        )

    def evaluate_similarity(self, *sets: Locations, period: Selection = "all") -> Result[Row]:
        """Spearman's correlation of the cosines in a `period` with `sets`, files of lines: word, word, score.

        >>> study.evaluate_similarity("pairs.txt")
        """
        return evaluate_similarity(self._consensus(period), *sets)

    def evaluate_analogy(self, *sets: Locations, period: Selection = "all") -> Result[Row]:
        """The share of analogies that the vectors of a `period` solve, in `sets`, files of lines: a, b, c, d.

        >>> study.evaluate_analogy("analogies.txt")
        """
        return evaluate_analogy(self._consensus(period), *sets)

    def _trained(self, period: Selections, periods: Selections) -> list[Period]:
        return self.inquiry.periods.to_train(dict.fromkeys(chosen(period) + chosen(periods)))

    def _consensus(self, period: Selection) -> Vectors:
        return consensus(self.inquiry.models.of(self._trained(period, None))[0])


@public
def evaluate_similarity(vectors: Vectors | Location, *sets: Locations) -> Result[Row]:
    """Score vectors, or a file of them, on files of lines: word, word, score."""
    return Result("quality", *quality.scored(_loaded(vectors), intrinsic.similarity, _paths(*sets)))


@public
def evaluate_analogy(vectors: Vectors | Location, *sets: Locations) -> Result[Row]:
    """Score vectors, or a file of them, on files of lines: a, b, c, d."""
    return Result("quality", *quality.scored(_loaded(vectors), intrinsic.analogies, _paths(*sets)))


def _loaded(vectors: Vectors | Location) -> Vectors:
    from wordtide.embed.files import read_vectors

    return vectors if isinstance(vectors, Vectors) else read_vectors(_paths(vectors)[0])


def _paths(*given: Locations) -> list[Path]:
    groups = ([value] if isinstance(value, str | PathLike) else value for value in given)
    return [Path(path).expanduser() for group in groups for path in group]
