"""Misreadings and respellings. Two words are one if they are spelt nearly alike and keep the same company.

The sure cases show which letters this text confuses, and those confusions then vouch for the rarer cases.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wordtide.analysis.changes.vocabulary import LEANS, Vocabulary
from wordtide.statistics.arrays import Floats, Integers, Mask, Matrix
from wordtide.statistics.method import Method

Edit = tuple[str, ...]
"""Two strings, in sorted order, of which one is written for the other."""

_MOST_EDITS, _LONG_WORD = 4, 5
_RIFE = 0.005
_CELLS_AT_ONCE = 50_000_000
_PAIRS_OF_AN_ENDING, _LONGEST_ENDING = 8, 3
_RARE_RATIO, _SLIP_RATIO, _MANY_SLIPS = 5, 15, 20


@dataclass(frozen=True)
class _Pair:
    word: int
    other: int
    similarity: float
    edits: tuple[Edit, ...]

    @property
    def fit(self) -> tuple[int, float]:
        return -len(self.edits), self.similarity


class Respellings:
    def __init__(
        self, vocabulary: Vocabulary, profiles: pl.DataFrame, came: Integers, method: Method
    ) -> None:
        """`profiles` has words' `id`, mean context (`centre`) and `strength`. `came` are the new and lost words."""
        self._vocabulary, self._method, self._ids = vocabulary, method, profiles["id"].to_numpy()
        self._rows = {word: row for row, word in enumerate(self._ids.tolist())}
        self._profiles = profiles
        self._is_ending = cache(self._is_ending_in_use)
        self._came, self._pairs = came, list(self._alike(came))
        sure = {
            pair.word: pair for pair in sorted(self._pairs, key=lambda pair: pair.fit) if self._is_sure(pair)
        }
        counts = Counter(edit for pair in sure.values() for edit in sorted(set(pair.edits)))
        self.confusions = [edit for edit, count in counts.most_common() if count >= method.confusion_words]
        self._confused = set(self.confusions)
        self._is_noisy = sum(map(self._is_slip, sure.values())) >= _MANY_SLIPS

    @cached_property
    def _centres(self) -> Matrix:
        return self._profiles["centre"].to_numpy()

    @cached_property
    def _lengths(self) -> Floats:
        return self._profiles["strength"].sqrt().to_numpy()

    def partners(self, candidates: Integers) -> dict[int, int]:
        """The word for which each new or lost word is only another spelling.

        Where confusions are rife, `candidates` that are too rare to be called new or lost are looked at too.
        """
        rarer = self._alike(np.setdiff1d(candidates, self._came)) if self._is_rife else ()
        pairs = sorted([*self._pairs, *rarer], key=lambda pair: pair.fit)
        partners = {pair.word: pair.other for pair in pairs if self._is_same_word(pair)}
        # A word with two misread letters is nearest to one with one. Commoner words are settled first.
        counts = self._vocabulary.counts
        for word in sorted(partners, key=lambda word: -counts[word]):
            further = partners.get(partners[word], word)
            if counts[further] > counts[partners[word]] >= counts[word]:
                partners[word] = further
        return partners

    def mixed_up(self, words: Integers) -> Iterator[tuple[int, int]]:
        """Words that must hold many misread uses of another, like "fame" with "same", each with that other."""
        counts = self._vocabulary.counts
        for pair in self._alike(words):
            is_mixed = counts[pair.other] * self._rate(pair) >= self._method.misread_share * counts[pair.word]
            if is_mixed or self._is_mostly_other(pair):
                yield pair.word, pair.other

    def _rate(self, pair: _Pair) -> float:
        """How often the other word is misread as this one."""
        if pair.edits:
            return math.prod(self._rates.get(edit, 0) for edit in pair.edits)
        return self._rate_of_accents if self._lacks_accent(pair) else 0

    def _is_mostly_other(self, pair: _Pair) -> bool:
        """A rare word that keeps the very company of a common one, as "guest" does where it is a misread "quest"."""
        counts, spellings = self._vocabulary.counts, self._vocabulary.spellings
        own, other = spellings[pair.word], spellings[pair.other]
        ends_alike = Postfix.similarity(own, other) >= min(_LONGEST_ENDING, len(own) - 1)
        is_rare = bool(counts[pair.other] >= _RARE_RATIO * counts[pair.word])
        return is_rare and len(pair.edits) == 1 and ends_alike and self._is_sure(pair)

    @cached_property
    def _rates(self) -> dict[Edit, float]:
        """How often each confusion happens, among the uses of all the words that have its letters."""
        counts, rates = self._vocabulary.counts, {}
        for edit in self.confusions:
            misread = {pair.word for pair in self._pairs if pair.edits == (edit,) and self._is_vouched(pair)}
            exposed = pl.Series(self._vocabulary.spellings).str.contains_any(list(edit)).to_numpy()
            rates[edit] = counts[sorted(misread)].sum() / counts[exposed].sum()
        return rates

    @cached_property
    def _rate_of_accents(self) -> float:
        """How often an accent is lost, among the uses of all the words that have one."""
        counts, is_accented = self._vocabulary.counts, self._vocabulary.is_accented
        misread = {pair.word for pair in self._pairs if self._lacks_accent(pair) and self._is_same_word(pair)}
        if len(misread) < self._method.confusion_words:
            return 0
        return float(counts[sorted(misread)].sum() / counts[is_accented].sum())

    def _lacks_accent(self, pair: _Pair) -> bool:
        is_accented = self._vocabulary.is_accented
        return bool(not pair.edits and is_accented[pair.other] and not is_accented[pair.word])

    def _alike(self, words: Integers) -> Iterator[_Pair]:
        """Each word with those that it could replace, within a few letters, or more if their company is alike."""
        if not len(words := words[np.isin(words, self._ids)]):
            return
        least, spellings = self._method.like_company, self._vocabulary.spellings
        modern = self._vocabulary.modern_spellings
        choices = [spellings[word] for word in self._ids]
        step = _CELLS_AT_ONCE // max(len(choices), 1) + 1
        for start in range(0, len(words), step):
            some = words[start : start + step].tolist()
            asked = [spellings[word] for word in some]
            distances = process.cdist(
                asked, choices, scorer=Levenshtein.distance, score_cutoff=_MOST_EDITS, dtype=np.uint8
            )
            for word, spelling, row in zip(some, asked, distances, strict=True):
                near, own = np.flatnonzero(row <= min(len(spelling) // 2 + 1, _MOST_EDITS)), self._rows[word]
                near = near[self._could_replace(word, self._ids[near]) & (near != own)]
                similar = (
                    self._centres[near] @ self._centres[own] / (self._lengths[near] * self._lengths[own])
                )
                kept = (similar >= least) | (row[near] <= 1 + len(spelling) // _LONG_WORD)
                for other, similarity in zip(near[kept].tolist(), similar[kept].tolist(), strict=True):
                    partner = int(self._ids[other])
                    edits = () if modern[word] == modern[partner] else _edits(spelling, choices[other])
                    yield _Pair(word, partner, similarity, edits)

    def _are_opposed(self, word: int, others: Integers | int, by: float = LEANS) -> Mask:
        lean = self._vocabulary.lean
        return np.asarray(lean[others] * np.sign(lean[word]) <= -by)

    def _could_replace(self, word: int, others: Integers) -> Mask:
        """What one spelling gained the other lost, unless that one is so common that the loss need not show."""
        counts = self._vocabulary.counts
        return np.asarray(self._are_opposed(word, others, LEANS / 2) | (counts[others] >= counts[word]))

    def _is_same_word(self, pair: _Pair) -> bool:
        is_opposed = bool(self._are_opposed(pair.word, pair.other))
        if not pair.edits:
            return is_opposed or pair.similarity >= self._method.same_company
        is_confusion = self._confused.issuperset(pair.edits) or (self._is_noisy and self._is_slip(pair))
        if is_confusion and (self._is_vouched(pair) if self._is_rife else self._is_sure(pair)):
            return True
        # "Medicaid" keeps the company of "Medicare", but neither replaces it nor is a rare slip for it.
        return len(pair.edits) == 1 and (is_opposed or self._is_slip(pair)) and self._is_sure(pair)

    def _is_vouched(self, pair: _Pair) -> bool:
        """Noise blurs a rare word's company. Only a short word that rivals a steady one is like it by chance."""
        counts, is_long = self._vocabulary.counts, len(self._vocabulary.spellings[pair.word]) >= _LONG_WORD
        is_rare = bool(counts[pair.other] >= _RARE_RATIO * counts[pair.word])
        is_opposed = bool(self._are_opposed(pair.word, pair.other))
        return is_long or is_rare or is_opposed or pair.similarity >= self._method.like_company

    @cached_property
    def _is_rife(self) -> bool:
        return self._is_noisy or sum(self._rates.values()) >= _RIFE

    def _is_slip(self, pair: _Pair) -> bool:
        counts = self._vocabulary.counts
        is_one_letter = len(pair.edits) == 1 and max(map(len, pair.edits[0])) == 1
        return is_one_letter and bool(counts[pair.other] >= _SLIP_RATIO * counts[pair.word])

    def _is_sure(self, pair: _Pair) -> bool:
        one, other = self._vocabulary.spellings[pair.word], self._vocabulary.spellings[pair.other]
        if pair.similarity < self._method.same_company or len(pair.edits) > 1 + len(one) // 8:
            return False
        # Names and acronyms of one kind, such as SMT and NMT, are alike in both letters and company.
        if self._vocabulary.is_capitalised[[pair.word, pair.other]].any():
            return False
        # "Mankind" and "humankind" are two words, however alike.
        if any(sorted(map(len, edit)) not in ([0, 1], [1, 1], [1, 2]) for edit in pair.edits):
            return False
        stem = Prefix.similarity(one, other)
        return stem < 2 or not self._is_ending(one[stem:], other[stem:])

    def _is_ending_in_use(self, one: str, other: str) -> bool:
        """Whether steady words come in pairs with these two endings, as singular and plural do."""
        stems = (word.removesuffix(one) for word in self._steady.get(one, ()))
        return sum(stem + other in self._steady.get(other, ()) for stem in stems) >= _PAIRS_OF_AN_ENDING

    @cached_property
    def _steady(self) -> dict[str, set[str]]:
        """The words that both sides use about equally, by their last letters."""
        vocabulary, by_ending = self._vocabulary, defaultdict(set)
        for word in self._ids[np.abs(vocabulary.lean[self._ids]) < LEANS].tolist():
            spelling = vocabulary.spellings[word]
            for length in range(min(len(spelling) - 2, _LONGEST_ENDING + 1)):
                by_ending[spelling[len(spelling) - length :]].add(spelling)
        return by_ending


def _edits(one: str, other: str) -> tuple[Edit, ...]:
    """What differs between two spellings: "m" for "rn" is one edit, and "ff" for "ss" is two."""
    stretches: list[list[str]] = []
    after_equal = True
    for step in Levenshtein.opcodes(one, other):
        if step.tag != "equal":
            if after_equal:
                stretches.append(["", ""])
            stretches[-1][0] += one[step.src_start : step.src_end]
            stretches[-1][1] += other[step.dest_start : step.dest_end]
        after_equal = step.tag == "equal"
    edits: list[Edit] = []
    for left, right in stretches:
        pieces = zip(left, right, strict=True) if len(left) == len(right) else [(left, right)]
        edits += [tuple(sorted(piece)) for piece in pieces]
    return tuple(edits)
