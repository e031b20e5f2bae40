"""From what to what: the neighbours that go with each row of `changes`."""

from collections.abc import Callable, Sequence

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.blends import blends
from wordtide.analysis.vectors.neighbours import nearest
from wordtide.corpus.periods import Period
from wordtide.facts import Answer

Finder = Callable[[Inquiry, pl.DataFrame, Sequence[Period]], pl.DataFrame]

MOST_ROWS = 200
"""Rows further down a long list go without neighbours."""
_LISTED = 20
_RELIABLY_SHOWN = 5
_LEAST_SUPPORT = 0.6
_STILL_NEAR = 100


def _joined(near: pl.DataFrame, column: str, most: int) -> pl.DataFrame:
    return near.group_by("word").agg(pl.col("neighbour").head(most).str.join(", ").alias(column))


def _attach(
    inquiry: Inquiry, table: pl.DataFrame, periods: Sequence[Period], name: str, find: Finder
) -> pl.DataFrame:
    shown = table.head(MOST_ROWS)
    found, _ = inquiry.results.answer(
        name, (periods, shown.rows()), lambda: Answer(find(inquiry, shown, periods), [])
    )
    return table.join(found, on="word", how="left", maintain_order="left")


def with_neighbours(inquiry: Inquiry, table: pl.DataFrame, pair: Sequence[Period]) -> pl.DataFrame:
    """Each word's 20 neighbours in both periods, as the Greek paper lists them."""
    return _attach(inquiry, table, pair, "neighbours", _both_lists)


def with_gained_and_lost(inquiry: Inquiry, table: pl.DataFrame, periods: Sequence[Period]) -> pl.DataFrame:
    """Neighbours that most replicates agree on in one period, and that are not even close in the other."""
    return _attach(inquiry, table, periods, "shifts", _gained_and_lost)


def _both_lists(inquiry: Inquiry, table: pl.DataFrame, pair: Sequence[Period]) -> pl.DataFrame:
    found = table.select("word")
    for column, model in zip(("neighbours_from", "neighbours_to"), inquiry.models.of(pair), strict=True):
        found = found.join(
            _joined(nearest(model, table["word"].to_list(), _LISTED), column, _LISTED), on="word", how="left"
        )
    return found


def _gained_and_lost(inquiry: Inquiry, table: pl.DataFrame, periods: Sequence[Period]) -> pl.DataFrame:
    """In a longer series, the periods compared are the first and the last in which the word has a vector."""
    found, words = table.select("word"), table["word"].to_list()
    turns = dict(table.select("word", "turned").rows()) if "turned" in table.columns else {}
    labels = [period.label for period in periods]
    cuts = {word: labels.index(turns[word]) if turns.get(word) else len(labels) // 2 for word in words}
    empty = pl.DataFrame(schema={"word": pl.String, "neighbour": pl.String})
    steady, near = ({"gained": [empty], "lost": [empty]} for _ in range(2))
    for column, skipped in (("lost", "new"), ("gained", "lost")):
        # The few uses of a word before it came, or after it went, say nothing.
        waiting = table.filter(pl.col("kind") != skipped)["word"].to_list()
        numbers = range(len(periods) if words else 0)[:: 1 if column == "lost" else -1]
        for number, model in zip(numbers, inquiry.models.each([periods[n] for n in numbers]), strict=True):
            due = [word for word in waiting if (number < cuts[word]) == (column == "lost")]
            blended = blends(inquiry.texts, model, periods[number], due)
            group = [word for word in due if word in model.index or word in blended]
            if group:
                waiting = [word for word in waiting if word not in group]
                close = nearest(model, group, min(max(len(model.words) // 20, _LISTED), _STILL_NEAR), blended)
                agreed = nearest(model, group, _LISTED, blended).filter(
                    pl.col("support").fill_null(1) >= _LEAST_SUPPORT
                )
                steady[column].append(agreed.select(empty.columns))
                near[column].append(close.select(empty.columns))
    for column, other in (("gained", "lost"), ("lost", "gained")):
        only = pl.concat(steady[column]).join(
            pl.concat(near[other]), on=empty.columns, how="anti", maintain_order="left"
        )
        found = found.join(_joined(only, column, _RELIABLY_SHOWN), on="word", how="left")
    return found
