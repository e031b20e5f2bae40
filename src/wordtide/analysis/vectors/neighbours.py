"""A word's nearest words, averaged over a model's replicates."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.vectors.blends import Blend, blends
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.corpus.texts import Texts
from wordtide.corpus.tokenise import plain
from wordtide.embed.models import Model, Models
from wordtide.embed.vectors import Vectors
from wordtide.errors import WordNotFound
from wordtide.facts import Answer, Caution, written

NEIGHBOURS = {
    "word": pl.String,
    "period": pl.String,
    "rank": pl.Int64,
    "neighbour": pl.String,
    "similarity": pl.Float64,
    "support": pl.Float64,
}
_SIMILARITIES_AT_ONCE = 20_000_000
_MOST_PERIODS_NAMED = 8
_FEW_WORDS = 10
STEADY_USES = 20
FEWEST_CANDIDATES = 2000


def has_vector(model: Model, word: str) -> bool:
    return model.replicates[0].vector(word) is not None


def _rows(model: Model, words: Sequence[str]) -> dict[str, int]:
    """A few words are found in less time than a model's index takes to build."""
    if len(words) > _FEW_WORDS:
        return model.index
    return {word: model.words.index(word) for word in words if word in model.words}


def _candidates(model: Model) -> int:
    """How many of the commonest words may be neighbours. The rarest come close to others by chance."""
    counts = model.replicates[0].counts
    if counts is None or len(model.replicates) == 1:
        return len(model.words)
    return min(max(int((counts >= STEADY_USES).sum()), FEWEST_CANDIDATES), len(counts))


def nearest(
    model: Model, words: Sequence[str], top: int, blended: Mapping[str, Blend] | None = None
) -> pl.DataFrame:
    """Neighbours by mean cosine. Support is the share of replicates with that neighbour in their own top."""
    blended = blended or {}
    rows, has_ngrams = _rows(model, words), model.replicates[0].ngrams is not None
    known = [w for w in words if w in blended or w in rows or (has_ngrams and has_vector(model, w))]
    names = model.words[: _candidates(model)]
    top = min(top, len(names) - 1)
    step = max(_SIMILARITIES_AT_ONCE // (len(names) * len(model.replicates)), 1)
    tables = [pl.DataFrame(schema=NEIGHBOURS)]
    for start in range(0, len(known), step):
        chunk = known[start : start + step]
        cosines = [_cosines(vectors, chunk, rows, len(names), blended) for vectors in model.replicates]
        mean = sum(cosines[1:], cosines[0]) / len(cosines)
        best = _best(mean, top)
        steady = [
            np.take_along_axis(one, best, 1) >= np.partition(one, -top, axis=1)[:, [-top]]
            for one in cosines
            if len(cosines) > 1
        ]
        columns = {
            "word": pl.Series(chunk)[np.repeat(np.arange(len(chunk)), top)],
            "period": model.label,
            "rank": np.tile(np.arange(1, top + 1), len(chunk)),
            "neighbour": [names[row] for row in best.ravel().tolist()],
            "similarity": np.take_along_axis(mean, best, 1).ravel().astype(np.float64).clip(-1, 1).round(6),
            "support": np.mean(steady, axis=0).ravel() if steady else None,
        }
        is_own = np.isinf(np.take_along_axis(mean, best, 1)).ravel()
        tables.append(pl.DataFrame(columns, schema=NEIGHBOURS).filter(~is_own))
    return pl.concat(tables)


def _cosines(
    vectors: Vectors,
    words: Sequence[str],
    rows: dict[str, int],
    candidates: int,
    blended: Mapping[str, Blend],
) -> NDArray[np.float32]:
    def query(word: str) -> NDArray[np.float32] | None:
        if word in blended:
            return blended[word].vector(vectors)
        return vectors.matrix[rows[word]] if word in rows else vectors.vector(word)

    queries = [*map(query, words)]
    # Dividing the products spares a copy of the whole matrix, which takes longer than all the rest.
    products = Vectors(list(words), np.array(queries)).unit @ vectors.matrix[:candidates].T
    cosines = products / vectors.divisors[:candidates]
    for number, word in enumerate(words):
        own = blended[word].own if word in blended else [rows.get(word, candidates)]
        cosines[number, [row for row in own if row < candidates]] = -np.inf
    return cosines


def _best(scores: NDArray[np.floating], top: int) -> NDArray[np.intp]:
    best = np.sort(np.argpartition(scores, -top, axis=1)[:, -top:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable")
    return np.take_along_axis(best, order, 1)


def neighbours(store: Models, queries: Sequence[Asked], periods: Sequence[Period], top: int) -> Answer:
    models = store.of(periods)
    words, notes = store.texts.words(
        queries, also=lambda word: any(has_vector(model, word) for model in models)
    )
    table = pl.concat(
        nearest(model, words, top, blends(store.texts, model, period, words))
        for model, period in zip(store.each(periods, copied=False), periods, strict=True)
    )
    served = dict(table.group_by("word").agg(pl.n_unique("period")).rows())
    if lacking := [word for word in words if served.get(word, 0) < len(periods)]:
        counts = frequency(store.texts, lacking, periods).join(
            table, on=["word", "period"], how="anti", maintain_order="left"
        )
        notes += [no_vector(store.texts, rows) for rows in counts.partition_by("word")]
    if table.is_empty():
        raise WordNotFound(" ".join(written(notes)[:_MOST_PERIODS_NAMED]))
    return Answer(table.sort(pl.col("word").cast(pl.Enum(words)), maintain_order=True), notes)


def glossed(table: pl.DataFrame, glosses: list[tuple[str, str]]) -> pl.DataFrame:
    """Add each neighbour's gloss, found whatever its case and accents unless the exact word is listed."""
    pairs = pl.DataFrame(glosses, schema={"word": pl.String, "gloss": pl.String}, orient="row")
    exact, loose = dict(glosses), dict(pairs.select(plain(pl.col("word")), "gloss").rows())
    neighbour = pl.col("neighbour")
    found = (
        key.replace_strict(known, default=None, return_dtype=pl.String)
        for key, known in ((neighbour, exact), (plain(neighbour), loose))
    )
    return table.with_columns(gloss=pl.coalesce(found))


def no_vector(texts: Texts, counts: pl.DataFrame) -> Caution:
    """Why one word has no vector in some periods, given its counts there, and the remedy."""
    word, needed = counts["word"][0], texts.plan.training.min_count
    if texts.is_dropped(word):
        return Caution(
            f'"{word}" has no vector, since it is a stop word.', "Train with --no-drop-stop-words.", word
        )
    if texts.is_compound(word) and (counts["count"] >= needed).any():
        problem = f'"{word}" is a concept or a phrase, and this needs a single word.'
        return Caution(problem, "Join its words, by training with --merge FILE or --phrases FILE.", word)
    places = [
        f"{period} ({count} {'use' if count == 1 else 'uses'})" if count else f"{period} (absent)"
        for period, count in counts.select("period", "count").head(_MOST_PERIODS_NAMED).rows()
    ]
    more = f" and {len(counts) - len(places)} more periods" if len(counts) > len(places) else ""
    fewest = counts.filter(pl.col("count").is_between(1, needed - 1))["count"].min()
    problem = f'"{word}" has no vector in {", ".join(places)}{more}'
    if not fewest:
        return Caution(f"{problem}.", word=word)
    remedy = f"Train with --min-count {fewest!s}, or with longer periods."
    return Caution(f"{problem}: {needed} uses are needed.", remedy, word)
