"""Finding words and phrases in segments through their postings, without reading their text."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.lexicon import JOINER, Lexicon
from wordtide.corpus.segment import Segment, as_forms, spans

Positions = NDArray[np.int64]
Places = dict[str, Positions]
_NOWHERE = np.zeros(0, np.int64)


def locate(segments: list[Segment], lexicon: Lexicon, words: list[str]) -> Iterator[Places]:
    """In each segment, the token positions of those words that occur, in order.

    A word with spaces is looked up as a phrase. A word inside a phrase that the wording joins is no use of it.
    """
    touched = {part for word in lexicon.sources(words) for part in word.split(JOINER)}
    listed = lexicon.phrases if any(touched.intersection(phrase) for phrase in lexicon.phrases) else []
    joined = [lexicon.target(JOINER.join(phrase)) for phrase in listed]
    listed, asked = _targets(lexicon, listed), [word for word in words if " " in word]
    spaced = dict(zip(asked, _targets(lexicon, [word.split() for word in asked]), strict=True))
    wanted = set(words)
    needed = wanted.union(*listed, *spaced.values())
    for segment, tokens in zip(segments, _tokens_of(segments, lexicon, needed), strict=True):
        places = {word: positions for word, positions in tokens.items() if word in wanted}
        for phrase, name, starts in zip(listed, joined, _starts(segment, tokens, listed), strict=True):
            inside = spans(starts, starts + len(phrase))
            for part in set(phrase).intersection(places):
                places[part] = np.setdiff1d(places[part], inside, assume_unique=True)
            if name in wanted:
                places[name] = np.union1d(places.get(name, starts), starts)
        for word, phrase in spaced.items():
            (places[word],) = _starts(segment, tokens, [phrase])
        yield places


def locate_phrases(segment: Segment, lexicon: Lexicon) -> list[Positions]:
    """Where each of the phrases that the wording joins starts."""
    phrases = _targets(lexicon, lexicon.phrases)
    (tokens,) = _tokens_of([segment], lexicon, set[str]().union(*phrases))
    return _starts(segment, tokens, phrases)


def _targets(lexicon: Lexicon, phrases: list[list[str]]) -> list[list[str]]:
    return [[lexicon.target(word) for word in phrase] for phrase in phrases]


def _tokens_of(segments: list[Segment], lexicon: Lexicon, words: set[str]) -> Iterator[Places]:
    """In each segment, the tokens that count as each word before any phrase is joined."""
    sources = [source.encode() for source in lexicon.sources(list(words))]
    found = [segment.lines_of(sources, sources if lexicon.wording.lemmas else []) for segment in segments]
    distinct = list({line for lines in found for line in lines.values()})
    counted_as = dict(zip(distinct, lexicon.words(as_forms(distinct)), strict=True))
    for segment, lines in zip(segments, found, strict=True):
        rows = [row for row, line in lines.items() if counted_as[line] in words]
        places = defaultdict(list)
        for row, positions in zip(rows, segment.postings(rows) if rows else [], strict=True):
            places[counted_as[lines[row]]].append(positions)
        yield {word: np.sort(np.concatenate(parts)) for word, parts in places.items()}


def _starts(segment: Segment, tokens: Places, phrases: list[list[str]]) -> list[Positions]:
    """Where each phrase starts. A token belongs to one phrase at most, and earlier phrases come first."""
    if not phrases:
        return []
    taken = np.zeros(segment.token_starts[-1], bool)
    found = []
    for phrase in phrases:
        members = sorted(
            enumerate(tokens.get(word, _NOWHERE) for word in phrase), key=lambda pair: len(pair[1])
        )
        starts = members[0][1] - members[0][0]
        for offset, positions in members[1:]:
            nearest = np.searchsorted(positions, starts + offset).clip(max=len(positions) - 1)
            starts = starts[positions[nearest] == starts + offset]
        starts = starts[segment.sentences_at(starts + len(phrase) - 1)[1] >= len(phrase) - 1]
        starts = starts[np.diff(starts, prepend=-len(phrase)) >= len(phrase)]
        covered = starts[:, None] + np.arange(len(phrase))
        free = ~taken[covered].any(axis=1)
        taken[covered[free]] = True
        found.append(starts[free])
    return found
