"""EPUB 2 and 3."""

import posixpath
from collections import defaultdict
from urllib.parse import unquote

from wordtide.errors import InputError
from wordtide.read.document import Document, spans_of
from wordtide.read.formats import flow, html
from wordtide.read.formats.header import edition_apart, filled, own_and_released, person
from wordtide.read.formats.markup import Element, parse, words_of
from wordtide.read.formats.package import Package

CONTAINER = "META-INF/container.xml"
OPF = "{http://www.idpf.org/2007/opf}"


def document(package: Package) -> Document:
    rootfile = package.tree(CONTAINER).find(".//{*}rootfile")
    index = "" if rootfile is None else rootfile.get("full-path", "")
    if index not in package:
        raise InputError("The EPUB lacks its list of chapters, so it is damaged. Download it again.")
    opf = package.tree(index)
    chapters = _spine(opf, posixpath.dirname(index))
    # Fonts are often listed here too, in books that have no copy protection.
    locked = package.tree("META-INF/encryption.xml").iter("{*}CipherReference")
    if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
        raise InputError("The EPUB is encrypted for copy protection (DRM). Add a copy without it.")
    texts, repairs = [], [f"chapter {name} is missing" for name in chapters if name not in package]
    notes: list[str] = []
    for root in (_chapter(package.read(name)) for name in chapters if name in package):
        texts.append(html.text_of(root))
        notes += html.notes_of(root)
        repairs += flow.lost_entities(root)
    dates = list(opf.iter("{*}date"))
    own, released = own_and_released(map(words_of, dates))
    original = next((words_of(date) for date in dates if "original" in date.get(f"{OPF}event", "")), None)
    text = "\n\n".join(filter(None, texts))
    book = Document(
        text=text,
        notices=spans_of(notes, text),
        date=original or own,
        metadata=filled({"title": words_of(opf.find(".//{*}title")), **_people(opf), "released": released}),
        repairs=tuple(repairs),
    )
    is_edited = "author" in book.metadata and any("edt" in codes for _, codes in _roles(opf))
    return edition_apart(book) if is_edited and not original else book


def _spine(opf: Element, folder: str) -> list[str]:
    """The names of the chapters, in reading order."""
    names = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in opf.iter("{*}item")
        if "nav" not in item.get("properties", "").split() and "image/" not in item.get("media-type", "")
    }
    order = (reference.get("idref") for reference in opf.iter("{*}itemref"))
    return list(dict.fromkeys(names[key] for key in order if key in names))


def _chapter(data: bytes) -> Element:
    """Chapters should be XHTML, in which <script/> is closed, but many are only HTML."""
    try:
        return parse(data)
    except InputError:
        return html.parse(data, None)


def _roles(opf: Element) -> list[tuple[str, set[str]]]:
    """Each name with its MARC codes. One person may have several."""
    refined = defaultdict(set)
    for meta in opf.iter("{*}meta"):
        if meta.get("property") == "role":
            refined[meta.get("refines")].add(words_of(meta))
    names = []
    for name in opf.iter("{*}creator", "{*}contributor"):
        codes = refined[f"#{name.get('id')}"].union(name.get(f"{OPF}role", "").split())
        names.append((words_of(name), codes or ({"aut"} if name.tag.endswith("creator") else set())))
    return names


def _people(opf: Element) -> dict[str, object]:
    people: dict[str, object] = {}
    for name, codes in _roles(opf):
        for role, marks in (("author", {"aut", "cre"}), ("translator", {"trl"})):
            if codes & marks and role not in people:
                people |= person(role, name)
    return people
