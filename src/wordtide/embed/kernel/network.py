"""What the kernel trains: one matrix of rows, and the ways from a word to its rows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.tokenise import starts_of
from wordtide.embed.kernel.huffman import huffman_paths
from wordtide.embed.kernel.pieces import keep_chances
from wordtide.embed.kernel.simd import LANES
from wordtide.embed.kernel.step import BLOCK
from wordtide.settings import Training

SCRATCH_ROWS = 2 * BLOCK
_HUGE_PAGE = 2**21
"""In bytes. NumPy asks Linux for such pages, and gets them only for whole, aligned stretches."""
_STEADY_USES = 1000
"""A word that is trained this many times learns at the plain rate."""
_FASTEST = 2
_NOTHING = np.zeros(0, np.int64)


class Lists(NamedTuple):
    """A list for each word: items[starts[word] : starts[word + 1]]."""

    starts: NDArray[np.int64]
    items: NDArray[np.int32]


class Network(NamedTuple):
    matrix: NDArray[np.float32]
    """Input rows for words and n-grams, SCRATCH_ROWS a thread, then output rows for words and tree nodes."""
    gains: NDArray[np.float32]
    first_output: int
    ngrams: Lists
    """The rows of the word's n-grams. Its input is the mean of these and its own row."""
    paths: Lists
    """Twice the output row of each tree node above the word, plus the branch taken."""
    noise: NDArray[np.int32]
    """Shuffled words, each as often as it should be a negative."""
    window: int
    negatives: int
    draws: int
    """Negatives that a step really takes. They are weighted to count as `negatives` for each pair."""
    cbow: bool
    subwords: bool
    hierarchical: bool


def new_network(
    counts: NDArray[np.int64],
    settings: Training,
    random: np.random.Generator,
    owners: NDArray[np.int64] = _NOTHING,
    ngrams: NDArray[np.int64] = _NOTHING,
) -> Network:
    """`ngrams` are numbered from 0, and `owners` gives the word of each, in rising order."""
    size, dim = len(counts), settings.dim
    rows = size + int(ngrams.max(initial=-1)) + 1
    first_output = rows + SCRATCH_ROWS * settings.threads
    matrix = zero_rows(first_output + size * (2 if settings.hierarchical else 1), dim)
    inputs = matrix[:rows]
    random.random(dtype=np.float32, out=inputs)
    inputs -= 0.5
    inputs *= 2 / dim
    inputs[:, dim:] = 0
    return Network(
        matrix=matrix,
        gains=_gains(counts, first_output, len(matrix), settings),
        first_output=first_output,
        ngrams=_lists(np.bincount(owners, minlength=size), size + ngrams),
        paths=_lists(*huffman_paths(counts)) if settings.hierarchical else _lists(_NOTHING, _NOTHING),
        noise=_noise(counts, settings.noise_power, random),
        window=int(settings.window),
        negatives=int(settings.negatives),
        # A step with n-grams costs more anyway, and its noise reaches many words.
        draws=math.ceil(settings.negatives * (3.2 if settings.maxn else 1.6)),
        cbow=settings.model == "cbow",
        subwords=rows > size,
        hierarchical=bool(settings.hierarchical),
    )


def learnt(network: Network, start: int, count: int, dim: int) -> NDArray[np.float32]:
    """The vectors of `count` rows."""
    rows = slice(start, start + count)
    return network.matrix[rows, :dim] * network.gains[rows, None]


def longest(lists: Lists) -> int:
    return int(np.diff(lists.starts).max(initial=0))


def zero_rows(rows: int, dim: int) -> NDArray[np.float32]:
    """A matrix that starts on a huge page, with rows padded to whole vectors."""
    width = -(-dim // LANES) * LANES
    size = rows * width * np.float32().nbytes
    memory = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    skip = -memory.ctypes.data % _HUGE_PAGE
    return memory[skip : skip + size].view(np.float32).reshape(rows, width)


def _lists(lengths: NDArray[np.int64], items: NDArray[np.int64]) -> Lists:
    return Lists(starts_of(lengths), items.astype(np.int32))


def _noise(counts: NDArray[np.int64], power: float, random: np.random.Generator) -> NDArray[np.int32]:
    """Any eight in a row hold one word from each band of frequency, which steadies the gradient."""
    shares = np.cumsum(counts.astype(np.float64) ** power)
    ends = np.round(shares / shares[-1] * max(2**16, 32 * len(counts))).astype(np.int64)
    table = np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))
    return random.permuted(table.reshape(8, -1), axis=1).T.ravel()


def _gains(
    counts: NDArray[np.int64], first_output: int, rows: int, settings: Training
) -> NDArray[np.float32]:
    """The root of each row's factor on the learning rate.

    Sharing negatives adds noise. Frequent words have uses to spare, so they take shorter steps.
    Tree nodes and CBOW's outputs share little, and measure best at the longest step.
    """
    size = len(counts)
    factors = np.ones(rows, np.float32)
    factors[first_output:] = _FASTEST
    if settings.model == "skipgram" and settings.negatives:
        uses = np.maximum(counts, 1) * keep_chances(counts, settings.sample) * (settings.epochs or 1)
        paces = np.minimum(_FASTEST, (uses / _STEADY_USES) ** -0.3)
        factors[first_output : first_output + size] = paces
        factors[:size] = 1 if settings.maxn else paces
    return np.sqrt(factors)
