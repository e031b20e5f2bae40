"""Finding the header among rows of cells, and making columns under it."""

import re
import statistics
from collections.abc import Iterable, Sequence
from itertools import takewhile

import polars as pl

from wordtide.errors import InputError
from wordtide.read.columns import TEXT_COLUMNS, column_key, is_known_column
from wordtide.read.sources import EXTENSIONS

Rows = list[list[str]]
_FENCES = (["```"], ["```csv"], ["```tsv"])
_HEADER_SEARCH = 20
NUMBER = re.compile(r"[-+]?\d[\d.,/: -]*(e-?\d+)?")
_YEAR = r"\b(1\d|20)\d\d\b"
_SENTENCE = r"^(\S+\s+){7}"


def distinct_names(headers: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for place, header in enumerate(headers, 1):
        name = " ".join(header.replace("\ufeff", "").split()) or f"column_{place}"
        while name.lower() in names:
            name += f"_{place}"
        names[name.lower()] = name
    return list(names.values())


def filled_rows(rows: Iterable[list[str]]) -> Rows:
    return [row for row in rows if any(map(str.strip, row)) and row not in _FENCES]


def from_header(all_rows: Iterable[list[str]]) -> Rows:
    """The rows that hold something, without any title or remarks above the header."""
    rows = filled_rows(all_rows)
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows[: 3 * _HEADER_SEARCH]]
    usual = statistics.median_high(map(len, filled[len(filled) // 2 :])) if filled else 0
    full = None
    for place, cells in enumerate(filled[:_HEADER_SEARCH]):
        if cells[0].startswith("# ") or any(map(NUMBER.fullmatch, cells)):
            continue
        above = max((len(row) for row in filled[:place] if not row[0].startswith("# ")), default=0)
        known = sum(map(is_known_column, cells))
        is_lone_text = not above and column_key(cells[0]) in TEXT_COLUMNS
        if known == 1 and _is_labelled_remark(filled[place:_HEADER_SEARCH]):
            continue
        if known > 1 or (known and (len(cells) > max(above, 1) or is_lone_text)):
            return rows[place:]
        if full is None and len(cells) >= usual > above:
            full = place
    return rows[full:]


def _is_labelled_remark(rows: Rows) -> bool:
    """Whether the first row is one of several like "Author, Anna Berg" that run down to a clear header."""
    labelled = takewhile(lambda cells: is_known_column(cells[0]), rows)
    return any(sum(map(is_known_column, cells)) > 1 for cells in labelled)


def _starts_with_data(rows: Rows) -> bool:
    header = [cell.strip() for cell in rows[0]]
    sample = [row for row in rows[1:100] if row != rows[0]]
    below = [[row[place].strip() for row in sample if place < len(row)] for place in range(len(header))]

    def is_like_its_column(kind: str) -> bool:
        return any(
            re.search(kind, cell) and 2 * sum(bool(re.search(kind, other)) for other in others) > len(others)
            for cell, others in zip(header, below, strict=True)
        )

    if is_like_its_column(EXTENSIONS):
        return True
    # "speech" may just as well be a genre, and then it recurs.
    if any(is_known_column(cell) and cell not in others for cell, others in zip(header, below, strict=True)):
        return False
    is_value = any(len(cell) > 200 or NUMBER.fullmatch(cell) for cell in header)
    return is_value or is_like_its_column(_YEAR) or is_like_its_column(_SENTENCE)


def check_header(rows: Rows, name: str) -> None:
    first, *others = filter(str.strip, rows[0])
    if not others and len(names := re.split("[,;\t]", first)) > 1 and any(map(is_known_column, names)):
        raise InputError(
            f'{name} has each whole row in one cell, as in "{first[:60]}". A spreadsheet does that when it '
            'expects another separator. Use its "Text to Columns", and save the table again.'
        )
    if _starts_with_data(rows):
        raise InputError(
            f'{name} has no header: it starts with "{", ".join(rows[0])[:60]}". '
            "Add a first row that names the columns, such as id, year and text."
        )


def framed(header: list[str], rows: Rows) -> pl.DataFrame:
    """The rows under their header, without repeats of it and without unnamed, empty columns."""
    body = [row for row in rows if row != header]
    columns = (
        pl.Series(title, [row[place] if place < len(row) else "" for row in body], pl.String)
        for place, title in enumerate(distinct_names(header))
    )
    return pl.DataFrame(
        [
            c
            for c, title in zip(columns, header, strict=True)
            if title.strip() or (c.str.strip_chars() != "").any()
        ]
    )
