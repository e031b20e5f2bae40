"""The one cache of results, in memory and on disk, for any number of threads."""

import os
import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl

from wordtide.facts import Answer, notes_from_json, notes_to_json
from wordtide.files import digest, read_parquet, write_parquet

Value = TypeVar("Value")
Size = Callable[[Any], int]

_PACKAGE = Path(__file__).parent
_IMPORTS = re.compile(rb"\n *(?:import|from) (\w+)"), re.compile(rb'require\("(\w+)')
_REMEMBERED = 16
_NOTES = "__notes"


@cache
def code_version(folder: Path = _PACKAGE) -> str:
    """Changes with the source in a folder, and with the release of any library that the source imports."""
    source = b"".join(b"\n" + path.read_bytes() for path in sorted(folder.rglob("*.py"), key=str))
    imported = {name.decode().lower() for pattern in _IMPORTS for name in pattern.findall(source)}
    prefixes = tuple(name + end for name in imported for end in "-_")
    # Listing the folders takes a twentieth of the time that importing `importlib.metadata` does.
    installed = (name for place in sys.path if os.path.isdir(place) for name in os.listdir(place))  # noqa: PTH112, PTH208
    releases = {
        name for name in installed if name.endswith(".dist-info") and name.lower().startswith(prefixes)
    }
    return digest(source, sorted(releases))


@dataclass(frozen=True)
class FileFormat(Generic[Value]):
    """How one kind of value is kept in a file."""

    suffix: str
    read: Callable[[Path], Value]
    write: Callable[[Value, Path], None]


def _read_answer(path: Path) -> Answer:
    stored = read_parquet(path)
    return Answer(stored.slice(1).drop(_NOTES), notes_from_json(stored[_NOTES][0]))


def _write_answer(answer: Answer, path: Path) -> None:
    notes = pl.DataFrame({_NOTES: [notes_to_json(answer.notes)]})
    write_parquet(pl.concat([notes, answer.table], how="diagonal"), path)


_TABLE = FileFormat(".parquet", read_parquet, write_parquet)
_ANSWER = FileFormat(".parquet", _read_answer, _write_answer)


def _one(_: object) -> int:
    return 1


@dataclass(frozen=True)
class Cache:
    """Values by name and key. Each is made once however many threads ask, and a failure is tried again.

    A key is any value whose `repr` says all that the result depends on, beyond `context` and the code.
    """

    folder: Path
    context: str
    _values: dict[str, dict[str, Future[Any]]] = field(default_factory=dict)
    _turns: dict[str, threading.RLock] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def given(self, *context: object) -> "Cache":
        """The same cache, with these values in every key."""
        return replace(self, context=digest(self.context, *context))

    def answer(self, name: str, key: object, make: Callable[[], Answer]) -> Answer:
        """A table with its notes, kept on disk. Answers of one name are made in turn, which bounds memory."""

        def in_turn() -> Answer:
            with self.turn(name):
                return make()

        table, notes = self.remember(name, key, partial(self.stored, name, key, in_turn, _ANSWER))
        return Answer(table.clone(), list(notes))

    def table(self, name: str, key: object, make: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """A table, kept on disk."""
        return self.remember(name, key, partial(self.stored, name, key, make, _TABLE))

    def stored(self, name: str, key: object, make: Callable[[], Value], format: FileFormat[Value]) -> Value:
        """Any value, kept on disk only. A damaged file is made again."""
        path = self.path(name, key, format.suffix)
        with suppress(OSError, EOFError, ValueError, LookupError, pl.exceptions.PolarsError):
            return format.read(path)
        value = make()
        with suppress(OSError):  # A read-only study can still be asked.
            format.write(value, path)
        return value

    def path(self, name: str, key: object, suffix: str) -> Path:
        return self.folder / f"{name}-{digest(code_version(), self.context, key)}{suffix}"

    def remember(
        self, name: str, key: object, make: Callable[[], Value], *, most: int = _REMEMBERED, size: Size = _one
    ) -> Value:
        """Any value, kept in memory only. Those of its name used last are kept, up to `most` by their `size`."""
        future, work = self._claim(name, key, make, most, size)
        if work:
            work()
        return future.result()

    def start(self, name: str, key: object, make: Callable[[], Value], *, most: int) -> Future[Value]:
        """Like `remember`, in the background."""
        future, work = self._claim(name, key, make, most, _one)
        if work:
            threading.Thread(target=work, daemon=True).start()
        return future

    def holds(self, name: str, key: object) -> bool:
        """Whether the value is in memory."""
        return digest(self.context, key) in self._values.get(name, ())

    def turn(self, name: str) -> threading.RLock:
        """A lock for work that must not run twice at once."""
        return self._turns.setdefault(name, threading.RLock())

    def _claim(
        self, name: str, key: object, make: Callable[[], Value], most: int, size: Size
    ) -> tuple[Future[Value], Callable[[], None] | None]:
        """The value's future, and the work that fills it unless another thread has claimed that."""
        key = digest(self.context, key)
        with self._lock:
            values = self._values.setdefault(name, {})
            if key in values:
                values[key] = values.pop(key)
                return values[key], None
            # Room is made first, so that a large value and its successor are never in memory together.
            held = 0
            for old in [old for old in reversed(values) if values[old].done()]:
                held += size(values[old].result())
                if held >= most:
                    del values[old]
            future = values[key] = Future()

        def work() -> None:
            try:
                future.set_result(make())
            except BaseException as error:  # Also Ctrl-C, after which a notebook carries on.
                with self._lock:
                    del values[key]
                future.set_exception(error)

        return future, work
