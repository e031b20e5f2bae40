"""Finding words and phrases in a segment through its postings, without reading its text."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.lexicon import Lexicon
from wordtide.corpus.segment import Segment, as_forms

Positions = NDArray[np.int64]


def locate(segments: list[Segment], lexicon: Lexicon, words: list[str]) -> Iterator[dict[str, Positions]]:
    """In each segment, the token positions of those words that occur, in order."""
    sources = [source.encode() for source in lexicon.sources(words)]
    found = [segment.lines_of(sources, sources if lexicon.wording.lemmas else []) for segment in segments]
    distinct = list({line for lines in found for line in lines.values()})
    wanted = set(words)
    counted_as = dict(zip(distinct, lexicon.words(as_forms(distinct)), strict=True))
    for segment, lines in zip(segments, found, strict=True):
        rows = [row for row, line in lines.items() if counted_as[line] in wanted]
        places = defaultdict(list)
        for row, positions in zip(rows, segment.postings(rows) if rows else [], strict=True):
            places[counted_as[lines[row]]].append(positions)
        yield {word: np.sort(np.concatenate(parts)) for word, parts in places.items()}


def locate_phrases(segment: Segment, lexicon: Lexicon, phrases: list[list[str]]) -> list[Positions]:
    """Where each phrase starts. A token belongs to one phrase at most, and earlier phrases come first."""
    if not phrases:
        return []
    phrases = [[lexicon.target(word) for word in phrase] for phrase in phrases]
    (places,) = locate([segment], lexicon, sorted({word for phrase in phrases for word in phrase}))
    nowhere = np.zeros(0, np.int64)
    taken = np.zeros(segment.token_starts[-1], bool)
    found = []
    for phrase in phrases:
        members = sorted(
            enumerate(places.get(word, nowhere) for word in phrase), key=lambda pair: len(pair[1])
        )
        starts = members[0][1] - members[0][0]
        for offset, positions in members[1:]:
            nearest = np.searchsorted(positions, starts + offset).clip(max=len(positions) - 1)
            starts = starts[positions[nearest] == starts + offset]
        starts = starts[segment.sentences_at(starts) == segment.sentences_at(starts + len(phrase) - 1)]
        starts = starts[np.diff(starts, prepend=-len(phrase)) >= len(phrase)]
        covered = starts[:, None] + np.arange(len(phrase))
        free = ~taken[covered].any(axis=1)
        taken[covered[free]] = True
        found.append(starts[free])
    return found
