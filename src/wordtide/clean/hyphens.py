"""Words broken at the end of a line."""

import re

from wordtide.clean.letters import word_start
from wordtide.clean.speller import Speller

_BREAK = r"[ \t\r]*[\n\f]\s*"
_LETTERS = r"([^\W\d_]+)"
# PDF extractors mark a discretionary hyphen with the last two.
SOFT = "\u00ad\ufffe\x02"
# One pattern for each mark, because a search that starts with a fixed character is many times faster.
_SOFT_BREAKS = {mark: re.compile(f"{mark}(?<=[^\\W\\d_].)-?(?:{_BREAK})?") for mark in SOFT}
_LINE_ENDS = {mark: re.compile(f"{mark}{_BREAK}(?={_LETTERS})") for mark in "-\u2010¬⸗="}
_HELD = "\uffff"  # Unicode keeps it for a program's own use.
_HELD_IN_A_WORD = re.compile(f"{_HELD}(\\S*) ?")
_COMPOUND = re.compile(f"-{_LETTERS}")


def drop_soft_hyphens(text: str) -> tuple[str, int]:
    total = 0
    for mark, pattern in _SOFT_BREAKS.items():
        if mark in text:
            text, count = pattern.subn(lambda match: _page_breaks(match[0]), text)
            text, total = _after_the_word(text), total + count
    return text, total


def _page_breaks(removed: str) -> str:
    """A page break inside a word is held, and then put after the word, so that pages can still be counted."""
    return _HELD * removed.count("\f")


def _after_the_word(text: str) -> str:
    if _HELD not in text:
        return text
    return _HELD_IN_A_WORD.sub(lambda rest: rest[1].replace(_HELD, "") + "\f" * rest[0].count(_HELD), text)


def join_broken_words(text: str, speller: Speller) -> tuple[str, int]:
    """Join the halves of each broken word. A true compound keeps its hyphen."""
    total = 0
    for mark, pattern in _LINE_ENDS.items():
        if mark not in text or not pattern.search(text):
            continue
        compounds = {
            (text[word_start(text, match.start()) : match.start()].lower(), match[1].lower())
            for match in _COMPOUND.finditer(text)
        }
        pieces, done = [], 0
        for match in pattern.finditer(text):
            spaced = text[match.start() - 1] == " "
            end = match.start() - spaced
            left, right = text[word_start(text, end) : end], match[1]
            if text.endswith("-", 0, end - len(left)) and _are_two_words(left, right, speller):
                compounds.add((left.lower(), right.lower()))  # It goes on a chain, as in welfare-to-work.
            joint = _joint(left, right, spaced, compounds, speller) if left else None
            # OCR reads Fraktur's double hyphen as an equals sign, which may also be a true one.
            if joint is not None and (mark != "=" or (left + right).lower() in speller.words):
                pieces += [text[done:end], joint + _page_breaks(match[0])]
                done = match.end()
        text = _after_the_word("".join([*pieces, text[done:]]))
        total += len(pieces) // 2
    return text, total


def _are_two_words(left: str, right: str, speller: Speller) -> bool:
    first, second = left.lower(), right.lower()
    is_open = second in speller.language.conjunctions
    return {first, second} <= speller.words and first + second not in speller.words and not is_open


def _joint(
    left: str, right: str, spaced: bool, compounds: set[tuple[str, str]], speller: Speller
) -> str | None:
    """What goes between the halves: nothing, a hyphen, or None where they are separate words."""
    first, second, words = left.lower(), right.lower(), speller.words
    if spaced:
        return "" if right.islower() and first + second in words and not {first, second} <= words else None
    if (first, second) in compounds or (f"{first}-{second}" in words and first + second not in words):
        return "-"
    if right[0].isupper() and not (left.isupper() and right.isupper()):
        return "-" if left[0].isupper() else None
    if first + second in words:
        return ""
    if second in speller.language.conjunctions:
        return None
    if (
        min(len(first), len(second)) > 2
        and {first, second} <= words
        and not speller.language.closes_compounds
    ):
        return "-"
    return ""
