import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.selection import select
from wordtide.corpus.spans import parse_span, span_label, year_of
from wordtide.errors import SettingError

DOCUMENTS = pl.DataFrame(
    [
        ("bc", -44, -44, -44, "Cicero", None, 100),
        ("start", 1980, 1980, 1980, "Austen, Jane", "Whig", 100),
        ("end", 1999, 1999, 1999, None, "Tory", 100),
        ("range", 2000, 1995, 2005, None, "Whig", 100),
        ("undated", None, None, None, None, "Whig", 100),
    ],
    schema=["id", "year", "year_from", "year_to", "author", "Party", "tokens"],
    orient="row",
)


@pytest.mark.parametrize(
    ("selection", "ids"),
    [
        ("1980-1999", "start end"),
        ("1980–99", "start end"),
        ("1990-", "end range"),
        ("-1980", "bc start"),
        ("1999", "end"),
        ("1990s", "end"),
        ("200BC-1BC", "bc"),
        ("200-1 BC", "bc"),
        ("all", "bc start end range undated"),
        ("party=whig", "start range undated"),
        ("party=Whig,1933-", "start range"),
        ("party!=Whig", "bc end"),
        ("party=Whig, party=Tory, 1980, 1999", "start end"),
        ("author=Austen, Jane,1980s", "start"),
    ],
)
def test_selection(selection, ids):
    assert select(DOCUMENTS, selection)["id"].to_list() == ids.split()


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ("1999-1980", "ends before"),
        ("soon", "not a selection"),
        ("", "not a selection"),
        ("genre=x", "Party"),
        ("party=Green", "Whig"),
    ],
)
def test_a_bad_selection_is_explained(selection, message):
    with pytest.raises(SettingError, match=message):
        select(DOCUMENTS, selection)


@given(st.integers(-3000, 2100), st.integers(0, 500))
def test_a_label_reads_back_as_its_years(first, width):
    assert tuple(map(year_of, parse_span(span_label(first, first + width)))) == (first, first + width)
