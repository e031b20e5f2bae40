"""What is decided over the whole study after each change: dates, duplicates, blurbs and capitals."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from wordtide.checksums import seal
from wordtide.clean.blurbs import SentenceBatch, find_blurbs
from wordtide.clean.duplicates import MIN_TOKENS, find_duplicates, stacked
from wordtide.corpus.corpus import BLURBS, LOCATION, Corpus, stored_table
from wordtide.corpus.ingest.items import FORMAT_1
from wordtide.corpus.manifest import Manifest
from wordtide.corpus.segment import Segment, spans
from wordtide.corpus.tokenise import starts_of
from wordtide.files import atomic, compact, digest, remove, write_parquet
from wordtide.read.dating import describe

USED, SET_ASIDE = "used", "set-aside"
_DESCRIBED = (
    "id",
    "own_id",
    "name",
    "stem",
    "folders",
    "given_date",
    "own_date",
    "from_table",
    "cover_year",
    "translated",
    "metadata",
)
_LEADING = (
    "id",
    "year",
    "date_source",
    "status",
    "reason",
    "tokens",
    "author",
    "year_from",
    "year_to",
    "date_from",
    "date_to",
)
_JUDGED = ("verdict", "reason", "register", "known_words", "repairs", "source", "tokens")


def commit(folder: Path, manifest: Manifest, facts: pl.DataFrame) -> tuple[Manifest, list[str]]:
    """Work out the catalogue from the stored facts, and make it the study's current one."""
    facts = facts.sort("id")
    tables = [
        (
            table["name"],
            stored_table(folder, folder / "tables" / f"{table['key']}.parquet"),
            table.get("date_column", manifest.date_column),
        )
        for table in manifest.tables.values()
    ]
    described, notes = describe(
        facts.select(_DESCRIBED),
        tables,
        life_dates=manifest.intake.life_dates,
        date_format=manifest.intake.date_format,
        date_column=manifest.date_column,
    )
    own_names = {name: f"metadata_{name}" for name in _JUDGED if name in described.columns}
    documents = compact(described.rename(own_names)).hstack(facts.select(*_JUDGED, **LOCATION))
    if manifest.intake.repair and not manifest.intake.as_is:
        documents = _without_duplicates(documents, facts["signature"])
    documents = _with_status(documents, manifest.overruled)
    blurbs = pl.DataFrame(schema=BLURBS)
    if manifest.intake.repair and not manifest.intake.as_is:
        before = documents["tokens"]
        documents, blurbs = _without_blurbs(folder, documents)
        if len(lost := (before - documents["tokens"]).filter(before != documents["tokens"])):
            notes.append(
                f"{lost.sum():,} words in {len(lost):,} documents of the study are left out as blurbs, since "
                "the same passages recur in several texts. --no-repair keeps them."
            )
    documents = documents.select(*_LEADING, pl.exclude(_LEADING)).sort("year", "id", nulls_last=True)

    known_by = facts.select("origin", "origin_from_study", "version", "given_date")
    revision = digest(*map(_fingerprints, (documents, known_by)), manifest.intake.language)
    with atomic(folder / "catalogues" / revision) as catalogue:
        catalogue.mkdir()
        for name, table in {"facts": facts, "documents": documents, "blurbs": blurbs}.items():
            write_parquet(table, catalogue / f"{name}.parquet")
        seal(catalogue)
    outdated = int(facts["version"].str.starts_with(FORMAT_1).sum())
    manifest = replace(manifest, revision=revision, outdated=outdated)
    manifest.save(folder)
    _sweep(Corpus(folder, manifest))
    return manifest, notes


def _fingerprints(table: pl.DataFrame) -> list[str]:
    return [digest(rows.write_ndjson().encode()) for rows in table.iter_slices()]


