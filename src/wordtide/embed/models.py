"""The study's models: trained on demand, and named by exactly what they were trained on."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.cache import code_version
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period, sample
from wordtide.corpus.texts import Texts
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError
from wordtide.files import atomic, digest
from wordtide.jobs import Executor
from wordtide.progress import Advance
from wordtide.settings import Training, Wording

POOLED_TOKENS = 50_000_000
_TRAINER = Path(__file__).parent
"""Only a change to this package, or to a library that it imports, makes a trained model stale."""
_PERIODS_KEPT = 10
_BYTES_KEPT = 600_000_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 20
_TOKENS_AT_FEWEST_EPOCHS = 8_000_000
_FEWEST_REPLICATES, _MOST_REPLICATES = 2, 6
_TOKENS_READ_BY_REPLICATES = 120_000_000
_CONTEXT_WEIGHT = 0.5


def adapted(training: Training, tokens: int) -> Training:
    """Fill in epochs and replicates. A small period needs more of both, and can afford them."""
    needed = round(_FEWEST_EPOCHS * math.sqrt(_TOKENS_AT_FEWEST_EPOCHS / max(tokens, 1)))
    epochs = training.epochs or min(max(needed, _FEWEST_EPOCHS), _MOST_EPOCHS)
    affordable = round(_TOKENS_READ_BY_REPLICATES / max(tokens * epochs, 1))
    replicates = 1 if training.model == "ppmi" else min(max(affordable, _FEWEST_REPLICATES), _MOST_REPLICATES)
    replicates = training.replicates or replicates
    # Output vectors steady the neighbours, as replicates do. A lone model stays as word2vec would give it.
    steadied = replicates > 1 and training.model == "skipgram" and training.negatives and not training.maxn
    weight = _CONTEXT_WEIGHT * bool(steadied) if training.context_weight is None else training.context_weight
    return replace(training, epochs=epochs, replicates=replicates, context_weight=float(weight))


@dataclass(frozen=True)
class Model:
    """A period's vectors, once for each replicate. All have the same words in the same order."""

    label: str
    replicates: Sequence[Vectors]
    trained_now: bool = False

    @property
    def words(self) -> list[str]:
        return self.replicates[0].words

    @property
    def index(self) -> dict[str, int]:
        return self.replicates[0].index


@dataclass(frozen=True)
class _Run:
    """One replicate of one period."""

    corpus: Corpus
    period: Period
    wording: Wording
    training: Training
    pointer: Path
    """Remembers the model's name for this revision, which spares look-ups from reading the tokens."""

    def stored(self) -> str | None:
        """The model's name, if it has been trained."""
        name = self.pointer.read_text(encoding="utf-8", errors="replace") if self.pointer.exists() else ""
        return name if name.isalnum() and (self.corpus.folder / "models" / name).exists() else None

    def __call__(self, advance: Advance) -> tuple[str, bool]:
        """Train the model, unless the same words in the same order were trained on before."""
        stream = self.corpus.stream(self.period.documents, self.wording, self.training.min_count)
        if len(stream.words) < 2:
            raise StudyError(
                f"{self.period.label} has under two words with {self.training.min_count} uses, so nothing can "
                "be learnt from it. Lower --min-count, or choose a longer period."
            )
        key = digest(
            code_version(_TRAINER), self.training, stream.words, stream.ids.data, stream.sentence_starts.data
        )
        folder = self.corpus.folder / "models" / key
        missing = not folder.exists()
        if missing:
            from wordtide.embed.train import train

            vectors = train(stream, self.training, advance)
            with atomic(folder) as temporary:
                vectors.save(temporary)
        else:
            advance(1)
        with suppress(PermissionError), atomic(self.pointer) as temporary:
            temporary.write_text(key, encoding="utf-8")
        return key, missing


@dataclass(frozen=True)
class _Replicates(Sequence[Vectors]):
    """Loaded when used, so that a long series of periods is never in memory at once."""

    load: Callable[[Path], Vectors]
    folders: list[Path]

    def __len__(self) -> int:
        return len(self.folders)

    def __getitem__(self, number: Any) -> Any:
        return self.load(self.folders[number])


