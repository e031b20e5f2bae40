"""Study's methods about senses."""

from pathlib import Path
from typing import TYPE_CHECKING

from wordtide.present.result import Result
from wordtide.present.rows import ExampleRow, Row
from wordtide.settings import check_range
from wordtide.study.base import Location, StudyBase, Words, flat

if TYPE_CHECKING:
    from wordtide.analysis.senses.tracking import Senses


class SenseRow(Row):
    word: str
    sense: int
    label: str
    period: str
    share: float | None
    low: float | None
    high: float | None
    uses: int
    trend: str | None
    turned: str | None


class SenseExampleRow(ExampleRow):
    sense: int


class SenseMethods(StudyBase):
    def senses(
        self, word: str, period: Words | None = None, model: str | None = None, unit: str | None = None
    ) -> Result[SenseRow]:
        """A word's senses, each one's share of each period, and which were gained or lost."""
        return Result("senses", *self._senses(word, period, model, unit).shares())

    def sense_examples(
        self,
        word: str,
        sense: int | None = None,
        period: Words | None = None,
        top: int = 5,
        *,
        model: str | None = None,
        unit: str | None = None,
    ) -> Result[SenseExampleRow]:
        """The `top` sentences most typical of one sense, or of each."""
        check_range("top", top, 1, 10**9)
        return Result("sense_examples", *self._senses(word, period, model, unit).examples(sense, top))

    def sense_uses(
        self, word: str, period: Words | None = None, model: str | None = None, unit: str | None = None
    ) -> Result[SenseExampleRow]:
        """Every use of a word with its sense."""
        return Result("sense_uses", *self._senses(word, period, model, unit).uses())

    def export_uses(
        self, folder: Location, *words: Words, period: Words | None = None, top: int = 100
    ) -> Result[Row]:
        """Write `top` uses of each word from each period in the DWUG layout, for annotation."""
        from wordtide.evaluate.dwug_files import export_uses

        check_range("top", top, 1, 10**9)
        inquiry = self.inquiry
        periods = inquiry.periods.to_count(flat([period]))
        return Result("exported", *export_uses(inquiry, flat(words), periods, top, Path(folder).expanduser()))

    def _senses(self, word: str, period: Words | None, model: str | None, unit: str | None) -> "Senses":
        from wordtide.analysis.senses.encoders import study_model
        from wordtide.analysis.senses.tracking import Senses

        inquiry = self.inquiry
        return Senses(
            inquiry, word, [*map(inquiry.periods.named, flat([period]))], study_model(inquiry, model), unit
        )


def evaluate_dwug(
    folder: Location,
    model: str | None = None,
    seed: int = 0,
    *,
    uses: int | None = None,
    jobs: int | None = None,
) -> Result[Row]:
    """Score graded change and senses against word usage graphs that people have labelled.

    `uses` is the most uses of a word that are read from each period; all by default.
    """
    from wordtide.evaluate import dwug

    check_range("seed", seed, 0, 2**32 - 1)
    check_range("uses", uses, 2, 10**9)
    return Result("evaluation", *dwug.evaluate(Path(folder).expanduser(), model, seed, uses, jobs))