def _without_duplicates(documents: pl.DataFrame, signatures: pl.Series) -> pl.DataFrame:
    sound = documents.with_row_index("__row").filter(
        pl.col("verdict") == "sound", pl.col("tokens") >= MIN_TOKENS
    )
    if sound.is_empty():
        return documents
    matrix = stacked(signatures[sound["__row"]])
    order = sound.select(pl.arg_sort_by("year", "id", nulls_last=True).arg_sort()).to_series()
    originals = find_duplicates(matrix, sound["tokens"].to_numpy(), order.to_numpy())
    copies = np.flatnonzero(originals >= 0)
    rows = sound["__row"][copies]
    reasons = [
        f'It repeats "{original}", which is counted instead.' for original in sound["id"][originals[copies]]
    ]
    return documents.with_columns(
        documents["verdict"].clone().scatter(rows, "duplicate"),
        documents["reason"].clone().scatter(rows, pl.Series(reasons, dtype=pl.String)),
    )


def _with_status(documents: pl.DataFrame, overruled: dict[str, str]) -> pl.DataFrame:
    has_words, sound = pl.col("tokens") > 0, pl.col("verdict") == "sound"
    judged = pl.when(sound & has_words).then(pl.lit(USED)).otherwise(pl.lit(SET_ASIDE))
    chosen = pl.when(has_words).then(
        pl.col("id").replace_strict(overruled, default=None, return_dtype=pl.String)
    )
    by_user = pl.concat_str(pl.lit("You chose this status."), "reason", separator=" ", ignore_nulls=True)
    return documents.with_columns(
        status=chosen.fill_null(judged),
        verdict=pl.when(sound & ~has_words).then(pl.lit("no-content")).otherwise("verdict"),
        reason=pl.when(chosen != judged)
        .then(by_user)
        .when(sound & ~has_words)
        .then(pl.lit("It holds no words."))
        .otherwise("reason"),
    )


def _without_blurbs(folder: Path, documents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Mark the sentences that recur across books. They stay readable, but are not counted or trained on."""
    groups = documents.filter(status=USED).sort("__segment", "__first").partition_by("__segment")

    def sentences_of(group: pl.DataFrame) -> tuple[np.ndarray, SentenceBatch]:
        segment = Segment(folder / "segments" / group["__segment"][0])
        rows = spans(group["__first"].to_numpy(), group["__end"].to_numpy())
        starts = starts_of(group["__end"] - group["__first"])
        return rows, SentenceBatch(segment.sentence_hashes[rows], segment.sentence_lengths(rows), starts)

    def batches() -> Iterator[SentenceBatch]:
        return (sentences_of(group)[1] for group in groups)

    found = [pl.DataFrame(schema=BLURBS | {"id": pl.String, "blurb": pl.Int64})]
    for group, mask in zip(groups, find_blurbs(batches), strict=True):
        if mask.any():
            rows, batch = sentences_of(group)
            owners = np.searchsorted(batch.document_starts, np.flatnonzero(mask), side="right") - 1
            columns = {"sentence": rows[mask], "id": group["id"][owners], "blurb": batch.lengths[mask]}
            found.append(pl.DataFrame({"segment": group["__segment"][owners], **columns}))
    blurbs = pl.concat(found)
    lost = pl.col("id").replace_strict(
        dict(blurbs.group_by("id").agg(pl.sum("blurb")).rows()), default=None, return_dtype=pl.Int64
    )
    repair = pl.format("{} words of blurb that recurs in other texts left out", lost)
    return documents.with_columns(
        tokens=(pl.col("tokens") - lost.fill_null(0)).clip(0),
        repairs=pl.concat_str("repairs", repair, separator="; ", ignore_nulls=True).replace("", None),
    ), blurbs.select(*BLURBS)


def _sweep(corpus: Corpus) -> None:
    """Delete what the manifest no longer refers to. Models stay: they are named by their tokens."""
    wanted = {
        "catalogues": {corpus.manifest.revision},
        "cache": {corpus.manifest.revision},
        "segments": {name.split("/")[0] for name in corpus.catalogue["__segment"].drop_nulls().unique()},
        "tables": {f"{table['key']}.parquet" for table in corpus.manifest.tables.values()},
    }
    for kind, names in wanted.items():
        for path in (corpus.folder / kind).glob("*"):
            if path.name not in names:
                remove(path)
