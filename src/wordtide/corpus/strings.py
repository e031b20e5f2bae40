"""Numbering the strings of a text, without making an object of each."""

from typing import Any

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from wordtide.clean import hashing
from wordtide.corpus.columns import LOW_BYTES, eight_bytes, split_lines

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.uint32]
Starts = NDArray[np.int64]

_compiled = njit(cache=True, nogil=True)
_mix: Any = njit(hashing.mix)
_NEWLINE, _SPACE, _TAB, _RETURN = b"\n \t\r"
_FIRST_SLOTS, _FREE = 1 << 12, -1
_STRING = np.dtype([("head", "u8"), ("more", "u8"), ("start", "u4"), ("length", "u4")])


def number_strings(text: bytes | memoryview, ends: Starts) -> tuple[pl.Series, Numbers, Starts]:
    """Number the strings between ASCII blanks as they first occur, in parts of a text that end in a blank.

    Gives the distinct strings, the number of each use, and where each part's uses start.
    """
    data = np.frombuffer(b"".join([text, b" " * 16]), np.uint8)
    edges = _edges(data)
    numbers, lines = _number(data, eight_bytes(data), edges)
    starts = np.append(0, edges.searchsorted(ends.astype(np.uint32)) // 2)
    return split_lines([lines.tobytes()])[:-1], numbers, starts


@_compiled
def _edges(data: Bytes) -> Numbers:
    """Where each string starts and ends, in turn."""
    edges = np.empty(len(data) + 1, np.uint32)
    count, was_blank = np.uint64(0), True
    for place, byte in enumerate(data):
        is_blank = (byte == _SPACE) | ((byte >= _TAB) & (byte <= _RETURN))
        edges[count] = place
        count += np.uint64(is_blank != was_blank)
        was_blank = is_blank
    return edges[:count]


@_compiled
def _number(data: Bytes, eights: NDArray[np.uint64], edges: Numbers) -> tuple[Numbers, Bytes]:
    # A string is known by its first sixteen bytes and its length. Only a longer one is read again.
    count, distinct = len(edges) // 2, 0
    numbers, hashes, known = np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, _STRING)
    slots = np.full(_FIRST_SLOTS, _FREE, np.int32)
    for string in range(count):
        start: Any = np.int64(edges[2 * string])
        end: Any = np.int64(edges[2 * string + 1])
        length = end - start
        head = eights[start] & LOW_BYTES[min(length, 8)]
        more = eights[start + 8] & LOW_BYTES[min(max(length - 8, 0), 8)]
        hashed = _mix(head) + more
        for place in range(start + 16, end):
            hashed = _mix(hashed) + np.uint64(data[place])
        key = np.uint32(_mix(hashed) >> np.uint64(32))
        slot = key & (len(slots) - 1)
        while slots[slot] != _FREE:
            other = known[slots[slot]]
            if (other["head"] == head) & (other["more"] == more) & (other["length"] == length):
                same = 16
                while same < length and data[start + same] == data[other["start"] + same]:
                    same += 1
                if same >= length:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] != _FREE:
            numbers[string] = slots[slot]
            continue
        numbers[string], slots[slot], hashes[distinct], new = distinct, distinct, key, known[distinct]
        new["head"], new["more"], new["start"], new["length"] = head, more, start, length
        distinct += 1
        if 3 * distinct > len(slots):
            slots = _slots_for(hashes[:distinct], 4 * len(slots))
    lines, size = np.empty(len(data), np.uint8), 0
    for each in known[:distinct]:
        for place in range(each["start"], each["start"] + each["length"]):
            lines[size] = data[place]
            size += 1
        lines[size] = _NEWLINE
        size += 1
    return numbers, lines[:size]


@njit(nogil=True)
def _slots_for(hashes: Numbers, size: int) -> NDArray[np.int32]:
    slots = np.full(size, _FREE, np.int32)
    for number, key in enumerate(hashes):
        slot = key & (size - 1)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (size - 1)
        slots[slot] = number
    return slots
