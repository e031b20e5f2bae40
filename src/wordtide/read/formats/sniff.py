"""Tell a file's format from its first bytes."""

import re
from pathlib import PurePath

from wordtide.errors import InputError
from wordtide.read.decoding import as_ascii
from wordtide.read.formats.limits import blocks_of
from wordtide.read.sources import Source

HEAD_BYTES = 1 << 16
SHORT_REPLY_BYTES = 500

RESAVE = "Save it as DOCX, PDF or plain text, and add that."
BIND = "Put the page images into one PDF, which can be read by OCR."
UNSUPPORTED = (
    (rb"\xd0\xcf\x11\xe0", "an old Word file (.doc), or an Office file with a password", RESAVE),
    (rb"\{\\rtf", "an RTF file", RESAVE),
    (rb"%!PS", "a PostScript file", "Convert it to PDF, and add that."),
    (rb"AT&TFORM", "a DjVu file", "Convert it to PDF, and add that."),
    (rb"(?s).{60}BOOKMOBI", "a Kindle book", "Convert it to EPUB, and add that."),
    (rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|\0\0\0\x0cjP|(?s:RIFF....WEBP)", "an image", BIND),
    (rb"Rar!\x1a|7z\xbc\xaf", "a RAR or 7z archive", "Unpack it, and add the folder."),
)
READER_OF_ROOT = {
    "tei": "tei",
    "tei.2": "tei",
    "teicorpus": "tei",
    "teicorpus.2": "tei",
    "alto": "alto",
    "mets": "mets",
    "pcgts": "page",
    "html": "html",
}
HTML_FRAGMENT = re.compile(
    r"head|body|meta|link|title|style|script|div|span|p|br|h[1-6]|pre|center|font|table|ul|a"
)

PROLOGUE = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
ROOT = re.compile(PROLOGUE + rb"<(?:[\w.-]+:)?([a-z_][\w.-]*)[\s/>]", re.DOTALL | re.IGNORECASE)
CONLLU = re.compile(rb"(?:#[^\r\n]*+|\s)*+\d+(?:[-.]\d+)?(?:\t[^\t\r\n]*){9}[\r\n]")
VRT_COLUMNS = re.compile(rb">\r?\n(?:[^<\s][^\t\n]*\t[^\n]*\S\s*\n)(?:[^<\s][^\t\n]*\t|</)")
VRT_WORDS = re.compile(rb"<(?:s|sentence)\b[^>]*>\r?\n(?:[^<\s]+\r?\n){2,}</")
SPARV_TOKEN = re.compile(rb"<(?:token|w)[\s>]")
TEXT_AFTER_TOKEN = re.compile(rb"</(?:token|w)>\s*[^\s<]")


def head_of(source: Source, size: int = HEAD_BYTES) -> bytes:
    """The first bytes or, if a packed file breaks among them, those before the break."""
    head = b""
    try:
        for block in blocks_of(source, size):
            head += block
            if len(head) >= size:
                break
    except InputError:
        if not head:
            raise
    return head[:size]


def is_pdf(head: bytes) -> bool:
    return re.search(rb"%PDF-\d\.\d *[\r\n%]", head[:1024]) is not None


def root_of(head: bytes) -> str | None:
    """The lower-case name of the first element, if the file starts like XML or HTML."""
    found = ROOT.match(as_ascii(head))
    return found[1].decode().lower() if found else None


def format_of(source: Source, *, as_is: bool) -> str:
    """The name of the module that reads this file."""
    head = head_of(source)
    if not head:
        raise InputError("The file is empty. Download or export it again.")
    if head.startswith(b"PK\3\4"):
        return "zipped"
    if is_pdf(head):
        return "pdf"
    for signature, kind, advice in UNSUPPORTED:
        if re.match(signature, head):
            raise InputError(f"The file is {kind}, which Wordtide does not read. {advice}")
    suffix = PurePath(source.name).suffix.lower()
    name = _text_format(as_ascii(head), as_is=as_is, is_txt=suffix == ".txt")
    if suffix in {".pdf", ".epub", ".docx"} and (name == "html" or len(head) < SHORT_REPLY_BYTES):
        kind, proper = ("a web page", ".html") if name == "html" else ("a short message", ".txt")
        raise InputError(
            f"The file is named {suffix} but holds {kind}, as a failed download does. "
            f"Download it again or, if this is the text, rename it to {proper}."
        )
    return name


def _text_format(head: bytes, *, as_is: bool, is_txt: bool) -> str:
    root = root_of(head)
    if root is None:
        return "conllu" if CONLLU.match(head + b"\n") else "plain"
    if root in READER_OF_ROOT:
        return READER_OF_ROOT[root]
    if head[:14].lower() == b"<!doctype html":
        return "html"
    if SPARV_TOKEN.search(head) and not TEXT_AFTER_TOKEN.search(head):
        return "sparv"
    if b"<!-- #vrt" in head or VRT_COLUMNS.search(head) or VRT_WORDS.search(head):
        return "vrt"
    if head.startswith((b"<?xml", b"<!DOCTYPE")):
        return "other_xml"
    if not as_is and HTML_FRAGMENT.fullmatch(root):
        return "html"
    # Prose may open with a word in angle brackets, or with tags that were never meant as XML.
    return "plain" if as_is or is_txt or b"</" not in head else "other_xml"
