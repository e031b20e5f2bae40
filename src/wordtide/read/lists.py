"""Word lists and tables of pairs, given as files or as Python values."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any

_FILE_NAME = re.compile(r"[/\\]|\.(txt|csv|tsv|xlsx?|ods|parquet|jsonl?|lst|list)$", re.IGNORECASE)
_COMMA_BETWEEN_WORDS = re.compile(r"(?<!\d),|,(?!\d)")


def listed(items: str | PathLike[str] | Iterable[str]) -> list[str]:
    if not isinstance(items, str | PathLike):
        return [str(item) for item in items]
    from wordtide.read.tables import read_list

    return read_list(Path(items))


def names_a_file(text: str) -> bool:
    return bool(_FILE_NAME.search(text)) or isfile(text)  # noqa: PTH113


def words_or_file(items: str | PathLike[str] | Iterable[str]) -> list[str]:
    """The words in a file, or words typed one by one or between commas."""
    if isinstance(items, str) and not names_a_file(items):
        items = [items]
    if isinstance(items, str | PathLike):
        return listed(items)
    words = (word.strip() for item in items for word in _COMMA_BETWEEN_WORDS.split(str(item)))
    return list(filter(None, words))


def paired(pairs: Any) -> list[tuple[str, str]]:
    """From a file, a mapping, a data frame's first two columns, or pairs."""
    if isinstance(pairs, str | PathLike):
        from wordtide.read.tables import read_pairs

        return read_pairs(Path(pairs))
    if hasattr(pairs, "columns"):
        pairs = zip(*(pairs[name] for name in list(pairs.columns)[:2]), strict=True)
    return [
        (str(first), str(second))
        for first, second in (pairs.items() if isinstance(pairs, Mapping) else pairs)
    ]
