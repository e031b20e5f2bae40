"""Tokenising texts into a new segment, a piece at a time, so that a huge text needs little memory."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.checksums import seal
from wordtide.clean.duplicates import MIN_TOKENS, signature
from wordtide.clean.hashing import mix
from wordtide.corpus.columns import ColumnWriter
from wordtide.corpus.folding import fold
from wordtide.corpus.segment import COLUMNS, as_lines
from wordtide.corpus.tokenise import Sentences, split, starts_of, words_of
from wordtide.languages import Language

PIECE_BYTES = 4_000_000
_TEXT_BLOCK_BYTES = 16_384
_TOKENS_AT_ONCE = 50_000
_BLANK = re.compile(rb"\s")
_CHARACTER = re.compile(rb"[^\x80-\xbf]")
_LONGEST_TOKEN = 10_000


class _Tokenised(NamedTuple):
    written: pl.Series
    """The distinct forms, each followed by a tab and its lemma if the corpus gives lemmas."""
    tokens: NDArray[np.uint32]
    """Each token's row in `written`."""
    byte_starts: NDArray[np.int64]
    token_starts: NDArray[np.int64]


def write_segment(
    folder: Path,
    texts: list[str],
    lemmas: list[str] | None,
    language: Language,
    *,
    tokenised: bool,
    as_is: bool,
) -> pl.DataFrame:
    """Tokenise texts that are not empty into a new segment, and give each one's sentences, size and signature."""
    data, text_starts = _encoded(texts)
    written, tokens, byte_starts, token_starts = _numbered(
        _pieces(texts, data, text_starts, language, tokenised=tokenised), lemmas
    )
    forms = _describe_forms(written, language, as_is=as_is)
    forms = (
        forms.with_columns(line=as_lines(forms)).with_row_index("number").sort("line", maintain_order=True)
    )
    rows = np.empty(len(forms), np.uint32)
    rows[forms["number"].to_numpy()] = np.arange(len(forms))
    tokens = rows[tokens]
    words = forms["word"].fill_null("").cast(pl.Binary).to_list()
    word_hashes = mix(np.fromiter(map(zlib.crc32, words), np.uint64, len(words)))

    columns = ColumnWriter()
    columns.sorted_lines("forms", forms["line"])
    by_lemma = forms.select(
        pl.concat_str("lemma", pl.int_range(pl.len()), separator="\t").drop_nulls().sort()
    )
    columns.sorted_lines("lemmas", by_lemma.to_series())
    _write_postings(columns, tokens, len(forms))
    columns.array("token_starts", token_starts.astype(np.uint32))
    columns.array("byte_starts", byte_starts.astype(np.uint32))
    columns.array("sentence_hashes", _sentence_hashes(word_hashes, tokens, token_starts))
    columns.packed("tokens", tokens)
    columns.compressed("text", data, _TEXT_BLOCK_BYTES)
    folder.mkdir(parents=True)
    columns.save(folder / COLUMNS)
    seal(folder)
    del columns, data

    document_starts = np.searchsorted(byte_starts, text_starts)
    bounds = token_starts[document_starts]
    punctuation = np.flatnonzero(forms["word"].is_null().to_numpy()[tokens])
    signatures = [
        signature(word_hashes[tokens[start:end]]).tobytes() if end - start >= MIN_TOKENS else None
        for start, end in pairwise(bounds.tolist())
    ]
    return pl.DataFrame(
        {
            "first_sentence": document_starts[:-1],
            "end_sentence": document_starts[1:],
            "tokens": np.diff(bounds - np.searchsorted(punctuation, bounds)),
            "signature": pl.Series(signatures, dtype=pl.Binary),
        }
    )


def _encoded(texts: list[str]) -> tuple[memoryview, NDArray[np.int64]]:
    encoded = [text.encode() for text in texts]
    return memoryview(b"".join(encoded)), starts_of(np.fromiter(map(len, encoded), np.int64))


def _pieces(
    texts: list[str], data: memoryview, starts: NDArray[np.int64], language: Language, *, tokenised: bool
) -> Iterator[Sentences]:
    """The sentences of several short texts at a time, or of a part of a long one."""
    first = 0
    while first < len(texts):
        end = int(np.searchsorted(starts, starts[first] + PIECE_BYTES, side="right")) - 1
        if end > first:
            yield split(pl.Series(texts[first:end]), language, tokenised=tokenised)
        else:
            end = first + 1
            yield from _parts(data[starts[first] : starts[end]], language, tokenised=tokenised)
        first = end


