"""The default encoder: a small network that guesses a word from the words around it.

It learns from the study's own text. Two uses get like vectors when the same words could stand in both,
so what sets senses apart is what sets different words apart.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.senses.usages import Usages
from wordtide.corpus.paging import by_block
from wordtide.corpus.stream import Stream
from wordtide.embed.vectors import Vectors
from wordtide.progress import task
from wordtide.statistics.arrays import Integers, Matrix

APART = 0.6
"""Two senses must be more unlike than alike. Unrelated words lie at a distance of about 1."""
WINDOW = 10
_OFFSETS = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)
_NEARNESS = (abs(_OFFSETS) ** -0.5 * [_OFFSETS < 0, _OFFSETS > 0]).astype(np.float32)
_IN_ORDER = slice(WINDOW - 2, WINDOW + 2)
"""The two words on each side are read in their places; each whole side is also read as one sum."""
_COMMON = 0.003
"""A word that makes up this share of the text counts half in the sum."""
_AMPLE_SHARE, _AMPLE_USES = 1e-4, 500
"""No word is guessed more often than one that reaches both of these."""
_MOST_DIMENSIONS, _HIDDEN, _BATCH, _RATE = 100, 256, 512, 0.016
_MOST_GUESSES, _MOST_PASSES, _GUESSES_SURVEYED = 360_000, 4, 10_000


def unit(vectors: NDArray[np.floating]) -> Matrix:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12), np.float32)


@dataclass(frozen=True)
class Predictor:
    vectors: Vectors
    weights: Matrix
    """Each word's weight in the sum."""
    centre: Matrix
    axes: Matrix
    """With `centre`, gives word vectors the same spread in every direction."""
    hidden: Matrix
    output: Matrix
    usual: Matrix
    """The mean guess. With it taken away, the uses of unrelated words lie at right angles."""

    def encode(self, usages: Usages) -> Matrix:
        near = usages.surroundings(WINDOW)
        known = [word for word in near["word"].unique().sort() if word in self.vectors.index]
        table, weights = self.lookup(np.array([self.vectors.index[word] for word in known], np.int64))
        ids = near["word"].cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int64).fill_null(-1)
        near = near.with_columns(id=ids).filter(pl.col("id") >= 0)
        # Training text has no unknown words, so the known ones close ranks here too.
        before = (pl.col("offset") < 0).sum().over("use")
        places = near.select(pl.int_range(pl.len()).over("use") - before + WINDOW).to_series()
        around = np.full((len(usages), 2 * WINDOW), -1)
        around[near["use"].to_numpy(), places.to_numpy()] = near["id"].to_numpy()
        return self.of_windows(around, table, weights)

    def of_windows(self, around: NDArray[np.integer], table: Matrix, weights: Matrix) -> Matrix:
        """A unit vector for each row of places in `table`, which `lookup` gives."""
        batches = np.array_split(around, 1 + len(around) // _BATCH)
        guesses = [self.guess(_features(batch, table, weights)) for batch in batches]
        return unit(np.concatenate(guesses) - self.usual)

    def over(self, stream: Stream) -> "StreamEncoder":
        rows = np.array([self.vectors.index.get(word, -1) for word in stream.words] + [-1])
        return StreamEncoder(self, stream, rows, *self.lookup(np.arange(len(self.vectors.words))))

    def guess(self, features: Matrix) -> Matrix:
        return np.asarray((features @ self.hidden).clip(0) @ self.output)

    def lookup(self, rows: NDArray[np.integer]) -> tuple[Matrix, Matrix]:
        """These words' vectors and weights, then zeros for the id -1, which is no word."""
        table = unit((unit(self.vectors.matrix[rows]) - self.centre) @ self.axes)
        return np.pad(table, ((0, 1), (0, 0))), np.pad(self.weights[rows], (0, 1))

    def as_table(self) -> pl.DataFrame:
        arrays = self.weights, self.centre, self.axes, self.hidden, self.output, self.usual
        return pl.DataFrame({"shape": [list(a.shape) for a in arrays], "values": [a.ravel() for a in arrays]})

    @classmethod
    def from_table(cls, vectors: Vectors, table: pl.DataFrame) -> "Predictor":
        stored = zip(table["shape"].to_list(), table["values"], strict=True)
        return cls(vectors, *(values.to_numpy().reshape(shape) for shape, values in stored))


@dataclass(frozen=True)
class StreamEncoder:
    """A predictor that is ready for the word ids of one stream."""

    predictor: Predictor
    stream: Stream
    rows: Integers
    table: Matrix
    weights: Matrix

    def encode(self, places: Integers) -> Matrix:
        """The uses at these places."""
        around = np.empty((len(places), 2 * WINDOW), np.int32)
        for some in by_block(self.stream.ids, places):
            around[some] = self.rows[windows(self.stream, places[some])]
        return self.predictor.of_windows(around, self.table, self.weights)


def _features(around: NDArray[np.integer], table: Matrix, weights: Matrix) -> Matrix:
    words = table[around]
    sides = unit(((weights[around][:, None] * _NEARNESS) @ words).reshape(len(around), -1))
    in_order = words[:, _IN_ORDER].transpose(1, 0, 2)
    return np.hstack([sides, *in_order, np.ones((len(around), 1), np.float32)])


def learn(stream: Stream, vectors: Vectors, seed: int) -> Predictor:
    """Train with Adam to pick each use's word from among the words of its batch."""
    random = np.random.default_rng(seed)
    rows = np.array([vectors.index.get(word, -1) for word in stream.words])
    predictor = _untrained(vectors, np.bincount(rows + 1, stream.counts, len(vectors.words) + 1)[1:], random)
    table, weights = predictor.lookup(np.arange(len(vectors.words)))
    ample = max(_AMPLE_SHARE * len(stream.ids), _AMPLE_USES)
    chance = (ample / stream.counts.clip(1) * (rows >= 0)).astype(np.float32)
    places = random.permutation(
        np.flatnonzero(random.random(len(stream.ids), np.float32) < chance[stream.ids])
    )
    steps = 1 + min(_MOST_GUESSES, _MOST_PASSES * len(places)) // _BATCH
    layers = predictor.hidden, predictor.output
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]

    def features(batch: Integers) -> Matrix:
        ids = windows(stream, batch)
        return _features(np.where(ids < 0, -1, rows[ids]), table, weights)

    with task("Learning contexts", steps) as advance:
        for step, batch in enumerate(np.resize(places, (steps, _BATCH))):
            gradients = _gradients(predictor, features(batch), table[rows[stream.ids[batch]]])
            for layer, (mean, square), gradient in zip(layers, moments, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += max(0.01, 1 / (step + 1)) * (gradient**2 - square)
                layer -= _RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1e-8)
            advance(1)
    guesses = predictor.guess(features(places[:_GUESSES_SURVEYED]))
    # A few directions, such as that of foreign text, would otherwise outweigh all the rest.
    evening = _evening(guesses - guesses.mean(0), np.full(len(guesses), 1 / len(guesses), np.float32), 0.25)
    return replace(predictor, output=predictor.output @ evening, usual=guesses.mean(0) @ evening)


