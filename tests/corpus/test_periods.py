import datetime
import random

import invented
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Study, WordtideError
from wordtide.corpus.intervals import Dates, automatic, equal, finer
from wordtide.corpus.periods import split_by
from wordtide.corpus.selection import select
from wordtide.corpus.spans import days_label, parse_span

DAYS = st.dates(datetime.date(2009, 11, 1), datetime.date(2011, 2, 1))


def dated(dates, tokens=1000):
    texts = [str(date) for date in dates]
    years = [int(text[: 4 + text.startswith("-")]) for text in texts]
    return pl.DataFrame(
        {
            "year": years,
            "year_from": years,
            "year_to": years,
            "date_from": texts,
            "date_to": texts,
            "tokens": tokens,
        }
    )


def daily(first, last):
    return list(np.arange(np.datetime64(first), np.datetime64(last) + 1))


@pytest.mark.parametrize(
    ("selection", "found"),
    [
        ("2022-10", "2022-10 2022-10-01 2022-10-31"),
        ("2022-10-01..2022-10-31", "2022-10 2022-10-01 2022-10-31"),
        ("2022-10-02..2023-01", "2022-10-31 2022-11-30 2023-01-31"),
        ("2022q4", "2022-10 2022-10-01 2022-10-31 2022-11-30"),
        ("2022-11..", "2022-11-30 2023-01-31 2023-02-01"),
        ("..2022-10-01", "2010-12-24 2011-05-01 2022-09-30 2022-10-01"),
        ("2022-09, 2023-2-1", "2022-09-30 2023-02-01"),
        ("2010-12", "2010-12-24 2011-05-01"),
        ("2010-12..2010-12", "2010-12-24"),
    ],
)
def test_months_days_and_quarters(selection, found):
    dates = (
        "2010-12-24 2011-05-01 2022 2022-09-30 2022-10 2022-10-01 2022-10-31 2022-11-30 2023-01-31 2023-02-01"
    )
    assert select(dated(dates.split()), selection)["date_from"].to_list() == found.split()


@given(st.lists(DAYS, min_size=1), DAYS, DAYS)
def test_a_range_of_days_holds_what_python_says(days, one, other):
    first, last = sorted([one, other])
    found = select(dated(days), days_label(np.datetime64(first), np.datetime64(last)))
    assert found["date_from"].to_list() == [str(day) for day in days if first <= day <= last]


@given(st.integers(-2500, 2500), st.integers(0, 11), st.integers(1, 30))
def test_a_label_reads_back_as_its_months(year, month, length):
    start = np.datetime64((year - 1970) * 12 + month, "M")
    span = start.astype("M8[D]"), (start + length).astype("M8[D]") - 1
    assert parse_span(days_label(*span)) == span


