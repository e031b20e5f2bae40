"""A strip is a tuple of vectors that lie side by side in a row. These loops over them unroll at compile time."""

from typing import Any

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.simd import LANES, fma, load, replaced, store


@inlined
def load_strip(pointer: Any, offset: int, like: Any) -> Any:
    for k in range(len(like)):
        like = replaced(like, k, load(pointer, offset + k * LANES))
    return like


@inlined
def store_strip(pointer: Any, offset: int, strip: Any) -> None:
    for k in range(len(strip)):
        store(pointer, offset + k * LANES, strip[k])


@inlined
def add_times(total: Any, factor: float, strip: Any) -> Any:
    for k in range(len(strip)):
        total = replaced(total, k, fma(factor, strip[k], total[k]))
    return total
