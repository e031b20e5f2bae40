"""From a document as it was read to the text that is stored, with a verdict on it."""

from dataclasses import dataclass

from wordtide.clean.barzokas import algorithm_1
from wordtide.clean.code_pages import mend_code_page
from wordtide.clean.font_swaps import mend_font_swap
from wordtide.clean.hyphens import drop_soft_hyphens, join_broken_words
from wordtide.clean.letters import (
    OLD_TYPE,
    close_spaced_words,
    mend_mixed_words,
    replace_each,
    restore_spaces,
)
from wordtide.clean.marks import flagged, unflagged
from wordtide.clean.page_headers import drop_page_headers
from wordtide.clean.sample import Sample
from wordtide.clean.speller import Speller, speller_for
from wordtide.clean.verdict import Judgement, Verdict, judge
from wordtide.clean.web import decode_entities, drop_tags
from wordtide.languages import Language
from wordtide.read.document import Document, Spans
from wordtide.settings import Intake

SAMPLED_REPAIRS = {
    "lost spaces": restore_spaces,
    "words with swapped letters": mend_font_swap,
    "letter-spaced words": close_spaced_words,
}
SHORT_TEXT = 400
"""A text with fewer characters is not sampled, so a table of short rows never loads a word list."""


@dataclass(frozen=True, kw_only=True)
class Cleaned:
    text: str
    """Kept whatever the verdict, since the user may overrule it."""
    verdict: Verdict
    reason: str | None = None
    register: str | None = None
    known_words: float | None = None
    repairs: tuple[str, ...] = ()
    notices: Spans = ()


class _Draft:
    """A text under repair, with a note of each repair that changed it."""

    def __init__(self, text: str, speller: Speller) -> None:
        self.text, self.speller = text, speller
        self.repairs: list[str] = []

    def apply(self, what: str, result: tuple[str, int]) -> int:
        self.text, count = result
        if count:
            self.repairs.append(f"{what}: {count:,}")
        return count

    def sample(self) -> Sample | None:
        return Sample(self.text, self.speller) if len(self.text) >= SHORT_TEXT else None

    def mend_letters(self) -> Sample | None:
        speller = self.speller
        self.apply("HTML tags", drop_tags(self.text))
        self.apply("HTML entities", decode_entities(self.text))
        if not self.text.isascii():
            # The code page comes first, since a ligature or a micro sign may stand for another letter in it.
            self.apply("lines in the wrong code page", mend_code_page(self.text, speller))
            self.apply("ligatures and long s", replace_each(self.text, OLD_TYPE))
            self.apply("look-alike letters", replace_each(self.text, speller.language.misprints))
        self.apply("soft hyphens", drop_soft_hyphens(self.text))
        sample = self.sample()
        for what, mend in SAMPLED_REPAIRS.items():
            if sample and self.apply(what, mend(self.text, sample)):
                sample = self.sample()
        self.apply("words of mixed scripts", mend_mixed_words(self.text, speller))
        return sample

    def mend_layout(self) -> None:
        # Page headers come first, since a word may be broken across a page.
        self.apply("page numbers and running headers", drop_page_headers(self.text))
        self.apply("line-end hyphens", join_broken_words(self.text, self.speller))


def clean(document: Document, language: Language, intake: Intake) -> Cleaned:
    """Repair and judge one document. The same document always gives the same result."""
    text = document.text
    if not text or text.isspace():
        return Cleaned(text=text, verdict="no-content", reason="it has no text")
    if intake.as_is or document.tokenised:
        return Cleaned(text=text, verdict="sound", notices=document.notices)
    draft = _Draft(flagged(text, document.notices), speller_for(language))
    sample = draft.mend_letters() if intake.repair else draft.sample()
    if intake.verdict == "barzokas":
        judgement = algorithm_1(text, draft.speller)
    elif intake.verdict == "default":
        judgement = judge(draft.text, sample)
    else:
        judgement = Judgement("sound")
    if intake.repair and judgement.verdict != "no-content":
        draft.mend_layout()
        if intake.verdict == "default" and judgement.verdict == "garbled":
            # A letter-spaced header on every short page is no reason to lose a book.
            second = judge(draft.text, draft.sample())
            judgement = second if second.verdict == "sound" and second.known_words else judgement
    verdict, reason, register, known_words = judgement
    text, notices = unflagged(draft.text) if document.notices else (draft.text, ())
    return Cleaned(
        text=text,
        notices=notices,
        verdict=verdict,
        reason=reason,
        register=register,
        known_words=known_words,
        repairs=tuple(draft.repairs),
    )


def beyond_repair(text: str, language: Language) -> bool:
    """Whether a text layer is empty or stays garbled after repair, so that only OCR can help."""
    draft = _Draft(text, speller_for(language))
    sample = draft.mend_letters()
    return judge(draft.text, sample).verdict in ("no-content", "garbled")
