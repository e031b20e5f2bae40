"""Selections: `1980-1999`, `1946-`, `1990s`, `2022Q4`, `all`, `party=Democratic`, joined by commas."""

import re
import unicodedata

import polars as pl

from wordtide.corpus.spans import (
    PRECISIONS,
    Precision,
    Span,
    is_span,
    iso,
    may_be_a_month,
    parse_span,
    year_of,
)
from wordtide.errors import SettingError

DECADE = "decade"
_CONDITION = re.compile(r"([^=!]+?)\s*(!?=)\s*(.*)", re.DOTALL)
_SHOWN_VALUES = 12
_UNITS = {"Y": "year", "M": "month", "D": "day"}


def select(documents: pl.DataFrame, selection: str) -> pl.DataFrame:
    """Parts on different columns must all hold; of several spans, or values of one column, any may."""
    alternatives: dict[object, list[pl.Expr]] = {}
    for part in _parts(selection):
        if condition := _CONDITION.fullmatch(part):
            name, sign, value = condition.groups()
            column = find_column(documents, name)
            holds = _has_value(documents, column, value)
            alternatives.setdefault(column if sign == "=" else part, []).append(
                holds if sign == "=" else ~holds
            )
        elif part.lower() != "all":
            alternatives.setdefault(None, []).append(_within(documents, part))
    return documents.filter(True, *(pl.any_horizontal(group) for group in alternatives.values()))


def columns_named(documents: pl.DataFrame, selection: str) -> tuple[str, ...]:
    conditions = filter(None, map(_CONDITION.fullmatch, _parts(selection)))
    return tuple(find_column(documents, condition[1]) for condition in conditions)


def _parts(selection: str) -> list[str]:
    """Split at commas, except those inside a value such as `author=Austen, Jane`."""
    parts: list[str] = []
    for piece in selection.split(","):
        part = piece.strip()
        stands_alone = "=" in part or part.lower() == "all" or is_span(part)
        if parts and "=" in parts[-1] and not stands_alone:
            parts[-1] += "," + piece.rstrip()
        else:
            parts.append(part)
    return parts


def find_column(documents: pl.DataFrame, name: str) -> str:
    columns = [column for column in documents.columns if not column.startswith("__")]
    for column in sorted(columns, key=lambda column: column != name):
        if column.lower() == name.lower():
            return column
    raise SettingError(f'The documents have no column "{name}". They have: {", ".join(columns)}.')


def grouping(documents: pl.DataFrame, name: str) -> pl.Expr:
    """The values of a column under its own name, or else each document's decade."""
    if name.lower() == DECADE and DECADE not in map(str.lower, documents.columns):
        return pl.format("{}s", pl.col("year") // 10 * 10).alias(DECADE)
    column = find_column(documents, name)
    return pl.nth(documents.get_column_index(column)).alias(column)


def comparable(cells: pl.Expr) -> pl.Expr:
    """A column's values, regardless of case and of spaces around them."""
    return cells.cast(pl.String).fill_null("").str.strip_chars().str.normalize("NFC").str.to_lowercase()


def _has_value(documents: pl.DataFrame, column: str, value: str) -> pl.Expr:
    cells = pl.nth(documents.get_column_index(column))
    holds = comparable(cells) == unicodedata.normalize("NFC", value.strip("\"'")).lower()
    if not documents.select(holds.any()).item():
        common = documents[column].drop_nulls().cast(pl.String).value_counts(sort=True).to_series()
        raise SettingError(
            f'No document has {column} "{value}". '
            f"The commonest values are: {'; '.join(common.head(_SHOWN_VALUES)) or 'none'}."
        )
    return holds


def _within(documents: pl.DataFrame, part: str) -> pl.Expr:
    first, last = span = parse_span(part)
    require_precision(documents, span.precision, f'"{part}"')
    inside = pl.lit(True)
    # Within one year, ISO dates sort as text. A tilde puts a year or a month after all its days.
    if first is not None:
        unit, year = Span(first, None).precision, pl.col("year_from")
        later = pl.lit(True) if unit == "Y" else pl.col("date_from") >= iso(first, unit)
        inside &= (year > year_of(first)) | ((year == year_of(first)) & later)
    if last is not None:
        unit, year = Span(None, last).precision, pl.col("year_to")
        earlier = pl.lit(True) if unit == "Y" else pl.col("date_to") + "~" <= iso(last, unit) + "~"
        inside &= (year < year_of(last)) | ((year == year_of(last)) & earlier)
    return inside


def precision_of(documents: pl.DataFrame) -> Precision:
    """That of the most finely dated document."""
    length = pl.col("date_from", "date_to").str.len_bytes().max()
    longest = documents.select(pl.max_horizontal(length)).item() or 0
    return "D" if longest >= len("1850-03-02") else "M" if longest >= len("1850-03") else "Y"


def require_precision(documents: pl.DataFrame, needed: Precision, asked: str) -> None:
    if needed == "Y" or not documents["year"].count():
        return
    known = precision_of(documents)
    if PRECISIONS.index(known) < PRECISIONS.index(needed):
        longer = "years, as in 1999-2001" if known == "Y" else "months, as in 2022-10..2023-01"
        raise SettingError(
            f"{asked} needs texts dated to the {_UNITS[needed]}, and these are dated only by {_UNITS[known]}. "
            f"Choose whole {longer}, or give fuller dates with add --metadata TABLE or --date-column."
        )


def remarks(documents: pl.DataFrame, selection: str) -> list[str]:
    """Notes on a selection that may not mean what its writer thinks."""
    return [
        f'"{part}" means the years {part[:4]} to {part[:2]}{part[5:]}. For the month, write {part}..{part}.'
        for part in _parts(selection)
        if may_be_a_month(part) and precision_of(documents) != "Y"
    ]


def span_of(selection: str) -> Span | None:
    """The time that a selection names, if that is one span and there is nothing else to it."""
    try:
        return parse_span(selection)
    except SettingError:
        return None
