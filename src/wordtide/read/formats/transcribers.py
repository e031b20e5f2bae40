"""Finding transcribers' notes and credits. They stay in the text, marked as notices."""

import re
from itertools import islice

from wordtide.read.dates import single_spaced
from wordtide.read.document import Spans, merged

Span = tuple[int, int]

OPENING_PARAGRAPHS = 14
LONGEST_NOTE = 1_500
LONGEST_CLOSING_NOTE = 10_000

TRANSCRIBER = r"(?:transcriber['’]?s?['’]?\s+notes?|σημε[ίι]ωση\s+(?:για\s+Gutenberg|του\s+μεταγραφ[έε]α))"
# Looking for these first spares nearly every text the slower patterns.
HINTS = ("ranscriber", "RANSCRIBER", "Gutenberg", "μεταγραφέα", "ΜΕΤΑΓΡΑΦΕΑ")
ASIDE = re.compile(
    rf"\[\s*{TRANSCRIBER}(?:[^\[\]]|\[[^\[\]]{{0,200}}\]){{0,4000}}+\]"
    rf"|\(\s*{TRANSCRIBER}[^()]{{0,{LONGEST_NOTE}}}\)",
    re.IGNORECASE,
)
HEADING = re.compile(rf"^[^\w\n\[(]*{TRANSCRIBER}(?P<bare>\W*\n\s*)?", re.IGNORECASE | re.MULTILINE)
PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
SURE_NOTE = re.compile(
    r"changed from polytonic|αλλ[άα]\w+ από πολυτονικό σε|παρούσα ηλεκτρονική μεταγραφή"
    r"|distributed proofread|pgdp\.net",
    re.IGNORECASE,
)
CREDIT = re.compile(
    r"^\W*(?:produced by|(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)|(?:transcribed|scanned) "
    r"(?:by|from)|note: project gutenberg)|proofread|(?:corrected|book provided) by|internet archive",
    re.IGNORECASE,
)
ENGLISH_NOTE = re.compile(r".{0,2}Note:")
GREEK_NOTE = re.compile(r"Σημείωση:")
CREDIT_LINE = re.compile(r"^(?:e-mail:|ηλεκτρονική μεταγραφή:).*", re.IGNORECASE | re.MULTILINE)


def notes_in(text: str, *, is_ebook: bool) -> Spans:
    found = _opening_notes(text, is_ebook)
    if any(hint in text for hint in HINTS):
        found += [aside.span() for aside in ASIDE.finditer(text)]
        found += [_headed_note(text, heading, is_ebook) for heading in HEADING.finditer(text)]
    return merged(found)


def _headed_note(text: str, heading: re.Match[str], is_ebook: bool) -> Span:
    """A note is one paragraph, except for the list of corrections that closes an e-book."""
    start, body = heading.span()
    if is_ebook and heading["bare"] and start > max(len(text) - LONGEST_CLOSING_NOTE, len(text) * 2 // 3):
        return start, len(text)
    rest = text[body : body + LONGEST_NOTE]
    # Without a blank line before it, the note is one of a run of lines, such as the turns of an interview.
    is_a_line = start > 1 and text[start - 2 : start] != "\n\n"
    end = re.search(r"\n" if is_a_line else r"\n\s*\n", rest) or re.search(r"\n|\Z", rest)
    return start, body + (end.start() if end else 0)


def _opening_notes(text: str, is_ebook: bool) -> list[Span]:
    head = PARAGRAPH.finditer(text, 0, OPENING_PARAGRAPHS * LONGEST_NOTE)
    places = [paragraph.span() for paragraph in islice(head, OPENING_PARAGRAPHS)]
    paragraphs = [single_spaced(text[start:end]) for start, end in places]
    short = {n: paragraph for n, paragraph in enumerate(paragraphs) if len(paragraph) <= LONGEST_NOTE}
    notes = {n for n, paragraph in short.items() if SURE_NOTE.search(paragraph)} | _bilingual_note(paragraphs)
    if not (notes or is_ebook):
        return []
    # Credits stand before the notes, or else first. Later on, the same words may be the book's own.
    last = max(notes, default=2)
    notes |= {n for n, paragraph in short.items() if n <= last and CREDIT.search(paragraph)}
    lines = CREDIT_LINE.finditer(text, 0, places[max(notes)][1] + 2000) if notes else []
    return [places[n] for n in notes] + [line.span() for line in lines]


def _bilingual_note(paragraphs: list[str]) -> set[int]:
    """A note in English, and then the same paragraphs in Greek."""
    english = next((n for n, paragraph in enumerate(paragraphs[:3]) if ENGLISH_NOTE.match(paragraph)), None)
    if english is None:
        return set()
    greek = next((n for n in range(english, len(paragraphs)) if GREEK_NOTE.match(paragraphs[n])), None)
    if greek is None or max(map(len, paragraphs[english : greek + 1])) > LONGEST_NOTE:
        return set()
    if any(len(re.findall("[a-z]", p)) < len(p) / 3 for p in paragraphs[english:greek]):
        return set()
    end = greek + 1
    while end < min(2 * greek - english, len(paragraphs)) and _is_prose(paragraphs[end]):
        end += 1
    return set(range(english, end))


def _is_prose(paragraph: str) -> bool:
    return 40 < len(paragraph) <= LONGEST_NOTE and sum(map(str.islower, paragraph)) > len(paragraph) / 2
