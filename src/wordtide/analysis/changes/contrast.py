"""How the sides differ as texts, apart from what their words mean."""

from collections.abc import Sequence

import numpy as np

from wordtide.analysis.changes.series import Series
from wordtide.facts import Note
from wordtide.statistics.arrays import Integers, Mask

_SENTENCE_RATIO = 2
_CONFUSIONS_NAMED = 5
_LONGEST_TOLD = 100_000


def opening_words(series: Series, cut: int) -> int | None:
    """The length of nine in ten texts on the shorter side of a cut, if those on the other are far longer."""
    lengths, periods = series.by_length
    sides = sorted((lengths[(periods >= cut) == later] for later in (False, True)), key=_typical)
    if not len(sides[0]) or _typical(sides[1]) < series.method.length_ratio * _typical(sides[0]):
        return None
    return int(np.quantile(sides[0], 0.9))


def _typical(ordered: Integers) -> int:
    """The length of the text in which the median word stands, among sorted lengths."""
    return int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)]) if len(ordered) else 0


def _typical_sentences(series: Series, later: Mask) -> tuple[int, int]:
    """On each side, the length of the sentence in which the median word stands."""
    words = np.zeros(2 * (_LONGEST_TOLD + 1))
    for documents, lengths in series.sentence_lengths():
        words += np.bincount(2 * lengths.clip(max=_LONGEST_TOLD) + later[documents], lengths, len(words))
    before, after = (int(side.cumsum().searchsorted(side.sum() / 2)) for side in words.reshape(-1, 2).T)
    return before, after


def contrast_notes(series: Series, confusions: Sequence[tuple[str, ...]]) -> list[Note]:
    """A long series is compared between its halves."""
    cut = len(series.labels) // 2
    notes: list[Note] = []
    first, last = series.labels if len(series.labels) == 2 else ("the earlier periods", "the later")
    if opening_words(series, cut):
        lengths, periods = series.by_length
        notes.append(
            f"The texts differ in length: typically {_typical(lengths[periods < cut]):,} words in {first}, and "
            f"{_typical(lengths[periods >= cut]):,} in {last}. Each finding was tested again on equal lengths."
        )
    before, after = _typical_sentences(series, series.periods >= cut)
    if series.sentences_differ and max(before, after) >= _SENTENCE_RATIO * min(before, after):
        notes.append(
            f"Punctuation, layout or style differ: a sentence typically has {before:,} words in {first}, and "
            f"{after:,} in {last}. The test reads across the ends of sentences, so that moves no word."
        )
    if confusions:
        named = ", ".join(f"{one or 'nothing'}/{other}" for one, other in confusions[:_CONFUSIONS_NAMED])
        notes.append(
            f"Spelling or the quality of OCR differs: the sides confuse {named}. Words that this accounts for are "
            "not listed as findings. `wordtide spellings` suggests what to merge."
        )
    return notes