@given(st.lists(DAYS, min_size=1), st.sampled_from(["quarter", "month", "week"]))
def test_equal_periods_are_those_of_the_calendar(days, width):
    key = {
        "quarter": lambda day: (day.year, (day.month - 1) // 3),
        "month": lambda day: (day.year, day.month),
        "week": lambda day: day.isocalendar()[:2],
    }[width]
    documents = dated(days)
    found = [select(documents, label)["date_from"].to_list() for label in equal(Dates.of(documents), width)]
    assert found == [[str(day) for day in days if key(day) == each] for each in sorted(set(map(key, days)))]


def test_equal_periods_start_at_round_years():
    assert equal(Dates.of(dated(["-0044", 1980, 1999])), 20) == ["60BC-41BC", "1980-1999"]


@pytest.mark.parametrize(
    ("dates", "tokens", "labels"),
    [
        (range(1900, 2000), 1000, "1900-1949 1950-1999"),
        (range(1900, 2000), 30_000, "1900-1919 1920-1939 1940-1959 1960-1979 1980-1999"),
        ([1900, 1910, 1920, 1930], 20_000, "1900-1910 1920-1930"),
        ([*range(1885, 1940, 5), *[*range(2010, 2020)] * 4], 10_000, "1885-1935 2010-2019"),
        ([1066, *range(1900, 2000)], 1000, "1066 1900-1949 1950-1999"),
        (
            [*range(1900, 1905), *range(1945, 1952), *range(1995, 2000)],
            75_000,
            "1900-1904 1945-1951 1995-1999",
        ),
        (daily("2022-01-01", "2022-12-31"), 6000, "2022Q1 2022Q2 2022Q3 2022Q4"),
        (daily("2022-10-01", "2022-12-31"), 20_000, "2022-10 2022-11 2022-12"),
        (daily("2022-09-24", "2023-09-20"), 1000, "2022-09..2023-03 2023-04..2023-09"),
        (daily("2022-10-01", "2022-10-20"), 4000, "2022-10-01..2022-10-10 2022-10-11..2022-10-20"),
        (["2020-01-01", "2021-01-01"], 600_000, "2020 2021"),
    ],
)
def test_automatic_periods_suit_the_text_and_its_gaps(dates, tokens, labels):
    assert automatic(Dates.of(dated(dates, tokens)), 20_000) == labels.split()


def test_finer_periods_of_one_year_are_months():
    labels = next(finer(Dates.of(dated(daily("2022-03-01", "2022-08-31"))), 2))
    assert labels == [f"2022-0{month}" for month in range(3, 9)]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """A text every other day of 2022. From 1 June, mouse belongs to the office."""
    rng, study = random.Random(0), Study(tmp_path_factory.mktemp("news") / "study", jobs=1)
    days = daily("2022-01-01", "2022-09-30")[::2]
    texts = [invented.speech(rng, int(str(day)[5:7]), sentences=80, turn=6) for day in days]
    study.add(
        [*zip(texts, map(str, days), strict=True), ("A year is all that is known.", "2022")], language="en"
    )
    study.train(every="month", **invented.QUICK | {"epochs": 3, "replicates": 1})
    return study


def test_a_change_planted_in_one_month_is_dated_to_that_month(news):
    again = Study(news.folder, jobs=1)
    assert [(row.word, row.turned) for row in again.changes(top=1, neighbours=False)] == [
        ("mouse", "2022-06")
    ]
    assert [row.period for row in again.timeline("mouse") if row.change_point] == ["2022-06"]


def test_the_commands_take_parts_of_a_year_and_say_what_is_left_out(news, run):
    _, out, err = run("frequency", news.folder, "mouse", "--every", "quarter", "--format", "csv")
    assert pl.read_csv(out.encode())["period"].to_list() == ["2022Q1", "2022Q2", "2022Q3"]
    assert "1 document is dated too vaguely" in err
    assert "quarter, month or week" in run("frequency", news.folder, "mouse", "--every", "fortnight")[2]


def test_years_that_look_like_a_month_get_a_note_only_where_there_are_months(news, mice):
    assert "means the years 2010 to 2012" in " ".join(news.frequency("mouse", period="2010-12").notes)
    assert mice.frequency("mouse", period="1910-12").notes == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": "month"}, "dated to the month, and these are dated only by year"),
        ({"period": "1950-10-05..1950-11-30"}, "dated to the day, and these are dated only by year"),
        ({"period": "1950-02-30"}, "calendar lacks"),
        ({"period": "1950Q5"}, "calendar lacks"),
        ({"period": "1951-02..1950-03"}, "ends before"),
    ],
)
def test_a_period_that_cannot_be_had_says_why(mice, options, message):
    with pytest.raises(WordtideError, match=message):
        mice.frequency("mouse", **options)


def test_periods_are_split_by_a_column_whatever_its_case(study):
    rows = [(1900, "Whig"), (1900, "whig "), (1950, "Whig"), (1950, "Tory"), (1950, None)]
    study.add(
        [{"text": f"Text {n}.", "year": year, "party": party} for n, (year, party) in enumerate(rows)],
        language="en",
    )
    groups = split_by(study.periods(1900, 1950, small=True), "PARTY")
    sizes = {name: [len(part.documents) for part in parts] for name, parts in groups.periods.items()}
    assert list(sizes.items()) == [("Whig", [2, 1]), ("Tory", [0, 1])]
    assert groups.notes == ["1 of 5 documents have no party, and are left out."]


def test_the_decade_groups_texts_as_a_column_would(tmp_path):
    study = Study(tmp_path / "study")
    study.add(
        [("ship " * n + "ahoy", year) for n, year in enumerate([1901, 1909, 1910, None], 1)], as_is=True
    )
    counted = study.frequency("ship", period="all", by="Decade").frame
    assert sorted(counted.select("group", "count").rows()) == [("1900s", 3), ("1910s", 3)]
    sizes = study.stats(by="decade").frame.select("decade", "documents")
    assert sizes.rows() == [("1900s", 2), ("1910s", 1), (None, 1)]


def test_a_named_period_holds_what_its_selection_does(tmp_path):
    dates = ["44BC", "1899", "1900-03-02", "1900", "1895-1905", "1901", "1910s", "1912", "1950", None]
    study = Study(tmp_path / "study")
    study.add([(f"ship {number}", date) for number, date in enumerate(dates)], as_is=True)
    inquiry = study.inquiry
    for label in ("44BC", "1899", "1900", "1901", "1900s", "1890-1909", "1910s", "1912-1915", "1930", "1950"):
        assert inquiry.periods.named(label).documents.equals(select(inquiry.texts.documents, label))
