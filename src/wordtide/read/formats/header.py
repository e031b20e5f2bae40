"""What the headers of several formats have in common: people, dates and many texts to a file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wordtide.languages import people
from wordtide.read.document import Document

FIRST_E_TEXT = 1971
LONG_LIFE = 90
SPAN = ("datefrom", "dateto")
DATE_KEYS = frozenset({*SPAN, "date", "year"})
NOBODY = {"", "anonymous", "unknown", "various"}


def filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def person(role: str, name: str | None) -> dict[str, object]:
    """A name and the life years that may follow it, as in "Lybeck, Mikael (1864-1925)"."""
    one = people.person(name or "")
    return {} if one.name.lower() in NOBODY else filled(people.columns(role, [one]))


def year_in(date: str) -> int | None:
    found = re.search(r"\d{4}", date)
    return int(found[0]) if found else None


def own_and_released(dates: Iterable[str]) -> tuple[str | None, str | None]:
    """Part the text's date from the file's: only one from before e-texts is surely the text's."""
    # E-book editors write the year 101 for "unknown".
    known = sorted((year, date) for date in dates if (year := year_in(date)) and year > 101)
    own = next((date for year, date in known if year < FIRST_E_TEXT), None)
    return own, next((date for year, date in known if year >= FIRST_E_TEXT), None)


def edition_apart(document: Document) -> Document:
    """For a book that someone has edited: its date may be any time after the writing, so it dates nothing.

    An edition from the author's lifetime is near enough, and a translation belongs to its own day.
    """
    year, facts = year_in(str(document.date)), document.metadata
    died, born = facts.get("author_death"), facts.get("author_birth")
    last_alive = died or (born + LONG_LIFE if isinstance(born, int) else None)
    if not year or "translator" in facts or (isinstance(last_alive, int) and year <= last_alive):
        return document
    return replace(
        document,
        date=None,
        metadata={**facts, "edition": document.date},
        repairs=(*document.repairs, f"not dated by its edition of {year}, which may be much later"),
    )


def date_among(attributes: Mapping[str, str]) -> str | None:
    """The date in the attributes of a corpus text."""
    first, last = (re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", attributes.get(key, "")) for key in SPAN)
    if not first:
        return attributes.get("date") or attributes.get("year") or None
    if last == f"{first[:4]}-12-31" and first.endswith("-01-01"):
        return first[:4]
    return first if last in ("", first) else f"{first}/{last}"


def numbered(documents: Iterable[Document]) -> Iterator[Document]:
    """Give each of a file's texts its own id or else its number. An only text goes by the file's name."""
    stream = iter(documents)
    first = next(stream, None)
    if first is None:
        return
    alone = False
    try:
        second = next(stream, None)
        alone = second is None
    finally:  # A fault in the second text must not cost the first.
        yield replace(first, id=None if alone else first.id or "1")
    if second is not None:
        yield replace(second, id=second.id or "2")
    for number, document in enumerate(stream, 3):
        yield replace(document, id=document.id or str(number))
