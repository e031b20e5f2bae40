"""Study's methods that look words up."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from wordtide.analysis.vectors.neighbours import glossed, neighbours
from wordtide.analysis.vectors.stability import known_words
from wordtide.analysis.vectors.wordmap import word_map
from wordtide.analysis.words.examples import examples
from wordtide.analysis.words.forms import count_forms, members_notes
from wordtide.analysis.words.frequency import frequency
from wordtide.arguments import Range
from wordtide.corpus.periods import Chosen, Period
from wordtide.corpus.queries import Query, complete
from wordtide.corpus.windows import Window
from wordtide.errors import SettingError
from wordtide.facts import Answer
from wordtide.present.result import Result
from wordtide.present.rows import CollocateRow, ExampleRow, FrequencyRow, NeighbourRow, Row
from wordtide.read.lists import paired
from wordtide.settings import Side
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

    def map(self, word: Word, *, periods: Selections = None, period: Selections = None) -> Result[Row]:
        """A flat map of a word's path among its neighbours.

        Parameters
        ----------
        word : in any case. Of several that match, the commonest is drawn
        periods, period : selections to use instead of the study's periods

        >>> study.map("mouse").plot("mouse.svg")
        """
        inquiry = self.inquiry
        trained = inquiry.periods.to_train(chosen(period) + chosen(periods))
        words, notes = known_words(inquiry.models, queries(word), trained)
        if len(words) > 1:
            notes.append(f'"{word}" matches several words, of which "{words[0]}" is drawn.')
        table, remarks = word_map(inquiry.models, words[0], trained)
        return about(trained, "map", Answer(table, notes + remarks))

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
        every : list every use by date instead, from use number `offset` on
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
        by: str | None = None,
        unit: str | None = None,
        forms: bool = False,
    ) -> Result[FrequencyRow]:
        """Each word's uses in each period, as a count and per million tokens.

        Parameters
        ----------
        words : words, phrases, wildcards or concepts such as "nation|people*"
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week"
        by : a column, whose values each get their own rows, with intervals and the gap from the largest group
        unit : with `by`, the column whose values are independent; by default the author, else the document
        forms : count each form that a concept, wildcard or lemma took in

        >>> study.frequency("mouse", "steamer|tanker", every=10, by="side")
        """
        if unit is not None and by is None:
            raise SettingError(
                "--unit sets the intervals that --by gives. Add --by COLUMN, or leave --unit out."
            )
        if forms and by is not None:
            raise SettingError(
                "--forms and --by each split the counts. Give one, or name a group in --period."
            )
        texts, (counted, vague) = self.inquiry.texts, self._counted(chosen(period) + chosen(periods), every)
        found, notes = texts.words(queries(*words))
        if by is not None:
            from wordtide.analysis.words.groups import frequency_by

            table, remarks = frequency_by(texts, found, counted, by, unit)
            notes += remarks
        else:
            table = (count_forms if forms else frequency)(texts, found, counted)
        if not forms:
            notes += members_notes(texts, found, counted)
        return about(counted, "frequency", Answer(table, [*notes, *vague]))

    def collocates(
        self,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        every: int | str | None = None,
        top: Count = 10,
        window: Annotated[int, Range(1, 50)] = 5,
        side: Side = "both",
        min_count: Count = 3,
        changed: bool = False,
        by: str | None = None,
        unit: str | None = None,
    ) -> Result[CollocateRow]:
        """The words found near each word in each period, by logDice, and which rose or fell beyond chance.

        Parameters
        ----------
        words : words, phrases, wildcards or concepts such as "nation|people*"
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week"
        top : how many to list in each period
        window, side : how many words count as near, and whether on the "left", on the "right" or on "both" sides
        min_count : list only those that are near the word this often in the period
        changed : list the `top` that rose and the `top` that fell instead, each in every period
        by : a column, whose values each get their own lists
        unit : the column whose values each get one vote; by default the author, else the document

        >>> study.collocates("mouse", window=3, changed=True)
        """
        from wordtide.analysis.words.collocates import Listing, collocates

        inquiry, (counted, vague) = self.inquiry, self._counted(chosen(period) + chosen(periods), every)
        found, notes = inquiry.texts.words(queries(*words))
        asked = found, counted, Window(window, side), Listing(top=top, min_count=min_count, changed=changed)
        find = partial(collocates, inquiry.texts, *asked, by=by, unit=unit)
        table, remarks = inquiry.results.answer("collocates", (asked, by, unit), find)
        notes += [*members_notes(inquiry.texts, found, counted), *remarks, *vague]
        return about(counted, "collocates", Answer(table, notes))

    def _counted(self, selections: list[Chosen], every: int | str | None) -> tuple[list[Period], list[str]]:
        """The periods to count in, and a note on texts that are dated too vaguely for them."""
        periods = self.inquiry.periods
        counted = {period.label: period for period in periods.to_count([*selections, *periods.every(every)])}
        return [*counted.values()], periods.vague([*counted.values()], are_equal=every is not None)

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
        inquiry = self.inquiry
        return complete(inquiry.corpus, inquiry.plan.wording, start)
