"""Jobs that all read the same large arrays. Threads share them in memory, and a cluster through one file."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, TypeVar

import numpy as np

from wordtide.files import UNFINISHED
from wordtide.jobs import Executor
from wordtide.progress import Advance

Portion = TypeVar("Portion")
Outcome = TypeVar("Outcome")

_ALIGNMENT = 64


class Mapper(Protocol):
    """The built-in `map`, or `map_jobs`."""

    def __call__(
        self, work: Callable[[Portion], Outcome], parts: Sequence[Portion], /
    ) -> Iterable[Outcome]: ...


def map_jobs(
    executor: Executor,
    folder: Path,
    description: str,
    work: Callable[[Portion], Outcome],
    parts: Sequence[Portion],
) -> list[Outcome]:
    """A job for each part. They should cost about the same. A cluster's workers must see `folder`."""
    with _through_file(work, folder) if executor.cluster else nullcontext(work) as shared:
        return executor.compute(
            description, [partial(_job, shared, part) for part in parts], [1] * len(parts)
        )


def _job(work: Callable[[Portion], Outcome], part: Portion, advance: Advance) -> Outcome:
    result = work(part)
    advance(1)
    return result


@contextmanager
def _through_file(work: Callable[[Portion], Outcome], folder: Path) -> Iterator[Callable[[Portion], Outcome]]:
    """The same work, but light to send. Only the bytes of its arrays are written; the rest goes with each job."""
    buffers: list[pickle.PickleBuffer] = []
    outline, places = pickle.dumps(work, protocol=5, buffer_callback=buffers.append), []
    with TemporaryDirectory(
        prefix=f"{UNFINISHED}{os.getpid()}-", dir=folder, ignore_cleanup_errors=True
    ) as own:
        path = Path(own, "arrays").resolve()
        with path.open("wb") as file:
            for buffer in buffers:
                file.write(bytes(_ALIGNMENT - file.tell() % _ALIGNMENT))
                places.append(slice(file.tell(), file.tell() + file.write(buffer.raw())))
        yield partial(_from_file, outline, path, places)


def _from_file(outline: bytes, path: Path, places: list[slice], part: Any) -> Any:
    # Copy on write, since Numba would compile every kernel again for read-only arrays.
    mapped = np.memmap(path, mode="c")
    return pickle.loads(outline, buffers=[mapped[place] for place in places])(part)
