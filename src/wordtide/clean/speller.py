"""Whether a word is in a language's word list, could be, or is damaged."""

import math
import operator
import re
import sys
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property, lru_cache, reduce
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordtide.languages import Language

# Wider than \w, because a bad font also puts symbols and unassigned characters inside words.
WORD = re.compile(r"([^\s!-@\[\]^_|}¡«·»´\u0384\u0387\u037e\u1fbd\u1fbf\u2000-\u206f]+)")
ACCENTS = re.compile("[\u0300-\u036f]")
JUNK = re.compile(r"[`{~\\\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
LATIN = "a-zA-ZÀ-ÖØ-öø-ɏ"
REMEMBERED = 150_000


class Kind(IntEnum):
    KNOWN = 0
    PLAUSIBLE = 1
    """Not listed, but spelt as the language spells: a name, an old form or dialect."""
    FOREIGN = 2
    BROKEN = 3
    NEUTRAL = 4
    """Too short or too unlike a word to say anything."""


def strip_accents(text: str) -> str:
    return text if text.isascii() else ACCENTS.sub("", unicodedata.normalize("NFD", text))


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def trigram_counts(words: list[str], alphabet: str) -> NDArray[np.float32]:
    """Count runs of three letters. The alphabet's first letter is the space, and stands for any other too."""
    points = code_points(f" {' '.join(words)} ")
    size = len(alphabet)
    index = np.zeros(max(int(points.max()), ord(max(alphabet))) + 1, np.int32)
    index[[ord(letter) for letter in alphabet]] = np.arange(size)
    letters = index[points]
    cells = (letters[:-2] * size + letters[1:-1]) * size + letters[2:]
    counts = np.bincount(cells[letters[1:-1] > 0], minlength=size**3)
    return counts.reshape(size, size, size).astype(np.float32)


class Speller(dict[str, Kind]):
    """Gives the kind of any written form, and remembers it. The word list is loaded on first need."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, language: Language) -> None:
        self.language = language
        self.likeliest = lru_cache(REMEMBERED // 4)(self._likeliest)
        self.marks_older = lru_cache(REMEMBERED // 4)(self._marks_older)

    @cached_property
    def words(self) -> frozenset[str]:
        """The word list in lower case, which is empty for a language that has none."""
        from simplemma.strategies import StreamDictionaryFactory

        try:
            listed = StreamDictionaryFactory().get_dictionary(self.language.code)
        except ValueError:
            return frozenset()
        # A list of inflections lacks some words that have none. Short stop words are often not words.
        return frozenset(
            map(
                str.lower,
                chain(
                    listed, self.language.common_words, (word for word in self.stop_words if len(word) > 4)
                ),
            )
        )

    @cached_property
    def _in_order(self) -> list[str]:
        return [*sorted(self.words), chr(sys.maxunicode)]

    def begins(self, stem: str) -> bool:
        return self._in_order[bisect_left(self._in_order, stem, hi=len(self.words))].startswith(stem)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return self.language.stop_words()

    @cached_property
    def unaccented(self) -> frozenset[str]:
        if not self.language.capitals_drop_accents:
            return frozenset()
        return frozenset(strip_accents("\n".join(self.words)).split("\n"))

    @cached_property
    def alphabet(self) -> str:
        """A space, then the letters that are not rare in the word list."""
        points = np.frombuffer("".join(self.words).encode("utf-16-le"), np.uint16)
        counts = sum(np.bincount(part, minlength=2**16) for part in np.array_split(points, 20))
        common = np.flatnonzero(counts > len(points) / 20_000)
        return " " + "".join(filter(str.isalpha, map(chr, common)))

    @cached_property
    def is_native(self) -> Callable[[str], object]:
        """Whether a word has any letter of the language."""
        return re.compile(f"[{self.language.letters or self.alphabet}]").search

    @cached_property
    def trigrams(self) -> NDArray[np.float32]:
        words = list(self.words)
        parts = (trigram_counts(words[start::20], self.alphabet) for start in range(20))
        return reduce(operator.add, parts)

    @cached_property
    def spellings(self) -> frozenset[tuple[str, ...]]:
        """The list's runs of three letters, without accents."""
        return frozenset(tuple(strip_accents(run)) for run in self._weights)

    @cached_property
    def _weights(self) -> dict[str, float]:
        return {
            "".join(self.alphabet[i] for i in run): math.log1p(self.trigrams[tuple(run)])
            for run in np.argwhere(self.trigrams).tolist()
        }

    @cached_property
    def common_endings(self) -> frozenset[str]:
        return frozenset(word[1:] for word in self.language.common_words if len(word) > 2)

    @cached_property
    def older_letters(self) -> frozenset[str]:
        """Letters of the alphabet under accents that it has given up, such as the polytonic ones."""
        marked = (chr(point) for point in range(0xC0, 0x2000) if len(strip_accents(chr(point))) == 1)
        return frozenset(
            letter
            for letter in marked
            if letter.lower() not in self.alphabet and strip_accents(letter).lower() in self.alphabet
        )

    def lists(self, form: str) -> bool:
        """Whether the list has this word with these accents, with none, or with an older system's."""
        word = form.lower()
        if word in self.words or word in self.unaccented:
            return True
        return not self.older_letters.isdisjoint(word) and strip_accents(word) in self.unaccented

    def _likeliest(self, letters: str, around: str) -> str:
        """The letter that best fits the middle of five."""

        def fluency(letter: str) -> float:
            runs = around[:2] + letter, around[1] + letter + around[3], letter + around[3:]
            return sum([self._weights.get(run, -3.0) for run in runs])

        return max(letters, key=fluency)

    def _marks_older(self, form: str) -> bool:
        word = form.lower()
        if len(word) < 5 or not self.older_letters.isdisjoint(word):
            word = self.language.fold(word)
        return word in self.language.older_words

    def __missing__(self, form: str) -> Kind:
        if len(self) > REMEMBERED:
            self.clear()
        kind = self[form] = self._classify(form)
        return kind

    def _classify(self, form: str) -> Kind:
        """`plain_words` has these rules compiled, for the usual cases."""
        word = form.lower()
        if len(word) > 2 and word in self.words:
            return Kind.KNOWN
        if not word.isalpha():
            has_letters = any(map(str.isalpha, word))
            if JUNK.search(word):
                return Kind.BROKEN if has_letters or "\ufffd" in word else Kind.NEUTRAL
            if not has_letters:
                return Kind.NEUTRAL
        if not self.words:
            return Kind.NEUTRAL
        if not self.is_native(word):
            return self._classify_foreign(form)
        bare = strip_accents(word)
        if len(bare) == 1:
            listed = self.language.one_letter_words
            return Kind.BROKEN if listed and form.islower() and bare not in listed else Kind.NEUTRAL
        if self.language.impossible and re.search(self.language.impossible, word):
            return Kind.BROKEN
        if word in self.words or bare in self.words or bare in self.unaccented:
            return Kind.KNOWN
        if self._is_plausible(bare) or any(
            map(self._is_plausible, map(strip_accents, self.language.respellings(word)))
        ):
            return Kind.PLAUSIBLE
        return Kind.BROKEN

    def _is_plausible(self, bare: str) -> bool:
        return self.spellings.issuperset(zip(f" {bare}", bare, f"{bare[1:]} "))  # noqa: B905

    @staticmethod
    def _classify_foreign(form: str) -> Kind:
        if len(form) == 1:
            return Kind.NEUTRAL
        latin = re.findall(f"[{LATIN}]", form)
        accented = sum(not letter.isascii() for letter in latin)
        return Kind.FOREIGN if form.isalpha() and 2 * accented <= len(latin) else Kind.BROKEN


_SPELLERS: dict[str, Speller] = {}


def speller_for(language: Language) -> Speller:
    if language.code not in _SPELLERS:
        _SPELLERS[language.code] = Speller(language)
    return _SPELLERS[language.code]
