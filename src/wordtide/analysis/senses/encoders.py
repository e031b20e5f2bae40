"""What turns a study's uses into vectors: its own text by default, or a Hugging Face model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.contextual import ContextualEncoder, Quote
from wordtide.analysis.senses.predictor import APART, Predictor, learn, unit
from wordtide.analysis.senses.usages import StudyUsages, TypedUsages, unskipped
from wordtide.corpus.opening import editing
from wordtide.corpus.periods import sample
from wordtide.jobs import Executor
from wordtide.progress import Advance, note
from wordtide.statistics.arrays import Matrix

NO_MODEL = "none"
CONTEXTUAL_APART = 0.25
"""The least cosine distance between the means of two senses, among standardised vectors."""
_TOKENS_LEARNT_FROM = 10_000_000
_USES_IN_A_JOB = 32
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
    """A unit vector for each use, worked out on all the cores. `uses` has left, match and right, grouped by word.

    A vector says much of the word's ending and spelling. So a use is read as it is written and also with the
    word's commonest form in its place, which costs nothing where the two are the same.
    """

    def job(part: pl.DataFrame, advance: Advance) -> Matrix:
        quotes = [quote for form in ("match", "usual") for quote in part.select("left", form, "right").rows()]
        written, usual = np.split(read(quotes), 2)
        advance(1)
        return unit(written + usual)

    commonest = pl.col("match").mode().min()
    uses = uses.with_columns(
        # Capitals are made alike in both readings, lest a heading pass for another sense.
        match=commonest.over("word", pl.col("match").str.to_lowercase()),
        usual=commonest.over("word"),
    )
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
        return CONTEXTUAL_APART if self.contextual else APART

    def vectors(self, found: pl.DataFrame) -> Matrix:
        """A unit vector for each use. The uses must be grouped by word."""
        usages = StudyUsages(self.inquiry, found)
        if self.contextual is None:
            return self.predictor.encode(usages)
        return self._standardised(self.contextual, usages.quotes().with_columns(found["word"]))

    def of_quotes(self, quotes: list[Quote]) -> Matrix:
        """A unit vector for each sentence, which need not be in the study."""
        if self.contextual is None:
            return self.predictor.encode(TypedUsages(self.inquiry.texts.lexicon, quotes))
        uses = pl.DataFrame(quotes, ["left", "match", "right"], orient="row")
        return self._standardised(self.contextual, uses.with_columns(word=pl.lit("")))

    def _standardised(self, encoder: ContextualEncoder, uses: pl.DataFrame) -> Matrix:
        return standardised(self._read(encoder, uses), self._reference(encoder))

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
