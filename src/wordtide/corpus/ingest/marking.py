"""Marking sentences: notices and foreign passages as a segment is stored, and repeats over the whole study."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.clean.foreign import Tokens, foreign_sentences
from wordtide.clean.hashing import mix
from wordtide.clean.marks import FOREIGN, NOTICE, REPEATED, mostly_within
from wordtide.clean.repeats import SentenceBatch, find_repeats
from wordtide.clean.verdict import MAX_FOREIGN
from wordtide.corpus.marks import MARKS
from wordtide.corpus.segment import Segment, spans
from wordtide.corpus.tokenise import plain, starts_of
from wordtide.files import compact
from wordtide.languages import language_for
from wordtide.languages.detect import UNDETERMINED
from wordtide.read.document import Spans
from wordtide.settings import Intake

MARKED: dict[str, Any] = {"text_language": pl.String, FOREIGN: pl.List(pl.Int64), NOTICE: pl.List(pl.Int64)}
"""The facts that marking adds: a language other than the study's, and the numbers of marked sentences."""
_FEWEST_LEFT, _LEAST_SHARE_LEFT = 100_000, 0.2
"""Where less text than both would be left, the study is written in formulas, and they are its content."""
_FATES = {
    REPEATED: "are further copies of passages that recur",
    FOREIGN: "are in passages in other languages",
    NOTICE: "are in imprints and transcribers' notes",
}


def mark_segment(
    segment: Segment, tokens: Tokens, facts: pl.DataFrame, notices: list[Spans], intake: Intake
) -> pl.DataFrame:
    """The facts of a new segment's documents, with their marks and their languages."""
    if intake.as_is:
        return facts
    starts = tokens.document_starts

    noted: list[list[int] | None] = [None] * len(facts)
    for row, found in enumerate(notices):
        if found:
            numbers = np.arange(starts[row], starts[row + 1])
            sentences = segment.texts(numbers, numbers + 1)
            noted[row] = np.flatnonzero(mostly_within(sentences, found)).tolist()
    facts = facts.with_columns(pl.Series(NOTICE, noted, MARKED[NOTICE]))

    language = language_for(intake.language or UNDETERMINED)
    foreign = foreign_sentences(tokens, segment.texts, language, plain)
    rows = np.searchsorted(starts, foreign["sentence"].to_numpy(), side="right") - 1
    size = pl.lit(segment.sentence_lengths(foreign["sentence"].to_numpy()))
    by_document = (
        foreign.with_columns(pl.col("sentence") - starts[rows], row=rows, size=size)
        .with_columns(weight=pl.sum("size").over("row", "language"))
        .group_by("row")
        .agg("sentence", pl.sum("size"), pl.col("language").sort_by("weight", "language").last())
    )
    marked = pl.DataFrame({"row": np.arange(len(facts))}).join(
        by_document, "row", "left", maintain_order="left"
    )
    share = pl.lit(marked["size"] / np.diff(tokens.sentence_starts[starts]))
    return _judged(facts.with_columns(marked["sentence"].alias(FOREIGN)), share, marked["language"], intake)


def _judged(facts: pl.DataFrame, share: pl.Expr, codes: pl.Series, intake: Intake) -> pl.DataFrame:
    is_other = (share > 0.5) | (pl.col("verdict") == "other-language")
    facts = facts.with_columns(text_language=pl.when(is_other).then(codes.fill_null(UNDETERMINED)))
    if intake.verdict != "default":
        return facts
    names = {code: language_for(code).name for code in codes.drop_nulls().unique()}
    name = pl.col("text_language").replace(names)
    reason = pl.format("{}% of it reads as another language ({})", (100 * share).round().cast(int), name)
    rejected = (share > MAX_FOREIGN) & (pl.col("verdict") != "no-content")
    return facts.with_columns(
        verdict=pl.when(rejected).then(pl.lit("other-language")).otherwise("verdict"),
        reason=pl.when(rejected).then(reason).otherwise("reason"),
    )


