"""From a tree of elements to running text."""

import re
from collections.abc import Callable
from html.entities import html5

from lxml import etree

from wordtide.read.formats.markup import Element

# Marks that outlive the collapsing of white space. Unicode keeps U+FDD0 onwards free for such uses.
INLINE, SPACE, LINE, PARAGRAPH, PAGE, JOIN = "", " ", "\u2028", "\u2029", "\ufdd0", "\ufdd1"
APART = "\ufdd2"
"""A space, but only where two words would otherwise run together."""
NEW_WORD = "\ufdd3"
"""The same, before the element only."""
OMITTED = "\ufdd4"
"""The element is left out, and the words on either side stay apart."""
LOST_LETTERS = "\ufdd5"
"""The element stands for unread letters. What is left of their word would pass for another word."""
MARKS = LINE + PARAGRAPH + PAGE + JOIN
BREAK = re.compile(f"[{MARKS}][ {MARKS}]*")
SPACES = re.compile(r"[\t\r\n][ \t\r\n]*| [ \t\r\n]+")
HYPHEN_IN_SOURCE = re.compile(r"([-¬⸗])(?<=\w.)[ \t\r]*\n")
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"
RUN_TOGETHER = re.compile(rf"{APART}(?<=[^\s\-¬⸗(\[‘“„'\"{MARKS}{APART}].){APART}*+(?={_SPACED_LETTER})")
_IN_WORD = rf"[\w\u0300-\u036f{LOST_LETTERS}]"
DAMAGED_WORD = re.compile(rf"(?<!{_IN_WORD})(?=[\w\u0300-\u036f]*+{LOST_LETTERS}){_IN_WORD}++")
UNREAD = "[…]"

Role = Callable[[Element], str | None]
"""The mark that goes around an element, or None to leave the element out."""


def running_text(root: Element, role: Role) -> str:
    pieces = []
    ends: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            pieces += [ends.pop(), "" if element is root else element.tail or ""]
        elif element.tag is etree.Entity:
            pieces.append(html5.get(f"{element.name};", ""))
            ends.append("")
        elif (mark := role(element)) in (None, OMITTED, LOST_LETTERS):
            walk.skip_subtree()
            ends.append(APART if mark == OMITTED else mark or "")
        elif mark == NEW_WORD:
            pieces += [APART, element.text or ""]
            ends.append("")
        else:
            pieces += [mark, element.text or ""]
            ends.append(mark or "")
    text = kept_apart("".join(pieces))
    text = SPACES.sub(" ", HYPHEN_IN_SOURCE.sub(rf"\1{LINE}", text))
    for mark in MARKS:
        text = text.replace(" " + mark, mark)
    text = line_end_hyphens(BREAK.sub(_white_space, text)).strip()
    return DAMAGED_WORD.sub(UNREAD, text) if LOST_LETTERS in text else text


def kept_apart(text: str) -> str:
    return RUN_TOGETHER.sub(" ", text).replace(APART, "")


def _white_space(run: re.Match[str]) -> str:
    if PARAGRAPH in run[0]:
        return "\n\n\f" if PAGE in run[0] else "\n\n"
    # A hyphen at a line's end may be the printer's or the word's own. Cleaning tells which.
    if JOIN in run[0] and not run.string.endswith(("-", "‐", "¬", "⸗"), 0, run.start()):
        return ""
    return "\f" if PAGE in run[0] else "\n"


def keep_lines(text: str | None) -> str:
    """Mark the line ends of preformatted text. lxml will not take control characters back."""
    text = re.sub(r"[\0-\x08\x0b-\x1f]", " ", text or "")
    return re.sub(r"\n\s*\n", PARAGRAPH, text).replace("\n", LINE)


def line_end_hyphens(text: str) -> str:
    """Transcribers write ¬ where a word runs on, and ⸗ for Fraktur's hyphen, which may be a true one."""
    return re.sub(r"⸗(?=[\n\f])", "-", re.sub(r"¬[\n\f]+", "", text))


def lost_entities(root: Element) -> tuple[str, ...]:
    """A note on the entities that were not expanded. HTML's named characters are."""
    count = sum(f"{entity.name};" not in html5 for entity in root.iter(etree.Entity))
    return (f"XML entities left out: {count}",) if count else ()
