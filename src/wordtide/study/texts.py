"""Study's methods about its documents."""

from pathlib import Path
from typing import Any, Unpack

from wordtide.analysis import overview
from wordtide.corpus import storage
from wordtide.corpus.opening import existing
from wordtide.errors import InputError
from wordtide.options import AddOptions, given
from wordtide.present.result import Result
from wordtide.present.rows import (
    DocumentRow,
    Row,
)
from wordtide.study.base import Location, StudyBase, Words, flat


class TextMethods(StudyBase):
    def add(
        self, *inputs: Any, recipe: str | None = None, **options: Unpack[AddOptions]
    ) -> Result[DocumentRow]:
        """Add files, folders, globs, tables, data frames or iterables of documents.

        The usual options are `metadata`, `language`, `text_column`, `date_column` and `replace`.
        `wordtide add --help` describes them all.
        """
        from wordtide.corpus.ingest.adding import add

        added, notes = add(self.folder, inputs, recipe, given(options, AddOptions), self.executor)
        self.inquiry.corpus.vocabulary(self.inquiry.plan.wording)
        return Result("documents", overview.public(added), overview.summary(added) + notes)

    def documents(self, selection: str = "all") -> Result[DocumentRow]:
        """Every document with its date, verdict, repairs and metadata."""
        return Result("documents", *overview.documents(self.inquiry.corpus, selection))

    def overrule(self, *, use: Words = (), set_aside: Words = (), reset: Words = ()) -> None:
        """Use or set aside documents by id, whatever their verdict. `reset` undoes that."""
        from wordtide.corpus.ingest.adding import overrule

        choices = (("used", use), ("set-aside", set_aside), (None, reset))
        overrule(existing(self.folder), {name: status for status, names in choices for name in flat([names])})

    def text(self, document: str) -> str:
        """A document's cleaned text."""
        corpus = self.inquiry.corpus
        for row in corpus.catalogue.filter(id=document).iter_rows(named=True):
            return corpus.text(row)
        raise InputError(f'There is no document "{document}". `wordtide documents` lists the ids.')

    def stats(self, by: Words = "source") -> Result[Row]:
        """Documents and tokens by period, source or any columns, with the largest author's share."""
        return Result("stats", *overview.stats(self.inquiry.periods, ",".join(flat([by]))))

    def export_texts(self, folder: Location, selection: str = "all") -> None:
        """Write the cleaned texts in use as plain files, with a metadata table."""
        from wordtide.corpus.export import export_texts

        corpus = self.inquiry.corpus
        export_texts(corpus, corpus.select(selection), Path(folder).absolute())

    def size(self, *, drop_models: bool = False) -> Result[Row]:
        """Disk space by part. `drop_models` first deletes models and results, which come back on demand."""
        folder = existing(self.folder)
        if drop_models:
            storage.drop_models(folder)
            self._inquiry = None
        return Result("size", storage.sizes(folder))
