"""Reading order for a PDF page that is set in columns but stored row by row."""

import re
from collections import Counter
from ctypes import c_double
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2 as pdfium

SAMPLE_CHARACTERS = 400
FEWEST_ROWS, FEWEST_LOOSE_ROWS = 3, 10
MOST_GUTTERS = 12
# In heights of a line. A column is wider than the cells of a table, line numbers or speakers' names.
NARROWEST_GUTTER, NARROWEST_COLUMN = 0.7, 7
WORDS = re.compile(r"\S \S+ \S|[\u0e00-\u0eff\u3040-\u9fff]{3}")
"""Three words, or some of a script that has no spaces."""
ALIGNED = 2
"""Points by which the left edges of a column's lines may differ."""


@dataclass(slots=True)
class Run:
    """Characters that follow each other on a line."""

    left: float
    bottom: float
    right: float
    top: float
    text: str = ""

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def is_wide(self) -> bool:
        return self.right - self.left > NARROWEST_COLUMN * self.height

    def take_in(self, other: "Run") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.bottom, self.top = min(self.bottom, other.bottom), max(self.top, other.top)
        self.text += other.text

    def is_level_with(self, other: "Run") -> bool:
        return min(self.top, other.top) - max(self.bottom, other.bottom) > min(self.height, other.height) / 2

    def jumps_to(self, other: "Run") -> bool:
        return other.left - self.right > NARROWEST_GUTTER * max(self.height, other.height)


def by_column(page: pdfium.PdfTextPage) -> str | None:
    """The page's text column by column, or None if the stored order is that already."""
    count = page.count_chars()
    # Asking for every character is slow, so two samples decide whether to look closer.
    starts = {max(0, count * third // 3 - SAMPLE_CHARACTERS // 2) for third in (1, 2)}
    if not count or not any(_has_columns(_boxes(page, start)) for start in starts):
        return None
    runs = _runs(page)
    ordered = _in_order(runs)
    if all(first is second for first, second in zip(runs, ordered, strict=True)):
        return None
    pieces = [ordered[0].text.strip()]
    for before, run in pairwise(ordered):
        if before.is_level_with(run) and run.left > before.left:
            pieces.append(" ")
        else:
            pieces.append("\n")
        pieces.append(run.text.strip())
    return "".join(pieces)


def _has_columns(sample: list[Run]) -> bool:
    """Whether the text jumps again and again over one gutter, with wide lines on both sides."""
    for gutter in _gutters(sample, 2):
        left, right = _halves(sample, gutter)
        has_wide = all(sum(line.is_wide for line in _lines(side)) >= 2 for side in (left, right))
        if has_wide and sum(run.right > gutter for run in left) <= 1:
            return True
    return False


def _boxes(page: pdfium.PdfTextPage, start: int) -> list[Run]:
    count = pdfium.raw.FPDFText_CountRects(page, start, SAMPLE_CHARACTERS)
    runs: list[Run] = []
    left, top, right, bottom = edges = [c_double() for _ in range(4)]
    for number in range(count):
        pdfium.raw.FPDFText_GetRect(page.raw, number, *edges)
        _extend(runs, Run(left.value, bottom.value, right.value, top.value))
    return runs


def _extend(runs: list[Run], new: Run) -> None:
    if runs and (last := runs[-1]).is_level_with(new) and not (last.jumps_to(new) or new.jumps_to(last)):
        last.take_in(new)
    else:
        runs.append(new)


def _runs(page: pdfium.PdfTextPage) -> list[Run]:
    runs: list[Run] = []
    for index in range(page.count_chars()):
        sign = chr(pdfium.raw.FPDFText_GetUnicode(page, index))
        if sign.isspace() or sign == "\0":
            if runs and not runs[-1].text.endswith(" "):
                runs[-1].text += " "
            continue
        left, bottom, right, top = page.get_charbox(index, loose=True)
        _extend(runs, Run(left, bottom, right, top, "-" if sign in "\x02\ufffe" else sign))
    for run in runs:  # PDFium may give a character beyond U+FFFF as two halves.
        run.text = run.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return runs


def _gutters(runs: list[Run], least: int = FEWEST_ROWS) -> list[float]:
    """Just before the left edges to which the text jumps most often."""
    jumps = Counter(round(after.left) for run, after in pairwise(runs) if run.jumps_to(after))
    if jumps.total() < least:
        return []
    near = Counter({edge: sum(jumps[edge + step] for step in range(-ALIGNED, ALIGNED + 1)) for edge in jumps})
    return [edge - ALIGNED - 1 for edge, count in near.most_common(MOST_GUTTERS) if count >= least]


def _halves(runs: list[Run], gutter: float) -> tuple[list[Run], list[Run]]:
    return [run for run in runs if run.left < gutter], [run for run in runs if run.left >= gutter]


def _in_order(runs: list[Run]) -> list[Run]:
    """A heading that crosses the gutter parts the page into bands, each with its own columns."""
    for gutter in _gutters(runs):
        bands: list[list[Run]] = [[]]
        for run in runs:
            if run.left < gutter < run.right:
                bands += [[run], []]
            else:
                bands[-1].append(run)
        split = [[part for half in _halves(band, gutter) for part in _columns(half)] for band in bands]
        is_prose = [all(map(_is_prose, columns)) for columns in split]
        if any(is_prose):
            parts = (
                columns if prose else [band]
                for band, columns, prose in zip(bands, split, is_prose, strict=True)
            )
            return [run for columns in parts for column in columns for run in column]
    return runs


def _columns(runs: list[Run]) -> list[list[Run]]:
    """Divided at every gutter that nothing crosses."""
    for gutter in _gutters(runs):
        left, right = _halves(runs, gutter)
        if left and right and all(run.right <= gutter for run in left):
            return [*_columns(left), *_columns(right)]
    return [runs]


def _lines(runs: list[Run]) -> list[Run]:
    lines: list[Run] = []
    for run in runs:
        if lines and lines[-1].is_level_with(run):
            lines[-1].take_in(run)
        else:
            lines.append(replace(run))
    return lines


def _is_prose(column: list[Run]) -> bool:
    """The wide spaces of justified text can line up by chance, so such text must show more rows."""
    lines = _lines(column)
    is_loose = sum(run.is_wide for run in column) <= len(column) / 2
    fewest = FEWEST_LOOSE_ROWS if is_loose else FEWEST_ROWS
    full = sum(line.is_wide and WORDS.search(line.text) is not None for line in lines)
    return len(lines) >= fewest and full > len(lines) / 2
