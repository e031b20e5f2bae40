"""Study's methods about senses."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from wordtide.arguments import public
from wordtide.corpus.periods import Chosen
from wordtide.errors import SettingError
from wordtide.present.result import Result
from wordtide.present.rows import ExampleRow, Row
from wordtide.settings import PERIODS_CHOSEN_TWICE, check_range
from wordtide.study.base import Count, Location, Selections, StudyBase, Word, Words, chosen, flat, queries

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
    first_year: int | None
    first_document: str | None
    first_sentence: str | None


class SenseExampleRow(ExampleRow):
    sense: int
    label: str


class SenseMethods(StudyBase):
    def senses(
        self,
        word: Word | None = None,
        period: Selections = None,
        model: Location | None = None,
        unit: str | None = None,
        *,
        periods: Selections = None,
        every: int | str | None = None,
        top: Count | None = None,
    ) -> Result[SenseRow]:
        """A word's senses, each one's share of each period, and which were gained or lost.

        Parameters
        ----------
        word : a word, a phrase or a concept; without one, a row for each gained or lost sense of any word
        periods, period : selections to use instead of the study's periods
        every : equal periods instead: a number of years, "quarter", "month" or "week"
        model : "auto", a Hugging Face encoder by name or folder, or "none"; the study remembers it
        unit : the column whose values each get one vote; by default the author, else the document
        top : with no word, how many of the likeliest words to read closely; 200, or 20 with a model

        >>> study.senses("mouse").plot("senses.svg")
        """
        from wordtide.analysis.senses.encoders import study_model
        from wordtide.analysis.senses.survey import survey

        inquiry, selections = self.inquiry, self._sense_periods(period, periods, every)
        if word is None:
            named = [*map(inquiry.periods.named, selections)]
            return Result("sense_turns", *survey(inquiry, named, study_model(inquiry, model), unit, top))
        if top:
            raise SettingError("--top is for the list of all words. Leave out the word, or leave out --top.")
        return Result("senses", *self._senses(word, selections, model, unit).shares())

    def define_sense(
        self,
        word: Word,
        name: str,
        *,
        senses: int | Iterable[int] = (),
        examples: str | Iterable[str] = (),
        model: Location | None = None,
        unit: str | None = None,
    ) -> Result[SenseRow]:
        """Name a sense, merge several, or define one by examples. The study keeps it, and `senses` follows it.

        Parameters
        ----------
        word, model, unit : as for `senses`
        name : what to call the sense; giving a name again adds to that sense
        senses : the number that `senses` shows for it; several are merged into one sense
        examples : sentences that use the word in this sense, or parts of them; three or more are best

        >>> study.define_sense("mouse", "device", examples=["Click the mouse on the screen."])
        """
        self._senses(word, [], model, unit).define(name, [*map(int, flat([senses]))], flat([examples]))
        return self.senses(word, model=model, unit=unit)

    def forget_sense(self, word: Word, name: str | None = None) -> None:
        """Undo `define_sense` for the sense of this `name`, or for all the senses of the `word`.

        >>> study.define_sense("mouse", "animal", senses=1)
        >>> study.forget_sense("mouse")
        """
        self._senses(word, [], None, None).forget(name)

    def sense_examples(
        self,
        word: Word,
        sense: int | None = None,
        period: Selections = None,
        top: Count = 5,
        *,
        periods: Selections = None,
        every: int | str | None = None,
        model: Location | None = None,
        unit: str | None = None,
    ) -> Result[SenseExampleRow]:
        """The `top` sentences most typical of one `sense`, or of each. The rest is as for `senses`.

        >>> study.sense_examples("mouse", sense=1)
        """
        selections = self._sense_periods(period, periods, every)
        return Result("sense_examples", *self._senses(word, selections, model, unit).examples(sense, top))

    def sense_uses(
        self,
        word: Word,
        period: Selections = None,
        model: Location | None = None,
        unit: str | None = None,
        *,
        periods: Selections = None,
        every: int | str | None = None,
    ) -> Result[SenseExampleRow]:
        """Every use of a word with its sense. The parameters are as for `senses`.

        >>> study.sense_uses("mouse").save("uses.csv")
        """
        selections = self._sense_periods(period, periods, every)
        return Result("sense_uses", *self._senses(word, selections, model, unit).uses())

    def export_uses(
        self,
        folder: Location,
        *words: Words,
        periods: Selections = None,
        period: Selections = None,
        top: Count = 100,
    ) -> Result[Row]:
        """Write `top` uses of the `words` from each of the `periods` to a `folder` in the DWUG layout, for annotation.

        >>> study.export_uses("to-annotate", "mouse", top=20)
        """
        from wordtide.evaluate.dwug_files import export_uses

        inquiry = self.inquiry
        counted = inquiry.periods.to_count(chosen(period) + chosen(periods))
        return Result("exported", *export_uses(inquiry, flat(words), counted, top, Path(folder).expanduser()))

    def _sense_periods(
        self, period: Selections, periods: Selections, every: int | str | None
    ) -> list[Chosen]:
        selections = chosen(period) + chosen(periods)
        if selections and every is not None:
            raise SettingError(PERIODS_CHOSEN_TWICE)
        return selections or [*self.inquiry.periods.every(every)]

    def _senses(
        self, word: Word, selections: list[Chosen], model: Location | None, unit: str | None
    ) -> "Senses":
        from wordtide.analysis.senses.encoders import study_model
        from wordtide.analysis.senses.tracking import Senses

        inquiry = self.inquiry
        return Senses(
            inquiry,
            queries(word)[0],
            [*map(inquiry.periods.named, selections)],
            study_model(inquiry, model),
            unit,
        )


@public
def evaluate_dwug(
    folder: Location,
    model: Location | None = None,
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
    return Result("evaluation", *dwug.evaluate(Path(folder).expanduser(), str(model or ""), seed, uses, jobs))
