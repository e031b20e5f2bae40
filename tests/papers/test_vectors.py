import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cosine
from scipy.stats import ortho_group, spearmanr

from wordtide import Study
from wordtide.analysis.vectors import second_order
from wordtide.cli import main
from wordtide.embed.files import read_vectors
from wordtide.embed.models import Model
from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError, SettingError

WORDS = [f"λέξη{chr(0x3B1 + n // 17)}{chr(0x3B1 + n % 17)}" for n in range(60)]


def random_model(seed, dim, words=WORDS):
    matrix = np.random.default_rng(seed).normal(size=(len(words), dim)).astype(np.float32)
    return Model("", [Vectors(list(words), matrix)])


@given(st.integers(0, 1000), st.integers(2, 12), st.integers(2, 12))
def test_second_order_measures_match_their_definitions(seed, first_dim, second_dim):
    models = random_model(seed, first_dim), random_model(seed + 1, second_dim, ["other", *WORDS[:4:-1]])
    full, local = second_order.full(*models), second_order.local(*models)
    shared = WORDS[5:]
    assert set(full) == set(local) == set(shared)
    word, others = shared[seed % len(shared)], [w for w in shared if w != shared[seed % len(shared)]]
    first, second = (
        np.array([1 - cosine(m.replicates[0].vector(word), m.replicates[0].vector(w)) for w in others])
        for m in models
    )
    near = list({*np.argsort(-first)[:25], *np.argsort(-second)[:25]})
    assert full[word] == pytest.approx(cosine(first, second), abs=1e-5)
    assert local[word] == pytest.approx(cosine(first[near], second[near]), abs=1e-5)


def test_the_local_measure_is_the_same_in_small_blocks(monkeypatch):
    models = random_model(0, 8), random_model(1, 8)
    whole = second_order.local(*models)
    monkeypatch.setattr(second_order, "_SIMILARITIES_AT_ONCE", 7 * len(WORDS))
    assert second_order.local(*models) == pytest.approx(whole, abs=1e-6)


@pytest.mark.parametrize("measure", ["procrustes", "local", "neighbourhood", "second-order"])
def test_each_measure_ranks_the_moved_word_first(swedish, measure):
    assert swedish.changes("1885", "1900", measure=measure)[0].word == "glad"


def test_the_review_sheet_has_20_neighbours_and_room_for_a_verdict(swedish):
    sheet = swedish.review("1885", "1900", top=3)
    assert sheet["rank"] == [1, 2, 3]
    assert (
        sheet[0].neighbours_to.split(", ") == swedish.neighbours("glad", period="1900", top=20)["neighbour"]
    )
    assert sheet["verdict"] == [None] * 3


def test_exported_periods_need_no_further_turning(swedish, tmp_path):
    from gensim.models import KeyedVectors

    files = swedish.export_aligned(tmp_path / "out")["file"]
    assert files == ["1880.vec", "1881.vec", "1885.vec", "1890.vec", "1900.vec"]
    loaded = [KeyedVectors.load_word2vec_format(tmp_path / "out" / name) for name in files]
    for pair in pairwise(loaded):
        shared = [word for word in pair[0].index_to_key if word in pair[1]]
        first, second = (np.array([v.get_vector(word, norm=True) for word in shared]) for v in pair)
        turned = first @ orthogonal_procrustes(first, second)[0]
        assert np.abs(turned - first).max() < 0.01
    assert (
        1 - cosine(loaded[0]["resa"], loaded[-1]["resa"])
        > 0.9
        > 1 - cosine(loaded[0]["glad"], loaded[-1]["glad"])
    )


def test_a_reference_model_stands_beside_the_studys_own(own_swedish, vector_file, capsys):
    path = vector_file("web.bin", ["resa", "resan", "Resa1", "ost"], [[1, 0], [1, 0.1], [1, 0.2], [0, 1]])
    periods = own_swedish.stability("resa", seeds=False)["period"]
    main(["import-vectors", str(own_swedish.folder), str(path)])
    path.unlink()
    rows = own_swedish.neighbours("resa", period=["all", "web"], top=2)
    assert rows["period"] == ["all", "all", "web", "web"]
    assert rows["neighbour"][2:] == ["resan", "Resa1"]
    assert own_swedish.stability("resa", seeds=False)["period"] == periods


@pytest.fixture(params=["with texts", "without texts"])
def host(request, tmp_path):
    return (
        request.getfixturevalue("own_swedish") if request.param == "with texts" else Study(tmp_path / "new")
    )


