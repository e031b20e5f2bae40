"""A word's neighbours year by year, as in the tables of Tahmasebi (2018)."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.stability import CELL, count_if_text, known_words, top_lists
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.queries import Asked
from wordtide.facts import Answer


def neighbour_table(inquiry: Inquiry, queries: Sequence[Asked], top: int) -> Answer:
    """Each word's neighbours on one line for each period, and for all the text at once."""
    trained = list(inquiry.periods.ample)
    shown = list(inquiry.periods.planned)
    whole = inquiry.periods.named("all")
    if whole.tokens >= inquiry.plan.min_tokens and "all" not in [period.label for period in shown]:
        trained, shown = [*trained, whole], [*shown, whole]
    words, notes = known_words(inquiry.models, queries, trained)
    lists = pl.concat(
        pl.DataFrame({"word": words, "period": model.label, "neighbours": top_lists(model, words, top)})
        for model in inquiry.models.each(trained)
    )
    untrained = ~pl.col("period").is_in([period.label for period in trained])
    table = frequency(inquiry.texts, words, shown).join(lists, on=CELL, how="left", maintain_order="left")
    note = (
        pl.when(untrained)
        .then(pl.lit("no vector: too little text"))
        .when(pl.col("neighbours").is_null())
        .then(pl.lit("no vector"))
    )
    return Answer(
        table.select(*CELL, count_if_text(), pl.col("neighbours").list.join(", "), note.alias("note")), notes
    )
