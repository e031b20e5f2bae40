"""Text -> written forms -> words."""

import re
from functools import cache
from unicodedata import normalize

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.folding import APOSTROPHES, INVISIBLE, fold
from wordtide.languages import Language, web
from wordtide.languages.segmenters import Segmenter

INITIALS = r"(?:\p{L}\.){2,}"
UNPLAIN = "[^a-zß-öø-ÿ]"
"""A string without any of these is one token, and its own word unless the language folds letters."""
_NUMBER = r"\d+(?:[.,．٫٬]\d+)+"
_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_ACCENTS = "[\u0300-\u036f]"
_USUAL_LETTERS = range(0x130), range(0x131, 0x180), range(0x388, 0x3CF), range(0x400, 0x460)
_RARE_LETTERS = "[^" + "".join(rf"\u{some[0]:04x}-\u{some[-1]:04x}" for some in _USUAL_LETTERS) + "]"
# Undoes what `Language.joins` does.
_UNJOINED = str.maketrans("\u200c״“”", ' """')


def starts_of(lengths: NDArray[np.integer] | pl.Series) -> NDArray[np.int64]:
    """Where each of consecutive pieces starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.asarray(lengths), dtype=np.int64)])


def _token_pattern(language: Language) -> str:
    spaceless = language.segmenter.letters if language.segmenter else ""
    run = rf"[[\p{{L}}\p{{N}}]--[ʼ{spaceless}]][[\p{{L}}\p{{M}}\p{{N}}\u200c{INVISIBLE}]--[ʼ{spaceless}]]*"
    inner = r"\-‐‑_·״׳@" + ("" if language.elides else APOSTROPHES)
    patterns = [*language.whole_words, web.EMOJI]
    if spaceless:
        patterns.append(f"[{spaceless}]+")
    return "|".join([*patterns, INITIALS, _NUMBER, rf"{run}(?:[{inner}]{run})*"])


def forms_of(texts: pl.Series, language: Language) -> pl.Series:
    """The list of each text's tokens."""
    return forms_of_joined(joined(texts, language), language)


def joined(texts: pl.Series, language: Language) -> pl.Series:
    """The texts with the language's joins made, after which no token holds a blank."""
    for pattern, replacement in language.joins:
        texts = texts.str.replace_all(pattern, replacement)
    return texts


def forms_of_joined(texts: pl.Series, language: Language, segmented: pl.Series | None = None) -> pl.Series:
    """The list of each text's tokens. In a text that is `segmented` already, the spaces are trusted."""
    prose = _token_pattern(language)
    online = "|".join([web.ADDRESS, web.SITE, *language.whole_words, web.HASHTAG, web.MENTION, prose])
    # The web's patterns take twice as long, so they see only the texts that may need them.
    choice = texts.str.contains(web.SIGN).cast(pl.UInt32)
    forms = texts.str.extract_all(pl.Series([prose, online]).gather(choice))
    if not language.segmenter:
        return forms
    if segmented is None:
        return _segment(forms, language.segmenter)
    raw = pl.select(pl.when(~segmented).then(forms)).to_series()
    return forms.zip_with(segmented, _segment(raw, language.segmenter))


def _segment(forms: pl.Series, segmenter: Segmenter) -> pl.Series:
    runs = forms.explode().drop_nulls().unique()
    runs = runs.filter(runs.str.contains(f"^[{segmenter.letters}]{{2,}}$"))
    cut = pl.Series([" ".join(segmenter.words(run)) for run in runs], dtype=pl.String)
    return forms.list.eval(pl.element().replace(runs, cut)).list.join(" ").str.extract_all("[^ ]+")


def words_of(forms: pl.Expr, language: Language) -> pl.Expr:
    """The word for each form. Addresses, and the punctuation of tokenised corpora, are tokens that have none."""
    is_word = forms.str.contains(rf"[\p{{L}}\p{{N}}]|{web.PICTOGRAPH}") & ~forms.str.contains(
        f"^(?:{web.ADDRESS})"
    )
    return pl.when(is_word).then(fold(forms, language).replace("", None))


def spans_in(text: str, forms: list[str]) -> list[tuple[int, int]]:
    """Where each token of a text starts and ends. Only punctuation and spaces lie between them."""
    found, end = [], 0
    if not text.isascii():
        text, forms = text.translate(_UNJOINED), [form.translate(_UNJOINED) for form in forms]
    for form in forms:
        start = text.index(form, end)
        end = start + len(form)
        found.append((start, end))
    return found


def modern(words: pl.Expr, language: Language) -> pl.Expr:
    """A word with all the language's rules for old spellings applied, whether or not that makes a real word."""
    for pattern, replacement in language.old_spellings:
        words = words.str.replace_all(pattern, replacement)
    return words


def plain(words: pl.Expr) -> pl.Expr:
    """A word without case or accents: the key under which queries look for it."""
    # Decomposing is slow, so the usual letters are looked up. Their words are null meanwhile, which is free.
    others = pl.when(words.str.contains(_RARE_LETTERS)).then(words).str.to_lowercase()
    bare = others.str.normalize("NFD").str.replace_all(_ACCENTS, "").str.replace_all("ς", "σ", literal=True)
    return bare.str.normalize("NFC").fill_null(words.str.to_lowercase().str.replace_many(_bare_letters()))


@cache
def _bare_letters() -> dict[str, str]:
    letters = (chr(point) for points in _USUAL_LETTERS for point in points)
    bare = {letter: re.sub(_ACCENTS, "", normalize("NFD", letter)) for letter in letters if letter.islower()}
    return {letter: new for letter, new in bare.items() if letter != new} | {"ς": "σ"}


def lacks_spaces(texts: list[str], language: Language) -> pl.Series:
    """Whether each text is mostly in a script without spaces, whose words this language cannot find."""
    head = pl.Series([text[:2000] for text in texts])
    known = language.segmenter.letters if language.segmenter else ""
    unknown = head.str.count_matches(rf"[{_SPACELESS}--[\p{{N}}\p{{P}}{known}]]")
    letters = head.set(unknown == 0, "").str.count_matches(r"\p{L}")
    return 2 * unknown > letters
