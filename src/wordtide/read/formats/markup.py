"""Parse XML, whole or as a stream, with entities and the network off."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Any, TypeAlias

from lxml import etree

from wordtide.errors import InputError
from wordtide.read.formats.limits import MAX_DEPTH, MAX_MARKUP_BYTES, whole
from wordtide.read.sources import Source

Element: TypeAlias = Any
SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}


def local(element: Element) -> str:
    """An element's name without its namespace. An entity has none."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def id_of(element: Element) -> str | None:
    return element.get("{http://www.w3.org/XML/1998/namespace}id") or element.get("id") or None


def words_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def parse(data: bytes, encoding: str | None = None) -> Element:
    try:
        return etree.fromstring(data.lstrip(), etree.XMLParser(encoding=encoding, **SAFE))
    except etree.XMLSyntaxError as error:
        raise _explain(error) from error


def tree(source: Source, encoding: str | None = None) -> Element:
    return parse(whole(source, MAX_MARKUP_BYTES), encoding)


def finished(
    blocks: Iterable[bytes], encoding: str | None, *tags: str, event: str = "end"
) -> Iterator[list[Element]]:
    """For each block, the elements that end (or start) in it. Those before a fault come out before its error."""
    parser = etree.XMLPullParser(events=(event,), tag=tags or None, encoding=encoding, **SAFE)
    try:
        for number, block in enumerate(dropwhile(lambda block: not block.strip(), blocks)):
            parser.feed(block if number else block.lstrip())
            # With entities off, lxml lets an undefined one pass and would take the rest for a new file.
            for fault in parser.feed_error_log.filter_from_fatals():
                raise etree.XMLSyntaxError(f"{fault.message}, line {fault.line}", fault.type, fault.line, 0)
            yield [element for _, element in parser.read_events()]
    except etree.XMLSyntaxError as error:
        yield [element for _, element in parser.read_events()]
        raise _explain(error) from error
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        # lxml now ends the elements that were left open, but they are not finished.
        raise _explain(error) from error
    yield [element for _, element in parser.read_events()]


def _explain(error: Exception) -> InputError:
    fault = " ".join(getattr(error, "msg", "").split())
    if "depth" in fault:
        return InputError(f"The XML is nested over {MAX_DEPTH} levels deep, the limit. Flatten it.")
    if "amplification" in fault or "entity reference loop" in fault:
        return InputError("The XML defines entities that grow without bound. Save it without entities.")
    if "XML_PARSE_HUGE" in fault:
        return InputError("The XML has over 10 MB between two tags, the limit. Divide it into paragraphs.")
    if "encoding" in fault.lower():
        return InputError(
            f"The XML is not in the encoding that it declares ({fault}). "
            "Save it as UTF-8 or name its encoding, as in --encoding cp1252."
        )
    return InputError(f"The XML is cut short or ill-formed ({fault}). Mend it there, or download it again.")
