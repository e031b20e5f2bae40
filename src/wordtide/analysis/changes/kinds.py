"""Names and numerals change with their bearers and the calendar, so they are kept apart from words."""

import numpy as np
import polars as pl

from wordtide.corpus.stream import Stream
from wordtide.languages import Language

MOSTLY = 0.75
FIGURES = r"^\W*\p{N}|^.\p{N}{3}"
"""OCR often reads the first figure as a letter: l993."""
ROMAN = r"(?i)^m{0,3}(c[md]|d?c{0,3})(x[cl]|l?x{0,3})(i[xv]|v?i{0,3})$"


def word_kinds(stream: Stream, language: Language) -> tuple[pl.Series, list[str]]:
    """`word`, `name` or `number` for each word of the stream, and a note where names cannot be told."""
    words = pl.Series(stream.words, dtype=pl.String)
    capital = (np.asarray(stream.capitalised) >= MOSTLY) | words.str.contains(r"^\p{Lu}").to_numpy()
    cause = None
    if language.capitalises_nouns:
        cause = f"{language.name} capitalises every noun"
    elif stream.counts[words.str.contains(r"\p{Lo}").to_numpy()].sum() > stream.counts.sum() / 2:
        cause = "the script has no capitals"
    elif not capital.any():
        cause = "no word is usually written with a capital"
    elif stream.counts[capital].sum() > stream.counts.sum() / 2:
        cause = "most of the text is in capitals"

    word, capitalised = pl.col("word"), pl.col("capitalised")
    number = word.str.contains(FIGURES) | (
        capitalised & word.str.contains(ROMAN) & (word.str.len_chars() > 1)
    )
    if language.spelt_numbers:
        number |= word.str.contains(f"^({language.spelt_numbers})$")
    # English "I" and initials have a capital too.
    name = capitalised & ~word.str.contains(r"^.(\W|$)") & pl.lit(cause is None)
    kind = pl.when(number).then(pl.lit("number")).when(name).then(pl.lit("name")).otherwise(pl.lit("word"))
    kinds = pl.DataFrame({"word": words, "capitalised": capital}).select(kind=kind).to_series()
    return kinds, [f"Names are listed among ordinary words, because {cause}."] if cause else []
