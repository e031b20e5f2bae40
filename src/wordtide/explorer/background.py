"""The work behind the pages, which runs in the background on one shared inquiry."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic

import polars as pl

from wordtide.analysis.inquiry import Answer, Inquiry
from wordtide.analysis.vectors.neighbours import nearest
from wordtide.corpus.periods import Period
from wordtide.corpus.stream import Stream
from wordtide.embed.models import Model
from wordtide.embed.vectors import Vectors
from wordtide.errors import WordtideError
from wordtide.explorer.memory import Memory, Value
from wordtide.present.finer import over_time
from wordtide.present.pages import figure
from wordtide.progress import Task, listener
from wordtide.study import Study

_SECONDS_OF_FRESH_PROGRESS = 1.0
_ONE_POINT = pl.DataFrame({"word": "a", "period": "all", "per_million": 1.0})


class SharedInquiry(Inquiry):
    """An inquiry for many threads at once, which keeps at hand what page after page asks for."""

    def __init__(self, plain: Inquiry) -> None:
        super().__init__(plain.corpus, plain.plan, plain.executor)
        self._memory, self._uses = Memory(64), Memory(16)
        self._turns: dict[str, threading.RLock] = {}
        self._training, self._reading = threading.RLock(), threading.Lock()

    def models(self, chosen: Sequence[Period], *, with_pooled: bool = False) -> list[Model]:
        def load() -> list[Model]:
            if self.shelf.are_ready(chosen, self.plan.training):
                return Inquiry.models(self, chosen)
            with self._training:
                return Inquiry.models(self, chosen, with_pooled=with_pooled)

        return list(self._memory.now(("models", *self.keys(chosen)), load))

    def each_model(self, chosen: Sequence[Period], seed_offset: int = 0) -> Iterator[Model]:
        return super().each_model(chosen, seed_offset) if seed_offset else iter(self.models(chosen))

    def pooled(self) -> Vectors:
        return self._memory.now("pooled", super().pooled)

    def stream(self, documents: pl.DataFrame) -> Stream:
        with self._reading:
            return super().stream(documents)

    def uses(self, words: list[str], documents: pl.DataFrame) -> pl.DataFrame:
        if documents is not self.documents:
            return super().uses(words, documents)
        return self._uses.now(tuple(words), lambda: Inquiry.uses(self, words, documents))

    def cached(self, name: str, key: object, make: Callable[[], Answer]) -> Answer:
        def in_turn() -> Answer:
            # Someone who clicks through ten words must not have ten timelines in memory at once.
            with self._turns.setdefault(name, threading.RLock()):
                return make()

        table, notes = self._memory.now((name, repr(key)), lambda: Inquiry.cached(self, name, key, in_turn))
        return Answer(table, list(notes))

    def series(self, periods: Sequence[Period]) -> list[Period]:
        return self._memory.now(("series", *self.keys(periods)), lambda: over_time(self, periods))


class Desk:
    def __init__(self, study: Study) -> None:
        self._study, self._lock = study, threading.Lock()
        self._shared, self._jobs = Memory(1), Memory(256)
        self._latest: tuple[float, Task] | None = None

    @property
    def inquiry(self) -> SharedInquiry:
        """The study as it is on disk now, so that `add` and `train` show without a restart."""
        with self._lock:
            plain = self._study.inquiry
        return self._shared.now(plain, lambda: SharedInquiry(plain))

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    @property
    def progress(self) -> Task | None:
        """The long task that is running. Jobs wait for each other's models, so one task speaks for all."""
        latest = self._latest
        return latest[1] if latest and monotonic() - latest[0] < _SECONDS_OF_FRESH_PROGRESS else None

    def start(self, key: Hashable, make: Callable[[SharedInquiry], Value]) -> Future[Value]:
        inquiry = self.inquiry

        def job() -> Value:
            listener.set(self._hear)
            return make(inquiry)

        return self._jobs.soon((inquiry, key), job)

    def _hear(self, task: Task) -> None:
        # A task that can say how far it has come is worth more than one that cannot.
        if task.total or not (self.progress and self.progress.total):
            self._latest = monotonic(), task

    def warm_up(self) -> None:
        """Load what the first word page needs, but train nothing unasked."""

        def load(inquiry: SharedInquiry) -> None:
            with suppress(WordtideError):
                inquiry.corpus.vocabulary(inquiry.plan.wording)
                if inquiry.shelf.are_ready(inquiry.periods, inquiry.plan.training):
                    for model in inquiry.models(inquiry.periods):
                        nearest(model, model.words[:1], 1)

        self.start("warm-up", load)
        # The first chart takes half a second more, to start the engine that draws it.
        self._jobs.soon("engine", lambda: figure("frequency", _ONE_POINT, 200))