def mark_study(
    folder: Path, documents: pl.DataFrame, facts: pl.DataFrame, intake: Intake
) -> tuple[pl.DataFrame, list[str]]:
    """The marks of the documents in use, which come earliest first, and a note on them."""
    used = documents.select("id", "status", "tokens", "__segment", "__first", "__end").filter(status="used")
    if intake.as_is or not intake.repair or used.is_empty():
        return pl.DataFrame(schema=MARKS), []
    marked = facts.select("id", "verdict", *MARKED).filter(pl.any_horizontal(pl.col(*MARKED).is_not_null()))
    used = used.with_row_index("age").join(marked, on="id", how="left", maintain_order="left")
    # Where the user chose to use a text in another language, all of it is used.
    chosen = pl.col("verdict") != "sound" if intake.verdict == "default" else pl.lit(True)
    used = used.with_columns(pl.when(pl.col("text_language").is_null() | ~chosen).then(FOREIGN))
    columns = "id", "age", "__segment", "__first", "__end", FOREIGN, NOTICE
    total = int(used["tokens"].sum())
    groups = compact(used.select(columns)).sort("__segment", "__first").partition_by("__segment")
    del used
    segments = [Segment(folder / "segments" / group["__segment"][0]) for group in groups]
    repeats = find_repeats(lambda: map(_sentences, segments, groups))
    found = zip(segments, groups, repeats, strict=True)
    marks = pl.concat(_marks(segment, group, *masks) for segment, group, masks in found)

    is_copy = pl.col("mark") == REPEATED
    skipped = marks.filter(~(is_copy & pl.col("wording").is_first_distinct()))
    sizes = dict(skipped.group_by("mark").agg(pl.sum("size")).rows())
    if total - sizes.get(REPEATED, 0) < min(_FEWEST_LEFT, _LEAST_SHARE_LEFT * total):
        marks, sizes = marks.filter(~is_copy), sizes | {REPEATED: 0}
    fates = [f"{sizes[mark]:,} words {fate}" for mark, fate in _FATES.items() if sizes.get(mark)]
    note = f"In the study, {'; '.join(fates)}. They are counted and quoted, but training and tests skip them."
    return marks.select(*MARKS), [note] if fates else []


def _sentences(segment: Segment, group: pl.DataFrame) -> SentenceBatch:
    rows = spans(group["__first"].to_numpy(), group["__end"].to_numpy())
    starts = starts_of(group["__end"] - group["__first"])
    return SentenceBatch(segment.sentence_hashes[rows], segment.sentence_lengths(rows), starts)


def _marks(
    segment: Segment, group: pl.DataFrame, is_copied: NDArray[np.bool_], in_passage: NDArray[np.bool_]
) -> pl.DataFrame:
    batch = _sentences(segment, group)
    kinds = [REPEATED, FOREIGN, NOTICE]
    numbers = is_copied.astype(np.int8) - 1
    for kind in (FOREIGN, NOTICE):
        listed = group.select(kind, start=batch.document_starts[:-1]).explode(kind).drop_nulls()
        numbers[(listed["start"] + listed[kind]).to_numpy()] = kinds.index(kind)
    places = np.flatnonzero(numbers >= 0)
    rows = batch.documents()[places]
    owners, hashes = group.select("id", "age", "__segment", "__first")[rows], batch.hashes[places]
    # A reprint belongs to its first printing. A lone formula belongs to nobody, so it goes by lot: if the
    # earliest text always had it, later periods would seem to lose it.
    lots = mix(hashes ^ np.array([zlib.crc32(name.encode()) for name in group["id"]], np.uint64)[rows])
    return owners.select(
        "__segment",
        "__first",
        sentence=places - batch.document_starts[rows],
        mark=pl.Series(kinds, dtype=MARKS["mark"]).gather(numbers[places]),
        wording=hashes * (numbers[places] == kinds.index(REPEATED)),
        turn=np.where(in_passage[places], owners["age"].to_numpy(), lots),
        size=batch.lengths[places],
    )
