"""The Proceedings of the Old Bailey: each trial, and each other part of a session, with its date."""

from collections.abc import Iterator
from dataclasses import replace

from wordtide.read.document import Document
from wordtide.read.formats.header import date_among, filled
from wordtide.read.formats.markup import Element, id_of

COLUMNS = {"offence": "offenceCategory", "verdict": "verdictCategory", "punishment": "punishmentCategory"}


def accounts(tei: Element, whole: Document) -> Iterator[tuple[Element, Document]]:
    """Nothing for other TEI. An Ordinary's Account is one document."""
    for session in tei.iterfind("{*}text/{*}body/{*}div0"):
        if session.get("type") not in ("sessionsPaper", "ordinarysAccount"):
            continue
        parts = session.findall("{*}div1") if session.get("type") == "sessionsPaper" else []
        # What a session holds outside its parts comes last, once they have been taken from it.
        for part in (*parts, session):
            metadata = {
                name: _values(part, f".//{{*}}interp[@type='{kind}']") for name, kind in COLUMNS.items()
            }
            if part is session and parts:
                metadata = {}
            yield (
                part,
                replace(
                    whole,
                    id=id_of(part),
                    date=_day(part) or _day(session) or whole.date,
                    metadata=filled({**whole.metadata, "genre": part.get("type"), **metadata}),
                ),
            )


def _values(part: Element, path: str) -> str:
    return ";".join(dict.fromkeys(found.get("value", "") for found in part.iterfind(path)))


def _day(part: Element) -> str | None:
    return date_among({"datefrom": _values(part, "{*}interp[@type='date']")[:8]})
