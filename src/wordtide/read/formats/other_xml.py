"""XML of no known kind: all its text, with a paragraph for each element that is not inside a sentence."""

from collections.abc import Iterator

from wordtide.read.document import Document
from wordtide.read.formats import flow, odt, tei_text
from wordtide.read.formats.header import date_among, filled, numbered
from wordtide.read.formats.markup import Element, local, tree
from wordtide.read.sources import Source
from wordtide.settings import Intake


def read(source: Source, intake: Intake) -> Iterator[Document]:
    root = tree(source, intake.encoding)
    if "opendocument" in root.tag:
        return iter([odt.from_trees(root, root)])
    # A list of dated texts, such as Sparv takes as input, must not become one undated text.
    is_list = len(root) and not _is_mixed(root) and all(date_among(child.attrib) for child in root)
    return numbered(document for document in map(_document, root if is_list else [root]) if document.text)


def _is_mixed(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(child.tail for child in element)))


def _document(root: Element) -> Document:
    inline = {child for element in root.iter() if _is_mixed(element) for child in element}

    def role(element: Element) -> str:
        if local(element) == "br":
            return flow.LINE
        if element not in inline and not any(outer in inline for outer in element.iterancestors()):
            return flow.LINE if local(element) == "lb" else flow.PARAGRAPH
        # Home-made schemes borrow TEI's names, though not always its meanings, so their text is kept.
        mark = tei_text.role(element)
        return flow.APART if mark is None or mark == flow.OMITTED else mark

    return Document(
        text=flow.running_text(root, role),
        id=root.get("id"),
        date=date_among(root.attrib),
        metadata=filled({key: root.get(key) for key in ("title", "author", "translator", "genre")}),
        repairs=flow.lost_entities(root),
    )
