"""The work behind the pages, which runs in the background and is kept in the study's cache."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any

import polars as pl

from wordtide.cache import Value
from wordtide.errors import WordtideError
from wordtide.keywords import with_flags
from wordtide.present.pages import figure
from wordtide.progress import Task, listener
from wordtide.study import Study

_SECONDS_OF_FRESH_PROGRESS = 1.0
_PARTS_KEPT = 256
_ONE_POINT = pl.DataFrame({"word": "a", "period": "all", "per_million": 1.0})


class Background:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._running: set[Future[object]] = set()
        self._latest: tuple[float, Task] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def progress(self) -> Task | None:
        """The long task that is running. Jobs wait for each other's models, so one task speaks for all."""
        latest = self._latest
        return latest[1] if latest and monotonic() - latest[0] < _SECONDS_OF_FRESH_PROGRESS else None

    def start(self, key: object, make: Callable[[], Value]) -> Future[Value]:
        """Begin the work, unless it was begun for the study as it is now. So `add` shows without a restart."""

        @with_flags()
        def job() -> Value:
            listener.set(self._note_progress)
            return make()

        future: Future[Any] = self._study.cache.start("page", key, job, most=_PARTS_KEPT)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def _note_progress(self, task: Task) -> None:
        # A task that can say how far it has come is worth more than one that cannot.
        if task.total or not (self.progress and self.progress.total):
            self._latest = monotonic(), task

    def warm_up(self) -> None:
        def load() -> None:
            with suppress(WordtideError):  # The pages say what is wrong.
                self._study.preload()

        self.start("warm-up", load)
        # The first chart takes half a second more, to start the engine that draws it.
        self.start("engine", lambda: figure("frequency", _ONE_POINT, 200))
