import heapq
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.stream import Stream
from wordtide.embed.kernel import compiler, loop, pieces
from wordtide.embed.kernel.huffman import huffman_paths
from wordtide.embed.kernel.network import new_network
from wordtide.embed.kernel.simd import LANES
from wordtide.embed.ppmi import cooccurrences
from wordtide.embed.train import train
from wordtide.errors import StudyError
from wordtide.settings import Training

TOPICS, WORDS_EACH = 8, 10
VARIANTS = {
    "skipgram": {},
    "cbow": {"model": "cbow"},
    "tree": {"hierarchical": True, "negatives": 0, "rate": 0.025},
    "tree and negatives": {"hierarchical": True},
    "cbow tree": {"model": "cbow", "hierarchical": True, "negatives": 0},
    "ngrams": {"minn": 3, "maxn": 6},
    "cbow ngrams": {"model": "cbow", "minn": 3, "maxn": 6},
    "wide": {"window": 20, "negatives": 1},
    "ppmi": {"model": "ppmi"},
}
every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def stream_of(sentences, words=None):
    ids = np.concatenate(sentences).astype(np.int32)
    counts = np.bincount(ids)
    return Stream(
        words=words or [f"w{number}" for number in range(len(counts))],
        counts=counts,
        capitalised=np.zeros(len(counts), np.float32),
        ids=ids,
        sentence_starts=np.cumsum([0, *map(len, sentences)]),
        document_starts=np.array([0, len(sentences)]),
    )


def topical_sentences(count, length):
    random = np.random.default_rng(0)
    topics = random.integers(TOPICS, size=(count, 1))
    return list(random.integers(WORDS_EACH, size=(count, length)) * TOPICS + topics)


def share_with_right_neighbour(vectors):
    unit = vectors.unit[: TOPICS * WORDS_EACH]
    nearest = (unit @ unit.T - 2 * np.eye(len(unit))).argmax(axis=1)
    return np.mean(nearest % TOPICS == np.arange(len(unit)) % TOPICS)


def pair_counts(sentences, window, size):
    """What word2vec's random radius gives on average."""
    table = np.zeros((size, size))
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j in range(max(0, i - window), min(len(sentence), i + window + 1)):
                table[word, sentence[j]] += (i != j) * (window + 1 - abs(i - j)) / window
    return table


@pytest.fixture(scope="module")
def topical():
    return stream_of(topical_sentences(3000, 6))


@pytest.fixture(scope="module")
def ragged():
    random = np.random.default_rng(1)
    return [random.integers(9, size=length) for length in [0, 1, 2, 0, 0, 509, 7, 1300, 3, 1, 1, 30, 0]]


@every_variant
def test_planted_topics_are_found(topical, variant):
    done = []
    vectors = train(topical, Training(dim=20, epochs=5, sample=0, **variant), done.append)
    assert vectors.matrix.shape == (TOPICS * WORDS_EACH, 20)
    assert share_with_right_neighbour(vectors) > 0.95
    assert sum(done) == pytest.approx(1)


@every_variant
@pytest.mark.parametrize("sentences", [[[0, 1, 2]] * 900, [[0] * 3000], [[0, 1] * 1500], [[0], [1]]])
def test_tiny_repetitive_text_stays_small(sentences, variant):
    settings = replace(Training(epochs=30, sample=0, **variant), window=20)
    assert np.abs(train(stream_of(sentences), settings).matrix).max() < 100


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_words_of_different_topics_do_not_look_alike(topical, model):
    matrix = train(topical, Training(model=model, dim=20, epochs=1, sample=0)).matrix
    np.testing.assert_allclose(matrix.mean(axis=0), 0, atol=1e-6)
    assert matrix[0] @ matrix[1:TOPICS].sum(axis=0) < 0 < matrix[0] @ matrix[TOPICS]


def test_a_sentence_of_any_length_is_trained_whole():
    filler = np.full(20_000, TOPICS * WORDS_EACH)
    line = np.concatenate([filler, *topical_sentences(600, 30)])
    assert share_with_right_neighbour(train(stream_of([line]), Training(epochs=5, sample=1e-2))) > 0.95


