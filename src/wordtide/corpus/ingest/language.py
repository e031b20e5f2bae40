"""Guessing a study's language from texts spread over all the input."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wordtide.corpus.ingest.batch import Batch, read_item
from wordtide.corpus.ingest.items import CHARACTERS_IN_MEMORY, Item
from wordtide.jobs import Executor
from wordtide.languages import DEFINED
from wordtide.languages.detect import UNDETERMINED, detect_language, spread_sample
from wordtide.read.document import Document
from wordtide.settings import Intake

_FILES, _TEXTS = 21, 100
_FEW_CHARACTERS = 100


class Excerpt(NamedTuple):
    text: str
    stands_for: int
    """How many texts of the input."""


def excerpts(texts: Iterable[str], step: int = 1) -> list[Excerpt]:
    """Evenly spaced excerpts of texts whose number is not known. Each text given stands for `step`."""
    kept: list[str] = []
    stride = 1
    for number, text in enumerate(texts):
        if number % stride == 0:
            kept.append(" ".join(spread_sample(text, 8, 250)))
        if len(kept) == 2 * _TEXTS:
            kept, stride = kept[::2], 2 * stride
    return [Excerpt(text, stride * step) for text in kept]


def texts_in_memory(documents: Iterable[Document]) -> Iterable[str]:
    """As many texts of an iterator as can wait in memory to be read again."""
    size = 0
    for document in documents:
        yield document.text
        if (size := size + len(document.text)) > CHARACTERS_IN_MEMORY:
            return


def guess_language(files: list[Item], rows: list[Excerpt], intake: Intake, executor: Executor) -> str | None:
    """The language of most of the texts, in which a short one counts for less."""
    step = len(files) // _FILES + 1
    chosen = [Batch(Path(), [item.content], replace(intake, ocr=False)) for item in files[step // 2 :: step]]
    if any(batch.is_risky for batch in chosen):
        read = [found or [] for _, found in executor.isolate(_read, chosen)]
    else:
        read = [_read(batch) for batch in chosen]
    sample = rows + [Excerpt(text, count * step) for found in read for text, count in found]
    # A few words fit some rare language by chance, and the study would keep it for all later texts.
    if all(len(text) < _FEW_CHARACTERS for text, _ in sample):
        sample = [Excerpt(" ".join(text for text, _ in sample), 1)]
    votes: Counter[str] = Counter()
    for text, count in sample:
        if text.strip():
            votes[detect_language(text)] += len(text) * count
    if len(votes) > 1:
        del votes[UNDETERMINED]
    likely = (code for code, _ in votes.most_common(1) if code in DEFINED or votes.total() > _FEW_CHARACTERS)
    return next(likely, None)


def _read(batch: Batch) -> list[Excerpt]:
    return excerpts(document.text for document in read_item(batch.items[0], batch.intake))
