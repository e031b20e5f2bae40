"""The fast ways through a text's strings agree with the plain ones."""

import re
import unicodedata
import zlib
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wordtide import Study
from wordtide.corpus import counting, vocabulary, word_counts
from wordtide.corpus.columns import sorted_rows
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.ingest.kernels import checksums
from wordtide.corpus.ingest.segmenting import write_segment
from wordtide.corpus.segment import Segment
from wordtide.corpus.strings import number_strings
from wordtide.corpus.tokenise import forms_of, plain, starts_of, words_of
from wordtide.languages import language_for
from wordtide.settings import Wording

QUICK = settings(max_examples=60, deadline=None, derandomize=True)
PIECES = st.lists(st.sampled_from(["a", "b", "\0", "å", "12345678", "1234567812345678", " ", "\t"])).map(
    "".join
)


@QUICK
@given(st.lists(PIECES, min_size=1))
@example([" ".join(f"{'x' * (n % 20)}{n % 7000}" for n in range(20_000))])
def test_strings_are_numbered_as_they_first_occur(texts):
    lines = [f"{text}\n".encode() for text in texts]
    strings, numbers, starts = number_strings(b"".join(lines), np.cumsum([*map(len, lines)]))
    expected = " ".join(texts).split()
    assert strings.to_list() == list(dict.fromkeys(expected))
    assert strings[numbers].to_list() == expected
    assert np.diff(starts).tolist() == [len(text.split()) for text in texts]


@QUICK
@given(st.lists(PIECES))
def test_lines_are_sorted_and_summed_by_their_bytes(texts):
    lines, encoded = pl.Series(texts, dtype=pl.String), [text.encode() for text in texts]
    assert [encoded[row] for row in sorted_rows(lines)] == sorted(encoded)
    data = np.frombuffer(b"\n".join(encoded), np.uint8)
    assert checksums(data, starts_of(lines.str.len_bytes() + 1)).tolist() == [*map(zlib.crc32, encoded)]


def test_every_letter_loses_its_accents_as_unicode_decomposes_it():
    words = [f"a{chr(point)}{end}" for point in [*range(0x530), *range(0x1E00, 0x2000)] for end in ("", "é")]
    bare = (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower())) for word in words)
    expected = [unicodedata.normalize("NFC", word.replace("ς", "σ")) for word in bare]
    assert pl.select(plain(pl.lit(pl.Series(words)))).to_series().to_list() == expected


@pytest.mark.parametrize("code", ["en", "el", "fa", "fr", "he", "it", "ru", "sv", "tr"])
def test_a_segment_has_the_words_that_a_query_would(tmp_path, code):
    language = language_for(code)
    text = (
        "straße ÿes l'eau aujourd'hui perche' perché Işık U.S.A. 3,5 (see www.a.org/b) #tag a@b.se œuvre ſo "
        'ὁ λόγος ΚΡΙΣΗ ό,τι κρίσής ἀπ᾽ αὐτῷ μ᾿ ἐδῶ προϊόν ёлка мoре می روم צה"ל בית-ספר a\u00a0b 😀 x\u00ady'
    )
    write_segment(folder := tmp_path / "a/b/c", [text], None, language, tokenised=False, as_is=False)
    segment, forms = Segment(folder), forms_of(pl.Series([text]), language).explode().to_frame("form")
    expected = forms.with_columns(word=words_of(pl.col("form"), language))
    assert segment.forms[segment.tokens].select("form", "word").rows() == expected.rows()


@pytest.mark.parametrize("most", [10**6, 700])
def test_the_vocabulary_counts_the_documents_in_use(tmp_path, monkeypatch, most):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n % 3000}" for n in rng.zipf(1.1, 900)) for _ in range(12)]
    study = Study(tmp_path / "study")
    for some in (range(6), range(6, 12)):
        study.add([{"id": str(n), "text": texts[n], "year": 1900} for n in some], as_is=True)
    study.overrule(set_aside=["0", "4", "11"])
    monkeypatch.setattr(word_counts, "BLOCKS_AT_ONCE", 2)
    monkeypatch.setattr(counting, "MOST_WORDS", most)
    counts = Counter(word for n in {*range(12)} - {0, 4, 11} for word in texts[n].split())
    expected = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most]
    assert Corpus(tmp_path / "study")._count_words().rows() == expected


def test_a_stored_vocabulary_gives_a_word_without_being_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(vocabulary, "_ROWS_IN_A_GROUP", 7)
    text = " ".join(f"w{n}" for n in range(100)) + " été été été Ete zéro"
    Study(tmp_path / "study").add([(text, 1900)], as_is=True)
    lexicon = Corpus(tmp_path / "study").lexicon(Wording())
    found = lexicon.entries(["ete", "w57", "absent"])
    assert found.select("word", "count").rows() == [("été", 3), ("Ete", 1), ("w57", 1)]
    assert lexicon.has("zéro")
    assert not lexicon.has("zero")
    assert not lexicon.cache.given(Wording()).holds("vocabulary", ())
