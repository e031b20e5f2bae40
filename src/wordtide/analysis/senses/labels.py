"""The words that tell a sense from the others."""

import polars as pl

from wordtide.analysis.changes.kinds import FIGURES

WIDTH = 6
_WORDS = 5
_LOPSIDED = 6
_COMMON = 0.001
"""A word that makes up more of the text than this says little about meaning."""


def labels(found: pl.DataFrame, near: pl.DataFrame, vocabulary: pl.DataFrame) -> dict[int, str]:
    """Each sense's label. A word counts once for each book, so that no one author's words can lead."""
    usual = vocabulary.select("word", usual=pl.col("count") / pl.sum("count"))
    late = pl.col("row").rank("ordinal").over("sense") > pl.len().over("sense") / 2
    met = found.select("sense", "book", late=late)[near["use"]].hstack([near["word"]])
    met = met.unique(["sense", "book", "word"], keep="first")
    count, own = pl.col("len"), pl.col("len").sum().over("sense")
    elsewhere = (count.sum().over("word") - count) / (count.sum() - own + 1)
    surprise = count.sqrt() * (count / own / pl.max_horizontal("usual", elsewhere)).log()
    # A word that all but keeps to the earlier or the later half of a sense's uses would misname the other.
    passing = _LOPSIDED * pl.min_horizontal("late", count - pl.col("late")) < count
    is_number = pl.col("word").str.contains(FIGURES)
    ranked = (
        met.group_by("sense", "word")
        .agg(pl.len(), pl.sum("late"))
        .join(usual, on="word")
        .with_columns(surprise=surprise)
        .filter(pl.col("surprise") > 0)
        .sort(is_number, count < 3, passing, pl.col("usual") > _COMMON, -pl.col("surprise"), "word")
    )
    return dict(ranked.group_by("sense").agg(pl.col("word").head(_WORDS).str.join(", ")).rows())
