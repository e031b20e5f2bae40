"""The second reading: how far an encoder finds that a word's uses differ in meaning between two selections."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.contextual import NEIGHBOURS, USE
from wordtide.analysis.senses.encoders import StudyEncoder
from wordtide.analysis.senses.usages import compared_uses
from wordtide.analysis.senses.votes import Votes
from wordtide.corpus.periods import Period
from wordtide.settings import LEVEL

USES_READ = 40
"""Of each word, from both sides together. A hundred words then take under two minutes on two cores."""
VARIED, DIVIDED, AXES = 0.1, 0.2, 3
"""The weights in `meaning` of the uses' variety, and of their variance along its widest axes, as senses give it."""
SENSE, SENSE_VARIED = 0.1, 0.14
"""In a new sense, a word's move and this much of its variety exceed the neighbouring words' move by `SENSE`."""
READINGS = {
    "word": pl.String,
    "meaning": pl.Float64,
    "p": pl.Float64,
    "differs": pl.String,
    "read_from": pl.Int64,
    "read_to": pl.Int64,
}


def meaning(votes: Votes) -> float:
    """How far the word moved, and a little for its variety: a new sense in a few uses hardly moves the mean."""
    shares = votes.weights / votes.weights.sum()
    centred = (votes.means - shares @ votes.means) * np.sqrt(shares)[:, None]
    divided = (np.linalg.svd(centred, compute_uv=False)[:AXES] ** 2).sum()
    return float(_move(votes) + VARIED * _variety(votes) + DIVIDED * divided)


def _variety(votes: Votes) -> float:
    """The mean cosine distance between two uses of one side."""
    return 1 - (votes.likeness(0) + votes.likeness(1)) / 2


def _move(votes: Votes) -> float:
    """How much further apart an earlier and a later use lie."""
    return float(1 - votes.mean(0) @ votes.mean(1)) - _variety(votes)


def second_reading(
    inquiry: Inquiry, words: Sequence[str], pair: Sequence[Period], *, model: str, unit: str | None = None
) -> pl.DataFrame:
    """A row of `READINGS` for each word, in the order given. No row depends on which other words are asked.

    `p` is the chance of sides so unlike from a random deal of the units. `differs` is sense or topic.
    They and `meaning` are null for a word that has too few units on one side.
    """
    words = list(dict.fromkeys(words))
    found, _ = compared_uses(inquiry, words, pair, unit, USES_READ)
    rows: dict[str, tuple[object, ...]] = dict.fromkeys(words, (None, None, None, 0, 0))
    if len(found):
        vectors = StudyEncoder.named(inquiry, model).readings(found)
        for uses in found.with_row_index("use").partition_by("word"):
            own = vectors[uses["use"].to_numpy()]
            read = verdict(Votes.of(own[:, USE], uses), Votes.of(own[:, NEIGHBOURS], uses))
            rows[uses["word"][0]] = (*read, *np.bincount(uses["period"], minlength=2).tolist())
    return pl.DataFrame([(word, *row) for word, row in rows.items()], schema=READINGS, orient="row")


def verdict(votes: Votes, neighbours: Votes) -> tuple[float | None, float | None, str | None]:
    """meaning, p, and whether the uses differ in sense or only in topic.

    A new topic or set phrase moves the words on either side as far as the word itself. A new sense does not.
    """
    if not votes.suffice:
        return None, None, None
    p, beyond = votes.p(), _move(votes) + SENSE_VARIED * _variety(votes) - _move(neighbours)
    return meaning(votes), p, "sense" if beyond >= SENSE and p <= LEVEL else "topic"
