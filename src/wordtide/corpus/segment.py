"""A segment: some documents' text, tokens and index, written once and then only mapped into memory."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from wordtide.checksums import is_broken, seal
from wordtide.clean.duplicates import signature
from wordtide.clean.hashing import mix
from wordtide.corpus.manifest import damaged
from wordtide.corpus.tokenise import fold, plain, split, starts_of
from wordtide.errors import StudyError
from wordtide.files import write_array, write_parquet
from wordtide.languages import Language

_FORMS = "forms.parquet"
_FORMS_IN_A_ROW_GROUP = 8192


def spans(starts: NDArray[np.integer], ends: NDArray[np.integer]) -> NDArray[np.int64]:
    """All the numbers in the ranges starts[i]..ends[i], one range after another."""
    lengths = ends.astype(np.int64) - starts
    offsets = starts_of(lengths)
    return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths), np.int64)


@dataclass(frozen=True)
class Segment:
    """Arrays are mapped anew at each use: a map holds a file open, and a study may have thousands."""

    folder: Path

    def __post_init__(self) -> None:
        if is_broken(self.folder):
            raise self._damaged()

    def _array(self, name: str) -> NDArray[Any]:
        with self._explaining_damage():
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, EOFError, pl.exceptions.PolarsError) as error:
            raise self._damaged() from error

    def _damaged(self) -> StudyError:
        study = self.folder.parents[2]
        return damaged(study, f"a file in {self.folder.relative_to(study)} is missing, altered or cut short")

    @property
    def forms_file(self) -> Path:
        """A row for each written form, sorted by `plain`: form, word, lemma, plain, count, first_posting."""
        return self.folder / _FORMS

    @property
    def forms(self) -> pl.DataFrame:
        with self._explaining_damage():
            return pl.read_parquet(self.forms_file, columns=["form", "word", "lemma"], glob=False)

    @property
    def tokens(self) -> NDArray[np.uint32]:
        """Each token's row in the forms."""
        return self._array("tokens")

    @property
    def postings(self) -> NDArray[np.uint32]:
        """Token positions, grouped by form."""
        return self._array("postings")

    @property
    def token_starts(self) -> NDArray[np.uint32]:
        return self._array("token_starts")

    @property
    def sentence_hashes(self) -> NDArray[np.uint64]:
        return self._array("sentence_hashes")

    def sentences_at(self, positions: NDArray[np.integer]) -> NDArray[np.int64]:
        # Equal types, or NumPy would copy the whole mapped array to search it.
        return np.searchsorted(self.token_starts, positions.astype(np.uint32), side="right") - 1

    def sentence_lengths(self, sentences: NDArray[np.integer]) -> NDArray[np.int64]:
        starts = self.token_starts
        return np.asarray(starts[sentences + 1] - starts[sentences], np.int64)

    def texts(self, firsts: ArrayLike, ends: ArrayLike) -> list[str]:
        """The text of each run of sentences."""
        text, starts = self._array("text"), self._array("byte_starts")
        runs = zip(starts[np.asarray(firsts)].tolist(), starts[np.asarray(ends)].tolist(), strict=True)
        return [text[start:end].tobytes().decode() for start, end in runs]


def forms_where(segments: list[Segment], condition: pl.Expr) -> pl.DataFrame:
    """The matching forms of all the segments in one query, each with its `segment`'s place in the list."""
    files = [segment.forms_file for segment in segments]
    with segments[0]._explaining_damage():
        found = pl.scan_parquet(files, glob=False, include_file_paths="segment").filter(condition).collect()
    places = {file: place for place, file in enumerate(files)}
    numbers = [places[Path(file)] for file in found["segment"]]
    return found.with_columns(pl.Series("segment", numbers, pl.Int64))


def write_segment(
    folder: Path,
    texts: pl.Series,
    lemmas: pl.Series | None,
    language: Language,
    *,
    tokenised: bool,
    as_is: bool,
) -> pl.DataFrame:
    """Tokenise texts into a new segment, and give each one's sentences, size and signature."""
    sentences = split(texts, language, tokenised=tokenised)
    written, token_starts = sentences.forms, sentences.token_starts
    if lemmas is not None:
        written = written + " " + lemmas.str.extract_all(r"\S+").explode()
    forms = _describe_forms(written.unique(), language, as_is=as_is)
    tokens = written.cast(pl.Enum(forms["written"])).to_physical().cast(pl.UInt32)
    counts = np.bincount(tokens.to_numpy(), minlength=len(forms))
    forms = forms.drop("written").with_columns(count=counts, first_posting=starts_of(counts)[:-1])

    checksums = np.array([zlib.crc32(word.encode()) for word in forms["word"].fill_null("")], np.uint64)
    word_hashes = mix(checksums)[tokens.to_numpy()]
    places = np.arange(len(tokens)) - np.repeat(token_starts[:-1], np.diff(token_starts))
    running = np.cumsum(np.append(np.uint64(0), mix(word_hashes + places.astype(np.uint64))))
    arrays: dict[str, NDArray[Any]] = {
        "text": np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8),
        "byte_starts": sentences.byte_starts.astype(np.uint32),
        "token_starts": token_starts.astype(np.uint32),
        "tokens": tokens.to_numpy(),
        "postings": tokens.arg_sort().to_numpy().astype(np.uint32),
        "sentence_hashes": np.diff(running[token_starts]),
    }
    folder.mkdir(parents=True)
    for name, array in arrays.items():
        write_array(array, folder / f"{name}.npy")
    write_parquet(forms, folder / _FORMS, compression="lz4", row_group_size=_FORMS_IN_A_ROW_GROUP)
    seal(folder)

    bounds = token_starts[sentences.document_starts]
    words_before = starts_of(forms["word"].is_not_null().to_numpy()[tokens.to_numpy()])
    return pl.DataFrame(
        {
            "first_sentence": sentences.document_starts[:-1],
            "end_sentence": sentences.document_starts[1:],
            "tokens": np.diff(words_before[bounds]),
            "signature": [signature(part).tobytes() for part in np.split(word_hashes, bounds[1:-1])],
        }
    )


def _describe_forms(written: pl.Series, language: Language, *, as_is: bool) -> pl.DataFrame:
    parts = pl.col("written").str.split_exact(" ", 1)
    form, lemma = parts.struct[0], parts.struct[1].replace("_", None)
    # Corpora that come tokenised count punctuation as tokens. It stays in the text, but is no word.
    is_word = form.str.contains(r"[\p{L}\p{N}]")
    return (
        written.to_frame("written")
        .with_columns(
            form=form,
            word=form if as_is else pl.when(is_word).then(fold(form, language)),
            lemma=lemma if as_is else pl.when(is_word).then(fold(lemma, language)),
        )
        .with_columns(plain=plain(pl.col("word")))
        .sort("plain", "written")
    )
