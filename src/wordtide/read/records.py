"""Rows of a table, or items of any iterable, as documents."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import polars as pl

from wordtide.errors import InputError
from wordtide.read.cells import MISSING, as_text, flatten
from wordtide.read.columns import ID_COLUMNS, TEXT_COLUMNS, column_key, columns_named, date_columns
from wordtide.read.dates import parse_date
from wordtide.read.document import Document
from wordtide.read.sources import EXTENSIONS

PROSE_WORDS = 30
"""A column that averages this many words is taken for prose."""


def text_column(frame: pl.DataFrame, given: str | None = None) -> str | None:
    """The column that holds the texts, or None for a table of metadata."""
    if given is not None:
        return _column(frame.columns, given)
    sample = frame.gather_every(max(1, frame.height // 1000))
    named = [name for name in columns_named(frame.columns, TEXT_COLUMNS) if not _lists_files(sample[name])]
    if named and column_key(named[0]) == "text":
        return named[0]
    words = {column.name: _mean_words(column) for column in sample}
    # "content" or "speech" may just as well hold a label or a number.
    if wordy := [name for name in named if words[name] >= 2]:
        return max(wordy, key=lambda name: words[name])
    if prose := [name for name in words if words[name] >= PROSE_WORDS]:
        raise InputError(
            f'This table has no column called "text", but "{prose[0]}" holds prose. If those are the texts, '
            f'add --text-column "{prose[0]}". If the table describes other files, give it with --metadata.'
        )
    return None


def documents_from(
    data: Any, *, text: str | None = None, date: str | None = None, needs_date: bool = True
) -> Iterator[Document]:
    """Documents from a Polars or pandas frame, or an iterable of documents, dicts, texts or (text, date).

    Unless `needs_date`, rows that lack the column `date` are dated by their usual columns.
    """
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        text = text or text_column(data)
        data = data.iter_rows(named=True)
    elif hasattr(data, "itertuples"):
        if data.index.name is None and hasattr(data.index, "year") and "date" not in data:
            data = data.rename_axis("date")
        frame = data.reset_index() if any(data.index.names) and data.index.name not in data else data
        data = (dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(False, None))
    elif isinstance(data, str | Document):
        data = [data]
    elif isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise _not_a_document(data)
    items = iter(data)
    # A record may lack a field, so names are checked against the first hundred rather than against each.
    start = list(islice(items, 100))
    fields = [name for item in start if isinstance(item, Mapping) for name in flatten(item)]
    if fields:
        names = list(dict.fromkeys(fields))
        text = text and _column(names, text)
        date = (
            _column(names, date)
            if date and (needs_date or columns_named(names, [column_key(date)]))
            else None
        )
        if not text and not columns_named(names, TEXT_COLUMNS):
            raise InputError(
                f'There is no column called "text" among: {", ".join(names)}. '
                "Name the one that holds the texts with --text-column."
            )
    for item in chain(start, items):
        yield _from_record(flatten(item), text, date) if isinstance(item, Mapping) else _from_item(item)


def _from_item(item: object) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, tuple | list) and len(item) == 2:
        text, date = item
        is_pair = isinstance(item, tuple) or date is None or parse_date(date)
        if is_pair and (isinstance(text, str) or as_text(text) is None):
            return Document(text=as_text(text) or "", date=date)
    if isinstance(item, str | bytes) or as_text(item) is None:
        return Document(text=as_text(item) or "")
    raise _not_a_document(item)


def _from_record(fields: dict[str, str | None], text: str | None, date: str | None) -> Document:
    texts, ids, dates = _roles(tuple(fields), text, date)
    written = ([value for name in names if (value := _present(fields.get(name)))] for names in dates)
    body = _present(fields.pop(texts[0], None)) if texts else ""
    if texts == ["selftext"]:
        body = f"{fields.get('title') or ''}\n\n{body}".strip()  # Many of Reddit's posts are only a title.
    return Document(
        text=body,
        id=fields.pop(ids[0]) if ids else None,
        date=" to ".join(next(filter(None, written), [])) or None,
        metadata={name: value for name, value in fields.items() if value is not None},
    )


def _present(cell: str | None) -> str:
    return "" if cell is None or cell in MISSING else cell


@lru_cache(maxsize=256)
def _roles(
    names: tuple[str, ...], text: str | None, date: str | None
) -> tuple[list[str], list[str], list[tuple[str, ...]]]:
    texts = [text] if text else columns_named(names, TEXT_COLUMNS)[:1]
    others = [name for name in names if name not in texts]
    return texts, columns_named(others, ID_COLUMNS), [(date,)] if date else date_columns(others)


def _column(names: list[str], given: str) -> str:
    found = [given] if given in names else columns_named(names, [column_key(given)])
    if not found:
        raise InputError(f'There is no column "{given}". Choose from: {", ".join(names)}.')
    return found[0]


def _mean_words(column: pl.Series) -> float:
    cells = [text for value in column if (text := as_text(value))]
    return sum(len(cell[:2000].split()) for cell in cells) / max(1, len(cells))


def _lists_files(column: pl.Series) -> bool:
    cells = column.drop_nulls()
    if cells.dtype != pl.String or cells.is_empty():
        return False
    return bool((cells.str.contains(EXTENSIONS) & (cells.str.len_chars() < 260)).all())


def _not_a_document(item: object) -> InputError:
    return InputError(
        f"{repr(item)[:60]} is not a document. Give a data frame, or a list of texts, of (text, date) pairs "
        'or of dicts like {"text": "...", "year": 1850}.'
    )
