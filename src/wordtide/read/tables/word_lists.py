"""Files that list words, or pairs of them. A header is optional."""

import re
from pathlib import Path

from wordtide.errors import InputError
from wordtide.read.columns import column_key
from wordtide.read.decoding import decoded
from wordtide.read.sources import Source, find_sources
from wordtide.read.tables import workbook
from wordtide.read.tables.delimited import SEPARATORS, split_rows
from wordtide.read.tables.headers import NUMBER, Rows
from wordtide.read.tables.json_records import is_json
from wordtide.read.tables.reading import PART_SIZE, is_saved_by_program, is_table, read_table, start_of

_LIST_HEADERS = re.compile(
    r"(words?|terms?|targets?|lemma(s|ta)?|phrases?|forms?|variants?|spellings?|from|to|old|new|modern|standard"
    r"|gloss(es)?|translations?|meanings?|scores?|gold|labels?|source|replacement|ord|wort|λεξη)\d?"
)


def read_list(path: str | Path) -> list[str]:
    """One item to a line, or the first column of a table."""
    source = one_source(path)
    if is_table(source):
        items = [row[0] for row in _cells(source, SEPARATORS)]
        return items[bool(items and _LIST_HEADERS.fullmatch(column_key(items[0]))) :]
    with source.open() as stream, decoded(stream, None, source.name) as text:
        return [line.split("\t")[0].strip() for line in map(str.strip, text) if line and not _is_remark(line)]


def read_pairs(path: str | Path) -> list[tuple[str, str]]:
    """Two columns, with or without a header. Under a header, further columns are ignored."""
    source = one_source(path)
    rows = _cells(source, SEPARATORS + "= ")
    has_header = bool(rows) and _heads_pairs(rows)
    for row in rows[has_header:]:
        if len(row) < 2 or (len(row) > 2 and not (has_header and len(row) <= len(rows[0]))):
            raise InputError(
                f'{source.name} needs two columns, but the row "{" ".join(row)[:60]}" has {len(row)}. '
                "Put a tab or a comma between the two."
            )
    return [(row[0], row[1]) for row in rows[has_header:]]


def one_source(path: str | Path) -> Source:
    sources = find_sources([path])
    if len(sources) != 1:
        raise InputError(f"{path} stands for {len(sources)} files. Name one file.")
    return sources[0]


def _cells(source: Source, separators: str) -> Rows:
    """The filled cells of a small table that may have no header."""
    start = start_of(source)
    with source.open() as stream:
        if start.startswith(workbook.MAGIC):
            rows = [row for sheet in workbook.sheets(stream.read(), source.name).values() for row in sheet]
        elif is_saved_by_program(start) or is_json(start, source.name):
            rows = [list(row) for row in read_table(source).fill_null("").iter_rows()]
        else:
            with decoded(stream, None, source.name) as text:
                rows = [
                    row for part in split_rows(text, source.name, separators, PART_SIZE)[0] for row in part
                ]
    filled = ([cell.strip() for cell in row if cell.strip()] for row in rows)
    return [row for row in filled if row and not _is_remark(row[0])]


def _is_remark(text: str) -> bool:
    return text == "#" or text.startswith("# ")


def _heads_pairs(rows: Rows) -> bool:
    if all(_LIST_HEADERS.fullmatch(column_key(cell)) for cell in rows[0][:2]):
        return len(rows[0]) > 1
    numeric = [len(row) > 1 and bool(NUMBER.fullmatch(row[1])) for row in rows]
    return len(rows) > 1 and not numeric[0] and all(numeric[1:])
