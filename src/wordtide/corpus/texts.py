"""The texts that a plan takes in, under its wording: the one way to their words and to each word's uses."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import polars as pl

from wordtide.cache import Format
from wordtide.corpus import concordance
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries import MOST_MATCHES, resolve
from wordtide.corpus.stream import Stream
from wordtide.errors import StudyError, WordNotFound
from wordtide.facts import Note, written
from wordtide.files import atomic, digest
from wordtide.settings import Plan

STORED_FROM_TOKENS = 5_000_000
_PERIOD = re.compile(r"\d{4}(s|-|-\d{4})")


def documents_key(documents: pl.DataFrame) -> str:
    """The same for any selection of the same documents."""
    return digest(documents["id"].str.join("\n").item().encode())


class Texts:
    def __init__(self, corpus: Corpus, plan: Plan) -> None:
        self.corpus, self.plan = corpus, plan
        self.lexicon = corpus.lexicon(plan.wording)
        self.cache = corpus.cache.given(plan.within, plan.wording, plan.training.min_count)

    @cached_property
    def documents(self) -> pl.DataFrame:
        """The documents in use, within the plan's selection."""
        if self.corpus.used.is_empty() and not self.corpus.manifest.outside:
            raise StudyError(
                "Every document is set aside, so there is no text. `wordtide documents` says why."
            )
        return self.corpus.select(self.plan.within)

    def words(
        self, queries: Iterable[str], also: Callable[[str], bool] = lambda _: False
    ) -> tuple[list[str], list[Note]]:
        """The words that the queries mean, and notes. It is an error only if none of them is found.

        `also` accepts words that the text lacks, such as those that only a model knows.
        """
        words, notes = [], list[Note]()
        for query in queries:
            try:
                found = resolve(self.corpus, self.plan.wording, str(query))
            except WordNotFound as error:
                found = [word for word in (query, query.lower()) if also(word)][:1]
                notes += [] if found else [str(error)]
            if query not in found and not any(map(also, found)) and also(query):
                found = [query]
            if _PERIOD.fullmatch(query):
                notes.append(f'"{query}" is taken for a word. A period is named with --period.')
            if len(found) > MOST_MATCHES:
                notes.append(
                    f'"{query}" matches {len(found):,} words; these are the {MOST_MATCHES} commonest.'
                )
            words += found[:MOST_MATCHES]
        if not words:
            raise WordNotFound(" ".join(written(notes)) or "No word was given. Name at least one.")
        return list(dict.fromkeys(words)), notes

    def uses(self, words: list[str]) -> pl.DataFrame:
        """word, row (in `documents`), sentence and position, for each use of the words."""
        find = partial(concordance.uses, self.corpus, self.plan.wording, words, self.documents)
        return self.cache.remember("uses of words", words, find, most=8)

    def stream(self, documents: pl.DataFrame, *, stored: bool = False) -> Stream:
        """The documents as word ids. The last stream stays in memory and, if long and `stored`, on disk."""
        key = documents_key(documents)
        read = partial(self.corpus.stream, documents, self.plan.wording, self.plan.training.min_count)
        if stored and documents["tokens"].sum() >= STORED_FROM_TOKENS:
            read = partial(self.cache.stored, "tested", key, read, _STREAM)
        return self.cache.remember("stream", (key, stored), read, most=1)


def _read_stream(path: Path) -> Stream:
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file))
    except BadZipFile as error:
        raise ValueError(f"{path} is damaged") from error
    return Stream(words=json.loads(arrays.pop("words").tobytes()), **arrays)


def _write_stream(stream: Stream, path: Path) -> None:
    words = np.frombuffer(json.dumps(stream.words, ensure_ascii=False).encode(), np.uint8)
    for earlier in path.parent.glob("tested-*.npz"):
        earlier.unlink()
    with atomic(path) as temporary:
        np.savez(temporary, allow_pickle=False, **vars(stream) | {"words": words})


_STREAM = Format(".npz", _read_stream, _write_stream)
