"""Dates as people write them, reduced to a range of years."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from wordtide.read.calendars import as_gregorian

EARLIEST, LATEST = -3500, 2099


@dataclass(frozen=True)
class Years:
    """Both ends are included. Years before Christ are negative: -1 is 1 BC, and there is no year 0."""

    first: int
    last: int


BC = (
    r"(?:b\.? ?c\.?(?: ?e\.?)?|π\.? ?χ\.?|f\.? ?kr\.?|v\.? ?chr\.?|a\.? ?c(?:hr)?\.?(?: ?n\.?)?"
    r"|av(?:\.|ant)? ?j\.?[- ]?c\.?|a(?:\.|ntes)? ?de c(?:risto)?\.?|avanti cristo|(?:r\. ?)?p\.? ?n\.? ?e\.?"
    r"|(?:(?:гг?\.?|год\w?) ?)?до (?:н\.? ?э\.?|нашеи эры|р\.? ?х\.?))(?![^\W\d])"
)
_AD = r"(?:a\.? ?d\.?|c\.? ?e\.?|μ\.? ?χ\.?|e\.? ?kr\.?|n\.? ?chr\.?|p\.? ?c(?:hr)?\.?(?: ?n\.?)?)(?![^\W\d])"
# These only follow their year: in "Washington, D.C. 12 March" the same letters are no era.
_AD_AFTER = r"(?:apr?(?:\.|es)? ?j\.?[- ]?c|d\.? ?(?:de )?c|(?:гг?\.? ?)?н\.? ?э|(?:r\. ?)?n\. ?e)\b"
TO = r" ?(?:[-–/]|\.\.|to|and|or|till|bis|εως) ?"
_ABOUT = r"(?:c|ca|circa|about|around|approx|um|omkring|περ|περιπου|anno|between|from)\b\.?"
_MONTH = (
    r"(?:[ij]an|feb|ma[ryij]|apr|[ij]u[nl]|aug|sep|o[ck]t|nov|de[cz]"
    r"|ιαν|φεβ|μα[ρι]|απρ|ιου|αυγ|σεπ|οκτ|νοε|δεκ)[^\W\d]*"
)
_CENTURY = (
    r"(?<![^\W\d])(?:centur(?:y|ies)|cent|jahrhunderts?|jhd?t?|αιων\w*|αι|saec\w*|arhundradet"
    r"|siecles?|siglos?|seculos?|secol[oi]|eeuw|wiek\w*|век\w*)\b|世[纪紀]"
    r"|(?<=st|nd|rd|th) ?c\b|\b(?:ss?|sec)\. ?[ivx]+\b|[ivxх\d](?:e|eme|er)? (?:s|sec|w|вв?)\b\.?(?! ?[^\W\dд])"
)
_PART_OF_CENTURY = (
    r"\w+ (?:half|quarter|third)|\b(?:\d\S{0,3}|ii?) (?:halfte|moitie|quart|tiers|mitad|cuarto|tercio|meta|helft"
    r"|po[lł]|пол|четв|треть)|(?<=[ivx]) i(?= [ivx])"
)
_DECADE_BEFORE = r"\b(?:annees|anos|anni|jaren|lata|decada del?) $"
_DECADE_AFTER = r"['’]?(?:ie)?s\b|-?er\b|[- ]?tal|-?(?:ы?[ех]|ые)\b| ?年代"
_OPEN_ENDED = (
    r"[<>]|\b(?:before|after|pre|post|ante|fore|efter|vor|nach|πριν|μετα)\b"
    # Further on, these words may be part of an era or a range.
    r"|^\W*(?:pas |no |non |nie |не )?(?:avant|apres|antes|despues|depois|prima del|dopo|voor|na|przed|po|до|после"
    r"|ранее|позднее)\b"
)
_MONTH_AND_DAY = r"(?:0[0-9]|1[0-2])(?:[0-2][0-9]|3[01])"
CLOCK = r"[tT ]\d\d?:\d\d[\d:.,]* ?(?i:[ap]\.?m\b\.?)? ?(?i:z\b|(?:utc|gmt)? ?[+-](?:\d\d:?\d\d|\d\d$))?"
_TIME = rf"{CLOCK}|(?<=\d{{4}}-\d\d-\d\d)[t ]\d{{4}}(?:\d\d)?z?$"
_LONGEST = 200
_ISO = re.compile(r"([12][0-9]{3})(?:-[01][0-9]-[0-3][0-9](?:[T ][0-9:.+Z-]+)?)?")
_CORRECTION = r"\b(?:i\. ?e\b|recte\b|vielmehr\b)"
_EDITION = (
    r"\b(?:re-?(?:pr|iss|ed|imp|pub)|rpt|rev\b|revised|edn?\b|edition|facs|digiti|orig|first (?:pub|print)|written"
    r"|transl|nachdr|neudr|aufl|omtr|nytr|uppl|ανατυπ|επανεκδ|переизд)"
)
_OLD_STYLE = re.compile(r"(\b(?:jan|feb|mar)[a-z]*\.?(?: \d\d?[a-z]{0,2})?,? )(1[5-7]\d\d)/(\d{1,4})\b")
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_ORDINAL_VALUES = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}


def plain(text: str) -> str:
    """Lower case, without accents, with single spaces."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text))
    return single_spaced(text.lower())


