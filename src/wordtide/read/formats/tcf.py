"""TCF, the format of WebLicht and the Deutsches Textarchiv. Its layers are streamed, and only three are kept."""

from collections.abc import Iterator
from dataclasses import replace
from sys import intern

from wordtide.read.document import Document
from wordtide.read.formats import tei_header
from wordtide.read.formats.limits import blocks_of
from wordtide.read.formats.markup import Element, finished, local
from wordtide.read.formats.tokens import FULL_STOPS, LONGEST_SENTENCE, NO_LEMMA, Text, lemma_from
from wordtide.read.sources import Source
from wordtide.settings import Intake


def read(source: Source, intake: Intake) -> Iterator[Document]:
    described = Document(text="")
    words: dict[str, str] = {}
    lemmas: dict[str, str] = {}
    sentence_ends: set[str] = set()
    for elements in finished(blocks_of(source), intake.encoding):
        for element in elements:
            parent = element.getparent()
            name, layer = local(element), "" if parent is None else local(parent)
            if name == "MetaData":
                described = _described(element)
            elif (name, layer) == ("text", "TextCorpus"):
                described = replace(described, text=(element.text or "").strip())
            elif layer == "tokens":
                words[element.get("ID") or str(len(words))] = intern(element.text or "")
            elif layer == "sentences":
                sentence_ends.update(element.get("tokenIDs", "").split()[-1:])
            elif layer == "lemmas":
                lemmas[element.get("tokenIDs", "")] = lemma_from(element.text)
        if elements:
            _free(elements[-1])
    if not words:
        if described.text:
            yield described
        return
    text = Text()
    parts = []
    for name, word in words.items():
        text.words.append(word)
        text.lemmas.append(lemmas.get(name, NO_LEMMA))
        is_end = name in sentence_ends if sentence_ends else word in FULL_STOPS
        if is_end or len(text.words) >= LONGEST_SENTENCE:
            parts += text.end_sentence()
    parts += text.end()
    for part in parts:
        yield replace(
            part, id=part.id if len(parts) > 1 else None, date=described.date, metadata=described.metadata
        )


def _free(last: Element) -> None:
    """Drop what has been read of the layers."""
    for corpus in last.iterancestors("{*}TextCorpus"):
        for layer in corpus:
            del layer[:-1]


def _described(metadata: Element) -> Document:
    """The DTA puts a TEI header here, inside a CMDI record."""
    described = tei_header.described([metadata], metadata)
    dates = map(tei_header.written, metadata.iterfind("{*}source/{*}date"))
    return replace(described, date=described.date or next(dates, None))
