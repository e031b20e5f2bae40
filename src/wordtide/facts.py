"""What an answer knows besides its table. Notes, captions and the methods paragraph are written from facts.

To add a fact, write a frozen dataclass here that derives from `Fact`, and put it among an answer's notes.
Its fields hold numbers, strings, and tuples of those. `fact_in` finds it again, also after caching.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import polars as pl

from wordtide.settings import ARTEFACTS, FINDINGS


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
    within: str = "all"
    """The selection that the whole study is narrowed to."""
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
    remedy: str = ""
    """For pages, where the caveat is a warning of its own."""
    is_independent: bool = True
    """False where the units are known to resemble each other, so that q is too hopeful."""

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
class Findings(Fact):
    """How many words were scored, and how many moved for each reason."""

    scored: int
    typical: float
    """The median score."""
    reasons: tuple[tuple[str, int], ...]
    fewest_units: int

    def __str__(self) -> str:
        if not self.scored:
            return (
                f"No word can be scored: none occurs in {self.fewest_units} or more units on each side. "
                "Add text or choose longer periods."
            )
        changed, artefacts = sum(self._counts(FINDINGS).values()), self._counts(ARTEFACTS)
        text = f"Of {self.scored:,} words, names and numerals with enough evidence, "
        beyond = "changed more than chance and the drift of the whole corpus explain"
        if changed:
            text += (
                f"{changed:,} {beyond} ({self._listed(FINDINGS)}). A typical word scores {self.typical:z.2f}."
            )
        else:
            text += f"none {beyond}. The order shows only which came closest."
        if artefacts:
            text += f" Artefacts, new and lost words among them, are no findings ({self._listed(ARTEFACTS)})."
            text += f" --why {next(iter(artefacts))} lists such words."
        return text

    def _counts(self, whys: tuple[str, ...]) -> dict[str, int]:
        return {why: count for why, count in self.reasons if why in whys}

    def _listed(self, whys: tuple[str, ...]) -> str:
        return ", ".join(f"{why} {count:,}" for why, count in self._counts(whys).items())


@dataclass(frozen=True, kw_only=True)
class SecondReading(Fact):
    """What an encoder made of the leading candidates."""

    model: str
    read: int
    sense: int
    topic: int
    promoted: int

    def __str__(self) -> str:
        # The report quotes this, and tells nothing of the user's folders.
        name = Path(self.model).name if Path(self.model).is_absolute() else self.model
        text = (
            f"{name} read the {self.read:,} leading candidates. It finds a change of sense in {self.sense:,}, "
            f"and only one of topic in {self.topic:,}."
        )
        return (
            f"{text} The first test had only nearly found {self.promoted:,} of them."
            if self.promoted
            else text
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
    is_distance: bool = False

    def __str__(self) -> str:
        if self.is_distance:
            return f"Each gap is how far a group's uses then lay from those of {self.gaps_from}, the largest."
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


@dataclass(frozen=True, kw_only=True)
class Control(Fact):
    """The columns on which the sides were matched, and how many documents that left."""

    columns: tuple[str, ...]
    kept: int
    of_documents: int

    def __str__(self) -> str:
        return (
            f"To control for {' and '.join(self.columns)}, texts were drawn by lot so that each side has the same "
            f"mix. The findings and counts rest on these {self.kept:,} of the {self.of_documents:,} documents."
        )


@dataclass(frozen=True)
class Against(Fact):
    """The baseline of a timeline."""

    baseline: str

    def __str__(self) -> str:
        return f"Each period is measured against {self.baseline}."


@dataclass(frozen=True)
class Poles(Fact):
    """The words at the two ends of an axis."""

    start: tuple[str, ...]
    end: tuple[str, ...]

    def __str__(self) -> str:
        start, end = (
            ", ".join(pole[:6]) + (" and others" if pole[6:] else "") for pole in (self.start, self.end)
        )
        return f"The axis runs from -1 ({start}) to 1 ({end})."


@dataclass(frozen=True, kw_only=True)
class Lead(Fact):
    """One group moved before another, and in the same way."""

    word: str
    leader: str
    follower: str
    periods: tuple[str, str]
    """The first period after each one's move."""

    def __str__(self) -> str:
        first, later = self.periods
        return f'For "{self.word}", {self.leader} moved first, in {first}, and {self.follower} followed in {later}.'


@dataclass(frozen=True)
class Caution(Fact):
    """A reason to doubt an answer, or a gap in it, and what to do about that."""

    problem: str
    remedy: str = ""
    word: str | None = None
    """The word that it is about, if only one."""

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}".strip()


@dataclass(frozen=True, kw_only=True)
class Lopsided(Caution):
    """The sides differ in their mix of a column's values."""

    column: str
    can_be_controlled: bool = True


Note = str | Fact
"""A plain string will do for a remark that no code needs to understand."""
SomeFact = TypeVar("SomeFact", bound=Fact)


class Answer(NamedTuple):
    """A table, and what its reader should know."""

    table: pl.DataFrame
    notes: list[Note]


HEADS = {
    "sense": "Changes of meaning",
    "usage": "Changes of use: read these for a change of meaning",
    "topic": "The same meaning, said of other things",
    "phrase": "Set phrases",
    "name": "Names",
    "number": "Numerals",
    "new": "New words",
    "lost": "Lost words",
    "artefact": "Artefacts, which are no findings",
    "unchanged": "Not shown to have changed",
}
"""The heads under which the rows of a ranking are shown, in order."""
HEAD = (
    pl.when(pl.col("why").is_in(ARTEFACTS))
    .then(pl.lit("artefact"))
    .when(pl.col("kind").is_in(["new", "lost"]))
    .then("kind")
    .when(pl.col("why").is_null())
    .then(pl.lit("unchanged"))
    .when(pl.col("kind") != "word")
    .then("kind")
    .otherwise("why")
    .alias("head")
)
"""Each row's key in `HEADS`."""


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
