"""A made-up language whose meanings are known: each word and each sentence belongs to one topic."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wordtide.analysis.changes.series import Series
from wordtide.corpus.stream import Stream
from wordtide.embed.vectors import Vectors
from wordtide.evaluate.planting import plant
from wordtide.languages import language_for
from wordtide.statistics.index import Index
from wordtide.statistics.sampling import EVERY_USE

TOPICS, TOPIC_WORDS, SENTENCE = 12, 30, 8
ENGLISH = language_for("en")


@dataclass(frozen=True)
class Invented:
    stream: Stream
    documents: pl.DataFrame
    periods: np.ndarray
    vectors: Vectors

    def evidence(self, **options):
        labels = [f"p{period}" for period in range(self.periods.max() + 1)]
        text = {"stream": self.stream, "documents": self.documents, "periods": self.periods}
        return Series(**text, labels=labels, language=ENGLISH, **options), self.vectors

    def merged(self, receiver, donor, where=None, onset=1):
        """The donor is written as the receiver from `onset` on, or in the documents marked `where`."""
        pair = np.array([[self.stream.words.index(receiver), self.stream.words.index(donor)]])
        return replace(
            self, stream=plant(self.stream, pair, self.periods if where is None else where, onset).stream
        )

    def rewritten(self, rewrite, period=1):
        """`rewrite` alters a period's ids in place, as an array of documents by sentences by words."""
        ids = self.stream.ids.reshape(len(self.periods), -1, SENTENCE).copy()
        rewrite(ids[slice(*np.searchsorted(self.periods, [period, period + 1]))])
        counts = np.bincount(ids.ravel(), minlength=len(self.stream.words))
        return replace(self, stream=replace(self.stream, ids=ids.ravel(), counts=counts))


def invent(sizes=(20, 20), sentences=300, books_each=1, seed=0, drift=0.0):
    """`sizes` gives the authors of each period. Each has favourite words; `drift` gives periods some too."""
    rng = np.random.default_rng(seed)
    words = [f"{chr(97 + topic)}_{word}" for topic in range(TOPICS) for word in range(TOPIC_WORDS)]
    periods = np.repeat(np.arange(len(sizes)), np.array(sizes) * books_each)
    fashion = rng.normal(0, drift, (len(sizes), TOPICS, TOPIC_WORDS))
    taste = np.repeat(rng.normal(0, 0.5, (sum(sizes), TOPICS, TOPIC_WORDS)), books_each, 0) + fashion[periods]
    topics = rng.integers(TOPICS, size=(len(periods), sentences))
    bounds = (np.exp(taste) / np.exp(taste).sum(2, keepdims=True)).cumsum(2)[
        np.arange(len(periods))[:, None], topics
    ]
    chosen = (rng.random((*topics.shape, SENTENCE, 1)) > bounds[:, :, None, :-1]).sum(3)
    ids = (topics[..., None] * TOPIC_WORDS + chosen).ravel().astype(np.int32)
    stream = Stream(
        words=words,
        counts=np.bincount(ids, minlength=len(words)),
        capitalised=np.zeros(len(words), np.float32),
        ids=ids,
        sentence_starts=np.arange(0, len(ids) + 1, SENTENCE),
        document_starts=np.arange(len(periods) + 1) * sentences,
    )
    rows = np.arange(len(periods))
    documents = pl.DataFrame(
        {
            "id": rows.astype(str),
            "author": [f"author {row // books_each}" for row in rows],
            "year": 1900 + periods,
        }
    ).with_columns(tokens=sentences * SENTENCE)
    matrix = np.repeat(rng.normal(size=(TOPICS, 24)), TOPIC_WORDS, 0) + rng.normal(0, 0.6, (len(words), 24))
    return Invented(stream, documents, periods, Vectors(words, matrix.astype(np.float32)))


def every_use(series):
    index = Index.of(series, series.units())
    return index.listed(index.words).runs(EVERY_USE).read(series)
