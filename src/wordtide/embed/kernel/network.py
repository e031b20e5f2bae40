"""What the kernel trains: one matrix of rows, and the ways from a word to its rows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.corpus.tokenise import starts_of
from wordtide.embed.kernel.huffman import huffman_paths
from wordtide.embed.kernel.noise import Noise, new_noise
from wordtide.embed.kernel.pieces import keep_chances
from wordtide.embed.kernel.simd import LANES
from wordtide.embed.kernel.strips import BLOCK, NARROWEST
from wordtide.settings import Training

SCRATCH_ROWS = 2 * BLOCK
_HUGE_PAGE = 2**21
"""In bytes. NumPy asks Linux for such pages, and gets them only for whole, aligned stretches."""
_STEADY_USES = 1000
"""A row that is trained this many times learns at its plain rate."""
_FASTEST = 3
_START_LENGTH = 0.4
"""Of skip-gram's first vectors. From word2vec's far shorter ones, much of an epoch goes into growing."""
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
    noise: Noise
    bias: float
    """Added to every score. It holds the odds against a target, which the vectors would otherwise have to learn."""
    window: int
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
    plain = settings.model == "skipgram" and not settings.hierarchical and not settings.maxn
    matrix[:rows, :dim] = random.random((rows, dim), np.float32)
    matrix[:rows, :dim] -= 0.5
    matrix[:rows, :dim] *= _START_LENGTH * math.sqrt(12 / dim) if plain else 2 / dim
    uses = np.maximum(counts, 1) * keep_chances(counts, settings.sample) * (settings.epochs or 1)
    paths = _lists(*huffman_paths(counts)) if settings.hierarchical else _lists(_NOTHING, _NOTHING)
    return Network(
        matrix=matrix,
        gains=_gains(uses, paths, first_output, len(matrix), settings),
        first_output=first_output,
        ngrams=_lists(np.bincount(owners, minlength=size), size + ngrams),
        paths=paths,
        noise=new_noise(counts, uses, settings, random),
        bias=0.0 if settings.hierarchical else -math.log(settings.negatives),
        window=int(settings.window),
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
    width = max(-(-dim // LANES) * LANES, NARROWEST)
    size = rows * width * np.float32().nbytes
    memory = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    skip = -memory.ctypes.data % _HUGE_PAGE
    return memory[skip : skip + size].view(np.float32).reshape(rows, width)


def _lists(lengths: NDArray[np.int64], items: NDArray[np.int64]) -> Lists:
    return Lists(starts_of(lengths), items.astype(np.int32))


def _gains(
    uses: NDArray[np.float64], paths: Lists, first_output: int, rows: int, settings: Training
) -> NDArray[np.float32]:
    """The root of each row's factor on the learning rate. The numbers are those that measure best.

    Sharing negatives and sampling targets add noise. Frequent rows have uses to spare, so they take shorter steps.
    """
    size, cbow = len(uses), settings.model == "cbow"
    factors = np.ones(rows, np.float32)
    factors[first_output : first_output + size] = 2 if cbow else 0.8
    if settings.hierarchical:
        passes = np.bincount(paths.items >> 1, np.repeat(uses, np.diff(paths.starts)), minlength=2 * size)
        factors[first_output + size :] = 2 * _paces(passes[size:], 0.15)
    if settings.negatives and not settings.maxn:
        factors[:size] = (1 if cbow else 0.65) * _paces(uses, 0.3)
    elif cbow and not settings.maxn:
        factors[:size] = 0.7
    return np.sqrt(factors)


def _paces(uses: NDArray[np.number], power: float) -> NDArray[np.float64]:
    return np.asarray(np.minimum(_FASTEST, (np.maximum(uses, 1) / _STEADY_USES) ** -power))
