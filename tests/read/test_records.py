import pandas as pd
import polars as pl
import pytest

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.records import documents_from, text_column

COLUMNS = {"ID": [1, 2], "Year": [1912.0, None], "Speech": ["We meet again.", None], "party": ["Whig", None]}


@pytest.mark.parametrize(
    "data",
    [
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("ID"),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        iter(pl.DataFrame(COLUMNS).to_dicts()),
    ],
)
def test_frames_and_dicts_agree_and_an_empty_row_is_kept(data):
    assert list(documents_from(data)) == [
        Document(id="1", text="We meet again.", date="1912", metadata={"Year": "1912", "party": "Whig"}),
        Document(id="2", text=""),
    ]


def test_a_generator_of_mixed_items_is_consumed_once():
    items = [Document(text="a", date=1), "b", ("c", 1850), ["d", "1900"], {"text": ["e", "f"]}] * 30
    found = [(d.text, d.date) for d in documents_from(item for item in items)]
    assert found == [("a", 1), ("b", None), ("c", 1850), ("d", "1900"), ("e f", None)] * 30


def test_options_name_columns():
    rows = [{"Ord": "a b", "year": 2020, "skrivet": 1850}]
    assert [(d.text, d.date) for d in documents_from(rows, text="ord", date="skrivet")] == [("a b", "1850")]
    with pytest.raises(InputError, match="Choose from: Ord, year, skrivet"):
        list(documents_from(rows, text="body"))
    with pytest.raises(InputError, match="--text-column"):
        list(documents_from(rows))


@pytest.mark.parametrize("data", [[["some", "tokens"]], [(1850, "text")], {"a": "text"}, 5])
def test_what_is_not_a_document_is_refused(data):
    with pytest.raises(InputError, match="is not a document"):
        list(documents_from(data))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"TEXT": ["a"], "body": ["b c d"]}, "TEXT"),
        ({"content": ["poetry"], "body": ["b c d"]}, "body"),
        ({"id": ["a"], "content": ["poetry"], "title": ["A Long Way Home"]}, None),
        ({"text": ["a.txt"], "year": ["1850"]}, None),
        ({"Text#": ["12"], "Issued": ["2004"]}, None),
    ],
)
def test_text_column(columns, expected):
    assert text_column(pl.DataFrame(columns)) == expected


def test_prose_under_another_name_does_not_pass_for_metadata():
    with pytest.raises(InputError, match='--text-column "anförande"'):
        text_column(pl.DataFrame({"id": ["a"], "anförande": ["herr talman " * 40]}))


def test_a_mark_for_a_missing_value_is_no_text_and_no_date():
    rows = [
        {"text": text, "year": "NA", "date": "1850", "country": "NA"}
        for text in ("NA", "nan", "[deleted]", "Na")
    ]
    found = [(d.text, d.date, d.metadata["country"]) for d in documents_from(rows)]
    assert found == [(text, "1850", "NA") for text in ("", "", "", "Na")]


def test_a_reddit_post_is_its_title_and_text():
    rows = [
        {"title": "Why?", "selftext": text, "created_utc": 1262390400} for text in ("Because.", "[removed]")
    ]
    assert [(d.text, d.date) for d in documents_from(rows)] == [
        ("Why?\n\nBecause.", "1262390400"),
        ("Why?", "1262390400"),
    ]