def test_outside_vectors_can_be_the_periods(host, vector_file):
    early = random_model(0, 10).replicates[0].matrix
    late = early @ ortho_group.rvs(10, random_state=0)
    late[7] = late[8]
    files = vector_file("1990s.vec", WORDS, late), vector_file("1900s.bin", WORDS, early)
    host.import_vectors(*files, as_periods=True)
    for measure in ("procrustes", "local", "second-order"):
        assert host.changes(measure=measure)[0].word == WORDS[7]
    assert host.neighbours(WORDS[7], top=1)[1].neighbour == WORDS[8]
    rows = host.stability(WORDS[7])
    assert rows["period"] == ["1900s", "1990s"]
    assert rows[1].jaccard < 0.5
    assert len(host.stability(all=True, summary=True)) == len(WORDS)
    assert host.neighbour_table(WORDS[7], top=1)[1].neighbours == WORDS[8]
    assert host.review(top=1)[0].word == WORDS[7]

    late[7], late[9] = (early @ ortho_group.rvs(10, random_state=0))[7], late[8]
    host.import_vectors(vector_file("1990s.vec", WORDS, late), as_periods=True)
    assert host.changes(measure="procrustes")[0].word == WORDS[9]


@pytest.mark.parametrize("names", [["all"], ["1880"], ["party=A"], ["a", "b"]])
def test_names_that_would_hide_a_selection_are_refused(own_swedish, vector_file, names):
    with pytest.raises(SettingError):
        own_swedish.import_vectors(vector_file("a.vec", "xy", np.eye(2)), name=names)


def test_texts_can_follow_imported_vectors(vector_file, tmp_path):
    study = Study(tmp_path / "new", jobs=1)
    study.import_vectors(vector_file("web.vec", ["resa", "resan"], np.eye(2)))
    study.add([{"id": "a", "year": 1880, "text": "En resa."}], language="sv", verdict="none")
    assert study.frequency("resa", period="all")["count"] == [1]
    assert study.neighbours("resa", period="web")["neighbour"] == ["resan"]


def test_a_bad_file_starts_no_study(tmp_path):
    (tmp_path / "notes.vec").write_text("not vectors")
    with pytest.raises(InputError):
        Study(tmp_path / "new").import_vectors(tmp_path / "notes.vec")
    assert not (tmp_path / "new").exists()


def test_similarity_is_scored_alike_from_a_study_and_from_its_file(swedish, tmp_path, capsys):
    pairs = [
        ("resa", "tåg", 9),
        ("musik", "piano", 8),
        ("resa", "piano", 2),
        ("lag", "sång", 1),
        ("x", "y", 5),
    ]
    (tmp_path / "pairs.tsv").write_text(
        "".join(f"{a}\t{b}\t{score}\n" for a, b, score in pairs), encoding="utf-8"
    )
    swedish.export("1880", tmp_path / "1880.vec")
    vectors = read_vectors(tmp_path / "1880.vec")
    expected = spearmanr(
        [-cosine(vectors.vector(a), vectors.vector(b)) for a, b, _ in pairs[:4]], [9, 8, 2, 1]
    )
    for source in (swedish.folder, tmp_path / "1880.vec"):
        main(
            [
                "evaluate",
                "similarity",
                str(source),
                str(tmp_path / "pairs.tsv"),
                "--period",
                "1880",
                "--format",
                "json",
            ]
        )
        (row,) = json.loads(capsys.readouterr().out)
        assert (row["score"], row["coverage"]) == (pytest.approx(expected.statistic), 0.8)


def test_analogies_are_counted(vector_file, tmp_path, capsys):
    path = vector_file("v.vec", "abcde", [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, -1, 0]])
    (tmp_path / "questions.txt").write_text("a b c d\na b c e\n")
    main(["evaluate", "analogy", str(path), str(tmp_path / "questions.txt"), "--format", "json"])
    assert json.loads(capsys.readouterr().out)[0]["score"] == 0.5


@pytest.mark.parametrize(
    ("command", "column", "first"),
    [
        (["review", "1885", "1900", "--measure", "local"], "word", "glad"),
        (["neighbour-table", "RESA", "--top", "3"], "word", "resa"),
        (["spellings", "--top", "1"], "variant", "qvinna"),
        (["stability", "--all", "--min-uses", "0", "--summary", "--no-seeds"], "word", "kvinna"),
        (
            ["export-aligned", "out", "--binary", "--period", "1880-1885", "--period", "1890-"],
            "file",
            "1880-1885.bin",
        ),
    ],
)
def test_the_commands_reach_their_methods(swedish, tmp_path, monkeypatch, capsys, command, column, first):
    monkeypatch.chdir(tmp_path)
    main([command[0], str(swedish.folder), *command[1:], "--format", "json", "--jobs", "1"])
    assert json.loads(capsys.readouterr().out)[0][column] == first
