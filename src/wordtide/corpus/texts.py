"""The texts that a plan takes in, under its wording: the one way to their words and to each word's uses."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import polars as pl

from wordtide.corpus import concordance
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries import EITHER, Asked, Query, Term, resolve
from wordtide.corpus.stream import Stream
from wordtide.corpus.stream_file import STREAM
from wordtide.errors import StudyError, WordNotFound
from wordtide.facts import Caution, Note, written
from wordtide.files import digest
from wordtide.jobs.sharing import Mapper
from wordtide.settings import Plan

STORED_FROM_TOKENS = 5_000_000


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

    def resolve(self, query: Asked) -> Query:
        if isinstance(query, Term):
            return Query((query,), ())
        find = partial(resolve, self.corpus, self.plan.wording, query)
        return self.cache.remember("query", query, find, most=1000)

    def term(self, label: str) -> Term:
        """The term that a row of a table stands for."""
        if EITHER not in label:
            return Term.of(label)
        return self.resolve(label).terms[0]

    def is_compound(self, label: str) -> bool:
        """Whether it is a concept or a phrase, and so no word of the vocabulary."""
        if self.term(label).is_concept:
            return True
        return " " in label and not self.lexicon.has(label)

    def is_dropped(self, label: str) -> bool:
        """Whether it holds only stop words that the study drops, so that no number of uses gives it a vector."""
        return all(
            word in self.lexicon.stop_words
            for member in self.term(label).members
            for word in member.split(" ")
        )

    def words(
        self, queries: Iterable[Asked], also: Callable[[str], bool] = lambda _: False
    ) -> tuple[list[str], list[Note]]:
        """The labels of the terms that the queries mean, and notes. It is an error only if none is found.

        `also` accepts words that the text lacks, such as those that only a model knows.
        """
        words, notes, suggestions = [], list[Note](), list[str]()
        for query in queries:
            typed = str(query)
            try:
                terms, remarks = self.resolve(query)
                found = [term.label for term in terms]
                notes += remarks
            except WordNotFound as error:
                found = [word for word in (typed, typed.lower()) if also(word)][:1]
                if not found:
                    notes.append(Caution(str(error), word=typed))
                    suggestions += error.suggestions
            if typed not in found and not any(map(also, found)) and also(typed):
                found = [typed]
            words += found
        if not words:
            raise WordNotFound(
                " ".join(written(notes)) or "No word was given. Name at least one.", suggestions
            )
        return list(dict.fromkeys(words)), notes

    def uses(self, words: list[str]) -> pl.DataFrame:
        """Each use of the terms with these labels, in the order of the text.

        The columns are word (the label), row (in `documents`), sentence, position, and member (what was matched).
        """
        return self.cache.remember("uses of words", words, partial(self._uses, words), most=8)

    def _uses(self, words: list[str]) -> pl.DataFrame:
        terms = [*map(self.term, words)]
        members = list(dict.fromkeys(member for term in terms for member in term.members))
        found = concordance.uses(self.corpus, self.plan.wording, members, self.documents)
        found = found.with_columns(member="word")
        if not any(term.is_concept for term in terms):
            return found
        parts = (_of_term(found, term) for term in terms)
        return pl.concat(parts).sort("row", "sentence", "position", maintain_order=True)

    def stream(self, documents: pl.DataFrame, *, stored: bool = False, each: Mapper = map) -> Stream:
        """The documents as word ids. The last stream stays in memory and, if long and `stored`, on disk."""
        key = documents_key(documents)
        read = partial(self.corpus.stream, documents, self.plan.wording, self.plan.training.min_count, each)
        if stored and documents["tokens"].sum() >= STORED_FROM_TOKENS:
            read = partial(self.cache.stored, "tested", key, read, STREAM)
        return self.cache.remember("stream", (key, stored), read, most=1)


def _of_term(found: pl.DataFrame, term: Term) -> pl.DataFrame:
    """The uses of a term's members. One that lies inside another, as war does in cold war, counts once."""
    end = pl.col("position") + pl.col("member").str.count_matches(" ")
    own = found.filter(pl.col("member").is_in(term.members)).sort("row", "sentence", "position", -end)
    reached = end.cum_max().shift(fill_value=-1).over("row", "sentence")
    return own.filter(end > reached).with_columns(word=pl.lit(term.label))
