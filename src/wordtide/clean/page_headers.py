"""Page numbers and running headers: lines that belong to the page and not to the text."""

import re
from itertools import compress

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

MIN_REPEATS = 3
LONGEST_LINE = 300
PAGE_BYTES = range(300, 24_000)
# Higher numbers on a line of their own are more likely years.
LAST_PAGE = 1_500
_NUMBER = re.compile(rb"\d{1,9}")
# A page number stands apart. This one has words on both sides, in a line that ends as a sentence does.
_SENTENCE = re.compile(r".*[^\W\d] \d+ [^\W\d]+ .*[^\W\d]{2}[.!?]")
_PUNCTUATION = tuple('.,:;!?…»”"\u037e\u0387·')


class Layout:
    """The lines of a text that are not blank, as bytes, on which splitting and counting are fastest."""

    def __init__(self, text: str) -> None:
        data = text.replace("\f", "\n\f\n").encode(errors="surrogatepass")
        self.all_lines = data.split(b"\n")
        sizes = np.fromiter(map(len, self.all_lines), np.intp, len(self.all_lines))
        stripped = list(map(bytes.strip, self.all_lines))
        filled = np.frombuffer(bytes(map(bool, stripped)), np.bool_)
        self.lines = list(filter(None, stripped))
        self.places = np.flatnonzero(filled)
        self.sizes = sizes[self.places]
        self.has_form_feeds = "\f" in text
        self.has_capitals = not text.islower()
        self.offsets = np.cumsum(sizes)[self.places]
        # A page ends at a form feed or, in text from Apache Tika, at three empty lines.
        empty = sizes == 0
        breaks = np.zeros(len(sizes), np.bool_)
        breaks[2:] = empty[2:] & empty[1:-1] & empty[:-2]
        if self.has_form_feeds:
            breaks = np.fromiter(map(b"\f".__eq__, self.all_lines), np.bool_, len(sizes))
        turns = np.diff(np.cumsum(breaks)[self.places]) > 0
        self.edges = np.r_[turns.any(), turns] | np.r_[turns, turns.any()]

    def repeated(self) -> NDArray[np.intp]:
        """For each line, the row where it first occurs, give or take its digits."""
        shapes = b"\n".join(self.lines).translate(None, b"0123456789").split(b"\n")
        first: dict[bytes, int] = {}
        return np.fromiter(map(first.setdefault, shapes, range(len(shapes))), np.intp, len(shapes))

    def line(self, row: int) -> str:
        return self.lines[row].decode(errors="replace") if 0 <= row < len(self.lines) else ""

    def counting(self, rows: Rows) -> NDArray[np.bool_]:
        """Which of these lines hold a number that goes up as pages do."""
        found = [_NUMBER.findall(self.lines[row]) or [b"0"] for row in rows.tolist()]
        result = np.zeros(len(rows), np.bool_)
        for end in (0, -1):
            numbers = np.array([int(each[end]) for each in found])
            for reach in (1, 2):
                step = numbers[reach:] - numbers[:-reach]
                rising = (step > 0) & (step <= 4) & (numbers[reach:] < LAST_PAGE)
                result[reach:] |= rising
                result[:-reach] |= rising
        return result

    def interrupts(self, rows: Rows, skip: NDArray[np.bool_]) -> bool:
        """Whether these lines often fall inside a sentence, as no heading, refrain or speaker's name does."""
        inside = 0
        some = rows[:: 1 + len(rows) // 40].tolist()
        for row in some:
            before = next((r for r in range(row - 1, max(row - 4, -1), -1) if not skip[r]), -1)
            after = next((r for r in range(row + 1, min(row + 4, len(skip))) if not skip[r]), -1)
            inside += self.line(after)[:1].islower() and not self.line(before).endswith(_PUNCTUATION)
        return self.has_capitals and inside >= max(2, 0.25 * len(some))

    def page_apart(self, rows: Rows) -> bool:
        return int(np.sort(np.diff(self.offsets[rows]))[len(rows) // 2 - 1]) in PAGE_BYTES

    def without(self, dropped: NDArray[np.bool_]) -> str:
        kept = np.ones(len(self.all_lines), np.bool_)
        kept[self.places[dropped]] = False
        data = b"\n".join(compress(self.all_lines, kept.tolist()))
        return data.decode(errors="surrogatepass").replace("\n\f\n", "\f")


def drop_page_headers(text: str) -> tuple[str, int]:
    """Remove page numbers and running headers and footers, and count the lines."""
    if "\n" not in text and "\f" not in text:
        return text, 0
    if text.count("\n", 0, 100_000) + text.count("\f", 0, 100_000) < 2 * MIN_REPEATS or not text.strip():
        return text, 0
    layout = Layout(text)
    shapes = layout.repeated()
    counts = np.bincount(shapes)
    recurring = counts[shapes] >= MIN_REPEATS
    by_shape = np.flatnonzero(recurring)
    by_shape = by_shape[np.argsort(shapes[by_shape], kind="stable")]
    firsts = np.flatnonzero(counts >= MIN_REPEATS)
    ends = np.cumsum(counts[firsts])
    groups = {
        first: by_shape[end - counts[first] : end]
        for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)
        if len(layout.lines[first]) < LONGEST_LINE
    }
    dropped = np.zeros_like(recurring)
    for first, rows in groups.items():
        if layout.lines[first] != layout.lines[rows[-1]]:
            dropped[_page_numbers(layout, rows, recurring)] = True
        elif len(rows) >= 2 * MIN_REPEATS and _is_unmarked_header(layout, rows, recurring):
            dropped[rows] = True
    # A header may take several lines, each of which uncovers the next.
    for _ in range(3):
        exposed = layout.edges | dropped | np.r_[dropped[1:], False] | np.r_[False, dropped[:-1]]
        at_edge = np.bincount(shapes[exposed], minlength=len(counts))
        for first in np.flatnonzero((at_edge >= MIN_REPEATS) & (at_edge >= 0.8 * counts)).tolist():
            if first in groups and _is_header(layout, rows := groups.pop(first), recurring):
                dropped[rows[exposed[rows]]] = True
    # Where the pages hold little else, the repeated lines are the text.
    if not dropped.any() or 2 * layout.sizes[dropped].sum() > layout.sizes.sum():
        return text, 0
    return layout.without(dropped), int(dropped.sum())


def _page_numbers(layout: Layout, rows: Rows, recurring: NDArray[np.bool_]) -> Rows:
    bare = not layout.lines[rows[0]].strip(b"0123456789 -[]()|")
    if layout.lines[rows[0]].endswith((b",", b":", b";")) or _SENTENCE.fullmatch(layout.line(rows[0])):
        return rows[:0]
    counting = rows[layout.counting(rows)]
    if len(counting) < max(MIN_REPEATS, 0 if bare else len(rows) / 2):
        return rows[:0]
    # The number may sit just inside a header.
    near = layout.edges[counting]
    for side in (-1, 1):
        beside = np.clip(counting + side, 0, len(recurring) - 1)
        near = near | (layout.edges[beside] & recurring[beside])
    if near.mean() > 0.6 or (layout.page_apart(counting) and layout.interrupts(counting, recurring)):
        return counting
    return counting[near] if bare and near.sum() >= MIN_REPEATS else rows[:0]


def _is_header(layout: Layout, rows: Rows, recurring: NDArray[np.bool_]) -> bool:
    """Whether a line that keeps to the edge of the page is not a refrain or a speaker's name."""
    line = layout.line(rows[0])
    if not any(map(str.isalpha, line)) or not (layout.has_form_feeds or layout.page_apart(rows)):
        return False
    reads_as_text = line.endswith(_PUNCTUATION) or (line[0].islower() and "." not in line)
    return not reads_as_text or (len(rows) >= 6 and " " in line and layout.interrupts(rows, recurring))


def _is_unmarked_header(layout: Layout, rows: Rows, recurring: NDArray[np.bool_]) -> bool:
    """Without page breaks or numbers, a header still comes once a page and cuts through sentences."""
    line = layout.line(rows[0])
    if not line[0].isupper() or line.endswith(_PUNCTUATION):
        return False
    gaps = np.diff(rows)
    usual = np.sort(gaps)[len(gaps) // 2]
    regular = usual >= 15 and np.mean(abs(gaps - usual) <= 0.2 * usual) >= 0.8
    return bool(regular) and layout.page_apart(rows) and layout.interrupts(rows, recurring)
