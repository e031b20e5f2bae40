"""From written forms to the words that are counted: capitals, old spellings, merges, lemmas, stop words."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import polars as pl

from wordtide.cache import Cache
from wordtide.corpus.folding import fold, fold_query
from wordtide.corpus.tokenise import forms_of, plain, words_of
from wordtide.corpus.vocabulary import VOCABULARY, StoredVocabulary
from wordtide.errors import SettingError
from wordtide.languages import Language
from wordtide.settings import Wording

JOINER = "_"
_MAP = {"word": pl.String, "target": pl.String}
CAPITALISED = pl.col("form").str.contains(r"^\p{Lu}")
_LONGEST_WORD = 40
_OWN_SHARE = 0.1
"""An unaccented word is a word of its own, as French "a" is, with this share of its accented rival's uses."""


def _mapped(words: pl.Expr, table: pl.DataFrame) -> pl.Expr:
    return words.replace(table["word"], table["target"]) if len(table) else words


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One wording of a corpus. Its maps are small tables, made once for each revision."""

    wording: Wording
    language: Language
    as_is: bool
    tally: Callable[..., pl.DataFrame]
    """`Corpus.tally`, which counts the written forms of all the text in use."""
    count_words: Callable[[], pl.DataFrame]
    """The same, many times sooner, where each form counts as its stored word."""
    cache: Cache

    @property
    def vocabulary(self) -> pl.DataFrame:
        """Every word in use, most frequent first: word, count, plain."""

        def make() -> pl.DataFrame:
            if self.wording == Wording() and self._capitals.is_empty():
                counted = self.count_words()
            else:
                counted = self.tally(lambda forms: forms.select(self.words(forms), "count"), ["word"], self)
            return counted.with_columns(plain=plain(pl.col("word")))

        stored = partial(self._worded.stored, "vocabulary", (), make, VOCABULARY)
        return self._worded.remember("vocabulary", (), stored)

    def entries(self, words: list[str] | pl.Series) -> pl.DataFrame:
        """The rows of the vocabulary for these words, and for those that differ from one by case or accents."""
        bare = pl.select(plain(pl.lit(pl.Series(words, dtype=pl.String)))).to_series()
        wanted = pl.col("plain").is_in(bare.implode())
        if not self._worded.holds("vocabulary", ()):
            with suppress(OSError, pl.exceptions.PolarsError):
                return self._stored_vocabulary.around(bare).filter(wanted)
        return self.vocabulary.filter(wanted)

    @cached_property
    def _stored_vocabulary(self) -> StoredVocabulary:
        return StoredVocabulary(self._worded.path("vocabulary", (), VOCABULARY.suffix))

    @cached_property
    def alphabetical(self) -> pl.Series:
        """The words of the `vocabulary`, sorted."""
        return self.vocabulary["word"].sort().rechunk()

    @cached_property
    def _worded(self) -> Cache:
        return self.cache.given(self.wording)

    def has(self, word: str) -> bool:
        return word in self.entries([word])["word"]

    def parts(self, texts: list[str]) -> list[list[str]]:
        """Each of the user's words or phrases as the folded words that the corpus would make of it."""
        if self.as_is:
            return [text.split() for text in texts]
        if not self.language.segmenter:
            return self._tokenised(texts)
        return [
            [word for chunk in text.replace(JOINER, " ").split() for word in self._segmented(chunk)]
            for text in texts
        ]

    def _tokenised(self, texts: list[str]) -> list[list[str]]:
        if not texts:
            return []
        forms = forms_of(pl.Series(texts, dtype=pl.String), self.language)
        return forms.list.eval(words_of(pl.element(), self.language)).list.drop_nulls().to_list()

    def _segmented(self, chunk: str) -> list[str]:
        """A segmenter goes by the context, which a query lacks. So it is cut into the fewest of the study's words."""
        text = fold_query(chunk, self.language)
        starts = [range(max(end - _LONGEST_WORD, 0), end) for end in range(len(text) + 1)]
        pieces = [text[start:end] for end, some in enumerate(starts) for start in some]
        known = self._written_words.filter(self._written_words.is_in(pieces)).to_list()
        cuts: dict[int, list[str]] = {0: []}
        for end, some in enumerate(starts):
            ways = [
                [*cuts[start], text[start:end]]
                for start in some
                if start in cuts and text[start:end] in known
            ]
            if ways:
                # The vocabulary has the commonest words first.
                cuts[end] = min(ways, key=lambda way: (len(way), max(map(known.index, way))))
        return cuts.get(len(text)) or self._tokenised([chunk])[0]

    @cached_property
    def _written_words(self) -> pl.Series:
        return replace(self, wording=Wording()).vocabulary["word"]

    @cached_property
    def phrases(self) -> list[list[str]]:
        """Longest first, so that "cold war era" wins over "cold war"."""
        parts = [
            [word for piece in phrase for word in piece.split(JOINER)]
            for phrase in self.parts(list(self.wording.phrases))
        ]
        return sorted(
            (phrase for phrase in parts if len(phrase) > 1), key=lambda phrase: (-len(phrase), phrase)
        )

    def words(self, forms: pl.DataFrame) -> pl.Series:
        """The word for each written form, stop words included; null for punctuation."""
        word = pl.col("word")
        if len(self._capitals):
            word = _mapped(pl.when(self._may_hide_accent).then(word), self._capitals).fill_null(word)
        if self.wording.lemmas:
            own = self._respelt(pl.col("lemma"))
            word = own.fill_null(_mapped(_mapped(self._respelt(word), self._lemmas), self._merges))
        else:
            word = self._respelt(word)
        return forms.select(word.alias("word")).to_series()

    def sources(self, words: list[str]) -> list[str]:
        """Every word or lemma that may be counted as one of these."""
        found = set(words)
        for table in (self._merges, self._lemmas, self._merges, self._modern, self._capitals):
            if len(table):
                found.update(table.filter(pl.col("target").is_in(list(found)))["word"])
        return sorted(found)

    def lemmas_of(self, words: list[str]) -> pl.DataFrame:
        """The lemmas under which the texts count these forms, commonest first: word, count."""
        as_written = replace(self, wording=Wording())

        def paired(forms: pl.DataFrame) -> pl.DataFrame:
            return forms.select(self.words(forms), "count", written=as_written.words(forms))

        pairs = self._worded.table("lemmas of forms", (), lambda: self.tally(paired, ["word", "written"]))
        return (
            pairs.filter(pl.col("written").is_in(words)).drop("written").unique("word", maintain_order=True)
        )

    def target(self, word: str) -> str:
        """What a word that the user types is counted as."""
        form = pl.DataFrame(
            {"form": [""], "word": [word], "lemma": [None]}, schema_overrides={"lemma": pl.String}
        )
        return str(self.words(form).item())

    @cached_property
    def stop_words(self) -> list[str]:
        if not self.wording.drop_stop_words:
            return []
        listed = sorted(self.language.stop_words())
        if not listed:
            raise SettingError(
                f'There is no stop list for "{self.language.code}". Train with --no-drop-stop-words.'
            )
        folded = pl.select(fold(pl.lit(pl.Series(listed)), self.language)).to_series()
        return folded.append(
            folded.to_frame("word").select(_mapped(pl.col("word"), self._capitals)).to_series()
        ).to_list()

    def _respelt(self, words: pl.Expr) -> pl.Expr:
        return _mapped(_mapped(words, self._modern), self._merges)

    @property
    def _may_hide_accent(self) -> pl.Expr:
        return pl.col("form").str.contains(self.language.unaccented_capitals)

    @cached_property
    def _capitals(self) -> pl.DataFrame:
        """Capitals hide accents: ΚΡΙΣΗ, Etat. Such a word takes the commonest spelling that shows them."""

        def make() -> pl.DataFrame:
            hides = self._may_hide_accent & ~pl.col("word").str.normalize("NFD").str.contains(r"\p{M}")
            spellings = self.tally(
                lambda forms: forms.select("word", "count", hides=hides), ["word", "hides"]
            ).with_columns(plain=plain(pl.col("word")))
            shown = spellings.filter(~pl.col("hides")).sort("count", "word", descending=[True, False])
            commonest = shown.unique("plain", keep="first").select("plain", target="word")
            hidden = spellings.filter("hides").join(commonest, on="plain")
            if not self.language.capitals_drop_accents:
                own = shown.filter(pl.col("count") >= _OWN_SHARE * pl.max("count").over("plain"))
                hidden = hidden.join(own, on="word", how="anti")
            return hidden.filter(pl.col("word") != pl.col("target")).select(*_MAP).sort("word")

        if not self.language.unaccented_capitals or self.as_is:
            return pl.DataFrame(schema=_MAP)
        return self.cache.table("capitals", (), make)

    @cached_property
    def _merges(self) -> pl.DataFrame:
        sides = (
            [JOINER.join(part) for part in self.parts([pair[side] for pair in self.wording.merges])]
            for side in (0, 1)
        )
        targets = {word: target for word, target in zip(*sides, strict=True) if word != target}
        for word in targets:
            passed = {word}
            while targets[word] in targets and targets[word] not in passed:
                passed.add(targets[word])
                targets[word] = targets[targets[word]]
        return pl.DataFrame(list(targets.items()), schema=_MAP, orient="row")

    @cached_property
    def _modern(self) -> pl.DataFrame:
        """Each word in an old spelling, with today's."""

        def make() -> pl.DataFrame:
            old, reform = self._written_words, self.language.reform
            new = old.map_elements(reform, pl.String) if reform else old
            if self.language.old_spellings or not reform:
                new = new.replace(self._respellings(new))
            return pl.DataFrame({"word": old, "target": new}).filter(pl.col("word") != pl.col("target"))

        return self.cache.table("modern", (), make) if self.wording.modernise else pl.DataFrame(schema=_MAP)

    def _respellings(self, words: pl.Series) -> dict[str, str]:
        """For old spellings, the first that the language's rules suggest and its word list knows."""
        from simplemma import is_known

        code, obsolete = self._lemmatiser_code("--modernise"), self.language.obsolete_spellings

        def is_modern(word: str) -> bool:
            return not re.search(obsolete, word) and is_known(word, code)

        changed = pl.any_horizontal(
            False, *(pl.first().str.contains(old) for old, _ in self.language.old_spellings)
        )
        return {
            old: new
            for old in words.to_frame().filter(changed).to_series()
            if not is_modern(old)
            for new in islice(filter(is_modern, self.language.respellings(old)), 1)
        }

    @cached_property
    def _lemmas(self) -> pl.DataFrame:
        """simplemma's lemmas, for the forms to which the corpus gives none."""

        def unlemmatised(forms: pl.DataFrame) -> pl.DataFrame:
            bare = forms.clear() if forms["lemma"].is_not_null().any() else forms
            return pl.DataFrame([spelt.words(bare), bare["count"]])

        def make() -> pl.DataFrame:
            from simplemma import lemmatize

            words = self.tally(unlemmatised, ["word"])["word"]
            code = self._lemmatiser_code("--lemmas") if len(words) else ""
            table = pl.DataFrame(
                [words.to_list(), [lemmatize(word, code) for word in words]], schema=_MAP, orient="col"
            )
            table = table.with_columns(fold(pl.col("target"), self.language))
            return table.filter(pl.col("word") != pl.col("target")).sort("word")

        if not self.wording.lemmas:
            return pl.DataFrame(schema=_MAP)
        spelt = replace(self, wording=Wording(modernise=self.wording.modernise, merges=self.wording.merges))
        return self.cache.table("lemmas", spelt.wording, make)

    def _lemmatiser_code(self, option: str) -> str:
        from simplemma import is_known

        try:
            is_known("a", self.language.code)
        except ValueError:
            raise SettingError(
                f'{option} needs a word list, and there is none for "{self.language.code}". '
                "Leave it out, or give your own table with --merge."
            ) from None
        return self.language.code
