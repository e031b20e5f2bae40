"""Which language a text is in."""

from functools import cache
from typing import Any

UNDETERMINED = "und"
_NO_LANGUAGE = "zxx"
_VARIETIES = {"grc": "el", "hbo": "he", "pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}
"""What the identifier calls a language's older or informal writing."""


def spread_sample(text: str, windows: int, width: int) -> list[str]:
    """Evenly spaced stretches that begin and end between words, or the whole of a short text."""
    if len(text) <= windows * width:
        return [text]
    step = len(text) // windows
    starts = range((step - width) // 2, step * windows, step)
    stretches = [text[start : start + width] for start in starts]
    return [stretch.partition(" ")[2].rpartition(" ")[0] or stretch for stretch in stretches]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # It would widen the same weights again for each text, in half of its time.
    identifier.nb_ptc = identifier.nb_ptc.astype("float32")
    return identifier


def language_scores(text: str) -> dict[str, float]:
    """How well the text fits each language that the identifier knows, in log odds for each byte."""
    size = max(len(text.encode(errors="replace")), 1)
    # The best comes first, and so has the last word among a language's varieties.
    ranked = reversed(_identifier().rank(text.lower()))
    return {_VARIETIES.get(code, code): score / size for code, score in ranked if code != _NO_LANGUAGE}


def detect_language(text: str) -> str:
    """Give an ISO 639 code, or "und" for a text without letters. Every form of Greek is "el"."""
    sample = " ".join(spread_sample(text, 20, 500))
    if not any(map(str.isalpha, sample)):
        return UNDETERMINED
    scores = language_scores(sample)
    return max(scores, key=scores.__getitem__)
