"""Text cut into rows and cells, whatever its separator and quoting."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, tee
from typing import TextIO

import polars as pl

from wordtide.errors import InputError
from wordtide.read.columns import TEXT_COLUMNS, column_key, is_known_column
from wordtide.read.tables.headers import Rows, check_header, filled_rows, framed, from_header

SEPARATORS = "\t;,|"
_SAMPLE_SIZE = 1 << 18
_WHOLLY_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_Reading = Callable[[Iterable[str], str], Iterator[list[str]]]


def parts(text: TextIO, name: str, size: int) -> Iterator[pl.DataFrame]:
    rows, separator = split_rows(text, name, SEPARATORS, size)
    if not (first := from_header(next(rows, []))):
        return
    header, number = first[0], 1
    for body in chain([first[1:]], map(filled_rows, rows)):
        body = _aligned(header, body, number, separator, name)
        if number == 1:
            check_header([header, *body], name)
        number += len(body)
        yield framed(header, body).select(unguarded(pl.all()))


def unguarded(cells: pl.Expr) -> pl.Expr:
    """Without either of the signs that keep a spreadsheet from running or converting a cell."""
    return cells.str.replace(r"""^'([=+@-])|^="([^"]*)"$""", "${1}${2}")


def split_rows(text: TextIO, name: str, separators: str, size: int) -> tuple[Iterator[Rows], str]:
    """The rows, in parts of about `size` characters, and the separator that was found."""
    csv.field_size_limit(2**31 - 1)
    sample = text.readlines(_SAMPLE_SIZE)
    if sample and (stated := re.match(r'"?sep=(.)', sample[0], re.I)):
        sample[0], separator = "", stated[1]
    else:
        separator = max(separators, key=partial(_fit, sample))
    return _parts(enumerate(chain(sample, text), 1), separator, name, size), separator


def _fit(lines: list[str], separator: str) -> float:
    """How many of the first rows this separator cuts to the width of the header."""
    rows = from_header(islice(_loosely_quoted(lines, separator), 100))
    if not rows or len(rows[0]) < 2:
        return 0
    even = sum(1 if len(row) == len(rows[0]) else 0.5 * (len(row) > 1) for row in rows) / len(rows)
    named = sum(map(is_known_column, rows[0]))
    # Spaces are also inside cells, so they separate only where nothing else does.
    return (even + named + len(rows) / 1000) * (0.5 if separator == " " else 1)


def _parts(lines: Iterator[tuple[int, str]], separator: str, name: str, size: int) -> Iterator[Rows]:
    """Each part is read in the first way that makes its rows equally long. That way then comes first."""
    # Many programs write tab-separated text without quoting, so there a quotation mark is first just a mark.
    is_tabbed = separator == "\t"
    readings: list[_Reading] = [_unquoted, _quoted] if is_tabbed else [_quoted, _unquoted]
    readings += [_backslashed, _line_by_line]
    body: Callable[[Rows], Rows] = from_header
    while True:
        tried, faults = {}, []
        for reading in readings:
            lines, rest = tee(lines)
            try:
                tried[reading] = _rows(reading, rest, separator, size), rest
            except csv.Error as fault:
                faults.append(fault)
                continue
            if (reading is _quoted and not is_tabbed) or len(set(map(len, body(tried[reading][0])))) < 2:
                readings = [reading, *(other for other in readings if other is not reading)]
                break
        else:
            if not is_tabbed:
                raise InputError(
                    f"{name} has a quotation mark that is not closed or not doubled, in the row that starts "
                    f"on {faults[0]}. Mend it, or save the table again from a spreadsheet."
                )
            misfits = {way: _misfits(body(tried[way][0])) for way in (_unquoted, _quoted) if way in tried}
            reading = min(misfits, key=lambda way: misfits[way])
        rows, lines = tried[reading]
        if not rows:
            return
        yield rows
        body = filled_rows


def _misfits(rows: Rows) -> int:
    """How many rows have another length than the usual one."""
    return len(rows) - max(Counter(map(len, rows)).values(), default=0)


def _rows(reading: _Reading, lines: Iterator[tuple[int, str]], separator: str, size: int) -> Rows:
    """Rows up to `size` characters. A fault is given with the line on which its row starts."""
    rows: Rows = []
    numbers: list[int] = []

    def noted() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line

    total = 0
    try:
        for row in reading(noted(), separator):
            rows.append(row)
            numbers.clear()
            total += sum(map(len, row)) + 20 * len(row)
            # An open quotation mark may start a cell of several lines, which must fall within one part.
            if total >= size * (2 if row and row[-1].startswith('"') else 1):
                break
    except csv.Error as error:
        raise csv.Error(f"line {numbers[0]:,}") from error
    return rows


def _quoted(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _backslashed(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, escapechar="\\")


def _loosely_quoted(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _line_by_line(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        yield from _loosely_quoted([line.rstrip("\r\n")], separator)


def _unquoted(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        cells = line.rstrip("\r\n").split(separator)
        yield [cell[1:-1].replace('""', '"') if _WHOLLY_QUOTED.fullmatch(cell) else cell for cell in cells]


def _aligned(header: list[str], body: Rows, start: int, separator: str, name: str) -> Rows:
    """No row is longer than the header, since its cells would then sit under the wrong names."""
    width = len(header)
    if all(len(row) == width + 1 and row[0] == str(number) for number, row in enumerate(body, start)):
        return [row[1:] for row in body]  # R numbers its rows, without a header for that.
    for number, row in enumerate(body, start):
        if len(row) > width and any(map(str.strip, row[width:])):
            if column_key(header[-1]) not in TEXT_COLUMNS:
                raise InputError(
                    f'Row {number:,} of {name} ("{separator.join(row)[:60]}") has {len(row)} cells, but the '
                    f"header has {width}. Put quotation marks around any cell that holds {separator!r}."
                )
            row[width - 1 :] = [f"{separator} ".join(row[width - 1 :])]
    return body
