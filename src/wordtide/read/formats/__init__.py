"""One small reader for each file format, chosen by content."""

import importlib
from collections.abc import Callable, Iterator

from wordtide.errors import InputError, SettingError, WordtideError
from wordtide.read.document import Document
from wordtide.read.formats import gutenberg, nexis
from wordtide.read.formats.grouping import ROOT_BYTES, group
from wordtide.read.formats.limits import head_of
from wordtide.read.formats.sniff import format_of, is_pdf
from wordtide.read.sources import Source
from wordtide.settings import Intake

__all__ = ["group", "is_risky", "read"]

BOOKS = frozenset({"plain", "html", "zipped", "pdf", "rtf"})
"""The readers of formats in which Gutenberg's books and Nexis's exports go round."""


def never(text: str) -> bool:
    return False


def read(source: Source, intake: Intake, *, garbled: Callable[[str], bool] = never) -> Iterator[Document]:
    """Yield a file's documents. What cannot be read ends them with one whose `problem` says why.

    `garbled` tells whether a PDF's text layer is beyond repair, so that its pages need OCR.
    """
    count = 0
    try:
        name = format_of(source, as_is=intake.as_is)
        reader = importlib.import_module(f"{__name__}.{name}")
        extras = (garbled,) if name == "pdf" else ()
        for document in reader.read(source, intake, *extras):
            count += 1
            if name not in BOOKS or intake.as_is:
                yield document
            else:
                yield from nexis.articles(document) or [gutenberg.strip(document)]
        if count:
            return
        problem = "The file holds markup but no text. Check that it was exported in full."
    except SettingError:
        raise
    except WordtideError as error:
        problem = str(error)
    except Exception as error:  # Parsers fail on damaged files in more ways than can be listed.
        problem = (
            f"The file could not be read ({type(error).__name__}: {error}). "
            "It may be damaged: download or export it again."
        )
    yield Document(text="", id="rest" if count else None, problem=problem)


def is_risky(source: Source) -> bool:
    """Whether a native parser reads this file, so that it needs a process that can be killed."""
    try:
        return is_pdf(head_of(source, ROOT_BYTES))
    except (InputError, OSError):
        return False
