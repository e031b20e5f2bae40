"""`add`: read what is new among the inputs, and commit it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.corpus.corpus import LOCATION, Corpus
from wordtide.corpus.ingest import catalogue, identity
from wordtide.corpus.ingest.inputs import Inputs, gather
from wordtide.corpus.ingest.items import IN_MEMORY, by_date
from wordtide.corpus.ingest.language import guess_language
from wordtide.corpus.ingest.reading import ingest
from wordtide.corpus.manifest import Manifest
from wordtide.corpus.opening import editing
from wordtide.corpus.segment import Segment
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


def add(
    folder: Path, inputs: Iterable[Any], recipe: str | None, options: Mapping[str, Any], executor: Executor
) -> tuple[pl.DataFrame, list[str]]:
    """Give the catalogue's rows for the inputs, and notes. Nothing changes until the last step."""
    given = gather(inputs, options.get("metadata", []), options.get("encoding"))
    date = as_text(options.get("date"))
    if date is not None:
        _check_date(date, "--date ")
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
        found.sort(folder, manifest.revision, before)
        new, intake = _read(found, folder, manifest, executor)
        _refuse_if_unreadable(new, found)
        if found.unchanged and new.is_empty():
            found.notes.append("These texts were already in the study, so none was read again.")
        new = _without_failures(new, before, found)
        texts = partial(_stored_texts, folder)
        merged = identity.merge(before, new, found.unchanged, date, texts, bool(options.get("replace")))
        del new  # A million rows leave no room for a second copy.
        merged = replace(merged, facts=merged.facts.sort("id"))
        facts = merged.facts
        _refuse_if_empty(facts, found)
        earlier = facts.select("id", "segment", "verdict").filter(
            pl.col("segment").is_in(before["segment"].unique().implode()), verdict="sound"
        )
        notes = given.notes + found.notes + _consequences(earlier, manifest.intake, intake)
        manifest, ignored = _with_tables(folder, manifest, facts, found)
        # A data frame that is added twice is stored anew. Keeping the first copy keeps its cached results.
        is_same = intake == manifest.intake and _are_alike(facts, before)
        manifest = replace(
            manifest.following(merged.ids),
            intake=intake,
            text_column=found.text_column or manifest.text_column,
            date_column=found.date_column or manifest.date_column,
        )
        manifest, described = catalogue.commit(folder, manifest, before if is_same else facts.drop("^__.*$"))
        documents = Corpus(folder, manifest).catalogue
    if facts["__given"].any():
        others = facts["id"].filter(~facts["__given"])
        documents = documents.filter(~pl.col("id").is_in(others.implode()))
        notes = _account(merged) + notes
    return documents, notes + ignored + described + manifest.notes


def _check_date(date: str, option: str = "") -> None:
    if parse_date(date) is None:
        raise SettingError(
            f'{option}"{date}" is not a date. Write it like 1850, 1850-03-02, 1880-1889 or 44BC.'
        )


def _account(merged: identity.Merged) -> list[str]:
    """What came, changed and left, and what was kept in doubt."""
    notes = [f"Documents: {merged.came:,} new, {merged.changed:,} changed, {merged.left:,} removed."]
    if len(namesakes := merged.namesakes):
        wanted, given = namesakes.row(0)
        notes.append(
            f"{len(namesakes):,} new rows have the id of another text, so both are kept: "
            f'the new "{wanted}" is called "{given}". If they are corrections, add them with --replace.'
        )
    if len(merged.stayed):
        notes.append(
            f"{len(merged.stayed):,} documents, such as {some_of(merged.stayed.sort())}, are no longer in "
            "their file, or were rewritten past recognition. They stay until you add with --replace."
        )
    rows = merged.facts.select("id", "__given")
    if len(others := rows.filter(~pl.col("__given"), ~pl.col("id").is_in(merged.stayed.implode()))["id"]):
        notes.append(
            f"The study also keeps {len(others):,} documents from before, such as {some_of(others.sort())}. "
            "With --replace, they are removed."
        )
    return notes


