"""OpenDocument text: the body with tracked changes accepted, and then the notes. Page headers are not read."""

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats import flow
from wordtide.read.formats.header import filled
from wordtide.read.formats.markup import Element, local, words_of
from wordtide.read.formats.package import Package

NOT_TEXT = "tracked-changes annotation ruby-text binary-data forms number"
ROLES: dict[str, str | None] = {
    **dict.fromkeys(NOT_TEXT.split()),
    **dict.fromkeys(("p", "h"), flow.PARAGRAPH),
    **dict.fromkeys(("s", "tab"), flow.SPACE),
    "line-break": flow.LINE,
    "note": flow.OMITTED,
}


def is_text(package: Package) -> bool:
    return "mimetype" in package and b"opendocument.text" in package.read("mimetype")


def document(package: Package) -> Document:
    if package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError("The ODT file needs a password. Open it, save a copy without one, and add that.")
    return from_trees(package.tree("content.xml"), package.tree("meta.xml"))


def from_trees(content: Element, meta: Element) -> Document:
    """A flat file (.fodt) is both trees in one."""
    bodies = content.findall("{*}body")
    notes = [note for body in bodies for note in body.iter("{*}note-body") if not _is_deleted(note)]
    texts = (flow.running_text(part, _role) for part in (*bodies, *notes))
    metadata = {
        "title": words_of(meta.find("{*}meta/{*}title")),
        "file_author": words_of(meta.find("{*}meta/{*}initial-creator")),
        "released": words_of(meta.find("{*}meta/{*}creation-date"))[:10],
    }
    return Document(text="\n\n".join(filter(None, texts)), metadata=filled(metadata))


def _is_deleted(note: Element) -> bool:
    return next(note.iterancestors("{*}tracked-changes"), None) is not None


def _role(element: Element) -> str | None:
    if local(element) in ("title", "desc") and "svg" in element.tag:  # What a picture shows.
        return None
    return ROLES.get(local(element), flow.INLINE)
