"""What turns uses into vectors: the study's own text by default, or a Hugging Face model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.contextual import ContextualEncoder
from wordtide.analysis.senses.predictor import APART, Predictor, learn
from wordtide.analysis.senses.usages import StudyUsages, Usages
from wordtide.corpus.periods import sample
from wordtide.statistics.arrays import Matrix

VERSION = 3
"""Raise this when vectors or senses would come out differently, so that none is served stale."""
_TOKENS_LEARNT_FROM = 10_000_000


class Encoder(Protocol):
    @property
    def apart(self) -> float:
        """The least cosine distance between the mean vectors of two senses."""

    def encode(self, usages: Usages) -> Matrix:
        """A vector of length one for each use."""


@dataclass(frozen=True)
class StudyEncoder:
    """The chosen encoder, and what a study remembers of it."""

    inquiry: Inquiry
    contextual: ContextualEncoder | None

    @classmethod
    def named(cls, inquiry: Inquiry, model: str | None) -> "StudyEncoder":
        return cls(inquiry, ContextualEncoder(str(model)) if model else None)

    @property
    def key(self) -> object:
        return VERSION, self.contextual.key if self.contextual else None

    @property
    def most_uses(self) -> int:
        return 1000 if self.contextual else 50_000

    @property
    def apart(self) -> float:
        return self.contextual.apart if self.contextual else APART

    def vectors(self, found: pl.DataFrame) -> Matrix:
        """The uses must be grouped by word."""
        if self.contextual is None:
            return self._predictor.encode(StudyUsages(self.inquiry, found))
        return np.concatenate([self._read(self.contextual, uses) for uses in found.partition_by("word")])

    def _read(self, encoder: Encoder, found: pl.DataFrame) -> Matrix:
        usages = StudyUsages(self.inquiry, found)
        key = (self.key, usages.quotes().rows())
        stored = self.inquiry.corpus.cache.table(
            "uses", key, lambda: pl.DataFrame({"use": encoder.encode(usages)})
        )
        return stored["use"].to_numpy()

    @cached_property
    def _predictor(self) -> Predictor:
        inquiry, vectors = self.inquiry, self.inquiry.models.pooled()

        def make() -> pl.DataFrame:
            stream = inquiry.texts.stream(sample(inquiry.texts.documents, _TOKENS_LEARNT_FROM))
            return learn(stream, vectors, inquiry.plan.training.seed).as_table()

        key = (
            VERSION,
            inquiry.plan.within,
            inquiry.plan.wording,
            inquiry.plan.training,
            vectors.matrix[0].tobytes(),
        )
        return Predictor.from_table(vectors, inquiry.corpus.cache.table("predictor", key, make))
