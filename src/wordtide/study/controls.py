"""Study's methods that put the method itself to the test."""

from pathlib import Path
from typing import Any

from wordtide.analysis.changes.evidence import evidence
from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, compared_periods
from wordtide.evaluate.gold import score_gold
from wordtide.facts import Answer
from wordtide.jobs import Executor
from wordtide.present.result import Result
from wordtide.present.rows import Row
from wordtide.read.lists import paired
from wordtide.settings import check_range
from wordtide.study.base import Location, StudyBase, flat


class ControlMethods(StudyBase):
    def check(self, *selections: str, splits: int | None = None, unit: str | None = None) -> Result[Row]:
        """How often these texts raise a false alarm, and how frequent a word must be for a change to show."""
        check_range("splits", splits, 1, 10_000)
        inquiry = self.inquiry
        periods = compared_periods(inquiry, flat(selections))

        def make() -> Answer:
            from wordtide.evaluate.controls import check

            return check(*evidence(inquiry, periods, unit), splits=splits, mapper=inquiry.mapper("Checking"))

        return Result("check", *inquiry.results.answer("check", (periods, splits, unit), make))

    def evaluate_gold(self, gold: Any, *selections: str, measure: str = DEFAULT_MEASURE) -> Result[Row]:
        """Score the study's changes against a table of words and human scores, given as a file or as pairs."""
        return Result("agreement", *score_gold(self.inquiry, flat(selections), paired(gold), measure))


def evaluate_semeval(
    folder: Location,
    answers: Location = "semeval-answers",
    *,
    measure: str = DEFAULT_MEASURE,
    seed: int = 0,
    jobs: int | None = None,
) -> Result[Row]:
    """Run SemEval-2020 Task 1 on its own corpora, score it, and write its answer files."""
    from wordtide.evaluate.semeval import semeval

    return Result(
        "agreement",
        *semeval(Path(folder), Path(answers), measure=measure, seed=seed, executor=Executor(jobs)),
    )
