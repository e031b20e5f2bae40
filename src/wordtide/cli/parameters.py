"""The arguments and options that several commands take."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter, Token

from wordtide.errors import InputError

Flags = TypeVar("Flags", bound=type)

_OPEN_START = re.compile(r"-(AD ?)?\d{1,4}s? ?(BCE?|AD|CE)?(,.*)?", re.IGNORECASE)


def shielded(arguments: Sequence[str]) -> list[str]:
    """A selection such as -30BC would be read as an option, so it gets a space, which `Selection` takes off."""
    return [
        f" {text}" if _OPEN_START.fullmatch(text) and not text[1:].isdecimal() else text for text in arguments
    ]


def _unshielded(_: type, tokens: Sequence[Token]) -> str:
    return tokens[0].value.strip()


def existing(_: type, tokens: Sequence[Token]) -> Path:
    """A file that is read only after the work is looked for before it."""
    path = Path(tokens[0].value).expanduser()
    if not path.exists():
        raise InputError(f'There is no file "{path}". Check the spelling, and quote a name with spaces.')
    return path


class _InheritedHelp:
    """A docstring that lists the fields of other classes. It reads their source, so only when it is asked for."""

    def __init__(self, bases: Sequence[type]) -> None:
        self.bases = bases

    def __get__(self, *_: object) -> str:
        from docstring_parser import parse_from_object

        fields = (field for base in self.bases for field in parse_from_object(base).params)
        entries = (f"{field.arg_name}\n    {' '.join((field.description or '').split())}" for field in fields)
        return "\n".join(["Options.\n\nParameters\n----------", *entries])


def help_from(*bases: type) -> Callable[[Flags], Flags]:
    """A TypedDict forgets its bases, so Cyclopts finds no help for the options that it inherits."""

    def documented(flags: Flags) -> Flags:
        flags.__doc__ = _InheritedHelp(bases)  # type: ignore[assignment]
        return flags

    return documented


Flag = Annotated[bool, Parameter(negative=())]
File = Annotated[Path, Parameter(converter=existing)]
Several = Annotated[list[str], Parameter(consume_multiple=True)]
Selection = Annotated[str, Parameter(converter=_unshielded)]
Selections = Annotated[Sequence[Selection], Parameter(name=("--periods", "--period"), consume_multiple=True)]

Folder = Annotated[Path, Parameter(help="The study's folder.")]
Input = Annotated[str, Parameter(help="Files, folders, globs, archives or tables of texts.")]
Word = Annotated[
    str,
    Parameter(help="A word, in any case, or a phrase. * and ? are wildcards, and | joins a concept's words."),
]
Compared = Annotated[
    Selections, Parameter(help="FROM and TO: any two periods or groups. The study's periods by default.")
]
Jobs = Annotated[int | None, Parameter(help="Cores to use, all by default. It never changes a result.")]
Cluster = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler whose workers see the same folders.")
]
Unit = Annotated[
    str | None,
    Parameter(help="The column whose values each get one vote. By default the author, else the document."),
]
Recipe = Annotated[str, Parameter(help="A named set of settings: barzokas, tahmasebi or default.")]
Encoder = Annotated[
    str | None,
    Parameter(
        help="An encoder: auto, a Hugging Face name, a folder, or none. "
        "A study remembers it. It needs the `contextual` extra."
    ),
]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Periods:
    """The two spellings differ, so that words may still follow `--period 1990s`."""

    period: Sequence[Selection] = ()
    """A selection to use instead of the study's periods. May be repeated."""
    periods: Annotated[Sequence[Selection], Parameter(consume_multiple=True)] = ()
    """Several selections to use instead of the study's periods. Name the words before it."""

    @property
    def chosen(self) -> list[str]:
        return [*self.period, *self.periods]


PLANNED = Periods()
Every = Annotated[
    int | str | None,
    Parameter(help="Equal periods instead of the study's: a number of years, or quarter, month or week."),
]
