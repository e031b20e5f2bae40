"""Web archives (WARC, WET and the older ARC): a document for each page, one record at a time."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from wordtide.errors import InputError
from wordtide.read.decoding import decode
from wordtide.read.document import Document
from wordtide.read.formats import html
from wordtide.read.formats.header import filled, numbered
from wordtide.read.formats.limits import BLOCK_BYTES, MAX_MARKUP_BYTES, too_large
from wordtide.read.sources import Source
from wordtide.settings import Intake

CAPTURES = ("response", "resource", "conversion")
PAGES = ("text/html", "application/xhtml+xml")
OTHER_TEXTS = ("application/pdf", "application/msword", "application/epub", "application/vnd.openxml")
DAMAGED = "The web archive is cut short or damaged here. Download it again."

# Without a handler, its remarks on odd addresses would be printed.
logging.getLogger("warcio").addHandler(logging.NullHandler())


class _Records(ArchiveIterator):  # type: ignore[misc]
    INC_RECORD = ""
    """warcio would print this warning. The page gets a note instead."""


def read(source: Source, intake: Intake) -> Iterator[Document]:
    return numbered(_pages(source, intake.encoding))


def _pages(source: Source, encoding: str | None) -> Iterator[Document]:
    found = False
    with source.open() as stream:
        try:
            records = _Records(stream, no_record_parse=True, arc2warc=True)
            for record in records:
                if not record.rec_headers.get_header("Content-Length"):
                    raise InputError(DAMAGED)
                page = _page(record, encoding)
                while record.raw_stream.read(BLOCK_BYTES):
                    pass
                if record.raw_stream.limit:
                    raise InputError(DAMAGED)
                faults = records.err_count
                records.read_to_end()
                if page and records.err_count > faults:
                    page = replace(page, repairs=("its stated length is wrong, so its end may be missing",))
                if page:
                    found = True
                    yield page
        except (ArchiveLoadFailed, EOFError) as error:
            raise InputError(DAMAGED) from error
    if not found:
        raise InputError("The web archive holds no pages of text. Add the crawl's other WARC or WET files.")


def _page(record: Any, encoding: str | None) -> Document | None:
    """Nothing for a request, an error page, a repeat visit, an image or a script."""
    stated = record.rec_headers
    address = stated.get_header("WARC-Target-URI", "").strip("<>")
    is_web = address.lower().startswith("http") or not address
    if not is_web or address.endswith("/robots.txt") or record.rec_type not in CAPTURES or not record.length:
        return None
    if record.rec_type == "response":
        # warcio would read these itself, but fails on a record without an address.
        record.http_headers = StatusAndHeadersParser([], verify=False).parse(record.raw_stream)
        if record.http_headers.get_statuscode() != "200":
            return None
    kind = (record.http_headers or stated).get_header("Content-Type", "text/html").strip().lower()
    if not kind.startswith((*PAGES, "text/plain", *OTHER_TEXTS)):
        return None
    try:
        page = _content(record, kind, encoding)
    except InputError as error:
        page = Document(text="", problem=str(error))
    if not (page.text or page.problem):
        return None
    day = stated.get_header("WARC-Date", "")[:10]
    site = "".join(address.split("/")[2:3])
    metadata = filled({**page.metadata, "url": address, "site": site, "crawled": day})
    repairs = ("the crawler kept only its start",) if stated.get_header("WARC-Truncated") else ()
    return replace(page, date=page.date or day or None, metadata=metadata, repairs=repairs)


def _content(record: Any, kind: str, encoding: str | None) -> Document:
    if kind.startswith(OTHER_TEXTS):
        raise InputError(
            f"It is a file of type {kind} inside a web archive. Save it with warcio extract, and add that."
        )
    packing = record.http_headers.get_header("Content-Encoding", "").lower() if record.http_headers else ""
    if packing in ("br", "zstd", "compress") and packing not in BufferedReader.get_supported_decompressors():
        remedy = "Run: pip install brotli" if packing == "br" else "Crawl it again without."
        raise InputError(f"The page was sent with {packing} compression, which cannot be unpacked. {remedy}")
    data = record.content_stream().read(MAX_MARKUP_BYTES + 1)
    if len(data) > MAX_MARKUP_BYTES:
        raise too_large(MAX_MARKUP_BYTES)
    if not data.strip():
        return Document(text="")
    if kind.startswith(PAGES):
        return html.document(html.parse(data, encoding, kind.encode()))
    text = decode(data, encoding, declared=html.declared_in(kind.encode()))
    return Document(text=text.replace("\r\n", "\n").strip())
