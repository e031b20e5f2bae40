"""Periods fine enough to draw a line through."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.periods import THIN_TOKENS, Period
from wordtide.corpus.selection import span_label

_ENOUGH_PERIODS = 4
_MOST_FINER_PERIODS = 12
_ROUND_WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_LEAST_SHARE_COVERED = 0.9


def over_time(inquiry: Inquiry, periods: Sequence[Period]) -> list[Period]:
    """The periods or, where two or three would make a poor line, finer ones over the same years."""
    years = pl.concat(period.documents.select("year") for period in periods)["year"].drop_nulls().sort()
    if len(periods) >= _ENOUGH_PERIODS or years.is_empty() or any("=" in period.label for period in periods):
        return list(periods)
    first, last = years[0], years[-1]
    documents = inquiry.documents.filter(pl.col("year").is_between(first, last))
    tokens = int(documents["tokens"].sum())
    for width in _ROUND_WIDTHS:
        if len(periods) <= len(cuts := _cuts(documents, first, last, width)) < _MOST_FINER_PERIODS:
            spans = pairwise([first, *cuts, last + 1])
            finer = [Period.of(documents, span_label(start, end - 1)) for start, end in spans]
            finer = [period for period in finer if period.tokens >= inquiry.plan.min_tokens]
            if len(finer) > len(periods) and sum(p.tokens for p in finer) >= _LEAST_SHARE_COVERED * tokens:
                return finer
    return list(periods)


def _cuts(documents: pl.DataFrame, first: int, last: int, width: int) -> list[int]:
    """Round years. A scrap at the end joins the period before, and the first period, which a timeline
    measures all the others against, runs on until it holds enough text."""
    cuts = range((first // width + 1) * width, last + 2 - (width + 1) // 2, width)
    years, tokens = (documents[column].to_numpy() for column in ("year", "tokens"))
    enough = min(THIN_TOKENS, tokens.sum() / (len(cuts) + 1) / 2)
    return list(dropwhile(lambda cut: tokens[years < cut].sum() < enough, cuts))
