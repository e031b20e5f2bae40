"""What the pipeline needs to know about a language."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from wordtide.languages.segmenters import Segmenter

Rules = tuple[tuple[str, str], ...]
"""Patterns and replacements that both Polars and `re` can run: no look-around, and groups as ${1}."""

LATIN_CAPITALS = r"^(?:[AEIOU]|\p{Lu}{2})"
"""Forms that may have lost an accent to a capital: Etat and ETAT."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def _compiled(rules: Rules) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), re.sub(r"\$\{(\d)\}", r"\\g<\1>", new)) for old, new in rules]


def _rewrites(word: str, rules: Rules) -> Iterator[str]:
    for pattern, replacement in _compiled(rules):
        if pattern.search(word):
            word = pattern.sub(replacement, word)
            yield word


@dataclass(frozen=True, kw_only=True)
class Language:
    code: str
    name: str
    aliases: frozenset[str] = frozenset()
    """Other codes and names, in lower case."""
    folding: Rules = ()
    """Patterns and replacements, applied in order to a decomposed, lower-case word."""
    reform: Callable[[str], str] | None = None
    """Gives a word in today's letters. It is always right, so no word list checks it."""
    old_spellings: Rules = ()
    """Patterns and replacements that suggest a word's modern spelling."""
    obsolete_spellings: str = "^$"
    """A pattern that marks a word's spelling as old, even where the word list knows it."""
    lower_case: tuple[tuple[str, str], ...] = ()
    """Capitals whose small letters are not the usual ones."""
    whole_words: tuple[str, ...] = ()
    """Patterns for words that hold punctuation."""
    joins: Rules = ()
    """Mend where words part, a character for a character, in the copy of the text that is tokenised."""
    segmenter: Segmenter | None = None
    """For a script without spaces."""
    sentence_ends: str = ""
    """Signs that end a sentence, besides Unicode's."""
    sentence_break: str = ""
    """A pattern for the end of a sentence that no such sign marks."""
    continuations: str = ""
    """A pattern for what cannot start a sentence after a mere space."""
    abbreviations: frozenset[str] = frozenset()
    """Lower-case words after which a full stop does not end the sentence."""
    imprint_places: tuple[str, ...] = ()
    """Places of printing, as title pages spell them."""
    content_words: frozenset[str] = frozenset()
    """Words that the published stop list holds by mistake."""
    letters: str = ""
    """A regular-expression range for the script, where that is not the Latin one."""
    misprints: tuple[tuple[str, str], ...] = ()
    """Characters that fonts and OCR put in place of letters, with the letters."""
    latin_twins: tuple[str, str] = ("", "")
    """Latin letters, and the letters of this script that look the same."""
    code_pages: tuple[tuple[str, str], ...] = ()
    """Code pages of old fonts, each with the one that it gets mistaken for."""
    impossible: str = ""
    """A pattern that no lower-case word has, in any period."""
    one_letter_words: str = ""
    """Where this is given, other lone letters are a sign of damage."""
    conjunctions: frozenset[str] = frozenset()
    """Words before which a hyphen is suspended, as in "pre- and post-war"."""
    common_words: frozenset[str] = frozenset()
    """The commonest words, which win when a damaged word could be read in several ways."""
    older_words: frozenset[str] = frozenset()
    """Folded function words that mark an older register."""
    spelt_numbers: str = ""
    """A pattern for numbers that are written as words."""
    inflects: bool = True
    """A word has so many forms that they are also tested together."""
    elides: bool = False
    """An apostrophe parts two words, as in "l'homme"."""
    ordinals_take_stop: bool = False
    has_bad_fonts: bool = False
    """Its PDFs often swap or lose a few letters, and all its historical letters are in `letters`."""
    closes_compounds: bool = False
    unaccented_capitals: str = ""
    """A pattern for the forms whose capitals may hide an accent."""
    capitals_drop_accents: bool = False
    """They always do, so a word without its accent is no other word."""
    capitalises_nouns: bool = False

    def fold(self, form: str) -> str:
        """The word that one written form counts as."""
        word = unicodedata.normalize("NFD", form.lower())
        return unicodedata.normalize("NFC", [word, *_rewrites(word, self.folding)][-1])

    def respellings(self, word: str) -> list[str]:
        """Ever more modern spellings that a lower-case word might have."""
        return list(_rewrites(word, self.old_spellings))

    def stop_words(self) -> frozenset[str]:
        import stopwordsiso

        return frozenset(stopwordsiso.stopwords(self.code)) - self.content_words
