"""Finding the words in scripts that put no spaces between them. Each library is loaded on first need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

from wordtide.errors import require

_LONGEST_RUN = 4000
"""Sudachi refuses much more at once."""


@dataclass(frozen=True, kw_only=True)
class Segmenter:
    letters: str
    """What goes inside a regular expression's brackets to match the script."""
    cut: Callable[[str], list[str]]
    """From a run of those letters to words that join to give the run again."""
    longest_mean_word: float
    """A text whose spaces leave runs no longer than this, on average, has been segmented already."""

    def words(self, run: str) -> list[str]:
        stretches = (run[start : start + _LONGEST_RUN] for start in range(0, len(run), _LONGEST_RUN))
        return [word for stretch in stretches for word in self.cut(stretch) if word]


@cache
def _converter(configuration: str) -> Any:
    from opencc import OpenCC

    return OpenCC(configuration)


def simplified(text: str) -> str:
    """Chinese in simplified characters."""
    return str(_converter("t2s").convert(text))


def shinjitai(text: str) -> str:
    """Japanese in the characters of 1946."""
    return str(_converter("t2jp").convert(text))


@lru_cache(maxsize=2**16)
def _simplified_character(character: str) -> str:
    return simplified(character)[0]


def cut_chinese(run: str) -> list[str]:
    """jieba's dictionary is in simplified characters, so it cuts a simplified copy."""
    import rjieba

    lengths = map(len, rjieba.cut("".join(map(_simplified_character, run))))
    return [run[start:end] for start, end in pairwise([0, *accumulate(lengths)])]


@cache
def _sudachi() -> Any:
    require("sudachidict_small", extra="japanese")
    return require("sudachipy", extra="japanese").Dictionary(dict="small")


def cut_japanese(run: str) -> list[str]:
    # A tokeniser cannot be shared between threads, and costs little to make.
    return [morpheme.surface() for morpheme in _sudachi().tokenizer().tokenize(run)]


def cut_with_icu(run: str) -> list[str]:
    """ICU chooses its dictionary by the script, whatever the locale."""
    return list(require("icu4py.breakers", extra="thai").WordBreaker(run, "und"))
