"""A table as a file. Whatever the format, users' text stays text."""

import html
import io
import re
from collections.abc import Callable
from itertools import zip_longest
from os import PathLike
from pathlib import Path

import polars as pl

from wordtide.errors import SettingError
from wordtide.files import atomic, without_formulas, write_parquet
from wordtide.present.destination import file_to_write
from wordtide.present.terminal import cell
from wordtide.progress import note

_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"} | {sign: "{" + sign + "}" for sign in "[]*"}


def as_csv(table: pl.DataFrame) -> str:
    return without_formulas(table).write_csv()


def as_json(table: pl.DataFrame) -> str:
    return table.write_json() + "\n"


def _cells(table: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    return [[escape(cell(value)) for value in row] for row in (table.columns, *table.iter_rows())]


def as_markdown(table: pl.DataFrame) -> str:
    heading, *rows = _cells(
        table, lambda text: re.sub(r"([\\`*_\[\]|~$])", r"\\\1", html.escape(text, quote=False))
    )
    rule = ["--:" if dtype.is_numeric() else "---" for dtype in table.dtypes]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))


def as_latex(table: pl.DataFrame) -> str:
    heading, *rows = (
        " & ".join(row) + r" \\" for row in _cells(table, lambda text: text.translate(str.maketrans(_LATEX)))
    )
    layout = "".join("r" if dtype.is_numeric() else "l" for dtype in table.dtypes)
    lines = [
        rf"\begin{{tabular}}{{{layout}}}",
        r"\hline",
        heading,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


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


def _write_excel(table: pl.DataFrame, path: Path) -> None:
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
    path.write_bytes(buffer.getbuffer())


def _text_writer(render: Callable[[pl.DataFrame], str]) -> Callable[[pl.DataFrame, Path], object]:
    return lambda table, path: path.write_text(render(table), encoding="utf-8", newline="")


WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": _text_writer(as_csv),
    ".json": _text_writer(as_json),
    ".xlsx": _write_excel,
    ".parquet": write_parquet,
    ".md": _text_writer(as_markdown),
    ".tex": _text_writer(as_latex),
}


def write_table(table: pl.DataFrame, name: str | PathLike[str]) -> None:
    path = file_to_write(name, WRITERS)
    with atomic(path) as temporary:
        WRITERS[path.suffix.lower()](table, temporary)
