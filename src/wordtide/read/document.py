"""What every reader produces."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

Spans = tuple[tuple[int, int], ...]
"""Stretches of a text, in order and apart, each as its first character and the one after its last."""


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    """Any stretches in order, and joined where they touch."""
    apart: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            apart[-1] = apart[-1][0], max(end, apart[-1][1])
        else:
            apart.append((start, end))
    return tuple(apart)


def spans_of(passages: Iterable[str], text: str) -> Spans:
    """Where these passages, which are in order, stand in a text."""
    spans, done = [], 0
    for passage in passages:
        if (start := text.find(passage, done)) >= 0:
            done = start + len(passage)
            spans.append((start, done))
    return merged(spans)


@dataclass(frozen=True, kw_only=True)
class Document:
    """One text, with what is known about it."""

    text: str
    """Running text. A blank line ends a paragraph, and a form feed ends a page."""
    id: str | None = None
    """Left out for a file that holds one document: the file's name is then its id."""
    date: object = None
    """As written: a year, a date or a spelling such as "ca. 1850"."""
    metadata: Mapping[str, object] = field(default_factory=dict)
    """Further columns, such as author and title."""
    tokenised: bool = False
    """The text has one sentence to a line and one space between tokens."""
    lemmas: str | None = None
    """For tokenised text: the lemmas, laid out like it, with "_" where a token has none."""
    notices: Spans = ()
    """The passages that are not the author's, such as a transcriber's note."""
    problem: str | None = None
    """Why the text could not be read. Such a document is set aside."""
    repairs: tuple[str, ...] = ()
    """What the reader mended or removed, in a few words each."""
