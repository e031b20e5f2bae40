"""TEI, P4 and P5. A teiCorpus is streamed, one TEI element at a time."""

from collections.abc import Iterator
from dataclasses import replace

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats import old_bailey, parliament, tei_header, tei_text
from wordtide.read.formats.companions import corpus_header, speaker_lists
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
            yield from _documents(element, source)
            element.clear()
    if not found:
        raise InputError("This TEI corpus file holds no text: it only lists other files. Add those files.")


def _documents(tei: Element, source: Source) -> list[Document]:
    headers = [e[0] for e in (tei, *tei.iterancestors()) if len(e) and local(e[0]) == "teiHeader"]
    if source.corpus:
        headers.append(corpus_header(source.corpus))
    whole = replace(tei_header.described(headers, tei), id=id_of(tei))
    if parliament.is_sitting(tei):
        parts = list(parliament.speeches(tei, whole, speaker_lists(source)))
    else:
        parts = list(old_bailey.accounts(tei, whole))
    documents = []
    for part, described in parts:
        documents += tei_text.transcribed(part, described)
        part.clear(keep_tail=True)
    # Between the parts there are mostly headings, but paragraphs are text.
    if not parts or tei.find("{*}text//{*}p") is not None:
        documents += tei_text.transcribed(tei, replace(whole, id="other") if parts else whole)
    problem = "The TEI has a header but no text. Add the transcription."
    return [document for document in documents if document.text] or [replace(whole, problem=problem)]
