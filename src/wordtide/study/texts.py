"""Study's methods about its documents."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Unpack

from wordtide.analysis import overview
from wordtide.analysis.vectors.training import period_notes
from wordtide.arguments import Range
from wordtide.corpus import storage
from wordtide.corpus.opening import existing
from wordtide.errors import InputError, SettingError, StudyError
from wordtide.options import AddOptions
from wordtide.present.result import Result
from wordtide.present.rows import (
    DocumentRow,
    Row,
)
from wordtide.study.base import Location, Selection, Selections, StudyBase, Words, chosen, flat, labels


class TextMethods(StudyBase):
    def add(
        self, *inputs: Any, recipe: str | None = None, **options: Unpack[AddOptions]
    ) -> Result[DocumentRow]:
        """Add texts to the study, creating it if need be.

        Parameters
        ----------
        inputs : files, folders, globs, tables, data frames, or iterables of `Document`, dicts or (text, date)
        recipe : a named set of settings: "barzokas", "tahmasebi" or "default"
        options : such as `metadata`, `language` and `text_column`. `wordtide add --help` describes them all

        >>> study.add([{"id": "note", "text": "The mouse ate the cheese.", "year": 1901}])
        """
        from wordtide.corpus.ingest.adding import add

        added, notes = add(self.folder, inputs, recipe, dict(options), self.executor)
        with suppress(StudyError):  # This only hastens the first look-up, and another add may be under way.
            self.inquiry.corpus.vocabulary(self.inquiry.plan.wording)
        return Result("documents", overview.public(added), overview.summary(added) + notes)

    def documents(self, selection: Selection = "all") -> Result[DocumentRow]:
        """The documents of a `selection`, or all, with their dates, verdicts, repairs and metadata.

        >>> study.documents("1950s").frame
        """
        corpus, label = self.inquiry.corpus, labels(selection)[0]
        table, notes = corpus.cache.remember(
            "documents", label, lambda: overview.documents(corpus, label), most=2
        )
        return Result("documents", table.clone(), notes)

    def overrule(
        self,
        *,
        use: Words = (),
        set_aside: Words = (),
        reset: Words = (),
        dates: Mapping[str, str | int] | None = None,
    ) -> None:
        """Name documents by id to `use` or to `set_aside` whatever their verdict, or to `reset` to it.

        `dates` corrects their dates, by id. An empty date takes a correction back.

        >>> study.overrule(set_aside=study.documents()[0].id)
        """
        from wordtide.corpus.ingest.adding import overrule

        choices = (("used", use), ("set-aside", set_aside), (None, reset))
        statuses = {name: status for status, names in choices for name in flat([names])}
        corrected = {str(name): str(date).strip() for name, date in (dates or {}).items()}
        overrule(existing(self.folder), statuses, corrected)

    def text(self, document: str, *, sentences: Annotated[int, Range(0, 10**9)] | None = None) -> str:
        """The cleaned text of the `document` with this id, or just its first `sentences`.

        >>> study.text(study.documents()[0].id)
        """
        corpus = self.inquiry.corpus
        for row in corpus.catalogue.filter(id=document).iter_rows(named=True):
            if sentences is not None and row["__segment"] is not None:
                row["__end"] = min(row["__end"], row["__first"] + sentences)
            return corpus.text(row)
        raise InputError(f'There is no document "{document}". `wordtide documents` lists the ids.')

    def stats(self, by: Words = "source", *, periods: Selections = None) -> Result[Row]:
        """Documents and tokens, used and set aside, with the largest author's share.

        Parameters
        ----------
        by : "period", "source" or any columns
        periods : with "period", selections to use instead of the study's periods

        >>> study.stats("period")
        """
        columns, selections = ",".join(flat([by])), chosen(periods)
        if selections and columns.lower() != "period":
            raise SettingError('--periods goes with --by "period". Give that, or leave it out.')
        table, notes = overview.stats(self.inquiry.periods, columns, selections)
        if columns.lower() == "period" and not selections:
            notes += period_notes(self.inquiry.periods)
        return Result("stats", table, notes)

    def export_texts(self, folder: Location, selection: Selection = "all") -> None:
        """Write the cleaned texts of a `selection` to a `folder` as plain files, with a metadata table.

        >>> study.export_texts("cleaned", "1950s")
        """
        from wordtide.corpus.export import export_texts

        corpus = self.inquiry.corpus
        export_texts(corpus, corpus.select(labels(selection)[0]), Path(folder).absolute())

    def size(self, *, drop_models: bool = False) -> Result[Row]:
        """Disk space by part. `drop_models` first deletes models and results, which come back on demand.

        >>> study.size()
        """
        folder = existing(self.folder)
        if drop_models:
            storage.drop_models(folder)
            self._inquiry = None
        return Result("size", storage.sizes(folder))
