import json
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from wordtide.analysis.vectors.stability import jaccard, smoothed, summary
from wordtide.cli import main
from wordtide.errors import InputError, SettingError, StudyError, WordNotFound


def top_set(study, word, period, top=10):
    return set(study.neighbours(word, period=period, top=top)["neighbour"])


def overlap(first, second):
    return len(first & second) / len(first | second)


def test_the_papers_example_gives_a_sixth():
    lists = pl.DataFrame(
        {"a": [["happy", "smiling", "glad"], None], "b": [["happy", "joyful", "cheerful", "excited"]] * 2}
    )
    assert lists.select(jaccard(pl.col("a"), pl.col("b"))).to_series().to_list() == [
        pytest.approx(1 / 6),
        None,
    ]


@given(st.lists(st.none() | st.floats(0, 1), min_size=1, max_size=9))
def test_smoothing_is_the_mean_of_three_and_of_two_at_the_ends(values):
    found = pl.DataFrame({"x": values}, schema={"x": pl.Float64}).select(smoothed(pl.col("x"))).to_series()
    for place, value in enumerate(values):
        near = [other for other in values[max(place - 1, 0) : place + 2] if other is not None]
        assert found[place] == (None if value is None else pytest.approx(sum(near) / len(near)))


def test_jaccard_compares_consecutive_trained_periods(swedish):
    rows = swedish.stability("musik", top=5)
    assert rows["period"] == ["1880", "1881", "1885", "1890", "1900"]
    sets = [top_set(swedish, "musik", period, 5) for period in rows["period"]]
    assert rows["jaccard"] == [None, *(overlap(a, b) for a, b in pairwise(sets))]
    assert rows["per_million"] == swedish.frequency("musik", period=rows["period"])["per_million"]


def test_a_change_shows_as_a_drop(swedish):
    by_period = {row.period: row.jaccard for row in swedish.stability("glad")}
    assert by_period["1890"] == 0
    assert min(by_period[year] for year in ("1881", "1885", "1900")) > 0.5


def test_no_vector_is_null_and_never_zero(swedish):
    rows = swedish.stability("telefon")
    assert [value is None for value in rows["jaccard"]] == [True, True, True, False, False]
    assert [value is None for value in rows["smoothed"]] == [True, True, True, False, False]
    assert "no vector in 1880 (absent), 1881 (absent)" in rows.notes[0]


def test_the_seed_column_is_what_another_seed_would_list(swedish, own_swedish):
    own_swedish.train(seed=1)
    for row in swedish.stability("resa", top=4):
        assert row.seed_jaccard == overlap(
            *(top_set(s, "resa", row.period, 4) for s in (swedish, own_swedish))
        )
    assert set(swedish.stability("resa", seeds=False)["seed_jaccard"]) == {None}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=12))
def test_summary_correlates_the_unsmoothed_series(pairs):
    overlaps, rates = ([float(pair[side]) for pair in pairs] for side in (0, 1))
    table = pl.DataFrame(
        {"word": "a", "jaccard": [None, *overlaps], "per_million": [9.0, *rates], "seed_jaccard": 1.0}
    )
    row = summary(table).row(0, named=True)
    varied = len(set(overlaps)) > 1 and len(set(rates)) > 1
    assert row["spearman"] == (
        pytest.approx(spearmanr(overlaps, rates).statistic, abs=1e-9) if varied else None
    )
    assert row["per_million"] == pytest.approx((9 + sum(rates)) / (len(rates) + 1))
    assert row["pairs"] == len(pairs)


def test_the_whole_vocabulary_agrees_with_single_words(swedish):
    everything = swedish.stability(all=True).frame
    assert everything["word"].n_unique() == 63
    assert everything.filter(word="telefon").equals(swedish.stability("telefon").frame)
    assert set(swedish.stability(all=True, max_uses=240)["word"]) == {"telefon", "qvinna", "kvinna"}


@pytest.mark.parametrize(
    ("words", "options", "error"),
    [
        ((), {}, WordNotFound),
        (("resa",), {"all": True}, SettingError),
        (("resa",), {"top": 0}, SettingError),
        (("resa",), {"period": "1880"}, StudyError),
        ((), {"all": True, "min_uses": 10**6}, WordNotFound),
    ],
)
def test_questions_with_no_answer_are_refused(swedish, words, options, error):
    with pytest.raises(error):
        swedish.stability(*words, **options)


@pytest.mark.parametrize(
    "table",
    [
        "word,period,count,per_million\nResa,1880,3,1.5\nResa,1881,,\nResa,1885,0,0\n",
        "\ufeffWord;Period;Count;Per million\r\nresa;1880;3;1,5\r\nresa;1885;0;0\r\n",
    ],
)
def test_a_korp_table_stands_in_for_the_frequencies(swedish, tmp_path, table):
    (tmp_path / "korp.csv").write_text(table, encoding="utf-8", newline="")
    rows = swedish.stability("resa", frequencies=tmp_path / "korp.csv")
    assert rows["per_million"] == [1.5, None, 0, None, None]
    assert rows["jaccard"] == swedish.stability("resa")["jaccard"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("word,period\nresa,1880\n", "no column"),
        ("word,period,per_million\nresa,1880-1889,2\n", "`every`"),
        ("word,period,per_million\nresa,1880,many\n", "plain number"),
    ],
)
def test_a_frequency_table_that_does_not_fit_is_refused(swedish, tmp_path, table, message):
    (tmp_path / "korp.csv").write_text(table)
    with pytest.raises((InputError, SettingError), match=message):
        swedish.stability("resa", frequencies=tmp_path / "korp.csv")


def test_the_table_shows_years_with_no_vector_and_ends_with_all(swedish):
    rows = {row.period: row for row in swedish.neighbour_table("telefon")}
    assert list(rows) == ["1880", "1881", "1883", "1885", "1890", "1900", "all"]
    assert (rows["1880"].neighbours, rows["1880"].note) == (None, "no vector")
    assert "too little text" in rows["1883"].note
    assert rows["all"].neighbours.split(", ") == swedish.neighbours("telefon", period="all")["neighbour"]


def test_the_command_gives_table_1(swedish, capsys):
    main(["stability", str(swedish.folder), "resa", "telefon", "--summary", "--no-seeds", "--format", "json"])
    rows = json.loads(capsys.readouterr().out)
    assert [(row["word"], row["pairs"]) for row in rows] == [("telefon", 2), ("resa", 4)]
