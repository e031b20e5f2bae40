"""A flat map of a word's path among its neighbours, in one aligned space."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from wordtide.analysis.vectors.blends import blends
from wordtide.analysis.vectors.neighbours import nearest, no_vector
from wordtide.analysis.vectors.procrustes import rotation, shared_rows
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.periods import Period, spread
from wordtide.embed.models import Models
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError, WordNotFound
from wordtide.facts import Answer, Note
from wordtide.statistics.arrays import Matrix

_MOST_PERIODS = 6
_NEIGHBOURS = 30
_MOST_NEIGHBOURS_IN_A_PERIOD = 12
_ANCHORS = 3000
"""Spaces are aligned on their commonest shared words, whose vectors are the steadiest."""


def word_map(store: Models, word: str, periods: Sequence[Period]) -> Answer:
    """word, period, x, y: the word in each period, then its neighbours, which have no period."""
    every = store.of(periods)
    blended = {
        p.label: blends(store.texts, model, p, [word]) for model, p in zip(every, periods, strict=True)
    }
    known = [model for model in every if word in model.index or blended[model.label]]
    if not known:
        raise WordNotFound(
            f"There is no map. {no_vector(store.texts, frequency(store.texts, [word], periods))}"
        )
    models = spread(known, _MOST_PERIODS)
    if len({model.replicates[0].matrix.shape[1] for model in models}) > 1:
        raise StudyError(
            "These periods' vectors differ in size, so they fit no one map. Choose other periods."
        )
    named = {period.label: period for period in periods}
    path, places = [], dict[str, list[Matrix]]()
    for model in models:
        vectors = model.replicates[0]
        find = partial(_rotation, vectors, models[-1].replicates[0])
        key = named[model.label], named[models[-1].label], store.training
        turn = store.texts.cache.remember("rotation", key, find, most=64)
        blend = blended[model.label].get(word)
        path.append((blend.vector(vectors) if blend else vectors.unit[model.index[word]]) @ turn)
        top = min(_NEIGHBOURS // len(models), _MOST_NEIGHBOURS_IN_A_PERIOD)
        for neighbour in nearest(model, [word], top, blended[model.label])["neighbour"]:
            places.setdefault(neighbour, []).append(vectors.unit[model.index[neighbour]] @ turn)
    x, y = flattened(np.array([*path, *(np.mean(seen, axis=0) for seen in places.values())])).T
    labels = [model.label for model in models] + [None] * len(places)
    table = pl.DataFrame({"word": [word] * len(path) + list(places), "period": labels, "x": x, "y": y})
    notes = list[Note]()
    if lacking := [period for period in periods if period.label not in {model.label for model in known}]:
        notes.append(no_vector(store.texts, frequency(store.texts, [word], lacking)))
    if len(models) < len(known):
        notes.append(f"The map shows {len(models)} of the {len(known)} periods, evenly spaced.")
    return Answer(table, notes)


def _rotation(vectors: Vectors, target: Vectors) -> Matrix:
    _, rows, target_rows = shared_rows(vectors, target)
    return rotation(vectors.unit[rows[:_ANCHORS]], target.unit[target_rows[:_ANCHORS]])


def flattened(points: Matrix) -> Matrix:
    """The first two principal components, signed so that the first point lies low on both."""
    left, sizes, _ = np.linalg.svd(points - points.mean(0), full_matrices=False)
    flat = np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2]
    return np.asarray(np.where(flat[0] > 0, -flat, flat), np.float32)
