"""The words that keep a word company in each period, by logDice (Rychlý 2008), and which rose or fell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from wordtide.analysis.words.cells import Cells
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts
from wordtide.corpus.windows import Window, count_in, count_near
from wordtide.errors import SettingError
from wordtide.facts import Answer, Collocation, Grouping, Note
from wordtide.settings import LEVEL
from wordtide.statistics.method import METHOD
from wordtide.statistics.rates import rates, trends
from wordtide.statistics.twosample import false_discovery

_HIGHEST = 14
"""The logDice of two words that never occur apart."""
_FEWEST_UNITS = 5
"""A collocate with fewer can pass no test, and would only add to the number of tests."""
_MOST_NAMED = 8
_MOST_NOTES = 6
_SERIES = ["word", "group"]
_TRENDS = {"id": pl.Int64, "sign": pl.Float64, "q": pl.Float64}
_COLUMNS = ("word", "period", "group", "collocate", "count", "log_dice", "low", "high", "trend", "q")


@dataclass(frozen=True, kw_only=True)
class Listing:
    top: int
    min_count: int
    changed: bool
    """List those that rose or fell, in every period, instead of each period's strongest."""


def collocates(
    texts: Texts,
    words: list[str],
    periods: Sequence[Period],
    window: Window,
    listing: Listing,
    *,
    by: str | None,
    unit: str | None,
) -> Answer:
    has_order = len(periods) == 2 or (len(periods) > 2 and not any(period.is_group for period in periods))
    if listing.changed and not has_order:
        raise SettingError(
            "--changed compares two selections, or a series of periods. Name them with --periods."
        )
    cells = Cells(texts, periods, by, unit)
    uses, near, totals = _counted(texts, words, cells, window)
    scored = _scored(texts, cells, uses, near, totals)
    tested = _tested(cells, uses, near) if has_order else {}
    moves = _moves(scored, tested, len(periods))
    if listing.changed:
        moved = moves.drop_nulls("trend").filter(pl.int_range(pl.len()).over(*_SERIES, "trend") < listing.top)
        shown = moved.select(*_SERIES, "id", "collocate").join(
            cells.table, on="group", maintain_order="left_right"
        )
    else:
        shown = scored.filter(pl.col("count") >= listing.min_count).sort(
            pl.col("word").cast(pl.Enum(words)), "cell", -pl.col("dice"), "collocate"
        )
        shown = shown.filter(pl.int_range(pl.len()).over("word", "cell") < listing.top)
    shown = shown.select(*_SERIES, "period", "cell", "id", "collocate")
    for more, keys in (
        (scored.select("word", "cell", "id", "count"), ["word", "cell", "id"]),
        (_log_dice(texts, cells, shown, uses, near), ["word", "cell", "id"]),
        (moves.drop("collocate"), [*_SERIES, "id"]),
    ):
        shown = shown.join(more, on=keys, how="left", maintain_order="left")
    table = shown.with_columns(pl.col("count").fill_null(0)).select(_COLUMNS)
    notes: list[Note] = [Collocation(window=window.width, side=window.side), *cells.notes]
    if not listing.changed:
        notes += _absences(table, words, periods, listing)
    if has_order:
        notes += _verdicts(moves, words, listing)
        if moves["trend"].count() and any(period.is_group for period in periods):
            first, second = (period.label for period in periods)
            notes.append(f"Rose means a closer tie in {second}, and fell a closer tie in {first}.")
    if by is None:
        return Answer(table.drop("group"), notes)
    return Answer(table, [Grouping(column=cells.column), *notes])


