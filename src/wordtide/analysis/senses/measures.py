"""Change measured on single uses: average pairwise distance, prototype distance and sense shares."""

import numpy as np
import polars as pl
from scipy import special

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.clustering import induce
from wordtide.analysis.senses.encoders import StudyEncoder, study_model
from wordtide.analysis.senses.usages import compared_uses
from wordtide.analysis.senses.votes import Votes
from wordtide.analysis.units import FEWEST_UNITS
from wordtide.corpus.periods import Period
from wordtide.facts import Answer
from wordtide.progress import task
from wordtide.settings import LEVEL
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.twosample import false_discovery

USES_READ = 400
_WORDS_AT_ONCE = 100
_SCORES = {"word": pl.String} | dict.fromkeys(("score", "low", "high", "p"), pl.Float64)


def distance(measure: str, before: Floats, after: Floats) -> Floats:
    """Each measure needs only the two sides' means: of the uses' vectors or, for jsd, of their senses."""
    if measure == "jsd":
        middle = (before + after) / 2
        nats = (special.rel_entr(before.clip(0), middle) + special.rel_entr(after.clip(0), middle)).sum(-1)
        return np.asarray(np.sqrt(np.clip(nats / (2 * np.log(2)), 0, 1)))
    lengths = np.linalg.norm(before, axis=-1) * np.linalg.norm(after, axis=-1)
    return np.asarray(1 - np.vecdot(before, after) / (1 if measure == "apd" else np.maximum(lengths, 1e-12)))


def indicators(senses: Integers) -> Floats:
    return np.eye(senses.max() + 1)[senses]


def rescore(
    inquiry: Inquiry,
    ranking: pl.DataFrame,
    pair: list[Period],
    *,
    measure: str,
    model: str | None,
    unit: str | None,
) -> Answer:
    """The rows of the default ranking with this measure's scores, largest first."""
    encoder = StudyEncoder.named(inquiry, study_model(inquiry, model))
    words = ranking.filter(pl.col("count_from") > 0, pl.col("count_to") > 0)["word"].sort().to_list()
    key = (words, encoder.key, unit, [period.key for period in pair])
    scores, notes = inquiry.results.answer(measure, key, lambda: _scores(encoder, words, pair, measure, unit))
    scores = scores.with_columns(own_q=false_discovery(scores["p"].to_numpy()))
    # Only the default test sees the whole vocabulary, so only it can allow for drift and for picking the top.
    q = pl.when(pl.col("q").is_not_null() & pl.col("own_q").is_not_null()).then(
        pl.max_horizontal("q", "own_q")
    )
    table = (
        ranking.drop("score", "low", "high")
        .join(scores, on="word", how="left", maintain_order="left")
        .with_columns(q=q, changed=(q <= LEVEL).fill_null(False))
        .sort("score", descending=True, nulls_last=True, maintain_order=True)
    )
    if unscored := table.filter(pl.col("score").is_null())["word"].to_list():
        notes.append(
            f"{len(unscored):,} could not be scored, being used in under {FEWEST_UNITS} units on one side: "
            f"{', '.join(unscored[:10])}."
        )
    scope = (
        f"Comparing {pair[0].label} with {pair[1].label} by {measure}, on up to {USES_READ} uses a word. "
        "A word has changed if both this test and the default one say so."
    )
    return Answer(table.select(ranking.columns), [scope, *notes])


def _scores(
    encoder: StudyEncoder, words: list[str], pair: list[Period], measure: str, unit: str | None
) -> Answer:
    found, notes = compared_uses(encoder.inquiry, words, pair, unit, USES_READ)
    rows: list[tuple[str, float, float, float, float]] = []
    with task("Comparing uses", len(words)) as advance:
        for start in range(0, len(words), _WORDS_AT_ONCE):
            some = found.filter(pl.col("word").is_in(words[start : start + _WORDS_AT_ONCE]))
            if some.is_empty():
                continue
            vectors = encoder.vectors(some)
            for uses in some.with_row_index("use").partition_by("word"):
                own = vectors[uses["use"].to_numpy()]
                books = uses["book"].to_numpy()
                values = indicators(induce(own, books, encoder.apart)) if measure == "jsd" else own
                if (votes := Votes.of(values, uses)).suffice:
                    rows.append((uses["word"][0], *_size(measure, votes), votes.p()))
                advance(1)
    return Answer(pl.DataFrame(rows, schema=_SCORES, orient="row"), notes)


def _size(measure: str, votes: Votes) -> tuple[float, float, float]:
    """The score and its 95% interval, from leaving out each unit in turn."""
    score = float(distance(measure, votes.mean(0), votes.mean(1)))
    others = [distance(measure, votes.means_without_each(side), votes.mean(1 - side)) for side in (0, 1)]
    error = np.sqrt(sum(scores.var() * (len(scores) - 1) for scores in others))
    margin = float(special.stdtrit(min(map(len, others)) - 1, 1 - LEVEL / 2) * error)
    return score, max(score - margin, 0), min(score + margin, 1 if measure == "jsd" else 2)
