"""From written forms to the words that are counted: capitals, old spellings, merges, lemmas, stop words."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import polars as pl

from wordtide.cache import Cache
from wordtide.corpus.tokenise import fold, plain, token_pattern
from wordtide.errors import SettingError
from wordtide.languages import Language
from wordtide.settings import Wording

JOINER = "_"
_MAP = {"word": pl.String, "target": pl.String}
CAPITALISED = pl.col("form").str.contains(r"^\p{Lu}")
# Capitals hide accents: ΚΡΙΣΗ, and Οταν for Όταν.
_HIDES_ACCENT = CAPITALISED & ~pl.col("word").str.normalize("NFD").str.contains(r"\p{M}")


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
    cache: Cache

    @property
    def vocabulary(self) -> pl.DataFrame:
        """Every word in use, most frequent first: word, count, plain."""

        def make() -> pl.DataFrame:
            counted = self.tally(lambda forms: forms.select(self.words(forms), "count"), ["word"], self)
            return counted.with_columns(plain=plain(pl.col("word")))

        return self._worded.table("vocabulary", (), make)

    @cached_property
    def _worded(self) -> Cache:
        return self.cache.given(self.wording)

    def parts(self, texts: list[str]) -> list[list[str]]:
        """Each of the user's words or phrases as the folded words that the corpus would make of it."""
        typed = pl.lit(pl.Series(texts, dtype=pl.String))
        if self.as_is:
            return [text.split() for text in texts]
        tokens = typed.str.extract_all(token_pattern(self.language))
        return pl.select(tokens.list.eval(fold(pl.element(), self.language))).to_series().to_list()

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
            word = _mapped(pl.when(CAPITALISED).then(word), self._capitals).fill_null(word)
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
            found.update(table.filter(pl.col("target").is_in(list(found)))["word"])
        return sorted(found)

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

    @cached_property
    def _capitals(self) -> pl.DataFrame:
        """A word written without its accent takes the commonest spelling found in small letters."""

        def make() -> pl.DataFrame:
            spellings = self.tally(
                lambda forms: forms.select("word", "count", hides=_HIDES_ACCENT),
                ["word", "hides"],
            ).with_columns(plain=plain(pl.col("word")))
            commonest = (
                spellings.filter(~pl.col("hides"))
                .sort("count", "word", descending=[True, False])
                .unique("plain", keep="first")
            )
            hidden = spellings.filter("hides").join(commonest.select("plain", target="word"), on="plain")
            return hidden.filter(pl.col("word") != pl.col("target")).select(*_MAP).sort("word")

        if not self.language.capitals_drop_accents or self.as_is:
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
        """An old spelling gives way to the one that the language's rules suggest, if that is a known word."""

        def make() -> pl.DataFrame:
            from simplemma import is_known

            code, obsolete = self._lemmatiser_code("--modernise"), self.language.obsolete_spellings
            changed = pl.any_horizontal(
                False, *(pl.col("word").str.contains(old) for old, _ in self.language.old_spellings)
            )
            adopted = []
            for old in replace(self, wording=Wording()).vocabulary.filter(changed)["word"]:
                if re.search(obsolete, old) or not is_known(old, code):
                    modern = (
                        new
                        for new in self.language.respellings(old)
                        if is_known(new, code) and not re.search(obsolete, new)
                    )
                    adopted += [(old, new) for new in islice(modern, 1)]
            return pl.DataFrame(adopted, schema=_MAP, orient="row")

        return self.cache.table("modern", (), make) if self.wording.modernise else pl.DataFrame(schema=_MAP)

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
