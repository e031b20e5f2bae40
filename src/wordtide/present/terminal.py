"""A table as aligned text. Long cells go on lines of their own beneath their row."""

import re
import shutil
import textwrap
from collections.abc import Sequence

import polars as pl

from wordtide.facts import HEAD, Note, Scope, fact_in
from wordtide.present.outline import headings

_LONGEST_IN_A_COLUMN = 44
_DETAILS = ("units_from", "units_to")
_PIECES_OF_A_SENTENCE = ("left", "match", "right", "citation", "sentence_number")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def year(value: int | None) -> str:
    """A year as a source is cited, where tables have a negative number for BC."""
    return "" if value is None else f"{-value} BC" if value < 0 else str(value)


def cell(value: object) -> str:
    """A value as people read it, on one line and with nothing that could steer a terminal."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if abs(value) >= 100:
            return f"{value:.1f}"
        return f"{value:.0e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    return _CONTROLS.sub(" ", str(value))


def brief(table: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that are there for programs."""
    if {"sentence", "year", "date"} <= {*table.columns}:
        table = table.drop("date" if table["date"].equals(table["year"].cast(pl.String)) else "year")
    return table.drop(_PIECES_OF_A_SENTENCE if "sentence" in table else _DETAILS, strict=False)


def _heads(table: pl.DataFrame, notes: Sequence[Note]) -> dict[int, str]:
    """In a ranking whose rows are grouped under heads, the heading before each group's first row."""
    if not {"word", "kind", "why", "because"} <= set(table.columns):
        return {}
    starts = (
        table.select(HEAD).with_row_index("row").filter(pl.col("head").ne_missing(pl.col("head").shift()))
    )
    named = headings(fact_in(notes, Scope))
    return {row: named[head] for row, head in starts.rows()} if starts["head"].is_unique().all() else {}


def as_text(table: pl.DataFrame, notes: Sequence[Note] = (), *, whole: bool = False) -> str:
    if table.is_empty():
        return ""
    heads = _heads(table, notes)
    table, width = table if whole else brief(table), shutil.get_terminal_size((110, 24)).columns
    cells = {column.name: [cell(value) for value in column] for column in table if column.count()}
    widths = {name: max(len(name), *map(len, column)) for name, column in cells.items()}
    beneath = [name for name in list(cells)[1:] if widths[name] > _LONGEST_IN_A_COLUMN or name == "because"]
    align = {
        name: str.rjust if table[name].dtype.is_numeric() else str.ljust
        for name in cells
        if name not in beneath
    }
    lines = ["  ".join(pad(cell(name), widths[name]) for name, pad in align.items()).rstrip()]
    for row in range(len(table)):
        if row in heads:
            lines += ["", heads[row]]
        lines.append("  ".join(pad(cells[name][row], widths[name]) for name, pad in align.items()).rstrip())
        for name in beneath:
            if cells[name][row]:
                lines += textwrap.wrap(
                    f"{cell(name)}: {cells[name][row]}",
                    width,
                    initial_indent="    ",
                    subsequent_indent="      ",
                )
    return "\n".join(lines) + "\n"
