"""What the search for causes needs to know about all the words of the tested text."""

import math
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.analysis.changes.series import Series
from wordtide.corpus.paging import gathered
from wordtide.corpus.tokenise import modern, plain
from wordtide.languages.detect import detect_language
from wordtide.statistics.arrays import Floats, Integers, Mask

LEANS = math.log(3)
"""A word leans to a side where it is three times as common."""
RATE_APART = 0.25
"""Two words are one written apart if that way has this share of the rate that the other side's way has."""
PART = r"[^-'’]+"
_FUNCTION_WORDS, _SURELY_FUNCTION_WORDS = 200, 40
_COMMONEST_SHARE = 0.4
_MOST_COMMONEST = 300


class Vocabulary:
    def __init__(self, series: Series, lean: Floats) -> None:
        """`lean` is each word's log ratio of its later rate to its earlier."""
        self.words, self.counts, self.lean = series.stream.words, series.stream.counts, lean
        self.is_capitalised = np.asarray(series.stream.capitalised) > 0.5
        self.misspelt: set[int] = set()
        """The new and lost words that spelling accounts for, once they are known."""
        self._series = series
        self._by_count = np.argsort(-self.counts, kind="stable")

    @cached_property
    def spelt(self) -> Integers:
        """The words among which other spellings are looked for."""
        return np.sort(self._by_count[: self._series.method.spelt_words])

    def text(self, ids: NDArray[np.integer]) -> str:
        return " ".join(self.words[word] for word in ids)

    @cached_property
    def is_content(self) -> Mask:
        """Published stop lists hold many content words, so only the frequent ones among them are believed."""
        listed, content = self._series.language.stop_words(), np.ones(len(self.words), bool)
        if listed:
            content[[word for word in self._by_count[:_FUNCTION_WORDS] if self.words[word] in listed]] = False
        else:
            content[self._by_count[:_SURELY_FUNCTION_WORDS]] = False
        return content

    @cached_property
    def is_commonest(self) -> Mask:
        before = self.counts[self._by_count].cumsum() - self.counts[self._by_count]
        commonest = np.zeros(len(self.words), bool)
        commonest[self._by_count[before < _COMMONEST_SHARE * self.counts.sum()]] = True
        return commonest

    @cached_property
    def is_identifiable(self) -> bool:
        """Whether the text at large is recognised as the study's language. If not, nothing can be called foreign."""
        ids = self._series.stream.ids
        spread = gathered(ids, np.arange(0, len(ids), len(ids) // 2000 + 1))
        recognised = detect_language(self.text(spread)) == self._series.language.code
        return recognised and bool(self.is_commonest.sum() <= _MOST_COMMONEST)

    @cached_property
    def spellings(self) -> list[str]:
        """Each word without accents, hyphens and other signs."""
        word = pl.lit(pl.Series(self.words, dtype=pl.String))
        bare = plain(word).str.replace_all(r"[^\p{L}\p{M}\p{N}]", "")
        return pl.select(bare).to_series().to_list()

    @cached_property
    def is_accented(self) -> Mask:
        word = pl.lit(pl.Series(self.words, dtype=pl.String))
        return pl.select(plain(word) != word).to_series().to_numpy()

    @cached_property
    def modern_spellings(self) -> list[str]:
        spellings = pl.lit(pl.Series(self.spellings, dtype=pl.String))
        return pl.select(modern(spellings, self._series.language)).to_series().to_list()

    @cached_property
    def halves(self) -> pl.DataFrame:
        """Every way in which a word, `id`, may be written apart as two words, `first` and `second`."""
        words = pl.DataFrame({"word": pl.Series(self.words, dtype=pl.String)[self.spelt], "id": self.spelt})
        word, at, part = pl.col("word"), pl.col("at"), pl.col("part")
        cut = words.with_columns(at=pl.int_ranges(1, word.str.len_chars())).explode("at").drop_nulls()
        cut = cut.select("id", left=word.str.head(at), right=word.str.slice(at))
        parted = words.with_columns(part=word.str.extract_all(PART)).explode("part")
        parted = parted.select("id", left=part, right=part.shift(-1).over("id"))
        pairs = pl.concat([cut, parted]).join(words.select(left=word, first="id"), on="left")
        pairs = pairs.join(words.select(right=word, second="id"), on="right")
        return pairs.select("id", "first", "second").sort("first", "second", "id")

    @cached_property
    def _halves_by_code(self) -> tuple[Integers, Integers]:
        codes = self._codes(self.halves.select("first", "second").to_numpy())
        return np.append(codes, np.iinfo(np.int64).max), np.append(self.halves["id"], -1)

    def _codes(self, pairs: NDArray[np.integer]) -> Integers:
        return pairs[:, 0].astype(np.int64) * (len(self.words) + 1) + pairs[:, 1]

    def joined(self, pairs: NDArray[np.integer], sides: Integers, cut: int) -> Integers:
        """The word that each pair of neighbours makes, or -1 unless the other side writes it so about as often."""
        (known, wholes), codes = self._halves_by_code, self._codes(pairs)
        places = np.searchsorted(known, codes)
        wholes = np.where(known[places] == codes, wholes[places], -1)
        before = self._series.tokens_before
        tokens = np.array([before[cut], before[-1] - before[cut]])
        times_commoner_there = np.exp(self.lean[wholes] * (1 - 2 * sides))
        rate_there = self.counts[wholes] / (tokens[sides] / times_commoner_there + tokens[1 - sides])
        _, kind, uses = np.unique(2 * wholes + sides, return_inverse=True, return_counts=True)
        return np.where(rate_there >= RATE_APART * uses[kind] / tokens[sides], wholes, -1)
