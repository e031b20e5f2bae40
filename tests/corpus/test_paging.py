from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from topics import invent

from wordtide import Study
from wordtide.analysis.changes.scan import scan
from wordtide.corpus import paging
from wordtide.corpus.stream import Edit, Stream
from wordtide.statistics import index
from wordtide.statistics.method import METHOD

WRITTEN = [[0], [], [5, 2], [1, 1, 4]]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.lists(st.integers(0, 3), max_size=6), min_size=1, max_size=8), st.integers(1, 9))
def test_an_edit_in_blocks_is_that_of_each_sentence(sentences, block):
    ids = np.array([word for sentence in sentences for word in sentence], np.int32)
    stream = Stream(
        words=list("abcdef"),
        counts=np.zeros(6, int),
        capitalised=np.zeros(6),
        ids=ids,
        sentence_starts=np.cumsum([0, *map(len, sentences)]),
        document_starts=np.array([0, len(sentences)]),
    )

    def edit(part):
        written = [WRITTEN[word] for word in ids[part]]
        extra = [(place, word) for place, words in enumerate(written) for word in words[:-1]]
        last = [words[-1] if words else -1 for words in written]
        return Edit(np.array(last, np.int32), *np.array(extra, int).reshape(-1, 2).T)

    with patch.multiple(paging, BLOCK=block, BYTES_IN_MEMORY=16):
        edited = stream.edited(edit).recounted()
    expected = [[new for word in sentence for new in WRITTEN[word]] for sentence in sentences]
    assert [part.tolist() for part in np.split(edited.ids, edited.sentence_starts[1:-1])] == expected
    assert edited.counts.tolist() == np.bincount(edited.ids, minlength=6).tolist()


@pytest.mark.parametrize(
    "ask", [lambda study: study.changes(all=True), lambda study: study.timeline("mouse|screen")]
)
def test_a_text_read_from_files_in_blocks_gives_the_same_figures(mice, own_mice, monkeypatch, ask):
    expected = ask(mice).frame
    for cached in own_mice.folder.glob("cache/*/*.parquet"):
        cached.unlink()
    monkeypatch.setattr(paging, "BLOCK", 1024)
    monkeypatch.setattr(paging, "BYTES_IN_MEMORY", 4096)
    monkeypatch.setattr(index, "INDEXED_AT_ONCE", 5000)
    assert_frame_equal(ask(Study(own_mice.folder)).frame, expected, check_exact=True)


def test_words_that_drift_is_not_learnt_from_are_tested_all_the_same():
    text = invent().merged("l_28", "a_0")
    whole = scan(*text.evidence()).table
    table = scan(*text.evidence(method=replace(METHOD, most_peers=100))).table
    assert table.filter("changed")["word"].to_list() == ["l_28"]
    assert_frame_equal(
        *(one.select("word", "score", "count_to").sort("word") for one in (table, whole)), abs_tol=1e-4
    )
