"""A `review` sheet that a reader has filled in."""

import re
from os import PathLike

import polars as pl

from wordtide.errors import InputError
from wordtide.read.cells import as_text
from wordtide.read.tables.reading import read_table
from wordtide.read.tables.word_lists import one_source

_HEADINGS = ("word",), ("verdict", "judged"), ("comment", "note")
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def read_verdicts(path: str | PathLike[str]) -> list[tuple[str, str | None, str | None]]:
    """The word, verdict and comment of each row in which something was written."""
    source = one_source(str(path))
    columns = {column.name.strip().lower(): column for column in read_table(source)}
    words, verdicts, comments = (
        next((_cells(columns[name]) for name in names if name in columns), None) for names in _HEADINGS
    )
    if words is None or verdicts is None:
        raise InputError(
            f'{source.name} needs the columns "word" and "verdict", and has: {", ".join(columns)}. '
            "Keep the headings that `wordtide review` wrote."
        )
    rows = zip(words, verdicts, comments or [None] * len(words), strict=True)
    filled = [(word, verdict, comment) for word, verdict, comment in rows if word and (verdict or comment)]
    if not filled:
        raise InputError(f'{source.name} holds no verdict. Fill in its column "verdict", and save it first.')
    return filled


def _cells(column: pl.Series) -> list[str | None]:
    return [_FORMULA_GUARD.sub("", (as_text(cell) or "").strip()) or None for cell in column]
