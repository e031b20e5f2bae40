"""`add`: read what is new among the inputs, and commit it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.corpus.corpus import LOCATION, Corpus
from wordtide.corpus.ingest import catalogue, identity
from wordtide.corpus.ingest.inputs import Inputs, gather
from wordtide.corpus.ingest.items import IN_MEMORY, by_date
from wordtide.corpus.ingest.reading import ingest, sniff_language
from wordtide.corpus.manifest import Manifest
from wordtide.corpus.opening import editing
from wordtide.errors import InputError, SettingError, some_of
from wordtide.files import digest, write_parquet
from wordtide.jobs import Executor
from wordtide.languages import language_for
from wordtide.options import intake_from
from wordtide.read.cells import as_text
from wordtide.read.columns import is_known_column
from wordtide.read.dates import parse_date
from wordtide.read.metadata import matches
from wordtide.settings import Intake

_ROWS_TO_SNIFF = 1000


def add(
    folder: Path, inputs: Iterable[Any], recipe: str | None, options: Mapping[str, Any], executor: Executor
) -> tuple[pl.DataFrame, list[str]]:
    """Give the catalogue's rows for the inputs, and notes. Nothing changes until the last step."""
    given = gather(inputs, options.get("metadata", []), options.get("encoding"))
    date = as_text(options.get("date"))
    if date is not None and parse_date(date) is None:
        raise SettingError(
            f'--date "{date}" is not a date. Write it like 1850, 1850-03-02, 1880-1889 or 44BC.'
        )
    if options.get("replace") and not (given.sources or given.data):
        raise SettingError("--replace would leave the study without texts. Name the texts to keep.")
    with editing(folder, executor) as manifest:
        before = Corpus(folder, manifest).table("facts") if manifest.revision else identity.no_facts()
        found = Inputs(
            given=given,
            intake=_intake(manifest, recipe, options),
            text_column=options.get("text_column"),
            date_column=options.get("date_column"),
            remembered_date_column=manifest.date_column,
        )
        found.sort(folder, before)
        new, intake = _read(found, folder, manifest, executor)
        stored = before.filter(pl.col("origin").is_in(found.unchanged)) if options.get("replace") else before
        facts = _merged(stored, new, found.unchanged, date)
        _refuse_if_useless(facts, new, found)
        earlier = facts.join(stored, on="segment", how="semi").filter(verdict="sound")
        notes = given.notes + found.notes + _consequences(earlier, manifest.intake, intake)
        notes += _edited_rows(stored, facts)
        manifest, ignored = _with_tables(folder, manifest, facts, found)
        # A data frame that is added twice is stored anew. Keeping the first copy keeps its cached results.
        kept = before if intake == manifest.intake and _are_alike(facts, before) else facts.drop("__new")
        manifest = replace(manifest, intake=intake, date_column=found.date_column or manifest.date_column)
        manifest, described = catalogue.commit(folder, manifest, kept)
    if found.unchanged and new.is_empty():
        notes.append("These texts were already in the study, so none was read again.")
    documents = Corpus(folder, manifest).catalogue
    touched = facts.filter(pl.col("origin").is_in(found.unchanged) | pl.col("__new"))
    if len(touched):
        documents = documents.join(touched, on="id", how="semi", maintain_order="left")
        if len(others := facts.join(touched, on="id", how="anti", maintain_order="left")["id"]):
            notes.append(
                f"The study also keeps {len(others):,} documents from before, such as {some_of(others)}. "
                "With --replace, they are removed."
            )
    return documents, notes + ignored + described


def _read(found: Inputs, folder: Path, manifest: Manifest, executor: Executor) -> tuple[pl.DataFrame, Intake]:
    """The new documents' facts, and the intake with its language settled."""
    intake, rows = found.intake, chain.from_iterable(found.rows)
    first_rows = list(islice(rows, _ROWS_TO_SNIFF))
    if intake.language is None:
        intake = replace(intake, language=sniff_language(found.files + first_rows, intake, executor))
        if intake.language and not intake.as_is:
            name = language_for(intake.language).name
            found.notes.append(f"The language looks like {name}; --language overrules that.")
    items = chain(by_date(found.files), first_rows, rows)
    size = None if found.given.data else found.size
    return ingest(items, size, folder / "segments", manifest.revision, intake, executor), intake


def overrule(folder: Path, statuses: Mapping[str, str | None]) -> None:
    """Use or set aside documents whatever their verdict. None gives the verdict its say again."""
    with editing(folder) as manifest:
        facts = Corpus(folder, manifest).table("facts")
        sizes = dict(facts.select("id", "tokens").rows())
        for name, status in statuses.items():
            if name not in sizes:
                raise InputError(f'There is no document "{name}". `wordtide documents` lists the ids.')
            if status == catalogue.USED and not sizes[name]:
                raise InputError(
                    f'"{name}" cannot be used, since no words were read from it. '
                    "Mend the file and add it again."
                )
        overruled = {name: status for name, status in (manifest.overruled | dict(statuses)).items() if status}
        catalogue.commit(folder, replace(manifest, overruled=overruled), facts)


