"""A selection of documents as word ids: what trainers and measures read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True)
class Stream:
    """Words under the minimum count are left out of `ids`, so a sentence can be empty."""

    words: list[str]
    """Most frequent first."""
    counts: NDArray[np.int64]
    capitalised: NDArray[np.float32]
    """For each word, the share of its uses inside a sentence that begin with a capital."""
    ids: NDArray[np.int32]
    capitals: NDArray[np.bool_] | None = None
    """For each of `ids`, whether it begins with a capital inside its sentence, where that is known."""
    sentence_starts: NDArray[np.int64]
    """Sentence s is ids[sentence_starts[s] : sentence_starts[s + 1]]."""
    document_starts: NDArray[np.int64]
    """Document d is the sentences from document_starts[d] up to document_starts[d + 1]."""
