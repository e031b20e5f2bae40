"""Marks on sentences. A marked sentence stays in the text and is counted, but trainers and tests may skip it."""

import re
from itertools import accumulate

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.read.document import Spans

NONE, REPEATED, FOREIGN, NOTICE = "none", "repeated", "foreign", "notice"
MARK = pl.Enum([NONE, REPEATED, FOREIGN, NOTICE])

# Unicode keeps these two for a program's own use, so no text has them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


def flagged(text: str, spans: Spans) -> str:
    """The text with a sign at each end of each span, so that the spans keep their places through repairs."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], _OPEN, text[start:end], _CLOSE]
        done = end
    return "".join([*pieces, text[done:]])


def unflagged(text: str) -> tuple[str, Spans]:
    """The text without the signs, and the spans that still have both."""
    parts = re.split(f"([{_OPEN}{_CLOSE}])", text)
    pieces, signs = parts[::2], parts[1::2]
    places = list(accumulate(map(len, pieces)))
    whole = [n for n in range(len(signs) - 1) if signs[n : n + 2] == [_OPEN, _CLOSE]]
    return "".join(pieces), tuple((places[n], places[n + 1]) for n in whole)


def without(text: str, spans: Spans) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def mostly_within(sentences: list[str], spans: Spans) -> NDArray[np.bool_]:
    """Which of a text's sentences lie in the spans for over half their length."""
    bounds = np.cumsum([0, *map(len, sentences)])
    edges = np.ravel(spans)
    covered = np.cumsum(np.diff(edges, prepend=0) * (np.arange(len(edges)) % 2))
    inside = np.diff(np.interp(bounds, edges, covered))
    return np.asarray(2 * inside > [len(sentence.strip()) for sentence in sentences])
