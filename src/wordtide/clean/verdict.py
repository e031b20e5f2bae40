"""The default verdict. A text is used unless there is strong evidence against it."""

import re
import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

from wordtide.clean.plain_words import count_of
from wordtide.clean.sample import Sample
from wordtide.clean.speller import JUNK, Kind, Speller

Verdict = Literal["sound", "no-content", "garbled", "other-language"]

MIN_WORDS = 60
"""A sample with fewer words says too little to reject a text."""
MAX_DAMAGED = 0.13
MAX_STRAYS = 0.05
"""Control characters and stray symbols inside words come from a font, not from spelling or OCR."""
MAX_STRANGE = 0.6
"""Old spelling, dialect and slang make many words unlike any listed one, but only a cipher makes most so."""
MAX_FOREIGN = 0.7
"""A text with a smaller share of foreign words is bilingual, and is used."""
_EMOJI = re.compile("[❤\U0001f1e6-\U0001faff]")
_UNMAPPED = re.compile(r"[\x01-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
# Not 91 to 97, which are only Windows's quotation marks and dashes read as Latin-1.
_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x90\x98-\x9f\ufffd]")
_ACCENTS_AND_EMOJI = r"\u0300-\u036f\u2600-\u27bf\ufe0f\U0001f000-\U0001faff"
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
    if sample is None or sample.size < MIN_WORDS:
        return Judgement("sound")
    known = sample.share(Kind.KNOWN) if sample.speller.words else None
    if reason := _other_language(sample):
        return Judgement("other-language", reason, known_words=known)
    if reason := _damage(sample):
        return Judgement("garbled", reason, known_words=known)
    return Judgement("sound", register="older" if sample.is_older else None, known_words=known)


def _lacks_content(text: str) -> str | None:
    if not any(map(str.isalnum, text)) and not _EMOJI.search(text):
        return "it has no words"
    pages = text.count("\f") if "\f" in text else text.count("\n\n\n\n")
    if pages < 5 or len(text) > 400 * pages or len(text.split()) > 15 * pages:
        return None
    distinct = len(set(_LETTERS.findall(text)))
    if distinct < min(pages, 100):
        return f"{pages:,} pages hold only {distinct} different words, as in a scan without a text layer"
    return None


def _unmapped(text: str) -> str | None:
    """A font with no map to letters gives control codes, or pdfminer's "(cid:7)", and often no spaces."""
    codes = count_of(_UNMAPPED, text) + text.count("(cid:")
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
    """Only the plainest cases. The rest are found passage by passage, once the text is tokenised."""
    known = sample.share(Kind.KNOWN)
    if not sample.speller.words or known >= 1 - MAX_FOREIGN or _tidy_share(sample) <= 0.6:
        return None
    evidence = f"{known:.0%} of sampled words are {sample.speller.language.name}"
    if sample.other_language:
        return f"it reads as another language ({sample.other_language.name}), and {evidence}"
    if sample.share(Kind.FOREIGN) > MAX_FOREIGN and not _is_invented(sample):
        return f"it is mostly in another script, and {evidence}"
    return None


def _damage(sample: Sample) -> str | None:
    foreign, speller = sample.share(Kind.FOREIGN), sample.speller
    if foreign > MAX_FOREIGN and not _is_invented(sample):
        return f"{foreign:.0%} of sampled words are a jumble in another script"
    is_sound = sample.fewest_broken <= MAX_STRAYS * sample.judged and not speller.language.has_bad_fonts
    if is_sound and sample.most_broken <= MAX_STRANGE * sample.judged:
        return None
    strays = JUNK if speller.language.has_bad_fonts else _CODES
    damaged = [word for word in sample.broken if strays.search(word) or _is_unspellable(word, speller)]
    with_strays = sum(len(word) > 1 and bool(strays.search(word)) for word in damaged)
    if sample.share_of(damaged) <= MAX_DAMAGED and with_strays <= MAX_STRAYS * sample.size:
        damaged = [word for word in sample.broken if not _has_other_letters(word, speller)]
        if sample.share_of(damaged) <= MAX_STRANGE:
            return None
    if _is_invented(sample):
        return None
    examples = ", ".join(repr(word[:20]) for word, _ in Counter(damaged).most_common(3))
    return f"{sample.share_of(damaged):.0%} of sampled words are damaged, such as {examples}"


def _is_unspellable(word: str, speller: Speller) -> bool:
    """Whether no writer of any period would spell so, which is known only where the language says."""
    language = speller.language
    if not language.has_bad_fonts:
        return False
    is_whole = re.fullmatch(f"[{language.letters}{_ACCENTS_AND_EMOJI}]{{2,}}", word)
    return not is_whole or bool(re.search(language.impossible, word.lower()))


def _has_other_letters(word: str, speller: Speller) -> bool:
    """Whether the word is strange only to today's alphabet, for a letter such as þ or ѣ or for a mark."""
    others = set(word.lower()).difference(speller.alphabet)
    is_mixed = 0 < len(others) < len(set(word.lower()))
    return is_mixed and all(unicodedata.category(sign)[0] in "LM" for sign in others)
