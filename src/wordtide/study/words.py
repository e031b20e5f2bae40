"""Study's methods that look words up."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from wordtide.analysis.changes.evidence import pair_timelines, timelines
from wordtide.analysis.changes.ranking import compared_periods
from wordtide.analysis.vectors.neighbours import glossed, neighbours
from wordtide.analysis.vectors.stability import known_words
from wordtide.analysis.vectors.wordmap import word_map
from wordtide.analysis.words.examples import examples
from wordtide.analysis.words.frequency import frequency
from wordtide.arguments import Range
from wordtide.corpus.queries import Query, complete
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Answer, Note, written
from wordtide.present.result import Result
from wordtide.present.rows import ExampleRow, FrequencyRow, NeighbourRow, Row, TimelineRow
from wordtide.read.lists import paired
from wordtide.study.base import Count, Location, Selections, StudyBase, Word, Words, about, chosen, queries


class WordMethods(StudyBase):
    def neighbours(
        self,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        top: Count = 10,
        glosses: Location | Iterable[Any] | None = None,
    ) -> Result[NeighbourRow]:
        """Each word's nearest words in each period.

        Parameters
        ----------
        words : in any case, with `*` and `?` as wildcards
        periods, period : selections to use instead of the study's periods
        top : how many neighbours to list
        glosses : translations to show beside them, as a file, a dict or pairs

        >>> study.neighbours("mouse", periods=["1900-1949", "1950-"], top=5)
        """
        inquiry, pairs = self.inquiry, None if glosses is None else paired(glosses)
        trained = inquiry.periods.to_train(chosen(period) + chosen(periods))
        table, notes = neighbours(inquiry.models, queries(*words), trained, top)
        return about(trained, "neighbours", Answer(table if pairs is None else glossed(table, pairs), notes))

    def map(self, word: Word, *, periods: Selections = None) -> Result[Row]:
        """A flat map of a word's path among its neighbours, over the study's periods or the given `periods`.

        >>> study.map("mouse").plot("mouse.svg")
        """
        inquiry = self.inquiry
        trained = inquiry.periods.to_train(chosen(periods))
        words, _ = known_words(inquiry.models, queries(word), trained)
        return about(trained, "map", word_map(inquiry.models, words[0], trained))

    def examples(
        self,
        word: Word,
        *,
        periods: Selections = None,
        period: Selections = None,
        top: Count | None = None,
        every: bool = False,
        near: Word | None = None,
        offset: Annotated[int, Range(0, 10**12)] = 0,
    ) -> Result[ExampleRow]:
        """The sentences most typical of each period's use of a word.

        Parameters
        ----------
        word : a word, a phrase, a wildcard or a concept such as "nation|people*"
        periods, period : selections to use instead of the study's periods
        top : how many sentences for each period, 5 by default; with `every`, how many in all
        every : list every use in order instead, from use number `offset` on
        near : keep only the sentences that also hold this word

        >>> study.examples("mouse", period="1950-", near="screen")
        """
        inquiry, (query,) = self.inquiry, queries(word)
        counted, beside = (
            inquiry.periods.to_count(chosen(period) + chosen(periods)),
            next(iter(queries(near)), None),
        )
        find = partial(
            examples, inquiry.texts, query, counted, top=top, every=every, near=beside, offset=offset
        )
        answer = find() if every else inquiry.results.answer("examples", (query, counted, top, beside), find)
        return about(counted, "examples", answer)

    def frequency(
        self,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        every: int | str | None = None,
    ) -> Result[FrequencyRow]:
        """Each word's uses in each period, as a count and per million tokens.

        Parameters
        ----------
        words : words, phrases, wildcards or concepts such as "nation|people*"
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week"

        >>> study.frequency("mouse", "steamer|tanker", every=10)
        """
        inquiry = self.inquiry
        found, notes = inquiry.texts.words(queries(*words))
        counted = inquiry.periods.to_count([*chosen(period), *chosen(periods), *inquiry.periods.every(every)])
        notes += inquiry.periods.vague(counted)
        return about(counted, "frequency", Answer(frequency(inquiry.texts, found, counted), notes))

    def timeline(
        self,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        every: int | str | None = None,
        against: Word | None = None,
        unit: str | None = None,
    ) -> Result[TimelineRow]:
        """How far each word has moved in each period, with intervals and tested change points.

        Parameters
        ----------
        words : in any case, with `*` and `?` as wildcards
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week". Small ones are skipped
        against : follow each word's similarity to this word instead
        unit : the column whose values each get one vote; by default the author, else the document

        >>> study.timeline("mouse", every=20)
        """
        inquiry, selections, skipped = self.inquiry, chosen(period) + chosen(periods), list[Note]()
        if every is not None:
            if selections:
                raise SettingError("--every and --periods both choose the periods. Give only one of them.")
            equal = [*map(inquiry.periods.named, inquiry.periods.every(every))]
            selections, skipped = (
                [*filter(inquiry.periods.is_ample, equal)],
                [*inquiry.periods.skipped(equal)],
            )
            if len(selections) < 2:
                cause = (
                    " ".join(written(skipped))
                    or f"All the text is in {equal[0].label}. Choose shorter periods."
                )
                raise StudyError(f"With --every {every}, under two periods can be compared. {cause}")
        compared = compared_periods(inquiry, selections)
        if against is None:
            table, notes = timelines(inquiry, compared, queries(*words), unit)
        else:
            table, notes = pair_timelines(inquiry, compared, queries(*words), queries(against)[0], unit)
        return about(compared, "timeline", Answer(table, skipped + notes))

    def resolve(self, *words: Words) -> Query:
        """What the `words` mean here: `.terms`, each with a `label` and `members`, which any method takes as a word.

        >>> study.resolve("steam*|tanker").terms[0].members
        """
        inquiry = self.inquiry
        imported = [*map(inquiry.periods.named, inquiry.corpus.manifest.outside)]
        labels, notes = known_words(inquiry.models, queries(*words), imported)
        return Query(tuple(map(inquiry.texts.term, labels)), tuple(notes))

    def complete(self, start: str) -> list[str]:
        """The ten commonest words that begin with `start`, whatever the case and accents.

        >>> study.complete("mou")
        """
        return complete(self.inquiry.corpus, self.inquiry.plan.wording, start)
