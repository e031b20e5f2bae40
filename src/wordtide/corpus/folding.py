"""From written forms to words, so that habits of typing and printing do not split one word in two."""

import polars as pl

from wordtide.languages import Language

APOSTROPHES = "'’ʼ᾽᾿`´"
# Soft hyphens, joiners and marks of direction sit inside words without being seen.
INVISIBLE = r"\u00ad\u200d-\u200f\u2060\ufeff"
_SELECTORS = r"\ufe00-\ufe0f\U000e0100-\U000e01ef\p{Emoji_Modifier}"
_HEBREW_POINTS = r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
_TATWEEL_AND_ARABIC_POINTS = r"\u0640\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed"
# Other shapes of ordinary letters: long s, ligatures, Arabic positional forms, wide, narrow and bold ones.
_SHAPES = r"[ſĲĳĿŀ\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc\uff00-\uffef\U0001d400-\U0001d7ff]"
_LETTERS = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("‐‑־", "-"),
    **{"İ": "i", "œ": "oe", "Œ": "OE"},
    # Arabic, Persian and Thai digits.
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0xE50) for digit in range(10)},
}
_MARKS = (
    (f"[{_SELECTORS}{_HEBREW_POINTS}{_TATWEEL_AND_ARABIC_POINTS}]", ""),
    # A joiner between emoji makes another emoji.
    (rf"[{INVISIBLE}]+($|\P{{Extended_Pictographic}})", "${1}"),
    (r"\u200c$", ""),
    # Stress in Cyrillic, and Fraktur's umlaut: a small e above the vowel.
    (r"([аеиоуыэюяієѣ]\u0308?)\u0301", "${1}"),
    (r"([aou])\u0364", "${1}\u0308"),
)
_UNUSUAL = (
    rf"[{''.join(_LETTERS)[1:]}{INVISIBLE}{_SELECTORS}{_HEBREW_POINTS}{_TATWEEL_AND_ARABIC_POINTS}"
    rf"\u200c\u0301\u0364]|{_SHAPES}"
)
# Latin letters in Cyrillic words, from the other keyboard or for their stress mark.
_TWINS = dict(zip("aceiopxyáéóýëABCEHIKMOPTX", "асеіорхуаеоуёАВСЕНІКМОРТХ", strict=True))
_TWIN = f"[{''.join(_TWINS)}]"
_EITHER = rf"[\p{{Cyrillic}}\p{{M}}\-{_TWIN}]*"
_MIXED = rf"^{_EITHER}(?:\p{{Cyrillic}}{_TWIN}|{_TWIN}\p{{Cyrillic}}){_EITHER}$"


def fold(forms: pl.Expr, language: Language) -> pl.Expr:
    """The word that a written form stands for."""
    for capital, small in language.lower_case:
        forms = forms.str.replace_all(capital, small, literal=True)
    # Few forms need the longer treatments. The others are null meanwhile, which costs nothing.
    cyrillic = _only(forms, _MIXED).str.replace_many(_TWINS)
    reshaped = _only(forms, _SHAPES).str.normalize("NFKC").str.replace_all(" ", "", literal=True)
    unusual = pl.coalesce(cyrillic, reshaped, _only(forms, _UNUSUAL)).str.replace_many(_LETTERS)
    unusual = unusual.str.to_lowercase().str.normalize("NFD")
    for pattern, replacement in _MARKS:
        unusual = unusual.str.replace_all(pattern, replacement)
    words = forms.str.to_lowercase()
    words = unusual.fill_null(words.str.normalize("NFD") if language.folding else words)
    for pattern, replacement in language.folding:
        words = words.str.replace_all(pattern, replacement)
    return words.str.normalize("NFC")


def fold_query(pattern: str, language: Language) -> str:
    """What a user types, wildcards and all, folded as the words that it should match are."""
    return str(pl.select(fold(pl.lit(pattern), language)).item())


def _only(forms: pl.Expr, pattern: str) -> pl.Expr:
    return pl.when(forms.str.contains(pattern)).then(forms)
