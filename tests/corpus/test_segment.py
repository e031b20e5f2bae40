"""What is written to a segment comes back, however it is cut into pieces and blocks."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.corpus.columns import ColumnReader, ColumnWriter
from wordtide.corpus.ingest import segmenting
from wordtide.corpus.segment import Segment, as_forms, forms_at
from wordtide.languages import language_for

QUICK = settings(max_examples=40, deadline=None, derandomize=True)


def written(folder, texts, lemmas=None, *, as_is=False):
    folder = Path(folder, "segments", "batch", "0")
    tokenised = as_is or lemmas is not None
    facts, _ = segmenting.write_segment(
        folder, texts, lemmas, language_for("en"), tokenised=tokenised, as_is=as_is
    )
    return Segment(folder), facts


def positions_of(segment, words=(), lemmas=()):
    lines = segment.lines_of([word.encode() for word in words], [lemma.encode() for lemma in lemmas])
    return sorted(np.concatenate(segment.postings(list(lines))).tolist()) if lines else []


@pytest.mark.parametrize("bits", [1, 8, 9, 17, 25, 32])
@pytest.mark.parametrize("length", [1, 7, 4096, 9001])
def test_numbers_of_any_width_come_back(tmp_path, bits, length):
    numbers = np.random.default_rng(0).integers(2**bits, size=length).astype(np.uint32)
    writer = ColumnWriter()
    writer.packed("packed", numbers)
    writer.small_numbers("small", numbers)
    writer.save(tmp_path / "file")
    reader = ColumnReader(str(tmp_path / "file"))
    assert np.array_equal(reader.unpacked("packed"), numbers)
    assert np.array_equal(reader.unpacked_at("packed", np.arange(length)[::-1]), numbers[::-1])
    runs = [(length // 3, length), (length, length), (0, length // 2)]
    assert reader.small_numbers("small", runs).tolist() == [n for a, b in runs for n in numbers[a:b]]


@QUICK
@given(
    st.lists(st.text("ab\x01\x00\ufeffé漢.'\" \n\t\r", min_size=1), min_size=1, max_size=4),
    st.integers(1, 40),
)
def test_tokens_as_they_are_agree_with_splitting_in_python(texts, piece):
    with tempfile.TemporaryDirectory() as folder, patch.object(segmenting, "PIECE_BYTES", piece):
        segment, facts = written(folder, texts, as_is=True)
        assert segment.texts(facts["first_sentence"], facts["end_sentence"]) == texts
        assert facts["tokens"].to_list() == [len(text.split()) for text in texts]
        forms = " ".join(texts).split()
        assert segment.forms[segment.tokens]["form"].to_list() == forms
        for word in {*forms, "absent", "a"}:
            assert positions_of(segment, [word]) == [n for n, form in enumerate(forms) if form == word]


def test_every_word_is_found_across_blocks(tmp_path):
    rng = np.random.default_rng(0)
    forms = [f"{'wW'[n % 2]}{number}" for n, number in enumerate(rng.zipf(1.2, 30_000) % 3000)]
    segment, facts = written(tmp_path, [" ".join(forms)])
    assert segment.texts(facts["first_sentence"], facts["end_sentence"]) == [" ".join(forms)]
    words = np.char.lower(forms)
    for word in set(words):
        assert positions_of(segment, [word]) == np.flatnonzero(words == word).tolist()
    places = rng.integers(len(forms), size=500)
    assert forms_at([(segment, places)])["form"].to_list() == [forms[place] for place in places]


def test_a_text_cut_into_pieces_is_stored_as_it_would_be_whole(tmp_path, monkeypatch):
    texts = [
        "A short one.",
        "Dr. Åberg sailed. The ship, e.g. this one, sank!\n\nNobody knew why. " * 30,
        "?",
    ]
    whole, whole_facts = written(tmp_path / "whole", texts)
    monkeypatch.setattr(segmenting, "PIECE_BYTES", 70)
    cut, cut_facts = written(tmp_path / "cut", texts)
    assert cut_facts.equals(whole_facts)
    assert (cut.folder / "columns.bin").read_bytes() == (whole.folder / "columns.bin").read_bytes()


@pytest.mark.parametrize(("text", "tokens"), [("ship sails " * 500, 1000), ("å" * 30_000, None)])
def test_a_sentence_longer_than_a_piece_is_broken_and_kept(tmp_path, monkeypatch, text, tokens):
    monkeypatch.setattr(segmenting, "PIECE_BYTES", 101)
    segment, facts = written(tmp_path, [text])
    assert facts["end_sentence"].item() > 1
    assert segment.texts(facts["first_sentence"], facts["end_sentence"]) == [text]
    assert tokens in (None, facts["tokens"].item())
    assert "".join(segment.forms[segment.tokens]["form"]) == text.replace(" ", "")


def test_lemmas_stay_with_their_tokens_and_can_be_looked_up(tmp_path, monkeypatch):
    monkeypatch.setattr(segmenting, "PIECE_BYTES", 12)
    segment, facts = written(tmp_path, ["Mice ran .\nA mouse saw a saw"], ["mouse run .\na mouse see a _"])
    assert facts["tokens"].item() == 7
    assert positions_of(segment, lemmas=["mouse", "see"]) == [0, 4, 5]
    assert positions_of(segment, words=["saw"]) == [5, 7]
    assert as_forms(segment.lines_at(np.array([0, 2, 7]))).rows() == [
        ("Mice", "mice", "mouse"),
        (".", None, None),
        ("saw", "saw", None),
    ]
