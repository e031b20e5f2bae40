"""The gained and lost senses of a whole corpus: a quick look at every word, then a close one at the likeliest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from wordtide.analysis.changes.evidence import evidence
from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses import stated
from wordtide.analysis.senses.assigning import TooFewUses
from wordtide.analysis.senses.clustering import FEWEST_IN_A_SENSE
from wordtide.analysis.senses.dated import MOST_CUTS
from wordtide.analysis.senses.encoders import StudyEncoder
from wordtide.analysis.senses.predictor import StreamEncoder
from wordtide.analysis.senses.tracking import Senses, shown_periods
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Term
from wordtide.errors import StudyError
from wordtide.facts import Answer, Note
from wordtide.progress import task
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.index import Index
from wordtide.statistics.sampling import Quota
from wordtide.statistics.units import passages

MOST_WORDS, MOST_WORDS_WITH_A_MODEL = 200, 20
LEAST_MOVE = 0.015
"""The squared distance that a word's mean vector moves when a sense comes to hold about a fifth of its uses."""
TURNS = {
    "word": pl.String,
    "sense": pl.Int64,
    "label": pl.String,
    "trend": pl.String,
    "turned": pl.String,
    "share_from": pl.Float64,
    "share_to": pl.Float64,
    "first_year": pl.Int64,
    "first_document": pl.String,
    "first_sentence": pl.String,
}
_USES_IN_A_PERIOD, _PASSAGE = 40, 300
_AMPLE_USES = 2000
_NOISE = 0.4
"""Times the sum of 1 / uses on the two sides, this is about two standard errors of a move."""


def survey(
    inquiry: Inquiry, chosen: Sequence[Period], model: str | None, unit: str | None, top: int | None
) -> Answer:
    """A row of `TURNS` for each such sense of the `top` likeliest words, as `Senses` gives it for the word."""
    periods = [period for period in shown_periods(inquiry, chosen) if period.tokens]
    if len(periods) < 2:
        raise StudyError(
            f"Only {periods[0].label} holds text, and a sense is gained or lost between two periods. "
            "Name two with --periods, or name a word to see its senses."
        )
    moves = inquiry.results.table("moves", periods, lambda: _moves(inquiry, periods))
    likely = moves.filter(pl.col("move") >= LEAST_MOVE)["word"].to_list()
    most = top or (MOST_WORDS_WITH_A_MODEL if model else MOST_WORDS)
    defined = [word for word in stated.load(inquiry.corpus.folder) if word in moves["word"]]
    words = list(dict.fromkeys(likely[:most] + defined))
    tables = [pl.DataFrame(schema=TURNS)]
    with task("Finding senses", len(words)) as advance:
        for word in words:
            with suppress(TooFewUses):
                tables.append(_turns(Senses(inquiry, Term.of(word), chosen, model, unit).shares().table))
            advance(1)
    table = pl.concat(tables)
    notes: list[Note] = [
        f"Of {len(moves):,} words, {len(words):,} were read closely, and {table['word'].n_unique():,} of those "
        f"gained or lost a sense between {periods[0].label} and {periods[-1].label}. Names and numbers are left out."
    ]
    if len(likely) > most:
        notes.append(
            f"{len(likely) - most:,} more words moved less, or are rarer. --top {len(likely)} reads them too."
        )
    return Answer(table, notes)


def _turns(shares: pl.DataFrame) -> pl.DataFrame:
    after = (pl.col("period") == pl.col("turned")).cum_max().over("sense")
    turned = shares.drop_nulls("trend").with_columns(after=after)
    part = (pl.sum("uses") / pl.col("all").sum()).alias("share")
    totals = shares.group_by("period").agg(all=pl.sum("uses"))
    sides = turned.join(totals, on="period").group_by("sense", "after").agg(part)
    for name, side in (("share_from", False), ("share_to", True)):
        turned = turned.join(
            sides.filter(after=side).select("sense", pl.col("share").alias(name)), on="sense"
        )
    return turned.unique("sense").sort("trend", "sense").select(*TURNS).cast(pl.Schema(TURNS))


def _moves(inquiry: Inquiry, periods: Sequence[Period]) -> pl.DataFrame:
    """Each ordinary word with the least that its mean vector is likely to have moved at some cut."""
    predictor, (series, _) = StudyEncoder(inquiry, None).predictor, evidence(inquiry, periods, None)
    stream, stages = series.stream, min(len(periods), MOST_CUTS + 1)
    text = replace(series, periods=series.periods * stages // len(periods), labels=series.labels[:stages])
    ordinary = (word_kinds(stream, series.language)[0] == "word").to_numpy()
    kept = np.flatnonzero(ordinary & (stream.counts >= 5 * FEWEST_IN_A_SENSE))
    index = Index.of(text, passages(len(series.periods), _PASSAGE), kept)
    one_in_a_passage = Quota(_USES_IN_A_PERIOD, _USES_IN_A_PERIOD * stages, 1)
    moves = inquiry.mapper("Looking at every word")(
        partial(_moves_of, index, predictor.over(stream), one_in_a_passage),
        index.chunks(index.words, one_in_a_passage),
    )
    words = pl.Series(stream.words, dtype=pl.String).gather(kept)
    table = pl.DataFrame({"word": words, "move": np.concatenate([np.zeros(0), *moves])})
    # Of two words that moved as far, the one with more uses is surer, and matters to more readers.
    weight = np.sqrt(stream.counts[kept].clip(max=_AMPLE_USES))
    return table.sort(-pl.col("move") * weight, "word")


def _moves_of(index: Index, encoder: StreamEncoder, quota: Quota, words: Integers) -> Floats:
    """A job."""
    listing = index.listed(words)
    runs = listing.runs(quota)
    vectors, counts = encoder.encode(runs.positions), runs.tally(listing.periods, len(words))
    cells = runs.word * listing.periods + runs.period
    members = sparse.coo_array(
        (np.ones(len(cells), np.float32), (cells, np.arange(len(cells)))), (counts.size, len(cells))
    )
    return _largest_move((members @ vectors).reshape(*counts.shape, -1).astype(float), counts)


def _largest_move(sums: Floats, counts: Integers) -> Floats:
    """Axis 0 is the word and axis 1 the period. No use meets itself, or rare words would seem to move most."""
    before, early = sums.cumsum(1)[:, :-1], counts.cumsum(1)[:, :-1]
    after, late = sums.sum(1, keepdims=True) - before, counts.sum(1, keepdims=True) - early
    testable = np.minimum(early, late) >= FEWEST_IN_A_SENSE
    early, late = early.clip(2), late.clip(2)
    within = sum((np.vecdot(s, s) - n) / (n * (n - 1)) for s, n in ((before, early), (after, late)))
    move = within - 2 * np.vecdot(before, after) / (early * late) - _NOISE * (1 / early + 1 / late)
    return np.asarray(np.where(testable, move, 0).max(1))
