"""Study's methods for showing results, on which the report and the explorer stand."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from wordtide.analysis.changes.gained_lost import with_gained_and_lost
from wordtide.analysis.changes.ranking import compared_periods
from wordtide.analysis.vectors.neighbours import nearest
from wordtide.analysis.words.frequency import frequency
from wordtide.arguments import Range
from wordtide.cache import Cache
from wordtide.corpus.periods import Period, spread
from wordtide.errors import SettingError
from wordtide.present import methods
from wordtide.present.result import Result
from wordtide.study.base import Count, Location, Selections, StudyBase, Words, chosen, flat, labels, queries


class ViewingMethods(StudyBase):
    def report(
        self,
        path: Location | None = None,
        *,
        periods: Selections = None,
        compare: Selections = None,
        top: Annotated[int, Range(0, 100)] = 10,
        senses: bool = True,
        unit: str | None = None,
        control: str | Iterable[str] | None = None,
    ) -> Path:
        """Write the findings as one HTML file, and give its path.

        Parameters
        ----------
        path : the file to write; report.html in the study by default
        periods, compare : selections to compare instead of the study's periods
        top : how many words get charts, neighbours and sentences
        senses : also show their senses, which the first time trains a model of contexts
        unit : the column whose values each get one vote; by default the author, else the document
        control : columns of which each side is given the same mix, as for `changes`

        >>> study.report("findings.html", top=1, senses=False)
        """
        from wordtide.report import write_report

        target = self.folder / "report.html" if path is None else Path(path).expanduser()
        selections = labels(compare) + labels(periods)
        study: Any = self  # Only Study derives from this class.
        write_report(study, target, selections, top=top, senses=senses, unit=unit, control=flat([control]))
        return target

    def with_neighbours(self, rows: pl.DataFrame, *selections: Selections) -> pl.DataFrame:
        """Some `rows` of `changes(*selections, neighbours=False)`, the first 200 with neighbours gained and lost.

        >>> study.with_neighbours(study.changes(all=True, neighbours=False).frame.head(3))
        """
        return with_gained_and_lost(self.inquiry, rows, compared_periods(self.inquiry, chosen(*selections)))

    def methods(self, changes: Result[Any]) -> str:
        """A paragraph for a paper on how `changes`, a result of that method, was worked out.

        >>> study.methods(study.changes())
        """
        if len(changes.periods) < 2:
            raise SettingError("This result compares no periods. Give one that changes() returned.")
        return methods.paragraph(self.inquiry, self.inquiry.periods.to_count(changes.periods), changes.facts)

    def commands(
        self, *selections: Selections, unit: str | None = None, control: str | Iterable[str] | None = None
    ) -> list[str]:
        """The commands that make this study again and compare the `selections`, with any `unit` and `control`.

        >>> study.commands("1900-1949", "1950-")
        """
        return methods.commands(self.inquiry, labels(*selections), unit, flat([control]))

    def options(self) -> list[tuple[str, str, str]]:
        """Every option that the study remembers, as its command, its name and its value.

        >>> study.options()
        """
        return methods.options(self.inquiry)

    def periods(
        self,
        *selections: Selections,
        small: bool = False,
        finer: bool = False,
        using: Words = (),
        most: Count | None = None,
    ) -> list[Period]:
        """Periods, each with a `label`, `documents` and `tokens`. Any method takes them as selections.

        Parameters
        ----------
        selections : to use instead of the study's periods
        small : include those with too little text to train on
        finer : cut two or three periods into more, to draw a line through
        using : keep only those in which any of these words occurs, unless that leaves none
        most : keep only this many, evenly spaced

        >>> study.frequency("mouse", periods=study.periods(finer=True))
        """
        inquiry = self.inquiry
        periods = (inquiry.periods.to_count if small else inquiry.periods.to_train)(chosen(*selections))
        if finer:
            periods = inquiry.results.remember(
                "finer periods", (periods, small), lambda: inquiry.periods.finer(periods, small)
            )
        if words := queries(using):
            counts = frequency(inquiry.texts, inquiry.texts.words(words)[0], periods)
            used = set(counts.filter(counts["count"] > 0)["period"])
            periods = [period for period in periods if period.label in used] or periods
        return spread(periods, most or len(periods))

    def preload(self) -> None:
        """Load the vocabulary and any trained vectors now, so that later look-ups are quick. Nothing is trained.

        >>> study.preload()
        """
        inquiry = self.inquiry
        inquiry.corpus.vocabulary(inquiry.plan.wording)
        if inquiry.models.are_ready(inquiry.periods.ample):
            for model in inquiry.models.of(inquiry.periods.ample):
                nearest(model, model.words[:1], 1)

    @property
    def cache(self) -> Cache:
        """The cache of results for the study as it is now, in which pages and figures are kept too."""
        inquiry = self.inquiry
        return inquiry.results.given(inquiry.plan.periods, inquiry.plan.every)

    @property
    def language(self) -> str | None:
        """The code of the texts' language."""
        return self.inquiry.corpus.manifest.intake.language
