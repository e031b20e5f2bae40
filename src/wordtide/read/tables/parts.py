"""Taking a stream a part at a time."""

from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


def take(items: Iterator[T], size: int, size_of: Callable[[T], float]) -> list[T]:
    """The next items, up to the one that brings them to `size`."""
    taken, total = [], 0.0
    for item in items:
        taken.append(item)
        total += size_of(item)
        if total >= size:
            break
    return taken
