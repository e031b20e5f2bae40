"""A sitting in Parla-CLARIN or ParlaMint TEI: its speeches, each with its speaker and party."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace

from wordtide.read.document import Document
from wordtide.read.formats.companions import by_id
from wordtide.read.formats.header import filled
from wordtide.read.formats.markup import Element, id_of, words_of
from wordtide.read.formats.tei_header import named

PARTIES = ("parliamentarygroup", "politicalparty", "party")
"""Best first. ParlaMint's own tables give a speaker's group where there is one."""


def is_sitting(tei: Element) -> bool:
    """Interviews and conversations have utterances too, but stay whole."""
    if tei.find("{*}text//{*}u") is None:
        return False
    marks = (".//{*}meeting", "{*}text//{*}div[@type='debateSection']", "{*}text//{*}note[@type='speaker']")
    is_named = "parla" in f"{tei.get('ana')} {id_of(tei)}".lower()
    return is_named or any(tei.find(mark) is not None for mark in marks)


def speeches(
    tei: Element, sitting: Document, lists: list[dict[str, Element]]
) -> Iterator[tuple[Element, Document]]:
    headers = (header for outer in tei.iterancestors() for header in outer.iterchildren("{*}teiHeader"))
    listed = ChainMap(by_id(tei), *map(by_id, headers), *lists)
    shared = {key: value for key, value in sitting.metadata.items() if not key.startswith("author")}
    day = str(sitting.date or "")[:10]
    for speech in _joined(tei):
        who = speech.get("who", "").lstrip("#")
        metadata = {
            **shared,
            **_speaker(listed.get(who), day, listed),
            "speaker_id": who,
            "speaker_role": next(iter(speech.get("ana", "").split()), "").lstrip("#"),
            "heading": words_of(speech.getparent().find("{*}head")),
        }
        repairs: tuple[str, ...] = ()
        if who not in listed and who not in ("", "unknown"):
            metadata["author"] = who
            repairs = ("no list of speakers was found beside it, so the author is an id",)
        yield speech, replace(sitting, id=id_of(speech), metadata=filled(metadata), repairs=repairs)


def _joined(tei: Element) -> list[Element]:
    """The utterances, with each that continues another moved into it."""
    starts: list[Element] = []
    start_of: dict[str | None, Element] = {}
    for utterance in tei.findall("{*}text//{*}u"):
        start = start_of.get(utterance.get("prev", "").lstrip("#"))
        if start is not None and start.get("who") == utterance.get("who"):
            start.append(utterance)
        elif next(utterance.iterancestors("{*}u"), None) is None:
            starts.append(start := utterance)
        start_of[id_of(utterance)] = start
    return starts


def _speaker(person: Element | None, day: str, listed: Mapping[str, Element]) -> dict[str, object]:
    if person is None:
        return {}
    sex = person.find("{*}sex")
    ties = (tie for tie in person.iterfind("{*}affiliation") if _holds(tie, day))
    bodies = list(dict.fromkeys(tie.get("ref", "").lstrip("#") for tie in ties))
    parties = ([_short_name(b, listed) for b in bodies if _kind(b, listed) == kind] for kind in PARTIES)
    return {
        **named("author", person),
        "party": ";".join(next(filter(None, parties), [])),
        "speaker_gender": None if sex is None else sex.get("value"),
    }


def _holds(tie: Element, day: str) -> bool:
    """Dates may be as coarse as a year, so they are compared as far as both go."""
    first, last = tie.get("from", ""), tie.get("to", "")
    return bool(first[: len(day)] <= day[: len(first)] and day[: len(last)] <= last[: len(day)])


def _kind(body: str, listed: Mapping[str, Element]) -> str:
    """An organisation's role or, without the list of them, the start of an id such as party.LAB."""
    kind = listed[body].get("role", "") if body in listed else body.partition(".")[0]
    return re.sub("[^a-z]", "", kind.lower())


def _short_name(body: str, listed: Mapping[str, Element]) -> str:
    names = listed[body].findall("{*}orgName") if body in listed else []
    short = next((name for name in names if name.get("full") in ("abb", "init")), None)
    return words_of(short) or words_of(names[0] if names else None) or body.partition(".")[2] or body
