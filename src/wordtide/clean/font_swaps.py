"""Fonts whose letters come out as other letters. A book may mix several such fonts with sound ones."""

import operator
import re
from collections import Counter
from itertools import compress, islice, repeat

import numpy as np

from wordtide.clean.decipher import Decoder, learn_capitals, learn_small_letters, refine
from wordtide.clean.sample import Sample
from wordtide.clean.speller import WORD, Kind, Speller, code_points
from wordtide.languages.detect import spread_sample

Lines = list[list[str]]

SUSPECT, WIDESPREAD = 0.03, 0.25
"""Shares of a sample's different words that are damaged: a swap may be looked for, and always is."""
SURPLUS = 5
"""Standard errors by which a symbol must be commoner in damaged words than in the others."""
MIN_WORDS, FEW_WORDS, MAX_WORDS, PROBE = 40, 400, 900, 150
MIN_KNOWN, MIN_GAIN = 0.25, 0.15
"""The share of damaged lines' different words that must be known once decoded, and its rise."""
MAX_FONTS = 3
NO_LETTER = frozenset("\ufffd`~{\\")


def mend_font_swap(text: str, sample: Sample) -> tuple[str, int]:
    """Decode the lines that are set in a swapping font, and count the words that changed."""
    speller = sample.speller
    if sample.distinct < MIN_WORDS or not speller.words:
        return text, 0
    # In general, a few letters that stand for others are an old spelling, as ѣ is for е.
    few_letters = speller.language.has_bad_fonts
    if not few_letters and sample.most_broken < WIDESPREAD * sample.distinct:
        return text, 0
    broken = {word for word in sample.broken if len(word) > 2}
    is_suspect = len(broken) >= WIDESPREAD * sample.distinct or (
        few_letters and _suggests_swap(broken, set(sample.words))
    )
    if not few_letters and (not is_suspect or sample.other_language):
        return text, 0
    fonts = _learn_fonts(text, speller) if is_suspect else []
    if few_letters and not fonts and _lacks_common_words(sample):
        fonts = _learn_small_swap(text, speller)
    if few_letters and not fonts and _has_wrong_capitals(sample):
        fonts = [Decoder({}, speller)]
    if fonts:
        words = _telling_words("\n".join(spread_sample(text, 60, 1_000)), speller)
        capitalised = list(dict.fromkeys(word for word in words if not word[0].islower()))[:MAX_WORDS]
        fonts = [learn_capitals(font, capitalised) for font in fonts]
    fonts = [font for font in fonts if font.changing]
    return _decode_lines(text, fonts) if fonts else (text, 0)


def _suggests_swap(broken: set[str], distinct: set[str]) -> bool:
    """A small swap damages words by the same symbols. OCR noise does not, and is far commoner."""
    if len(broken) < max(8, SUSPECT * len(distinct)):
        return False
    ours, theirs = (code_points("".join(words).lower()) for words in (broken, distinct - broken))
    damaged, ratio = np.bincount(ours), len(ours) / len(theirs)
    symbols = np.flatnonzero(damaged)
    expected = ratio * (np.bincount(theirs, minlength=len(damaged))[symbols] + 1)
    return bool((damaged[symbols] - expected > SURPLUS * np.sqrt(expected * (1 + ratio) + 2)).any())


def _lacks_common_words(sample: Sample) -> bool:
    """A swap of like letters leaves words plausible. Unlike old spelling, it spoils the commonest ones."""
    if sample.share(Kind.PLAUSIBLE) + sample.share(Kind.BROKEN) < 0.15 or sample.is_older:
        return False
    small = Counter(filter(str.islower, sample.words)).most_common()
    commonest = islice(((word, count) for word, count in small if len(word) > 1), 12)
    unknown = sum(
        sample.speller[word] in (Kind.PLAUSIBLE, Kind.BROKEN) for word, count in commonest if count > 1
    )
    return unknown >= 3


def _learn_small_swap(text: str, speller: Speller) -> list[Decoder]:
    words = _telling_words("\n".join(spread_sample(text, 60, 300)), speller)
    small = [word for word in words if len(word) > 2 and word.islower() and speller[word] != Kind.FOREIGN]
    font = _learn_font(_distinct([small]), speller)
    return [] if font is None else [font]


def _has_wrong_capitals(sample: Sample) -> bool:
    """Whether several unknown words are common ones but for their capital."""
    endings = sample.speller.common_endings
    return len({word for word in sample.unlisted if word[1:] in endings and not word[0].islower()}) >= 3


def _telling_words(text: str, speller: Speller) -> list[str]:
    """Words to learn from. The list lacks older accents, and some signs stand for no one letter."""
    older = speller.older_letters
    return [word for word in WORD.findall(text) if NO_LETTER.isdisjoint(word) and older.isdisjoint(word)]


def _is_damaged(words: list[str], speller: Speller) -> bool:
    return 5 * list(map(speller.__getitem__, words)).count(Kind.BROKEN) >= max(len(words), 1)


