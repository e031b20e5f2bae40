"""The default verdict. A text is used unless there is strong evidence against it."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from wordtide.clean.sample import Sample
from wordtide.clean.speller import JUNK, Kind
from wordtide.languages import language_for
from wordtide.languages.detect import detect_language

Verdict = Literal["sound", "no-content", "garbled", "other-language"]

MIN_WORDS = 60
"""A sample with fewer words says too little to reject a text."""
MAX_BROKEN = 0.15
MAX_JUNK = 0.05
"""Control characters and stray symbols inside words come from a font, not from spelling or OCR."""
MAX_FOREIGN = 0.7
_UNMAPPED = re.compile(r"[\x01-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LETTERS = re.compile(r"[^\W\d_]+")
_TIDY = re.compile(r"""[("'«“]?(?:[^\W\d]?[^\WA-Z]*(?:['’-][^\WA-Z]+)*|[A-Z_]+\d*)[.,;:!?)"'»”]*""")


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str | None = None
    register: str | None = None
    known_words: float | None = None


def judge(text: str, sample: Sample | None) -> Judgement:
    """Judge a text by its sample, which a short text does not have."""
    if reason := _lacks_content(text):
        return Judgement("no-content", reason)
    if sample and (reason := _unmapped(sample.text)):
        return Judgement("garbled", reason)
    if sample is None or len(sample.words) < MIN_WORDS:
        return Judgement("sound")
    known = sample.share(Kind.KNOWN) if sample.speller.words else None
    if reason := _other_language(sample):
        return Judgement("other-language", reason, known_words=known)
    if reason := _damage(sample):
        return Judgement("garbled", reason, known_words=known)
    return Judgement("sound", register="older" if sample.is_older else None, known_words=known)


def _lacks_content(text: str) -> str | None:
    if not any(map(str.isalnum, text)):
        return "it has no words"
    pages = text.count("\f") or text.count("\n\n\n\n")
    if pages < 5 or len(text) > 400 * pages or len(text.split()) > 15 * pages:
        return None
    distinct = len(set(_LETTERS.findall(text)))
    if distinct < min(pages, 100):
        return f"{pages:,} pages hold only {distinct} different words, as in a scan without a text layer"
    return None


def _unmapped(text: str) -> str | None:
    """A font with no map to letters gives control codes, or pdfminer's "(cid:7)", and often no spaces."""
    codes = len(_UNMAPPED.findall(text)) + text.count("(cid:")
    if codes > max(len(text) / 12, 30):
        return f"{codes:,} of {len(text):,} sampled characters are a font's codes and not letters"
    return None


def _tidy_share(sample: Sample) -> float:
    """The share of tokens that are shaped like words or codes. A bad font leaves a mess."""
    tokens = sample.text.split()
    return sum(len(token) < 60 and bool(_TIDY.fullmatch(token)) for token in tokens) / len(tokens)


def _is_invented(sample: Sample) -> bool:
    return sample.text.isascii() and _tidy_share(sample) > 0.9


def _other_language(sample: Sample) -> str | None:
    speller = sample.speller
    known, foreign = sample.share(Kind.KNOWN), sample.share(Kind.FOREIGN)
    # A bilingual edition is kept. Words in another script are sure to be foreign, so fewer need be known.
    if not speller.words or known >= (0.5 if foreign < 0.3 else 1 - MAX_FOREIGN):
        return None
    evidence = f"{known:.0%} of sampled words are {speller.language.name}"
    # The detector names a language for any text at all, so that language's function words must be there.
    other = language_for(detect_language(sample.text))
    words = [word.lower() for word in sample.words if len(word) > 1]
    theirs = list(filter(other.stop_words().__contains__, words))
    ours = sum(map(speller.stop_words.__contains__, words))
    if (
        len(set(theirs)) >= 8
        and len(theirs) > max(0.15 * len(words), 1.5 * ours)
        and _tidy_share(sample) > 0.6
    ):
        return f"it reads as another language ({other.name}), and {evidence}"
    if foreign > MAX_FOREIGN and _tidy_share(sample) > 0.6 and not _is_invented(sample):
        return f"it is mostly in another script, and {evidence}"
    return None


def _damage(sample: Sample) -> str | None:
    broken, foreign = sample.share(Kind.BROKEN), sample.share(Kind.FOREIGN)
    with_junk = sum(len(word) > 1 and bool(JUNK.search(word)) for word in sample.broken) / len(sample.words)
    if foreign > MAX_FOREIGN and not _is_invented(sample):
        return f"{foreign:.0%} of sampled words are a jumble in another script"
    if (broken > MAX_BROKEN or with_junk > MAX_JUNK) and not _is_invented(sample):
        examples = ", ".join(repr(word[:20]) for word, _ in Counter(sample.broken).most_common(3))
        return f"{broken:.0%} of sampled words are damaged, such as {examples}"
    return None