def planned_pairs(stream, settings, seeds):
    """The mean weights and pulls, for each output row and centre word, of the steps that the kernel took."""
    network = new_network(stream.counts, settings, np.random.default_rng(0))
    text, room = pieces.cut_text(stream, 0), loop.empty_room(network)
    kept, plan = room.kept, room.plan
    tables = np.zeros((2, len(network.matrix) - network.first_output, len(stream.words)))
    for piece in range(len(text.first_sentences)):
        for seed in np.random.default_rng(piece).integers(2**64, size=(seeds, 1), dtype=np.uint64):
            loop.train_pieces(text, network, room, np.array([piece]), np.ones(1), seed)
            blocks = -(-min(pieces.PIECE, len(stream.ids) - piece * pieces.PIECE) // 4)
            sizes = np.diff(plan.first_rows[plan.first_steps[: blocks + 1]])
            centres = np.repeat(kept.words[settings.window :][: blocks * 4].reshape(-1, 4), sizes, axis=0)
            outputs = plan.batches.offsets[: len(centres)] // network.matrix.shape[1] - network.first_output
            for table, values in zip(tables, (plan.batches.weights, plan.batches.pulls), strict=True):
                np.add.at(table, (outputs.repeat(4), centres.ravel()), values[: centres.size])
    return tables / seeds


@pytest.mark.parametrize(("window", "seeds"), [(1, 300), (5, 300), (100, 20)])
def test_pairs_and_negatives_are_on_average_those_of_word2vec(ragged, window, seeds):
    stream, pairs = stream_of(ragged), pair_counts(ragged, window, 9)
    weights, pulls = planned_pairs(stream, Training(dim=1, window=window, epochs=1), seeds)
    np.testing.assert_allclose(pulls, pairs, rtol=0.01)
    noise = stream.counts**0.5 / (stream.counts**0.5).sum()
    np.testing.assert_allclose(weights - pulls, 5 * np.outer(noise, pairs.sum(axis=0)), rtol=0.02)


def test_a_pair_trains_each_tree_node_above_its_target(ragged):
    stream = stream_of(ragged)
    depths, paths = huffman_paths(stream.counts)
    above = np.zeros((2, 18, 9))
    above[paths & 1, paths >> 1, np.arange(9).repeat(depths)] = 1
    weights, pulls = planned_pairs(stream, Training(dim=1, epochs=1, hierarchical=True, negatives=0), 100)
    np.testing.assert_allclose(
        [weights - pulls, pulls], above @ pair_counts(ragged, 5, 9), rtol=0.01, atol=1e-3
    )


def test_ppmi_counts_pairs_across_its_own_chunks(ragged, monkeypatch):
    monkeypatch.setattr("wordtide.embed.ppmi._TOKENS_AT_ONCE", 100)
    table = cooccurrences(stream_of(ragged), 5, lambda _: None)
    np.testing.assert_allclose(table.toarray(), pair_counts(ragged, 5, 9))


def test_ppmi_vectors_match_a_dense_svd(topical):
    table = pair_counts(topical_sentences(3000, 6), 5, len(topical.words))
    contexts = table.sum(axis=0) ** 0.75
    ratios = table / table.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    left, values, _ = np.linalg.svd(np.log(np.maximum(ratios, 1)))
    expected = (left * np.sqrt(values))[:, :TOPICS]
    found = train(topical, Training(model="ppmi", dim=TOPICS)).matrix
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-3)


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=60))
def test_huffman_codes_are_prefix_free_and_shortest(counts):
    depths, paths = huffman_paths(np.array(counts))
    codes = sorted("".join(map(str, path[::-1] & 1)) for path in np.split(paths, np.cumsum(depths)[:-1]))
    assert not any(later.startswith(code) for code, later in pairwise(codes))
    heap, cost = sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    assert depths @ counts == cost


