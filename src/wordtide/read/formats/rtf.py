"""RTF: the body with tracked changes accepted, and then the notes, as for DOCX."""

import re
from collections.abc import Iterator

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats.flow import APART, kept_apart
from wordtide.read.formats.limits import MAX_MARKUP_BYTES, whole
from wordtide.read.sources import Source
from wordtide.settings import Intake

CONTROL = re.compile(r"\\([a-z]+-?\d*|\r?\n|.)|HYPERLINK(?= +[\"\\])|[\x80-\xff]", re.DOTALL)
# striprtf would end a paragraph with one line break, put | between cells and keep deleted text.
REWRITTEN = {
    **dict.fromkeys(("par", "row", "nestrow", "\n", "\r\n", "\r"), r"\par\par"),
    **dict.fromkeys(("cell", "nestcell"), r"\tab"),
    "page": r"{\uc0\u12}",
    "deleted": r"\*\deleted",
    "-": "",
    "_": "-",
}
NOTE = re.compile(r"\{(?:\\\*)?\\footnote\b ?")
BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def read(source: Source, intake: Intake) -> Iterator[Document]:
    markup = remove_pict_groups(whole(source, MAX_MARKUP_BYTES).decode("latin-1"))
    markup = markup[markup.index("{") :]
    if (last := _group_end(markup, 0)) is None:
        raise InputError("The RTF file is cut short: its end is missing. Save or download it again.")
    markup = CONTROL.sub(_rewritten, _notes_last(markup, last))
    text = rtf_to_text(markup, intake.encoding or "cp1252", errors="replace")
    # RTF writes a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(r"\f +", "\f", text)
    text = re.sub(
        r"(?<![ \t])[ \t]*+\n\s*\n", lambda gap: "\n\n\f" if "\f" in gap[0] else "\n\n", kept_apart(text)
    )
    if text := text.replace("\t", " ").strip():
        yield Document(text=text)


def _rewritten(control: re.Match[str]) -> str:
    if control[0] == "HYPERLINK":  # striprtf would add the address to the text.
        return ""
    if control[1] is None:
        return f"\\'{ord(control[0]):02x}"
    new = REWRITTEN.get(control[1], control[0])
    # Only a control word is followed by a space of its own.
    return f"{new} " if control[1].isspace() else new


def _notes_last(markup: str, last: int) -> str:
    """striprtf drops footnotes, so they become paragraphs at the end."""
    body, notes, place = [], [], 0
    while (note := NOTE.search(markup, place, last)) and (end := _group_end(markup, note.start())):
        body += [markup[place : note.start()], f"{{\\uc0\\u{ord(APART)}}}"]
        notes.append(r"{\par " + markup[note.end() : end])
        place = end
    return "".join([*body, markup[place : last - 1], *notes, "}"])


def _group_end(markup: str, start: int) -> int | None:
    depth = 0
    for sign in BRACE.finditer(markup, start):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if not depth:
            return sign.end()
    return None
