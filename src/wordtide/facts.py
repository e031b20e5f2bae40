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


@dataclass(frozen=True, kw_only=True)
class Scope(Fact):
    """The periods or groups that an answer is about."""

    periods: tuple[str, ...]
    of_groups: bool
    closed: tuple[str, ...] = ()
    """The periods again, with each open end closed where the texts end."""
    remarks: tuple[str, ...] = ()
    """Notes on how the selections were read."""

    def __str__(self) -> str:
        return " ".join(self.remarks)

    @property
    def sentence(self) -> str:
        first, last, count = self.periods[0], self.periods[-1], len(self.periods)
        if count > 2:
            return f"Scanning {count} periods, {first} to {last}, and testing each word where it turned most."
        if self.of_groups:
            terms = f"Gained and new mean found in {last}, and lost means found in {first}."
            return f"Comparing {first} with {last}. {terms}"
        return f"Comparing {first} with {last}."


@dataclass(frozen=True, kw_only=True)
class Comparison(Scope):
    """A scope that the table itself does not show, and so needs a note."""

    def __str__(self) -> str:
        return " ".join((self.sentence, *self.remarks))


@dataclass(frozen=True, kw_only=True)
class Unit(Fact):
    """The unit of evidence: who or what gets one vote."""

    name: str
    """author, document, block or the name of a metadata column."""
    counts: tuple[int, ...]
    """How many there are on each of two sides, or in all of a longer series. For blocks, the documents."""
    block_tokens: int | None = None
    caveat: str = ""

    def __str__(self) -> str:
        counts = " against ".join(f"{count:,}" for count in self.counts)
        if self.block_tokens:
            unit = f"a block of about {self.block_tokens:,} words, because there are too few documents ({counts})"
        elif len(self.counts) == 1:
            unit = f"the {self.name} ({counts} in all)"
        else:
            unit = f"the {self.name} ({counts})"
        return f"The unit of evidence is {unit}. {self.caveat}".strip()


@dataclass(frozen=True, kw_only=True)
class Sample(Fact):
    """The part of the text that was tested, where there was too much for all of it."""

    tokens: int
    of_tokens: int

    def __str__(self) -> str:
        return (
            f"The test, and its counts, rest on a fixed sample of documents: {self.tokens:,} of "
            f"{self.of_tokens:,} tokens. Narrower selections are sampled less."
        )


@dataclass(frozen=True, kw_only=True)
class Excerpt(Fact):
    """Only some periods of a long series are shown."""

    shown: int
    of_periods: int

    def __str__(self) -> str:
        return f"{self.shown} of the {self.of_periods} periods are shown."


@dataclass(frozen=True, kw_only=True)
class Grouping(Fact):
    """The column by whose values each period is split."""

    column: str
    gaps_from: str | None = None
    """The group that each other one is measured against, if the table has gaps."""

    def __str__(self) -> str:
        return (
            f"Each gap is a group's figure less that of {self.gaps_from}, the largest."
            if self.gaps_from
            else ""
        )


@dataclass(frozen=True, kw_only=True)
class Collocation(Fact):
    """How near a word has to be to count as a collocate."""

    window: int
    side: str

    def __str__(self) -> str:
        words = "1 word" if self.window == 1 else f"{self.window} words"
        where = "on either side" if self.side == "both" else f"to the {self.side}"
        return f"Collocates lie within {words} {where}, in the same sentence."


@dataclass(frozen=True)
class Caution(Fact):
    """A reason to doubt an answer, or a gap in it, and what to do about that."""

    problem: str
    remedy: str = ""
    word: str | None = None
    """The word that it is about, if only one."""

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}".strip()


Note = str | Fact
"""A plain string will do for a remark that no code needs to understand."""
SomeFact = TypeVar("SomeFact", bound=Fact)


class Answer(NamedTuple):
    """A table, and what its reader should know."""

    table: pl.DataFrame
    notes: list[Note]


IS_FINDING = pl.col("changed") | pl.col("score").is_null()
"""In a ranking, the words that changed, and the new and lost ones."""


def facts_in(notes: Iterable[Note], kind: type[SomeFact]) -> list[SomeFact]:
    return [note for note in notes if isinstance(note, kind)]


def fact_in(notes: Iterable[Note], kind: type[SomeFact]) -> SomeFact | None:
    return next(iter(facts_in(notes, kind)), None)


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
