"""Reading a study: its documents, their words as streams of ids, and results cached against them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.cache import Cache
from wordtide.checksums import is_broken
from wordtide.corpus.counting import add_up
from wordtide.corpus.lexicon import Lexicon
from wordtide.corpus.manifest import Manifest, damaged, load_manifest
from wordtide.corpus.marks import Marks
from wordtide.corpus.numbering import Coded, build_stream, coded
from wordtide.corpus.part import COUNTED_FORMS, read_part
from wordtide.corpus.segment import Segment
from wordtide.corpus.selection import select
from wordtide.corpus.stream import Stream
from wordtide.files import digest, read_compact
from wordtide.jobs.sharing import Mapper
from wordtide.languages import language_for
from wordtide.languages.detect import UNDETERMINED
from wordtide.settings import Wording

LOCATION = {"__segment": "segment", "__first": "first_sentence", "__end": "end_sentence"}
"""The catalogue's hidden columns, and the facts that they come from."""


def stored_table(study: Path, path: Path) -> pl.DataFrame:
    with suppress(OSError, pl.exceptions.PolarsError):
        if not is_broken(path.parent):
            return read_compact(path)
    raise damaged(study, f"a table in {path.parent.relative_to(study)} is missing, altered or cut short")


class Corpus:
    """One revision of a study's text. It never changes: `add` makes another."""

    def __init__(self, folder: Path | str, manifest: Manifest | None = None, threads: int = 1) -> None:
        self.folder, self._threads = Path(folder), threads
        self.manifest = manifest or load_manifest(self.folder)
        self.revision = str(self.manifest.revision)
        self.language = language_for(self.manifest.intake.language or UNDETERMINED)
        # Read now, since another command may replace this revision while it is in use.
        self.catalogue = self.table("documents")
        """Every document, by year and id. Columns that start with two underscores are internal."""
        self._segments: dict[str, Segment] = {}
        self._lexicons: dict[Wording, Lexicon] = {}
        self.cache = Cache(self.folder / "cache" / self.revision, digest(self.language.code))

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.folder.resolve(), self.manifest)

    def table(self, name: str) -> pl.DataFrame:
        return stored_table(self.folder, self.folder / "catalogues" / self.revision / f"{name}.parquet")

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.table("marks"))

    @cached_property
    def used(self) -> pl.DataFrame:
        return self.catalogue.filter(status="used")

    def select(self, selection: str) -> pl.DataFrame:
        return select(self.used, selection)

    def segment(self, name: str) -> Segment:
        if name not in self._segments:
            self._segments[name] = Segment(self.folder / "segments" / name)
        return self._segments[name]

    def lexicon(self, wording: Wording) -> Lexicon:
        lexicon = Lexicon(
            wording, self.language, self.manifest.intake.as_is, self.tally, self._count_words, self.cache
        )
        return self._lexicons.setdefault(wording, lexicon)

    def text(self, document: dict[str, Any]) -> str:
        """The readable text of a row of the catalogue."""
        if document["__segment"] is None:
            return ""
        return self.segment(document["__segment"]).texts([document["__first"]], [document["__end"]])[0]

    def vocabulary(self, wording: Wording) -> pl.DataFrame:
        return self.lexicon(wording).vocabulary

    def _count_words(self) -> pl.DataFrame:
        from wordtide.corpus.word_counts import count_words

        groups = _by_segment(self.used)
        return count_words([(self.segment(group["__segment"][0]), group) for group in groups], self._threads)

    def tally(
        self, describe: Callable[[pl.DataFrame], pl.DataFrame], by: list[str], lexicon: Lexicon | None = None
    ) -> pl.DataFrame:
        """Add up, over all the text in use, the columns that `describe` makes of each segment's forms."""
        groups = _by_segment(self.used)
        forms = (
            read_part(self.segment(group["__segment"][0]), group, None, lexicon).forms for group in groups
        )
        return add_up(map(describe, chain([pl.DataFrame(schema=COUNTED_FORMS)], forms)), by)

    def stream(self, documents: pl.DataFrame, wording: Wording, min_count: int, each: Mapper = map) -> Stream:
        """The documents' words as ids, in the order of the rows. The sentences that `marks` skips are empty."""
        lexicon, skipped = self.lexicon(wording), self.marks.skipped(documents)
        len(lexicon.alphabetical)  # It is made once, before the jobs need it.
        groups = [(group, skipped.get(group["__segment"][0])) for group in _by_segment(documents)]
        return build_stream(each(partial(self._coded, wording), groups), documents, lexicon, min_count)

    def _coded(self, wording: Wording, chosen: tuple[pl.DataFrame, NDArray[np.int64] | None]) -> Coded:
        (group, skipped), lexicon = chosen, self.lexicon(wording)
        return coded(read_part(self.segment(group["__segment"][0]), group, skipped, lexicon), lexicon)


def _by_segment(documents: pl.DataFrame) -> list[pl.DataFrame]:
    return documents.select(*LOCATION).with_row_index("row").partition_by("__segment")
