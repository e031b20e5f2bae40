"""Values of any type as the text of a cell."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from wordtide.read.columns import TEXT_COLUMNS, column_key
from wordtide.read.decoding import decode

MISSING = frozenset(
    ("NA", "NaN", "nan", "<NA>", "NULL", "null", "N/A", "#N/A", "\\N", "[deleted]", "[removed]")
)
"""What R, pandas, databases, spreadsheets and Reddit write for a text, date or person that is not there."""


def as_text(value: object) -> str | None:
    """A cell of any type as it would be typed: 1912 for 1912.0, ISO dates, None for a missing value."""
    if isinstance(value, bytes):
        value = decode(value)
    if isinstance(value, str):
        try:
            value.encode("utf-32")  # The fastest way to learn that it holds no half of a character.
        except UnicodeEncodeError:
            value = value.encode(errors="replace").decode()
        return value.strip() or None
    if isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, Iterable):
        return "; ".join(filter(None, map(as_text, value))) or None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return None if text in ("None", "nan", "NaT", "<NA>") else re.sub(r"\.0+$| 00:00:00$", "", text)


def flatten(record: Mapping[Any, object]) -> dict[str, str | None]:
    """A record's fields as text. Those of a nested record join them, and tokens become running text."""
    fields: dict[str, str | None] = {}
    for key, value in record.items():
        if isinstance(value, Mapping):
            fields |= {
                f"{key}.{k}" if k in record or k in fields else str(k): as_text(v) for k, v in value.items()
            }
        elif isinstance(value, list) and column_key(str(key)) in TEXT_COLUMNS:
            parts = [text for part in value if (text := as_text(part))]
            fields[str(key)] = ("\n\n" if any(" " in part for part in parts) else " ").join(parts)
        else:
            fields[str(key)] = as_text(value)
    return fields


def frame_of(rows: Sequence[Mapping[str, str | None]], columns: Sequence[str] = ()) -> pl.DataFrame:
    """Flattened records as a table, which has these columns even if no record does."""
    names = dict.fromkeys([*columns, *(key for row in rows for key in row)])
    return pl.DataFrame([pl.Series(name, [row.get(name) for row in rows], pl.String) for name in names])
