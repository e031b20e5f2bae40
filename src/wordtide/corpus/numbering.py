"""Turning segments' tokens, which each segment numbers in its own way, into one stream of word ids.

A token is first coded by its word's place in the alphabet of the whole study: twice that, plus one for a capital.
"""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus import paging
from wordtide.corpus.lexicon import CAPITALISED, Lexicon
from wordtide.corpus.paging import Spool
from wordtide.corpus.part import Part
from wordtide.corpus.stream import Ids, Positions, Stream
from wordtide.corpus.tokenise import starts_of


@dataclass(frozen=True)
class Coded:
    """A part without its punctuation, and without the words that are too rare for the study's vocabulary."""

    rows: list[int]
    codes: Ids
    sentence_starts: Positions
    document_starts: Positions
    words: Positions
    """The place of each form's word."""
    counts: NDArray[np.int64]
    """Three rows: each form's uses, those inside a sentence, and those of them with a capital."""
    skipped: Ids
    """As in a `Stream`, but with codes."""


def coded(part: Part, lexicon: Lexicon) -> Coded:
    words, alphabet = lexicon.words(part.forms), lexicon.alphabetical
    places = alphabet.search_sorted(words)
    is_known = (
        alphabet.gather(pl.select(pl.when(places < len(alphabet)).then(places)).to_series()) == words
    ).fill_null(False)
    forms = part.forms.select("count", "inner", capital=pl.col("inner") * CAPITALISED, place=places)
    forms = forms.with_columns(code=pl.when(is_known).then(2 * pl.col("place") + (pl.col("capital") > 0)))
    of_form = np.full(len(part.occurs), -1, np.int32)
    of_form[part.occurs] = forms["code"].cast(pl.Int32).fill_null(-1)
    codes, opening = of_form.take(part.tokens), part.sentence_starts[:-1]
    codes[opening[opening < len(codes)]] &= ~1
    known, skipped = forms.filter(is_known), of_form[part.skipped]
    return Coded(
        part.rows,
        *_without_unknown(codes, part.sentence_starts),
        part.document_starts,
        known["place"].to_numpy(),
        known.select("count", "inner", "capital").to_numpy().T,
        np.column_stack([part.skipped_rows, skipped])[skipped >= 0].astype(np.int32),
    )


def build_stream(parts: Iterable[Coded], documents: pl.DataFrame, lexicon: Lexicon, min_count: int) -> Stream:
    alphabet = lexicon.alphabetical
    totals = np.zeros((3, len(alphabet)), np.int64)
    # For each document, where it starts and ends among the codes, and where among the lengths of the sentences.
    ranges = np.zeros((len(documents), 2, 2), np.int64)
    with (
        closing(Spool(np.int32)) as codes,
        closing(Spool(np.uint32)) as lengths,
        closing(Spool(np.int32)) as skipped,
    ):
        for part in parts:
            sentences = part.document_starts
            starts = np.stack([part.sentence_starts[sentences] + codes.length, sentences + lengths.length], 1)
            ranges[part.rows] = np.stack([starts[:-1], starts[1:]], 2)
            codes.append(part.codes)
            skipped.append(part.skipped.ravel())
            lengths.append(np.diff(part.sentence_starts))
            for total, counts in zip(totals, part.counts, strict=True):
                np.add.at(total, part.words, counts)
        kept = np.flatnonzero(
            (totals[0] >= max(min_count, 1)) & ~alphabet.is_in(lexicon.stop_words).to_numpy()
        )
        kept = kept[np.argsort(-totals[0, kept], kind="stable")]
        recoded = np.full((len(alphabet), 2), -1, np.int32)
        recoded[kept] = np.arange(2 * len(kept)).reshape(-1, 2)
        ids, capitals, sentence_starts = _in_order(codes, lengths, ranges, recoded.ravel())
        skipped_ids = _recoded_pairs(skipped.array().reshape(-1, 2), recoded.ravel())
    return Stream(
        words=alphabet.gather(kept).to_list(),
        counts=totals[0, kept],
        capitalised=(totals[2, kept] / totals[1, kept].clip(1)).astype(np.float32),
        ids=ids,
        capitals=capitals,
        sentence_starts=sentence_starts,
        document_starts=starts_of(documents["__end"] - documents["__first"]),
        skipped=skipped_ids,
    )


def _in_order(
    codes: Spool, lengths: Spool, ranges: Positions, recoded: Ids
) -> tuple[Ids, NDArray[np.bool_], Positions]:
    """The ids and capitals of the tokens that are kept, document by document, and where the sentences then start."""
    ids, capitals, starts = Spool(np.int32), Spool(bool), Spool(np.int64)
    sizes = np.diff(ranges[:, 0]).ravel()
    for some in np.split(ranges, np.flatnonzero(np.diff(sizes.cumsum() // paging.BLOCK)) + 1):
        own = recoded.take(codes.read(some[:, 0].tolist()))
        own, opening = _without_unknown(own, starts_of(lengths.read(some[:, 1].tolist()))[:-1])
        starts.append(ids.length + opening)
        ids.append(own >> 1)
        capitals.append(own & 1)
    starts.append(np.array([ids.length]))
    return ids.array(), capitals.array(), starts.array()


def _recoded_pairs(pairs: Ids, recoded: Ids) -> Ids:
    kept = Spool(np.int32)
    for block in paging.blocks(pairs):
        documents, ids = pairs[block, 0], recoded[pairs[block, 1]] >> 1
        kept.append(np.column_stack([documents, ids])[ids >= 0].ravel())
    return kept.array().reshape(-1, 2)


def _without_unknown(codes: Ids, starts: Positions) -> tuple[Ids, Positions]:
    is_known = codes >= 0
    return codes[is_known], starts - np.flatnonzero(~is_known).searchsorted(starts)
