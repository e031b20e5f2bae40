"""A table for a paper: LaTeX or Word, with a caption, and with long cells wrapped."""

import html
import math
import re
import zipfile
from pathlib import Path

import polars as pl

from wordtide.errors import SettingError
from wordtide.present.terminal import cell

_LINE = 90
_LINES_ON_A_PAGE = 42
_LONGEST_UNWRAPPED = 30
_NARROWEST_WRAPPED = 18
"""Widths are in letters of a small type."""
_MOST_WORD_ROWS = 32_766
_MOST_WORD_COLUMNS = 63
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"} | {sign: "{" + sign + "}" for sign in "[]*"}

_SCHEMAS = "http://schemas.openxmlformats.org"
_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>",
}
_A4, _MARGIN = (11906, 16838), 1134
"""In twentieths of a point, as Word measures."""
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'


def _cells(table: pl.DataFrame) -> list[list[str]]:
    return [[*map(cell, row)] for row in (table.columns, *table.iter_rows())]


def _widths(rows: list[list[str]]) -> list[int]:
    """What each column needs, except that the long ones share what is left of the line."""
    needed = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    long = sum(width for width in needed if width > _LONGEST_UNWRAPPED)
    left = _LINE - (sum(needed) - long)
    return [
        min(width, max(left * width // long, _NARROWEST_WRAPPED)) if width > _LONGEST_UNWRAPPED else width
        for width in needed
    ]


def as_latex(table: pl.DataFrame, caption: str) -> str:
    """A floating table, or a longtable past one page. With no caption, only the tabular."""

    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    rows = _cells(table)
    widths, layout = _widths(rows), ""
    for width, column, dtype in zip(widths, zip(*rows, strict=True), table.dtypes, strict=True):
        if max(map(len, column)) > width:
            layout += rf"p{{{(width - 2) / _LINE:.2f}\linewidth}}"
        else:
            layout += "r" if dtype.is_numeric() else "l"
    heading, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    head, title = [r"\hline", heading, r"\hline"], rf"\caption{{{escaped(cell(caption))}}}"
    tabular = [rf"\begin{{tabular}}{{{layout}}}", *head, *body, r"\hline", r"\end{tabular}"]
    height = sum(
        max(math.ceil(len(text) / width) for text, width in zip(row, widths, strict=True)) for row in rows
    )
    if not caption:
        lines = tabular
    elif height <= _LINES_ON_A_PAGE:
        lines = [r"\begin{table}[htbp]", r"\centering\footnotesize", title, *tabular, r"\end{table}"]
    else:
        lines = [r"% Needs \usepackage{longtable}", r"{\footnotesize", rf"\begin{{longtable}}{{{layout}}}"]
        lines += [title + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body]
        lines += [r"\hline", r"\end{longtable}}"]
    return "\n".join(lines) + "\n"


def write_word(table: pl.DataFrame, caption: str, path: Path) -> None:
    """Three rules, a heading that repeats on each page, and numbers to the right."""
    if len(table) > _MOST_WORD_ROWS or table.width > _MOST_WORD_COLUMNS:
        raise SettingError(
            f"The table has {len(table):,} rows and {table.width} columns, and Word holds {_MOST_WORD_ROWS:,} "
            f"and {_MOST_WORD_COLUMNS}. Use --top or --columns, or save it as .xlsx."
        )
    rows = _cells(table)
    letters = _widths(rows)
    page = _A4 if sum(letters) <= _LINE else _A4[::-1]
    widths = [(page[0] - 2 * _MARGIN) * width // max(sum(letters), _LINE) for width in letters]
    sides = [f'<w:jc w:val="{"right" if dtype.is_numeric() else "left"}"/>' for dtype in table.dtypes]

    def row(texts: list[str], settings: str = "", rule: str = "", font: str = "") -> str:
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{rule}</w:tcPr>{_paragraph(text, side, font)}</w:tc>'
            for text, width, side in zip(texts, widths, sides, strict=True)
        )
        return f"<w:tr><w:trPr><w:cantSplit/>{settings}</w:trPr>{cells}</w:tr>"

    padding = "".join(f'<w:{side} w:w="80" w:type="dxa"/>' for side in ("left", "right"))
    margins = " ".join(f'w:{side}="{_MARGIN}"' for side in ("top", "right", "bottom", "left"))
    turned = "" if page == _A4 else ' w:orient="landscape"'
    body = [
        _paragraph(cell(caption), "", "<w:i/>", lead="<w:keepNext/>") if caption else "",
        f'<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/>',
        f"</w:tblBorders><w:tblCellMar>{padding}</w:tblCellMar></w:tblPr><w:tblGrid>",
        *(f'<w:gridCol w:w="{width}"/>' for width in widths),
        "</w:tblGrid>",
        row(rows[0], "<w:tblHeader/>", f"<w:tcBorders><w:bottom {_RULE}/></w:tcBorders>", "<w:b/>"),
        *map(row, rows[1:]),
        f'</w:tbl><w:p/><w:sectPr><w:pgSz w:w="{page[0]}" w:h="{page[1]}"{turned}/>',
        f'<w:pgMar {margins} w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>',
    ]
    namespace = f"{_SCHEMAS}/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{"".join(body)}</w:body></w:document>'
    with zipfile.ZipFile(path, "w") as package:
        for name, part in (_PACKAGE | {"word/document.xml": document}).items():
            declared = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{part}'
            package.writestr(zipfile.ZipInfo(name), declared, zipfile.ZIP_DEFLATED)


def _paragraph(text: str, side: str, font: str, lead: str = "") -> str:
    text = html.escape(re.sub("[\ufffe\uffff]", "", text))  # XML cannot hold these two.
    return (
        f'<w:p><w:pPr>{lead}<w:spacing w:before="30" w:after="30"/>{side}</w:pPr>'
        f'<w:r><w:rPr>{font}<w:sz w:val="18"/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r></w:p>'
    )
