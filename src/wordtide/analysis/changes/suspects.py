"""What besides meaning could have moved a word. Each suspect names the uses that it would account for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wordtide.analysis.changes.contrast import opening_words
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.vocabulary import Vocabulary
from wordtide.languages import language_for
from wordtide.languages.detect import detect_language
from wordtide.settings import Why
from wordtide.statistics.arrays import Floats, Integers, Mask
from wordtide.statistics.phrases import FEWEST_USES, REACH, Phrase, leading_phrase
from wordtide.statistics.windows import Windows, capitals_at, narrowed

_SENTENCES_IDENTIFIED = 40
_NAME_SHARE, _HEADING_SHARE = 0.85, 0.75


@dataclass(frozen=True)
class Suspect:
    why: Why
    because: str
    uses: Mask
    words: tuple[int, ...] = ()
    """The phrase or passage, by which the words that rest on it are shown together."""


class WordUses:
    """One word's uses on the two sides of its cut."""

    def __init__(
        self,
        series: Series,
        vocabulary: Vocabulary,
        cut: int,
        positions: Integers,
        windows: Windows,
        sides: Integers,
        weights: Floats,
    ) -> None:
        self._series, self._vocabulary, self._positions, self._sides = series, vocabulary, positions, sides
        self._cut = cut
        self._weights = weights / np.maximum(np.bincount(sides, weights, 2), 1e-12)[sides]
        near = narrowed(windows, REACH)
        self._near = np.maximum(near, ~near).clip(max=len(vocabulary.words) - 1)
        self._around = near.clip(min=-1)

    def suspects(self) -> Iterator[Suspect]:
        """Artefacts come first, so that no artefact passes for a phrase."""
        phrase = self.phrase
        if passage := self.passage():
            yield passage
        yield from self.artefacts()
        yield from self._text_length()
        if phrase and self._is_common(phrase.uses):
            yield self._as_suspect(phrase)
        # A word that is a name throughout has not become one.
        if self._is_common(capital := self._capitals[:, REACH]) and self.shares(capital).min() < _NAME_SHARE:
            yield Suspect("name", f"{self._share(capital)} have a capital, as names do.", capital)
        # One expression may have gone while another came.
        other = self._leading(self._weights * (self._sides != phrase.side)) if phrase else None
        if phrase and other and self._is_common(phrase.uses) and self._is_common(other.uses):
            first, second = self._as_suspect(phrase), self._as_suspect(other)
            because = f"{first.because.removesuffix('.')}, and {second.because}"
            yield Suspect(first.why, because, phrase.uses | other.uses, first.words)

    def artefacts(self) -> Iterator[Suspect]:
        """Those that show in the uses of one side alone, and so serve for new and lost words too."""
        yield from self._other_language()
        yield from self._written_apart()

    def passage(self) -> Suspect | None:
        """A formula may have blanks for names and sums, so the words that its copies share need not be in a row."""
        phrase = self.phrase
        if not phrase or len(phrase.words) < self._series.method.repeat or not self._is_common(phrase.uses):
            return None
        offsets = range(min(phrase.words), max(phrase.words) + 1)
        quoted = " ".join(
            self._written(phrase, offset) if offset in phrase.words else "…" for offset in offsets
        )
        because = f'{self._share(phrase.uses)} repeat the passage "{quoted}".'
        return Suspect("passage", because, phrase.uses, tuple(phrase.words.values()))

    @cached_property
    def phrase(self) -> Phrase | None:
        return self._leading(self._weights)

    def last_resort(self, uses: int, *, is_name: bool) -> Suspect:
        """Where no suspect accounts for the move."""
        every = np.ones(len(self._sides), bool)
        if is_name:
            return Suspect("name", f"It is a name, and its {uses:,} uses keep other company.", every)
        if not self.phrase:
            return Suspect("usage", f"No phrase or name accounts for the move in its {uses:,} uses.", every)
        share, quoted = self._share(self.phrase.uses, self.phrase.side), self._quoted(self.phrase)
        return Suspect("usage", f'The move is broader than any phrase, such as "{quoted}" ({share}).', every)

    def _leading(self, weights: Floats) -> Phrase | None:
        return leading_phrase(self._around, self._sides, weights, self._vocabulary.is_content)

    def _as_suspect(self, phrase: Phrase) -> Suspect:
        share, quoted = self._share(phrase.uses, phrase.side), self._quoted(phrase)
        words = tuple(phrase.words[offset] for offset in phrase.unbroken)
        if self._vocabulary.misspelt.intersection(words):
            return Suspect("spelling", f'{share} stand by a damaged word, in "{quoted}".', phrase.uses, words)
        if self._capitals[phrase.uses, REACH].mean() >= _NAME_SHARE:
            return Suspect("name", f'{share} are the name "{quoted}".', phrase.uses, words)
        return Suspect("phrase", f'{share} are "{quoted}".', phrase.uses, words)

    def _other_language(self) -> Iterator[Suspect]:
        """Running text is full of its language's commonest words. Only where they lack is a language identified."""
        bare = self._vocabulary.is_commonest[np.delete(self._near, REACH, 1)].sum(1) <= 1
        if self._is_common(bare) and self._vocabulary.is_identifiable:
            rows = self._near[bare][:: bare.sum() // _SENTENCES_IDENTIFIED + 1]
            code = detect_language(self._vocabulary.text(rows.ravel()))
            if code != self._series.language.code:
                because = f"{self._share(bare)} are in another language, probably {language_for(code).name}."
                yield Suspect("language", because, bare)

    def _written_apart(self) -> Iterator[Suspect]:
        """Halves of a word that a lost hyphen or the end of a line has parted."""
        pairs = self._near[:, [REACH - 1, REACH]], self._near[:, [REACH, REACH + 1]]
        wholes = np.maximum(*(self._vocabulary.joined(pair, self._sides, self._cut) for pair in pairs))
        if self._is_common(parted := wholes >= 0):
            example = self._series.stream.words[np.bincount(wholes[parted]).argmax()]
            because = f'{self._share(parted)} are part of a word that is written apart, such as "{example}".'
            yield Suspect("spelling", because, parted)

    def _text_length(self) -> Iterator[Suspect]:
        """Where one side has only short texts, they may be like the openings or the closings of the long ones."""
        if (length := opening_words(self._series, self._cut)) is None:
            return
        bounds = self._series.bounds
        document = np.searchsorted(bounds, self._positions, "right")
        distances = {
            "first": self._positions - bounds[document - 1],
            "last": bounds[document] - 1 - self._positions,
        }
        if self._is_common(at_edge := np.minimum(*distances.values()) == 0):
            yield Suspect(
                "length", f"{self._share(at_edge)} open or close a text, as if it was cut there.", at_edge
            )
        for end, distance in distances.items():
            far = distance >= length
            # Too few uses would be left to show that they are alike.
            if np.bincount(self._sides[~far], minlength=2).min() * 2 >= np.bincount(self._sides).min():
                because = f"The texts differ in length, and their {end} {length:,} words show no such change."
                yield Suspect("length", because, far)

    @cached_property
    def _capitals(self) -> NDArray[np.bool_]:
        """Capitals say nothing in a heading, or where every noun has one."""
        capitals = capitals_at(self._series, self._positions)
        content = (self._around >= 0) & self._vocabulary.is_content[self._around]
        is_heading = (capitals & content).sum(1) >= np.maximum(_HEADING_SHARE * content.sum(1), 2)
        telling = ~is_heading & (not self._series.language.capitalises_nouns)
        return np.asarray(capitals & telling[:, None])

    def _quoted(self, phrase: Phrase) -> str:
        return " ".join(self._written(phrase, offset) for offset in phrase.unbroken)

    def _written(self, phrase: Phrase, offset: int) -> str:
        word = self._series.stream.words[phrase.words[offset]]
        return (
            word.capitalize() if self._capitals[phrase.uses, REACH + offset].mean() >= _NAME_SHARE else word
        )

    def shares(self, uses: Mask) -> Floats:
        """Of each side's uses."""
        return np.bincount(self._sides, uses, 2) / np.maximum(np.bincount(self._sides, minlength=2), 1)

    def _is_common(self, uses: Mask) -> bool:
        return bool(
            uses.sum() >= FEWEST_USES and self.shares(uses).max() >= self._series.method.suspect_share
        )

    def _share(self, uses: Mask, side: int | None = None) -> str:
        shares = self.shares(uses)
        side = int(shares.argmax()) if side is None else side
        return f"{shares[side]:.0%} of {self._series.side_names[side]}"
