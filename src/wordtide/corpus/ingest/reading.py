"""Reading new and changed inputs into segments, on all cores."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import polars as pl

from wordtide.corpus.ingest.batch import FACTS, SEGMENT_CHARACTERS, Batch, store_batch
from wordtide.corpus.ingest.items import ORIGINS, Item
from wordtide.files import compact, digest, read_parquet, stack
from wordtide.jobs import Executor
from wordtide.progress import task
from wordtide.read import formats
from wordtide.read.document import Document
from wordtide.read.sources import Source
from wordtide.settings import Intake

_ITEMS_IN_A_BATCH = 10_000
_RISKY_FILES_IN_A_BATCH = 4
_CRASHED = "The reader crashed or hung on this file, which is probably damaged. Fetch or save it again."


def ingest(
    items: Iterable[Item], total: float | None, store: Path, salt: object, intake: Intake, executor: Executor
) -> pl.DataFrame:
    """Store the items under `store` and give a row of facts for each document."""

    def job_of(group: list[Item]) -> _Job:
        known_by = [(item.origin["origin"], item.origin["version"]) for item in group]
        folder = store / digest(salt, intake, known_by, getattr(group[0].content, "id", None))
        return _Job(Batch(folder, [item.content for item in group], intake), group)

    stored = []
    with task("Reading", total) as advance:
        for job, path in _finish(map(job_of, _groups(items)), job_of, executor):
            stored.append((path, compact(_origins(job.items))))
            advance(sum(item.weight for item in job.items))
    # The facts are read only now, so that they and the workers are never in memory together.
    tables = [pl.DataFrame(schema=FACTS | ORIGINS).drop("item")]
    for path, origins in stored:
        facts = read_parquet(path)
        tables.append(compact(facts.drop("item").hstack(origins[facts["item"]])))
    return stack(tables)


def _origins(items: list[Item]) -> pl.DataFrame:
    """A row for each item. The rows of a table share one origin, which is converted once."""
    distinct = {id(item.origin): item.origin for item in items}
    rows = {key: row for row, key in enumerate(distinct)}
    return pl.DataFrame(list(distinct.values()), schema=ORIGINS)[[rows[id(item.origin)] for item in items]]


@dataclass(frozen=True)
class _Job:
    batch: Batch
    items: list[Item]


def _run(job: _Job) -> Path:
    return store_batch(job.batch)


def _finish(
    jobs: Iterator[_Job], job_of: Callable[[list[Item]], _Job], executor: Executor
) -> Iterator[tuple[_Job, Path]]:
    """Run the jobs. A batch that crashes is read again file by file, so that only the culprit is lost."""
    first = list(islice(jobs, 2))
    if len(first) == 1 and not first[0].batch.is_risky:
        yield first[0], _run(first[0])
        return
    suspects: list[Item] = []
    for job, path in executor.isolate(_run, chain(first, jobs)):
        if path is None:
            suspects += job.items
        else:
            yield job, path
    for job, path in executor.isolate(_run, (job_of([item]) for item in suspects)):
        if path is None:
            lost = Document(text="", id=getattr(job.items[0].content, "id", None), problem=_CRASHED)
            path = store_batch(replace(job.batch, items=[lost]))
        yield job, path


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    group: list[Item] = []
    load = 0.0
    for item in items:
        group.append(item)
        risky = isinstance(item.content, Source) and formats.is_risky(item.content)
        least = 1 / (_RISKY_FILES_IN_A_BATCH if risky else _ITEMS_IN_A_BATCH)
        load += max(item.size / SEGMENT_CHARACTERS, least)
        if load >= 1:
            yield group
            group, load = [], 0
    if group:
        yield group
