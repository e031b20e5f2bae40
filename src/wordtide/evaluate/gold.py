"""Scoring a study's changes against people's judgements of them."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.changes.evidence import tested_changes
from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, Listing, changes, compared_periods
from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.periods import Chosen
from wordtide.errors import InputError, WordNotFound
from wordtide.facts import Answer, Note

_FEWEST_WORDS = 3


def predictions(
    inquiry: Inquiry, selections: Sequence[Chosen], words: Sequence[str], measure: str
) -> pl.DataFrame:
    """word, score and changed for each of the words as given. One that has no score gets null."""
    if measure == DEFAULT_MEASURE:
        # People score a word however much rarer it has become.
        table = tested_changes(inquiry, compared_periods(inquiry, selections), None, new_and_lost=False).table
    else:
        table = changes(
            inquiry, selections, Listing(words=words), measure=measure, unit=None, model=None
        ).table
    scored = set(table["word"])

    def in_study(word: str) -> str | None:
        try:
            return word if word in scored else inquiry.texts.words([word])[0][0]
        except WordNotFound:
            return None

    asked = pl.DataFrame(
        [(word, in_study(word)) for word in words],
        schema={"given": pl.String, "word": pl.String},
        orient="row",
    )
    return asked.join(table, on="word", how="left", maintain_order="left").select(
        word="given", score="score", changed="changed"
    )


def judgements(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    try:
        return {word: float(value.replace(",", ".")) for word, value in pairs}
    except ValueError as error:
        raise InputError(f"The table's second column must hold a number for each word ({error}).") from None


def agreement(
    predicted: pl.DataFrame, graded: dict[str, float], binary: dict[str, float]
) -> dict[str, float | None]:
    """Spearman's correlation over the words that have a score, and the accuracy of `changed` over all."""
    human = {
        name: pl.col("word").replace_strict(truth, default=None, return_dtype=pl.Float64)
        for name, truth in (("graded", graded), ("binary", binary))
    }
    table = predicted.with_columns(**human)
    both = table.drop_nulls(["score", "graded"])
    spearman = (
        both.select(pl.corr("score", "graded", method="spearman").fill_nan(None)).item()
        if len(both) >= _FEWEST_WORDS
        else None
    )
    right = (pl.col("changed").fill_null(False) == (pl.col("binary") > 0)).mean()
    accuracy = table.select(right).item() if table["changed"].count() else None
    return {"words": len(table), "scored": table["score"].count(), "spearman": spearman, "accuracy": accuracy}


def unscored_note(predicted: pl.DataFrame) -> list[Note]:
    words = predicted.filter(pl.col("score").is_null())["word"]
    return [f"Too rare to score, and so not in the correlation: {', '.join(words)}."] if len(words) else []


def score_gold(
    inquiry: Inquiry, selections: Sequence[Chosen], pairs: Sequence[tuple[str, str]], measure: str
) -> Answer:
    truth = judgements(pairs)
    predicted = predictions(inquiry, selections, list(truth), measure)
    binary = truth if set(truth.values()) <= {0, 1} else {}
    return Answer(
        pl.DataFrame([{"measure": measure} | agreement(predicted, truth, binary)]), unscored_note(predicted)
    )
