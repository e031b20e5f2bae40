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
WITHIN = 0.86
"""How much of the distance within the sides is taken off. At 1, a new sense in a few uses would hardly count."""
SENSE = 0.1
"""Uses that differ do so in sense if `meaning` exceeds the move of the neighbouring words by this much."""
READINGS = {
    "word": pl.String,
    "meaning": pl.Float64,
    "p": pl.Float64,
    "differs": pl.String,
    "read_from": pl.Int64,
    "read_to": pl.Int64,
}


def meaning(votes: Votes, within: float = WITHIN) -> float:
    """The mean cosine distance of an earlier from a later use, less most of that between uses of one side."""
    between = 1 - votes.mean(0) @ votes.mean(1)
    return float(between - within * (1 - (votes.likeness(0) + votes.likeness(1)) / 2))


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
    size, p = meaning(votes), votes.p()
    beyond = size - meaning(neighbours, within=1)
    return size, p, "sense" if beyond >= SENSE and p <= LEVEL else "topic"
