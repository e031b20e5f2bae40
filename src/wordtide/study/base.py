"""What all of Study's methods share: the folder, its current state, and the forms that arguments take."""

import threading
from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from wordtide.analysis.inquiry import Inquiry
from wordtide.arguments import Range
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.manifest import load_manifest
from wordtide.corpus.opening import readable
from wordtide.corpus.periods import Chosen, Period, scope_of
from wordtide.corpus.queries import Asked, Term
from wordtide.corpus.spans import span_label
from wordtide.facts import Answer
from wordtide.jobs import Executor
from wordtide.present.result import Result

Location = str | PathLike[str]
Word = str | float | Term
Words = Word | Iterable[Word]
Selection = str | float | tuple[int | None, int | None] | Period
Selections = Selection | Iterable[Selection | list[int]] | None
Count = Annotated[int, Range(1, 10**9)]


class StudyBase:
    def __init__(self, folder: Location, *, jobs: int | None = None, cluster: str | None = None) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.executor = Executor(jobs, cluster)
        self._inquiry: Inquiry | None = None

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def inquiry(self) -> Inquiry:
        """The study as it is on disk now. What was loaded is kept until it changes."""
        folder = readable(self.folder, self.executor)
        with _OPENING:
            manifest = load_manifest(folder)
            if self._inquiry is None or self._inquiry.corpus.manifest != manifest:
                corpus = Corpus(folder, manifest, self.executor.workers)
                self._inquiry = Inquiry(corpus, manifest.plan, self.executor)
            return self._inquiry


_OPENING = threading.Lock()
"""Threads that ask at once get the same inquiry, and so the same cache."""


def about(periods: list[Period], kind: str, answer: Answer) -> Result[Any]:
    """An answer as a result that knows its periods."""
    return Result(kind, answer.table, [*answer.notes, scope_of(periods)])


def _text(item: Any) -> str:
    # A column of years that has a blank is a column of floats.
    return str(int(item) if isinstance(item, float) and item.is_integer() else item)


def _items(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return [item for item in (value if several else [value]) if item is not None]


def flat(values: Iterable[Any]) -> list[str]:
    """Strings, given one by one or in lists."""
    return [_text(item) for value in values for item in _items(value)]


def queries(*values: Any) -> list[Asked]:
    """Words, given one by one or in lists."""
    return [item if isinstance(item, Term) else _text(item) for value in values for item in _items(value)]


def chosen(*values: Any) -> list[Chosen]:
    """Selections, given one by one or in lists. A tuple of two years is a span, and so is any pair among others."""
    given = [value for value in values if value is not None and not (isinstance(value, tuple) and not value)]
    selections: list[Chosen] = []
    for value in given:
        if _is_pair_of_years(value) and (isinstance(value, tuple) or len(given) > 1):
            years = ("" if year is None else span_label(int(year), int(year)) for year in value)
            selections.append("-".join(years))
        elif isinstance(value, Period):
            selections.append(value)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            selections += chosen(*(tuple(item) if isinstance(item, list) else item for item in value))
        else:
            selections.append(_text(value))
    return selections


def labels(*values: Any) -> list[str]:
    return [each if isinstance(each, str) else each.label for each in chosen(*values)]


def _is_pair_of_years(value: Any) -> bool:
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and all(isinstance(year, Integral | None) for year in value)
    )
