"""TEI, P4 and P5. A teiCorpus is streamed, one TEI element at a time."""

from collections.abc import Iterator
from dataclasses import replace

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats import tei_header, tei_text
from wordtide.read.formats.header import numbered
from wordtide.read.formats.limits import BLOCK_BYTES, MAX_MARKUP_BYTES, blocks_of, too_large
from wordtide.read.formats.markup import Element, finished, id_of, local
from wordtide.read.sources import Source
from wordtide.settings import Intake


def read(source: Source, intake: Intake) -> Iterator[Document]:
    return numbered(_texts(source, intake.encoding))


def _texts(source: Source, encoding: str | None) -> Iterator[Document]:
    size = 0
    found = False
    for elements in finished(blocks_of(source), encoding, "{*}TEI", "{*}TEI.2", "{*}tei"):
        size = 0 if elements else size + BLOCK_BYTES
        if size > MAX_MARKUP_BYTES:
            raise too_large(MAX_MARKUP_BYTES)
        for element in elements:
            found = True
            yield from _documents(element)
            element.clear()
    if not found:
        raise InputError("This TEI corpus file holds no text: it only lists other files. Add those files.")


def _documents(tei: Element) -> list[Document]:
    headers = [e[0] for e in (tei, *tei.iterancestors()) if len(e) and local(e[0]) == "teiHeader"]
    described = replace(tei_header.described(headers, tei), id=id_of(tei))
    documents = tei_text.transcribed(tei, described)
    if not documents[0].text:
        return [replace(described, problem="The TEI has a header but no text. Add the transcription.")]
    return documents