def _read(found: Inputs, folder: Path, manifest: Manifest, executor: Executor) -> tuple[pl.DataFrame, Intake]:
    """The new documents' facts, and the intake with its language settled."""
    intake, rows = found.intake, chain.from_iterable(found.rows)
    if intake.language is None:
        intake = replace(intake, language=guess_language(found.files, found.excerpts, intake, executor))
        if intake.language and not intake.as_is:
            name = language_for(intake.language).name
            found.notes.append(f"The language looks like {name}; --language overrules that.")
    items = chain(by_date(found.files), rows)
    size = None if found.given.data else found.size
    return ingest(items, size, folder / "segments", manifest.revision, intake, executor), intake


def overrule(folder: Path, statuses: Mapping[str, str | None], dates: Mapping[str, str]) -> None:
    """Use, set aside or date documents whatever was found. A status of None, or an empty date, undoes that."""
    for date in filter(None, dates.values()):
        _check_date(date)
    with editing(folder) as manifest:
        facts = Corpus(folder, manifest).table("facts")
        sizes = dict(facts.select("id", "tokens").rows())
        for name in (*statuses, *dates):
            if name not in sizes:
                raise InputError(f'There is no document "{name}". `wordtide documents` lists the ids.')
            if statuses.get(name) == catalogue.USED and not sizes[name]:
                raise InputError(
                    f'"{name}" cannot be used, since no words were read from it. '
                    "Mend the file and add it again."
                )
        overruled = {name: status for name, status in (manifest.overruled | dict(statuses)).items() if status}
        redated = {name: date for name, date in (manifest.redated | dict(dates)).items() if date}
        catalogue.commit(folder, replace(manifest, overruled=overruled, redated=redated), facts)


def _intake(manifest: Manifest, recipe: str | None, options: Mapping[str, Any]) -> Intake:
    intake = intake_from(manifest.intake, recipe, options)
    return replace(intake, language=language_for(intake.language).code) if intake.language else intake


def _without_failures(new: pl.DataFrame, before: pl.DataFrame, found: Inputs) -> pl.DataFrame:
    """A file that has become unreadable or empty is no new version. What it gave before stands."""
    had_text = pl.col("origin").is_in(before.drop_nulls("segment")["origin"].unique().implode())
    failed = had_text & pl.col("segment").is_null().all().over("origin")
    failures = new.filter(failed).unique("origin", keep="first", maintain_order=True)
    if len(failures):
        first = failures.row(0, named=True)
        found.unchanged.update(failures["origin"])
        found.notes.append(
            f"{len(failures):,} files now give no text, so the study keeps what they gave before. "
            f"{first['name'] or first['stem']}: {first['reason']}"
        )
    return new.filter(~failed)


def _stored_texts(folder: Path, facts: pl.DataFrame) -> list[str]:
    texts: dict[int, str] = {}
    for rows in facts.select(*LOCATION.values()).with_row_index().partition_by("segment"):
        segment = Segment(folder / "segments" / rows["segment"][0])
        found = segment.texts(rows["first_sentence"].to_numpy(), rows["end_sentence"].to_numpy())
        texts.update(zip(rows["index"], found, strict=True))
    return [texts[row] for row in range(len(facts))]


def _are_alike(facts: pl.DataFrame, before: pl.DataFrame) -> bool:
    """Whether only data frames were added again, and nothing in them differs."""
    place = pl.when(~pl.col("origin").str.starts_with(IN_MEMORY)).then("origin")
    content = [place, *(name for name in before.columns if name not in (*LOCATION.values(), "origin"))]
    return len(facts) == len(before) and facts.select(content).equals(before.select(content))


def _refuse_if_unreadable(new: pl.DataFrame, found: Inputs) -> None:
    if len(new) and not found.unchanged and new["verdict"].is_in(["unreadable", "no-spaces"]).all():
        first = new.row(0, named=True)
        others = f" The other {len(new) - 1:,} could not be read either." if len(new) > 1 else ""
        raise InputError(f"Nothing was added. {first['name'] or first['own_id']}: {first['reason']}{others}")


def _refuse_if_empty(facts: pl.DataFrame, found: Inputs) -> None:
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
        return [
            "Without repairs, duplicates and marked passages are now trained on in the earlier texts too."
        ]
    else:
        return []
    raise SettingError(
        f'Nothing was added. {len(earlier):,} earlier texts, such as "{earlier["id"][0]}", were read '
        f"{difference}, and a study counts all its words in one way. "
        "Name those texts too in this command, or start another study."
    )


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