def _damaged_lines(text: str, speller: Speller) -> Lines:
    """The uncapitalised words of damaged lines from all over the book."""
    lines, total = [], 0
    passages = spread_sample(text, 120, 240)
    for line in "\n".join(passage for start in range(4) for passage in passages[start::4]).split("\n"):
        words = [word for word in _telling_words(line, speller) if len(word) > 2 and word[0].islower()]
        if _is_damaged(words, speller):
            lines.append([word for word in words if speller[word] != Kind.FOREIGN])
            total += len(words)
            if total > 2 * MAX_WORDS:
                break
    return lines


def _distinct(lines: Lines) -> list[str]:
    return list(dict.fromkeys(word for line in lines for word in line))[:MAX_WORDS]


def _learn_fonts(text: str, speller: Speller) -> list[Decoder]:
    """Learn one font from the damaged lines, then the next from those that it leaves damaged."""
    lines = _damaged_lines(text, speller)
    fonts: list[Decoder] = []
    while len(fonts) < MAX_FONTS and (font := _learn_font(_distinct(lines), speller)) is not None:
        mended: Lines = []
        left: Lines = []
        for line in lines:
            (left if _is_damaged([font[word] for word in line], speller) else mended).append(line)
        if 2 * len(mended) < len(left):
            break
        fonts.append(refine(font, _distinct(mended)) if 5 * len(left) > len(mended) else font)
        lines = left
    return fonts


def _learn_font(words: list[str], speller: Speller) -> Decoder | None:
    # Short words can be made to spell something under almost any table.
    long = [word for word in words if len(word) > 4]
    if len(long) < MIN_WORDS:
        return None
    probe = long[:: 1 + len(long) // PROBE]

    def known(font: Decoder) -> float:
        return sum(speller.lists(font[word]) for word in probe) / len(probe)

    unchanged = Decoder({}, speller)
    # Old spelling is no swap, however regular it is.
    spellings = ([word, *speller.language.respellings(word)] for word in probe)
    before = sum(any(map(speller.lists, each)) for each in spellings) / len(probe)
    font = learn_small_letters(words, speller)
    if len(words) < FEW_WORDS and before > 0.05:
        # Few words say little about runs of letters, but a small swap can be found by starting from none.
        font = max(font, refine(unchanged, words), key=known)
    if known(font) < before + 0.05:
        return None
    for turn in range(6):
        font, earlier = refine(font, words), font
        if turn and known(font) < known(earlier) + 0.01:
            break
    # A true reading keeps different words apart. A false one forces many into the same few listed words.
    faithful = len(set(map(font.__getitem__, long))) >= 0.95 * len(long)
    is_better = known(font) >= max(MIN_KNOWN, before + MIN_GAIN)
    return font if faithful and is_better and not _only_respells(font) else None


def _only_respells(font: Decoder) -> bool:
    """Whether a writer could have spelt so: with one letter for two that sound alike, or a few of their own."""
    displaced = sum(seen not in letters for seen, letters in font.table.items())
    return displaced < (1 if font.speller.language.has_bad_fonts else len(font.speller.alphabet) / 2)


def _gains(font: Decoder, words: set[str]) -> dict[str, int]:
    """For each word, 1 where only its reading is known and -1 where only the word itself is."""
    lists, other_script = font.speller.lists, bool(font.speller.language.letters)
    lone = font.speller.language.one_letter_words
    gains = dict.fromkeys(words, 0)
    for word in words:
        if font.changing.isdisjoint(word) or (other_script and len(word) > 1 and word.isascii()):
            font[word] = word
        elif len(word) == 1:
            # The list has every letter, but few of them are words.
            gains[word] = (font[word] in lone) - (word in lone)
        else:
            gains[word] = gain = lists(font[word]) - lists(word)
            if gain < 0 and len(word) > 3:
                # A long word that is right as it stands is in another font, such as the italic.
                font[word] = word
    return gains


def _decode_lines(text: str, fonts: list[Decoder]) -> tuple[str, int]:
    """Read each line in the font that gains most known words. One that tells nothing follows the last."""
    lines = text.split("\n")
    symbols = re.escape("".join(sorted({symbol for font in fonts for symbol in font.changing})))
    touched = list(compress(range(len(lines)), map(re.compile(f"[{symbols}]").search, lines)))
    pieces = WORD.split("\n".join(map(lines.__getitem__, touched)))
    words = pieces[1::2]
    line_of = np.cumsum(list(map(str.count, pieces[:-1:2], repeat("\n"))), dtype=np.intp)
    # The first row of scores is for leaving a line as it is.
    scores = np.zeros((1 + len(fonts), len(touched)))
    for row, font in enumerate(fonts, 1):
        gains = list(map(_gains(font, set(words)).__getitem__, words))
        scores[row] = np.bincount(line_of, gains, len(touched))
    last_telling = np.maximum.accumulate(np.arange(len(touched)) * (scores[1:].max(0) != 0))
    readers: list[dict[str, str]] = [{}, *fonts]
    chosen = map(readers.__getitem__, scores.argmax(0)[last_telling][line_of].tolist())
    pieces[1::2] = decoded = list(map(dict.get, chosen, words, words))
    for row, line in zip(touched, "".join(pieces).split("\n"), strict=False):
        lines[row] = line
    return "\n".join(lines), sum(map(operator.ne, words, decoded))
