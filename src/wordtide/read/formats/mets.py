"""METS: one dated document from the ALTO or PAGE files that it lists."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats import alto, page
from wordtide.read.formats.header import edition_apart, filled, person, year_in
from wordtide.read.formats.markup import Element, local, tree, words_of
from wordtide.read.sources import Source
from wordtide.read.unpacking import ENDINGS
from wordtide.settings import Intake

PAGE_READERS = {"alto": alto.text_of, "PcGts": page.text_of}
PACKED = ("", *(f".{ending}" for ending in ENDINGS))
ROLES = {"author": {"aut", "author", "cre"}, "translator": {"trl", "translator"}}
EDITOR = {"edt", "editor"}


def read(source: Source, intake: Intake) -> Iterator[Document]:
    root = tree(source, intake.encoding)
    texts, repairs = [], []
    for number, (versions, _) in enumerate(_pages(root), 1):
        try:
            texts.append(_text(source, versions, intake.encoding))
        except InputError as error:
            repairs.append(f"page {number} left out: {error}")
    if not texts:
        raise InputError(
            f"This METS file holds no text, and none of the {len(repairs)} ALTO pages that it lists could "
            "be read. Put them in its folder, under the names that it gives."
        )
    if not any(texts):
        raise InputError("The pages of this METS file hold a layout but no text. Run OCR on them first.")
    book = Document(text="\f".join(texts), date=_date(root), metadata=_metadata(root), repairs=tuple(repairs))
    is_edited = "author" in book.metadata and any(EDITOR & _roles(name) for name in _names(root))
    yield edition_apart(book) if is_edited else book


def claimed(source: Source) -> list[Source]:
    """The pages that this METS file reads, and those pages' images."""
    files = []
    for versions, images in _pages(tree(source)):
        if present := [file for href in versions if (file := _locate(source, href))]:
            files += present + [file for href in images if (file := _locate(source, href))]
    return files


def _pages(root: Element) -> list[tuple[list[str], list[str]]]:
    """For each page in order, the addresses of its transcriptions and of its images."""
    xml, images = {}, {}
    for place in root.iter("{*}FLocat"):
        file = place.getparent()
        href = next((value for key, value in place.items() if key.endswith("href")), "")
        kind = f"{file.get('MIMETYPE')} {href}".lower()
        if re.search(r"image/|\.(jp2|jpe?g|tiff?|png)$", kind):
            images[file.get("ID")] = href
        elif re.search(r"[/+.]xml\b|\.alto$", kind) and "tei+" not in kind:
            xml[file.get("ID") or href] = href
    pages = []
    unplaced = dict(xml)
    divisions = [div for div in root.iter("{*}div") if div.get("TYPE", "").lower().endswith("page")]
    for div in sorted(divisions, key=lambda div: int(re.sub(r"\D", "", div.get("ORDER", "")) or 0)):
        names = list(dict.fromkeys(pointer.get("FILEID") for pointer in div.iter("{*}fptr", "{*}area")))
        if versions := [unplaced.pop(name) for name in names if name in unplaced]:
            pages.append((versions, [images[name] for name in names if name in images]))
    return pages or [([href], []) for href in dict.fromkeys(xml.values())]


def _text(mets: Source, versions: list[str], encoding: str | None) -> str:
    """The first version with any text. OCR workflows also list the steps that only found the layout."""
    present = [file for href in versions if (file := _locate(mets, href))]
    fault = InputError(f"{posixpath.basename(versions[0])} is {'not ALTO' if present else 'missing'}")
    is_blank = False
    for file in present:
        try:
            root = tree(file, encoding)
        except InputError as error:
            fault = error
            continue
        if text_of := PAGE_READERS.get(local(root)):
            if (text := text_of(root)).strip():
                return text
            is_blank = True
    if is_blank:
        return ""
    raise fault


def _locate(mets: Source, href: str) -> Source | None:
    """The file that an address means. An absolute path or URL is looked for by its last parts only."""
    parts = unquote(urlsplit(href.replace("\\", "/")).path).strip("/").split("/")
    names = dict.fromkeys("/".join(parts[start:]) + ending for start in (0, -2, -1) for ending in PACKED)
    return next((file for name in names if (file := mets.beside(name))), None)


def _date(root: Element) -> str | None:
    """The issue's date rather than the title's first year, and never that of the digital edition."""

    def is_digital(origin: Element) -> bool:
        edition = f"{origin.get('eventType')} {origin.findtext('{*}edition')}"
        return bool(re.search(r"digiti[sz]|electronic", edition, re.IGNORECASE))

    for path in (".//{*}mods/{*}originInfo/{*}dateIssued", ".//{*}part/{*}date", ".//{*}dateIssued"):
        dates = [e for e in root.iterfind(path) if words_of(e) and not is_digital(e.getparent())]
        if points := [e for e in dates if not e.get("point")]:
            return words_of(
                min(points, key=lambda e: (e.get("keyDate") != "yes", year_in(words_of(e)) or 9999))
            )
        if dates:
            return "/".join(map(words_of, dates[:2]))
    return None


def _metadata(root: Element) -> dict[str, object]:
    fields: dict[str, object] = {
        "title": words_of(root.find(".//{*}mods/{*}titleInfo/{*}title")),
        "place": words_of(root.find(".//{*}originInfo//{*}placeTerm[@type='text']")),
    }
    for name in reversed(_names(root)):
        parts = sorted(name.iterfind("{*}namePart"), key=lambda part: part.get("type") != "family")
        for role, codes in ROLES.items():
            if codes & _roles(name):
                fields |= person(role, ", ".join(map(words_of, parts)) or name.findtext("{*}displayForm"))
    return filled(fields)


def _names(root: Element) -> list[Element]:
    """The people of the first record. Later records describe single articles."""
    return [name for mods in root.findall(".//{*}mods")[:1] for name in mods.iterfind("{*}name")]


def _roles(name: Element) -> set[str]:
    return {words_of(term).lower() for term in name.iter("{*}roleTerm")}
