"""What the token formats share: gathering sentences into documents, and choosing a lemma."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TextIO

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats.header import DATE_KEYS, date_among, filled
from wordtide.read.sources import Source

PART_TOKENS = 1_000_000
"""A longer text comes in parts, so that memory stays flat."""
LONGEST_SENTENCE = 10_000
"""Tokens without sentence marks are cut into lines of about this length."""
LONGEST_LINE = 1 << 20
NO_LEMMA = "_"
FULL_STOPS = frozenset({".", "!", "?", "...", "…", "。", "！", "？", "؟"})
"""These end a sentence in a file that marks none."""
UNKEPT = DATE_KEYS | {"id", "timefrom", "timeto"}


class Text:
    """The text being read. Readers append to `words` and `lemmas` in step."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.lemmas: list[str] = []
        self.attributes: Mapping[str, str] = {}
        self._word_lines: list[str] = []
        self._lemma_lines: list[str] = []
        self._size = 0
        self._parts = 0
        self._number = 1

    def end_sentence(self) -> list[Document]:
        """Close the line. Gives a part of the text when one is full."""
        full = [self._part(last=False)] if self.words and self._size >= PART_TOKENS else []
        words, lemmas = self.words, self.lemmas
        line, lemma_line = " ".join(words), " ".join(lemmas)
        if line.split() != words or lemma_line.split() != lemmas:
            pairs = [pair for pair in zip(words, lemmas, strict=True) if pair[0].strip()]
            line = " ".join("_".join(word.split()) for word, _ in pairs)
            lemma_line = " ".join("_".join(lemma.split()) or NO_LEMMA for _, lemma in pairs)
        if line:
            self._word_lines.append(line)
            self._lemma_lines.append(lemma_line)
            self._size += len(words)
        words.clear()
        lemmas.clear()
        return full

    def end(self) -> list[Document]:
        """Close the text, and be ready for the next."""
        documents = self.end_sentence()
        if self._word_lines:
            documents.append(self._part(last=True))
        if self._parts:
            self._number += 1
        self._parts = 0
        return documents

    def _part(self, *, last: bool) -> Document:
        self._parts += 1
        name = self.attributes.get("id") or str(self._number)
        lemmas = "\n".join(self._lemma_lines)
        document = Document(
            text="\n".join(self._word_lines),
            id=name if last and self._parts == 1 else f"{name}-part{self._parts}",
            date=date_among(self.attributes),
            metadata=filled({key: _plain(v) for key, v in self.attributes.items() if key not in UNKEPT}),
            tokenised=True,
            lemmas=lemmas if lemmas.strip("_ \n") else None,
        )
        self._word_lines, self._lemma_lines, self._size = [], [], 0
        return document


def _plain(value: str) -> str:
    """A set of values, written |a|b|, without its outer bars."""
    return value[1:-1] if value.startswith("|") and value.endswith("|") else value


@lru_cache(maxsize=1 << 17)
def lemma_from(value: str | None) -> str:
    """The lemma or, from a set such as |den här|den|, the first that is a single word."""
    if not value or value in ("__UNDEF__", "<unknown>", "@card@", "@ord@"):
        return NO_LEMMA
    if not (value.startswith("|") and value.endswith("|")):
        return value.partition("|")[0] or value
    single = (lemma for lemma in value.split("|") if lemma and " " not in lemma and "_" not in lemma)
    return re.sub(r"(?<=\D):\d+$", "", next(single, NO_LEMMA))


def lemma_column(rows: Sequence[Sequence[str]], word: int) -> int | None:
    """The first column after the word that resembles it, past one that only repeats it."""
    rows = [row for row in rows if len(row) > word and row[word][:1].isalpha()]
    alike = [
        column
        for column in range(word + 1, max(map(len, rows), default=0))
        if sum(lemma_from(cell(row, column))[:2].lower() == row[word][:2].lower() for row in rows)
        >= 0.3 * len(rows)
    ]
    if len(alike) > 1 and alike[1] == alike[0] + 1:
        repeats = sum(cell(row, alike[0]).lower() == row[word].lower() for row in rows)
        return alike[1] if repeats > 0.9 * len(rows) else alike[0]
    return alike[0] if alike else None


def cell(row: Sequence[str], column: int | None) -> str:
    return "" if column is None or column >= len(row) else row[column]


def lines_of(source: Source, encoding: str | None) -> Iterator[str]:
    """The lines of a format that is UTF-8 by definition, without their ends."""
    with source.open() as stream, io.TextIOWrapper(stream, encoding or "utf-8") as text:
        try:
            yield from limited_lines(text)
        except UnicodeError as error:
            raise InputError(
                f"The file is cut short or is not {encoding or 'UTF-8'} text, which its format calls for. "
                "Save it as UTF-8 or name its encoding, as in --encoding cp1252 or --encoding utf-16."
            ) from error


def limited_lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise InputError(f"A line is over {LONGEST_LINE:,} characters long, the limit. Divide it.")
        yield line.rstrip(" \r\n").lstrip("\ufeff")
