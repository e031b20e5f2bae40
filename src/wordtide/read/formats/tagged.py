"""A token to a line, with its tag and lemma in either order: TreeTagger's output, COHA and its sister corpora."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO

from wordtide.read.decoding import as_ascii, decoded
from wordtide.read.document import Document
from wordtide.read.formats.header import numbered
from wordtide.read.formats.limits import head_of
from wordtide.read.formats.tokens import (
    FULL_STOPS,
    LONGEST_SENTENCE,
    Text,
    cell,
    lemma_column,
    lemma_from,
    limited_lines,
)
from wordtide.read.sources import Source
from wordtide.settings import Intake

SAMPLE_ROWS = 300
LONGEST_TOKEN = 60
NEW_TEXT = re.compile(r"(?:@@|##)(\d+)")
MARKUP = re.compile(r"</?\w.*>")
BREAKS = re.compile(r"</?(?:[phs]|sentence|head)\b.*>")
NOT_WORDS = frozenset({"@", "q!", "\x1a"})
"""COHA blanks out ten words in 200 with @, and closes many files with the other two."""
HEADING = re.compile(r"(?i)(word|token|form|lemma|u?pos|tag|\w*id)?")


@dataclass(frozen=True)
class Layout:
    word: int
    lemma: int | None
    text_id: int | None


def layout_of(head: bytes) -> Layout | None:
    """Which column holds what, if the file starts like tagged running text rather than a list or a table."""
    if head.count(b"\t") < 2:
        return None
    lines = head.decode(errors="replace").splitlines()[:SAMPLE_ROWS]
    rows = [line.split("\t") for line in lines if line.strip() and not MARKUP.fullmatch(line.strip())]
    tokens = [row for row in rows if len(row) > 1 and max(map(len, row[:3])) <= LONGEST_TOKEN]
    if len(tokens) < max(2, 0.9 * len(rows) - 1):
        return None

    def share(column: int, kind: str) -> float:
        return sum(bool(re.fullmatch(kind, cell(row, column))) for row in tokens) / len(tokens)

    word = next((column for column in range(3) if share(column, r"\d+") < 0.8), 0)
    words = [cell(row, word) for row in tokens]
    # In running text few words have figures in them, and few come twice in a row.
    if share(word, r"[^\s\d_]+") < 0.6 or sum(a == b != "@" for a, b in pairwise(words)) > len(words) / 5:
        return None
    lemma = lemma_column(tokens, word)
    tags = (column for column in range(word + 1, word + 3) if column != lemma)
    is_tagged = any(share(column, r"[^\s\d]\S*") > 0.7 for column in tags)
    is_running = sum(w in FULL_STOPS or w == "," for w in words) > len(words) / 50 or bool(
        NEW_TEXT.match(words[0])
    )
    # A lexicon has the same columns, but its words are sorted or come once each.
    if lemma is not None and is_tagged:
        is_running = is_running or (len(set(words)) < len(words) and words != sorted(words))
    if not is_running or not (is_tagged or lemma is not None):
        return None
    has_ids = word > 0 and sum(row[0] == after[0] for row, after in pairwise(tokens)) > len(tokens) / 2
    return Layout(word, lemma, 0 if has_ids else None)


def read(source: Source, intake: Intake) -> Iterator[Document]:
    head = head_of(source)
    layout = layout_of(as_ascii(head))
    assert layout, "The format was told from the same bytes."
    with source.open() as stream:
        is_wide = head.count(b"\0") > len(head) / 8
        with decoded(
            stream if is_wide else io.BufferedReader(_WithoutZeros(stream)), intake.encoding, source.name
        ) as text:
            yield from numbered(_texts(limited_lines(text), layout))


def _texts(lines: Iterable[str], layout: Layout) -> Iterator[Document]:
    text = Text()
    current = ""
    for number, line in enumerate(lines):
        cells = line.split("\t")
        if not number and all(map(HEADING.fullmatch, cells)) and len(set(cells)) == len(cells):
            continue
        word = cell(cells, layout.word if len(cells) > 1 else 0).strip()
        start = NEW_TEXT.fullmatch(word)
        name = start[1] if start else cell(cells, layout.text_id) if len(cells) > 1 else ""
        if name and name != current:
            yield from text.end()
            current = name
            text.attributes = {"id": name, "text_id": name}
        if not word or word in NOT_WORDS or BREAKS.fullmatch(word):
            yield from text.end_sentence()
        elif not start and not (word[0] == "<" and MARKUP.fullmatch(word)):
            text.words.append(word)
            text.lemmas.append(lemma_from(cell(cells, layout.lemma).strip()))
            if word in FULL_STOPS or len(text.words) >= LONGEST_SENTENCE:
                yield from text.end_sentence()
    yield from text.end()


class _WithoutZeros(io.RawIOBase):
    """COHA writes a zero byte for a missing lemma, which would make it pass for a binary file."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data.replace(b"\0", b" ")
        return len(data)
