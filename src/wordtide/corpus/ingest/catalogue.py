"""What is decided over the whole study after each change: dates, languages, duplicates and marks."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from wordtide.checksums import seal
from wordtide.corpus.corpus import LOCATION, stored_table
from wordtide.corpus.ingest.copies import without_duplicates
from wordtide.corpus.ingest.items import FORMAT_1
from wordtide.corpus.ingest.marking import MARKED, mark_study
from wordtide.corpus.manifest import Manifest
from wordtide.files import atomic, compact, digest, remove, stack, write_parquet
from wordtide.languages import language_for
from wordtide.languages.detect import UNDETERMINED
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
    facts = stack([facts, pl.DataFrame(schema=MARKED)]).sort("id")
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
        corrections=manifest.redated,
    )
    own_names = {name: f"metadata_{name}" for name in _JUDGED if name in described.columns}
    documents = compact(described.rename(own_names)).hstack(facts.select(*_JUDGED, **LOCATION))
    documents = _with_languages(documents, facts, manifest.intake.language)
    if manifest.intake.repair and not manifest.intake.as_is:
        unwanted = [name for name, status in manifest.overruled.items() if status == SET_ASIDE]
        documents = without_duplicates(folder, documents, facts["signature"], unwanted)
    del described
    documents = compact(_with_status(documents, manifest.overruled))
    documents = documents.select(*_LEADING, pl.exclude(_LEADING)).sort("year", "id", nulls_last=True)
    marks, marked = mark_study(folder, documents, facts, manifest.intake)
    notes += marked

    known_by = facts.select("origin", "origin_from_study", "version", "given_date")
    revision = digest(*map(_fingerprints, (documents, known_by, marks)), manifest.intake.language)
    with atomic(folder / "catalogues" / revision) as catalogue:
        catalogue.mkdir()
        for name, table in {"facts": facts, "documents": documents, "marks": marks}.items():
            write_parquet(table, catalogue / f"{name}.parquet")
        seal(catalogue)
    outdated = int(facts["version"].str.starts_with(FORMAT_1).sum())
    manifest = replace(manifest, revision=revision, outdated=outdated)
    manifest.save(folder)
    _sweep(folder, manifest, facts["segment"])
    return manifest, notes


def _fingerprints(table: pl.DataFrame) -> list[str]:
    return [digest(rows.write_ndjson().encode()) for rows in table.iter_slices()]


def _with_languages(documents: pl.DataFrame, facts: pl.DataFrame, code: str | None) -> pl.DataFrame:
    """A language that the metadata states beats the one that was detected."""
    detected = pl.coalesce(pl.lit(facts["text_language"]), pl.when(verdict="sound").then(facts["language"]))
    if "language" not in documents.columns:
        return documents.with_columns(language=detected)
    own, stated = language_for(code or UNDETERMINED), pl.col("language").cast(pl.String)
    names = [own.code, own.name.lower(), *own.aliases]
    is_own = stated.str.to_lowercase().str.replace("[-_].*", "").is_in(names)
    mistaken = is_own & (pl.col("verdict") == "other-language")
    return documents.with_columns(
        language=stated.fill_null(detected),
        verdict=pl.when(mistaken).then(pl.lit("sound")).otherwise("verdict"),
        reason=pl.when(mistaken).then(None).otherwise("reason"),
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


def _sweep(folder: Path, manifest: Manifest, segments: pl.Series) -> None:
    """Delete what the manifest no longer refers to. Models stay: they are named by their tokens."""
    wanted = {
        "catalogues": {manifest.revision},
        "cache": {manifest.revision},
        "segments": {name.split("/")[0] for name in segments.drop_nulls().unique()},
        "tables": {f"{table['key']}.parquet" for table in manifest.tables.values()},
    }
    for kind, names in wanted.items():
        for path in (folder / kind).glob("*"):
            if path.name not in names:
                remove(path)