def single_spaced(text: str) -> str:
    # Most text is so already, which is far quicker to tell. Of all blanks only the space is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def parse_date(value: object) -> Years | None:
    """The years that a date covers, or None if it is empty, open-ended or not understood."""
    return _parse_written(str(value)[: _LONGEST + 1])


@lru_cache(maxsize=1 << 14)
def _parse_written(written: str) -> Years | None:
    if (iso := _ISO.fullmatch(written)) and int(iso[1]) <= LATEST:
        return Years(int(iso[1]), int(iso[1]))
    return years_of(date_text(written))


def date_text(value: object) -> str:
    """The part of a date that says when the text was written, in plain letters and the Gregorian calendar."""
    if len(text := str(value)) > _LONGEST:
        return ""
    text = re.sub("[−‐‑]", "-", plain(text)).replace("—", "–")
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
        text = re.sub(r"(?:公元|[紀纪]元)前 ?(\d+) ?(?:年|(世[纪紀]))", r"\1\2 bc ", text)
    if re.search(_OPEN_ENDED, text):
        return ""
    text = re.sub(rf"{_TIME}|{COUNTER.removeprefix('(?i)')}", " ", text)
    text = re.sub(rf"(?<=\d)({_MONTH})(?=\d)", r" \1 ", text)  # Stata and SAS write 02mar1854.
    text = re.sub(r"(?<=\d)\[(\d{1,3})\]|\[(\d{1,3})\](?=\d)", r"\1\2", text)
    text = _OLD_STYLE.sub(_new_style, re.sub(r"(\d{4})–(\d\d)–(\d\d)", r"\1-\2-\3", text))
    text = _own_statement("".join(map(as_gregorian, re.split(f"(?={_EDITION})", text))))
    return " ".join(re.sub(rf"[\[\]()~≈]|^\W*{_ABOUT}|^ca?(?=\d)", " ", text).split())


def _new_style(found: re.Match[str]) -> str:
    """Where the year began on 25 March, 12 February 1731/2 is in 1732."""
    following = str(int(found[2]) + 1)
    return found[1] + following if following.endswith(found[3]) else found[0]


def _own_statement(text: str) -> str:
    """Of several dates that form no range: a cataloguer's correction, or else the earliest."""
    if re.search(rf"[\d\])?]{TO}[\[(]|[\])]{TO}\d", text):
        return text
    pieces = re.split(rf"(?=[\[(]|{_CORRECTION}|{_EDITION})|(?<=[\])])", text)
    dated = {
        piece: years.first
        for piece in pieces
        if len(pieces) > 1
        and re.search(rf"\d{{4}}|\d ?{BC}", piece)
        and (years := years_of(piece.strip("[]() ")))
    }
    if len(dated) < 2:
        return text
    corrections = [piece for piece in dated if re.match(rf"\[|{_CORRECTION}", piece)]
    if corrections and not re.search(_EDITION, text):
        return corrections[-1]
    return min(dated, key=lambda piece: dated[piece])


