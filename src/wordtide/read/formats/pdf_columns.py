"""Reading order for a PDF page that is set in columns but stored row by row."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium

SAMPLE_CHARACTERS = 400
FEWEST_ROWS = 3
# In heights of a line. A column is wider than the cells of a table, line numbers or speakers' names.
NARROWEST_GUTTER, NARROWEST_COLUMN = 0.7, 7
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
    """Whether the text twice jumps to the same place from a run as wide as a column."""
    jumps = (
        pair for pair in pairwise(sample) if pair[0].jumps_to(pair[1]) and all(run.is_wide for run in pair)
    )
    return any(after - edge <= ALIGNED for edge, after in pairwise(sorted(run.left for _, run in jumps)))


def _boxes(page: pdfium.PdfTextPage, start: int) -> list[Run]:
    count = pdfium.raw.FPDFText_CountRects(page, start, SAMPLE_CHARACTERS)
    runs: list[Run] = []
    for number in range(count):
        _extend(runs, Run(*page.get_rect(number)))
    return runs


def _extend(runs: list[Run], new: Run) -> None:
    if runs and (last := runs[-1]).is_level_with(new) and not (last.jumps_to(new) or new.jumps_to(last)):
        last.left, last.right = min(last.left, new.left), max(last.right, new.right)
        last.bottom, last.top = min(last.bottom, new.bottom), max(last.top, new.top)
        last.text += new.text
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


def _gutters(runs: list[Run]) -> list[float]:
    """The left edges to which the text jumps again and again, commonest first."""
    jumps = Counter(round(after.left) for run, after in pairwise(runs) if run.jumps_to(after))
    near = {edge: sum(jumps[edge + step] for step in range(-ALIGNED, ALIGNED + 1)) for edge in jumps}
    return [
        edge - ALIGNED - 1
        for edge in sorted(near, key=near.__getitem__, reverse=True)
        if near[edge] >= FEWEST_ROWS
    ]


def _in_order(runs: list[Run]) -> list[Run]:
    """A heading that crosses the gutter parts the page into bands, each with its own columns."""
    for gutter in _gutters(runs)[:8]:
        bands: list[list[Run]] = [[]]
        for run in runs:
            if run.left < gutter < run.right:
                bands += [[run], []]
            else:
                bands[-1].append(run)
        halves = [
            ([r for r in band if r.left < gutter], [r for r in band if r.left >= gutter]) for band in bands
        ]
        in_columns = [_is_column(left) and _is_column(right) for left, right in halves]
        if any(in_columns):
            return [
                run
                for band, (left, right), is_split in zip(bands, halves, in_columns, strict=True)
                for run in ([*_in_order(left), *_in_order(right)] if is_split else band)
            ]
    return runs


def _is_column(runs: list[Run]) -> bool:
    return len(runs) >= FEWEST_ROWS and sum(run.is_wide for run in runs) > len(runs) / 2
