"""Tables about the texts behind a finding, for the report and the explorer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.overview import stats
from wordtide.facts import Answer

if TYPE_CHECKING:
    from wordtide.analysis.senses.tracking import Senses


def period_sizes(inquiry: Inquiry, selections: Sequence[str]) -> Answer:
    """What the selections hold, or with none, the study's periods."""
    if selections:
        plan = replace(inquiry.plan, periods=tuple(selections), every=None)
        inquiry = Inquiry(inquiry.corpus, plan, inquiry.executor)
    return stats(inquiry.periods, "period")


def titled(inquiry: Inquiry, sentences: pl.DataFrame) -> pl.DataFrame:
    """The sentences with their documents' titles, where the metadata has any."""
    catalogue = inquiry.corpus.catalogue
    if "title" not in catalogue.columns:
        return sentences
    titles = catalogue.select("title", document="id")
    return sentences.join(titles, on="document", how="left", maintain_order="left")


def sense_sentences(inquiry: Inquiry, senses: "Senses", sense: int | None, top: int) -> pl.DataFrame:
    """The typical sentences of one sense or of each, with the sense's label."""
    labels = senses.shares().table.select("sense", "label").unique()
    return titled(inquiry, senses.examples(sense, top).table).join(labels, on="sense", maintain_order="left")