def years_of(text: str) -> Years | None:
    """The years in what `date_text` gives."""
    for rule in (_number, _centuries, _with_era, _in_full, _early, _roman_year):
        if (years := rule(text)) is not None:
            known = years and all(year and EARLIEST <= year <= LATEST for year in years)
            return Years(min(years), max(years)) if known else None
    return None


def _number(text: str) -> list[int] | None:
    """What programs write: 1912.0, -450, 1,912, 18540302, -0044-03-15, -450--388."""
    text = re.sub(r"^([12])[,. ](\d{3})(?:[.,]0+)?$", r"\1\2", text)
    text = text if re.fullmatch(r"(1[4-9]|20)\d\?", text) else text.rstrip("?")  # 188? is a decade.
    if found := (
        re.fullmatch(r"([+-]?\d{1,4})(?:[.,]0+|\.)?", text)
        or re.fullmatch(rf"(\d{{4}}){_MONTH_AND_DAY}(?:t?\d{{4}}(?:\d\d)?z?|\.0)?", text)
        or re.fullmatch(r"([+-]?\d{4})[-/.]\d\d?[-/.]\d\d?", text)
        or re.fullmatch(rf"(\d{{4}}){_MONTH_AND_DAY}{TO}(\d{{4}}){_MONTH_AND_DAY}", text)
        or re.fullmatch(r"(-\d{4})-\d\d", text)
        or re.fullmatch(r"(-\d{4})(?:-\d\d){0,2}(?: to |/)(-?\d{4})(?:-\d\d){0,2}", text)
        or re.fullmatch(rf"(-\d{{1,4}}){TO}([+-]?\d{{1,4}})", text)
    ):
        return [int(year) for year in found.groups()]
    return None


def _centuries(text: str) -> list[int] | None:
    """The 19th century is 1800-1899, so that it fits the period that people type."""
    if not re.search(_CENTURY, text) or re.search(r"\d{3}", text):
        return None
    text = re.sub(_PART_OF_CENTURY, "", text)
    # Russians often type Roman numerals with their own letter х.
    text = re.sub(r"(?<!\d-)\b[ivxх]+\b", lambda numeral: numeral[0].replace("х", "x"), text)
    text = re.sub(r"\b([ivx]+)(?:e|eme|er|o)\b", r"\1", text)
    if re.search(r"\b[ivx]{2,}\b", text):
        text = re.sub(r"\d", "", text)  # Beside such a numeral, a figure names a part of the century.
    years: list[int] = []
    for found in re.finditer(r"\d+|twenty-first|[a-z]+", text):
        word = found[0]
        number = int(word) if word.isdigit() else _ORDINAL_VALUES.get(word)
        if re.fullmatch("[ivx]+", word) and not re.match(BC, text[found.start() :]):
            number = _roman(word)
        if number and re.search(rf"\b{BC}", text[found.end() :]):
            years += [-100 * number, -100 * number + 99]
        elif number:
            years += [max(1, 100 * number - 100), 100 * number - 1]
    return years


def _with_era(text: str) -> list[int] | None:
    """44 BC, AD 14, 200-100 BC, 27 BC - AD 14, 40s BC."""
    text = text.replace("?", "")
    years: list[int] = []
    number = r"(?<!\d)(\d{1,4})(s?)"
    for era, sign in ((BC, -1), (_AD, 1), (_AD_AFTER, 1)):
        for start, _, end, decade in re.findall(rf"(?:{number}{TO})?{number} ?{era}", text):
            years += [sign * int(year) for year in (start, end) if year]
            years += [sign * (int(end) + 9)] if decade else []
    for found in re.findall(rf"\b{_AD} ?(\d{{1,4}})(?:{TO}(\d{{1,4}}))?(?!\d)", text):
        years += [int(year) for year in found if year]
    if not years:
        return None
    if len(years) == 2 and years[0] >= 100 > years[1] > 0:
        return [years[0], _completed(years[0], years[1])]
    return years + [int(year) for year in re.findall(rf"{BC}{TO}(\d{{1,4}})$", text)]


