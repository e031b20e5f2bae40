import invented
import pytest

from wordtide import Study

SERIES = ["1900-1919", "1920-1939", "1940-1959", "1960-1999"]
PLANTED = {
    "once": {1925: 8},
    "scarce": {1925: 1, 1945: 2},
    "private": {1925: 8, 1945: 8},
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Words that only the middle of the series has."""
    rows = invented.speeches()
    for word, uses in PLANTED.items():
        for year, count in uses.items():
            row = next(row for row in rows if row["year"] >= year)
            row["text"] = row["text"].replace(" the ", f" {word} ", count)
    study = Study(tmp_path_factory.mktemp("untested") / "study")
    study.add(rows, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


@pytest.mark.parametrize(
    ("word", "reason"),
    [("once", "only in 1920-1939"), ("scarce", "has 3 uses here"), ("private", "too few authors or texts")],
)
def test_a_word_without_a_score_gets_its_own_reason_and_all_its_uses(planted, word, reason):
    result = planted.changes(periods=SERIES, words=[word], neighbours=False)
    (row,) = result
    assert (row.score, row.count_from + row.count_to) == (None, sum(PLANTED[word].values()))
    assert [reason in each.problem for each in result.warnings if each.word == word] == [True]
