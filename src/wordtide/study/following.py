"""Study's methods that follow words through the periods."""

from typing import Any

from wordtide.analysis.changes.following import Following
from wordtide.analysis.changes.ranking import compared_periods
from wordtide.corpus.periods import Chosen
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Answer, Note, written
from wordtide.present.result import Result
from wordtide.present.rows import AxisRow, TimelineRow
from wordtide.settings import PERIODS_CHOSEN_TWICE
from wordtide.study.base import Selection, Selections, StudyBase, Words, about, chosen, queries


class FollowingMethods(StudyBase):
    def timeline(
        self,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        every: int | str | None = None,
        baseline: Selection | None = None,
        against: Words | None = None,
        by: str | None = None,
        unit: str | None = None,
    ) -> Result[TimelineRow]:
        """How far each word has moved in each period, with intervals and tested change points.

        Parameters
        ----------
        words : words, phrases, wildcards or concepts such as "nation|people*"
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week". Small ones are skipped
        baseline : "first", "last", "all" or a selection; by default the first period in which the word is not rare
        against : follow each word's similarity to each of these words instead, and test for a trend
        by : a column, whose values each get their own line, with the gap from the largest group
        unit : the column whose values each get one vote; by default the author, else the document

        >>> study.timeline("mouse", every=20)
        """
        if against is not None and baseline is not None:
            raise SettingError(
                "--against compares two words within each period, so it has no use for --baseline. "
                "Leave one of them out."
            )
        following, skipped = self._following(chosen(period) + chosen(periods), every, by, unit)
        if against is None:
            answer = following.timeline(queries(*words), next(iter(chosen(baseline)), None))
        else:
            answer = following.pairs(queries(*words), queries(against))
        return _result(following, "timeline", answer, skipped)

    def axis(
        self,
        *words: Words,
        from_: Words,
        to: Words,
        periods: Selections = None,
        period: Selections = None,
        every: int | str | None = None,
        by: str | None = None,
        unit: str | None = None,
    ) -> Result[AxisRow]:
        """Where each word lies between two poles in each period, from -1 to 1, with intervals and a test of trend.

        Parameters
        ----------
        words : words, phrases, wildcards or concepts such as "nation|people*"
        from_, to : the words of the pole at -1, and of the pole at 1
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week". Small ones are skipped
        by : a column, whose values each get their own line, with the gap from the largest group
        unit : the column whose values each get one vote; by default the author, else the document

        >>> study.axis("mouse", from_=["barn", "hay"], to=["screen", "laptop"], every=20)
        """
        following, skipped = self._following(chosen(period) + chosen(periods), every, by, unit)
        return _result(
            following, "axis", following.axis(queries(*words), queries(from_), queries(to)), skipped
        )

    def _following(
        self, selections: list[Chosen], every: int | str | None, by: str | None, unit: str | None
    ) -> tuple[Following, list[Note]]:
        """The periods to follow words through, and notes on the text that they leave out."""
        inquiry, skipped = self.inquiry, list[Note]()
        if every is not None:
            if selections:
                raise SettingError(PERIODS_CHOSEN_TWICE)
            equal = [*map(inquiry.periods.named, inquiry.periods.every(every))]
            selections = [*filter(inquiry.periods.is_ample, equal)]
            skipped += [*inquiry.periods.skipped(equal), *inquiry.periods.vague(equal, are_equal=True)]
            if len(selections) < 2:
                cause = (
                    " ".join(written(skipped))
                    or f"All the text is in {equal[0].label}. Choose shorter periods."
                )
                raise StudyError(f"With --every {every}, under two periods can be compared. {cause}")
        periods = compared_periods(inquiry, selections)
        if selections and every is None:
            skipped += inquiry.periods.vague(periods)
        return Following(inquiry, periods, by, unit), skipped


def _result(following: Following, kind: str, answer: Answer, skipped: list[Note]) -> Result[Any]:
    return about(list(following.periods), kind, Answer(answer.table, skipped + answer.notes))
