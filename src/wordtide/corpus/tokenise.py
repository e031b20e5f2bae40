"""Text -> sentences -> written forms -> words."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.folding import APOSTROPHES, INVISIBLE, fold
from wordtide.languages import Language, web
from wordtide.languages.segmenters import Segmenter

_INITIALS = r"(?:\p{L}\.){2,}"
_NUMBER = r"\d+(?:[.,．٫٬]\d+)+"
_CLOSERS = r"""['"’”»«)\]」』）】》]*"""
_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
# Undoes what `Language.joins` does.
_UNJOINED = str.maketrans("\u200c״“”", ' """')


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


def _token_pattern(language: Language) -> str:
    spaceless = language.segmenter.letters if language.segmenter else ""
    run = rf"[[\p{{L}}\p{{N}}]--[ʼ{spaceless}]][[\p{{L}}\p{{M}}\p{{N}}\u200c{INVISIBLE}]--[ʼ{spaceless}]]*"
    inner = r"\-‐‑_·״׳@" + ("" if language.elides else APOSTROPHES)
    patterns = [*language.whole_words, web.EMOJI]
    if spaceless:
        patterns.append(f"[{spaceless}]+")
    return "|".join([*patterns, _INITIALS, _NUMBER, rf"{run}(?:[{inner}]{run})*"])


def forms_of(texts: pl.Series, language: Language, segmented: pl.Series | None = None) -> pl.Series:
    """The list of each text's tokens. In a text that is `segmented` already, the spaces are trusted."""
    for pattern, replacement in language.joins:
        texts = texts.str.replace_all(pattern, replacement)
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


def _is_segmented(texts: pl.Series, segmenter: Segmenter) -> pl.Series:
    letter = f"[{segmenter.letters}]"
    letters, runs, spaced = (texts.str.count_matches(letter + after) for after in ("", "+", r"[ \t\u3000/|]"))
    return (letters <= segmenter.longest_mean_word * runs) & (2 * spaced >= runs)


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


def split(texts: pl.Series, language: Language, *, tokenised: bool) -> Sentences:
    """Split texts that are not empty. Tokenised text has a sentence on each line."""
    ending = r"[\r\n]+" if tokenised else _sentence_end(language)
    pieces = (
        pl.DataFrame({"piece": texts.str.extract_all(rf"(?s).+?(?:{ending}|$)")})
        .with_row_index("document")
        .explode("piece")
    )
    if tokenised:
        forms, opening = pieces["piece"].str.extract_all(r"\S+"), np.arange(len(pieces))
    else:
        segmented = (
            _is_segmented(texts, language.segmenter)[pieces["document"]] if language.segmenter else None
        )
        forms = forms_of(pieces["piece"], language, segmented)
        last_form = forms.list.last()
        opening = np.flatnonzero(pieces.with_columns(last=last_form).select(_opens(language)).to_series())
    bounds = np.append(opening, len(pieces))
    return Sentences(
        forms=forms.explode(),
        byte_starts=starts_of(pieces["piece"].str.len_bytes())[bounds],
        token_starts=starts_of(forms.list.len())[bounds],
        document_starts=starts_of(np.bincount(pieces["document"].to_numpy()[opening], minlength=len(texts))),
    )


def _sentence_end(language: Language) -> str:
    ends = [
        rf"[\p{{Sentence_Terminal}}…{language.sentence_ends}]+{_CLOSERS}\s+",
        r"\n[^\S\n]*\n\s*",
        r"\u2029",
    ]
    if language.segmenter:
        ends.append(rf"[。｡！？!?។။]+ ?{_CLOSERS}\s*")
    if language.sentence_break:
        ends.append(rf"{language.sentence_break}\s*")
    return "|".join(ends)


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
    if language.continuations:
        after_space = piece.shift(1).str.contains(r"[\p{L}\p{M}] +$")
        carries_on |= after_space & piece.str.contains(f"^(?:{language.continuations})")
    first = pl.col("document").is_first_distinct()
    return first | ~(abbreviated.shift(1).fill_null(False) | carries_on)


def modern(words: pl.Expr, language: Language) -> pl.Expr:
    """A word with all the language's rules for old spellings applied, whether or not that makes a real word."""
    for pattern, replacement in language.old_spellings:
        words = words.str.replace_all(pattern, replacement)
    return words


def plain(words: pl.Expr) -> pl.Expr:
    """A word without case or accents: the key under which queries look for it."""
    # Words in ASCII need only their case changed. They are null meanwhile, which costs nothing.
    others = pl.when(words.str.len_bytes() > words.str.len_chars()).then(words).str.to_lowercase()
    bare = others.str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
    return (
        bare.str.replace_all("ς", "σ", literal=True).str.normalize("NFC").fill_null(words.str.to_lowercase())
    )


def lacks_spaces(texts: list[str], language: Language) -> pl.Series:
    """Whether each text is mostly in a script without spaces, whose words this language cannot find."""
    head = pl.Series([text[:2000] for text in texts])
    known = language.segmenter.letters if language.segmenter else ""
    return head.str.count_matches(rf"[{_SPACELESS}--[\p{{N}}\p{{P}}{known}]]") * 2 > head.str.count_matches(
        r"\p{L}"
    )
