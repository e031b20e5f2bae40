"""Ligatures, the long s, and letters that only look right."""

import re
from functools import cache

from wordtide.clean.sample import Sample
from wordtide.clean.speller import Kind, Speller

OLD_TYPE = (
    *(("ﬀ", "ff"), ("ﬁ", "fi"), ("ﬂ", "fl"), ("ﬃ", "ffi"), ("ﬄ", "ffl")),
    *(("ﬅ", "st"), ("ﬆ", "st"), ("ſ", "s")),
)
LONGEST_WORD = 40
_SPACED = re.compile(r"(?<!\w)(?:[^\W\d_] ){3,}[^\W\d_](?!\w)")


def replace_each(text: str, pairs: tuple[tuple[str, str], ...]) -> tuple[str, int]:
    count = 0
    for old, new in pairs:
        if old[-1] in text and old in text:
            count += text.count(old)
            text = text.replace(old, new)
    return text, count


def word_start(text: str, end: int) -> int:
    """Where the run of letters that stops at `end` begins."""
    start = end
    while start and end - start < LONGEST_WORD and text[start - 1].isalpha():
        start -= 1
    return start


def restore_spaces(text: str, sample: Sample) -> tuple[str, int]:
    """Where a font has no space, an extractor puts its glyph's number or the replacement character."""
    for mark in "\ufffd\x03":
        if mark in sample.text and 20 * sample.text.count(mark) > sample.size:
            trial = Sample(sample.text.replace(mark, " "), sample.speller)
            if trial.share(Kind.KNOWN) > 0.7 and trial.share(Kind.BROKEN) < 0.03:
                return replace_each(text, ((mark, " "),))
    return text, 0


def close_spaced_words(text: str, sample: Sample) -> tuple[str, int]:
    """Close up known words that were  s p a c e d  for emphasis, in a text that does so often."""
    closed = 0

    def close(match: re.Match[str]) -> str:
        nonlocal closed
        word = match[0].replace(" ", "")
        if not sample.speller.lists(word):
            return match[0]
        closed += 1
        return word

    if sample.lone_letters < 0.06 * sample.size or not sample.speller.words:
        return text, 0
    _SPACED.sub(close, sample.text)
    if closed < 2:
        return text, 0
    closed = 0
    return _SPACED.sub(close, text), closed


class Twins:
    """Mends words that mix Latin letters with their twins in another script."""

    def __init__(self, letters: str, latin: str, native: str) -> None:
        # A Latin letter that touches the script, or a twin that ends the word before one in it.
        touching = f"(?<=[{letters}].)|(?=[{letters}])|(?<=[{latin}])(?= [{letters}])"
        self.sign = re.compile(f"[a-zA-Z{latin}](?:{touching})[^\\W\\d_]*")
        self.to_native, self.to_latin = str.maketrans(latin, native), str.maketrans(native, latin)
        self.native = re.compile(f"[{letters}]")

    def mend(self, word: str, speller: Speller) -> str:
        native, latin = word.translate(self.to_native), word.translate(self.to_latin)
        own = len(self.native.findall(word))
        if len(self.native.findall(native)) < len(word):
            return latin if latin.isascii() and 2 * own < len(word) else word
        if own:
            return native if 2 * own > len(word) or speller[native] == Kind.KNOWN else word
        common = speller.stop_words if len(word) > 1 else speller.language.one_letter_words
        return native if native.lower() in common else word


_twins = cache(Twins)


def mend_mixed_words(text: str, speller: Speller) -> tuple[str, int]:
    language = speller.language
    if not language.letters:
        return text, 0
    twins = _twins(language.letters, *language.latin_twins)
    pieces, done = [], 0
    for match in twins.sign.finditer(text):
        start = max(word_start(text, match.start()), done)
        word = text[start : match.end()]
        mended = twins.mend(word, speller)
        before = text[max(start - 2, 0) : start].strip()
        in_latin_phrase = word.isascii() and before.isascii() and before.isalnum()
        if mended != word and not in_latin_phrase:
            pieces += [text[done:start], mended]
            done = match.end()
    return "".join([*pieces, text[done:]]), len(pieces) // 2
