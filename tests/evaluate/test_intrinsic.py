import numpy as np
import pytest
from gensim.models import KeyedVectors

from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError
from wordtide.evaluate.intrinsic import analogies, similarity

RANDOM = np.random.default_rng(0)
WORDS = [f"ö{number}" for number in range(12)]
VECTORS = Vectors(WORDS, RANDOM.normal(size=(12, 5)).astype(np.float32))
PAIRS = [(*RANDOM.choice([*WORDS, "absent"], 2, replace=False), RANDOM.integers(10)) for _ in range(60)]
QUESTIONS = [RANDOM.choice([*WORDS, "absent"], 4, replace=False) for _ in range(900)]


@pytest.fixture
def peer():
    theirs = KeyedVectors(5)
    theirs.add_vectors(WORDS, VECTORS.matrix)
    return theirs


def write(path, header, layout, rows):
    path.write_text(header + "".join(layout.format(*row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("header", "layout"),
    [
        ("", "{} {} {}"),
        ("\ufeffWord 1;Word 2;Score\n", "{};{};{}\r"),
        (",word1,word2,similarity\n", "7,{},{},{}"),
        ("word_1\tword_2\ta1\tlabel\n", "{}\t{}\t3\t{}"),
    ],
)
def test_similarity_agrees_with_gensim(tmp_path, peer, header, layout):
    _, spearman, missing = peer.evaluate_word_pairs(write(tmp_path / "plain", "", "{}\t{}\t{}", PAIRS))
    capitals = [(first.upper(), second, score) for first, second, score in PAIRS]
    row = similarity(VECTORS, write(tmp_path / "set.txt", header, layout, capitals))
    assert row["dataset"] == "set"
    assert (row["score"], row["coverage"]) == pytest.approx((spearman.statistic, 1 - missing / 100))


@pytest.mark.parametrize(
    ("header", "layout"),
    [(": topic\n", "{} {} {} {}"), ("a\tb\tc\tlabel\tcategory\n", "{}\t{}\t{}\t{}\tcapitals")],
)
def test_analogies_agree_with_gensim(tmp_path, peer, header, layout):
    accuracy, _ = peer.evaluate_word_analogies(write(tmp_path / "plain", ": all\n", "{} {} {} {}", QUESTIONS))
    row = analogies(VECTORS, write(tmp_path / "set.txt", header, layout, QUESTIONS))
    assert row["score"] == pytest.approx(accuracy)
    assert (row["used"], row["total"]) == (sum("absent" not in words for words in QUESTIONS), 900)


@pytest.mark.parametrize(("score", "line"), [(similarity, "a b 1"), (analogies, "a b c d")])
def test_unknown_words_give_no_score_and_bad_lines_are_named(tmp_path, score, line):
    row = score(VECTORS, write(tmp_path / "set", "", line, [()]))
    assert (row["score"], row["coverage"]) == (None, 0)
    with pytest.raises(InputError, match="Line 2"):
        score(VECTORS, write(tmp_path / "set", line + "\n", "a b", [()]))


def test_the_published_sets_are_read_whole(real_corpus):
    folder = real_corpus("benchmarks") / "intrinsic"
    assert similarity(VECTORS, folder / "en/ws/simlex999.csv")["total"] == 999
    assert similarity(VECTORS, next(folder.glob("sv/*/*similarity_test.tsv")))["total"] == 1229
    assert analogies(VECTORS, folder / "en/analogy/google.txt")["total"] == 19_544
    assert analogies(VECTORS, folder / "sv/sweanalogy/sweanalogy_test.tsv")["total"] == 18_593


def test_a_lone_line_without_a_score_is_named_and_not_taken_for_a_heading(tmp_path):
    (tmp_path / "pairs.txt").write_text("king queen\n")
    with pytest.raises(InputError, match=r"Line 1 .* two words and a score"):
        similarity(VECTORS, tmp_path / "pairs.txt")
