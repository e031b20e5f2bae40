"""Work that is done once however many threads ask for it, and remembered for a while."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memory:
    """The latest results by key. A failure is forgotten, so asking again tries again."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._futures: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    def now(self, key: Hashable, make: Callable[[], Value]) -> Value:
        return self._future(key, make, lambda work: work()).result()

    def soon(self, key: Hashable, make: Callable[[], Value]) -> Future[Value]:
        return self._future(key, make, lambda work: threading.Thread(target=work, daemon=True).start())

    @property
    def busy(self) -> bool:
        with self._lock:
            return not all(future.done() for future in self._futures.values())

    def _future(
        self, key: Hashable, make: Callable[[], Value], start: Callable[[Callable[[], None]], None]
    ) -> Future[Value]:
        with self._lock:
            if key in self._futures:
                self._futures.move_to_end(key)
                return self._futures[key]
            finished = [old for old, future in self._futures.items() if future.done()]
            for old in finished[: max(len(finished) + 1 - self._size, 0)]:
                del self._futures[old]
            future = self._futures[key] = Future()

        def work() -> None:
            try:
                future.set_result(make())
            except Exception as error:
                with self._lock:
                    del self._futures[key]
                future.set_exception(error)

        start(work)
        return future
