"""Remove Project Gutenberg's wrapper from a book, and keep what its header says."""

import re
from dataclasses import replace

from wordtide.read.document import Document, merged, spans_of
from wordtide.read.formats.transcribers import notes_in

HEAD = 30_000
"""Characters within which the header ends: the old small print is long."""
TAIL = 60_000
LINES = re.IGNORECASE | re.MULTILINE

START = re.compile(
    r"(?:^|\f)[ \t]*(?:\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,500}\*{3})?"
    r"|\*END[* ]THE SMALL PRINT|\*{5}These eBooks Were Prepared By)[^\n\f]*",
    LINES,
)
END = re.compile(
    r"(?:^|\f)[ \t]*(?:\*{3} ?)?(?:END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|Ende dieses (?:Proje[ck]t Gutenberg|Etextes)|Fin de Project Gutenberg)",
    LINES,
)
FIELD = re.compile(r"^ ?([^\W\d][\w ]{2,30}): *(\S.*(?:\n[ \t]{2,}(?![\w ]+:)\S.*)*)", re.MULTILINE)
FIELD_NAMES = {
    "title": "title",
    "author": "author",
    "translator": "translator",
    "editor": "editor",
    "release date": "released",
    "original publication": "original_publication",
    "τίτλος": "title",
    "συγγραφέας": "author",
    "μεταφραστής": "translator",
}

LICENCE = re.compile(r"<<THIS ELECTRONIC VERSION OF[^>]{0,900}SERVICE THAT CHARGES FOR DOWNLOAD[^>]{0,90}>>")


def strip(document: Document) -> Document:
    """The book without its wrapper, and any text with its transcriber's notes marked."""
    header, text, footer = _split(document.text)
    # Books joined into one file each have a header and a footer, and share no title or date.
    while (following := START.search(footer)) and (more := _split(footer[following.start() :]))[1].strip():
        header, text, footer = "", f"{text}\n\n{more[1]}", more[2]
    is_wrapped = bool(header or footer)
    body = LICENCE.sub("", text).strip("\n") if is_wrapped else text
    in_markup = spans_of((document.text[start:end] for start, end in document.notices), body)
    notes = merged([*in_markup, *notes_in(body, is_ebook=is_wrapped)])
    if not (is_wrapped or notes):
        return document
    repairs = ["Gutenberg header or footer removed"] if is_wrapped else []
    opening = 0
    for start, end in notes:
        opening = opening if body[opening:start].strip() else end
    fields = _fields(header) or _fields(body[opening : opening + 600])
    years = re.findall(r"\b(?:1[4-9]|20)\d\d\b", fields.get("original_publication", ""))
    return replace(
        document,
        text=body,
        notices=notes,
        date=document.date or min(years, default=None),
        metadata={**fields, **document.metadata},
        repairs=(*document.repairs, *repairs),
    )


def _split(text: str) -> tuple[str, str, str]:
    """The header, the book and the footer."""
    edges = text[:HEAD] + text[max(HEAD, len(text) - TAIL) :]
    if "utenberg" not in edges and "UTENBERG" not in edges:
        return "", text, ""
    # Some old books have their small print at the end, so a start marker counts only before the end one.
    ending = END.search(text)
    end = ending.start() if ending else len(text)
    start = max((marker.end() for marker in START.finditer(text, 0, min(HEAD, end))), default=0)
    if start == 0 and len(text) - end > TAIL:
        return "", text, ""  # No footer is so long: the marker is only quoted.
    return text[:start], text[start:end], text[end:]


def _fields(header: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for label, value in FIELD.findall(header):
        if name := FIELD_NAMES.get(label.lower()):
            value = re.sub(r"(?i)\[e-?(?:book|text) #\d+\]", "", value)
            fields.setdefault(name, " ".join(value.split()))
    return fields
