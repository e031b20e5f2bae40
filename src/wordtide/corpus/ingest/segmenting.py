"""Tokenising texts into a new segment, a piece at a time, so that a huge text needs little memory."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.checksums import seal
from wordtide.clean.duplicates import MIN_TOKENS, signature
from wordtide.clean.foreign import Tokens
from wordtide.clean.hashing import mix
from wordtide.corpus.columns import ColumnWriter, joined_lines, sorted_rows
from wordtide.corpus.folding import fold
from wordtide.corpus.ingest.kernels import checksums, posting_gaps, sentence_hashes
from wordtide.corpus.ingest.splitting import Sentences, numbered, split
from wordtide.corpus.segment import COLUMNS, as_lines
from wordtide.corpus.tokenise import UNPLAIN, starts_of, words_of
from wordtide.languages import Language

PIECE_BYTES = 4_000_000
_PIECES_AT_ONCE = 4
_TEXT_BLOCK_BYTES = 16_384
_BLANK = re.compile(rb"\s")
_CHARACTER = re.compile(rb"[^\x80-\xbf]")
_LONGEST_TOKEN = 10_000


class _Tokenised(NamedTuple):
    written: pl.Series
    """The forms, not all distinct, each followed by a tab and its lemma if the corpus gives lemmas."""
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
) -> tuple[pl.DataFrame, Tokens]:
    """Tokenise texts that are not empty into a new segment. The table has their sentences, sizes and signatures."""
    data, text_starts = _encoded(texts)
    written, tokens, byte_starts, token_starts = _numbered(
        _pieces(data, text_starts, language, tokenised=tokenised), lemmas
    )
    forms = _describe_forms(written, language, as_is=as_is, lemmas=lemmas is not None)
    forms, rows = _in_order(forms.with_columns(line=as_lines(forms)))
    tokens = rows.take(tokens)
    word_hashes = mix(checksums(*_joined(forms["word"].fill_null(""))))

    columns = ColumnWriter()
    columns.sorted_lines("forms", forms["line"])
    by_lemma = forms.select(
        pl.concat_str("lemma", pl.int_range(pl.len()), separator="\t").drop_nulls().sort()
    )
    columns.sorted_lines("lemmas", by_lemma.to_series())
    first_postings = starts_of(np.bincount(tokens, minlength=len(forms)))
    columns.packed("first_postings", first_postings)
    columns.small_numbers("posting_gaps", posting_gaps(tokens, first_postings))
    columns.array("token_starts", token_starts.astype(np.uint32))
    columns.array("byte_starts", byte_starts.astype(np.uint32))
    columns.array("sentence_hashes", sentence_hashes(word_hashes, tokens, token_starts))
    columns.packed("tokens", tokens)
    columns.compressed("text", data, _TEXT_BLOCK_BYTES)
    folder.mkdir(parents=True)
    columns.save(folder / COLUMNS)
    seal(folder)
    del columns, data

    document_starts = np.searchsorted(byte_starts, text_starts)
    bounds = token_starts[document_starts]
    punctuation = np.flatnonzero(forms["word"].is_null().to_numpy().take(tokens))
    signatures = [
        signature(word_hashes.take(tokens[start:end])).tobytes() if end - start >= MIN_TOKENS else None
        for start, end in pairwise(bounds.tolist())
    ]
    facts = pl.DataFrame(
        {
            "first_sentence": document_starts[:-1],
            "end_sentence": document_starts[1:],
            "tokens": np.diff(bounds - np.searchsorted(punctuation, bounds)),
            "signature": pl.Series(signatures, dtype=pl.Binary),
        }
    )
    return facts, Tokens(forms["word"], tokens, token_starts, document_starts)


def _encoded(texts: list[str]) -> tuple[memoryview, NDArray[np.int64]]:
    encoded = [text.encode() for text in texts]
    return memoryview(b"".join(encoded)), starts_of(np.fromiter(map(len, encoded), np.int64))


def _pieces(
    data: memoryview, starts: NDArray[np.int64], language: Language, *, tokenised: bool
) -> Iterator[Sentences]:
    """The sentences of several short texts at a time, or of a part of a long one."""
    sizes = np.diff(starts)
    is_long = sizes > PIECE_BYTES
    opens = np.diff(starts[:-1] // (_PIECES_AT_ONCE * PIECE_BYTES), prepend=-1) > 0
    opens |= is_long | np.roll(is_long, 1)
    for first, end in pairwise([*np.flatnonzero(opens).tolist(), len(sizes)]):
        if is_long[first]:
            yield from _parts(data[starts[first] : starts[end]], language, tokenised=tokenised)
        else:
            texts = [bytes(data[start:stop]) for start, stop in pairwise(starts[first : end + 1].tolist())]
            yield split(pl.Series(texts).cast(pl.String), language, tokenised=tokenised)


def _parts(text: memoryview, language: Language, *, tokenised: bool) -> Iterator[Sentences]:
    """Parts end where sentences do. Only a sentence that is longer than a part is broken, between tokens."""
    while text:
        blank = _BLANK.search(text, PIECE_BYTES, len(text) if tokenised else PIECE_BYTES + _LONGEST_TOKEN)
        cut = blank or (None if tokenised else _CHARACTER.search(text, PIECE_BYTES + _LONGEST_TOKEN))
        end = cut.start() if cut else len(text)
        found = split(pl.Series([str(text[:end], "utf-8")]), language, tokenised=tokenised)
        if end < len(text) and len(found.byte_starts) > 2:
            used, tokens = np.unique(found.tokens[: found.token_starts[-2]], return_inverse=True)
            found = Sentences(
                found.forms[used], tokens.astype(np.uint32), found.byte_starts[:-1], found.token_starts[:-1]
            )
        yield found
        text = text[found.byte_starts[-1] :]


def _numbered(pieces: Iterator[Sentences], lemmas: list[str] | None) -> _Tokenised:
    waiting = None if lemmas is None else pl.Series(lemmas).str.extract_all(r"\S+").explode()
    written, tokens, byte_counts, token_counts = pl.Series(dtype=pl.String), [], [], []
    for piece in pieces:
        forms, rows = piece.forms, piece.tokens
        if waiting is not None:
            own, waiting = waiting[: len(rows)], waiting[len(rows) :]
            forms, rows = numbered(forms[rows] + "\t" + own)
        tokens.append(rows + np.uint32(len(written)))
        written.append(forms)
        byte_counts.append(np.diff(piece.byte_starts))
        token_counts.append(np.diff(piece.token_starts))
    return _Tokenised(
        written=written.rechunk(),
        tokens=np.concatenate(tokens),
        byte_starts=starts_of(np.concatenate(byte_counts)),
        token_starts=starts_of(np.concatenate(token_counts)),
    )


def _describe_forms(written: pl.Series, language: Language, *, as_is: bool, lemmas: bool) -> pl.DataFrame:
    forms = written.to_frame("form").with_columns(lemma=pl.lit(None, pl.String))
    form, lemma = pl.col("form"), pl.col("lemma")
    if lemmas:
        parts = written.str.split_exact("\t", 1).struct.rename_fields(["form", "lemma"]).struct.unnest()
        forms = parts.with_columns(lemma.replace("_", None))
    if as_is:
        return forms.with_columns(word=form)
    rows = forms["form"].str.contains("" if language.folding else UNPLAIN).arg_true()
    words = forms[rows].select(words_of(form, language)).to_series()
    forms = forms.with_columns(word=forms["form"].clone().scatter(rows, words))
    if not lemmas:
        return forms
    return forms.with_columns(lemma=pl.when(pl.col("word").is_not_null()).then(fold(lemma, language)))


def _joined(lines: pl.Series) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    return np.frombuffer(joined_lines(lines), np.uint8), starts_of(lines.str.len_bytes() + 1)


def _in_order(forms: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """The forms sorted by their lines, each once, and where each row has gone."""
    order = sorted_rows(forms["line"])
    forms = forms[order]
    is_first = forms["line"].ne_missing(forms["line"].shift())
    rows = np.empty(len(order), np.uint32)
    rows[order] = is_first.cum_sum().to_numpy() - 1
    return forms.filter(is_first), rows
