"""What a title page tells: the year of printing, and whether the book is a translation."""

import re
from functools import lru_cache

from wordtide.languages import Language
from wordtide.read.dates import parse_date, plain, single_spaced

COVER_LINES = 100
MAX_GAP = 150
"""Characters between the place and the year."""
EARLIEST, LATEST = 1450, 2099

_YEAR = re.compile(
    r"(?:^|(?<=[\s,.:(\[—–]))(1 ?[4-9] ?\d ?\d|2 ?0 ?\d ?\d|m\.? ?[dc][.cdlxvi ]{2,20})[^\w)]*$"
)
_NOT_PRINTING = re.compile(
    r"\b(born|died|birth|releas|e-?book|e-?text|gutenberg|digiti|founded|established|γενν|πεθαν|απεθαν|ιδρυ"
    r"|fodd|grundad|geboren|gestorben|gegrundet)"
)
# Before a year: a day and month, a life's first year, or a word that makes it part of a title or sentence.
_NOT_IMPRINT = re.compile(
    r"(\d{3} ?[-–—/]|\d[./-]|\b\d\d?\w{0,2}\.? (?!οδ)[^\W\d]{3,}\.?,?(?<!street)|[a-z]{3} \d\d?\w{0,2},"
    r"|\b(in|of|since|until|to|and|το|του|στα|απο|και|i|im|von|seit|τ\.?κ\.?|box|tel\.?))\W?\s*$"
)
_TRANSLATED = re.compile(
    r"\b(μεταφρασ(η|ις|εις|θ|μεν|τη|τρια|ασ)|μεταφρ\.|μτφρ?\b|translated (by|from)|translator:"
    r"|of?versatt(ning)? (av|af|fran)|ubersetzt von|ubersetzung von)"
)


def cover_year(text: str, language: Language) -> int | None:
    """The year that follows a place of printing in the first 100 lines, if they read like a title page."""
    lines = _cover(text)
    if not language.imprint_places or not any(_YEAR.search(line[-30:].lower()) for line in lines):
        return None
    folded = [plain(line) for line in lines]
    places, twins = _places(language.imprint_places), dict(zip(*language.latin_twins, strict=True))
    for start, line in enumerate(lines):
        place = places.search(plain(line.translate(str.maketrans(twins))) if twins else folded[start])
        if not place or _is_prose(lines[start]) or (_lower_words(lines[start]) and place.start() > 12):
            continue
        for end in range(start, len(lines)):
            imprint = " ".join(folded[start : end + 1])
            if len(imprint) - place.end() > MAX_GAP + 6 or _NOT_PRINTING.search(imprint):
                break
            if (found := _YEAR.search(folded[end])) and not _NOT_IMPRINT.search(folded[end][: found.start()]):
                years = parse_date(found[1].replace(" ", ""))
                if (
                    years
                    and EARLIEST <= years.first <= LATEST
                    and not _is_prose(" ".join(lines[start : end + 1]))
                ):
                    return years.first
            if re.search(r"\b(1[4-9]|20)\d\d\b", folded[end]):
                break
    return None


def is_translation(text: str) -> bool:
    """Whether the title page names a translation or a translator."""
    return bool(_TRANSLATED.search(plain(" ".join(line for line in _cover(text) if len(line) < 60))))


def _cover(text: str) -> list[str]:
    return _lines(text[:20_000])


@lru_cache(1)
def _lines(head: str) -> list[str]:
    lines = head.splitlines()[:COVER_LINES]
    # Tidying a whole article that stands on one line would cost more than all the rest.
    return [single_spaced(line) if len(line) < 1000 else line.strip() for line in lines if line.strip()]


@lru_cache
def _places(places: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(' ?'.join(map(re.escape, plain(place))) for place in places)})\b")


def _lower_words(line: str) -> int:
    return sum(word.islower() for word in re.findall(r"[^\W\d]{2,}", line))


def _is_prose(line: str) -> bool:
    return 2 * _lower_words(line) > len(re.findall(r"[^\W\d]{2,}", line))
