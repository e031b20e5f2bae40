"""Word's DOCX: the body with tracked changes accepted, and then the notes. Page headers are not read."""

import posixpath
import re
from collections.abc import Iterator

from wordtide.read.document import Document
from wordtide.read.formats.flow import APART, kept_apart, lost_entities
from wordtide.read.formats.header import filled
from wordtide.read.formats.markup import Element, local, words_of
from wordtide.read.formats.package import Package

SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Fallback repeats a text box for older programs, and pPr holds tab stops.
LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})


def main_part(package: Package) -> str | None:
    targets = [link.get("Target", "").lstrip("/") for link in package.tree("_rels/.rels")]
    names = (name for name in (*targets, "word/document.xml") if name.startswith("word/"))
    return next((name for name in names if name in package), None)


def document(package: Package) -> Document:
    main = main_part(package) or ""
    notes = (posixpath.join(posixpath.dirname(main), name) for name in ("footnotes.xml", "endnotes.xml"))
    parts = [package.tree(name) for name in (main, *notes)]
    text = "".join(piece for part in parts for piece in _pieces(part))
    core = package.tree("docProps/core.xml")
    metadata = {
        "title": words_of(core.find("{*}title")),
        "file_author": words_of(core.find("{*}creator")),
        "released": words_of(core.find("{*}created"))[:10],
    }
    return Document(
        text=re.sub(r"\n{3,}", "\n\n", kept_apart(text)).strip(),
        metadata=filled(metadata),
        repairs=lost_entities(parts[0]),
    )


def _pieces(parent: Element) -> Iterator[str]:
    for element in parent:
        name = local(element)
        if name == "t":
            yield element.text or ""
            yield from (entity.tail or "" for entity in element)
        elif name in SIGNS:
            yield "\f" if "page" in element.values() else SIGNS[name]
        elif name in ("footnoteReference", "endnoteReference"):
            yield APART
        elif name not in LEFT_OUT:
            edge = "\n\n" if name == "p" else ""
            yield from (edge, *_pieces(element), edge)
