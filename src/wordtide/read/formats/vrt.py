"""VRT, the vertical format of the Corpus Workbench: a token or a tag on each line."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import unescape

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats.header import numbered
from wordtide.read.formats.parlamint import speech_columns
from wordtide.read.formats.tokens import (
    FULL_STOPS,
    LONGEST_SENTENCE,
    Text,
    cell,
    lemma_column,
    lemma_from,
    lines_of,
)
from wordtide.read.sources import Source
from wordtide.settings import Intake

TAG = re.compile(r"\s*<(/?)([\w:.-]+|[!?])(.*)>\s*$")
ATTRIBUTE = re.compile(r"""([\w:.-]+)=(["'])(.*?)\2""")
COLUMN_NAMES = re.compile(r"#vrt positional-attributes:(.*?)--")
TEXTS = frozenset({"text", "doc", "speech"})
LINE_ENDS = frozenset({"sentence", "s", "paragraph", "p"})
QUOTES = {"&quot;": '"', "&apos;": "'"}
SAMPLE_ROWS = 200


def read(source: Source, intake: Intake) -> Iterator[Document]:
    word, lemma = _columns(lines_of(source, intake.encoding))
    return numbered(_texts(lines_of(source, intake.encoding), word, lemma))


def _texts(lines: Iterable[str], word: int, lemma: int | None) -> Iterator[Document]:
    text = Text()
    open_texts: list[dict[str, str]] = []
    has_sentences = False
    for line in lines:
        if tag := TAG.match(line):
            closing, name, rest = tag.groups()
            if name in TEXTS:
                yield from text.end()
                if closing:
                    del open_texts[-1:]
                elif not rest.endswith("/"):
                    stated = {key: unescape(v, QUOTES) for key, _, v in ATTRIBUTE.findall(rest)}
                    open_texts.append(speech_columns(stated) if name == "speech" else stated)
                text.attributes = {key: value for level in open_texts for key, value in level.items()}
            elif name in LINE_ENDS:
                has_sentences = has_sentences or name in ("s", "sentence")
                yield from text.end_sentence()
        elif len(cells := (unescape(line, QUOTES) if "&" in line else line).split("\t")) > word:
            text.words.append(cells[word])
            text.lemmas.append(lemma_from(cell(cells, lemma)))
            if len(text.words) >= LONGEST_SENTENCE or (not has_sentences and cells[word] in FULL_STOPS):
                yield from text.end_sentence()
    if open_texts:
        raise InputError("The file ends inside a text, so it is cut short. Download or export it again.")
    yield from text.end()


def _columns(lines: Iterable[str]) -> tuple[int, int | None]:
    """Where the word and the lemma are: as the file says, or else first and in the column most like it."""
    rows = []
    for line in lines:
        if declared := COLUMN_NAMES.search(line):
            names = [name.rstrip("/") for name in declared[1].split()]
            lemma = next((names.index(name) for name in ("lemma", "baseform") if name in names), None)
            return names.index("word") if "word" in names else 0, lemma
        if line[:1].isalpha():
            rows.append(line.split("\t"))
        if len(rows) == SAMPLE_ROWS:
            break
    return 0, lemma_column(rows, 0)
