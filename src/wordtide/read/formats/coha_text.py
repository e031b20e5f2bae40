"""The running-text form of COHA and its sister corpora, in which @@ and a number start each text."""

import re
from collections.abc import Iterable, Iterator

from wordtide.read.decoding import decoded
from wordtide.read.document import Document
from wordtide.read.formats.header import numbered
from wordtide.read.formats.limits import MAX_MARKUP_BYTES, too_large
from wordtide.read.formats.tagged import NEW_TEXT
from wordtide.read.sources import Source
from wordtide.settings import Intake

BREAK = re.compile(r"<[ph]>|@(?: @)++")
"""A paragraph, or the words that are blanked out for copyright."""


def read(source: Source, intake: Intake) -> Iterator[Document]:
    with source.open() as stream, decoded(stream, intake.encoding, source.name) as text:
        lines = iter(lambda: text.readline(MAX_MARKUP_BYTES), "")
        yield from numbered(document for document in _texts(lines) if document.text)


def _texts(lines: Iterable[str]) -> Iterator[Document]:
    name, held, size = None, list[str](), 0
    for line in lines:
        if start := NEW_TEXT.match(line):
            yield _document(name, held)
            name, held, size = start[1], [], 0
        held.append(line[start.end() if start else 0 :])
        size += len(line)
        if size >= MAX_MARKUP_BYTES:
            raise too_large(MAX_MARKUP_BYTES)
    yield _document(name, held)


def _document(name: str | None, lines: list[str]) -> Document:
    paragraphs = (part.strip() for line in lines for part in BREAK.split(line))
    return Document(text="\n\n".join(filter(None, paragraphs)), id=name, metadata={"text_id": name})
