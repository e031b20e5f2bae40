"""What a corpus can and cannot show: splits with no change in them, and changes that are planted."""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import special

from wordtide.analysis.changes.scan import scan
from wordtide.analysis.changes.series import Series
from wordtide.analysis.units import FEWEST_UNITS
from wordtide.corpus.paging import blocks
from wordtide.embed.vectors import Vectors
from wordtide.evaluate.planting import draw_pairs, plant
from wordtide.facts import Answer
from wordtide.jobs.sharing import Mapper
from wordtide.progress import listener, task
from wordtide.statistics.arrays import Integers
from wordtide.statistics.text import Families
from wordtide.statistics.units import Units

BANDS = (10, 30, 100, 300, 1000, 3000)
"""Changes are planted in words whose uses lie between two of these."""
PLANTINGS = 3
MOST_PAIRS = 15
TOKEN_BUDGET = 100_000_000
"""Large corpora get fewer splits, so that the tokens read stay near this."""


def check(
    series: Series,
    vectors: Vectors,
    *,
    families: Families | None = None,
    splits: int | None = None,
    mapper: Mapper = map,
) -> Answer:
    """A row for the no-change splits, one for each band of planted words, and what they mean in plain words.

    The columns are trial, uses_from, uses_to, tried, found and share. A long series is cut in the middle.
    """
    sides = (series.periods >= len(series.labels) // 2).astype(np.int64)
    series = replace(series, periods=sides, labels=["from", "to"])
    rng, stream, units = np.random.default_rng(series.seed), series.stream, series.units()
    series = replace(series, fixed_units=units)
    splits = splits or int(np.clip(TOKEN_BUDGET // max(1, len(stream.ids)), 10, 40))
    # Progress is shown for the whole, not for each scan.
    quiet = copy_context()
    quiet.run(listener.set, lambda _: None)

    with task("Checking", splits + PLANTINGS + 1) as advance:

        def changed(trial: Series) -> list[str]:
            table, _ = quiet.run(scan, trial, vectors, families=families, only_findings=True, mapper=mapper)
            advance(1)
            return table.filter("changed")["word"].to_list()

        dealt = (random_split(series.documents, units, sides, rng) for _ in range(splits))
        alarms = sum(bool(changed(replace(series, periods=halves))) for halves in dealt)
        planted = _planted(series, changed, rng)
    schema = {"trial": pl.String} | dict.fromkeys(["uses_from", "uses_to", "tried", "found"], pl.Int64)
    table = pl.DataFrame([("no change", None, None, splits, alarms), *planted], schema, orient="row")
    table = table.with_columns(share=pl.col("found") / pl.col("tried"))
    return Answer(
        table, [units.note, _false_alarms(alarms, splits, units), _power(table.filter(trial="planted"))]
    )


def _planted(
    series: Series, changed: Callable[[Series], list[str]], rng: np.random.Generator
) -> list[tuple[str, int, int, int, int]]:
    stream, sides = series.stream, series.periods
    # A donor needs uses on the later side to give, and a receiver some on the earlier side to differ from.
    later = np.zeros(len(stream.words))
    for block in blocks(stream.ids):
        is_later = np.repeat(sides, np.diff(series.bounds.clip(block.start, block.stop)))
        later += np.bincount(stream.ids[block], is_later, len(later))
    fair = later.sum() / len(stream.ids)
    eligible = (later >= fair * stream.counts / 2) & (stream.counts - later >= (1 - fair) * stream.counts / 2)
    eligible &= ~pl.Series(stream.words).is_in(changed(series)).to_numpy()
    bands = [eligible & (stream.counts >= low) & (stream.counts < high) for low, high in pairwise(BANDS)]
    tried, found = np.zeros((2, len(bands)), np.int64)
    for _ in range(PLANTINGS):
        # Few enough that the planted words do not become the drift.
        pairs = [draw_pairs(stream, band, min(MOST_PAIRS, 1 + int(band.sum()) // 40), rng) for band in bands]
        flagged = set(changed(replace(series, stream=plant(stream, np.concatenate(pairs), sides).stream)))
        tried += [len(band) for band in pairs]
        found += [sum(stream.words[word] in flagged for word in band[:, 0]) for band in pairs]
    return [
        ("planted", low, high - 1, int(n), int(hits))
        for (low, high), n, hits in zip(pairwise(BANDS), tried, found, strict=True)
        if n
    ]


def random_split(
    documents: pl.DataFrame, units: Units, sides: NDArray[np.integer], rng: np.random.Generator
) -> Integers:
    """Deal whole units (documents, where the unit is a block) into two sides as lopsided as `sides`."""
    holds_text = documents["tokens"].to_numpy() > 0
    live = np.unique(units.of_document[holds_text])
    before, after = (len(np.unique(units.of_document[holds_text & (sides == side)])) for side in (0, 1))
    fewest = min(FEWEST_UNITS, len(live) // 2)
    size = np.clip(round(len(live) * after / (before + after)), fewest, len(live) - fewest)
    return np.isin(units.of_document, rng.choice(live, size, replace=False)).astype(np.int64)


def _false_alarms(alarms: int, splits: int, units: Units) -> str:
    fact = f"Of {splits} random splits, which hold no change to find, {alarms} raised a false alarm."
    if not units.note.is_independent:
        return f"{fact} That certifies nothing: units that resemble each other land on both sides of a random split."
    if splits < 10:
        return f"{fact} So few splits say little: use 20 or more."
    if special.bdtrc(alarms - 1, splits, 0.05) >= 0.05:
        return f"{fact} That fits the promise of at most 1 in 20."
    return (
        f"{fact} That is more than the promised 1 in 20, so treat findings as leads only. "
        "The usual causes are too few documents, and units that share an author or a text."
    )


def _power(planted: pl.DataFrame) -> str:
    if planted.is_empty():
        return "No change could be planted: too few words are common on both sides. Add text."
    how = "Words were given a second meaning, about as common as their own, on the later side."
    from_here_up = pl.col("found").cum_sum(reverse=True) / pl.col("tried").cum_sum(reverse=True)
    shown = planted.filter(pl.col("share") >= 0.5, from_here_up >= 0.5)
    if shown.is_empty():
        return (
            f"{how} Only {planted['found'].sum()} of {planted['tried'].sum()} were found, and no frequency "
            "makes it likely. Here a word that is not marked as changed may well have changed."
        )
    band = shown.row(0, named=True)
    return (
        f"{how} A word needs about {band['uses_from']:,} to {band['uses_to']:,} uses for such a change to "
        f"show more often than not ({band['found']} of {band['tried']} found). "
        "For rarer words, no finding means little."
    )
