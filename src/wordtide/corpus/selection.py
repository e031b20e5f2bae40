"""Selections: `1980-1999`, `1946-`, `1990s`, `200BC-1BC`, `all`, `party=Democratic`, joined by commas."""

import re
import unicodedata

import polars as pl

from wordtide.errors import SettingError

_YEAR = r"(?:AD ?)?(\d{1,4})(s)? ?(BCE?|AD|CE)?"
_SPAN = re.compile(rf"(?:{_YEAR})? ?([-–—]|\.\.)? ?(?:{_YEAR})?", re.IGNORECASE)
_CONDITION = re.compile(r"([^=!]+?)\s*(!?=)\s*(.*)", re.DOTALL)
_SHOWN_VALUES = 12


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
            alternatives.setdefault(None, []).append(_within(part))
    return documents.filter(True, *(pl.any_horizontal(group) for group in alternatives.values()))


def columns_named(documents: pl.DataFrame, selection: str) -> tuple[str, ...]:
    conditions = filter(None, map(_CONDITION.fullmatch, _parts(selection)))
    return tuple(find_column(documents, condition[1]) for condition in conditions)


def _parts(selection: str) -> list[str]:
    """Split at commas, except those inside a value such as `author=Austen, Jane`."""
    parts: list[str] = []
    for piece in selection.split(","):
        part = piece.strip()
        stands_alone = "=" in part or part.lower() == "all" or _SPAN.fullmatch(part)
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


def _has_value(documents: pl.DataFrame, column: str, value: str) -> pl.Expr:
    cells = pl.nth(documents.get_column_index(column)).cast(pl.String).fill_null("")
    wanted = unicodedata.normalize("NFC", value.strip("\"'")).lower()
    holds = cells.str.strip_chars().str.normalize("NFC").str.to_lowercase() == wanted
    if not documents.select(holds.any()).item():
        common = documents[column].drop_nulls().cast(pl.String).value_counts(sort=True).to_series()
        raise SettingError(
            f'No document has {column} "{value}". '
            f"The commonest values are: {'; '.join(common.head(_SHOWN_VALUES)) or 'none'}."
        )
    return holds


def _within(part: str) -> pl.Expr:
    first, last = parse_span(part)
    after = pl.col("year_from") >= first if first is not None else pl.lit(True)
    return after & (pl.col("year_to") <= last if last is not None else pl.lit(True))


def parse_span(text: str) -> tuple[int | None, int | None]:
    """The first and last year, negative for BC, and None for an open end."""
    match = _SPAN.fullmatch(text)
    if not match or not (match[1] or match[5]) or (match[5] and not match[4]):
        raise SettingError(
            f'"{text}" is not a selection. Write years (1980-1999, 1946-, 1885, 1990s, 200BC-1BC), '
            "a group (party=Democratic), all, or several of these joined by commas."
        )
    start, start_decade, start_era, dash, end, end_decade, end_era = match.groups()
    if not dash:
        end, end_decade, end_era = start, start_decade, start_era
    elif start and end and len(start) == 4 and len(end) == 2 and not (start_era or end_era):
        end = start[:2] + end
    first = min(_years(start, start_decade, start_era or end_era)) if start else None
    last = max(_years(end, end_decade, end_era)) if end else None
    if first is not None and last is not None and first > last:
        raise SettingError(f'The period "{text}" ends before it starts. Put the earlier year first.')
    return first, last


def _years(digits: str, decade: str | None, era: str | None) -> tuple[int, int]:
    sign = -1 if era and era.upper().startswith("B") else 1
    return sign * int(digits), sign * (int(digits) + (9 if decade else 0))


def span_label(first: int, last: int) -> str:
    start, end = (f"{-year}BC" if year < 0 else str(year) for year in (first, last))
    return start if first == last else f"{start}-{end}"
