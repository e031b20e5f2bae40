"""The speller's rules, compiled, for words that hold nothing but letters of its alphabet. Nearly all do."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordtide.clean.speller import WORD, Kind, Speller, strip_accents

Units = NDArray[np.uint16]

STRANGE = len(Kind)
"""Stands for the kind of a word that is broken, unless some rule for old spellings makes it plausible."""
_UNDECIDED = STRANGE + 1
_KNOWN, _PLAUSIBLE = int(Kind.KNOWN), int(Kind.PLAUSIBLE)
_SPACE, _UNITS = ord(" "), 2**16
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Sorted(NamedTuple):
    """What `WORD` finds in a text."""

    kinds: bytes
    """Of each word, or STRANGE."""
    distinct: int
    lone_letters: int


def sort_words(text: str, speller: Speller) -> Sorted:
    kinds, distinct, others, lone = _sort(_units(text), *_tables(speller))
    undecided = others.tobytes().decode("utf-16-le", "surrogatepass").split()
    kinds[kinds == _UNDECIDED] = np.frombuffer(bytes(map(speller.__getitem__, undecided)), np.uint8)
    return Sorted(kinds.tobytes(), distinct, lone)


def count_of(characters: re.Pattern[str], text: str) -> int:
    """How many of a text's characters are in a class."""
    return int(np.count_nonzero(_members(characters).take(_units(text))))


@cache
def _members(characters: re.Pattern[str]) -> NDArray[np.bool_]:
    members = np.ones(_UNITS, np.bool_)
    members[_units(characters.sub("", "".join(map(chr, range(_UNITS)))))] = False
    return members


def _units(text: str) -> Units:
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), np.uint16)


_LETTER = np.dtype([("in_word", "u2"), ("small", "u2"), ("bare", "u2"), ("number", "u2")])
"""A letter in lower case, that without its accent, and a number for it from 1. Other characters have zeros."""


@cache
def _tables(speller: Speller) -> tuple[NDArray[np.void], NDArray[np.uint64], NDArray[np.bool_], bool]:
    """Each character, the listed words, their runs of three letters, and whether those settle all."""
    letters = np.zeros(_UNITS, _LETTER)
    letters["in_word"] = _members(WORD)
    numbers = {" ": 0}
    for small in speller.alphabet[1:] if speller.words else "":
        if len(bare := strip_accents(small)) == 1 and speller.is_native(small) and WORD.fullmatch(small):
            number = numbers.setdefault(bare, len(numbers))
            # A capital sigma has two small letters.
            for letter in {small, small.upper()} - {"Σ"}:
                if len(letter) == 1 and letter.lower() == small:
                    letters[ord(letter)] = 1, ord(small), ord(bare), number
    runs = np.zeros((len(numbers),) * 3, np.bool_)
    settles = bool(speller.words) and not (speller.language.impossible or speller.unaccented)
    for run in speller.spellings if settles else ():
        if len(run) == 3 and all(map(numbers.__contains__, run)):
            runs[tuple(numbers[letter] for letter in run)] = True
    slots = np.zeros(2 ** (2 * len(speller.words)).bit_length(), np.uint64)
    _enter(slots, _units("\n".join([*speller.words, ""])))
    return letters, slots, runs, settles


@njit(nogil=True)
def _extended(hashed: np.uint64, unit: np.uint16) -> np.uint64:
    hashed = (hashed ^ np.uint64(unit)) * _ODD
    return hashed ^ (hashed >> np.uint64(32))


@njit(nogil=True)
def _slot(slots: NDArray[np.uint64], hashed: np.uint64) -> np.uint64:
    """The slot that holds this hash, or else the empty one that would."""
    last = np.uint64(len(slots) - 1)
    slot = hashed & last
    while slots[slot] != hashed and slots[slot]:
        slot = (slot + np.uint64(1)) & last
    return slot


@njit(cache=True)
def _enter(slots: NDArray[np.uint64], lines: Units) -> None:
    hashed = _ODD
    for unit in lines:
        if unit == ord("\n"):
            slots[_slot(slots, hashed)] = hashed
            hashed = _ODD
        else:
            hashed = _extended(hashed, unit)


@njit(cache=True)
def _sort(
    text: Units, letters: NDArray[np.void], listed: NDArray[np.uint64], runs: NDArray[np.bool_], settles: bool
) -> tuple[NDArray[np.uint8], int, Units, int]:
    """Each word's kind, the number of distinct words, the undecided ones with spaces, and the lone letters."""
    kinds, others = np.empty(len(text), np.uint8), np.empty(len(text) + 1, np.uint16)
    size = 2
    while size <= len(text):
        size *= 2
    seen = np.zeros(size, np.uint64)
    count = distinct = lone = written = end = 0
    while end < len(text):
        start, form, small, bare = end, _ODD, _ODD, _ODD
        is_plain, is_plausible, before, last = True, True, 0, 0
        while end < len(text) and letters[text[end]]["in_word"]:
            letter = letters[text[end]]
            form = _extended(form, text[end])
            small, bare = _extended(small, letter["small"]), _extended(bare, letter["bare"])
            is_plain &= letter["number"] > 0
            is_plausible &= (end == start) | runs[before, last, letter["number"]]
            before, last, end = last, letter["number"], end + 1
        length, end = end - start, end + 1
        if not length:
            continue
        slot = _slot(seen, form)
        distinct += not seen[slot]
        seen[slot] = form
        # A character beyond the first 65,536 takes two units.
        lone += length == 1 or (length == 2 and 0xD800 <= text[start] < 0xDC00 <= text[start + 1] < 0xE000)
        if not is_plain or length == 1 or (length == 2 and not settles):
            kinds[count] = _UNDECIDED
        elif listed[_slot(listed, small)] or (settles and listed[_slot(listed, bare)]):
            kinds[count] = _KNOWN
        elif settles:
            kinds[count] = _PLAUSIBLE if is_plausible and runs[before, last, 0] else STRANGE
        else:
            kinds[count] = _UNDECIDED
        if kinds[count] == _UNDECIDED:
            for place in range(length):
                others[written + place] = text[start + place]
            others[written + length] = _SPACE
            written += length + 1
        count += 1
    return kinds[:count], distinct, others[:written], lone
