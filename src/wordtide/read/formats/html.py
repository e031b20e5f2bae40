"""HTML, however ill-formed."""

import codecs
import re
from collections.abc import Iterator

from lxml import etree

from wordtide.errors import InputError
from wordtide.read.decoding import decode
from wordtide.read.document import Document, spans_of
from wordtide.read.formats import flow
from wordtide.read.formats.header import filled, own_and_released, person
from wordtide.read.formats.limits import MAX_HTML_DEPTH, MAX_MARKUP_BYTES, whole
from wordtide.read.formats.markup import Element, local, words_of
from wordtide.read.sources import Source
from wordtide.settings import Intake

NOT_TEXT = "head title script style template noscript rt rp del"
NOT_TEXT_BETWEEN_WORDS = "nav svg select button iframe textarea"
BLOCKS = """p div h1 h2 h3 h4 h5 h6 blockquote pre section article aside header footer main address center
    ul ol dl li dt dd table tr caption figure figcaption hr form details summary fieldset legend dialog menu"""
ROLES: dict[str, str | None] = {
    **dict.fromkeys(NOT_TEXT.split()),
    **dict.fromkeys(NOT_TEXT_BETWEEN_WORDS.split(), flow.OMITTED),
    **dict.fromkeys(("q", "cite", "label", "time"), flow.APART),
    **dict.fromkeys(BLOCKS.split(), flow.PARAGRAPH),
    **dict.fromkeys(("td", "th"), flow.SPACE),
}
FURNITURE = re.compile(r"navigation|contentinfo|pagenum|pageno|(doc-)?(pagebreak|noteref)")
NOTES = etree.XPath("//*[contains(@class, 'transnote') or contains(concat(' ', @class), ' tnote')]")
SHORTEST_NOTE = 20
"""Characters. Fewer could as well be found among the author's words."""
LABELS = ("class", "role", "epub:type", "{http://www.idpf.org/2007/ops}type")
CHARSET = re.compile(
    rb"""(?:(?:<meta[^>]+|^[\w/+]+; *)charset|<\?xml[^>]+encoding)=["']?([\w-]+)""", re.IGNORECASE
)


def read(source: Source, intake: Intake) -> Iterator[Document]:
    if (page := document(parse(whole(source, MAX_MARKUP_BYTES), intake.encoding))).text:
        yield page


def document(root: Element) -> Document:
    meta = {
        re.sub(r"^(dc|dcterms)[.:]", "", (tag.get("name") or tag.get("property") or "").lower()): content
        for tag in root.iter("meta")
        if (content := tag.get("content"))
    }
    own, released = own_and_released(meta.get(key, "") for key in ("date", "created", "issued"))
    metadata = {
        "title": meta.get("title") or words_of(root.find(".//title")),
        **person("author", meta.get("author") or meta.get("creator") or meta.get("citation_author")),
        **person("translator", meta.get("marcrel.trl")),
        "released": released,
    }
    date = own or meta.get("citation_publication_date") or meta.get("article:published_time", "")[:10]
    text = text_of(root)
    notices = spans_of(notes_of(root), text)
    return Document(text=text, date=date or None, metadata=filled(metadata), notices=notices)


def parse(data: bytes, encoding: str | None, served_as: bytes = b"") -> Element:
    """`served_as` is the Content-Type that a server sent with the page."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    declared = declared_in(served_as) or declared_in(data)
    root = etree.fromstring(decode(data, encoding, declared=declared).encode(), parser)
    if any("depth" in fault.message for fault in parser.error_log.filter_from_fatals()):
        raise InputError(
            f"The HTML is nested over {MAX_HTML_DEPTH:,} levels deep, the limit. Save it as text."
        )
    return etree.Element("html") if root is None else root


def declared_in(data: bytes) -> str | None:
    """The code page that the page names."""
    label = CHARSET.search(data, 0, 4096)
    if not label:
        return None
    try:
        name = codecs.lookup(label[1].decode()).name
    except LookupError:
        return None
    # Pages carry these labels by default, whatever they hold.
    return None if name.startswith("utf") or name in ("ascii", "iso8859-1") else name


def text_of(root: Element) -> str:
    for block in root.iter("{*}pre"):
        for element in block.iter("*"):
            element.text = flow.keep_lines(element.text)
            if element is not block:
                element.tail = flow.keep_lines(element.tail)
    return flow.running_text(root, _role)


def notes_of(root: Element) -> list[str]:
    """The passages that the markup calls a transcriber's."""
    notes = (flow.running_text(note, _role) for note in NOTES(root))
    return [note for note in notes if len(note) >= SHORTEST_NOTE]


def _role(element: Element) -> str | None:
    name = local(element)
    if element.attrib:
        labels = " ".join(element.get(key, "") for key in LABELS).split()
        is_furniture = any(map(FURNITURE.fullmatch, labels)) and not _is_unclosed(element)
        if is_furniture or element.get("hidden") is not None:
            # A page may turn in the middle of a word.
            return None if "page" in "".join(labels) else flow.OMITTED
    if name == "br":
        before = element.getprevious()
        is_second = before is not None and local(before) == "br" and not (before.tail or "").strip()
        return flow.PARAGRAPH if is_second else flow.LINE
    if name == "footer" and local(element.getparent()) == "body":
        return None
    return ROLES.get(name, flow.INLINE)


def _is_unclosed(element: Element) -> bool:
    """A page marker left open holds the text that follows it."""
    return local(element) in ("span", "a") and len(words_of(element)) > 40
