"""Read the text in short pieces, dropping most uses of frequent words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.stream import Stream
from wordtide.embed.kernel.compiler import inlined, outlined
from wordtide.embed.kernel.simd import LANES, at, prefetch, prefetch_run

PIECE = 512
"""Tokens that are read in one go. Pieces are shuffled, and windows reach across their edges."""
CERTAIN = 2**31
"""Chances are whole numbers out of this."""
_SENTENCE_GAP = 128
_NOWHERE = np.float32(-1000)


class Text(NamedTuple):
    ids: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    first_sentences: NDArray[np.int64]
    """For each piece, the sentence in which it starts."""
    keep: NDArray[np.uint32]
    """For each word, its chance to survive subsampling, out of CERTAIN."""


class Kept(NamedTuple):
    """The tokens of a piece that survived subsampling, with room for a window on each side."""

    words: NDArray[np.int32]
    places: NDArray[np.float32]
    """Positions, with a gap wider than any window between sentences."""
    centres: NDArray[np.float32]
    """The same, but far from every position past the piece's own tokens."""


def empty_kept(window: int) -> Kept:
    size = PIECE + 2 * (window + 2 * LANES)
    return Kept(np.zeros(size, np.int32), np.zeros(size, np.float32), np.zeros(size, np.float32))


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """The share of each word's uses that subsampling keeps."""
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / np.maximum(counts, 1)
    return np.asarray(np.minimum(1, np.sqrt(ratio) + ratio))


def cut_text(stream: Stream, sample: float) -> Text:
    # The kernel checks no bounds.
    inside = 0 <= stream.ids.min() <= stream.ids.max() < len(stream.counts) == len(stream.words)
    if not inside or (stream.sentence_starts[0], stream.sentence_starts[-1]) != (0, len(stream.ids)):
        raise ValueError("The stream's ids do not fit its words or its sentences.")
    return Text(
        _read_only(stream.ids, np.int32),
        _read_only(stream.sentence_starts, np.int64),
        np.searchsorted(stream.sentence_starts, np.arange(0, len(stream.ids), PIECE), side="right") - 1,
        (keep_chances(stream.counts, sample) * CERTAIN).astype(np.uint32),
    )


def _read_only(array: NDArray[Any], dtype: type) -> NDArray[Any]:
    """Numba would compile once for mapped arrays and again for writable ones."""
    view: NDArray[Any] = np.require(array, dtype, ["C", "A", "E"]).view()
    view.flags.writeable = False
    return view


@inlined
def prefetch_piece(text: Text, piece: int) -> None:
    prefetch(at(text.sentence_starts, 0), text.first_sentences[piece])
    prefetch_run(at(text.ids, 0), piece * PIECE, PIECE)


@inlined
def random_below(state: Any, limit: int) -> Any:
    """The next state of a linear congruential generator, and a number made of its best 31 bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.int64(state >> np.uint64(33)) * limit >> 31


@inlined
def _offer(text: Text, token: int, kept: Kept, slot: int, gap: Any, state: Any) -> Any:
    """Write a token in a slot, and tell whether it stays. Writing it in any case spares a branch."""
    word = at(text.ids, 0)[token]
    state, chance = random_below(state, CERTAIN)
    stays = chance < at(text.keep, 0)[word]
    at(kept.words, 0)[slot], at(kept.places, 0)[slot] = word, gap
    return state, stays


@outlined
def subsample(text: Text, piece: int, window: int, kept: Kept, state: Any) -> Any:
    """Fill `kept`, and count the piece's own tokens in it. The first of them is in slot `window`."""
    starts, places, centres = at(text.sentence_starts, 0), at(kept.places, 0), at(kept.centres, 0)
    token, sentence, gap = piece * PIECE, text.first_sentences[piece], np.float32(0)
    stop = min(token + PIECE, len(text.ids))
    low, before = window, token - 1
    while low > 0 and before >= starts[sentence]:
        state, stays = _offer(text, before, kept, low - 1, gap, state)
        low, before = low - stays, before - 1
    end = window
    while True:
        last = min(stop, starts[sentence + 1])
        while token < last:
            state, stays = _offer(text, token, kept, end, gap, state)
            end, token = end + stays, token + 1
        if token == stop:
            break
        sentence, gap = sentence + 1, np.float32(end * _SENTENCE_GAP)
    high = end
    while high < end + window and token < starts[sentence + 1]:
        state, stays = _offer(text, token, kept, high, gap, state)
        high, token = high + stays, token + 1
    for k in range(end + window + LANES):
        places[k] = places[k] + np.float32(np.int32(k)) if low <= k < high else _NOWHERE
    for k in range(window, end + LANES):
        centres[k] = places[k] if k < end else np.float32(2) * _NOWHERE
    return state, end - window
