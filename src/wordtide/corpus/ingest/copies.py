"""Which documents of a study are copies of others."""

from pathlib import Path

import polars as pl

from wordtide.clean.duplicates import MIN_NEAR_TOKENS, MIN_TOKENS, find_duplicates, stacked
from wordtide.corpus.segment import Segment
from wordtide.files import digest


def without_duplicates(
    folder: Path, documents: pl.DataFrame, signatures: pl.Series, unwanted: list[str]
) -> pl.DataFrame:
    """Give all but the earliest copy the verdict `duplicate`. A text that the user set aside stands for none."""
    texts = (
        documents.select(
            "id", "year", "verdict", "tokens", "__segment", "__first", "__end", signature=signatures
        )
        .with_row_index("row")
        .filter(pl.col("verdict") == "sound", pl.col("tokens") >= MIN_TOKENS, ~pl.col("id").is_in(unwanted))
        .sort("year", "id", nulls_last=True)
    )
    if texts.is_empty():
        return documents
    texts = texts.with_columns(wording=_wordings(folder, texts))
    texts = texts.with_columns(original=pl.first("id").over("wording"))
    long = texts.filter(pl.col("id") == pl.col("original"), pl.col("tokens") >= MIN_NEAR_TOKENS)
    near = find_duplicates(stacked(long["signature"]), long["tokens"].to_numpy())
    nearly = pl.col("original").replace(long["id"].filter(near >= 0), long["id"].gather(near[near >= 0]))
    copies = texts.with_columns(nearly).filter(pl.col("id") != pl.col("original")).sort("row")
    reasons = 'It repeats "' + copies["original"] + '", which is counted instead.'
    return documents.with_columns(
        documents["verdict"].clone().scatter(copies["row"], "duplicate"),
        documents["reason"].clone().scatter(copies["row"], reasons),
    )


def _wordings(folder: Path, texts: pl.DataFrame) -> pl.Series:
    """A key that only texts of the very same words share. Only those with equal signatures need be read."""
    keys = texts["id"].to_list()
    alike = texts.with_row_index("place").filter(pl.col("signature").is_duplicated())
    for (name,), group in alike.group_by("__segment"):
        hashes = Segment(folder / "segments" / name).sentence_hashes
        for place, first, end in group.select("place", "__first", "__end").rows():
            keys[place] = digest(hashes[first:end].tobytes())
    return pl.Series(keys)
