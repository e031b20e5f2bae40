"""Vectors made by other tools, kept in a study as its periods or as reference models."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.manifest import Manifest
from wordtide.corpus.opening import editing
from wordtide.corpus.selection import span_of
from wordtide.embed.files import read_vectors
from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError, SettingError
from wordtide.facts import Answer
from wordtide.files import atomic, digest, remove

_FOLDER = "outside"


def import_vectors(
    folder: Path, files: Sequence[Path], names: Sequence[str], *, as_periods: bool, limit: int | None
) -> Answer:
    """Copy the files' vectors into the study. In a study with no texts they always become periods."""
    names = _checked_names(files, names)
    first = _read(files[0], limit)  # A mistyped name should not leave an empty study behind.
    with editing(folder) as manifest:
        has_texts = bool(manifest.revision) and not Corpus(folder, manifest).catalogue.is_empty()
        if has_texts and not as_periods:
            _refuse_selections([name for name in names if name not in manifest.outside])
        stored = [_store(folder, files[0], first)]
        stored += [_store(folder, path, _read(path, limit)) for path in files[1:]]
        keys = {name: str(row["key"]) for name, row in zip(names, stored, strict=True)}
        manifest = replace(manifest, outside=manifest.outside | keys)
        if as_periods or not has_texts:
            manifest = _with_periods(manifest, names)
        _save(folder, manifest)
    table = pl.DataFrame({"name": names}).hstack(pl.DataFrame(stored).drop("key"))
    note = (
        f"The study's periods are now {', '.join(manifest.plan.periods)}."
        if as_periods or not has_texts
        else f'Use it like a period, as in neighbours with --periods "all" "{names[0]}".'
    )
    return Answer(table, [note])


def _checked_names(files: Sequence[Path], given: Sequence[str]) -> list[str]:
    if not files:
        raise InputError("No file of vectors was given. Name at least one.")
    if given and len(given) != len(files):
        raise SettingError(
            f"{len(given)} names were given for {len(files)} files. Give one --name for each, or none."
        )
    names = [name.strip() for name in given or [path.stem for path in files]]
    for name in names:
        if name.lower() in ("", "all") or names.count(name) > 1:
            raise SettingError(
                f'The name "{name}" is empty, reserved or used twice. Give each file a --name of its own.'
            )
    return names


def _first_day(name: str) -> float | None:
    if (span := span_of(name)) is None:
        return None
    return -np.inf if span.first is None else float(span.first.astype(int))


def _refuse_selections(names: Sequence[str]) -> None:
    for name in names:
        if "=" in name or _first_day(name) is not None:
            raise SettingError(
                f'"{name}" already means a selection of this study\'s texts. Give another --name, '
                "or --as-periods if the vectors are to take the place of that period."
            )


def _read(path: Path, limit: int | None) -> Vectors:
    vectors = read_vectors(path)
    vectors = Vectors(vectors.words[:limit], np.ascontiguousarray(vectors.matrix[:limit]), vectors.ngrams)
    if len(vectors.words) < 2:
        raise InputError(f"{path} holds one word, which has no neighbours. Give a fuller file.")
    return vectors


def _store(folder: Path, path: Path, vectors: Vectors) -> dict[str, str | int]:
    key = digest(vectors.words, vectors.matrix.data, vectors.ngrams is not None)
    with atomic(folder / _FOLDER / key) as temporary:
        vectors.save(temporary)
    return {"key": key, "file": path.name, "words": len(vectors.words), "dim": vectors.matrix.shape[1]}


def _with_periods(manifest: Manifest, names: Sequence[str]) -> Manifest:
    """Periods imported earlier stay. If all the names are dates, they are put in order of time."""
    labels = list(dict.fromkeys([*(p for p in manifest.plan.periods if p in manifest.outside), *names]))
    if None not in map(_first_day, labels):
        labels.sort(key=lambda label: _first_day(label) or 0)
    return replace(manifest, plan=replace(manifest.plan, periods=tuple(labels), every=None))


def _save(folder: Path, manifest: Manifest) -> None:
    if manifest.revision:
        manifest.save(folder)
    else:
        from wordtide.corpus.ingest import catalogue, identity

        catalogue.commit(folder, manifest, identity.no_facts())
    for path in (folder / _FOLDER).iterdir():
        if path.name not in manifest.outside.values():
            remove(path)
