"""CoNLL-U."""

import re
from collections.abc import Iterable, Iterator

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats.header import numbered
from wordtide.read.formats.parlamint import speech_table
from wordtide.read.formats.tokens import LONGEST_SENTENCE, Text, lines_of
from wordtide.read.sources import Source
from wordtide.settings import Intake

COLUMNS = 10
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*?))?\s*$")
FIELD = re.compile(r"#\s*(?:(?:meta::|newdoc[ _])(\w+)|(date|year|title|author|genre))\s*=\s*(.*?)\s*$")


def read(source: Source, intake: Intake) -> Iterator[Document]:
    return numbered(_texts(lines_of(source, intake.encoding), speech_table(source)))


def _texts(lines: Iterable[str], speeches: dict[str, dict[str, str]]) -> Iterator[Document]:
    text = Text()
    text.attributes = attributes = {}
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if line.startswith("#"):
            if start := NEW_DOCUMENT.match(line):
                yield from text.end()
                text.attributes = attributes = {**speeches.get(start[1], {}), "id": start[1] or ""}
            elif field := FIELD.match(line):
                attributes.setdefault(field[1] or field[2], field[3])
        elif not line.strip():
            yield from text.end_sentence()
        elif len(cells) < COLUMNS:
            raise InputError(
                f"Line {number} has {len(cells)} of CoNLL-U's {COLUMNS} columns. "
                "The file is cut short or its tabs were lost: export it again."
            )
        elif cells[0].isdigit():  # A range such as 3-4 is given by its parts, which have the lemmas.
            if cells[0] == "1" or len(text.words) >= LONGEST_SENTENCE:
                yield from text.end_sentence()
            text.words.append(cells[1])
            text.lemmas.append(cells[2])
    yield from text.end()