def _evening(centred: Matrix, weights: Matrix, power: float) -> Matrix:
    """Axes that shrink each direction by this power of its variance. The widest direction comes last."""
    spread, axes = np.linalg.eigh((centred.T * weights) @ centred)
    return np.asarray(axes / (spread + 0.1 * spread.mean() + 1e-6) ** power, np.float32)


def _untrained(vectors: Vectors, counts: NDArray[np.number], random: np.random.Generator) -> Predictor:
    say = np.sqrt(counts, dtype=np.float32) / np.float32(np.sqrt(counts).sum())
    centre = say @ vectors.unit
    axes = _evening(vectors.unit - centre, say, 0.5)[:, -_MOST_DIMENSIONS:]
    dim = axes.shape[1]
    return Predictor(
        vectors,
        weights=(_COMMON / (_COMMON + counts / counts.sum())).astype(np.float32),
        centre=centre,
        axes=axes,
        hidden=0.3 * random.standard_normal((6 * dim + 1, _HIDDEN), np.float32),
        output=0.03 * random.standard_normal((_HIDDEN, dim), np.float32),
        usual=np.zeros(dim, np.float32),
    )


def windows(stream: Stream, places: Integers) -> NDArray[np.int32]:
    """The ids around each place, with -1 outside its sentence and for the word itself."""
    following = np.searchsorted(stream.sentence_starts, places, side="right")[:, None]
    around = places[:, None] + _OFFSETS
    ids = stream.ids.take(around, mode="clip")
    inside = (around >= stream.sentence_starts[following - 1]) & (around < stream.sentence_starts[following])
    return np.where(inside & (ids != stream.ids[places, None]), ids, -1)


def _gradients(predictor: Predictor, features: Matrix, words: Matrix) -> tuple[Matrix, Matrix]:
    hidden = (features @ predictor.hidden).clip(0)
    fits = hidden @ predictor.output @ words.T
    odds = np.exp(fits - fits.max(1, keepdims=True))
    error = odds @ words / odds.sum(1, keepdims=True) - words
    return features.T @ (error @ predictor.output.T * (hidden > 0)), hidden.T @ error
