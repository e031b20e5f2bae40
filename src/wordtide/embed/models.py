"""The study's models: trained on demand, and named by exactly what they were trained on."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError
from wordtide.files import atomic, digest
from wordtide.jobs import Executor
from wordtide.progress import Advance
from wordtide.settings import Training, Wording

TRAINER_VERSION = 2
"""Raise this when the same settings would give other vectors, so that no stale model is served."""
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
            TRAINER_VERSION, self.training, stream.words, stream.ids.data, stream.sentence_starts.data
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
    def __init__(self, corpus: Corpus, wording: Wording, executor: Executor) -> None:
        self.corpus, self.wording, self.executor = corpus, wording, executor
        self._loaded: dict[Path, Vectors] = {}
        self._lock = threading.Lock()

    def get(self, wanted: Sequence[tuple[Period, Training]]) -> list[Model]:
        """Each period's model. Whatever is missing is trained now, side by side."""
        runs = [self._runs(period, training) for period, training in wanted]
        names = {run.pointer: run.stored() for group in runs for run in group}
        missing = [run for group in runs for run in group if names[run.pointer] is None]
        costs = [run.period.tokens * (run.training.epochs or 1) for run in missing]
        fresh = set()
        for run, (name, trained) in zip(
            missing, self.executor.compute("Training", missing, costs), strict=True
        ):
            names[run.pointer] = name
            fresh |= {run.period} if trained else set()
        shelf = self.corpus.folder / "models"
        return [
            Model(
                period.label,
                _Replicates(self.load, [shelf / str(names[run.pointer]) for run in group]),
                period in fresh,
            )
            for (period, _), group in zip(wanted, runs, strict=True)
        ]

    def are_ready(self, periods: Sequence[Period], training: Training) -> bool:
        return all(run.stored() for period in periods for run in self._runs(period, training))

    def load(self, folder: Path) -> Vectors:
        """The vectors used most recently stay in memory."""
        with self._lock:
            if (vectors := self._loaded.pop(folder, None)) is None:
                mapped = Vectors.load(folder)
                # A mapping holds a file open, and a study can have more models than a process may open.
                vectors = replace(mapped, matrix=np.array(mapped.matrix))
                while sum(kept.matrix.nbytes for kept in self._loaded.values()) > _BYTES_KEPT:
                    del self._loaded[next(iter(self._loaded))]
            self._loaded[folder] = vectors
        return vectors

    def _runs(self, period: Period, training: Training) -> list[_Run]:
        training = adapted(training, period.tokens)
        run = partial(_Run, self.corpus, period, self.wording)
        # Seeds this far apart keep the replicates of one --seed from being those of the next.
        seeds = [(training.seed + number * 0x9E3779B1) % 2**32 for number in range(training.replicates or 1)]
        singles = [replace(training, seed=seed, replicates=1) for seed in seeds]
        key = (TRAINER_VERSION, period.key, self.wording)
        return [
            run(single, self.corpus.cache_file("model", (*key, single)).with_suffix(".txt"))
            for single in singles
        ]
