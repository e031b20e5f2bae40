"""What turns a study's uses into vectors: its own text by default, or a Hugging Face model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.contextual import USE, ContextualEncoder, Quote
from wordtide.analysis.senses.predictor import APART, Predictor, learn, unit
from wordtide.analysis.senses.usages import StudyUsages, TypedUsages, Usages, unskipped
from wordtide.corpus.opening import editing
from wordtide.corpus.periods import sample
from wordtide.jobs import Executor
from wordtide.progress import Advance, note
from wordtide.statistics.arrays import Matrix

NO_MODEL = "none"
CONTEXTUAL_APART = 0.25
"""The least cosine distance between the means of two senses, among standardised vectors."""
JOINED_APART = 0.3
"""The same, where those are joined with the vectors of the study's own encoder."""
_TOKENS_LEARNT_FROM = 10_000_000
_USES_IN_A_JOB = 48
_REFERENCE_WORDS, _COMMONEST, _ORDINARY = 128, 100, 5000
"""The words whose uses show what is usual are drawn from between these ranks of frequency."""


def study_model(inquiry: Inquiry, model: object) -> str | None:
    """The model that --model means, which the study then remembers. Without the option, the remembered one."""
    remembered = inquiry.corpus.manifest.encoder
    if not model:
        return remembered
    encoder = None if model == NO_MODEL else _loaded(inquiry, str(model))
    name = encoder.name if encoder else None
    if name != remembered:
        if encoder:
            encoder.check()
        try:
            with editing(inquiry.corpus.folder) as manifest:
                replace(manifest, encoder=name).save(inquiry.corpus.folder)
        except OSError:  # A read-only study can still be asked.
            return name
        if name:
            note(f"The study is read with {name} from now on. --model {NO_MODEL} ends that.")
    return name


def _loaded(inquiry: Inquiry, model: str) -> ContextualEncoder:
    encoder = ContextualEncoder(model)
    return inquiry.results.remember("encoder", encoder.key, lambda: encoder, most=1)


def standardised(vectors: Matrix, reference: Matrix) -> Matrix:
    """Unit vectors, once each dimension has the mean 0 and the same spread among the `reference` uses.

    Raw, a few huge dimensions make all uses look alike. Afterwards unrelated words lie at right angles.
    """
    return unit((vectors - reference.mean(0)) / (reference.std(0) + 1e-6))


def use_vectors(read: Callable[[Sequence[Quote]], Matrix], uses: pl.DataFrame, jobs: int | None) -> Matrix:
    """What `read` makes of each use, worked out on all the cores. `uses` has left, match and right, grouped by word.

    A vector says much of the word's ending, spelling and capitals, so its commonest form is put in its place.
    """

    def job(part: pl.DataFrame, advance: Advance) -> Matrix:
        vectors = read(part.select("left", "match", "right").rows())
        advance(1)
        return vectors

    uses = uses.with_columns(pl.col("match").mode().min().over("word"))
    # No job mixes words, so one word never alters another.
    work = [
        partial(job, part) for own in uses.partition_by("word") for part in own.iter_slices(_USES_IN_A_JOB)
    ]
    return np.concatenate(Executor(jobs).compute("Reading the uses", work, [1] * len(work)))


@dataclass(frozen=True)
class StudyEncoder:
    """The chosen encoder, and what a study keeps of its work."""

    inquiry: Inquiry
    contextual: ContextualEncoder | None
    joined: bool = False
    """Whether the study's own encoder has an equal voice. A model knows no sense that is newer than itself."""

    @classmethod
    def named(cls, inquiry: Inquiry, model: str | None) -> "StudyEncoder":
        return cls(inquiry, _loaded(inquiry, model) if model else None)

    @property
    def key(self) -> object:
        return self.contextual.key if self.contextual else None

    @property
    def most_uses(self) -> int:
        return 500 if self.contextual else 50_000

    @property
    def apart(self) -> float:
        if self.contextual is None:
            return APART
        return JOINED_APART if self.joined else CONTEXTUAL_APART

    def vectors(self, found: pl.DataFrame) -> Matrix:
        """A unit vector for each use. The uses must be grouped by word."""
        usages = StudyUsages(self.inquiry, found)
        if self.contextual is None:
            return self.predictor.encode(usages)
        return self._joined(self.readings(found)[:, USE], usages)

    def readings(self, found: pl.DataFrame) -> Matrix:
        """The model's two vectors for each use, standardised."""
        return self._standardised(StudyUsages(self.inquiry, found).quotes().with_columns(found["word"]))

    def of_quotes(self, quotes: list[Quote]) -> Matrix:
        """A unit vector for each sentence, which need not be in the study."""
        usages = TypedUsages(self.inquiry.texts.lexicon, quotes)
        if self.contextual is None:
            return self.predictor.encode(usages)
        uses = pl.DataFrame(quotes, ["left", "match", "right"], orient="row")
        return self._joined(self._standardised(uses.with_columns(word=pl.lit("")))[:, USE], usages)

    def _joined(self, vectors: Matrix, usages: Usages) -> Matrix:
        return unit(np.hstack([vectors, self.predictor.encode(usages)])) if self.joined else vectors

    def _standardised(self, uses: pl.DataFrame) -> Matrix:
        assert self.contextual
        return standardised(self._read(self.contextual, uses), self._reference(self.contextual))

    def _read(self, encoder: ContextualEncoder, uses: pl.DataFrame) -> Matrix:
        def read(quotes: Sequence[Quote]) -> Matrix:
            kept = self.inquiry.corpus.cache.table(
                "encoded", (encoder.key, quotes), lambda: pl.DataFrame({"use": encoder.encode(quotes)})
            )
            return kept["use"].to_numpy()

        return use_vectors(read, uses, self.inquiry.executor.jobs)

    def _reference(self, encoder: ContextualEncoder) -> Matrix:
        """One use each of some ordinary words of the study, whichever words are asked about."""
        inquiry, seed = self.inquiry, self.inquiry.plan.training.seed

        def make() -> pl.DataFrame:
            words = inquiry.corpus.vocabulary(inquiry.plan.wording)["word"].head(_ORDINARY)
            words = words.slice(min(_COMMONEST, len(words) // 10))
            drawn = words.gather(np.random.default_rng(seed).permutation(len(words))[:_REFERENCE_WORDS])
            found = unskipped(inquiry, inquiry.texts.uses(drawn.to_list()))
            found = found[np.random.default_rng(seed).permutation(len(found))]
            found = found.sort(pl.int_range(pl.len()).over("word"), maintain_order=True)
            found = found.head(_REFERENCE_WORDS).sort("word", maintain_order=True)
            quotes = StudyUsages(inquiry, found).quotes().with_columns(found["word"])
            return pl.DataFrame({"use": self._read(encoder, quotes)})

        return inquiry.results.table("reference", encoder.key, make)["use"].to_numpy()

    @cached_property
    def predictor(self) -> Predictor:
        inquiry, vectors = self.inquiry, self.inquiry.models.pooled()

        def make() -> pl.DataFrame:
            stream = inquiry.texts.stream(sample(inquiry.texts.documents, _TOKENS_LEARNT_FROM))
            return learn(stream, vectors, inquiry.plan.training.seed).as_table()

        stored = inquiry.results.table("predictor", vectors.matrix[0].tobytes(), make)
        return Predictor.from_table(vectors, stored)
