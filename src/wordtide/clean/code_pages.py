"""Text that was decoded in the wrong code page."""

import re
import unicodedata
from functools import cache
from operator import itemgetter

from wordtide.clean.sample import Sample, excerpt
from wordtide.clean.speller import Kind, Speller

# A UTF-8 lead byte and a continuation byte, as Latin-1 or Windows-1252 shows them.
_LEADS = "ÂÃÅÎÏÐÑ"
_MISREAD_UTF8 = re.compile(f"[{_LEADS}][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]")
_ASCII_LETTER = re.compile("[a-zA-Z]")
MIN_GAIN = 4


class Misreading:
    """One code page taken for another. Files mix good and bad text, so it is undone line by line."""

    def __init__(self, true: str, taken_for: str, letters: str) -> None:
        pairs = [
            [bytes([byte]).decode(page, "ignore") for page in (taken_for, true)] for byte in range(128, 256)
        ]
        table = {seen: meant for seen, meant in pairs if seen and meant and seen != meant}
        if taken_for == "mac_roman":
            # The currency sign gave way to the euro, and extractors disagree over the ohm sign.
            table |= {"¤": table["€"], "\u2126": table["\u03a9"]}
        self._table = str.maketrans(table)
        self._split = {}
        for seen in table:
            # Extractors take ligatures apart, and set an accent loose between spaces.
            parts = unicodedata.normalize("NFKC", seen)
            if parts in ("fi", "fl"):
                self._split[parts] = seen
            elif parts[0] == " ":
                self._split[parts[1:] + " "] = seen
        telling = "".join(
            s for s, meant in table.items() if meant.isalpha() and not re.match(f"[{letters}]", s)
        )
        self.sign = re.compile(f"[{re.escape(telling)}]")
        self._native = re.compile(f"[{letters}]")

    def undo(self, text: str) -> tuple[str, int]:
        lines = text.split("\n")
        mended: dict[str, str] = {}
        changed = 0

        def mend(token: str) -> str:
            if token not in mended:
                joined = self._rejoin(token)
                foreign = len(_ASCII_LETTER.findall(joined)) > len(self.sign.findall(joined))
                mended[token] = token if foreign else joined.translate(self._table)
            return mended[token]

        for row, line in enumerate(lines):
            if len(self.sign.findall(line)) > len(self._native.findall(line)):
                lines[row] = " ".join(map(mend, self._rejoin(line, ending=" ").split(" ")))
                changed += lines[row] != line
        return "\n".join(lines), changed

    def _rejoin(self, text: str, ending: str = "") -> str:
        for parts, whole in self._split.items():
            if parts.endswith(ending):
                text = text.replace(parts, whole)
        return text


_misreading = cache(Misreading)


def _mend_utf8(text: str) -> tuple[str, int]:
    import ftfy

    lines = text.split("\n")
    mended = [
        ftfy.fix_encoding(line) if "â€" in line or _MISREAD_UTF8.search(line) else line for line in lines
    ]
    return "\n".join(mended), sum(map(str.__ne__, lines, mended))


def mend_code_page(text: str, speller: Speller) -> tuple[str, int]:
    """Undo whichever misreading turns most of a sample into known words, and count the lines."""
    if text.isascii():
        return text, 0
    language, sample = speller.language, excerpt(text)
    suspects = [_misreading(*pages, language.letters) for pages in language.code_pages]
    remedies = [s.undo for s in suspects if len(s.sign.findall(sample)) > 6 * MIN_GAIN]
    if not remedies:
        is_misread = any(lead in sample for lead in _LEADS) and _MISREAD_UTF8.search(sample)
        return _mend_utf8(text) if is_misread or ("€" in text and "â€" in text) else (text, 0)

    def known(text: str) -> int:
        return Sample(text, speller).count(Kind.KNOWN)

    most, best = max(((known(undo(sample)[0]), undo) for undo in (*remedies, _mend_utf8)), key=itemgetter(0))
    return best(text) if most >= known(sample) + MIN_GAIN else (text, 0)
