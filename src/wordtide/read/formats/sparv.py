"""Sparv XML, as Språkbanken exports it: <w> tokens in the old form and <token> in the new. Streamed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wordtide.read.document import Document
from wordtide.read.formats.flow import INLINE, running_text
from wordtide.read.formats.header import DATE_KEYS, numbered
from wordtide.read.formats.limits import blocks_of
from wordtide.read.formats.markup import Element, finished, local
from wordtide.read.formats.tokens import LONGEST_SENTENCE, Text, lemma_from
from wordtide.read.sources import Source
from wordtide.settings import Intake

TOKENS = frozenset({"token", "w"})
LINE_ENDS = frozenset({"sentence", "s", "paragraph", "p"})
TEXTS = frozenset({"text", "document", "doc"})
LEMMA_KEYS = ("lemma", "baseform")
USUAL_TOKEN = re.compile(
    rb'<(?:token|w)(?: (?!lemma=|baseform=)[^=>]++="[^"]*+")*+ (?:lemma|baseform)="([^"]*+)"'
    rb'[^>]*+(?<=[^=]")>([^<]*+)</(?:token|w)>(\s*+)'
)
RUN = "wordtide-run"
CELL_END = "\x7f"
ESCAPED_CELL_END = re.compile(rb"&#(?:0*127|x0*7[fF]);")


def read(source: Source, intake: Intake) -> Iterator[Document]:
    return numbered(_texts(_with_runs(blocks_of(source)), intake.encoding))


def _texts(blocks: Iterator[bytes], encoding: str | None) -> Iterator[Document]:
    text = Text()
    holder = None
    key = ""
    for elements in filter(None, finished(blocks, encoding)):
        for element in elements:
            name = local(element)
            if holder is None and (name == RUN or name in TOKENS):
                holder = _holder(element)
                text.attributes = _attributes(holder)
            if name == RUN:
                cells = element.text.split(CELL_END)
                text.lemmas += map(lemma_from, cells[1::4])
                text.words += cells[2::4]
            elif name in TOKENS:
                key = key or _lemma_key(tuple(element.keys()))
                text.lemmas.append(lemma_from(element.get(key) if key else None))
                text.words.append(
                    (running_text(element, lambda _: INLINE) if len(element) else element.text) or ""
                )
            elif element is holder:
                yield from text.end()
                holder = None
            elif name in LINE_ENDS:
                yield from text.end_sentence()
        if len(text.words) >= LONGEST_SENTENCE:
            yield from text.end_sentence()
        root = elements[0].getroottree().getroot()
        elements.clear()
        _free(root)


def _holder(token: Element) -> Element:
    """The nearest element around a token that is a text or has a date."""
    around = list(token.iterancestors()) or [token]
    return next((e for e in around if local(e) in TEXTS or not DATE_KEYS.isdisjoint(e.keys())), around[-1])


def _attributes(holder: Element) -> dict[str, str]:
    """A text's attributes, and those that it inherits. An outer id is kept under its element's name."""
    attributes = {key: value for key, value in holder.items() if key[0] not in "_{"}
    for outer in holder.iterancestors():
        dated = any(map(attributes.get, DATE_KEYS))
        for key, value in outer.items():
            if key[0] not in "_{" and not (dated and key in DATE_KEYS):
                attributes.setdefault(key if key != "id" else f"{local(outer)}_id", value)
    return attributes


@lru_cache(maxsize=256)
def _lemma_key(keys: tuple[str, ...]) -> str:
    """The attribute's name may carry its annotator's, as in baseform_ud or saldo.baseform."""
    found = (key for wanted in LEMMA_KEYS for key in sorted(keys) if wanted in re.split(r"[._]", key))
    return next(found, "")


def _free(element: Element) -> None:
    """Drop what has been read: all but the branch that the parser is still in."""
    while len(element) and local(element) not in TOKENS:
        del element[:-1]
        element = element[0]


def _with_runs(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Put each run of usual tokens into one element, since an element for each would double the time.

    This also mends old exports, which give the lemma twice. A token of any other shape passes unchanged.
    """
    rest = b""
    for block in blocks:
        data = rest + block
        # The last token or tag may go on in the next block.
        ends = (max(data.rfind(b"<token"), data.rfind(b"<w ")), data.rfind(b"<"))
        cut = next((end for end in ends if end > 0), len(data))
        yield _runs_in(data[:cut])
        rest = data[cut:]
    yield _runs_in(rest)


def _runs_in(data: bytes) -> bytes:
    """A run's text has four cells for each token: an empty one, the lemma, the word and the space after it."""
    cells = USUAL_TOKEN.split(data)
    if len(cells) == 1 or CELL_END.encode() in data or ESCAPED_CELL_END.search(data):
        return data
    start, end = f"<{RUN}>".encode(), f"</{RUN}>".encode()
    cells[4:-1:4] = [markup and end + markup + start for markup in cells[4:-1:4]]
    cells[0], cells[-1] = cells[0] + start, end + cells[-1]
    return CELL_END.encode().join(cells)
