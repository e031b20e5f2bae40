"""Turning segments' tokens, which each segment numbers in its own way, into one stream of word ids."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus import paging
from wordtide.corpus.counting import add_up
from wordtide.corpus.lexicon import CAPITALISED, Lexicon
from wordtide.corpus.paging import Spool
from wordtide.corpus.part import COUNTED_FORMS, Part
from wordtide.corpus.stream import Stream
from wordtide.corpus.tokenise import starts_of


def worded(part: Part, lexicon: Lexicon) -> Part:
    """The part with each form's `word` and counts, and with tokens that are 1 + a row of those, or 0 for none."""
    rows = (part.occurs.cumsum() * part.occurs).astype(np.uint32)
    return replace(part, forms=_counted(part.forms, lexicon), tokens=rows[part.tokens])


def _counted(forms: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    # Joining copies the words, which frees the memory of the segment's other forms.
    words = lexicon.words(forms) + ""
    return forms.select(words, "count", "inner", capitalised=pl.col("inner") * CAPITALISED)


def build_stream(parts: Iterable[Part], documents: pl.DataFrame, lexicon: Lexicon, min_count: int) -> Stream:
    """From `worded` parts."""
    with closing(_Waiting(np.zeros((len(documents), 2, 2), np.int64))) as waiting:

        def counts() -> Iterator[pl.DataFrame]:
            yield _counted(pl.DataFrame(schema=COUNTED_FORMS), lexicon)
            for part in parts:
                waiting.add(part)
                yield part.forms

        vocabulary = add_up(counts(), ["word"], min_count).filter(~pl.col("word").is_in(lexicon.stop_words))
        ids, capitals, starts = waiting.numbered(vocabulary["word"])
    return Stream(
        words=vocabulary["word"].to_list(),
        counts=vocabulary["count"].to_numpy(writable=True),
        capitalised=(vocabulary["capitalised"] / vocabulary["inner"].clip(1)).cast(pl.Float32).to_numpy(),
        ids=ids,
        capitals=capitals,
        sentence_starts=starts,
        document_starts=starts_of(documents["__end"] - documents["__first"]),
    )


@dataclass
class _Waiting:
    """The parts, until all their words are counted. In noisy text the rare forms outweigh the tokens."""

    ranges: NDArray[np.int64]
    """For each document, where it starts and ends in `tokens`, and where in `lengths`."""
    tokens: Spool = field(default_factory=lambda: Spool(np.uint32))
    """Each one's place in `forms`."""
    lengths: Spool = field(default_factory=lambda: Spool(np.uint32))
    """Of the sentences."""
    forms: Spool = field(default_factory=lambda: Spool(np.uint64))
    """The hash of each form's word, but for the last bit, which tells a capital."""

    def add(self, part: Part) -> None:
        sentences = part.document_starts
        starts = np.stack(
            [part.sentence_starts[sentences] + self.tokens.length, sentences + self.lengths.length]
        )
        self.ranges[part.rows] = np.stack([starts.T[:-1], starts.T[1:]], 2)
        self.tokens.append(part.tokens + np.uint32(self.forms.length))
        self.lengths.append(np.diff(part.sentence_starts))
        self.forms.append(np.zeros(1))
        self.forms.append(_hashes(part.forms["word"]) << 1 | (part.forms["capitalised"] > 0).to_numpy())

    def numbered(self, words: pl.Series) -> tuple[NDArray[np.int32], NDArray[np.bool_], NDArray[np.int64]]:
        """The ids of the tokens that are among these words, their capitals, and where the sentences then start."""
        codes, ids, capitals, starts = self._codes(words), Spool(np.int32), Spool(bool), Spool(np.int64)
        sizes = np.diff(self.ranges[:, 0]).ravel()
        for some in np.split(self.ranges, np.flatnonzero(np.diff(sizes.cumsum() // paging.BLOCK)) + 1):
            coded = codes.take(self.tokens.read(some[:, 0].tolist()))
            opening = starts_of(self.lengths.read(some[:, 1].tolist()))[:-1]
            coded[opening[opening < len(coded)]] &= ~1
            known = coded >= 0
            starts.append(ids.length + opening - np.flatnonzero(~known).searchsorted(opening))
            coded = coded[known]
            ids.append(coded >> 1)
            capitals.append(coded & 1)
        starts.append(np.array([ids.length]))
        return ids.array(), capitals.array(), starts.array()

    def _codes(self, words: pl.Series) -> NDArray[np.int32]:
        """For each form, twice the id of its word, plus one for a capital. Negative without an id."""
        known = pl.DataFrame({"hash": _hashes(words)}).with_row_index("id")
        codes = np.empty(self.forms.length, np.int32)
        for block in paging.blocks(codes):
            forms = self.forms.read([(block.start, block.stop)])
            found = pl.DataFrame({"hash": forms >> 1}).join(
                known, on="hash", how="left", maintain_order="left"
            )
            codes[block] = 2 * found["id"].cast(pl.Int32).fill_null(-1).to_numpy() + (forms & 1).astype(bool)
        return codes

    def close(self) -> None:
        for spool in (self.tokens, self.lengths, self.forms):
            spool.close()


def _hashes(words: pl.Series) -> NDArray[np.uint64]:
    return np.asarray(words.hash().to_numpy() >> 1)
