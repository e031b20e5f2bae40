import struct
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from gensim.models.fasttext_inner import compute_ngrams_bytes, ft_hash_bytes
from hypothesis import given
from hypothesis import strategies as st

from wordtide.embed.files import read_vectors, write_vectors
from wordtide.embed.subwords import Ngrams, ngram_buckets
from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError, SettingError, StudyError

WORDS = ["κρίση", "νόμος", "νομός", "ångbåt", "1848", '"quoted"', "no\u00a0break", "nan", "a"]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 12)).astype(np.float32)
UNSEEN = ["κρίσεις", "ångbåtar", "x"]


@pytest.mark.parametrize("name", ["out.vec", "out.txt", "out.bin"])
def test_gensim_and_we_load_what_we_write(tmp_path, name):
    write_vectors(Vectors(["cold war", *WORDS[1:]], MATRIX), tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith(".bin"))
    ours = read_vectors(tmp_path / name)
    assert theirs.index_to_key == ours.words == ["cold_war", *WORDS[1:]]
    assert theirs.vectors.tobytes() == ours.matrix.tobytes() == MATRIX.tobytes()


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_we_read_what_gensim_writes_whatever_the_name(tmp_path, options):
    theirs = KeyedVectors(12)
    theirs.add_vectors(WORDS, MATRIX)
    theirs.save_word2vec_format(str(tmp_path / "model"), **options)
    ours = read_vectors(tmp_path / "model")
    assert ours.words == WORDS
    np.testing.assert_array_equal(ours.matrix, MATRIX)


@pytest.mark.parametrize("maxn", [0, 5])
def test_we_read_what_fasttext_writes(tmp_path, maxn):
    import fasttext

    (tmp_path / "text").write_text((" ".join(WORDS) + "\n") * 50, encoding="utf-8")
    # With fewer than ten threads fastText leaves part of its matrix without start values.
    theirs = fasttext.train_unsupervised(
        str(tmp_path / "text"),
        dim=12,
        minn=min(1, maxn),
        maxn=maxn,
        bucket=997,
        thread=11,
        epoch=1,
        verbose=0,
    )
    theirs.save_model(str(tmp_path / "model.bin"))
    ours = read_vectors(tmp_path / "model.bin")
    assert ours.words == theirs.words
    for word in theirs.words + (UNSEEN if maxn else []):
        rows = theirs.get_input_matrix()[theirs.get_subwords(word)[1]]
        np.testing.assert_allclose(ours.vector(word), rows.mean(axis=0), atol=1e-6)
    for length in (40, 120, 400):
        (tmp_path / "cut.bin").write_bytes((tmp_path / "model.bin").read_bytes()[:length])
        with pytest.raises(InputError, match="complete"):
            read_vectors(tmp_path / "cut.bin")


def test_we_read_gensims_fasttext_files(tmp_path):
    theirs = FastText([WORDS] * 20, vector_size=12, bucket=997, workers=1)
    save_facebook_model(theirs, str(tmp_path / "model.bin"))
    ours = read_vectors(tmp_path / "model.bin")
    for word in WORDS + UNSEEN:
        np.testing.assert_allclose(ours.vector(word), theirs.wv[word], atol=1e-6)


@given(
    st.lists(st.text("aåκρί€𐌰<", min_size=1, max_size=9), max_size=4), st.integers(1, 4), st.integers(0, 3)
)
def test_ngrams_are_those_of_gensim(words, minn, more):
    owners, buckets = ngram_buckets(words, minn, minn + more)
    for number, word in enumerate(words):
        expected = [ft_hash_bytes(gram) % 2_000_000 for gram in compute_ngrams_bytes(word, minn, minn + more)]
        assert sorted(buckets[owners == number]) == sorted(expected)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"1 2\n" + "κρίση".encode()[:-1] + b" " + np.array([1, 2], "<f4").tobytes() + b"\n", "κρίσ\ufffd"),
        (b"1 2\n" + "κρίση".encode()[:-1] + b" 1 2 \n", "κρίσ\ufffd"),
        (b"\xef\xbb\xbf1 2\r\nword 1.0 2e0\r\n\r\n", "word"),
        (b"at the@end 1 2", "at the@end"),
    ],
)
def test_untidy_files(tmp_path, content, word):
    (tmp_path / "model").write_bytes(content)
    vectors = read_vectors(tmp_path / "model")
    assert (vectors.words, vectors.matrix.tolist()) == ([word], [[1, 2]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Call me by my name.\n", "first line"),
        (b"3 2\na 1 2\n", "promises 3 words but holds 1"),
        (b"999999999999 300\na \x00\x01", "999,999,999,999 words"),
        (b"2 2\na 1 2\nb 1\n", "line 3"),
        (b"1 2\na 1 2 3\n", "3 numbers"),
        (b"1 2\na 1 nan\n", "NaN"),
        (b"0 5\n", "no vectors"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, content, cause):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "model")


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(SettingError, match=r"\.vec"):
        write_vectors(Vectors(WORDS, MATRIX), tmp_path / "out.csv")


def test_saved_vectors_come_back_and_damage_is_named(tmp_path):
    used = np.unique(ngram_buckets(["κρίσεις"], 3, 3, 1000)[1])
    vectors = Vectors(WORDS, MATRIX, Ngrams(3, 3, 1000, used, MATRIX[: len(used)]))
    vectors.save(tmp_path / "one")
    loaded = Vectors.load(tmp_path / "one")
    loaded.save(tmp_path / "two")
    assert all(f.read_bytes() == (tmp_path / "two" / f.name).read_bytes() for f in tmp_path.glob("one/*"))
    np.testing.assert_array_equal(loaded.vector("νομός"), MATRIX[2])
    np.testing.assert_allclose(loaded.vector("κρίσεις"), MATRIX[: len(used)].mean(axis=0), atol=1e-6)
    (tmp_path / "two" / "matrix.npy").write_bytes(b"")
    with pytest.raises(StudyError, match="damaged"):
        Vectors.load(tmp_path / "two")


def test_unit_rows_leave_zero_alone():
    vectors = Vectors(["a", "b"], np.array([[3, 4], [0, 0]], np.float32))
    np.testing.assert_allclose(vectors.unit, [[0.6, 0.8], [0, 0]])
    assert vectors.vector("c") is None


def test_look_ups_import_neither_numba_nor_scipy():
    code = "import sys, wordtide.embed.files; assert not {'numba', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@given(st.integers(0, 19), st.sampled_from([-(2**31), -1, 0, 2**24, 2**31 - 1]))
def test_any_size_in_a_fasttext_header_is_read_or_refused(tmp_path_factory, field, size):
    header = [793712314, 12, 2, *[1] * 7, 3, 2, 3, 100, 1e-4, 1, 1, 0, 9, -1]
    header[field] = size
    body = b"ship\0" + struct.pack("<qb?2q8f", 9, 0, False, 4, 2, *range(8))
    (path := tmp_path_factory.mktemp("sizes") / "v.bin").write_bytes(struct.pack("<14id3i2q", *header) + body)
    with suppress(InputError):
        assert read_vectors(path).matrix.shape == (1, 2)


@pytest.mark.parametrize("header", [b"1 " + b"9" * 30, b"9" * 30 + b" 2", b"1 4000000000"])
def test_absurd_sizes_are_named(tmp_path, header):
    (tmp_path / "v.vec").write_bytes(header + b"\nship 0.5 1\n")
    with pytest.raises(InputError, match=r"it promises [\d,]{13}"):
        read_vectors(tmp_path / "v.vec")
