"""The transcription in a TEI element: as running text or, where it has lemmas, as tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wordtide.read.document import Document
from wordtide.read.formats import flow
from wordtide.read.formats.markup import Element, local
from wordtide.read.formats.tokens import LONGEST_SENTENCE, NO_LEMMA, Text

NOT_TEXT = """teiHeader facsimile standOff fw del metamark linkGrp binaryObject listPerson listOrg listPlace
    listEvent listApp wit witDetail interp interpGrp index"""
NOT_TEXT_BETWEEN_WORDS = "note noteGrp kinesic vocal incident figDesc formula"
BLOCKS = """p ab div div0 div1 div2 div3 div4 div5 div6 div7 front body back head lg u sp speaker stage item row
    opener closer dateline salute signed postscript trailer byline titlePart docAuthor docImprint docEdition
    imprimatur epigraph argument castItem entry"""
PHRASES = """label list table figure cit quote q said bibl biblStruct pause role roleDesc actor headLabel
    headItem form sense def gloss"""
ROLES: dict[str, str | None] = {
    **dict.fromkeys(NOT_TEXT.split()),
    **dict.fromkeys(NOT_TEXT_BETWEEN_WORDS.split(), flow.OMITTED),
    **dict.fromkeys(BLOCKS.split(), flow.PARAGRAPH),
    **dict.fromkeys(PHRASES.split(), flow.APART),
    **dict.fromkeys(("l", "lb", "cb", "addrLine"), flow.LINE),
    **dict.fromkeys(("cell", "space", "s", "pubPlace", "publisher", "docDate"), flow.SPACE),
    "pb": flow.PAGE,
}
WHOLE_WORDS = re.compile(
    r"\w*[nN]ame|nameLink|w|rs|date|time|num|measure|title|author|term|settlement|country"
)
"""These may take a prefix or an ending, but two of them side by side are two words."""
# The author's spelling is the evidence, but a misprint or an abbreviation only hides a word.
PREFERRED = ("orig", "corr", "expan")
WIDE_GAP = re.compile(r"word|line|page|para|span|sentence|foreign|sampl|editorial|music|math|duplic|inaud")
_PUNCTUATION = r"\s!-/:-@\[-`{-~¡«·»¿\u2010-\u2027"
LOOSE_TOKEN = re.compile(rf"[^{_PUNCTUATION}]+(?:['’-][^{_PUNCTUATION}]+)*|\S")


def transcribed(root: Element, described: Document) -> list[Document]:
    """The described document with the element's text. A very long one with lemmas comes in parts."""
    for choice in root.iter("{*}choice", "{*}subst", "{*}app", "{*}rdgGrp"):
        _close_up(choice)
    text = flow.running_text(root, role)
    notes = sum(1 for _ in root.iterfind("{*}text//{*}note" if local(root)[:3] == "TEI" else ".//{*}note"))
    counts = {"notes left out": notes, "unread words": text.count(flow.UNREAD)}
    repairs = (*described.repairs, *flow.lost_entities(root), *(f"{k}: {n}" for k, n in counts.items() if n))
    described = replace(described, text=text, repairs=repairs)
    if root.find(".//{*}w[@lemma]") is None:
        return [described]
    tokens = Text()
    tokens.attributes = {"id": described.id or ""}
    loose: list[str] = []
    parts = [*_gather(root, tokens, loose), *tokens.end()]
    if 2 * sum(map(str.isalpha, "".join(loose))) >= sum(map(str.isalpha, text)):
        return [replace(described, repairs=(*repairs, "lemmas left out: most of the text has none"))]
    return [
        replace(
            described,
            id=part.id if len(parts) > 1 else described.id,
            text=part.text,
            lemmas=part.lemmas,
            tokenised=True,
        )
        for part in parts
    ]


def role(element: Element) -> str | None:
    name, parent = local(element), element.getparent()
    above = "" if parent is None else local(parent)
    if element.get("break") == "no":
        return flow.JOIN
    if above == "choice":
        chosen = next((child for child in parent if local(child) in PREFERRED), parent[0])
        return flow.INLINE if element is chosen else None
    if name in ("lem", "rdg"):
        return flow.INLINE if element is _reading(element) else None
    if name == "gap":
        stated = " ".join(element.get(key, "") for key in ("unit", "extent", "reason"))
        return flow.OMITTED if WIDE_GAP.search(stated) else flow.LOST_LETTERS
    if name == "pc" and element.get("force") == "weak" and _ends_line(element):
        return None
    if name == "seg" and above == "u":
        return flow.PARAGRAPH
    if name not in ROLES and WHOLE_WORDS.fullmatch(name):
        before = element.getprevious()
        if before is not None and not before.tail and WHOLE_WORDS.fullmatch(local(before)):
            return flow.NEW_WORD
    return ROLES.get(name, flow.INLINE)


def _close_up(choice: Element) -> None:
    """Indentation between the alternatives is no part of the text."""
    choice.text = (choice.text or "").strip()
    for child in choice:
        child.tail = (child.tail or "").strip()


def _reading(variant: Element) -> Element | None:
    """The editor's choice, or else the first. An entry that points into the text only repeats it."""
    app = next(variant.iterancestors("{*}app"), None)
    if app is None or app.get("from") or app.get("loc"):
        return None
    paths = ("{*}lem", "{*}rdgGrp/{*}lem", ".//{*}rdg")
    return next((found for path in paths for found in app.iterfind(path)), None)


def _ends_line(sign: Element) -> bool:
    after = sign.getnext()
    return after is not None and after.get("break") == "no" and not (sign.tail or "").strip()


def _gather(parent: Element, tokens: Text, loose: list[str]) -> Iterator[Document]:
    """Text that is not marked up as words, such as a heading, is split here and has no lemmas."""

    def add_loose(text: str | None) -> None:
        if text and not text.isspace():
            words = LOOSE_TOKEN.findall(text)
            loose.append(text)
            tokens.words += words
            tokens.lemmas += [NO_LEMMA] * len(words)

    add_loose(parent.text)
    for element in parent:
        name, mark = local(element), role(element)
        if not name or mark in (None, flow.OMITTED, flow.LOST_LETTERS):
            pass
        elif name in ("w", "pc"):
            _add_word(element, tokens)
        else:
            ends_sentence = name == "s" or mark == flow.PARAGRAPH or len(tokens.words) >= LONGEST_SENTENCE
            if ends_sentence:
                yield from tokens.end_sentence()
            if next(element.iter("{*}w"), None) is None:
                add_loose(flow.running_text(element, role))
            else:
                yield from _gather(element, tokens, loose)
            if ends_sentence:
                yield from tokens.end_sentence()
        add_loose(element.tail)


def _add_word(word: Element, tokens: Text) -> None:
    """A contraction is given by its parts, which have the lemmas."""
    if not len(word):
        tokens.words.append(word.text or "")
        tokens.lemmas.append(word.get("lemma", NO_LEMMA))
    elif parts := word.findall("{*}w[@norm]"):
        tokens.words += [part.get("norm") for part in parts]
        tokens.lemmas += [part.get("lemma", NO_LEMMA) for part in parts]
    else:
        tokens.words.append(re.sub(r"-?[\n\f]", "", flow.running_text(word, role)))
        tokens.lemmas.append(word.get("lemma", NO_LEMMA))