def _counted(
    texts: Texts, words: list[str], cells: Cells, window: Window
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The words' uses, and the words near them, by word, cell, cluster and `skipped`; and each cell's `total`s."""
    found = texts.corpus.marks.of(texts.uses(words), texts.documents)
    keys = ["word", "cell", "cluster", "skipped"]
    placed = cells.place(found)
    batches = (
        placed.group_by(keys, maintain_order=True).len("count").with_columns(batch=pl.int_range(pl.len()))
    )
    placed = placed.join(batches.drop("count"), on=keys, maintain_order="left")
    near, totals = count_near(texts, placed, window, cells.members.select("cell", "row"))
    return batches, batches.drop("count").join(near, on="batch"), totals


def _scored(
    texts: Texts, cells: Cells, uses: pl.DataFrame, near: pl.DataFrame, totals: pl.DataFrame
) -> pl.DataFrame:
    """Every collocate of each word in each cell, with its `count` and Dice's coefficient."""
    scored = (
        near.group_by("word", "cell", "id")
        .agg(pl.sum("count"))
        .join(uses.group_by("word", "cell").agg(uses=pl.sum("count")), on=["word", "cell"])
        .join(totals, on=["cell", "id"])
        .join(cells.table, on="cell")
    )
    return scored.with_columns(
        collocate=texts.corpus.vocabulary(texts.plan.wording)["word"].gather(scored["id"]),
        dice=2 * pl.col("count") / (pl.col("uses") + pl.col("total")),
    )


def _tested(cells: Cells, uses: pl.DataFrame, near: pl.DataFrame) -> dict[tuple[str, str], pl.DataFrame]:
    """For each word and group, the collocates that can be tested. A repeated passage counts once."""
    clusters = cells.clusters.join(cells.table, on="cell").select("cluster", "unit", "group", "place")
    uses, near = (rows.filter(~pl.col("skipped")).join(clusters, on="cluster") for rows in (uses, near))
    tested = {}
    own_uses = uses.sort("cluster").partition_by(_SERIES, as_dict=True)
    for (word, group), pairs in near.partition_by(_SERIES, as_dict=True).items():
        own = own_uses[word, group]
        if (own["place"].unique_counts() >= METHOD.fewest_units).sum() < 2:
            continue
        pairs = pairs.filter(pl.col("unit").n_unique().over("id") >= _FEWEST_UNITS)
        ids, columns = np.unique(pairs["id"], return_inverse=True)
        rows = own["cluster"].to_numpy().searchsorted(pairs["cluster"])
        counts = sparse.csr_array((pairs["count"].to_numpy(), (rows, columns)), (len(own), len(ids)))
        signs, p = trends(counts, *(own[name].to_numpy() for name in ("count", "place", "unit")))
        tested[word, group] = pl.DataFrame([ids, signs, false_discovery(p)], _TRENDS, orient="col")
    return tested


def _moves(scored: pl.DataFrame, tested: dict[tuple[str, str], pl.DataFrame], periods: int) -> pl.DataFrame:
    """Each tested collocate's `trend` and `q`. Those whose Dice moved furthest their way come first."""
    empty = pl.DataFrame(schema=_TRENDS)
    found = pl.concat(
        rows.with_columns(word=pl.lit(word), group=pl.lit(group))
        for (word, group), rows in ({("", ""): empty} | tested).items()
    )
    slope = (pl.col("dice") * (pl.col("place") - (periods - 1) / 2)).sum().round(12)
    slopes = scored.group_by(*_SERIES, "id", "collocate").agg(slope=slope)
    moves = found.join(slopes, on=[*_SERIES, "id"])
    direction = pl.when(pl.col("sign") > 0).then(pl.lit("rose")).otherwise(pl.lit("fell"))
    moves = moves.sort(*_SERIES, -pl.col("sign"), -pl.col("sign") * pl.col("slope"), "collocate")
    return moves.select(*_SERIES, "id", "collocate", "q", trend=pl.when(pl.col("q") <= LEVEL).then(direction))


def _log_dice(
    texts: Texts, cells: Cells, shown: pl.DataFrame, uses: pl.DataFrame, near: pl.DataFrame
) -> pl.DataFrame:
    """The shown collocates' `log_dice`, `low` and `high`. Each is null where its count would be nought."""
    pairs = shown.group_by("word", "id", "collocate").agg("cell")
    names = pairs["collocate"].unique().to_list()
    theirs = count_in(texts, names, cells.stretches)
    own = {word: cells.by_cluster(rows) for (word,), rows in uses.partition_by("word", as_dict=True).items()}
    together = near.join(pairs, on=["word", "id"], how="semi").partition_by("word", "id", as_dict=True)
    rows = []
    for word, number, collocate, places in pairs.rows():
        both, either = (
            cells.by_cluster(together[word, number]),
            own[word] + cells.by_cluster(cells.stretches.with_columns(count=theirs[collocate])),
        )
        found = rates(both, either, cells.clusters["cell"].to_numpy(), len(cells.table))
        rows += [(word, cell, number, *(2 * column[cell] for column in found)) for cell in places]
    figures = dict.fromkeys(("log_dice", "low", "high"), pl.Float64)
    table = pl.DataFrame(rows, {"word": pl.String, "cell": pl.Int64, "id": pl.Int64} | figures, orient="row")
    logs = _HIGHEST + pl.col(*figures).log(2)
    table = table.with_columns(pl.when(logs.is_finite()).then(logs).name.keep())
    return table.with_columns(pl.col("high").clip(upper_bound=pl.max_horizontal("log_dice", _HIGHEST)))


def _absences(
    table: pl.DataFrame, words: list[str], periods: Sequence[Period], listing: Listing
) -> list[str]:
    listed = set(table.select("word", "period").rows())
    return [
        f'"{word}" has no collocate in {", ".join(labels)} that reaches --min-count {listing.min_count}.'
        for word in words
        if (labels := [period.label for period in periods if (word, period.label) not in listed])
    ]


def _verdicts(moves: pl.DataFrame, words: list[str], listing: Listing) -> list[str]:
    notes = []
    for own in moves.partition_by(_SERIES)[:_MOST_NOTES]:
        word, group = own.select(_SERIES).row(0)
        parts = []
        for trend in ("rose", "fell"):
            names = own.filter(trend=trend)["collocate"]
            named = ", ".join(names.head(_MOST_NAMED)) + (", ..." if len(names) > _MOST_NAMED else "")
            parts.append(f"{len(names):,} {trend} ({named})" if len(names) else f"none {trend}")
        subject = f'"{word}" in {group}' if group else f'"{word}"'
        noun = "collocate" if len(own) == 1 else "collocates"
        notes.append(
            f"Of {len(own):,} {noun} of {subject} tested at a false discovery rate of {LEVEL:.0%}, "
            f"{' and '.join(parts)}."
        )
    if untested := [word for word in words if word not in moves["word"]]:
        notes.append(
            f"Too few units use these in two periods to test what rose or fell: {', '.join(untested)}."
        )
    if moves["trend"].count() and not listing.changed:
        notes.append(
            "--changed lists those that rose or fell, and `wordtide examples` with --near quotes them."
        )
    return notes
