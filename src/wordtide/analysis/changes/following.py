"""Following a few words through a study's periods: `timeline` and `axis`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordtide.analysis.changes.evidence import evidence, timelines
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.neighbours import no_vector
from wordtide.analysis.words.forms import members_notes
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.intervals import Dates
from wordtide.corpus.periods import Chosen, Groups, Period, split_by
from wordtide.corpus.queries import Asked
from wordtide.errors import SettingError, WordNotFound, some_of
from wordtide.facts import Answer, Caution, Note, written
from wordtide.statistics.arrays import Floats

_POLES = ("first", "second")


@dataclass(frozen=True)
class Following:
    inquiry: Inquiry
    periods: Sequence[Period]
    by: str | None
    unit: str | None

    def timeline(self, queries: Sequence[Asked], baseline: Chosen | None) -> Answer:
        words, notes = self._countable(queries)
        wanted = self._baseline(baseline)

        def make() -> Answer:
            from wordtide.analysis.changes.baselines import Selected
            from wordtide.analysis.changes.lines import Split
            from wordtide.analysis.changes.terms import followed

            periods = [*self.periods, *self._outside(wanted)]
            groups, ready = (
                self._groups(periods),
                timelines(self.inquiry, periods, self.unit, len(self.periods)),
            )
            series = ready.series
            against = (
                Selected(
                    wanted.label, series.documents["id"].is_in(wanted.documents["id"].implode()).to_numpy()
                )
                if isinstance(wanted, Period)
                else wanted
            )
            terms, split = followed(self.inquiry.texts, words), Split.of(series, groups)
            return _noted(ready.of(terms, against, split), groups)

        table, remarks = self.inquiry.results.answer("timeline", self._key(words, wanted), make)
        return Answer(table, notes + remarks)

    def pairs(self, queries: Sequence[Asked], against: Sequence[Asked]) -> Answer:
        (words, notes), (others, absences) = self._countable(queries), self._countable(against)
        for word in words:
            for other in others:
                if word != other:
                    self._require_apart([word], [other], f'"{word}" and "{other}"')

        def make() -> Answer:
            from wordtide.analysis.changes.lines import Split
            from wordtide.analysis.changes.pairs import pair_timeline
            from wordtide.analysis.changes.sizes import Sizes
            from wordtide.analysis.changes.terms import followed

            groups, texts = self._groups(self.periods), self.inquiry.texts
            sizes = self.inquiry.results.remember(
                "sizes",
                (self.periods, self.unit),
                lambda: Sizes(*evidence(self.inquiry, self.periods, self.unit)),
                most=1,
            )
            terms, split = (followed(texts, words), followed(texts, others)), Split.of(sizes.series, groups)
            return _noted(pair_timeline(sizes, *terms, times=self._times(), split=split), groups)

        table, remarks = self.inquiry.results.answer("pairs", self._key(words, others), make)
        return Answer(table, notes + absences + remarks)

    def axis(self, queries: Sequence[Asked], start: Sequence[Asked], end: Sequence[Asked]) -> Answer:
        words, notes = self._countable(queries)
        poles = []
        for name, pole in zip(_POLES, (start, end), strict=True):
            if not any(str(word).strip() for word in pole):
                raise SettingError(f"The {name} pole is empty. An axis needs at least one word at each end.")
            try:
                found, absences = self._countable(pole)
            except WordNotFound as error:
                raise WordNotFound(f"The {name} pole has no word that can be used. {error}") from None
            poles.append(found)
            notes += absences
        self._require_apart(poles[0], poles[1], "The poles")
        for word in words:
            if self._shared([word], [*poles[0], *poles[1]]):
                problem = f'"{word}" is part of a pole, so its own uses draw it towards that end.'
                notes.append(Caution(problem, "Leave it out of the pole.", word))

        def make() -> Answer:
            from wordtide.analysis.changes.axis import axis_table
            from wordtide.analysis.changes.lines import Split
            from wordtide.analysis.changes.terms import followed

            groups, texts = self._groups(self.periods), self.inquiry.texts
            series, vectors = evidence(self.inquiry, self.periods, self.unit)
            terms, split = (
                (followed(texts, words), [followed(texts, p) for p in poles]),
                Split.of(series, groups),
            )
            return _noted(axis_table(series, vectors, *terms, times=self._times(), split=split), groups)

        table, remarks = self.inquiry.results.answer("axis", self._key(words, poles), make)
        return Answer(table, notes + remarks)

    def _key(self, *asked: object) -> object:
        return self.periods, self.by, self.unit, asked

    def _countable(self, queries: Sequence[Asked]) -> tuple[list[str], list[Note]]:
        """The words that the queries mean and that are frequent enough to follow, and notes on the rest."""
        texts, needed = self.inquiry.texts, self.inquiry.plan.training.min_count
        words, notes = texts.words(queries)
        whole = Period("these periods", Period.joined(self.periods).documents)
        for counts in frequency(texts, words, [whole]).partition_by("word"):
            word = counts["word"][0]
            if counts["count"][0] < needed or texts.is_dropped(word):
                words.remove(word)
                notes.append(no_vector(texts, counts))
        if not words:
            raise WordNotFound(" ".join(written(notes)))
        return words, [*notes, *members_notes(texts, words, self.periods)]

    def _shared(self, one: list[str], other: list[str]) -> list[str]:
        first, second = (
            {m for word in side for m in self.inquiry.texts.term(word).members} for side in (one, other)
        )
        return sorted(first & second)

    def _require_apart(self, one: list[str], other: list[str], subject: str) -> None:
        if shared := self._shared(one, other):
            raise SettingError(f"{subject} both take in {some_of(shared)}. Keep each word on one side only.")

    def _baseline(self, typed: Chosen | None) -> Period | str | None:
        if typed is None:
            return None
        if isinstance(typed, str) and typed.strip().lower() in ("first", "last", "all"):
            word = typed.strip().lower()
            return Period("all", Period.joined(self.periods).documents) if word == "all" else word
        try:
            period = self.inquiry.periods.named(typed)
        except SettingError as error:
            raise SettingError(f"--baseline takes first, last, all or a selection. {error}") from None
        if not period.tokens:
            raise SettingError(
                f"The baseline, {period.label}, holds no text. {self.inquiry.periods.dating([period])} "
                f"Choose first, last, all, or a selection such as {self.periods[0].label}."
            )
        return period

    def _outside(self, baseline: Period | str | None) -> list[Period]:
        """The baseline's texts that are in no period, as one more period."""
        if not isinstance(baseline, Period):
            return []
        rest = baseline.documents.join(
            Period.joined(self.periods).documents, on="id", how="anti", maintain_order="left"
        )
        return [Period(f"the rest of {baseline.label}", rest)] if rest["tokens"].sum() else []

    def _groups(self, periods: Sequence[Period]) -> Groups | None:
        return None if self.by is None else split_by(periods, self.by)

    def _times(self) -> Floats | None:
        """The mean day of each period's text, or None where the selections do not follow each other in time."""
        if not all(period.documents["year"].count() for period in self.periods):
            return None
        dates = [Dates.of(period.documents) for period in self.periods]
        spans = sorted((each.first.min(), each.last.max()) for each in dates)
        overlap = any(later[0] < earlier[1] for earlier, later in pairwise(spans))
        if overlap and any(period.is_group for period in self.periods):
            return None
        return np.array(
            [np.average((d.first.astype(float) + d.last.astype(float)) / 2, weights=d.tokens) for d in dates]
        )


def _noted(answer: Answer, groups: Groups | None) -> Answer:
    return Answer(answer.table, [*answer.notes, *groups.notes]) if groups else answer
