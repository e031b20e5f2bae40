"""One reading job: files or rows in, segments and a table of facts out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from wordtide import jobs
from wordtide.clean.cleaning import beyond_repair, clean
from wordtide.clean.imprints import imprints
from wordtide.clean.marks import without
from wordtide.corpus.ingest.marking import MARKED, mark_segment
from wordtide.corpus.ingest.segmenting import write_segment
from wordtide.corpus.segment import Segment
from wordtide.corpus.tokenise import lacks_spaces
from wordtide.files import atomic, digest, write_parquet
from wordtide.languages import Language, language_for
from wordtide.languages.detect import UNDETERMINED
from wordtide.read import formats
from wordtide.read.cover import cover_year, is_translation
from wordtide.read.document import Document, merged
from wordtide.read.sources import Source
from wordtide.settings import Intake

SEGMENT_CHARACTERS = 8_000_000
MAX_DOCUMENT_CHARACTERS = 250_000_000

FACTS: dict[str, Any] = {
    "item": pl.Int64,
    "own_id": pl.String,
    "own_date": pl.String,
    "cover_year": pl.Int32,
    "translated": pl.Boolean,
    "metadata": pl.String,
    "text_key": pl.String,
    "language": pl.String,
    "verdict": pl.String,
    "reason": pl.String,
    "register": pl.String,
    "known_words": pl.Float64,
    "repairs": pl.String,
    "segment": pl.String,
    "first_sentence": pl.Int64,
    "end_sentence": pl.Int64,
    "tokens": pl.Int64,
    "signature": pl.Binary,
    **MARKED,
}
_NO_SPACES = (
    "Its script puts no spaces between words, and the study's language has no rule to find them. Add it to a "
    "study of its own language, or split it into words, one sentence to a line, and add that with --as-is."
)


@dataclass(frozen=True)
class Batch:
    folder: Path
    items: list[Source | Document]
    intake: Intake

    @property
    def is_risky(self) -> bool:
        return any(isinstance(item, Source) and formats.is_risky(item) for item in self.items)


def read_item(item: Source | Document, intake: Intake) -> Iterator[Document]:
    if isinstance(item, Document):
        yield item
        return
    if formats.is_risky(item):
        jobs.heartbeat()
    for document in formats.read(item, intake, garbled=partial(beyond_repair, language=_language(intake))):
        jobs.rest()
        yield document


def store_batch(batch: Batch) -> Path:
    """Read, clean and tokenise a batch, unless an interrupted run already did, and give its file of facts."""
    if not batch.folder.exists():
        with atomic(batch.folder) as folder:
            folder.mkdir()
            facts = [pl.DataFrame(schema=FACTS)]
            for number, members in enumerate(_segments(batch)):
                stored = _store(members, folder / str(number), batch.intake)
                name = pl.when(pl.col("first_sentence").is_not_null()).then(
                    pl.lit(f"{batch.folder.name}/{number}")
                )
                facts.append(stored.with_columns(segment=name))
            write_parquet(
                pl.concat(facts, how="diagonal").sort("order").drop("order"), folder / "facts.parquet"
            )
    return batch.folder / "facts.parquet"


_Member = tuple[Document, dict[str, Any]]


def _language(intake: Intake) -> Language:
    return language_for(intake.language or UNDETERMINED)


def _segments(batch: Batch) -> Iterator[list[_Member]]:
    """Cleaned documents, in groups that are tokenised the same way and fit in memory."""

    def layout(member: _Member) -> tuple[bool, bool, bool]:
        return bool(member[0].text), member[0].tokenised, member[0].lemmas is not None

    def grouped(members: list[_Member]) -> list[list[_Member]]:
        return [list(group) for _, group in groupby(sorted(members, key=layout), layout)]

    members: list[_Member] = []
    size = 0
    documents = ((n, found) for n, item in enumerate(batch.items) for found in read_item(item, batch.intake))
    for order, (item, document) in enumerate(documents):
        cleaned, facts = _examine(document, batch.intake)
        members.append((cleaned, facts | {"item": item, "order": order}))
        size += len(cleaned.text)
        if size > 1.5 * SEGMENT_CHARACTERS:
            yield from grouped(members)
            members, size = [], 0
    yield from grouped(members)


def _examine(document: Document, intake: Intake) -> _Member:
    if len(document.text) > MAX_DOCUMENT_CHARACTERS:
        problem = f"It is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it into several."
        document = replace(document, text="", problem=problem)
    metadata = {str(key): str(value) for key, value in document.metadata.items() if value is not None}
    facts = {
        "own_id": document.id,
        "own_date": None if document.date is None else str(document.date),
        "metadata": json.dumps(metadata),
        "text_key": digest(document.text.encode(errors="replace")),
        "language": intake.language,
        "tokens": 0,
    }
    if document.problem:
        return replace(document, text=""), facts | {"verdict": "unreadable", "reason": document.problem}
    language = _language(intake)
    cleaned = clean(document, language, intake)
    text, own_text = cleaned.text if cleaned.text.strip() else "", without(cleaned.text, cleaned.notices)
    return replace(document, text=text, notices=cleaned.notices), facts | {
        "cover_year": None if intake.as_is else cover_year(own_text, language),
        "translated": is_translation(own_text),
        "verdict": cleaned.verdict,
        "reason": cleaned.reason,
        "register": cleaned.register,
        "known_words": cleaned.known_words,
        "repairs": "; ".join(document.repairs + cleaned.repairs) or None,
    }


def _store(members: list[_Member], folder: Path, intake: Intake) -> pl.DataFrame:
    facts = pl.DataFrame([facts for _, facts in members], schema=FACTS | {"order": pl.Int64})
    first = members[0][0]
    if not first.text:
        return facts
    texts = [document.text for document, _ in members]
    lemmas = None if first.lemmas is None else [document.lemmas or "" for document, _ in members]
    tokenised = first.tokenised or intake.as_is
    stored, tokens = write_segment(
        folder, texts, lemmas, _language(intake), tokenised=tokenised, as_is=intake.as_is
    )
    unsplit = pl.lit(False) if tokenised else pl.lit(lacks_spaces(texts, _language(intake)))
    notices = [] if intake.as_is else [merged(each.notices + imprints(each.text)) for each, _ in members]
    return mark_segment(Segment(folder), tokens, facts.with_columns(stored), notices, intake).with_columns(
        verdict=pl.when(unsplit).then(pl.lit("no-spaces")).otherwise("verdict"),
        reason=pl.when(unsplit).then(pl.lit(_NO_SPACES)).otherwise("reason"),
    )
