import numpy as np
import polars as pl
import pytest

from wordtide.analysis.units import choose_units
from wordtide.errors import SettingError, StudyError


def choose(authors, column=None, **columns):
    size = len(authors)
    frame = pl.DataFrame(
        {"id": list(map(str, range(size))), "author": authors, "tokens": [9000] * size} | columns
    )
    return choose_units(frame, np.arange(size) >= size // 2, column)


def test_authors_are_matched_whatever_their_case_and_may_be_on_both_sides():
    units = choose([f"Anna {n}" for n in range(10)] + [f" anna  {n}" for n in range(10)])
    assert (units.name, units.of_document.tolist()) == ("author", [*range(10), *range(10)])
    assert "10 against 10" in str(units.note)


@pytest.mark.parametrize(
    "nobody", [None, "", " ", "Anonymous", "anon.", "[Auctor incertus]", "Ανώνυμος", "Okänd", "?"]
)
def test_each_anonymous_text_is_its_own_unit(nobody):
    units = choose(["Manon", "Manon", *[nobody] * 18])
    assert (units.name, len(set(units.of_document))) == ("author", 19)


@pytest.mark.parametrize(
    ("authors", "name", "words"),
    [
        (["a", "b"] * 10, "document", "too few authors"),
        (["a"] * 20, "document", "in that author's usage"),
        ([None] * 20, "document", "No authors are known"),
        (["a", "b", "c", "d"], "block", "too few documents (2 against 2)"),
    ],
)
def test_the_fallback_is_explained(authors, name, words):
    units = choose(authors)
    assert units.name == name
    assert words in str(units.note)


def test_a_column_overrides():
    units = choose(list("abcdefghijklmnopqrst"), "town", town=[1, 2, 3, 4, 5] * 4)
    assert (units.name, len(set(units.of_document))) == ("town", 5)
    assert "hardly" in str(units.note)


@pytest.mark.parametrize(("column", "words"), [("party", "only 1 on one side"), ("twon", "Choose from: id")])
def test_a_useless_column_is_refused(column, words):
    with pytest.raises(SettingError, match=words):
        choose(list("abcdefgh"), column, party=list("xxxxyyyy"))


def test_an_empty_side_is_refused():
    with pytest.raises(StudyError, match="nothing to compare"):
        choose(["a", "b"], tokens=[0, 100])


def test_many_minor_parties_do_not_cost_the_large_ones_their_authors():
    cells = np.repeat(np.arange(10), [40, 40, *[2] * 8])
    frame = pl.DataFrame({"author": [f"member {number}" for number in range(len(cells))], "tokens": 500})
    assert choose_units(frame, cells, each_period=True).name == "author"
