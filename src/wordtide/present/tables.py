"""A table as a file. Whatever the format, users' text stays text."""

import html
import io
import re
from collections.abc import Callable, Iterable
from itertools import zip_longest
from os import PathLike
from pathlib import Path

import polars as pl

from wordtide.errors import SettingError
from wordtide.files import atomic, without_formulas, write_parquet
from wordtide.present.destination import file_to_write
from wordtide.present.papers import as_latex, write_word
from wordtide.present.terminal import brief, cell
from wordtide.progress import note

_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767


def as_csv(table: pl.DataFrame) -> str:
    return without_formulas(table).write_csv()


def as_json(table: pl.DataFrame) -> str:
    return table.write_json() + "\n"


def _cells(table: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    return [[escape(cell(value)) for value in row] for row in (table.columns, *table.iter_rows())]


def _in_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|~$])", r"\\\1", html.escape(text, quote=False))


def as_markdown(table: pl.DataFrame, caption: str = "") -> str:
    heading, *rows = _cells(table, _in_markdown)
    rule = ["--:" if dtype.is_numeric() else "---" for dtype in table.dtypes]
    text = "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))
    return f"{text}\nTable: {_in_markdown(cell(caption))}\n" if caption else text


def as_html(table: pl.DataFrame) -> str:
    heading, *rows = _cells(table, html.escape)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table><thead><tr><th>{'</th><th>'.join(heading)}</th></tr></thead><tbody>{body}</tbody></table>"


def _pieces(text: str) -> list[str]:
    """Parts that each fit a cell. Excel counts a character such as an emoji twice."""
    size = _EXCEL_CELL if max(text, default="") <= "\uffff" else _EXCEL_CELL // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


def _continued(column: pl.Series) -> list[pl.Series]:
    """The column and, if a cell is too long for Excel, further columns that hold the rest."""
    if column.dtype != pl.String or not (column.str.len_bytes() > _EXCEL_CELL).any():
        return [column]
    cells = [_pieces(text or "") for text in column]
    columns = [
        pl.Series(f"{column.name} (part {number})" if number > 1 else column.name, part, pl.String)
        for number, part in enumerate(zip_longest(*cells), 1)
    ]
    if len(columns) > 1:
        note(
            f'An Excel cell holds {_EXCEL_CELL:,} characters, so "{column.name}" goes on in "{columns[1].name}".'
        )
    return columns


def _write_excel(table: pl.DataFrame, caption: str, path: Path) -> None:
    from xlsxwriter import Workbook

    if len(table) > _EXCEL_ROWS:
        raise SettingError(
            f"The table has {len(table):,} rows, and Excel holds {_EXCEL_ROWS:,}. Save it as .csv or .parquet."
        )
    table = pl.DataFrame([part for column in table for part in _continued(column)])
    options = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with Workbook(buffer := io.BytesIO(), options | {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # Text that looks like an array formula is run whatever the workbook's options say.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        for number, row in enumerate(table.iter_rows(), 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)
        if caption:
            # A row or a sheet of its own would be taken for data by whatever reads the file.
            sheet.write_comment(0, 0, caption, {"x_scale": 3, "y_scale": 2})
            book.set_properties({"title": cell(caption)})
    path.write_bytes(buffer.getbuffer())


def _write_text(text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8", newline="")


def _write_csv(text: str, path: Path) -> None:
    # Without a byte order mark, Excel reads any letter beyond ASCII in the local code page.
    _write_text(text if text.isascii() else "\ufeff" + text, path)


WRITERS: dict[str, Callable[[pl.DataFrame, str, Path], None]] = {
    ".csv": lambda table, _, path: _write_csv(as_csv(table), path),
    ".json": lambda table, _, path: _write_text(as_json(table), path),
    ".xlsx": _write_excel,
    ".parquet": lambda table, caption, path: write_parquet(table, path, metadata={"caption": caption}),
    ".md": lambda table, caption, path: _write_text(as_markdown(table, caption), path),
    ".tex": lambda table, caption, path: _write_text(as_latex(table, caption), path),
    ".docx": write_word,
}
"""Each takes a table, its caption and a path."""
WITHOUT_CAPTION = (".csv", ".json")
FOR_PAPERS = (".tex", ".docx")


def write_table(table: pl.DataFrame, name: str | PathLike[str], caption: str = "") -> None:
    path = file_to_write(name, WRITERS)
    with atomic(path) as temporary:
        WRITERS[path.suffix.lower()](table, caption, temporary)


def with_columns_named(table: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """The columns in the order given. A name may hold several, parted by commas."""
    asked = [part.strip() for name in names for part in ([name] if name in table else name.split(","))]
    known = {name.lower(): name for name in table.columns} | {name: name for name in table.columns}
    chosen = {known.get(name) or known.get(name.lower(), name): None for name in asked if name}
    if unknown := [name for name in chosen or [""] if name not in table]:
        raise SettingError(
            f'The table has no column "{unknown[0]}". Choose from: {", ".join(table.columns)}.'
        )
    return pl.DataFrame([table[name] for name in chosen])


def for_a_paper(table: pl.DataFrame) -> pl.DataFrame:
    """Without empty columns and those that are there for programs. A quotation's source is its citation."""
    if "citation" in table and "sentence" in table:
        table = table.drop("year", "author", "document", "title", "date", "page", strict=False)
        return brief(table).with_columns(table["citation"])
    return pl.DataFrame([column for column in brief(table) if column.count() or table.is_empty()])
