"""Measure cleaning on the Greek paper's books, against its authors' folders and against Hunspell.

python benchmarks/cleaning.py GREEK_BOOKS [--show 30]
"""

import argparse
import random
import re
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import NamedTuple

from wordtide.clean.barzokas import algorithm_1, greek_hunspell
from wordtide.clean.cleaning import clean
from wordtide.clean.speller import speller_for
from wordtide.languages import language_for
from wordtide.read.document import Document
from wordtide.settings import Intake

GREEK = language_for("el")
FOLDERS = {"sound": "parsable", "garbled": "malformed", "no-content": "no-contents"}
# Books that the authors accepted though they hold mojibake, a watermark, lost letters or little Greek.
UNUSABLE = {
    f"openBook{number}"
    for number in (
        *(628, 708, 1425, 430, 1311, 1434, 286, 363, 1096, 433, 487),
        *(125, 338, 457, 458, 1018, 1075, 1076, 1078),
    )
}
WORD = re.compile("[\u00b5Ά-\u03ff]{3,}")


class Book(NamedTuple):
    name: str
    folder: str
    verdict: str
    register: str | None
    fault: str | None
    before: float
    after: float
    paper: str
    excerpt: str


def hunspell_share(text: str) -> float:
    """An outside check: the repairs never see Hunspell's dictionary."""
    words = WORD.findall(text)
    words = words[:: 1 + len(words) // 300]
    spelt = (re.fullmatch("[ΆΈΉΊΌΎ-Ρ\u03a3-ώ]+", word) and greek_hunspell().spell(word) for word in words)
    return sum(map(bool, spelt)) / max(len(words), 1)


def main_fault(text: str, repairs: tuple[str, ...]) -> str | None:
    """The fault, if any, that spoils a twentieth of a book's words or lines."""
    counts = {what: int(count.replace(",", "")) for what, count in (each.split(": ") for each in repairs)}
    words = text.count(" ")
    shares = {
        "code page": 20 * counts.get("lines in the wrong code page", 0) > text.count("\n"),
        "font swap": 20 * counts.get("words with swapped letters", 0) > words,
        "micro sign": 20 * text.count("\u00b5") > words,
    }
    return next((fault for fault, spoilt in shares.items() if spoilt), None)


def measure(root: Path) -> tuple[list[Book], float]:
    books, seconds = [], 0.0
    for path in sorted(root.glob("*/text/*/*.txt")):
        text = path.read_text("utf-8")
        start = time.process_time()
        result = clean(Document(text=text), GREEK, Intake())
        seconds += time.process_time() - start
        fault = main_fault(text, result.repairs)
        shares = (hunspell_share(text), hunspell_share(result.text)) if fault else (0, 0)
        paper = FOLDERS[algorithm_1(text, speller_for(GREEK)).verdict]
        thirds = (len(result.text) * part // 3 for part in (1, 2))
        excerpt = " | ".join(" ".join(result.text[at : at + 900].split())[:170] for at in thirds)
        books.append(
            Book(path.stem, path.parent.name, result.verdict, result.register, fault, *shares, paper, excerpt)
        )
    return books, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print passages from this many random used books")
    options = parser.parse_args()
    books, seconds = measure(options.folder)
    print(f"{len(books):,} books cleaned in {seconds:.1f} CPU seconds")
    for key, count in sorted(Counter((b.folder, b.verdict, b.register or "") for b in books).items()):
        print(f"{count:6,} {' '.join(key)}")
    used = [book for book in books if book.verdict == "sound"]
    print("Malformed books repaired and used, and the median share of their words that Hunspell knows:")
    for fault in ("micro sign", "font swap", "code page"):
        if found := [book for book in used if (book.folder, book.fault) == ("malformed", fault)]:
            before, after = median(b.before for b in found), median(b.after for b in found)
            good = sum(book.after >= 0.85 for book in found)
            print(f"  {fault}: {len(found)}, from {before:.0%} to {after:.0%}; {good} reach 85%")
    handled = sum(b.verdict != "sound" or b.fault == "code page" for b in books if b.name in UNUSABLE)
    print(f"Unusable parsable books repaired or set aside: {handled} of {len(UNUSABLE)}")
    rest = [
        book.verdict == "sound" for book in books if book.folder == "parsable" and book.name not in UNUSABLE
    ]
    print(f"Other parsable books kept: {sum(rest):,} of {len(rest):,}")
    agreed = sum(book.paper == book.folder for book in books)
    accepted = sum(book.paper == "parsable" for book in books)
    print(f"Algorithm 1 agrees with the folders on {agreed / len(books):.1%}, and accepts {accepted:,}")
    # Half are drawn from the repaired books, where mistakes are likeliest.
    chance = random.Random(1)
    for repaired in (True, False):
        for book in chance.sample([b for b in used if bool(b.fault) == repaired], options.show // 2):
            print(book.name, book.folder, book.fault or "", book.register or "", "::", book.excerpt)


if __name__ == "__main__":
    main()
