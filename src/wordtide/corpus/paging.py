"""Arrays as long as the text, which may not fit in memory. A long one lies in a file, and is read block by block."""

import mmap
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

BYTES_IN_MEMORY = 2**27
BLOCK = 2**22
_BLOCKS_AT_ONCE = 16


class Spool:
    """An array that grows at its end. It moves to a temporary file when it becomes long."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype, self.length = np.dtype(dtype), 0
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115

    def append(self, values: NDArray[Any]) -> None:
        self._file.write(np.ascontiguousarray(values, self._dtype).data)
        self.length += len(values)

    def read(self, ranges: Iterable[tuple[int, int]]) -> NDArray[Any]:
        """The values from each start up to its end, joined. Nothing may be appended afterwards."""
        size, values = self._dtype.itemsize, bytearray()
        for start, end in ranges:
            self._file.seek(start * size)
            values += self._file.read((end - start) * size)
        return np.frombuffer(values, self._dtype)

    def close(self) -> None:
        self._file.close()

    def array(self) -> NDArray[Any]:
        """Close the spool, and give all its values. Its file lasts as long as they do."""
        with self._file:
            if self.length * self._dtype.itemsize <= BYTES_IN_MEMORY:
                return self.read([(0, self.length)])
            self._file.flush()
            return np.ndarray(self.length, self._dtype, mmap.mmap(self._file.fileno(), 0))


def blocks(*arrays: NDArray[Any], size: int | None = None) -> Iterator[slice]:
    """The parts in which to read the first array. After each, all the arrays are let go of."""
    length, size = len(arrays[0]), size or BLOCK
    for start in range(0, length, size):
        yield slice(start, min(start + size, length))
        let_go(*arrays)


def by_block(array: NDArray[Any], places: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    """The order in which to read scattered places of an array: some indices into `places` at a time."""
    block = (places // (_BLOCKS_AT_ONCE * BLOCK)).astype(np.uint16)
    for some in np.split(np.argsort(block, kind="stable"), np.bincount(block).cumsum()[:-1]):
        yield some
        let_go(array)


def gathered(array: NDArray[Any], places: NDArray[np.int64]) -> NDArray[Any]:
    """The same as `array[places]`, with places past the ends moved to them."""
    flat = places.ravel().clip(0, len(array) - 1)
    values = np.empty(len(flat), array.dtype)
    for some in by_block(array, flat):
        values[some] = array[flat[some]]
    return values.reshape(places.shape)


def let_go(*arrays: NDArray[Any]) -> None:
    """Give back the memory of what was read of long arrays that lie in files."""
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
        if array.nbytes > BYTES_IN_MEMORY and hasattr(owner, "madvise"):
            owner.madvise(mmap.MADV_DONTNEED)
