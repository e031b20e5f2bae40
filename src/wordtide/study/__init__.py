"""Study, the one public object."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, Listing, changes
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.procrustes import consensus
from wordtide.analysis.vectors.training import train_periods
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.opening import editing, existing
from wordtide.options import AddOptions, AnalyseOptions, TrainOptions, given, plan_from
from wordtide.present.destination import file_to_write
from wordtide.present.result import Result
from wordtide.present.rows import ChangeRow, PeriodRow
from wordtide.read.lists import listed, paired, words_or_file
from wordtide.settings import Kind
from wordtide.study.base import Location, flat
from wordtide.study.controls import ControlMethods
from wordtide.study.papers import PaperMethods
from wordtide.study.senses import SenseMethods
from wordtide.study.texts import TextMethods
from wordtide.study.viewing import ViewingMethods
from wordtide.study.words import WordMethods


class Study(TextMethods, WordMethods, ControlMethods, PaperMethods, SenseMethods, ViewingMethods):
    """A folder of dated texts, and of everything worked out from them. `add` creates it."""

    @classmethod
    def demo(cls, folder: Location = "wordtide-demo", *, jobs: int | None = None) -> "Study":
        """A study of the State of the Union addresses, 1790-1899 against 1946 on."""
        from wordtide.corpus import demo

        study = cls(folder, jobs=jobs)
        study.add(demo.addresses(), language="en")
        study._train(None, {"periods": demo.PERIODS}, with_pooled=True)
        return study

    def train(self, *, recipe: str | None = None, **options: Unpack[TrainOptions]) -> Result[PeriodRow]:
        """Train each period's vectors, and remember the periods and settings for later calls.

        The usual options are `periods`, `every`, `lemmas` and `seed`. `wordtide train --help` describes them all.
        """
        return self._train(recipe, given(options, TrainOptions), with_pooled=False)

    def _train(self, recipe: str | None, chosen: dict[str, Any], *, with_pooled: bool) -> Result[PeriodRow]:
        if "periods" in chosen:
            chosen["periods"] = tuple(dict.fromkeys(flat([chosen["periods"]])))
        if "phrases" in chosen:
            chosen["phrases"] = tuple(listed(chosen["phrases"]))
        if "merge" in chosen:
            chosen["merges"] = tuple(paired(chosen["merge"]))
        with editing(existing(self.folder)) as manifest:
            plan = plan_from(manifest.plan, recipe, chosen)
            answer = train_periods(
                Inquiry(Corpus(self.folder, manifest), plan, self.executor), with_pooled=with_pooled
            )
            replace(manifest, plan=plan).save(self.folder)
        return Result("periods", *answer)

    def changes(
        self,
        *selections: str,
        top: int | None = None,
        all: bool = False,
        kind: Kind | None = None,
        words: Location | Iterable[str] | None = None,
        measure: str = DEFAULT_MEASURE,
        unit: str | None = None,
        model: str | None = None,
    ) -> Result[ChangeRow]:
        """The words that changed between two selections, or over the study's periods.

        By default, the leading findings of each kind. `top` gives that many ordinary words, and `all` every row.
        """
        listing = Listing(top=top, all=all, kind=kind, words=None if words is None else words_or_file(words))
        return Result(
            "changes",
            *changes(self.inquiry, flat(selections), listing, measure=measure, unit=unit, model=model),
        )

    def export(self, period: str, path: Location) -> None:
        """Write a period's vectors as word2vec text (.vec) or binary (.bin)."""
        from wordtide.embed.files import ENDINGS, write_vectors

        target, inquiry = file_to_write(path, ENDINGS), self.inquiry
        write_vectors(consensus(inquiry.models.of([inquiry.periods.trainable(period)])[0]), target)

    def analyse(
        self, *inputs: Any, recipe: str | None = None, **options: Unpack[AnalyseOptions]
    ) -> Result[ChangeRow]:
        """Add, train, find the changes and write the report, in one call."""
        chosen = given(options, AnalyseOptions)
        adding, training = (
            {k: v for k, v in chosen.items() if k in known.__annotations__}
            for known in (AddOptions, TrainOptions)
        )
        notes = (
            self.add(*inputs, recipe=recipe, **adding).facts
            + self._train(recipe, training, with_pooled=True).facts
        )
        found = self.changes()
        return Result(
            found.kind, found.frame, [*notes, *found.facts, f"The report is {self.report(senses=False)}"]
        )
