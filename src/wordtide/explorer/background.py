"""The work behind the pages, which runs in the background on one shared inquiry."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.neighbours import nearest
from wordtide.cache import Value
from wordtide.errors import WordtideError
from wordtide.present.pages import figure
from wordtide.progress import Task, listener
from wordtide.study import Study

_SECONDS_OF_FRESH_PROGRESS = 1.0
_ONE_POINT = pl.DataFrame({"word": "a", "period": "all", "per_million": 1.0})


class Desk:
    def __init__(self, study: Study) -> None:
        self._study, self._lock = study, threading.Lock()
        self._running: set[object] = set()
        self._latest: tuple[float, Task] | None = None

    @property
    def inquiry(self) -> Inquiry:
        """The study as it is on disk now, so that `add` and `train` show without a restart."""
        with self._lock:
            return self._study.inquiry

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def progress(self) -> Task | None:
        """The long task that is running. Jobs wait for each other's models, so one task speaks for all."""
        latest = self._latest
        return latest[1] if latest and monotonic() - latest[0] < _SECONDS_OF_FRESH_PROGRESS else None

    def start(self, key: Hashable, make: Callable[[Inquiry], Value]) -> Future[Value]:
        inquiry = self.inquiry

        def job() -> Value:
            listener.set(self._hear)
            self._running.add(job)
            try:
                return make(inquiry)
            finally:
                self._running.discard(job)

        return inquiry.results.start("page", key, job, most=256)

    def _hear(self, task: Task) -> None:
        # A task that can say how far it has come is worth more than one that cannot.
        if task.total or not (self.progress and self.progress.total):
            self._latest = monotonic(), task

    def warm_up(self) -> None:
        """Load what the first word page needs, but train nothing unasked."""

        def load(inquiry: Inquiry) -> None:
            with suppress(WordtideError):
                inquiry.corpus.vocabulary(inquiry.plan.wording)
                if inquiry.models.are_ready(inquiry.periods.ample):
                    for model in inquiry.models.of(inquiry.periods.ample):
                        nearest(model, model.words[:1], 1)

        self.start("warm-up", load)
        # The first chart takes half a second more, to start the engine that draws it.
        self.start("engine", lambda _: figure("frequency", _ONE_POINT, 200))
