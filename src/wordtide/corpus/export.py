"""Writing the cleaned corpus out as plain text files and a metadata table."""

import re
from pathlib import Path

import polars as pl

from wordtide.corpus.corpus import Corpus
from wordtide.errors import InputError
from wordtide.files import atomic, write_csv
from wordtide.progress import task

_LONGEST_NAME = 100
_DESCRIBE_READING = ("status", "reason", "verdict", "year_from", "year_to", "year", "date_from", "date_to")


def export_texts(corpus: Corpus, documents: pl.DataFrame, folder: Path) -> None:
    """A file for each document, and a table that `add` reads back."""
    if folder.exists() and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise InputError(
            f'"{folder}" already holds something, which would be overwritten. Name a new or empty folder.'
        )
    names = _file_names(documents["id"].to_list())
    first, last = (
        pl.when(pl.col(year) < 0)
        .then(pl.format("{} BC", -pl.col(year)))
        .otherwise(pl.col(year).cast(pl.String))
        for year in ("year_from", "year_to")
    )
    table = documents.select(
        "id",
        pl.Series("file", names, pl.String),
        pl.when(first == last).then(first).otherwise(first + "-" + last).alias("year"),
        pl.exclude("id", "file", "^__.*$", *_DESCRIBE_READING),
    )
    has_month = pl.any_horizontal(pl.col("date_from", "date_to").str.contains(r"\d-"))
    if documents.select(has_month.any()).item():
        table = table.hstack(documents.select(pl.when(has_month).then(pl.col("date_from", "date_to"))))
    # The folder itself stays as it is, since it may be a link, a mounted disk or open in another program.
    with atomic(folder.resolve() / "texts") as texts, task("Writing", len(documents)) as advance:
        texts.mkdir()
        for document, name in zip(documents.iter_rows(named=True), names, strict=True):
            (texts / name).write_bytes(corpus.text(document).encode())
            advance(1)
        write_csv(table, folder / "metadata.csv")


def _file_names(ids: list[str]) -> list[str]:
    """Names that are safe on any system, and distinct even where case is ignored."""
    names, taken = [], set()
    for number, name in enumerate(ids, 1):
        safe = re.sub(r"[^\w\-+ ]", "_", name)[:_LONGEST_NAME].strip()
        if safe.lower() in taken or re.fullmatch(r"|con|prn|aux|nul|com\d|lpt\d", safe.lower()):
            safe = f"{safe}.{number}"
        taken.add(safe.lower())
        names.append(f"{safe}.txt")
    return names
