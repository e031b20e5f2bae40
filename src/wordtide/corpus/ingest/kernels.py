"""The loops of `add` that visit every byte or token."""

import zlib
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.clean import hashing
from wordtide.corpus.strings import Bytes, Numbers, Starts

_compiled = njit(cache=True, nogil=True)
_mix: Any = njit(hashing.mix)
_CRC_STEPS = np.array([zlib.crc32(bytes([byte]), 2**32 - 1) ^ (2**32 - 1) for byte in range(256)], np.uint32)


@_compiled
def checksums(lines: Bytes, starts: Starts) -> NDArray[np.uint64]:
    """The CRC-32 of each line without its end, as zlib gives it."""
    found = np.empty(len(starts) - 1, np.uint64)
    for line in range(len(found)):
        crc = np.uint32(0xFFFFFFFF)
        for place in range(starts[line], starts[line + 1] - 1):
            crc = np.uint32(_CRC_STEPS[np.uint8(crc ^ lines[place])] ^ (crc >> np.uint32(8)))
        found[line] = crc ^ np.uint32(0xFFFFFFFF)
    return found


@_compiled
def expand(numbers: Numbers, starts: Starts, runs: Starts) -> tuple[Numbers, Starts]:
    """Replace each number n by runs[n]..runs[n + 1], and give where the `starts` among them have gone."""
    total = 0
    for number in numbers:
        total += runs[number + 1] - runs[number]
    expanded, moved = np.empty(total, np.uint32), np.zeros(len(starts), np.int64)
    count = 0
    for text in range(1, len(starts)):
        for number in numbers[starts[text - 1] : starts[text]]:
            for member in range(runs[number], runs[number + 1]):
                expanded[count] = member
                count += 1
        moved[text] = count
    return expanded, moved


@_compiled
def posting_gaps(tokens: Numbers, firsts: Starts) -> Numbers:
    """From firsts[form] on, each form's first position and then the distance from each to the next."""
    gaps = np.empty(len(tokens), np.uint32)
    written, previous = np.zeros(len(firsts), np.uint32), np.zeros(len(firsts), np.uint32)
    for position, form in enumerate(tokens):
        gaps[firsts[form] + written[form]] = position - previous[form]
        written[form] += 1
        previous[form] = position
    return gaps


@_compiled
def sentence_hashes(word_hashes: NDArray[np.uint64], tokens: Numbers, starts: Starts) -> NDArray[np.uint64]:
    """For each sentence, a hash of its words in their order."""
    hashes = np.zeros(len(starts) - 1, np.uint64)
    for sentence in range(len(hashes)):
        for place, form in enumerate(tokens[starts[sentence] : starts[sentence + 1]]):
            hashes[sentence] += _mix(word_hashes[form] + np.uint64(place))
    return hashes
