"""Train one model. On one thread, the same stream and settings give the same bytes."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from wordtide.corpus.stream import Stream
from wordtide.embed.kernel import loop
from wordtide.embed.kernel.network import Network, learnt, longest, new_network
from wordtide.embed.kernel.pieces import PIECE, Text, cut_text
from wordtide.embed.subwords import BUCKETS, Ngrams, ngram_buckets, word_means
from wordtide.embed.vectors import Vectors
from wordtide.errors import SettingError, StudyError
from wordtide.settings import Training

_SLICE_WORK = 3_000_000_000
"""Tokens times rows for each token times their length, in one call of the kernel: 0.1 to 0.3 s."""


def train(stream: Stream, settings: Training, advance: Callable[[float], None] = lambda _: None) -> Vectors:
    """`advance` is often given the fraction of the work just done, and may raise to cancel."""
    if not len(stream.ids):
        raise StudyError(
            "There is nothing to train on: no word reaches the minimum count. Add text or lower --min-count."
        )
    if settings.model == "ppmi":
        from wordtide.embed.ppmi import ppmi_svd

        return Vectors(stream.words, ppmi_svd(stream, settings, advance))

    size, dim = len(stream.words), settings.dim
    owners, buckets = ngram_buckets(stream.words if settings.maxn else [], settings.minn, settings.maxn)
    used, rows = np.unique(buckets, return_inverse=True)
    random = np.random.default_rng(settings.seed)
    network = new_network(stream.counts, settings, random, owners, rows)
    _run_epochs(cut_text(stream, settings.sample), network, settings, random, advance)

    matrix, ngrams = learnt(network, 0, size, dim), None
    if network.subwords:
        ngrams = Ngrams(settings.minn, settings.maxn, BUCKETS, used, learnt(network, size, len(used), dim))
        matrix = word_means(matrix, ngrams.matrix, owners, rows)
    if settings.context_weight:
        matrix += settings.context_weight * learnt(network, network.first_output, size, dim)
    if not (settings.hierarchical or ngrams):
        # What all the vectors share says nothing of meaning, and makes rare words look alike.
        matrix -= matrix.mean(axis=0, dtype=np.float64)
    if not np.isfinite(matrix).all():
        raise SettingError(f"Training diverged: the rate {settings.rate} is too high. Lower --rate.")
    return Vectors(stream.words, matrix, ngrams, stream.counts)


def _run_epochs(
    text: Text,
    network: Network,
    settings: Training,
    random: np.random.Generator,
    advance: Callable[[float], None],
) -> None:
    if settings.epochs is None:
        raise SettingError("The number of epochs is not set. Give --epochs.")
    rooms = [loop.empty_room(network, thread) for thread in range(settings.threads)]
    count = len(text.first_sentences)
    total = count * settings.epochs
    work = (
        PIECE
        * network.window
        * (settings.negatives + longest(network.paths) + settings.maxn)
        * (settings.dim + 32)
    )
    stride = max(1, _SLICE_WORK // max(work, 1)) * settings.threads
    train_pieces = partial(loop.train_pieces, text, network)
    # Threads update the rows without locks, as word2vec's do.
    with ThreadPoolExecutor(settings.threads) as pool:
        for epoch in range(settings.epochs):
            pieces, seeds = random.permutation(count), random.integers(2**64, size=count, dtype=np.uint64)
            rates = settings.rate * (1 - (epoch * count + np.arange(count)) / total)
            for start in range(0, count, stride):
                part = slice(start, start + stride)
                shares = (np.array_split(each[part], settings.threads) for each in (pieces, rates, seeds))
                list((pool.map if settings.threads > 1 else map)(train_pieces, rooms, *shares))
                advance(len(pieces[part]) / total)
