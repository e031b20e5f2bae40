"""Many compact columns in one file, any part of which can be read without the rest.

The file holds the length of a JSON header in eight bytes, the header, and then the arrays that it places.
"""

import json
import mmap
import sys
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Header = dict[str, dict[str, Any]]
_LINES_IN_A_BLOCK = 256
_NUMBERS_IN_A_BLOCK = 4096
_ALIGNMENT = 8
LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_PHASES = 8
"""Eight packed numbers end on a whole byte, so every eighth one starts at the same bit of its byte."""


class ColumnWriter:
    def __init__(self) -> None:
        self._header: Header = {}
        self._arrays: list[NDArray[Any]] = []
        self._size = 0

    def array(self, name: str, array: NDArray[Any], **facts: int) -> None:
        self._header[name] = {"type": array.dtype.str, "count": len(array), "offset": self._size, **facts}
        padding = np.zeros(-array.nbytes % _ALIGNMENT, np.uint8)
        self._arrays += [np.ascontiguousarray(array), padding]
        self._size += array.nbytes + len(padding)

    def packed(self, name: str, numbers: NDArray[np.integer]) -> None:
        """Numbers in as many bits as the largest needs, for reading at scattered places."""
        bits = max(int(numbers.max(initial=0)).bit_length(), 8)
        data = np.zeros(len(numbers) * bits // 8 + 16, np.uint8)
        for phase in range(_PHASES):
            some, (first, shift) = numbers[phase::_PHASES], divmod(phase * bits, 8)
            eight_bytes(data)[first::bits][: len(some)] |= some.astype(np.uint64) << shift
        self.array(name, data, bits=bits, length=len(numbers))

    def compressed(self, name: str, data: memoryview, block: int) -> None:
        self._blocks(name, (data[start : start + block] for start in range(0, len(data), block)), block=block)

    def small_numbers(self, name: str, numbers: NDArray[np.uint32]) -> None:
        """Each byte of the numbers apart, since the high ones are mostly zero and compress well."""
        places = max((int(numbers.max(initial=0)).bit_length() + 7) // 8, 1)
        self._header[name] = {"bytes": places}
        for place in range(places):
            self.compressed(
                f"{name}.{place}", (numbers >> 8 * place).astype(np.uint8).data, _NUMBERS_IN_A_BLOCK
            )

    def sorted_lines(self, name: str, lines: pl.Series) -> None:
        """Lines in the order of their bytes. The first of each block is listed, to tell which block to read."""
        ends = np.cumsum(lines.str.len_bytes().to_numpy() + 1, dtype=np.int64)
        bounds = [0, *ends[_LINES_IN_A_BLOCK - 1 : -1 : _LINES_IN_A_BLOCK].tolist(), *ends[-1:].tolist()]
        data = joined_lines(lines)
        self._blocks(
            name, (data[start : end - 1] for start, end in pairwise(bounds)), block=_LINES_IN_A_BLOCK
        )
        self.array(f"{name}.firsts", np.frombuffer(joined_lines(lines[::_LINES_IN_A_BLOCK]), np.uint8))

    def _blocks(self, name: str, blocks: Iterable[memoryview], block: int) -> None:
        compressor = zstd.ZstdCompressor(level=1)
        frames = [compressor.compress(each, compressor.FLUSH_FRAME) for each in blocks]
        self.array(name, np.frombuffer(b"".join(frames), np.uint8), block=block)
        self.array(f"{name}.starts", np.cumsum([0, *map(len, frames)], dtype=np.uint32))

    def save(self, path: Path) -> None:
        header = json.dumps(self._header, separators=(",", ":")).encode()
        header += b" " * (-len(header) % _ALIGNMENT)
        with path.open("wb") as stream:
            stream.writelines(
                [len(header).to_bytes(8, "little"), header, *(each.data for each in self._arrays)]
            )


def joined_lines(lines: pl.Series) -> memoryview:
    return memoryview(lines.str.join("\n").cast(pl.Binary).item())


def sorted_rows(lines: pl.Series) -> NDArray[np.uint32]:
    """The order of the lines' bytes. Their first eight, as a number, settle most comparisons sooner."""
    lengths = lines.str.len_bytes().to_numpy().astype(np.int64)
    eights = eight_bytes(np.frombuffer(b"".join([joined_lines(lines), bytes(8)]), np.uint8))
    heads = (eights[np.cumsum(lengths + 1) - lengths - 1] & LOW_BYTES[lengths.clip(max=8)]).byteswap()
    order = np.argsort(heads).astype(np.uint32)
    same = np.diff(heads[order]) == 0
    tied = np.append(same, False) | np.append(False, same) if len(lines) else same
    order[tied] = order[tied][lines[order[tied]].arg_sort().to_numpy()]
    return order


def split_lines(blocks: list[bytes]) -> pl.Series:
    return pl.Series(blocks, dtype=pl.Binary).cast(pl.String).str.split("\n").explode()


def eight_bytes(data: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """The eight bytes from each place on, as one number."""
    return np.ndarray(len(data) - 7, "<u8", data, strides=(1,))


class ColumnReader:
    """Raises ValueError or OSError for a damaged file. The file stays open while this or its arrays live."""

    def __init__(self, path: str, header: Header | None = None) -> None:
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123  A look-up opens thousands.
            self._map = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self._start = 8 + int.from_bytes(self._map[:8], "little")
        self.header: Header = header or json.loads(self._map[8 : self._start])

    def array(self, name: str) -> NDArray[Any]:
        column = self.header[name]
        return np.frombuffer(self._map, column["type"], column["count"], self._start + column["offset"])

    def unpacked(self, name: str) -> NDArray[np.uint32]:
        data, bits = eight_bytes(self.array(name)), self.header[name]["bits"]
        numbers = np.empty(self.header[name]["length"], np.uint32)
        for phase in range(_PHASES):
            some, (first, shift) = numbers[phase::_PHASES], divmod(phase * bits, 8)
            some[:] = data[first::bits][: len(some)] >> shift
        numbers &= 2**bits - 1
        return numbers

    def unpacked_at(self, name: str, places: NDArray[np.int64]) -> NDArray[np.int64]:
        bits = self.header[name]["bits"]
        starts = places * bits
        around = eight_bytes(self.array(name))[starts >> 3].view(np.int64)
        return np.asarray((around >> (starts & 7)) & (2**bits - 1))

    def slices(self, name: str, runs: Iterable[tuple[int, int]]) -> list[bytes]:
        """Runs of a compressed column's bytes, each given by its start and end."""
        blocks, size = _Blocks(self, name), self.header[name]["block"]
        return [
            b"".join(
                blocks[number][max(start - number * size, 0) : end - number * size]
                for number in range(start // size, (end - 1) // size + 1)
            )
            for start, end in runs
        ]

    def small_numbers(self, name: str, runs: list[tuple[int, int]]) -> NDArray[np.uint32]:
        """The numbers in these runs, one run after another."""
        numbers = np.zeros((sum(end - start for start, end in runs), 4), np.uint8)
        for place in range(self.header[name]["bytes"]):
            numbers[:, place] = np.frombuffer(b"".join(self.slices(f"{name}.{place}", runs)), np.uint8)
        return numbers.view("<u4").ravel()

    def lines(self, name: str) -> pl.Series:
        blocks = _Blocks(self, name)
        return split_lines([blocks[number] for number in range(self.header[f"{name}.starts"]["count"] - 1)])

    def first_lines(self, name: str) -> list[bytes]:
        """The first line of each block."""
        return self.array(f"{name}.firsts").tobytes().split(b"\n") if self.header[name]["count"] else []

    def blocks_of_lines(self, name: str, numbers: range) -> bytes:
        """Here the last line has an end too."""
        return b"\n".join([*map(_Blocks(self, name).__getitem__, numbers), b""])

    def lines_at(self, name: str, rows: list[int]) -> list[bytes]:
        blocks, size = _Blocks(self, name), self.header[name]["block"]
        last = dict(divmod(row, size) for row in sorted(set(rows)))
        lines = {number: blocks[number].split(b"\n", place + 1) for number, place in last.items()}
        return [lines[row // size][row % size] for row in rows]

    def lines_of(self, name: str, keys: Iterable[bytes]) -> dict[int, bytes]:
        """By row, the lines whose first field, up to a tab, is one of the keys."""
        blocks, size, firsts = _Blocks(self, name), self.header[name]["block"], self.first_lines(name)
        read: dict[int, list[bytes]] = {}
        found = {}
        for key in keys:
            low, high = key + b"\t", key + b"\n"
            for number in range(max(bisect_left(firsts, low) - 1, 0), bisect_left(firsts, high)):
                if number not in read:
                    read[number] = blocks[number].split(b"\n")
                lines = read[number]
                for place in range(bisect_left(lines, low), bisect_left(lines, high)):
                    found[number * size + place] = lines[place]
        return found


class _Blocks(dict[int, bytes]):
    """A column's blocks, each decompressed on first use."""

    def __init__(self, reader: ColumnReader, name: str) -> None:
        self._data, self._starts = reader.array(name).data, reader.array(f"{name}.starts")

    def __missing__(self, number: int) -> bytes:
        try:
            self[number] = zstd.decompress(self._data[self._starts[number] : self._starts[number + 1]])
        except zstd.ZstdError as error:
            raise ValueError(error) from error
        return self[number]
