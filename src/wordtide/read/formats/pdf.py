"""PDF: the text layer, and OCR for pages that are scanned or garbled."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from typing import BinaryIO

import pypdfium2 as pdfium

from wordtide.errors import InputError
from wordtide.jobs import heartbeat
from wordtide.read.document import Document
from wordtide.read.formats import ocr
from wordtide.read.formats.header import filled
from wordtide.read.formats.limits import whole
from wordtide.read.formats.pdf_columns import by_column
from wordtide.read.sources import Source
from wordtide.read.unpacking import is_packed
from wordtide.settings import Intake

STAMP_CHARACTERS = 80
"""A scan often has this much real text: a page number, or the library's stamp."""
SCANNED_BOOK = 0.8
"""With this share of its pages unread, a book is set aside."""
TAIL_BYTES = 8192
_NO_TITLE = re.compile(r"(?i)\W*(untitled|anonymous|unknown|document|microsoft word - .*)\W*\d*")


def read(source: Source, intake: Intake, garbled: Callable[[str], bool]) -> Iterator[Document]:
    with source.open() as stream, closing(_open(source, stream)) as book:
        document = _document(book, intake, garbled)
    yield document


def _open(source: Source, stream: BinaryIO) -> pdfium.PdfDocument:
    data = whole(source) if is_packed(stream) else None
    if data is None:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - TAIL_BYTES))
    tail = stream.read() if data is None else data[-TAIL_BYTES:]
    # PDFium would rebuild such a file, and show the lost pages as blank ones.
    if b"%%EOF" not in tail and b"startxref" not in tail:
        raise InputError("The PDF is cut short: its end is missing. Download it again.")
    try:
        return pdfium.PdfDocument(source.path if data is None else data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(
                "The PDF is encrypted and needs a password. Open it, save a copy without one, and add that."
            ) from error
        raise InputError("The PDF is damaged: its pages cannot be found. Download it again.") from error


def _document(book: pdfium.PdfDocument, intake: Intake, garbled: Callable[[str], bool]) -> Document:
    pages, scanned, broken = _text_layer(book)
    written = [n for n, text in enumerate(pages) if text and n not in scanned]
    is_garbled = bool(written) and garbled("\f".join(pages))
    wanted = sorted(scanned.union(written if is_garbled else ()))
    repairs = [f"damaged pages left out: {_spans(broken)}"] if broken else []
    problem = None
    try:
        found = ocr.recognise(book, wanted, intake) if wanted else {}
    except ocr.Unavailable as why:
        if is_garbled:
            problem = f"The PDF's text layer is garbled, so it needs OCR. {why}"
        elif len(wanted) >= SCANNED_BOOK * (len(wanted) + len(written)):
            problem = f"The PDF is a scan: {len(wanted)} of {len(pages)} pages need OCR. {why}"
        else:
            repairs.append(f"scanned pages not read: {_spans(wanted)}. {why}")
    else:
        better = [n for n, text in found.items() if is_garbled or len(text) > len(pages[n])]
        for n in better:
            pages[n] = found[n]
        if done := [n for n in better if pages[n]]:
            repairs.append(f"pages read by OCR: {_spans(done)}")
        if blank := [n for n in wanted if not found[n]]:
            repairs.append(f"pages where OCR found no text: {_spans(blank)}")
    if not problem and not any(pages):
        problem = "The PDF has no text: its pages are blank, damaged or only pictures. Look for another copy."
    metadata = {**_metadata(book), "pdf_pages": len(pages)}
    return Document(text="\f".join(pages), metadata=metadata, problem=problem, repairs=tuple(repairs))


def _text_layer(book: pdfium.PdfDocument) -> tuple[list[str], set[int], list[int]]:
    """Each page's text, and which pages are scanned and which damaged."""
    pages, scanned, broken = [], set(), []
    for number in range(len(book)):
        text = ""
        try:
            with closing(book[number]) as page:
                layer = page.get_textpage()
                text = by_column(layer) or layer.get_text_range().strip()
                if len(text) <= STAMP_CHARACTERS and _is_picture(page, bare=not text):
                    scanned.add(number)
        except pdfium.PdfiumError:
            broken.append(number)
        # PDFium joins the lines at a hyphen and leaves one of two marks in its place.
        text = text.replace("\r\n", "\n").replace("\ufffe", "-\n").replace("\x02", "-\n")
        pages.append(text.replace("\f", " "))
        heartbeat()
    return pages, scanned, broken


def _is_picture(page: pdfium.PdfPage, *, bare: bool) -> bool:
    """Whether images fill the page or, on one with no text, there is any image or letters drawn as shapes."""
    objects = list(page.get_objects())
    images = [item for item in objects if item.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    if bare:
        return bool(images) or len(objects) > 100
    area = sum((right - left) * (top - low) for left, low, right, top in (i.get_bounds() for i in images))
    return bool(area > page.get_width() * page.get_height() / 2)


def _spans(numbers: list[int]) -> str:
    """Page indexes as people count them: 1-3, 7."""
    runs = ([n + 1 for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _metadata(book: pdfium.PdfDocument) -> dict[str, object]:
    try:
        title, author, made = map(book.get_metadata_value, ("Title", "Author", "CreationDate"))
    except UnicodeError:
        return {}
    day = re.search(r"(\d{4})(\d\d)(\d\d)", made)
    title = "" if _NO_TITLE.fullmatch(title.strip()) else title
    # The author of a file is mostly whoever scanned or typed it, and would make many books one writer's.
    return filled(
        {"title": title.strip(), "file_author": author.strip(), "released": day and "-".join(day.groups())}
    )
