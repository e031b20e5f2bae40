"""Text -> sentences -> written forms -> words."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.languages import Language

_APOSTROPHES = "'’ʼ᾽᾿`´"
# Joiners and soft hyphens sit inside words without being seen.
_INVISIBLE = r"\u00ad\u200d\u2060\ufeff"
_RUN = rf"[[\p{{L}}\p{{N}}]--ʼ][[\p{{L}}\p{{M}}\p{{N}}\u200c{_INVISIBLE}]--ʼ]*"
_INITIALS = r"(?:\p{L}\.){2,}"
_NUMBER = r"\d+(?:[.,]\d+)+"
_CLOSERS = r"""['"’”»«)\]]*"""
_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"


@dataclass(frozen=True)
class Sentences:
    """Sentences cover their texts from the first byte to the last."""

    forms: pl.Series
    """Every token, as written."""
    byte_starts: NDArray[np.int64]
    token_starts: NDArray[np.int64]
    document_starts: NDArray[np.int64]


def starts_of(lengths: NDArray[np.integer] | pl.Series) -> NDArray[np.int64]:
    """Where each of consecutive pieces starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.asarray(lengths), dtype=np.int64)])


def token_pattern(language: Language) -> str:
    inner = r"\-‐‑_·״׳" + ("" if language.elides else _APOSTROPHES)
    return "|".join([*language.whole_words, _INITIALS, _NUMBER, rf"{_RUN}(?:[{inner}]{_RUN})*"])


def split(texts: pl.Series, language: Language, *, tokenised: bool) -> Sentences:
    """Split texts that are not empty. Tokenised text has a sentence on each line."""
    stops = rf"[\p{{Sentence_Terminal}}…{language.sentence_ends}]+{_CLOSERS}\s+"
    ending = r"[\r\n]+" if tokenised else rf"{stops}|\n[^\S\n]*\n\s*|\u2029"
    pieces = (
        pl.DataFrame({"piece": texts.str.extract_all(rf"(?s).+?(?:{ending}|$)")})
        .with_row_index("document")
        .explode("piece")
    )
    forms = pieces["piece"].str.extract_all(r"\S+" if tokenised else token_pattern(language))
    if tokenised:
        opening = np.arange(len(pieces))
    else:
        last_form = forms.list.last()
        opening = np.flatnonzero(pieces.with_columns(last=last_form).select(_opens(language)).to_series())
    bounds = np.append(opening, len(pieces))
    return Sentences(
        forms=forms.explode(),
        byte_starts=starts_of(pieces["piece"].str.len_bytes())[bounds],
        token_starts=starts_of(forms.list.len())[bounds],
        document_starts=starts_of(np.bincount(pieces["document"].to_numpy()[opening], minlength=len(texts))),
    )


def _opens(language: Language) -> pl.Expr:
    """Whether a piece opens a sentence, or only follows an abbreviation or a page break."""
    piece, last = pl.col("piece"), pl.col("last")
    shortened = last.str.to_lowercase().is_in(sorted(language.abbreviations)) | last.str.contains(
        rf"^(?:[\p{{Lu}}--I]|{_INITIALS})$"
    )
    if language.ordinals_take_stop:
        shortened |= last.str.contains(r"^\d\d?$")
    abbreviated = shortened & piece.str.contains(r"\w\.[^\S\n]*\n?[^\S\n]*$")
    lower = piece.str.contains(r"^\p{Ll}")
    # In text written without capitals, a small letter says nothing about where sentences start.
    carries_on = lower & (lower.mean().over("document") < 0.5)
    first = pl.col("document").is_first_distinct()
    return first | ~(abbreviated.shift(1).fill_null(False) | carries_on)


def fold(forms: pl.Expr, language: Language) -> pl.Expr:
    """The word that a written form stands for."""
    for capital, small in language.lower_case:
        forms = forms.str.replace_all(capital, small, literal=True)
    words = (
        forms.str.replace_all(f"[{_INVISIBLE}]", "")
        .str.replace_all(f"[{_APOSTROPHES}]", "'")
        .str.replace_all("[‐‑]", "-")
        .str.replace_all("İ", "i", literal=True)
        .str.to_lowercase()
        .str.normalize("NFD")
    )
    for pattern, replacement in language.folding:
        words = words.str.replace_all(pattern, replacement)
    return words.str.normalize("NFC")


def modern(words: pl.Expr, language: Language) -> pl.Expr:
    """A word with all the language's rules for old spellings applied, whether or not that makes a real word."""
    for pattern, replacement in language.old_spellings:
        words = words.str.replace_all(pattern, replacement)
    return words


def plain(words: pl.Expr) -> pl.Expr:
    """A word without case or accents: the key under which queries look for it."""
    bare = words.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
    return bare.str.replace_all("ς", "σ", literal=True).str.normalize("NFC")


def lacks_spaces(texts: pl.Series) -> pl.Series:
    """Whether each text is mostly in a script that does not put spaces between words."""
    head = texts.str.slice(0, 2000)
    return head.str.count_matches(_SPACELESS) * 2 > head.str.count_matches(r"\p{L}")
