"""Texts as sentences of tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.columns import joined_lines
from wordtide.corpus.ingest.kernels import expand
from wordtide.corpus.strings import number_strings
from wordtide.corpus.tokenise import INITIALS, UNPLAIN, forms_of_joined, joined, starts_of
from wordtide.languages import Language
from wordtide.languages.segmenters import Segmenter

_CLOSERS = r"""['"’”»«)\]」』）】》]*"""


@dataclass(frozen=True)
class Sentences:
    """Sentences cover their texts from the first byte to the last."""

    forms: pl.Series
    """The forms that occur, as written. One may be listed several times."""
    tokens: NDArray[np.uint32]
    """Each token's row in `forms`."""
    byte_starts: NDArray[np.int64]
    token_starts: NDArray[np.int64]


def split(texts: pl.Series, language: Language, *, tokenised: bool) -> Sentences:
    """Split texts that are not empty. Tokenised text has a sentence on each line."""
    ending = r"[\r\n]+" if tokenised else _sentence_end(language)
    pieces = (
        texts.to_frame("piece")
        .select(pl.col("piece").str.split(rf"(?s:.)(?:{ending})", literal=False, inclusive=True))
        .with_row_index("document")
        .explode("piece")
    )
    if tokenised:
        forms, tokens, starts = _tokens(pieces["piece"], lambda strings: strings.str.extract_all(r"\S+"))
    elif language.segmenter:
        segmented = _is_segmented(texts, language.segmenter)[pieces["document"]]
        lists = forms_of_joined(joined(pieces["piece"], language), language, segmented)
        (forms, tokens), starts = numbered(lists.explode()), starts_of(lists.list.len())
    else:
        cut = partial(forms_of_joined, language=language)
        forms, tokens, starts = _tokens(joined(pieces["piece"], language), cut)
    bounds = np.arange(len(pieces) + 1)
    if not tokenised:
        last_token = pl.Series((starts[1:] - 1).astype(np.uint32)).set(pl.Series(np.diff(starts) == 0), None)
        opens = pieces.with_columns(last=forms[pl.Series(tokens)[last_token]]).select(_opens(language))
        bounds = np.append(np.flatnonzero(opens.to_series()), len(pieces))
    return Sentences(forms, tokens, starts_of(pieces["piece"].str.len_bytes())[bounds], starts[bounds])


def _tokens(
    pieces: pl.Series, cut: Callable[[pl.Series], pl.Series]
) -> tuple[pl.Series, NDArray[np.uint32], NDArray[np.int64]]:
    """The forms that `cut` makes of the pieces, each token's row among them, and where each piece starts.

    Patterns are slow, so `cut` sees each string between blanks once, and only if it may hold a border.
    """
    strings, numbers, starts = number_strings(joined_lines(pieces), starts_of(pieces.str.len_bytes() + 1)[1:])
    is_cut = strings.str.contains(UNPLAIN)
    whole, lists = strings.filter(~is_cut), cut(strings.filter(is_cut))
    rows = np.empty(len(strings), np.uint32)
    rows[np.argsort(is_cut.to_numpy(), kind="stable")] = np.arange(len(strings))
    runs = np.append(np.arange(len(whole)), len(whole) + starts_of(lists.list.len()))
    return whole.append(lists.explode()), *expand(rows.take(numbers), starts, runs)


def numbered(strings: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The distinct strings, and each string's row among them."""
    numbering = pl.Categorical(pl.Categories.random())
    categories = strings.cast(numbering)
    numbers = categories.to_physical().to_numpy()
    rows = pl.Series(np.arange(int(numbers.max()) + 1 if len(numbers) else 0, dtype=np.uint32))
    return rows.cat.to(numbering).cast(pl.String), numbers


def _is_segmented(texts: pl.Series, segmenter: Segmenter) -> pl.Series:
    letter = f"[{segmenter.letters}]"
    letters, runs, spaced = (texts.str.count_matches(letter + after) for after in ("", "+", r"[ \t\u3000/|]"))
    return (letters <= segmenter.longest_mean_word * runs) & (2 * spaced >= runs)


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
        rf"^(?:[\p{{Lu}}--I]|{INITIALS})$"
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