def _parts(text: memoryview, language: Language, *, tokenised: bool) -> Iterator[Sentences]:
    """Parts end where sentences do. Only a sentence that is longer than a part is broken, between tokens."""
    while text:
        blank = _BLANK.search(text, PIECE_BYTES, len(text) if tokenised else PIECE_BYTES + _LONGEST_TOKEN)
        cut = blank or (None if tokenised else _CHARACTER.search(text, PIECE_BYTES + _LONGEST_TOKEN))
        end = cut.start() if cut else len(text)
        found = split(pl.Series([str(text[:end], "utf-8")]), language, tokenised=tokenised)
        if end < len(text) and len(found.byte_starts) > 2:
            found = replace(
                found,
                forms=found.forms[: found.token_starts[-2]],
                byte_starts=found.byte_starts[:-1],
                token_starts=found.token_starts[:-1],
            )
        yield found
        text = text[found.byte_starts[-1] :]


def _numbered(pieces: Iterator[Sentences], lemmas: list[str] | None) -> _Tokenised:
    waiting = None if lemmas is None else pl.Series(lemmas).str.extract_all(r"\S+").explode()
    numbering = pl.Categorical(pl.Categories.random())
    numbered, byte_counts, token_counts = [], [], []
    for piece in pieces:
        forms = piece.forms
        if waiting is not None:
            forms, waiting = forms + "\t" + waiting[: len(forms)], waiting[len(forms) :]
        numbered.append(forms.cast(numbering))
        byte_counts.append(np.diff(piece.byte_starts))
        token_counts.append(np.diff(piece.token_starts))
    tokens = np.concatenate([each.to_physical().to_numpy() for each in numbered])
    numbers = pl.Series(np.arange(int(tokens.max()) + 1 if len(tokens) else 0, dtype=np.uint32))
    return _Tokenised(
        written=numbers.cat.to(numbering).cast(pl.String),
        tokens=tokens,
        byte_starts=starts_of(np.concatenate(byte_counts)),
        token_starts=starts_of(np.concatenate(token_counts)),
    )


def _describe_forms(written: pl.Series, language: Language, *, as_is: bool) -> pl.DataFrame:
    parts = written.str.split_exact("\t", 1).struct.rename_fields(["form", "lemma"]).struct.unnest()
    form, lemma = pl.col("form"), pl.col("lemma").replace("_", None)
    if as_is:
        return parts.select(form, word=form, lemma=lemma)
    forms = parts.select(form, word=words_of(form, language), lemma=lemma)
    return forms.with_columns(
        lemma=pl.when(pl.col("word").is_not_null()).then(fold(pl.col("lemma"), language))
    )


def _write_postings(columns: ColumnWriter, tokens: NDArray[np.uint32], forms: int) -> None:
    """Each form's positions, as the first one and then the distance from each to the next."""
    # Sorting a form and its position as one number is several times faster than a stable argsort.
    pairs = np.empty((len(tokens), 2), "<u4")
    pairs[:, 0], pairs[:, 1] = np.arange(len(tokens), dtype=np.uint32), tokens
    keys = pairs.view("<u8").ravel()
    keys.sort()
    firsts = np.searchsorted(keys, np.arange(forms + 1, dtype=np.uint64) << 32)
    positions, gaps = pairs[:, 0], np.empty(len(tokens), np.uint32)
    np.subtract(positions[1:], positions[:-1], out=gaps[1:])
    gaps[firsts[:-1]] = positions[firsts[:-1]]
    columns.packed("first_postings", firsts)
    columns.small_numbers("posting_gaps", gaps)


def _sentence_hashes(
    word_hashes: NDArray[np.uint64], tokens: NDArray[np.uint32], token_starts: NDArray[np.int64]
) -> NDArray[np.uint64]:
    steps = np.flatnonzero(np.diff(token_starts[:-1] // _TOKENS_AT_ONCE, prepend=-1))
    found = []
    for first, end in pairwise([*steps, len(token_starts) - 1]):
        starts = token_starts[first : end + 1]
        places = np.arange(starts[0], starts[-1]) - np.repeat(starts[:-1], np.diff(starts))
        hashes = mix(word_hashes[tokens[starts[0] : starts[-1]]] + places.view(np.uint64))
        found.append(np.diff(np.cumsum(np.append(np.uint64(0), hashes))[starts - starts[0]]))
    return np.concatenate(found)
