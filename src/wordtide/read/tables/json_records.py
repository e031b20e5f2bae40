"""JSON Lines, a JSON list of records, or one object that holds the records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

import polars as pl

from wordtide.errors import InputError
from wordtide.read.cells import flatten, frame_of
from wordtide.read.columns import TEXT_COLUMNS, column_key, is_known_column
from wordtide.read.decoding import as_ascii
from wordtide.read.tables.parts import take

# What may stand between records: remarks, and the brackets and commas of a list around them.
_GAP = re.compile(r"(?:[\s,\]\ufeff]|\[(?=\s*\{)|(?:#|//|```).*)*")
_LONGEST_WORD = 32
"""Of numbers, escapes and keywords. A fault as near the end of what has been read may be only a cut."""


def is_json(start: bytes, name: str) -> bool:
    return bool(
        re.match(rb'(\[\s*)?\{\s*["}]', as_ascii(start)) or re.search(r"(?i)\.(jsonl?|ndjson)\b", name)
    )


def parts(text: TextIO, name: str, size: int) -> Iterator[pl.DataFrame]:
    values = _values(text, name, size)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict):
        first = _unwrapped(first[0])
    rows = (_row(value, name) for value in chain(first, values))
    columns: list[str] = []
    while part := take(rows, size, lambda row: sum(len(cell or "") + 20 for cell in row.values())):
        frame = frame_of(part, columns)
        columns = frame.columns
        yield frame


def _values(stream: TextIO, name: str, size: int) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    text, place, lines, is_list = "", 0, 0, False
    # A value that is longer than a part doubles what is read, so that it is not parsed too often.
    while more := stream.read(max(size, len(text) - place)) + stream.readline(size):
        is_list = is_list if text else bool(re.match(r"\s*\[\s*\{", more))
        lines += text.count("\n", 0, place)
        text, place, fault = text[place:] + more, 0, None
        try:
            while (gap := _GAP.match(text, place)) and gap.end() < len(text):
                value, place = decoder.raw_decode(text, gap.end())
                yield from value if isinstance(value, list) else [value]
        except RecursionError as error:
            raise InputError(f"{name} is not valid JSON: it is nested too deeply. Flatten it.") from error
        except json.JSONDecodeError as error:
            fault = error
            if len(text) - error.pos > _LONGEST_WORD and not error.msg.startswith("Unterminated"):
                break
        except ValueError as error:
            raise InputError(
                f"{name} holds a number of thousands of digits. Put it in quotation marks."
            ) from error
    if text and fault:
        raise InputError(
            f"{name} is not valid JSON ({fault.msg}: line {lines + fault.lineno:,}, column {fault.colno:,}). "
            "Mend or remove that line."
        )
    if is_list and "]" not in text[place:]:
        raise InputError(f"{name} is cut short: its list of records does not end. Fetch or save it again.")


def _row(value: object, name: str) -> dict[str, str | None]:
    if not isinstance(value, dict | str):
        raise InputError(f'{name} does not hold records. Write each like {{"text": "...", "year": 1850}}.')
    return flatten(value if isinstance(value, dict) else {"text": value})


def _unwrapped(whole: dict[str, Any]) -> list[Any]:
    """The records in a lone object: {"documents": [...]}, columns by name, records by id, or itself."""
    values = list(whole.values())
    names_columns = any(map(is_known_column, whole))
    if values and all(isinstance(value, dict) for value in values):
        if not names_columns:
            return [{"id": key, **value} for key, value in whole.items()]
        keys = dict.fromkeys(key for value in values for key in value)
        return [{column: cells.get(key) for column, cells in whole.items()} for key in keys]
    if names_columns and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    has_text = any(column_key(key) in TEXT_COLUMNS and isinstance(v, str) for key, v in whole.items())
    return lists[0] if len(lists) == 1 and not has_text else [whole]
