"""What an answer knows besides its table. Notes, captions and the methods paragraph are written from facts.

To add a fact, write a frozen dataclass here that derives from `Fact`, and put it among an answer's notes.
Its fields hold numbers, strings, and tuples of those. `fact_in` finds it again, also after caching.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import polars as pl


@dataclass(frozen=True)
class Fact:
    def __str__(self) -> str:
        """The note that tells the reader. A fact that needs no telling gives none."""
        return ""


Note = str | Fact
"""A plain string will do for a remark that no code needs to understand."""
SomeFact = TypeVar("SomeFact", bound=Fact)


class Answer(NamedTuple):
    """A table, and what its reader should know."""

    table: pl.DataFrame
    notes: list[Note]


def fact_in(notes: Iterable[Note], kind: type[SomeFact]) -> SomeFact | None:
    return next((note for note in notes if isinstance(note, kind)), None)


def written(notes: Iterable[Note]) -> list[str]:
    return [text for text in map(str, notes) if text]


def notes_to_json(notes: Iterable[Note]) -> str:
    return json.dumps(
        [note if isinstance(note, str) else [type(note).__name__, vars(note)] for note in notes]
    )


def notes_from_json(text: str) -> list[Note]:
    def fact(name: str, values: dict[str, Any]) -> Fact:
        kind: type[Fact] = globals()[name]
        return kind(**{field: _with_tuples(value) for field, value in values.items()})

    return [note if isinstance(note, str) else fact(*note) for note in json.loads(text)]


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
