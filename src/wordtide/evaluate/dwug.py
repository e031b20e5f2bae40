"""Scoring graded change and senses against word usage graphs that people have labelled."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from wordtide.analysis.changes.ranking import USE_MEASURES
from wordtide.analysis.senses.clustering import induce
from wordtide.analysis.senses.contextual import USE, ContextualEncoder
from wordtide.analysis.senses.encoders import CONTEXTUAL_APART, NO_MODEL, standardised, use_vectors
from wordtide.analysis.senses.meaning import meaning
from wordtide.analysis.senses.measures import distance, indicators
from wordtide.analysis.senses.predictor import APART, learn
from wordtide.analysis.senses.votes import Votes
from wordtide.corpus.folding import fold
from wordtide.corpus.stream import Stream
from wordtide.corpus.tokenise import forms_of, starts_of
from wordtide.embed.models import adapted
from wordtide.errors import InputError
from wordtide.evaluate.dwug_files import data_sets, read_graded, read_uses
from wordtide.evaluate.gold import agreement, judgements
from wordtide.facts import Answer
from wordtide.languages import language_for
from wordtide.languages.detect import UNDETERMINED
from wordtide.settings import Training
from wordtide.statistics.arrays import Matrix


@dataclass(frozen=True)
class QuotedUsages:
    """Uses that come as sentences, with no study behind them."""

    table: pl.DataFrame

    def __len__(self) -> int:
        return len(self.table)

    def surroundings(self, width: int) -> pl.DataFrame:
        return self._words.filter(pl.col("offset").abs() <= width, pl.col("word") != pl.col("match"))

    def stream(self, min_count: int) -> Stream:
        """The sentences as text to learn from."""
        counted = self._words["word"].value_counts().sort("count", "word", descending=[True, False])
        counted = counted.filter(pl.col("count") >= min_count)
        kept = self._words.with_columns(
            pl.col("word").cast(pl.Enum(counted["word"]), strict=False)
        ).drop_nulls()
        return Stream(
            words=counted["word"].to_list(),
            counts=counted["count"].cast(pl.Int64).to_numpy(),
            capitalised=np.zeros(len(counted), np.float32),
            ids=kept["word"].to_physical().cast(pl.Int32).to_numpy(),
            sentence_starts=starts_of(np.bincount(kept["use"].to_numpy(), minlength=len(self))),
            document_starts=np.arange(len(self) + 1),
        )

    @cached_property
    def _words(self) -> pl.DataFrame:
        language = language_for(UNDETERMINED)
        left, right = (pl.lit(forms_of(self.table[side], language)) for side in ("left", "right"))
        return (
            self.table.select("match", word=pl.concat_list(left, "match", right), before=left.list.len())
            .with_row_index("use")
            .explode("word")
            .select(
                "use",
                match=fold(pl.col("match"), language),
                word=fold(pl.col("word"), language),
                offset=pl.int_range(pl.len()).over("use") - pl.col("before"),
            )
        )


def adjusted_rand(first: ArrayLike, second: ArrayLike) -> float:
    """Hubert and Arabie's index: 1 for the same grouping, and 0 for the agreement of chance."""
    rows, columns = (np.unique(np.asarray(labels), return_inverse=True)[1] for labels in (first, second))
    table = indicators(rows).T @ indicators(columns)
    both, in_first, in_second, pairs = (
        float(np.sum(counts * (counts - 1))) for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    chance, most = in_first * in_second / max(pairs, 1), (in_first + in_second) / 2
    return (both - chance) / (most - chance) if most > chance else 1.0


def evaluate(folder: Path, model: str | None, seed: int, most: int | None, jobs: int | None) -> Answer:
    """A row for each data set in the folder, from at most `most` uses of a word in each period."""
    contextual = ContextualEncoder(model) if model and model != NO_MODEL else None
    rows = []
    for data_set in data_sets(folder):
        graded, usages = (
            judgements(read_graded(data_set)),
            QuotedUsages(drawn(read_uses(data_set), most, seed)),
        )
        if usages.table["grouping"].n_unique() != 2:
            raise InputError(
                f'The uses in "{data_set}" do not fall in two groupings, so change cannot be scored. '
                "Keep the uses of two periods only."
            )
        vectors = read_with(contextual, usages.table, jobs) if contextual else own_vectors(usages, seed)
        names = {"benchmark": data_set.resolve().name, "model": contextual.name if contextual else "default"}
        rows.append(names | score(usages.table, vectors, CONTEXTUAL_APART if contextual else APART, graded))
    notes = ["spearman is that of meaning. ari_one_sense is what giving every word one sense would score."]
    scant = "The default encoder had only these sentences to learn from. A study gives it far more text."
    return Answer(pl.DataFrame(rows), [*notes] if contextual else [*notes, scant])


def drawn(uses: pl.DataFrame, most: int | None, seed: int) -> pl.DataFrame:
    """At most so many uses of each word from each period, grouped by word."""
    turn = pl.int_range(pl.len()).shuffle(seed).over("word", "grouping")
    return uses.filter(turn < (most or len(uses))).sort("word", maintain_order=True)


def read_with(encoder: ContextualEncoder, uses: pl.DataFrame, jobs: int | None) -> Matrix:
    """The uses must be grouped by word. All of them together show what is usual."""
    vectors = use_vectors(encoder.encode, uses, jobs)[:, USE]
    return standardised(vectors, vectors)


def own_vectors(usages: QuotedUsages, seed: int) -> Matrix:
    from wordtide.embed.train import train

    training = Training(seed=seed)
    stream = usages.stream(training.min_count)
    return learn(stream, train(stream, adapted(training, len(stream.ids))), seed).encode(usages)


def score(
    uses: pl.DataFrame, vectors: Matrix, apart: float, graded: dict[str, float]
) -> dict[str, float | None]:
    """Every use counts alike, as it did for the annotators."""
    rows = []
    marked = uses.with_row_index("use").with_columns(later=pl.col("grouping") == pl.max("grouping"))
    for word in marked.partition_by("word"):
        own, later = vectors[word["use"].to_numpy()], word["later"].to_numpy()
        senses = induce(own, np.arange(len(own)), apart)
        row = {"word": word["word"][0]} | dict.fromkeys(("changed", "ari", "alone", "meaning", *USE_MEASURES))
        if 0 < later.sum() < len(later):
            row["meaning"] = meaning(Votes.of(own, word.select(period="later", unit="use", book="use")))
            for measure in USE_MEASURES:
                values = indicators(senses) if measure == "jsd" else own.astype(float)
                row[measure] = float(distance(measure, values[~later].mean(0), values[later].mean(0)))
        if word["cluster"].count():
            human, found = word["cluster"].drop_nulls(), senses[word["cluster"].is_not_null().to_numpy()]
            row |= {"ari": adjusted_rand(human, found), "alone": adjusted_rand(human, 0 * found)}
        rows.append(row)
    table = pl.DataFrame(rows, infer_schema_length=None).cast({"changed": pl.Boolean})

    def spearman(measure: str) -> float | None:
        return agreement(table.with_columns(score=measure), graded, {})["spearman"]

    return {
        "words": len(table),
        "spearman": spearman("meaning"),
        **{f"spearman_{measure}": spearman(measure) for measure in USE_MEASURES},
        "ari": table.select(pl.mean("ari")).item(),
        "ari_one_sense": table.select(pl.mean("alone")).item(),
    }
