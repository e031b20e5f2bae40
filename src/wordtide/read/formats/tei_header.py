"""What a TEI header says of its text: the date, the people and the title."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from wordtide.read.document import Document
from wordtide.read.formats.header import edition_apart, filled, person, year_in
from wordtide.read.formats.markup import Element, local, words_of

OWN_DATES = (
    ".//{*}profileDesc/{*}creation//{*}date",
    ".//{*}profileDesc/{*}creation[@when]",
    ".//{*}origDate",
    ".//{*}correspAction[@type='sent']/{*}date",
    ".//{*}setting/{*}date",
)
DIGITAL = re.compile(r"digit|electron|online|access|download|retriev|release|scan", re.IGNORECASE)
ORIGINAL = re.compile(r"first|orig|creat|compos|written", re.IGNORECASE)
TRANSLATOR = re.compile(r"transl|trl", re.IGNORECASE)
SOURCES = ("{*}bibl", "{*}biblStruct", "{*}biblFull")
ASIDES = ("author", "editor", "person", "note", "respStmt", "provenance", "acquisition")


class _Header:
    """What a header says, whichever text asks. That of a corpus is `shared`, and read once for them all."""

    def __init__(self, element: Element, *, shared: bool) -> None:
        self.metadata = _metadata(element)
        # A corpus's list of authors does not say who wrote which text.
        self.lists_authors = shared and len(set(map(words_of, element.iter("{*}author")))) > 1
        self.dates = cache(partial(_dates, element, shared=shared))


_shared_header = lru_cache(8)(partial(_Header, shared=True))


def described(elements: Sequence[Element], tei: Element) -> Document:
    """A document without text. The text's own header comes first, and those of its corpus fill the gaps."""
    headers = [
        _Header(element, shared=False) if tei in (element, element.getparent()) else _shared_header(element)
        for element in elements
    ] or [_Header(tei.makeelement("teiHeader"), shared=False)]
    metadata: dict[str, object] = {}
    for header in headers:
        people = [role for role in ("author", "translator") if role in metadata]
        if header.lists_authors:
            people.append("author")
        metadata = {k: v for k, v in header.metadata.items() if k.split("_")[0] not in people} | metadata
    document = Document(text="", metadata=metadata)
    title_page = [date for date in tei.iterfind("{*}text/{*}front//{*}docDate") if not _is_aside(date)]
    for header in headers:
        for path in OWN_DATES:
            if date := _earliest(header.dates(path)):
                return replace(document, date=date)
        printed = header.dates(".//{*}sourceDesc//{*}date")
        if date := _earliest([date for date in printed if not _is_edition(date, tei)]):
            return replace(document, date=date)
        if date := _earliest(printed):
            return edition_apart(replace(document, date=date))
        if date := _earliest(title_page):
            return replace(document, date=date)
    return document


def _dates(header: Element, path: str, *, shared: bool) -> list[Element]:
    """A corpus's header dates a text only if it gives one date, rather than one for each of its sources."""
    dates = [date for date in header.iterfind(path) if not _is_aside(date)]
    return [] if shared and len(set(map(written, dates))) > 1 else dates


def _earliest(dates: list[Element]) -> str | None:
    return min(filter(None, map(written, dates)), key=lambda date: year_in(date) or 9999, default=None)


def _is_aside(date: Element) -> bool:
    """Whether a date belongs to a digital copy, a person or a remark. A digital copy may name its original."""
    if any(local(element) in ASIDES for element in date.iterancestors()):
        return True
    source = next(date.iterancestors(*SOURCES), None)
    for element in (date, *date.iterancestors()):
        kind = element.get("type", "")
        if DIGITAL.search(kind):
            return True
        if element is source or ORIGINAL.search(kind):
            break
    return False


def _is_edition(date: Element, tei: Element) -> bool:
    """Whether the date is that of an editor's book, rather than of a first edition or a periodical."""
    source = next(date.iterancestors(*SOURCES), date.getparent())
    if ORIGINAL.search(f"{date.get('type')} {source.get('type')}"):
        return False
    if source.find(".//{*}edition[@n='1']") is not None or source.find(".//{*}title[@level='j']") is not None:
        return False
    # EpiDoc, in which classical texts are kept, says which of the two it holds.
    kinds = {div.get("type") for div in tei.iterfind("{*}text/{*}body/{*}div")}
    editors = [e for e in source.iter("{*}editor") if not TRANSLATOR.match(e.get("role", ""))]
    return "edition" in kinds or (any(map(words_of, editors)) and "translation" not in kinds)


def written(date: Element) -> str:
    first, last = date.get("from") or date.get("notBefore"), date.get("to") or date.get("notAfter")
    if exact := date.get("when") or date.get("when-iso") or date.get("value"):
        return str(exact).partition("T")[0]
    if first and last:
        return str(first) if first == last else f"{first}/{last}"
    return words_of(date).rstrip(".,") or first or last or ""


def _metadata(header: Element) -> dict[str, object]:
    def first(*paths: str) -> Element:
        return next((found for path in paths for found in header.iterfind(path) if words_of(found)), None)

    released = header.find(".//{*}fileDesc/{*}publicationStmt/{*}date")
    translators = (e for e in header.iter("{*}editor") if TRANSLATOR.match(e.get("role", "")))
    return filled(
        {
            "title": words_of(first(".//{*}titleStmt/{*}title")),
            **named("author", first(".//{*}titleStmt/{*}author", ".//{*}sourceDesc//{*}author")),
            **named("translator", next(translators, None)),
            "genre": words_of(first(".//{*}textClass//{*}term", ".//{*}classCode")),
            "released": released is not None and written(released),
        }
    )


def named(role: str, element: Element | None) -> dict[str, object]:
    """The columns for an author, an editor or a `person`."""
    if element is None:
        return {}
    first = next(element.iter("{*}persName"), element)
    parts = [" ".join(map(words_of, first.iter(f"{{*}}{part}"))) for part in ("surname", "forename")]
    name = ", ".join(filter(None, parts)) or words_of(first)
    life = {f"{role}_{local(e)}": year_in(written(e)) for e in element.iter("{*}birth", "{*}death")}
    return filled({**person(role, name), **life})