def _intake(manifest: Manifest, recipe: str | None, options: Mapping[str, Any]) -> Intake:
    intake = intake_from(manifest.intake, recipe, options)
    return replace(intake, language=language_for(intake.language).code) if intake.language else intake


def _merged(stored: pl.DataFrame, new: pl.DataFrame, unchanged: set[str], date: str | None) -> pl.DataFrame:
    """The study's facts after the change, with `__new` true for what was read now."""
    given = pl.lit(date, pl.String)
    if date is not None:
        stored = stored.with_columns(
            given_date=pl.when(pl.col("origin").is_in(unchanged)).then(given).otherwise("given_date")
        )
    # An edited file keeps the date that was given for it.
    former = dict(stored.drop_nulls("given_date").select("origin", "given_date").rows())
    kept = pl.col("origin").replace_strict(former, default=None, return_dtype=pl.String)
    stored, new = stored.with_columns(__new=False), new.with_columns(__new=True)
    return (
        identity.merge(stored, new.with_columns(given_date=pl.coalesce(given, kept))) if len(new) else stored
    )


def _are_alike(facts: pl.DataFrame, before: pl.DataFrame) -> bool:
    content = [name for name in before.columns if name not in LOCATION.values()]
    return facts.sort("id").select(content).equals(before.select(content))


def _refuse_if_useless(facts: pl.DataFrame, new: pl.DataFrame, found: Inputs) -> None:
    if len(new) and not found.unchanged and new["verdict"].is_in(["unreadable", "no-spaces"]).all():
        first = new.row(0, named=True)
        others = f" The other {len(new) - 1:,} could not be read either." if len(new) > 1 else ""
        raise InputError(f"Nothing was added. {first['name'] or first['own_id']}: {first['reason']}{others}")
    if facts.is_empty():
        for name, table in found.tables.values():
            raise InputError(
                f"{name} has no column of texts; it has {', '.join(table.columns)}. "
                "Name that column with --text-column, or add the texts that this table describes."
            )
        raise InputError("There are no texts yet. Add them together with their metadata, or before it.")


def _consequences(earlier: pl.DataFrame, before: Intake, intake: Intake) -> list[str]:
    """What new options mean for the texts that were not read again."""
    if earlier.is_empty():
        return []
    if before.as_is != intake.as_is:
        difference = "with --as-is" if before.as_is else "without --as-is"
    elif before.language not in (None, intake.language) and not intake.as_is:
        difference = f"with --language {before.language}"
    elif before.repair and not intake.repair and not intake.as_is:
        return ["Without repairs, duplicates and blurbs now count in the earlier texts too."]
    else:
        return []
    raise SettingError(
        f'Nothing was added. {len(earlier):,} earlier texts, such as "{earlier["id"][0]}", were read '
        f"{difference}, and a study counts all its words in one way. "
        "Name those texts too in this command, or start another study."
    )


def _edited_rows(stored: pl.DataFrame, facts: pl.DataFrame) -> list[str]:
    rows = stored.filter(pl.col("origin").str.starts_with(IN_MEMORY))
    gone = rows.join(facts, on=["origin", "text_key"], how="anti")["id"]
    if gone.is_empty():
        return []
    return [f'{len(gone):,} earlier rows, such as "{gone[0]}", were replaced by their edited texts.']


def _with_tables(
    folder: Path, manifest: Manifest, facts: pl.DataFrame, found: Inputs
) -> tuple[Manifest, list[str]]:
    """Keep a copy of each metadata table. The last one given has the last word."""
    tables, notes = dict(manifest.tables), []
    named, date_column = found.given.tables, found.date_column
    if date_column and not (found.tables or found.rows or named):
        tables = {origin: table | {"date_column": date_column} for origin, table in tables.items()}
    for origin, (name, table) in (found.tables | named).items():
        if not matches(facts, table):
            mismatch = (
                f'No column of {name} holds the ids or file names of the texts, such as "{facts["id"][0]}".'
            )
            if origin in named:
                raise InputError(f"{mismatch} Nothing was added. Give the table a column that does.")
            notes.append(f"{mismatch} It has no column of texts either, so it was not used.")
            continue
        if not (date_column or any(map(is_known_column, table.columns))):
            notes.append(
                f'The first row of {name}, "{", ".join(table.columns)[:60]}", is taken for its header.'
            )
        key = digest(table.columns, table.write_csv())
        write_parquet(table, folder / "tables" / f"{key}.parquet")
        remembered = tables.pop(origin, {}).get("date_column", manifest.date_column)
        tables[origin] = {"name": name, "key": key, "date_column": date_column or remembered or ""}
    return replace(manifest, tables=tables), notes
