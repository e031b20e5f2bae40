"""Study's methods that look words up."""

from typing import Any

from wordtide.analysis.changes.evidence import pair_timelines, timelines
from wordtide.analysis.changes.ranking import compared_periods
from wordtide.analysis.vectors.neighbours import glossed, neighbours
from wordtide.analysis.words.examples import examples
from wordtide.analysis.words.frequency import frequency
from wordtide.present.result import Result
from wordtide.present.rows import (
    ExampleRow,
    FrequencyRow,
    NeighbourRow,
    TimelineRow,
)
from wordtide.read.lists import paired
from wordtide.settings import check_range
from wordtide.study.base import StudyBase, Words, flat


class WordMethods(StudyBase):
    def neighbours(
        self, *words: Words, period: Words | None = None, top: int = 10, glosses: Any = None
    ) -> Result[NeighbourRow]:
        """Each word's nearest words in each period, or in the given selections."""
        check_range("top", top, 1, 10**6)
        inquiry, pairs = self.inquiry, None if glosses is None else paired(glosses)
        table, notes = neighbours(inquiry.models, flat(words), inquiry.periods.to_train(flat([period])), top)
        return Result("neighbours", table if pairs is None else glossed(table, pairs), notes)

    def examples(
        self,
        word: str,
        *,
        period: Words | None = None,
        top: int | None = None,
        every: bool = False,
        near: str | None = None,
        offset: int = 0,
    ) -> Result[ExampleRow]:
        """The `top` sentences most typical of each period's use, or `every` use from `offset` on."""
        check_range("top", top, 1, 10**9)
        inquiry = self.inquiry
        periods = inquiry.periods.to_count(flat([period]))
        return Result(
            "examples",
            *examples(inquiry.texts, word, periods, top=top, every=every, near=near, offset=offset),
        )

    def frequency(
        self, *words: Words, period: Words | None = None, every: int | None = None
    ) -> Result[FrequencyRow]:
        """Each word's uses in each period, in the given selections, or in `every` so many years."""
        inquiry = self.inquiry
        found, notes = inquiry.texts.words(flat(words))
        periods = inquiry.periods.to_count(flat([period, inquiry.periods.every(every)]))
        return Result("frequency", frequency(inquiry.texts, found, periods), notes)

    def timeline(
        self,
        *words: Words,
        period: Words | None = None,
        every: int | None = None,
        against: str | None = None,
        unit: str | None = None,
    ) -> Result[TimelineRow]:
        """Each word's change over all the periods, with change points; or its similarity `against` another."""
        inquiry = self.inquiry
        ample = (
            label
            for label in inquiry.periods.every(every)
            if inquiry.periods.is_ample(inquiry.periods.named(label))
        )
        periods = compared_periods(inquiry, flat([period, ample]))
        if against:
            return Result("timeline", *pair_timelines(inquiry, periods, flat(words), against, unit))
        return Result("timeline", *timelines(inquiry, periods, flat(words), unit))
