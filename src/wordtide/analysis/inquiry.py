"""What every question to a study starts from: its text, the remembered plan, and models on demand."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar, cast

import polars as pl

from wordtide.analysis.sharing import Mapper, map_jobs
from wordtide.corpus import concordance, periods
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import MOST_MATCHES, resolve
from wordtide.corpus.stream import Stream
from wordtide.embed.models import Model, Models
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError, WordNotFound
from wordtide.jobs import Executor
from wordtide.settings import Plan, Training, check_range

Kept = TypeVar("Kept")

ANALYSIS_VERSION = 3
"""Raise this when a cached answer would come out differently."""
POOLED_TOKENS = 50_000_000
_PERIODS_KEPT = 10
_PERIOD = re.compile(r"\d{4}(s|-|-\d{4})")


class Answer(NamedTuple):
    """A table, and what its reader should know."""

    table: pl.DataFrame
    notes: list[str]


class Inquiry:
    def __init__(self, corpus: Corpus, plan: Plan, executor: Executor) -> None:
        self.corpus, self.plan, self.executor = corpus, plan, executor
        self.shelf = Models(corpus, plan.wording, executor)
        self._kept: dict[str, tuple[object, object] | None] = {}

    @cached_property
    def documents(self) -> pl.DataFrame:
        """The documents in use, within the plan's selection."""
        if self.corpus.used.is_empty() and not self.corpus.manifest.outside:
            raise StudyError(
                "Every document is set aside, so there is no text. `wordtide documents` says why."
            )
        return self.corpus.select(self.plan.within)

    @cached_property
    def planned(self) -> list[Period]:
        """The plan's periods, those too small to train included."""
        labels: Sequence[str] = self.plan.periods
        if self.plan.every:
            labels = self.every(self.plan.every)
        elif not labels:
            labels = periods.automatic(self.documents, self.plan.min_tokens)
        return [self.period(label) for label in labels]

    @cached_property
    def periods(self) -> list[Period]:
        """The plan's periods that hold enough text."""
        if ample := [period for period in self.planned if self.is_ample(period)]:
            return ample
        raise self._too_small(max(self.planned, key=lambda period: period.tokens))

    @property
    def countable(self) -> list[Period]:
        """The plan's periods that hold any text. Undated text has only `all`."""
        if not self.plan.periods and not self.documents["year"].count():
            return [self.period("all")]
        return [period for period in self.planned if period.tokens] or [self.period("all")]

    def every(self, years: int | None) -> list[str]:
        """Equal periods of this many years, or none."""
        check_range("every", years, 1, 10_000)
        return periods.every(self.documents, years) if years else []

    def period(self, selection: str | int) -> Period:
        label = str(selection).strip()
        return (
            Period(label, self.documents.clear())
            if label in self.corpus.manifest.outside
            else Period.of(self.documents, label)
        )

    def ample(self, selection: str | int) -> Period:
        """A period with enough text to learn from."""
        period = self.period(selection)
        if not self.is_ample(period):
            raise self._too_small(period)
        return period

    def to_train(self, selections: Iterable[str]) -> list[Period]:
        """The selections, each with enough text, or else the plan's periods."""
        return [*map(self.ample, selections)] or self.periods

    def to_count(self, selections: Iterable[str]) -> list[Period]:
        """The selections, however small, or else the plan's periods that hold any text."""
        return [*map(self.period, selections)] or self.countable

    def is_ample(self, period: Period) -> bool:
        return period.tokens >= self.plan.min_tokens or period.label in self.corpus.manifest.outside

    def _too_small(self, period: Period) -> StudyError:
        years = self.documents["year"].drop_nulls().sort()
        dates = (
            f"The dated texts run from {years[0]} to {years[-1]}." if len(years) else "No text has a date."
        )
        return StudyError(
            f"{period.label} holds {period.tokens:,} tokens, and a period needs {self.plan.min_tokens:,}. {dates} "
            "Choose longer periods, add more text, or lower the limit with train --min-tokens."
        )

    def models(self, chosen: Sequence[Period], *, with_pooled: bool = False) -> list[Model]:
        """`with_pooled` trains the pooled model beside them, where it would otherwise leave cores idle later."""
        outside = self.corpus.manifest.outside
        wanted = [(period, self.plan.training) for period in chosen if period.label not in outside]
        own = iter(self.shelf.get([*wanted, self._pooled] if with_pooled else wanted))
        return [
            Model(period.label, [self.shelf.load(self.corpus.folder / "outside" / outside[period.label])])
            if period.label in outside
            else next(own)
            for period in chosen
        ]

    def each_model(self, chosen: Sequence[Period], seed_offset: int = 0) -> Iterator[Model]:
        """The periods' models, trained side by side. In a long series each is let go after use."""
        if len(chosen) <= _PERIODS_KEPT and not seed_offset:
            yield from self.models(chosen)
            return
        training = self.plan.training
        plan = replace(self.plan, training=replace(training, seed=(training.seed + seed_offset) % 2**32))
        Inquiry(self.corpus, plan, self.executor).models(chosen)
        for period in chosen:
            yield Inquiry(self.corpus, plan, self.executor).models([period])[0]

    def mapper(self, description: str) -> Mapper:
        """Like `map`, on all the cores or on the cluster."""
        return partial(map_jobs, self.executor, self.corpus.folder, description)

    def pooled(self) -> Vectors:
        """One model of all the text, in which the contexts of any periods can be compared."""
        if self.documents.is_empty():
            raise StudyError(
                "This needs texts, and the study has none in use. Add some, or compare imported vectors with "
                "changes --measure procrustes."
            )
        return self.shelf.get([self._pooled])[0].replicates[0]

    @cached_property
    def _pooled(self) -> tuple[Period, Training]:
        training = replace(self.plan.training, replicates=1, context_weight=None)
        return Period("all", periods.sample(self.documents, POOLED_TOKENS)), training

    def stream(self, documents: pl.DataFrame) -> Stream:
        read = partial(self.corpus.stream, documents, self.plan.wording, self.plan.training.min_count)
        return self.kept("stream", Period("", documents).key, read)

    def kept(self, name: str, key: object, make: Callable[[], Kept]) -> Kept:
        """The last large thing of each name stays in memory, since one question after another needs the same."""
        if (last := self._kept.get(name)) is None or last[0] != key:
            self._kept[name] = last = None
            self._kept[name] = last = key, make()
        return cast(Kept, last[1])

    def keys(self, chosen: Sequence[Period]) -> list[tuple[str, ...]]:
        """What an answer about these periods depends on."""
        return [
            (period.label, self.corpus.manifest.outside.get(period.label, period.key)) for period in chosen
        ]

    def words(
        self, queries: Iterable[str], also: Callable[[str], bool] = lambda _: False
    ) -> tuple[list[str], list[str]]:
        """The words that the queries mean, and notes. It is an error only if none of them is found.

        `also` accepts words that the text lacks, such as those that only a model knows.
        """
        words, notes = [], []
        for query in queries:
            try:
                found = resolve(self.corpus, self.plan.wording, str(query))
            except WordNotFound as error:
                found = [word for word in (query, query.lower()) if also(word)][:1]
                notes += [] if found else [str(error)]
            if query not in found and not any(map(also, found)) and also(query):
                found = [query]
            if _PERIOD.fullmatch(query):
                notes.append(f'"{query}" is taken for a word. A period is named with --period.')
            if len(found) > MOST_MATCHES:
                notes.append(
                    f'"{query}" matches {len(found):,} words; these are the {MOST_MATCHES} commonest.'
                )
            words += found[:MOST_MATCHES]
        if not words:
            raise WordNotFound(" ".join(notes) or "No word was given. Name at least one.")
        return list(dict.fromkeys(words)), notes

    def uses(self, words: list[str], documents: pl.DataFrame) -> pl.DataFrame:
        return concordance.uses(self.corpus, self.plan.wording, words, documents)

    def cached(self, name: str, key: object, make: Callable[[], Answer]) -> Answer:
        """An answer that is worked out once for this text, these settings and this key."""
        key = (ANALYSIS_VERSION, key, self.plan.within, self.plan.wording, self.plan.training)

        def packed() -> pl.DataFrame:
            table, notes = make()
            noted = pl.DataFrame({"__note": notes}, schema={"__note": pl.String})
            return pl.concat([table, noted], how="diagonal")

        both = self.corpus.cached(name, key, packed)
        return Answer(
            both.filter(pl.col("__note").is_null()).drop("__note"), both["__note"].drop_nulls().to_list()
        )
