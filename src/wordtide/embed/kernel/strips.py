"""Rows are worked on in strips: tuples of vectors that lie side by side, and stay in registers.

Loops over a strip unroll at compile time.
"""

from typing import Any

from wordtide.embed.kernel.compiler import inlined
from wordtide.embed.kernel.simd import LANES, clamp, fma, load, replaced, splat, store

BLOCK = 4
"""Inputs that are trained together."""
NARROWEST = 2 * LANES
_LARGEST = 32.0
"""In repetitive text a row is in one step many times over, overshoots, and would grow without end."""


@inlined
def in_strips(work: Any, width: int, arguments: Any) -> None:
    """Call `work` for each strip of a row, with its first column and a strip of zeros.

    Three vectors of five rows, and a factor, fill AVX2's registers. One vector alone would wait on its sums.
    """
    zero, border = splat(0), width - (-width // LANES % 3) * NARROWEST
    for k in range(0, border, 3 * LANES):
        work(arguments, k, (zero, zero, zero))
    for k in range(border, width, NARROWEST):
        work(arguments, k, (zero, zero))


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
def move_input(pointer: Any, offset: int, change: Any) -> Any:
    """Add to a strip, and return what it held. Bounding the inputs restrains the outputs too."""
    before = load_strip(pointer, offset, change)
    for k in range(len(change)):
        store(pointer, offset + k * LANES, clamp(before[k] + change[k], -_LARGEST, _LARGEST))
    return before


@inlined
def add_times(total: Any, factor: float, strip: Any) -> Any:
    for k in range(len(strip)):
        total = replaced(total, k, fma(factor, strip[k], total[k]))
    return total


@inlined
def add_to_each(block: Any, factors: Any, row: int, strip: Any) -> Any:
    """Add a strip to each of a block's strips. `factors` holds BLOCK numbers for each row."""
    (a, b, c, d), f = block, row * BLOCK
    a, b = add_times(a, factors[f], strip), add_times(b, factors[f + 1], strip)
    return a, b, add_times(c, factors[f + 2], strip), add_times(d, factors[f + 3], strip)


@inlined
def add_from_each(strip: Any, factors: Any, row: int, block: Any) -> Any:
    """The reverse of `add_to_each`."""
    (a, b, c, d), f = block, row * BLOCK
    strip = add_times(add_times(strip, factors[f], a), factors[f + 1], b)
    return add_times(add_times(strip, factors[f + 2], c), factors[f + 3], d)
