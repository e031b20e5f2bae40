"""Ask a source what it offers, and fetch what the folder lacks."""

import importlib
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from wordtide import progress
from wordtide.arguments import check_options, public
from wordtide.collect.addresses import FetchError
from wordtide.collect.items import Collection, Failure, Item
from wordtide.collect.ledger import FAILURES, Ledger
from wordtide.collect.options import LISTS, Options, flag, listed
from wordtide.collect.web import Web
from wordtide.errors import InputError, SettingError

# Each source is a module with `offer(web, options)`. Beside it are the options that are its own.
SOURCES = {
    "gutenberg": {"subject", "author", "mirror"},
    "openbook": {"subject"},
    "sprakbanken": {"corpus", "newspaper", "decade"},
    "korp": {"corpus", "word", "lemmas", "every"},
    "urls": {"table", "url_column"},
}


@public
def collect(source: str, directory: str | os.PathLike[str], **options: Any) -> Collection:
    """Fetch a source's files and their `metadata.csv` into a folder that `Study.add` can take.

    The keywords are the fields of `Options`. A file that fails is recorded and the rest go on;
    an error is raised only when there is nothing to show.
    """
    options |= {name: listed(options[name]) for name in LISTS if name in options}
    check_options("collect", options, Options)
    source = source.lower().replace("å", "a")
    chosen, folder = Options(**options), Path(directory).expanduser()
    _check(source, chosen)
    try:
        with closing(Web(chosen)) as web:
            Ledger(folder)  # refuse a foreign table before the first request
            offers = list(importlib.import_module(f"wordtide.collect.{source}").offer(web, chosen))
            items = [offer for offer in offers if isinstance(offer, Item)]
            failed = [offer for offer in offers if isinstance(offer, Failure)]
            if chosen.dry_run:
                return _look(items, failed, folder)
            with _locked(folder):
                result = _fetch(items, failed, folder, chosen)
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror}. Put that right and run the same command again."
        ) from error
    if not (result.fetched or result.present):
        raise InputError(
            f"Nothing was collected: {len(failed):,} failed. The first was {failed[0].id}: "
            f"{failed[0].reason}. All reasons are in {folder / FAILURES}."
        )
    return result


def _check(source: str, options: Options) -> None:
    if source not in SOURCES:
        raise SettingError(f"There is no source {source!r}. Choose from: {', '.join(SOURCES)}.")
    for field in fields(options):
        owners = [name for name, own in SOURCES.items() if field.name in own]
        value = getattr(options, field.name)
        given = value is not None if field.default is None else bool(value)
        if given and owners and source not in owners:
            raise SettingError(
                f"{flag(field.name)} is for {' and '.join(owners)}. Leave it out for {source}."
            )


def _look(items: list[Item], failed: list[Failure], folder: Path) -> Collection:
    ledger = Ledger(folder)
    return Collection(
        directory=folder,
        present=tuple(item.id for item in items if ledger.has(item)),
        failed=tuple(failed),
        planned=tuple({"id": item.id, **item.row, "url": item.url} for item in items if not ledger.has(item)),
    )


def _fetch(items: list[Item], failed: list[Failure], folder: Path, options: Options) -> Collection:
    ledger = Ledger(folder)
    present = tuple(item.id for item in items if ledger.has(item))
    missing = [item for item in items if not ledger.has(item)]
    fetched = []
    try:
        with progress.task("Collecting", len(missing)) as advance:
            for item in missing:
                try:
                    ledger.check_place(item)
                    row = {"url": item.url, **item.row, **item.fetch(folder / item.id), "id": item.id}
                    ledger.record({**row, "language": row.get("language") or options.language})
                    fetched.append(item.id)
                except FetchError as error:
                    failed.append(Failure(item.id, item.url, str(error)))
                advance(1)
    finally:
        ledger.save(failed)
    return Collection(directory=folder, fetched=tuple(fetched), present=present, failed=tuple(failed))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".collect.lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"Another run is collecting into {folder}. Wait for it to finish.") from None
