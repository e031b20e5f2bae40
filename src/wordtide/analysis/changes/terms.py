"""Concepts and phrases in the tested text, where each is written as one word for as long as it is measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.series import Series
from wordtide.corpus.paging import gathered
from wordtide.corpus.segment import spans
from wordtide.corpus.stream import Edit, within
from wordtide.corpus.texts import Texts
from wordtide.statistics.arrays import Integers
from wordtide.statistics.index import Index
from wordtide.statistics.measures import ample_quota
from wordtide.statistics.repeats import repeated
from wordtide.statistics.sampling import Quota
from wordtide.statistics.units import Units
from wordtide.statistics.uses import Runs
from wordtide.statistics.windows import capitals_at


@dataclass(frozen=True, eq=False)
class Compound:
    """A concept or a phrase."""

    label: str
    uses: pl.DataFrame
    """From the postings: each use's document `id`, `sentence`, `position` and `member`."""

    @classmethod
    def of(cls, texts: Texts, label: str) -> "Compound":
        uses = texts.uses([label])
        return cls(label, uses.with_columns(id=texts.documents["id"][uses["row"]]))

    def __str__(self) -> str:
        return self.label


Followed = str | Compound


def followed(texts: Texts, labels: Sequence[str]) -> list[Followed]:
    return [Compound.of(texts, label) if texts.is_compound(label) else label for label in labels]


@dataclass(frozen=True)
class Reading:
    """A text in which each of the `labels` is a word. Those that it lacks are left out."""

    series: Series
    labels: list[str]
    ids: Integers

    @classmethod
    def of(cls, series: Series, terms: Sequence[Followed]) -> "Reading":
        for term in terms:
            if isinstance(term, Compound):
                series = _as_one_word(series, term)
        wanted = {str(term) for term in terms}
        ids = {word: number for number, word in enumerate(series.stream.words) if word in wanted}
        return cls(series, list(ids), np.array(list(ids.values()), np.int64))

    @property
    def kinds(self) -> pl.Series:
        return word_kinds(self.series.stream, self.series.language)[0].gather(self.ids)

    def runs(self, units: Units, quota: Quota | None = None) -> Runs:
        """The uses, with one copy of each repeated context. Words are numbered as in `labels`."""
        method, index = self.series.method, Index.of(self.series, units, self.ids)
        runs = index.listed(index.words).runs(quota or ample_quota(method.most_followed))
        runs = runs.read(self.series)
        return runs.without(repeated(runs, method))


def readings(series: Series, terms: Sequence[Followed]) -> Iterator[Reading]:
    """The plain words together, and each compound alone, so that no result depends on what else was asked."""
    if words := [term for term in terms if isinstance(term, str)]:
        yield Reading.of(series, words)
    for term in terms:
        if isinstance(term, Compound):
            yield Reading.of(series, [term])


def _as_one_word(series: Series, compound: Compound) -> Series:
    """Each use becomes one token of a new word that has no vector, so a phrase's words are not its own context."""
    stream, new = series.stream, len(series.stream.words)
    heads, tails, unlisted = _places(series, compound)
    share = capitals_at(series, heads)[:, series.method.phrase_reach].mean() if len(heads) else 0

    def edit(block: slice) -> Edit:
        ids = stream.ids[block].copy()
        ids[within(block, heads)], ids[within(block, tails)] = new, -1
        return Edit(ids, within(block, unlisted), new)

    # With the counts as they were, every other word keeps its weight as a context.
    stream = replace(
        stream.edited(edit),
        words=[*stream.words, compound.label],
        counts=np.append(stream.counts, 0),
        capitalised=np.append(stream.capitalised, np.float32(share)),
    )
    return replace(series, stream=stream)


def _places(series: Series, compound: Compound) -> tuple[Integers, Integers, Integers]:
    """The first tokens of the uses, their further tokens, and about where those stood whose words the stream drops.

    The stream lacks rare words and stop words, so the postings give the sentence, and the rest is looked for there.
    """
    stream = series.stream
    documents = series.documents.select("id", opening=stream.document_starts[:-1])
    uses = compound.uses.join(documents, on="id").with_columns(pl.col("sentence") + pl.col("opening"))
    numbers = {word: number for number, word in enumerate(stream.words)}
    heads, tails, unlisted = ([np.zeros(0, np.int64)] for _ in range(3))
    for (member,), own in uses.group_by("member"):
        pattern = [numbers[word] for word in str(member).split(" ") if word in numbers]
        sentences = own["sentence"].to_numpy() if not pattern else np.unique(own["sentence"])
        starts, ends = stream.sentence_starts[sentences], stream.sentence_starts[sentences + 1]
        if not pattern:
            unlisted.append(np.minimum(starts + own["position"].to_numpy(), ends - 1)[ends > starts])
            continue
        found = spans(starts, np.maximum(ends - len(pattern) + 1, starts))
        for offset, word in enumerate(pattern):
            found = found[gathered(stream.ids, found + offset) == word]
        heads.append(found)
        tails += [found + offset for offset in range(1, len(pattern))]
    further = np.unique(np.concatenate(tails))
    return np.setdiff1d(np.concatenate(heads), further), further, np.sort(np.concatenate(unlisted))
