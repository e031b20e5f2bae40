"""Opening a study to read or to change it. One of an older format is brought up to date first."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wordtide.corpus.manifest import FORMAT, MANIFEST, Manifest, load_manifest
from wordtide.errors import StudyError
from wordtide.files import digest, remove_abandoned
from wordtide.jobs import Executor
from wordtide.progress import note

_LOCK = ".lock"
_COPIES: dict[str, TemporaryDirectory[str]] = {}
"""Up-to-date copies of old studies that cannot be written to. They are deleted when the program ends."""


def existing(folder: Path) -> Path:
    """The folder, provided that it is a study with something in it."""
    if load_manifest(folder).revision:
        return folder
    if not folder.exists():
        problem = f'There is no study "{folder}". Check the spelling, or start it with: wordtide add "{folder}" TEXTS'
    elif folder.is_file():
        problem = f'"{folder}" is a file, and a study is a folder. If it is a zipped study, unpack it first.'
    elif inner := next(folder.glob(f"*/{MANIFEST}"), None):
        problem = f'"{folder}" is not a study, but "{inner.parent}" inside it is. Name that folder.'
    else:
        problem = f'There are no texts in "{folder}". Add some first: wordtide add "{folder}" TEXTS'
    raise StudyError(problem)


def readable(folder: Path, executor: Executor) -> Path:
    """The folder to read the study from: its own, unless it is both old and read-only."""
    manifest = load_manifest(existing(folder))
    if manifest.format == FORMAT:
        return folder
    key = digest(folder, manifest)
    if key not in _COPIES:
        try:
            with editing(folder, executor):
                return folder
        except OSError as error:
            note(
                f'"{folder}" was saved by an earlier Wordtide and cannot be written to ({error.strerror}), '
                "so a temporary copy is brought up to date. Copy it to a writable disk to do that only once."
            )
        _COPIES[key] = _migrated_copy(folder, manifest, executor)
    return Path(_COPIES[key].name, folder.name)


def _migrated_copy(folder: Path, manifest: Manifest, executor: Executor) -> TemporaryDirectory[str]:
    from wordtide.corpus.migration import migrate

    temporary = TemporaryDirectory(prefix="wordtide-", ignore_cleanup_errors=True)
    copy = Path(temporary.name, folder.name)
    for path in (path for part in ("tables", "outside", "models") for path in (folder / part).glob("[!.]*")):
        link = copy / path.relative_to(folder)
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            link.symlink_to(path.absolute(), path.is_dir())
        except OSError:  # Windows lets few users make links.
            (shutil.copytree if path.is_dir() else shutil.copy)(path, link)
    migrate(folder, copy, manifest, executor)
    return temporary


@contextmanager
def editing(folder: Path, executor: Executor | None = None) -> Iterator[Manifest]:
    """Hold the study against other writers, starting it if need be, and give its manifest."""
    from filelock import FileLock, Timeout

    load_manifest(folder)
    is_new = not (folder / MANIFEST).exists()
    if is_new and folder.exists() and (folder.is_file() or any(folder.glob("[!.]*"))):
        zipped = "If it is a zipped study, unpack it first. " if folder.suffix.lower() == ".zip" else ""
        raise StudyError(
            f'"{folder}" is not a study, and already holds other data. {zipped}'
            "The study comes first and the texts after it: wordtide add NEW_FOLDER TEXTS"
        )
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        note(f'Waiting for another command to finish changing "{folder}".')
        lock.acquire()
    try:
        remove_abandoned(folder)
        if not (folder / MANIFEST).exists():
            Manifest().save(folder)
        if (manifest := load_manifest(folder)).format < FORMAT:
            from wordtide.corpus.migration import migrate

            migrate(folder, folder, manifest, executor or Executor(None))
            note(f'"{folder}" is now in format {FORMAT}, which earlier releases cannot open.')
        yield load_manifest(folder)
    finally:
        lock.release()
