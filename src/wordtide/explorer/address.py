"""What an address asks for. Every view has one, so every view can be bookmarked."""

from dataclasses import dataclass, fields
from typing import Any
from urllib.parse import urlencode

import polars as pl
from starlette.datastructures import QueryParams

from wordtide.errors import SettingError

PAGE_SIZE = 25
MOST_WORDS = 6
_MOST_PERIODS = 200
_LONGEST_VALUE = 500
_NUMBERS = {"page": (1, 10**7), "sense": (0, 1000), "sentence": (0, 10**9), "width": (200, 1600)}


@dataclass(frozen=True, kw_only=True)
class Address:
    w: tuple[str, ...] = ()
    """Words."""
    p: tuple[str, ...] = ()
    """Selections to use instead of the study's periods."""
    control: tuple[str, ...] = ()
    """Columns of which each side is given the same mix."""
    period: str = ""
    near: str = ""
    sense: int = 0
    seeds: str = ""
    every: str = ""
    find: str = ""
    kind: str = ""
    by: str = ""
    start: str = ""
    """The words at one pole of an axis, between commas."""
    end: str = ""
    sort: str = ""
    """A column, after a minus sign for falling order."""
    id: str = ""
    sentence: int = 0
    """The number of a sentence in the document, from 1."""
    page: int = 1
    width: int = 640
    whole: bool = False
    """Every row, for a download. No address sets this."""
    root: str = ""
    """What every path begins with: the explorer's secret."""

    @classmethod
    def of(cls, given: QueryParams, root: str) -> "Address":
        values: dict[str, Any] = {}
        for name in {field.name for field in fields(cls)}.intersection(given) - {"whole", "root"}:
            texts = [text.strip() for text in given.getlist(name) if text.strip()]
            if len(texts) > _MOST_PERIODS or any(len(text) > _LONGEST_VALUE for text in texts):
                raise SettingError(
                    f'"{name}" in the address may have {_MOST_PERIODS} values of {_LONGEST_VALUE} '
                    "characters. Shorten it."
                )
            if name in ("w", "p", "control"):
                values[name] = tuple(dict.fromkeys(texts))
            elif texts:
                values[name] = _number(name, texts[-1]) if name in _NUMBERS else texts[-1]
        return cls(**values, root=root)

    def url(self, path: str, **changes: Any) -> str:
        """The address of `path` with these values, some of them changed."""
        unsaid = {"width": Address.width, "whole": False, "root": ""}
        return _address(self.root + path, vars(self) | unsaid | changes)

    def afresh(self, path: str, **values: Any) -> str:
        """The address of another view, which keeps only what is compared."""
        return _address(self.root + path, values | {"p": self.p, "control": self.control})

    @property
    def offset(self) -> int:
        return 0 if self.whole else (self.page - 1) * PAGE_SIZE

    @property
    def is_paged(self) -> bool:
        """Whether a list of words is shown page by page, and not by its leading rows."""
        return bool(self.kind or self.find or self.sort) or self.page > 1

    def ordered(self, table: pl.DataFrame) -> pl.DataFrame:
        if not (column := self.sort.removeprefix("-")):
            return table
        if column not in table.columns:
            raise SettingError(f'There is no column "{column}" to sort by. Click a heading instead.')
        return table.sort(column, descending=column != self.sort, nulls_last=True, maintain_order=True)

    def window(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows of this page, and one more if another page follows."""
        return table if self.whole else table.slice(self.offset, PAGE_SIZE + 1)


def _address(path: str, values: dict[str, Any]) -> str:
    given = {name: value for name, value in values.items() if value != getattr(Address, name)}
    return f"{path}?{urlencode(given, doseq=True)}".removesuffix("?")


def _number(name: str, text: str) -> int:
    low, high = _NUMBERS[name]
    if not (text.isdecimal() and low <= int(text) <= high):
        raise SettingError(
            f'"{name}" in the address cannot be "{text}". Give a number from {low} to {high:,}.'
        )
    return int(text)
