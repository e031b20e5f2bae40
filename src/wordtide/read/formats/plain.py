"""Plain text."""

from collections.abc import Iterator

from wordtide.errors import InputError
from wordtide.read.decoding import decode
from wordtide.read.document import Document
from wordtide.read.formats.limits import whole
from wordtide.read.formats.refusals import refuse_unless_prose
from wordtide.read.sources import Source
from wordtide.settings import Intake


def read(source: Source, intake: Intake) -> Iterator[Document]:
    text = decode(whole(source), intake.encoding)
    if not text or text.isspace():
        raise InputError("The file is empty but for spaces. If it came from a scanned PDF, add the PDF.")
    if not intake.as_is and "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not intake.as_is:
        refuse_unless_prose(text)
    yield Document(text=text)
