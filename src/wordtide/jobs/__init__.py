"""Running independent jobs. Each is single-threaded, so results do not depend on how many run at once."""

import faulthandler
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from wordtide.errors import SettingError, require
from wordtide.progress import Advance, task
from wordtide.settings import check_range

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

SILENCE_LIMIT_SECONDS = 120
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_THREAD_LIMIT"), "1")
_KEPT_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:5000,oversize_threshold:0",
}
"""Tells glibc and Polars to keep freed memory for the next job. Getting it anew takes a tenth of the time."""
_death_log: int | None = None


def heartbeat() -> None:
    """In a worker process, end the process unless this or `rest` is called again within the limit."""
    if _death_log is not None:
        faulthandler.dump_traceback_later(SILENCE_LIMIT_SECONDS, exit=True, file=_death_log)


def rest() -> None:
    if _death_log is not None:
        faulthandler.cancel_dump_traceback_later()


def _watch_for_hangs() -> None:
    global _death_log
    _death_log = _death_log or os.open(os.devnull, os.O_WRONLY)


def _prepare_worker(parent: int) -> None:
    _watch_for_hangs()
    faulthandler.disable()
    # A worker holds large word lists, which each full collection of garbage would walk through.
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()


def _awaited(future: "Future[Outcome]") -> Outcome:
    """Wakes now and then, since Ctrl-C does not interrupt a wait if the signal went to another thread."""
    while not future.done():
        wait([future], 0.2)
    return future.result()


def _few_ahead(submit: Callable[[Job], Any], jobs: Iterable[Job], workers: int) -> Iterator[tuple[Job, Any]]:
    """Each job with its future, in order, keeping the workers busy without holding every job in memory."""
    running: deque[tuple[Job, Any]] = deque()
    for job in jobs:
        running.append((job, submit(job)))
        if len(running) > 3 * workers:
            yield running.popleft()
    yield from running


def _on_cluster(work: Callable[[], Outcome]) -> Outcome:
    from threadpoolctl import threadpool_limits

    _watch_for_hangs()
    with threadpool_limits(1):
        return work()


def _no_progress(share: float) -> None:
    """A job on a cluster counts as progress only once it is done."""


@dataclass(frozen=True)
class Executor:
    jobs: int | None = None
    cluster: str | None = None
    """The address of a Dask scheduler whose workers see the same folders."""

    def __post_init__(self) -> None:
        check_range("jobs", self.jobs, 1, 4096)

    @property
    def workers(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1

    def compute(
        self, description: str, jobs: Sequence[Callable[[Advance], Outcome]], costs: Sequence[float]
    ) -> list[Outcome]:
        """Run jobs that release the interpreter lock, the costliest first. Each reports shares of its work."""
        if not jobs:
            return []
        if self.cluster:
            return self._compute_on_cluster(description, jobs, costs)
        from threadpoolctl import threadpool_limits

        stopping = threading.Event()

        def run(index: int) -> Outcome:
            def report(share: float) -> None:
                if stopping.is_set():
                    raise CancelledError
                advance(share * costs[index])

            return jobs[index](report)

        with task(description, sum(costs)) as advance, threadpool_limits(1):
            pool = ThreadPoolExecutor(self.workers)
            try:
                order = sorted(range(len(jobs)), key=lambda index: -costs[index])
                futures = {index: pool.submit(run, index) for index in order}
                return [_awaited(futures[index]) for index in range(len(jobs))]
            finally:
                stopping.set()
                pool.shutdown(cancel_futures=True)

    def each(self, work: Callable[[Job], Outcome], jobs: Iterable[Job], /) -> Iterator[Outcome]:
        """Like `map`, for jobs that release the interpreter lock and whose outcomes would not all fit in memory."""
        if self.cluster:
            yield from (future.result() for _, future in self._on_cluster_in_turn(work, jobs))
            return
        with ThreadPoolExecutor(self.workers) as pool:
            for _, future in _few_ahead(lambda job: pool.submit(work, job), jobs, self.workers):
                yield _awaited(future)

    def isolate(
        self, work: Callable[[Job], Outcome], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Outcome | None]]:
        """Run jobs in worker processes, taking few ahead. A job that kills its process gives None."""
        if self.cluster:
            yield from self._isolate_on_cluster(work, jobs)
            return
        from loky import ProcessPoolExecutor

        # One pool for each worker, so that a crash takes no other job with it.
        own, processes = threading.local(), []

        def run(job: Job) -> Outcome | None:
            if getattr(own, "process", None) is None:
                own.process = ProcessPoolExecutor(
                    1, env=_ONE_THREAD | _KEPT_MEMORY, initializer=_prepare_worker, initargs=(os.getpid(),)
                )
                processes.append(own.process)
            try:
                result: Outcome = own.process.submit(work, job).result()
            except BrokenExecutor:
                own.process = None
                return None
            return result

        pool = ThreadPoolExecutor(self.workers)
        try:
            for job, future in _few_ahead(lambda job: pool.submit(run, job), jobs, self.workers):
                yield job, _awaited(future)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.shutdown(kill_workers=True)

    def run(self, description: str, job: Callable[[], Outcome]) -> Outcome:
        """Run one job whose length is unknown."""
        with task(description, None):
            if not self.cluster:
                return job()
            with self._client() as client:
                result: Outcome = client.submit(_on_cluster, job, pure=False).result()
                return result

    def _client(self) -> Any:
        try:
            return require("distributed", extra="cluster").Client(
                self.cluster, timeout=10, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise SettingError(
                f"No Dask scheduler answers at {self.cluster}. Start one with `dask scheduler`, and give the "
                "address that it prints."
            ) from error

    def _compute_on_cluster(
        self, description: str, jobs: Sequence[Callable[[Advance], Outcome]], costs: Sequence[float]
    ) -> list[Outcome]:
        with self._client() as client, task(description, sum(costs)) as advance:
            futures = []
            for job, cost in zip(jobs, costs, strict=True):
                futures.append(
                    client.submit(_on_cluster, partial(job, _no_progress), pure=False, priority=cost)
                )
                futures[-1].add_done_callback(lambda _, cost=cost: advance(cost))
            return [future.result() for future in futures]

    def _isolate_on_cluster(
        self, work: Callable[[Job], Outcome], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Outcome | None]]:
        for job, future in self._on_cluster_in_turn(work, jobs):
            killed = isinstance(future.exception(), require("distributed", extra="cluster").KilledWorker)
            yield job, None if killed else future.result()

    def _on_cluster_in_turn(
        self, work: Callable[[Job], Outcome], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Any]]:
        with self._client() as client:

            def submit(job: Job) -> Any:
                return client.submit(_on_cluster, partial(work, job), pure=False)

            yield from _few_ahead(submit, jobs, max(sum(client.nthreads().values()), self.workers))
