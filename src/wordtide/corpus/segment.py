"""A segment: some documents' text, tokens and index, written once and then read in parts.

A form is stored as one line: its word, a tab, the form if that differs, and a tab and the lemma if it has one.
The lines are sorted, and a token is the row of its form.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from wordtide.checksums import is_broken
from wordtide.corpus.columns import ColumnReader, Header
from wordtide.corpus.manifest import damaged
from wordtide.corpus.tokenise import starts_of
from wordtide.errors import StudyError

COLUMNS = "columns.bin"


def spans(starts: NDArray[np.integer], ends: NDArray[np.integer]) -> NDArray[np.int64]:
    """All the numbers in the ranges starts[i]..ends[i], one range after another."""
    lengths = ends.astype(np.int64) - starts
    offsets = starts_of(lengths)
    return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths), np.int64)


def as_lines(forms: pl.DataFrame) -> pl.Series:
    form, word = pl.col("form"), pl.col("word").fill_null("")
    own = pl.when(form != word).then(form).otherwise(pl.lit(""))
    return forms.select(pl.concat_str(word, own, "lemma", separator="\t", ignore_nulls=True)).to_series()


def as_forms(lines: pl.Series | list[bytes]) -> pl.DataFrame:
    """The form, word and lemma of each line. Punctuation has no word."""
    if isinstance(lines, list):
        lines = pl.Series(lines, dtype=pl.Binary).cast(pl.String)
    fields = lines.str.split_exact("\t", 2).struct.rename_fields(["word", "form", "lemma"]).struct.unnest()
    form, word = pl.col("form"), pl.col("word")
    return fields.select(
        pl.when(form != "").then(form).otherwise(word), pl.when(word != "").then(word), "lemma"
    )


class Segment:
    """The file is mapped anew at each use: a map holds it open, and a study may have thousands."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._file = folder, f"{folder}/{COLUMNS}"
        self._header: Header | None = None
        self._open: ColumnReader | None = None
        if is_broken(folder):
            raise self._damaged()

    def opened(self) -> "Segment":
        """A copy that keeps the file mapped for as long as it lives."""
        twin = copy(self)
        with self._columns() as twin._open:
            return twin

    def _damaged(self) -> StudyError:
        study = self.folder.parents[2]
        return damaged(study, f"a file in {self.folder.relative_to(study)} is missing, altered or cut short")

    @contextmanager
    def _columns(self) -> Iterator[ColumnReader]:
        try:
            columns = self._open or ColumnReader(self._file, self._header)
            self._header = columns.header
            yield columns
        except (OSError, ValueError, pl.exceptions.PolarsError) as error:
            raise self._damaged() from error

    def _array(self, name: str) -> NDArray[Any]:
        with self._columns() as columns:
            return columns.array(name)

    @property
    def forms(self) -> pl.DataFrame:
        """A row for each written form: form, word, lemma."""
        with self._columns() as columns:
            return as_forms(columns.lines("forms"))

    @property
    def tokens(self) -> NDArray[np.uint32]:
        """Each token's row in the forms. All are unpacked at each use: `forms_at` is for a few."""
        with self._columns() as columns:
            return columns.unpacked("tokens")

    @property
    def token_starts(self) -> NDArray[np.uint32]:
        return self._array("token_starts")

    @property
    def byte_starts(self) -> NDArray[np.uint32]:
        return self._array("byte_starts")

    @property
    def sentence_hashes(self) -> NDArray[np.uint64]:
        return self._array("sentence_hashes")

    def sentences_at(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each token's sentence, and its position within that."""
        starts = self.token_starts
        # Equal types, or NumPy would copy the whole mapped array to search it.
        sentences = starts.searchsorted(positions.astype(np.uint32), side="right") - 1
        return sentences, positions - starts[sentences]

    def sentence_lengths(self, sentences: NDArray[np.integer]) -> NDArray[np.int64]:
        starts = self.token_starts
        return np.asarray(starts[sentences + 1] - starts[sentences], np.int64)

    def texts(self, firsts: ArrayLike, ends: ArrayLike) -> list[str]:
        """The text of each run of sentences."""
        starts = self.byte_starts
        runs = zip(starts[np.asarray(firsts)].tolist(), starts[np.asarray(ends)].tolist(), strict=True)
        with self._columns() as columns:
            return [run.decode() for run in columns.slices("text", runs)]

    def first_words(self) -> list[bytes]:
        """The word that opens each block of forms, with its tab."""
        with self._columns() as columns:
            return [line[: line.index(b"\t") + 1] for line in columns.first_lines("forms")]

    def counted_lines(self, blocks: range) -> tuple[bytes, int, NDArray[np.int64]]:
        """The forms in these blocks, the row of the first, and the uses of each."""
        with self._columns() as columns:
            size, rows = columns.header["forms"]["block"], columns.header["first_postings"]["length"]
            first, last = blocks.start * size, min(blocks.stop * size, rows - 1)
            counts = np.diff(columns.unpacked_at("first_postings", np.arange(first, last + 1)))
            return columns.blocks_of_lines("forms", blocks), first, counts

    def rows_at(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """Some of the `tokens`."""
        with self._columns() as columns:
            return columns.unpacked_at("tokens", positions)

    def lines_at(self, positions: NDArray[np.integer]) -> list[bytes]:
        """The forms of the tokens at these positions."""
        with self._columns() as columns:
            return columns.lines_at(
                "forms", columns.unpacked_at("tokens", positions.astype(np.int64)).tolist()
            )

    def lines_of(self, words: list[bytes], lemmas: list[bytes]) -> dict[int, bytes]:
        """By row, the forms that have one of these words or lemmas."""
        with self._columns() as columns:
            found = columns.lines_of("forms", words)
            if lemmas:
                rows = [
                    int(line.rpartition(b"\t")[2]) for line in columns.lines_of("lemmas", lemmas).values()
                ]
                found.update(zip(rows, columns.lines_at("forms", rows), strict=True))
            return found

    def postings(self, rows: list[int]) -> list[NDArray[np.int64]]:
        """The positions of each of these forms, in order."""
        with self._columns() as columns:
            runs = columns.unpacked_at("first_postings", np.add.outer(rows, (0, 1))).tolist()
            gaps, done = columns.small_numbers("posting_gaps", runs), 0
        found = []
        for start, end in runs:
            found.append(gaps[done : done + end - start].cumsum(dtype=np.int64))
            done += end - start
        return found


def forms_at(places: Iterable[tuple[Segment, NDArray[np.integer]]]) -> pl.DataFrame:
    """The form, word and lemma of the tokens at some positions of some segments, in the order given."""
    return as_forms([line for segment, positions in places for line in segment.lines_at(positions)])
