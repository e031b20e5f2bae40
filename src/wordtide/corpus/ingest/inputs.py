"""Sorting what was given to `add` into files, rows of text, metadata tables and what is already stored."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.corpus.ingest.items import BYTES, IN_MEMORY, Item, by_date, frame_origin, origin_of, row_items
from wordtide.corpus.ingest.language import Excerpt, excerpts, texts_in_memory
from wordtide.errors import InputError
from wordtide.files import digest
from wordtide.read import formats
from wordtide.read.cells import as_text
from wordtide.read.document import Document
from wordtide.read.records import documents_from, text_column
from wordtide.read.sources import Source, find_sources
from wordtide.read.tables import is_table, read_parts, read_table
from wordtide.settings import Intake

_ROWS_SAMPLED = 100
_BYTES_HELD = 100_000_000
"""A larger table is read a second time."""

Tables = dict[str, tuple[str, pl.DataFrame]]
"""Metadata tables by their origin, each with the name to show."""


@dataclass(frozen=True)
class Given:
    """What the user named, before the study is opened."""

    sources: list[Source]
    data: list[Any]
    """Data frames and iterables of documents."""
    tables: Tables
    notes: list[str]


def gather(inputs: Iterable[Any], metadata: Any, encoding: str | None) -> Given:
    paths, data = _paths_and_data(inputs)
    sources = formats.group(find_sources(paths))
    tables: Tables = {}
    notes: list[str] = []
    for table in metadata if isinstance(metadata, list | tuple) else [metadata]:
        if hasattr(table, "columns"):
            columns = {str(name): [*map(as_text, table[name])] for name in table.columns}
            frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
            tables[f"memory:{digest(frame.columns, frame[:, 0].to_list())}"] = "the data frame", frame
        elif not isinstance(table, str | os.PathLike):
            raise InputError(
                "--metadata takes the names of tables, or data frames. Give one, or a list of them."
            )
        else:
            for source in find_sources([os.fspath(table)]):
                tables[_place(source)] = source.name, read_table(source, encoding, notes.append)
    if not (sources or data or tables):
        raise InputError(
            "There is nothing to add: no files were found. Name files, folders or a table of texts. Hidden files "
            "and studies are skipped: unpack a zipped study to use it, or take its texts out with export-texts."
        )
    return Given([source for source in sources if _place(source) not in tables], data, tables, notes)


def _paths_and_data(inputs: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """A string is a path, and so are the members of a list of paths that exist. The rest is data."""
    paths: list[Any] = []
    data: list[Any] = []
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            paths.append(given)
        elif isinstance(given, Document | Mapping):
            data.append([given])
        elif isinstance(given, pl.LazyFrame) or hasattr(given, "columns") or not isinstance(given, Iterable):
            data.append(given)
        else:
            members = iter(given)
            first = list(islice(members, 1))
            if first and _is_path(first[0]):
                paths += [*first, *members]
            elif first:
                data.append(chain(first, members))
    return paths, data


def _is_path(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.lexists(value))


def _place(source: Source) -> str:
    return f"{source.path}/{source.member}" if source.member else str(source.path)


@dataclass(kw_only=True)
class Inputs:
    """The given sources and data, sorted by what is to be done with them."""

    given: Given
    intake: Intake
    text_column: str | None
    date_column: str | None
    remembered_date_column: str | None

    files: list[Item] = field(default_factory=list)
    rows: list[Iterator[Item]] = field(default_factory=list)
    tables: Tables = field(default_factory=dict)
    """Metadata tables that lay among the texts."""
    unchanged: set[str] = field(default_factory=set)
    size: float = 0
    excerpts: list[Excerpt] = field(default_factory=list)
    """From rows all over the input, where the language must be guessed."""
    notes: list[str] = field(default_factory=list)

    def sort(self, study: Path, revision: str | None, stored: pl.DataFrame) -> None:
        intake = self.intake
        stored = stored.select("origin", "version", "language", "verdict", "siblings").drop_nulls("version")
        # A file is read again if it could not be read before, or if another input has taken over a row.
        is_whole = (pl.col("verdict") != "unreadable").all() & (pl.len() == pl.col("siblings").first())
        whole = stored.filter(~pl.col("origin").str.starts_with(IN_MEMORY), is_whole.over("origin"))
        known = set(whole.select("origin", "version", "language").unique().rows())
        # A file that was read with a named encoding or column stays so when it is added again without.
        named_once = whole.filter(pl.col("version").str.contains("+", literal=True))
        known |= set(named_once.select("origin", BYTES, "language").unique().rows())
        for source in self.given.sources:
            tabular = is_table(source)
            origin = origin_of(source, study, (intake.as_is, intake.repair, intake.ocr, intake.verdict))
            if any(named := (intake.encoding, *((self.text_column, self.date_column) if tabular else ()))):
                origin["version"] += f"+{digest(named)}"
            if (origin["origin"], origin["version"], intake.language) in known:
                self.unchanged.add(origin["origin"])
            elif tabular:
                self._sort_table(source, origin)
            else:
                self._add_file(source, origin, source.size)
        for number, rows in enumerate(self.given.data):
            self.rows.append(row_items(self._sampled(rows), frame_origin((revision, number)), 0))

    def _sampled(self, rows: Any) -> Iterator[Document]:
        documents = self._documents(rows, self.text_column)
        if self.intake.language is None and (isinstance(rows, pl.LazyFrame) or hasattr(rows, "columns")):
            self.excerpts += excerpts(row.text for row in self._documents(rows, self.text_column))
        elif self.intake.language is None:
            documents, ahead = tee(documents)
            self.excerpts += excerpts(texts_in_memory(ahead))
        return documents

    def _add_file(self, content: Source | Document, origin: dict[str, Any], size: int) -> None:
        self.files.append(Item(content, origin, size))
        self.size += size

    def _sort_table(self, source: Source, origin: dict[str, Any]) -> None:
        """A table of texts is read in its turn, so that none stays in memory. To guess the language, also now."""
        notes: list[str] = []
        try:
            parts = filter(len, read_parts(source, self.intake.encoding, notes.append))
            if (first := next(parts, None)) is None:
                raise InputError(f"{source.name} has no rows. Check that the table was saved whole.")
            if (text := self._text_column_of(first)) is None:
                self.tables[_place(source)] = source.name, pl.concat([first, *parts], how="diagonal")
                self.notes += notes
                return
            height = None
            if self.intake.language is None:
                height = sum(self._sample(part, text) for part in chain([first], parts))
                self.notes += notes
        except InputError as error:
            self.notes += notes
            self._add_file(self._faulty(error), origin, source.size)
            return
        self.rows.append(self._rows(source, origin, text, height))
        self.size += source.size

    def _sample(self, part: pl.DataFrame, text: str) -> int:
        if text in part.columns:
            step = len(part) // _ROWS_SAMPLED + 1
            self.excerpts += excerpts(filter(None, map(as_text, part[text].gather_every(step))), step)
        return len(part)

    def _rows(self, source: Source, origin: dict[str, Any], text: str, height: int | None) -> Iterator[Item]:
        """A faulty table gives no row, so it is first read through, unless that has told its `height` already."""
        held: list[pl.DataFrame] = []
        if height is None:
            height, size = 0, 0.0
            try:
                for part in read_parts(source, self.intake.encoding, self.notes.append):
                    height, size = height + len(part), size + part.estimated_size()
                    held = [*held, part] if size <= _BYTES_HELD else []
            except InputError as error:
                yield Item(self._faulty(error), origin, source.size)
                return
        parts = held or read_parts(source, self.intake.encoding, lambda _: None)
        rows = (row for part in parts for row in part.iter_rows(named=True))
        yield from by_date(row_items(self._documents(rows, text), origin, source.size / height))

    def _faulty(self, error: InputError) -> Document:
        if len(self.given.sources) == 1:
            raise error
        return Document(text="", problem=str(error))

    def _text_column_of(self, table: pl.DataFrame) -> str | None:
        # Beside the texts that it describes, a metadata table lacks the column that --text-column names.
        headings = {heading.lower() for heading in table.columns}
        if self.text_column is not None and self.text_column.strip().lower() in headings:
            return text_column(table, self.text_column)
        lists_files = "text" not in headings and headings & {"file", "filename"}
        return None if lists_files and len(self.given.sources) > 1 else text_column(table)

    def _documents(self, rows: Any, text: str | None) -> Iterator[Document]:
        alone = len(self.given.sources) + len(self.given.data) + len(self.given.tables) == 1
        date = self.date_column or self.remembered_date_column
        return documents_from(rows, text=text, date=date, needs_date=alone and self.date_column is not None)