class Models:
    """The store of models for some texts. Whatever is missing is trained when it is asked for, side by side."""

    def __init__(self, texts: Texts, executor: Executor) -> None:
        self.texts, self.training, self._executor = texts, texts.plan.training, executor
        self._folder, self._cache = texts.corpus.folder, texts.corpus.cache.given(texts.plan.wording)

    def of(self, periods: Sequence[Period], *, with_pooled: bool = False) -> list[Model]:
        """`with_pooled` trains the pooled model beside them, where it would otherwise leave cores idle later."""
        wanted = [(period, self.training) for period in periods]
        return self._get([*wanted, self._pooled] if with_pooled else wanted)[: len(periods)]

    def each(
        self, periods: Sequence[Period], seed_offset: int = 0, *, copied: bool = True
    ) -> Iterator[Model]:
        """The same models, or those of another seed. In a long series each is let go after use.

        Unless it is `copied`, which takes longer than one pass over it, it holds a file open until then.
        """
        training = replace(self.training, seed=(self.training.seed + seed_offset) % 2**32)
        keep = len(periods) <= _PERIODS_KEPT and not seed_offset
        for model in self._get([(period, training) for period in periods], keep=keep, copied=copied):
            yield replace(model, replicates=list(model.replicates))

    def pooled(self) -> Vectors:
        """One model of all the text, in which the contexts of any periods can be compared."""
        if self.texts.documents.is_empty():
            raise StudyError(
                "This needs texts, and the study has none in use. Add some, or compare imported vectors with "
                "changes --measure procrustes."
            )
        return self._get([self._pooled])[0].replicates[0]

    def are_ready(self, periods: Sequence[Period]) -> bool:
        return all(run.stored() for period in periods for run in self._runs(period, self.training))

    @cached_property
    def _pooled(self) -> tuple[Period, Training]:
        training = replace(self.training, replicates=1, context_weight=None)
        return Period("all", sample(self.texts.documents, POOLED_TOKENS)), training

    def _get(
        self, wanted: Sequence[tuple[Period, Training]], *, keep: bool = True, copied: bool = True
    ) -> list[Model]:
        runs = [self._runs(period, training) for period, training in wanted]
        names = {run.pointer: run.stored() for group in runs for run in group}
        trained = set()
        if not all(names.values()):
            with self._cache.turn("training"):
                # Another thread may have trained some while this one waited.
                names = {run.pointer: run.stored() for group in runs for run in group}
                missing = [run for group in runs for run in group if not names[run.pointer]]
                costs = [run.period.tokens * (run.training.epochs or 1) for run in missing]
                outcomes = self._executor.compute("Training", missing, costs)
            for run, (name, is_new) in zip(missing, outcomes, strict=True):
                names[run.pointer] = name
                if is_new:
                    trained.add(run.period.key)
        models, load = [], partial(self._load, keep=keep, copied=copied)
        for (period, _), group in zip(wanted, runs, strict=True):
            folders = [self._folder / "models" / str(names[run.pointer]) for run in group]
            if period.imported:
                folders = [self._folder / "outside" / period.imported]
            models.append(Model(period.label, _Replicates(load, folders), period.key in trained))
        return models

    def _load(self, folder: Path, *, keep: bool, copied: bool) -> Vectors:
        """The vectors used most recently stay in memory."""

        def read() -> Vectors:
            mapped = Vectors.load(folder)
            # A mapping holds a file open, and a study can have more models than a process may open.
            return replace(mapped, matrix=np.array(mapped.matrix))

        if not keep and not self._cache.holds("vectors", folder):
            return read() if copied else Vectors.load(folder)
        return self._cache.remember("vectors", folder, read, most=_BYTES_KEPT, size=_bytes)

    def _runs(self, period: Period, training: Training) -> list[_Run]:
        if period.imported:
            return []
        training = adapted(training, period.tokens)
        run = partial(_Run, self.texts.corpus, period, self.texts.plan.wording)
        # Seeds this far apart keep the replicates of one --seed from being those of the next.
        seeds = [(training.seed + number * 0x9E3779B1) % 2**32 for number in range(training.replicates or 1)]
        singles = [replace(training, seed=seed, replicates=1) for seed in seeds]
        return [run(single, self._cache.path("model", (period.key, single), ".txt")) for single in singles]


def _bytes(vectors: Vectors) -> int:
    return vectors.matrix.nbytes
