"""Study's methods that put the method itself to the test."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from wordtide.analysis.changes.evidence import evidence, families_of
from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, compared_periods
from wordtide.arguments import Range, public
from wordtide.evaluate.gold import score_gold
from wordtide.facts import Answer
from wordtide.jobs import Executor
from wordtide.present.result import Result
from wordtide.present.rows import Row
from wordtide.read.lists import paired
from wordtide.study.base import Location, Selections, StudyBase, about, chosen


class ControlMethods(StudyBase):
    def check(
        self,
        *selections: Selections,
        periods: Selections = None,
        splits: Annotated[int, Range(1, 10_000)] | None = None,
        unit: str | None = None,
    ) -> Result[Row]:
        """How often these texts raise a false alarm, and how frequent a word must be for a change to show.

        Parameters
        ----------
        selections, periods : the periods or groups to compare; the study's periods by default
        splits : how many random splits to try; 10 to 40 by default, fewer for more text
        unit : the column whose values each get one vote; by default the author, else the document

        >>> study.check(splits=2)
        """
        inquiry = self.inquiry
        compared = compared_periods(inquiry, chosen(*selections) + chosen(periods))

        def make() -> Answer:
            from wordtide.evaluate.controls import check

            series, vectors = evidence(inquiry, compared, unit)
            families = families_of(inquiry, series)
            return check(series, vectors, families=families, splits=splits, mapper=inquiry.mapper("Checking"))

        return about(compared, "check", inquiry.results.answer("check", (compared, splits, unit), make))

    def evaluate_gold(
        self,
        gold: Location | Iterable[Any],
        *selections: Selections,
        periods: Selections = None,
        measure: str = DEFAULT_MEASURE,
    ) -> Result[Row]:
        """Score the study's changes against people's judgements.

        Parameters
        ----------
        gold : words with their scores, as a file, a dict or pairs
        selections, periods : the periods or groups to compare; the study's periods by default
        measure : as for `changes`

        >>> study.evaluate_gold({"mouse": 1, "ship": 0, "cheese": 0})
        """
        return Result(
            "agreement",
            *score_gold(self.inquiry, chosen(*selections) + chosen(periods), paired(gold), measure),
        )


@public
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
