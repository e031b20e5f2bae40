"""Tell a file's format from its first bytes."""

import re
from pathlib import PurePath

from wordtide.errors import InputError
from wordtide.read.decoding import as_ascii
from wordtide.read.formats.limits import head_of
from wordtide.read.formats.refusals import refuse_by_root, refuse_by_signature
from wordtide.read.formats.tagged import layout_of
from wordtide.read.sources import Source

SHORT_REPLY_BYTES = 500

READER_OF_ROOT = {
    "tei": "tei",
    "tei.2": "tei",
    "teicorpus": "tei",
    "teicorpus.2": "tei",
    "alto": "alto",
    "mets": "mets",
    "pcgts": "page",
    "html": "html",
    "d-spin": "tcf",
}
HTML_FRAGMENT = re.compile(
    r"head|body|meta|link|title|style|script|div|span|p|br|h[1-6]|pre|center|font|table|ul|a"
)
WARC = re.compile(rb"WARC/\d\.\d+\s+WARC-|WARC/\d\.\d+\r?\n|filedesc://")
COHA_TEXT = re.compile(rb"(?:@@|##)\d{4,}\s")
PARLAMINT_LINE = re.compile(rb"[^\s<#]+\t")

PROLOGUE = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
ROOT = re.compile(PROLOGUE + rb"<(?:[\w.-]+:)?([a-z_][\w.-]*)[\s/>]", re.DOTALL | re.IGNORECASE)
CONLLU = re.compile(rb"(?:#[^\r\n]*+|\s)*+\d+(?:[-.]\d+)?(?:\t[^\t\r\n]*){9}[\r\n]")
VRT_COLUMNS = re.compile(rb">\r?\n(?:[^<\s][^\t\n]*\t[^\n]*\S\s*\n)(?:[^<\s][^\t\n]*\t|</)")
VRT_WORDS = re.compile(rb"<(?:s|sentence)\b[^>]*>\r?\n(?:[^<\s]+\r?\n){2,}</")
SPARV_TOKEN = re.compile(rb"<(?:token|w)[\s>]")
TEXT_AFTER_TOKEN = re.compile(rb"</(?:token|w)>\s*[^\s<]")


def is_pdf(head: bytes) -> bool:
    return not WARC.match(head) and re.search(rb"%PDF-\d\.\d *[\r\n%]", head[:1024]) is not None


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
    if WARC.match(head):
        return "warc"
    if is_pdf(head):
        return "pdf"
    if as_ascii(head).startswith(b"{\\rtf"):
        return "rtf"
    refuse_by_signature(head)
    suffix = PurePath(source.name).suffix.lower()
    name = _text_format(as_ascii(head), as_is=as_is, is_txt=suffix == ".txt")
    if name == "plain" and is_parlamint_text(source, head):
        return "parlamint"
    if suffix in {".pdf", ".epub", ".docx", ".odt"} and (name == "html" or len(head) < SHORT_REPLY_BYTES):
        kind, proper = ("a web page", ".html") if name == "html" else ("a short message", ".txt")
        raise InputError(
            f"The file is named {suffix} but holds {kind}, as a failed download does. "
            f"Download it again or, if this is the text, rename it to {proper}."
        )
    return name


def is_parlamint_text(source: Source, head: bytes) -> bool:
    head = as_ascii(head)
    is_named = source.name.startswith("ParlaMint") or head.startswith(b"ParlaMint")
    return is_named and PARLAMINT_LINE.match(head) is not None and not head.startswith(b"Text_ID")


def _text_format(head: bytes, *, as_is: bool, is_txt: bool) -> str:
    if b"\r" in head or b" \n" in head:
        head = b"\n".join(line.rstrip(b" ") for line in head.splitlines()) + b"\n"
    root = root_of(head)
    if root is None and CONLLU.match(head + b"\n"):
        return "conllu"
    if root is None:
        return "tagged" if layout_of(head) else "coha_text" if COHA_TEXT.match(head) else "plain"
    refuse_by_root(root, head)
    if root in READER_OF_ROOT:
        return READER_OF_ROOT[root]
    if head[:14].lower() == b"<!doctype html":
        return "html"
    if SPARV_TOKEN.search(head) and not TEXT_AFTER_TOKEN.search(head):
        return "sparv"
    if b"<!-- #vrt" in head or VRT_COLUMNS.search(head) or VRT_WORDS.search(head):
        return "vrt"
    if layout_of(head):
        return "tagged"
    if head.startswith((b"<?xml", b"<!DOCTYPE")):
        return "other_xml"
    if not as_is and HTML_FRAGMENT.fullmatch(root):
        return "html"
    # Prose may open with a word in angle brackets, or with tags that were never meant as XML.
    return "plain" if as_is or is_txt or b"</" not in head else "other_xml"
