"""Words and their vectors, and how a study keeps them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordtide.checksums import is_broken, seal
from wordtide.embed.subwords import Ngrams
from wordtide.errors import StudyError
from wordtide.files import write_array


@dataclass(frozen=True, eq=False)
class Vectors:
    words: list[str]
    matrix: NDArray[np.float32]
    """One row for each word."""
    ngrams: Ngrams | None = None
    counts: NDArray[np.int64] | None = None
    """Each word's uses, highest first. Unknown for vectors from elsewhere."""

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word; the first, if an outside file repeats the word."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            rows.setdefault(word, row)
        return rows

    @cached_property
    def divisors(self) -> NDArray[np.float32]:
        """Each row's length, or one for a row of zeros."""
        lengths = np.sqrt(np.vecdot(self.matrix, self.matrix))
        return np.asarray(np.where(lengths > 0, lengths, 1), np.float32)

    @cached_property
    def unit(self) -> NDArray[np.float32]:
        """The rows at length one. A row of zeros stays so."""
        return np.asarray(self.matrix / self.divisors[:, None], np.float32)

    def vector(self, word: str) -> NDArray[np.float32] | None:
        """The word's row or, for an unseen word, the mean of its n-grams where there are any."""
        if word in self.index:
            return np.asarray(self.matrix[self.index[word]])
        return self.ngrams.vector(word) if self.ngrams else None

    def save(self, folder: Path | str) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        write_array(self.matrix, folder / "matrix.npy")
        if self.counts is not None:
            write_array(self.counts, folder / "counts.npy")
        shape = None
        if self.ngrams:
            shape = [self.ngrams.minn, self.ngrams.maxn, self.ngrams.buckets]
            write_array(self.ngrams.used, folder / "ngram-buckets.npy")
            write_array(self.ngrams.matrix, folder / "ngram-matrix.npy")
        description = json.dumps({"ngrams": shape, "words": self.words}, ensure_ascii=False)
        (folder / "words.json").write_bytes(description.encode())
        seal(folder)

    @classmethod
    def load(cls, folder: Path | str) -> "Vectors":
        """The arrays are memory-mapped and read-only."""

        def mapped(name: str) -> NDArray[Any]:
            return np.asarray(np.load(Path(folder, f"{name}.npy"), mmap_mode="r"))

        try:
            if is_broken(Path(folder)):
                raise ValueError("a file was altered")
            description = json.loads(Path(folder, "words.json").read_bytes())
            ngrams = None
            counts = np.array(mapped("counts")) if Path(folder, "counts.npy").exists() else None
            if description["ngrams"]:
                minn, maxn, buckets = description["ngrams"]
                ngrams = Ngrams(minn, maxn, buckets, mapped("ngram-buckets"), mapped("ngram-matrix"))
            return cls(description["words"], mapped("matrix"), ngrams, counts)
        except (OSError, EOFError, ValueError, KeyError) as error:
            raise StudyError(
                f"The vectors in {folder} are missing or damaged ({error}). "
                "Delete that folder and train again."
            ) from error
