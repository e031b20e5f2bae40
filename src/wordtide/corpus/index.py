"""Finding words and phrases in a segment through its postings, without reading its text."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.lexicon import Lexicon
from wordtide.corpus.segment import Segment, forms_where, spans
from wordtide.corpus.tokenise import plain

Positions = NDArray[np.int64]


def locate(segments: list[Segment], lexicon: Lexicon, words: list[str]) -> Iterator[dict[str, Positions]]:
    """In each segment, the token positions of those words that occur, in order."""
    sources = pl.Series(lexicon.sources(words), dtype=pl.String)
    wanted = pl.col("plain").is_in(pl.select(plain(pl.lit(sources))).to_series().implode())
    if lexicon.wording.lemmas:
        wanted |= pl.col("lemma").is_in(sources.implode())
    forms = forms_where(segments, wanted)
    forms = forms.with_columns(lexicon.words(forms)).filter(pl.col("word").is_in(words))
    grouped = forms.group_by("segment", "word", maintain_order=True).agg("first_posting", "count")
    by_segment = grouped.partition_by("segment", as_dict=True, include_key=False)
    for number, segment in enumerate(segments):
        if (number,) not in by_segment:
            yield {}
            continue
        postings = segment.postings
        yield {
            word: np.sort(postings[spans(np.array(firsts), np.add(firsts, counts))]).astype(np.int64)
            for word, firsts, counts in by_segment[number,].rows()
        }


def locate_phrases(segment: Segment, lexicon: Lexicon, phrases: list[list[str]]) -> list[Positions]:
    """Where each phrase starts. A token belongs to one phrase at most, and earlier phrases come first."""
    if not phrases:
        return []
    phrases = [[lexicon.target(word) for word in phrase] for phrase in phrases]
    (places,) = locate([segment], lexicon, sorted({word for phrase in phrases for word in phrase}))
    nowhere = np.zeros(0, np.int64)
    taken = np.zeros(len(segment.tokens), bool)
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
