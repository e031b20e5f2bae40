"""A `review` sheet that a reader has filled in."""

from os import PathLike

import polars as pl

from wordtide.errors import InputError
from wordtide.read.tables.delimited import unguarded
from wordtide.read.tables.reading import read_table
from wordtide.read.tables.word_lists import one_source

_HEADINGS = ("word",), ("verdict", "judged"), ("comment", "note")


def read_verdicts(path: str | PathLike[str]) -> list[tuple[str, str | None, str | None]]:
    """The word, verdict and comment of each row in which something was written."""
    source = one_source(str(path))
    # A CSV that is saved as a workbook keeps its guards.
    table = read_table(source).select(unguarded(pl.all()))
    columns = {column.name.strip().lower(): column.to_list() for column in table}
    words, verdicts, comments = (
        next((columns[name] for name in names if name in columns), None) for names in _HEADINGS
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