def _in_full(text: str) -> list[int] | None:
    """Four-figure years among any words, with decades, shortened ranges and unknown last figures."""
    if found := re.fullmatch(r"(1\d|20)(\d?)[-–?xu_.*]{1,2}\??", text):
        known = found[1] + found[2]
        return [int(known.ljust(4, "0")), int(known.ljust(4, "9"))]
    years: list[int] = []
    for found in re.finditer(r"(?<![0-9a-zα-ωа-я])(\d{4})(?!\d)", text):
        year, rest = int(found[1]), text[found.end() :]
        years.append(year)
        if year % 100 == 0 and re.match("[- ]?tal", rest):
            years.append(year + 99)
        elif year % 10 == 0 and _is_decade(text[: found.start()], rest):
            years.append(year + 9)
        elif short := re.match(r" ?([-–/]) ?(\d\d?)(?![\d/.-])", rest):
            end = _completed(year, int(short[2])) if len(short[2]) == 2 else year // 10 * 10 + int(short[2])
            is_month = 1 <= int(short[2]) <= 12 and (short[1] == "-" or (short[1] == "/" and end != year + 1))
            years += [end] if not is_month and year < end < year + 60 else []
    return years or None


def _is_decade(before: str, after: str) -> bool:
    """By the words on either side of a round year."""
    if re.match(_DECADE_AFTER, after) or "δεκαετ" in before + after:
        return True
    return bool(re.search(_DECADE_BEFORE, before)) and not re.match(rf"{TO}\d", after)


def _early(text: str) -> list[int] | None:
    """Years of three figures, which count only where nothing else is said: 354-430, 25 December 800."""
    found = re.fullmatch(rf"(\d{{3}})\??{TO}(\d{{3}})\??", text) or re.fullmatch(
        rf"(?:(?:\d\d?\.? )?{_MONTH}\.?(?: \d\d?)?,? |\d\d?[./]\d\d?[./])(\d{{3}})", text
    )
    return [int(year) for year in found.groups()] if found else None


def _roman_year(text: str) -> list[int] | None:
    letters = re.sub("[. ]", "", text)
    is_year = len(letters) > 2 and re.fullmatch(
        "m(cm|m|cd|d?cccc|dc{0,3})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})", letters
    )
    return [_roman(letters)] if is_year else None


def _roman(letters: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in letters]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def _completed(year: int, last_two: int) -> int:
    return year + (last_two - year) % 100


# These patterns also run in Polars, which has no look-around. Groups: what precedes the date; the date.
_YEAR = "(?:1[0-9]{3}|20[0-9]{2})"
COUNTER = (
    r"(?i)(^|[\W_])(?:pg|pp?|page|img|image|dsc|scan|no|nr|id|ms|isbn|ebook|openbook)[\W_]{1,2}"
    r"[0-9]+"
)
NAME_PATTERNS = (
    r"(?i)^(|.*?[_ ])([-+]0?[0-9]{3})(?:$|[\W_])",
    r"(?i)^(|.*?[\W_])((?:[0-9]{1,4}-)?[0-9]{1,4} ?BCE?|[0-9]{1,4} ?AD|AD ?[0-9]{1,4}"
    r"|[0-9]{1,2}(?:st|nd|rd|th)[-_ ]century(?:[-_ ]BCE?)?)(?:$|[\W_])",
    rf"(?i)^(|.*?[\W_])({_YEAR}(?:{_MONTH_AND_DAY}(?:T?[0-9]{{6}})?|[-–_]{_YEAR}|s|er|-?talet|-?tal)?)"
    r"[a-d]?(?:$|[\W_])",
    r"^(.*?_)(0[0-9]{3})(?:\.0)?_",
)


def date_in_name(name: str) -> Years | None:
    """The first date that stands on its own in a file or folder name. Catalogue numbers are not dates."""
    name = re.sub(COUNTER, "_", name)
    found = next(filter(None, (re.match(pattern, name) for pattern in NAME_PATTERNS)), None)
    return parse_name_part(found[2]) if found else None


def parse_name_part(part: str) -> Years | None:
    """The date that one of NAME_PATTERNS picked out."""
    if re.fullmatch(r"\d{4}\D\d{4}", part):
        return parse_date(part if part[:4] < part[5:] else part[:4])
    return parse_date(part.replace("_", " "))