def test_an_unseen_word_lands_beside_its_stem():
    stems = ["κρίσ", "πόλεμ", "θάλασσ", "qvinn", "ångbåt", "harvest", "molecul", "zebr"]
    words = [stem + ending for ending in "abcdefghij" for stem in stems]
    stream = stream_of(topical_sentences(3000, 6), words)
    vectors = train(stream, Training(dim=20, epochs=3, sample=0, minn=3, maxn=6))
    for stem in stems:
        assert vectors.words[(vectors.unit @ vectors.vector(stem + "xyz")).argmax()].startswith(stem)
    assert len(vectors.ngrams.matrix) < 2000
    assert vectors.vector("щщщ") is None


def in_another_process(stream, settings, first="", **environment):
    code = f"""
import pickle, sys
{first}
from wordtide.embed.kernel.loop import train_pieces
from wordtide.embed.train import train
matrix = train(*pickle.load(sys.stdin.buffer)).matrix
pickle.dump((matrix, len(train_pieces.stats.cache_misses)), sys.stdout.buffer)
"""
    command, data = [sys.executable, "-c", code], pickle.dumps((stream, settings))
    done = subprocess.run(
        command, input=data, stdout=subprocess.PIPE, env=os.environ | environment, check=True
    )
    return pickle.loads(done.stdout)


def test_same_seed_same_bytes_from_one_cached_kernel(topical):
    train(topical, Training(dim=8, epochs=1))
    settings = Training(dim=33, epochs=2, sample=1e-2, seed=7)
    there, compilations = in_another_process(topical, settings)
    frozen = topical.ids.copy()
    frozen.flags.writeable = False
    assert train(replace(topical, ids=frozen), settings).matrix.tobytes() == there.tobytes()
    assert not np.array_equal(train(topical, replace(settings, seed=8)).matrix, there)
    assert (compilations, len(loop.train_pieces.signatures)) == (0, 1)


def test_a_change_in_an_inlined_function_is_compiled(tmp_path):
    shutil.copy(compiler.__file__, tmp_path)
    (tmp_path / "outer.py").write_text(
        "from compiler import cached\nfrom inner import answer\n"
        "@cached\ndef outer():\n    return answer()\nprint(outer())\n"
    )
    for number in ("1", "2"):
        inner = f"from compiler import inlined\n@inlined\ndef answer():\n    return {number}\n"
        (tmp_path / "inner.py").write_text(inner)
        assert (
            subprocess.check_output([sys.executable, "-B", tmp_path / "outer.py"], text=True).strip()
            == number
        )


def test_a_generic_processor_learns_the_same(topical):
    settings = Training(dim=20, epochs=1, sample=0)
    there, *_ = in_another_process(topical, settings, NUMBA_CPU_NAME="generic")
    np.testing.assert_allclose(there, train(topical, settings).matrix, atol=0.01)


@pytest.mark.parametrize("variant", ["skipgram", "cbow ngrams", "tree and negatives"])
def test_vectors_of_another_width_give_the_same_bytes(topical, variant):
    settings, lanes = Training(dim=100, epochs=1, sample=1e-2, **VARIANTS[variant]), {8: 16, 16: 8}[LANES]
    force = (
        f"from wordtide.embed.kernel import compiler; compiler.vector_lanes = lambda: {lanes}\n"
        f"from wordtide.embed.kernel import simd; assert simd.LANES == {lanes}"
    )
    there, *_ = in_another_process(topical, settings, force)
    assert there.tobytes() == train(topical, settings).matrix.tobytes()


@pytest.mark.parametrize(("features", "lanes"), [("+avx2,+avx512f", 16), ("+avx2,-avx512f", 8), ("", 8)])
def test_the_widest_vectors_are_chosen(features, lanes, monkeypatch):
    monkeypatch.setattr(compiler.config, "CPU_FEATURES", features)
    assert compiler.vector_lanes() == lanes


def test_advance_cancels(topical):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(topical, Training(epochs=10_000), interrupt)


def test_no_words_is_explained():
    with pytest.raises(StudyError, match="--min-count"):
        train(stream_of([[]]), Training(epochs=1))


def test_a_stream_that_does_not_add_up_never_reaches_the_kernel(topical):
    with pytest.raises(ValueError, match="do not fit"):
        train(replace(topical, ids=topical.ids + 1), Training(epochs=1))
