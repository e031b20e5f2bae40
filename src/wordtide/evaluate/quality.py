"""How good a set of vectors is: on people's similarity and analogy sets, or, in any language, on twins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from wordtide.corpus.stream import Stream
from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError
from wordtide.evaluate.intrinsic import Scores
from wordtide.facts import Answer, Note

Scorer = Callable[[Vectors, Path], Scores]
_TWINS, _TWIN_USES = 500, (20, 200)
_TWIN_MARK = "\0"
_LOW_COVERAGE = 0.5


def scored(vectors: Vectors, scorer: Scorer, sets: Sequence[Path]) -> Answer:
    """A row for each set: dataset, measure, score, coverage, used, total."""
    if not sets:
        raise InputError("No test set was given. Name at least one file of word pairs or analogies.")
    table = pl.DataFrame([scorer(vectors, path) for path in sets], schema_overrides={"score": pl.Float64})
    notes: list[Note] = [
        f"Only {used:,} of the {total:,} lines of {name} are scored: the rest hold words with no vector."
        for name, used, total in table.filter(pl.col("coverage") < _LOW_COVERAGE)
        .select("dataset", "used", "total")
        .rows()
    ]
    return Answer(table, notes)


def twin_words(stream: Stream, seed: int) -> list[str]:
    """A random sample of fairly rare words."""
    fewest, most = _TWIN_USES
    pool = np.flatnonzero((stream.counts >= fewest) & (stream.counts <= most))
    return [stream.words[row] for row in np.random.default_rng(seed).permutation(pool)[:_TWINS]]


def with_twins(stream: Stream, words: Sequence[str]) -> Stream:
    """Write every second use of each word as a new word, its twin, which so means exactly the same."""
    chosen = np.flatnonzero(pl.Series(stream.words).is_in(list(words)))
    twin_of = np.full(len(stream.words), -1, np.int32)
    twin_of[chosen] = len(stream.words) + np.arange(len(chosen))
    ids = np.array(stream.ids)
    uses = np.flatnonzero(twin_of[ids] >= 0)
    alternate = uses[np.argsort(ids[uses], kind="stable")][::2]
    ids[alternate] = twin_of[ids[alternate]]
    # A twin spelt like its word would be found by its character n-grams alone.
    names = [*stream.words, *(f"{_TWIN_MARK}{list(words).index(stream.words[row])}" for row in chosen)]
    return replace(
        stream,
        words=names,
        ids=ids,
        counts=np.bincount(ids, minlength=len(names)),
        capitalised=np.append(stream.capitalised, stream.capitalised[chosen]),
    )


def twin_score(vectors: Vectors, words: Sequence[str]) -> float | None:
    """The mean reciprocal rank of each word's twin among its neighbours. A word with no vector scores 0."""
    reciprocals = np.zeros(len(words))
    for number, word in enumerate(words):
        if (twin := vectors.index.get(f"{_TWIN_MARK}{number}")) is not None:
            cosines = vectors.unit @ vectors.unit[vectors.index[word]]
            cosines[vectors.index[word]] = -np.inf
            reciprocals[number] = 1 / (cosines >= cosines[twin]).sum()
    return float(reciprocals.mean()) if words else None


def without_twins(vectors: Vectors) -> Vectors:
    size = sum(not word.startswith(_TWIN_MARK) for word in vectors.words)
    return Vectors(vectors.words[:size], vectors.matrix[:size])
