"""A fixed sample of a text's words, on which repairs are chosen and the verdict is given."""

import re
from functools import cached_property
from itertools import compress

from wordtide.clean.plain_words import STRANGE, sort_words
from wordtide.clean.speller import WORD, Kind, Speller, speller_for
from wordtide.languages import Language, language_for
from wordtide.languages.detect import detect_language, spread_sample

WINDOWS, WIDTH = 24, 220
MIN_OLDER = 0.03
MIN_KNOWN = 0.7
"""With this share of listed words, a text is plainly in the language."""
# Web addresses, TeX commands, tags and handles.
_NOT_PROSE_SIGNS = ("http", "www.", "\\", "#", "@")
_NOT_PROSE = re.compile(r"(?:http|www\.|[\\#@](?<!\S.)[^\W\d])\S*")
# What comes before an apostrophe or a full stop may be cut short on purpose.
_SHORTENED = re.compile(r" [^\W\d]{1,2}+(?:['’΄᾽᾿´)]|\.(?!\.)(?:[^\W\d]\.)*)")


def excerpt(text: str) -> str:
    return "\n".join(spread_sample(text, WINDOWS, WIDTH))


class Sample:
    def __init__(self, text: str, speller: Speller) -> None:
        self.speller = speller
        self.text = excerpt(text)
        prose = self.text
        if any(sign in prose for sign in _NOT_PROSE_SIGNS):
            prose = _NOT_PROSE.sub(" ", prose)
        self._prose = _SHORTENED.sub(" ", prose)
        self._sorted, self.distinct, self.lone_letters = sort_words(self._prose, speller)
        self.size = len(self._sorted)
        """The number of words."""

    @cached_property
    def words(self) -> list[str]:
        return WORD.findall(self._prose)

    @cached_property
    def _kind_of_each(self) -> bytes:
        """As bytes, which are counted and sifted without a loop in Python."""
        pairs = zip(self.words, self._sorted, strict=True)
        return bytes([self.speller[word] if kind == STRANGE else kind for word, kind in pairs])

    def count(self, kind: Kind) -> int:
        return (self._kind_of_each if kind in (Kind.PLAUSIBLE, Kind.BROKEN) else self._sorted).count(kind)

    @property
    def fewest_broken(self) -> int:
        """Bounds are known at once. Between them lie only words of the alphabet's own letters."""
        return self._sorted.count(Kind.BROKEN)

    @property
    def most_broken(self) -> int:
        return self.fewest_broken + self._sorted.count(STRANGE)

    @cached_property
    def unlisted(self) -> list[str]:
        """The words of any kind but KNOWN, which is zero."""
        return list(compress(self.words, self._kind_of_each))

    @cached_property
    def broken(self) -> list[str]:
        return list(compress(self.unlisted, map(Kind.BROKEN.__eq__, filter(None, self._kind_of_each))))

    @cached_property
    def is_older(self) -> bool:
        if not self.speller.language.older_words:
            return False
        return sum(map(self.speller.marks_older, self.words)) >= MIN_OLDER * self.size

    @cached_property
    def other_language(self) -> Language | None:
        """The language that the text is mostly in, if that is not the speller's."""
        speller = self.speller
        if not speller.words or self.share(Kind.KNOWN) >= MIN_KNOWN:
            return None
        # The detector names a language for any text at all, so that language's function words must be there.
        other = language_for(detect_language(self.text))
        words = [word.lower() for word in self.words if len(word) > 1]
        theirs = list(filter(speller_for(other).stop_words.__contains__, words))
        ours = sum(map(speller.stop_words.__contains__, words))
        return other if len(set(theirs)) >= 6 and len(theirs) > max(0.15 * len(words), ours) else None

    def share(self, kind: Kind) -> float:
        """The share of one kind among the words that can be judged."""
        return self.count(kind) / self.judged

    def share_of(self, words: list[str]) -> float:
        return len(words) / self.judged

    @property
    def judged(self) -> int:
        return max(self.size - (self.count(Kind.NEUTRAL) if self.speller.words else 0), 1)
