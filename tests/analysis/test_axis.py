import numpy as np
import polars as pl
import pytest
from topics import invent

from wordtide.analysis.changes.axis import axis_table
from wordtide.analysis.changes.lines import Split
from wordtide.errors import StudyError
from wordtide.facts import Caution, Lead, facts_in
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.method import METHOD

POLES = [["a_1", "a_2", "a_3"], ["b_1", "b_2", "b_3"]]
TIMES = np.arange(6.0)


@pytest.fixture(scope="module")
def text():
    return invent((24,) * 6, 150)


def place(text, *words, poles=POLES, **options):
    return axis_table(*text.evidence(), words, poles, times=TIMES, **options)


def problems(answer):
    return " ".join(caution.problem for caution in facts_in(answer.notes, Caution))


def test_positions_agree_with_numpy(text):
    planted = text.merged("a_0", "b_0", onset=3)
    series, vectors = planted.evidence()
    contexts = Contexts(series, vectors, METHOD.subject)

    def means(words):
        sums, mass = np.zeros((6, contexts.dim)), np.zeros(6)
        for word in words:
            places = np.flatnonzero(series.stream.ids == series.stream.words.index(word))
            documents, uses = places // (150 * 8), contexts.of(places)
            for document in np.unique(documents):
                count = (documents == document).sum()
                sums[series.periods[document]] += (
                    2 * count / (1 + count) * uses[documents == document].mean(0)
                )
                mass[series.periods[document]] += 2 * count / (1 + count)
        return sums / mass[:, None]

    start, end, word = means(POLES[0]), means(POLES[1]), means(["a_0"])
    direction = (end - start).mean(0)
    expected = 2 * (word - (start + end) / 2) @ direction / (direction @ direction)
    assert place(planted, "a_0").table["position"].to_numpy() == pytest.approx(expected.clip(-1, 1), abs=0.02)


def test_only_the_word_that_moved_has_a_trend(text):
    answer = place(text.merged("a_0", "b_0", onset=3), "a_0", "c_0", "b_4")
    assert answer.table.unique("word", maintain_order=True)["trend"].to_list() == ["rose", None, None]
    assert answer.table.filter(word="b_4")["low"].min() > 0.8
    assert problems(answer) == ""


def test_doubtful_poles_are_named(text):
    assert '"b_4" lies nearer the other pole' in problems(
        place(text, "c_0", poles=[[*POLES[0], "b_4"], POLES[1]])
    )
    assert "hard to tell apart" in problems(place(text, "c_0", poles=[["a_1"], ["a_2"]]))
    rare = text.merged("d_0", "a_3", where=np.arange(len(text.periods)) > 5)
    assert "count for little: a_3" in problems(place(rare, "c_0"))
    answer = place(rare, "c_0", poles=[["a_3"], POLES[1]])
    assert "too rare to place anything in p1" in problems(answer) and answer.table["position"].count() == 1
    with pytest.raises(StudyError, match="poles are too rare"):
        place(text, "c_0", poles=[["absent"], POLES[1]])


def test_a_word_that_only_seems_to_move_because_a_pole_did_is_named(text):
    moved = text.merged("a_1", "d_0", onset=3).merged("a_2", "d_1", onset=3).merged("e_0", "b_0", onset=3)
    assert "about as much as these did: c_0." in problems(place(moved, "c_0", "e_0"))


def test_groups_have_gaps_and_a_leader(text):
    split = Split("party", ("red", "blue"), np.arange(len(text.periods)) % 2)
    planted = text.merged("a_0", "b_0", where=text.periods >= np.take([4, 2], split.of_document))
    table, notes = place(planted, "a_0", split=split)
    assert table.filter(pl.col("gap_low") > 0.1).select("group", "period").rows() == [
        ("blue", "p2"),
        ("blue", "p3"),
    ]
    assert facts_in(notes, Lead) == [Lead(word="a_0", leader="blue", follower="red", periods=("p2", "p4"))]


def test_the_command(mice, run, tmp_path):
    poles = "--from", "barn", "hay|cat", "--to", "screen", "laptop"
    status, out, err = run("axis", mice.folder, "mouse", *poles, "--by", "side", "--plot", tmp_path / "a.svg")
    assert status == 0 and out.split()[:6] == ["word", "period", "group", "position", "low", "high"]
    assert "rose for mouse in" in err and "(barn, hay|cat)" in (tmp_path / "a.svg").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "", "--to", "screen"], "first pole is empty"),
        (["--from", "barn", "--to", "scren"], "Did you mean: screen"),
        (["--from", "barn", "hay", "--to", "hay|screen"], 'both take in "hay"'),
        (["--from", "barn", "--to", "screen", "--by", "party"], 'no column "party"'),
    ],
)
def test_bad_input_gets_its_cause(mice, run, options, message):
    status, _, error = run("axis", mice.folder, "mouse", *options)
    assert status == 1 and message in error


def test_a_file_without_a_caption_names_the_poles(mice, tmp_path):
    mice.axis("mouse", from_=["barn", "hay"], to="screen").save(tmp_path / "axis.csv")
    poles = pl.read_csv(tmp_path / "axis.csv").select("pole_from", "pole_to").unique()
    assert poles.rows() == [("barn, hay", "screen")]


def test_a_word_of_a_pole_is_named(mice):
    own = " ".join(mice.axis("hay", "mouse", from_=["barn", "hay|cat"], to="screen").notes)
    assert '"hay" is part of a pole' in own and '"mouse" is part' not in own


def test_a_word_that_is_shown_at_a_pole_is_named(text):
    notes = place(text, "a_0", "c_0", poles=[["a_1", "d_1"], POLES[1]]).notes
    assert "are shown at it: a_0." in " ".join(map(str, notes))
