"""Progress and notes. They go to stderr, or to whoever is listening in this context."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from wordtide.keywords import for_caller

Advance = Callable[[float], None]

BAR_WIDTH = 24
SECONDS_BEFORE_SHOWING = 0.5
SECONDS_BETWEEN_FRAMES = 0.2
SECONDS_BETWEEN_LOG_LINES = 5.0
MOST_SECONDS_BETWEEN_LOG_LINES = 60.0


@dataclass
class Task:
    description: str
    total: float | None
    done: float = 0.0
    started: float = field(default_factory=time.monotonic)

    @property
    def share(self) -> float | None:
        return min(self.done / self.total, 1.0) if self.total else None

    def __str__(self) -> str:
        elapsed = time.monotonic() - self.started
        if not self.share:
            return f"{self.description}: {_duration(elapsed)} so far"
        return f"{self.description}: {self.share:.0%}, {_duration(elapsed / self.share - elapsed)} left"


listener: ContextVar[Callable[[Task], None] | None] = ContextVar("listener", default=None)


def note(text: str) -> None:
    print(("\r\x1b[K" if sys.stderr.isatty() else "") + for_caller(text), file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _draw(state: Task) -> None:
    filled = round((state.share or 0) * BAR_WIDTH)
    print(f"\r\x1b[K[{'#' * filled:<{BAR_WIDTH}}] {state}", end="", file=sys.stderr, flush=True)


@contextmanager
def task(description: str, total: float | None) -> Iterator[Advance]:
    """Give a function that records work done, from any thread."""
    state, lock, finished = Task(description, total), threading.Lock(), threading.Event()
    listen = listener.get()
    live = listen is None and sys.stderr.isatty()
    show = listen or (_draw if live else lambda state: note(str(state)))
    pause = SECONDS_BETWEEN_FRAMES if live or listen else SECONDS_BETWEEN_LOG_LINES

    def keep_showing() -> None:
        wait = max(pause, SECONDS_BEFORE_SHOWING)
        while not finished.wait(wait):
            show(state)
            # A log or a notebook keeps every line, so they come ever more seldom.
            wait = pause if live or listen else min(2 * wait, MOST_SECONDS_BETWEEN_LOG_LINES)

    def advance(amount: float) -> None:
        with lock:
            state.done += amount

    painter = threading.Thread(target=keep_showing, daemon=True)
    painter.start()
    try:
        yield advance
    finally:
        finished.set()
        painter.join()
        if live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
