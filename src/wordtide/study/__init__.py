"""Study, the one public object."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from wordtide.analysis import stats
from wordtide.analysis.comparison import DEFAULT_MEASURE, Listing, changes, compared_periods
from wordtide.analysis.evidence import pair_timelines, timelines
from wordtide.analysis.examples import examples
from wordtide.analysis.frequency import frequency
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.neighbours import glossed, neighbours
from wordtide.analysis.procrustes import consensus
from wordtide.analysis.training import train_periods
from wordtide.corpus import storage
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.manifest import editing
from wordtide.errors import InputError
from wordtide.options import AddOptions, AnalyseOptions, TrainOptions, given, plan_from
from wordtide.present.destination import file_to_write
from wordtide.present.result import Result
from wordtide.present.rows import (
    ChangeRow,
    DocumentRow,
    ExampleRow,
    FrequencyRow,
    NeighbourRow,
    PeriodRow,
    Row,
    TimelineRow,
)
from wordtide.read.lists import listed, paired, words_or_file
from wordtide.settings import Kind, check_range
from wordtide.study.base import Location, Words, flat
from wordtide.study.controls import ControlMethods
from wordtide.study.papers import PaperMethods
from wordtide.study.senses import SenseMethods
from wordtide.study.viewing import ViewingMethods


class Study(ControlMethods, PaperMethods, SenseMethods, ViewingMethods):
    """A folder of dated texts, and of everything worked out from them. `add` creates it."""

    @classmethod
    def demo(cls, folder: Location = "wordtide-demo", *, jobs: int | None = None) -> "Study":
        """A study of the State of the Union addresses, 1790-1899 against 1946 on."""
        from wordtide.corpus import demo

        study = cls(folder, jobs=jobs)
        study.add(demo.addresses(), language="en")
        study._train(None, {"periods": demo.PERIODS}, with_pooled=True)
        return study

    def add(
        self, *inputs: Any, recipe: str | None = None, **options: Unpack[AddOptions]
    ) -> Result[DocumentRow]:
        """Add files, folders, globs, tables, data frames or iterables of documents.

        The usual options are `metadata`, `language`, `text_column`, `date_column` and `replace`.
        `wordtide add --help` describes them all.
        """
        from wordtide.corpus.adding import add

        added, notes = add(self.folder, inputs, recipe, given(options, AddOptions), self.executor)
        self.inquiry.corpus.vocabulary(self.inquiry.plan.wording)
        return Result("documents", stats.public(added), stats.summary(added) + notes)

    def documents(self, selection: str = "all") -> Result[DocumentRow]:
        """Every document with its date, verdict, repairs and metadata."""
        return Result("documents", *stats.documents(self.inquiry.corpus, selection))

    def overrule(self, *, use: Words = (), set_aside: Words = (), reset: Words = ()) -> None:
        """Use or set aside documents by id, whatever their verdict. `reset` undoes that."""
        from wordtide.corpus.adding import overrule

        choices = (("used", use), ("set-aside", set_aside), (None, reset))
        overrule(self.folder, {name: status for status, names in choices for name in flat([names])})

    def text(self, document: str) -> str:
        """A document's cleaned text."""
        corpus = self.inquiry.corpus
        for row in corpus.catalogue.filter(id=document).iter_rows(named=True):
            return corpus.text(row)
        raise InputError(f'There is no document "{document}". `wordtide documents` lists the ids.')

    def stats(self, by: Words = "source") -> Result[Row]:
        """Documents and tokens by period, source or any columns, with the largest author's share."""
        return Result("stats", *stats.stats(self.inquiry, ",".join(flat([by]))))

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
        with editing(self.inquiry.corpus.folder) as manifest:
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

    def neighbours(
        self, *words: Words, period: Words | None = None, top: int = 10, glosses: Any = None
    ) -> Result[NeighbourRow]:
        """Each word's nearest words in each period, or in the given selections."""
        check_range("top", top, 1, 10**6)
        inquiry, pairs = self.inquiry, None if glosses is None else paired(glosses)
        table, notes = neighbours(inquiry, flat(words), inquiry.to_train(flat([period])), top)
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
        periods = inquiry.to_count(flat([period]))
        return Result(
            "examples", *examples(inquiry, word, periods, top=top, every=every, near=near, offset=offset)
        )

    def frequency(
        self, *words: Words, period: Words | None = None, every: int | None = None
    ) -> Result[FrequencyRow]:
        """Each word's uses in each period, in the given selections, or in `every` so many years."""
        inquiry = self.inquiry
        found, notes = inquiry.words(flat(words))
        periods = inquiry.to_count(flat([period, inquiry.every(every)]))
        return Result("frequency", frequency(inquiry, found, periods), notes)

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
        ample = (label for label in inquiry.every(every) if inquiry.is_ample(inquiry.period(label)))
        periods = compared_periods(inquiry, flat([period, ample]))
        if against:
            return Result("timeline", *pair_timelines(inquiry, periods, flat(words), against, unit))
        return Result("timeline", *timelines(inquiry, periods, flat(words), unit))

    def export(self, period: str, path: Location) -> None:
        """Write a period's vectors as word2vec text (.vec) or binary (.bin)."""
        from wordtide.embed.files import write_vectors

        target, inquiry = file_to_write(path, (".vec", ".txt", ".bin")), self.inquiry
        write_vectors(consensus(inquiry.models([inquiry.ample(period)])[0]), target)

    def export_texts(self, folder: Location, selection: str = "all") -> None:
        """Write the cleaned texts in use as plain files, with a metadata table."""
        from wordtide.corpus.release import export_texts

        corpus = self.inquiry.corpus
        export_texts(corpus, corpus.select(selection), Path(folder).absolute())

    def size(self, *, drop_models: bool = False) -> Result[Row]:
        """Disk space by part. `drop_models` first deletes models and results, which come back on demand."""
        folder = self.inquiry.corpus.folder
        if drop_models:
            storage.drop_models(folder)
        return Result("size", storage.sizes(folder))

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
            self.add(*inputs, recipe=recipe, **adding).notes
            + self._train(recipe, training, with_pooled=True).notes
        )
        found = self.changes()
        return Result(
            found.kind, found.frame, [*notes, *found.notes, f"The report is {self.report(senses=False)}"]
        )
