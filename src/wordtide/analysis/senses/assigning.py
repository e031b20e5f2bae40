"""Giving each use of a word its sense: one that is found, or one that the user has stated."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses import dated, labels
from wordtide.analysis.senses.clustering import FEWEST_USES, likeness
from wordtide.analysis.senses.contextual import Quote
from wordtide.analysis.senses.encoders import StudyEncoder
from wordtide.analysis.senses.stated import Stated, nearest
from wordtide.analysis.senses.usages import StudyUsages, evenly, unskipped, with_units
from wordtide.corpus.concordance import USES
from wordtide.corpus.intervals import Dates
from wordtide.corpus.periods import Period
from wordtide.corpus.selection import span_of
from wordtide.corpus.spans import ONE_DAY, days_label
from wordtide.errors import StudyError
from wordtide.facts import Answer, Note
from wordtide.files import digest
from wordtide.statistics.arrays import Integers, Matrix

_KEY_LENGTH = 12


class TooFewUses(StudyError):
    """A word whose senses cannot be told apart."""


def history(inquiry: Inquiry) -> list[Period]:
    """The study's periods and, if they are spans of time in order, the text before, between and after them."""
    return inquiry.results.remember("history", inquiry.periods.countable, lambda: _with_gaps(inquiry))


def _with_gaps(inquiry: Inquiry) -> list[Period]:
    periods = inquiry.periods.countable
    spans = [span_of(period.closed) for period in periods]
    ends = [day for span in spans if span for day in span if day is not None]
    if len(ends) < 2 * len(periods) or ends != sorted(ends) or any(period.is_group for period in periods):
        return periods
    dates = Dates.of(inquiry.texts.documents)
    starts = [dates.first[0], *(day + ONE_DAY for day in ends[1::2])]
    stops = [*(day - ONE_DAY for day in ends[::2]), dates.last.max()]
    whole = []
    for place, (first, last) in enumerate(zip(starts, stops, strict=True)):
        if first <= last and (gap := inquiry.periods.named(days_label(first, last))).tokens:
            whole.append(gap)
        whole += periods[place : place + 1]
    return whole


def assign(
    encoder: StudyEncoder, word: str, periods: Sequence[Period], unit: str | None, stated: Sequence[Stated]
) -> Answer:
    """A row for each use that is read, with its sense (from 1), that sense's label, and how well it fits.

    `weight` is the number of uses that it stands for, and `source` its author or document. Senses that were
    merged remain as `part`s, and a use is measured against its own part.
    """
    inquiry = encoder.inquiry
    # Senses that are shown by examples need no finding, and a model alone places those best in a small study.
    encoder = replace(encoder, joined=not stated or any(sense.found for sense in stated))
    placed, _ = with_units(inquiry, inquiry.texts.uses([word]), periods, unit)
    placed = placed.unique(list(USES), keep="first", maintain_order=True)
    every = unskipped(inquiry, placed)
    if len(every) < FEWEST_USES:
        raise TooFewUses(
            f'"{word}" has too few uses to tell senses apart: {len(every)} in the study\'s periods, and '
            f"{FEWEST_USES} are needed. Read them with `wordtide examples`, add text, or train with --lemmas."
        )
    counted = every.with_columns(weight=pl.len().over("period"))
    found = evenly(counted, encoder.most_uses, inquiry.plan.training.seed)
    found = found.with_columns(pl.col("weight") / pl.len().over("period"))
    vectors, tokens = encoder.vectors(found), [period.tokens for period in periods]
    if stated:
        senses, parts = _as_stated(encoder, found, vectors, stated)
    else:
        senses = parts = dated.induce(vectors, found, tokens, encoder.apart)

    own = parts[:, None] == np.unique(parts)
    fits = likeness(vectors, own.T).astype(float)
    found = found.with_columns(
        sense=senses + 1,
        part=parts,
        typicality=fits[own],
        margin=fits[own] - np.where(own, -1, fits).max(1),
    )
    near = StudyUsages(inquiry, found).surroundings(labels.WIDTH)
    names = labels.labels(found, near, inquiry.corpus.vocabulary(inquiry.plan.wording))
    label = pl.col("sense").replace_strict(names, default=word, return_dtype=pl.String)
    notes: list[Note] = []
    if skipped := len(placed) - len(every):
        notes.append(
            f"Left out, being in a copied sentence, a notice or another language: {skipped:,} of the uses."
        )
    if len(found) < len(every):
        notes.append(
            f"{len(found):,} of the {len(every):,} uses were read, drawn evenly over periods and texts."
        )
    columns = [*USES, "member", "sense", "part", "typicality", "margin", "weight"]
    return Answer(found.select(*columns, source="book", label=label), notes)


def use_keys(
    encoder: StudyEncoder, found: pl.DataFrame, quotes: Sequence[Quote], stated: Sequence[Stated]
) -> list[str]:
    """A lasting name for each use. Other examples or another model give other names, as they place uses afresh."""
    examples = sorted({quote for sense in stated for quote in sense.examples})
    reading = digest(encoder.contextual.name if encoder.contextual else None, examples)
    documents = encoder.inquiry.texts.documents["id"][found["row"]]
    return [
        digest((reading, use))[:_KEY_LENGTH] for use in zip(documents, found["sentence"], quotes, strict=True)
    ]


def _as_stated(
    encoder: StudyEncoder, found: pl.DataFrame, vectors: Matrix, stated: Sequence[Stated]
) -> tuple[Integers, Integers]:
    """Each use's sense and part. It goes where it is an example, else where it lay when named, else to the nearest."""
    quotes = StudyUsages(encoder.inquiry, found).quotes().rows()
    kept = [(number, keys) for number, sense in enumerate(stated) for keys in sense.parts]
    lay = {key: (number, part) for part, (number, keys) in enumerate(kept) for key in keys.split()}
    named, parts = np.array([lay.get(key, (-1, -1)) for key in use_keys(encoder, found, quotes, stated)]).T
    senses = np.where(named < 0, _most_like(encoder, quotes, vectors, stated), named)
    chosen = {quote: number for number, sense in enumerate(stated) for quote in sense.examples}
    senses = np.array([chosen.get(quote, sense) for quote, sense in zip(quotes, senses, strict=True)])
    return senses, parts if (senses == named).all() else senses


def _most_like(
    encoder: StudyEncoder, quotes: Sequence[Quote], vectors: Matrix, stated: Sequence[Stated]
) -> Integers:
    """A lone stated sense has the word's other uses as its rival."""
    known = dict(zip(quotes, vectors, strict=True))
    groups = [(number, group) for number, sense in enumerate(stated) for group in sense.groups]
    if unread := sorted({quote for _, group in groups for quote in group} - known.keys()):
        # The examples are read in the same form of the word as the uses.
        form = statistics.mode(sorted(match for _, match, _ in quotes))
        read = encoder.of_quotes([(left, form, right) for left, _, right in unread])
        known.update(zip(unread, read, strict=True))
    owners = [number for number, _ in groups]
    examples = [np.stack([known[quote] for quote in group]) for _, group in groups]
    if len(stated) == 1 and not stated[0].found:
        owners.append(1)
        examples.append(vectors)
    return np.array(owners)[nearest(vectors, examples)]
