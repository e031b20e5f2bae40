import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.clean import repeats
from wordtide.clean.duplicates import SIZE, find_duplicates, signature
from wordtide.clean.repeats import SentenceBatch, find_repeats


def words(count, seed):
    return np.random.default_rng(seed).integers(0, 5_000, count, dtype=np.uint64)


def edited(text, share, seed=0):
    return np.where(np.random.default_rng(seed).random(len(text)) < share, text + np.uint64(5_000), text)


def originals(texts):
    signatures = np.array([signature(text) for text in texts], np.uint32).reshape(-1, SIZE)
    return find_duplicates(signatures, np.array([len(text) for text in texts])).tolist()


def test_signatures_stay_those_that_studies_hold():
    assert signature(np.arange(300, dtype=np.uint64))[[0, 30, 63]].tolist() == [
        1334076651,
        1238198269,
        2221408439,
    ]
    assert set(signature(np.arange(300, dtype=np.uint64) % 7).tolist()) == {1321367990}


def test_copies_point_to_the_earliest():
    book = words(5_000, 0)
    texts = [book, words(5_000, 1), edited(book, 0.01), book, np.r_[words(200, 2), book]]
    assert originals(texts) == [-1, -1, 0, 0, 0]


def test_a_collection_does_not_duplicate_its_parts():
    story = words(2_000, 0)
    assert originals([story, np.r_[story, words(1_000, 1)]]) == [-1, -1]


def test_short_texts_are_never_duplicates():
    assert originals([words(20, 0), words(20, 0), words(0, 0), words(0, 0)]) == [-1] * 4
    assert originals([]) == []


def test_texts_made_of_the_same_formulas_are_distinct_unless_identical():
    formulas = words(80, 0).reshape(10, 8)
    texts = [formulas[np.random.default_rng(seed).integers(0, 10, 500)].ravel() for seed in (1, 2, 3, 1)]
    assert originals(texts) == [-1, -1, -1, 0]


def test_revisions_do_not_drift_into_duplicates():
    stream = words(3_000, 0)
    found = originals([stream[start : start + 1_000] for start in range(0, 2_000, 100)])
    assert all(found[kept] == -1 and row - kept <= 3 for row, kept in enumerate(found) if kept >= 0)
    assert 0 < found.count(-1) < len(found)


@given(st.integers(0, 1_000), st.floats(0, 0.2))
def test_signatures_estimate_the_shared_runs(seed, share):
    first = words(2_000, seed)
    second = edited(first, share, seed + 1)
    a, b = (
        {tuple(text[i : i + 5]) for i in range(len(text) - 4)} for text in (first.tolist(), second.tolist())
    )
    assert np.mean(signature(first) == signature(second)) == pytest.approx(len(a & b) / len(a | b), abs=0.22)


def marked(documents, per_batch=2):
    """The sentences that are taken for copies. A sentence is a number, and seven tokens long unless negative."""

    def batches():
        for start in range(0, len(documents), per_batch):
            some = documents[start : start + per_batch]
            numbers = np.array([n for document in some for n in document], np.int64)
            hashes = numbers.astype(np.uint64) * np.uint64(2**61 - 1)
            yield SentenceBatch(hashes, np.where(numbers < 0, 12, 7), np.cumsum([0, *map(len, some)]))

    mask = [flag for batch in find_repeats(batches) for flag in batch.is_copied]
    return [n for n, flag in zip((n for d in documents for n in d), mask, strict=True) if flag]


def own(book):
    return list(range(1_000 * (book + 1), 1_000 * (book + 1) + 20))


@pytest.mark.parametrize("keys_in_memory", [10, 10**6])
def test_passages_and_long_sentences_are_copies(monkeypatch, keys_in_memory):
    monkeypatch.setattr(repeats, "KEYS_IN_MEMORY", keys_in_memory)
    notice = [1, 2, 3, 4]
    assert marked([notice + own(0), [], own(1) + notice, own(2)]) == notice * 2
    assert marked([[*own(0), -1], [-2, *own(1)], [-1, *own(2)]]) == [-1, -1]


@pytest.mark.parametrize(
    "documents",
    [
        [],
        [[1, 2, *own(book), 3] for book in range(9)],
        [[*np.random.default_rng(book).integers(0, 12, 9), *own(book)] for book in range(60)],
    ],
    ids=["nothing", "greetings", "short formulas in any order"],
)
def test_short_formulas_are_no_copies(documents):
    assert marked(documents) == []
