"""A document's text in pages, with one sentence marked."""

import re
from dataclasses import dataclass
from typing import Any

from wordtide.errors import InputError
from wordtide.explorer.address import Address
from wordtide.study import Study

_PAGE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Reading:
    facts: dict[str, Any]
    page: int
    pages: int
    before: str
    marked: str
    after: str


def reading(study: Study, query: Address) -> Reading:
    """The page asked for, or the one that holds the sentence asked for."""
    rows = study.documents().frame.filter(id=query.id).to_dicts()
    if not rows:
        raise InputError(f'There is no document "{query.id}". Choose one on the Documents page.')
    text = study.text(query.id)
    pages = [page.span() for page in re.finditer(rf"(?s).{{1,{_PAGE_CHARACTERS}}}\S{{0,100}}", text)] or [
        (0, 0)
    ]
    found = None
    if query.sentence:
        before, through = (len(study.text(query.id, sentences=query.sentence - n)) for n in (1, 0))
        found = re.compile(r"(?s)\S(.*\S)?").search(text, before, through)
    number = sum(start <= found.start() for start, _ in pages) if found else min(query.page, len(pages))
    start, end = pages[number - 1]
    first, last = found.span() if found else (end, end)
    return Reading(rows[0], number, len(pages), text[start:first], text[first:last], text[last:end])
