"""Months and days, other calendars, and dates that hold two years."""

import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Study
from wordtide.read.dates import Years, parse_date
from wordtide.read.days import parse_span
from wordtide.read.spans import FIRST, START, iso_text, stated_dates

ENDS = {
    ("1912-03-12", "1912-03-12"): [
        *("1912-03-12", "19120312", "1912/3/12", "12.3.1912", "12 Μαρτίου 1912", "den 12 mars 1912", "12MAR1912"),
        *("12. März 1912", "March 12th, 1912", "12 de marzo de 1912", "12 марта 1912 г.",
          "1912年3月12日", "1912년 3월 12일"),
        *("Tue, 12 Mar 1912 10:00:00 -0500", "Tue Mar 12 20:19:24 +0000 1912", "1912-03-12T23:30:00-05:00"),
        *("London, 12 March 1912", "12-Mar-1912", "1912 March 12", "明治45年3月12日", "١٩١٢/٠٣/١٢",
          "12 March 1912 (reprinted 1972)"),
    ],
    ("1912-02", "1912-02"): ["1912-02", "2/1912", "février 1912", "Feb. 1912", "1912年2月",
          "1912-02-00", "30 Feb 1912", "1912m2"],
    ("1912-03-12", "1912-03-15"): ["12-15 March 1912", "March 12–15, 1912",
          "1912-03-12/1912-03-15", "19120312 to 19120315"],
    ("1912-10", "1912-12"): ["1912Q4", "Q4 1912", "October-December 1912", "1912-10..1912-12"],
    ("1912", "1913-02"): ["1912 to 1913-02"],
    ("-0044-03-15", "-0044-03-15"): ["15 March 44 BC", "-0044-03-15", "-0044-03-15 to -0044-03-15"],
    ("0800-12-25", "0800-12-25"): ["25 December 800"],
    ("1732-02-12", "1732-02-12"): ["12 February 1731/2", "Feb. 12, 1731/32"],
    # Bonaparte's coup, the fall of Robespierre and the victory of the Iranian revolution.
    ("1799-11-09", "1799-11-09"): ["18 brumaire an VIII", "18 Brumaire de l'an 8",
          "18 brumaire an VIII (9 novembre 1799)"],
    ("1794-07-27", "1794-07-27"): ["9 thermidor an II"],
    ("1979-02-11", "1979-02-11"): ["1357/11/22 SH", "۱۳۵۷/۱۱/۲۲ ه.ش"],
    (None, None): ["1912", "1910/11", "03/05/1912", "Marseille 1912", "1912-13-45", "spring 1912",
          "1850s", "vol. 3, 1912", "Rio de Janeiro, 1912"],
    ("1912-01-01", "1912-01-01"): ["1.º de janeiro de 1912", "Rio de Janeiro, 1º de janeiro de 1912"],
}  # fmt: skip


@pytest.mark.parametrize(("value", "ends"), [(v, e) for e, values in ENDS.items() for v in values], ids=ascii)
def test_as_fine_as_written(value, ends):
    assert parse_span(value)[2:] == ends


YEARS = {
    (1850, 1850): ["1850 (reprinted 1972)", "1972 (orig. 1850)", "1972 [1850]", "1850 [2nd ed. 1860]", "18[50]",
                   "1850, repr. 1972", "1850 (2 vols)", "1850 H1",
                   "1850 an 3 Orten", "1850–03–02", "1850 [1972 reprint]"],
    (1795, 1795): ["1785 [i.e. 1795]", "1785, i.e. 1795", "[i.e. 1795]"],
    (1887, 1887): ["1305 [1887]", "1305/1887", "1305 (1887)", "1305 AH / 1887 CE"],
    (1870, 1871): ["1287 AH", "A.H. 1287", "1287 H.", "١٢٨٧ هـ", "1287 AH (reprinted 1972)",
          "[1870]-[1871]", "1870-[1871]"],
    (1978, 1979): ["1357 SH", "1357 ش"],
    (1798, 1799): ["An VII", "an 7", "l'an VII de la République"],
    (1794, 1795): ["An III [1794/95]"],
    (1889, 1890): ["5650 AM"],
    (1957, 1957): ["พ.ศ. 2500", "昭和32年", "民國46年"],
    (1653, 1653): ["An. 1653"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("value", "years"), [(v, y) for y, values in YEARS.items() for v in values], ids=ascii
)
def test_other_calendars_and_second_years(value, years):
    assert parse_date(value) == Years(*years)


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 1, 1)))
def test_any_day_comes_back(day):
    for form in ("%Y-%m-%d", "%d.%m.%Y", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d%b%Y"):
        assert parse_span(day.strftime(form)).start == day.isoformat()
    assert parse_span(day.strftime("%d/%m/%Y"), day_first=True).start == day.isoformat()
    assert parse_span(day.strftime("%m/%d/%Y"), day_first=False).start == day.isoformat()


@given(
    st.lists(st.sampled_from([*"0129-/.[]( ", "1850", "12", "31", "feb", " to ", "bc", "ah", "an ii", "q4"]))
)
def test_any_text_gives_ends_within_its_years_or_nothing(pieces):
    if (span := parse_span("".join(pieces))) and span.start:
        assert (int(span.start[:5].rstrip("-")), int(span.end[:5].rstrip("-"))) == (span.first, span.last)
    assert (span and Years(span.first, span.last)) == parse_date("".join(pieces))


def test_adding_again_with_a_date_format_dates_a_count_of_days(study, tmp_path):
    (tmp_path / "t.csv").write_text("id,date,text\na,16769,The first text.\n")
    study.add(tmp_path / "t.csv", language="en")
    assert study.documents()["year"] == [None]
    study.add(tmp_path / "t.csv", date_format="stata")
    assert study.documents()["date_from"] == ["2005-11-29"]


def days(values, date_format="auto"):
    notes = []
    dates = stated_dates(pl.Series(values), "t.csv", notes, date_format)
    return dates.to_frame("date").select(
        pl.when(START > 0).then(iso_text(FIRST, START))
    ).to_series().to_list(), " ".join(notes)


def test_the_column_shows_where_the_day_stands():
    assert days(["03/05/1912", "25/05/1912"]) == (["1912-05-03", "1912-05-25"], "")
    assert days(["03/05/1912 9:05 PM", "05/25/1912"]) == (["1912-03-05", "1912-05-25"], "")
    found, notes = days(["03/05/1912", "04/04/1912"])
    assert found == [None, "1912-04-04"]
    assert "--date-format day-first" in notes
    assert days(["03/05/1912"], "month-first") == (["1912-03-05"], "")


@pytest.mark.parametrize("scale", [1, 10**3, 10**6, 10**9])
def test_unix_time(scale):
    moments = [datetime.datetime(year, 3, 2, 23, tzinfo=datetime.UTC) for year in (1950, 1971, 2010, 2020)]
    assert days([int(m.timestamp()) * scale for m in moments]) == ([str(m.date()) for m in moments], "")


def test_the_column_tells_a_month_from_a_second_year():
    assert days(["1905-06", "1905-07"])[0] == ["1905-06", "1905-07"]
    assert stated_dates(pl.Series(["1905-06", "1912-13"]), "", []).struct.field("last").to_list() == [
        1906,
        1913,
    ]


def test_a_count_of_days_waits_for_its_starting_year():
    found, notes = days([16769, 20394])
    assert found == [None, None]
    assert "--date-format stata (2005-11-29)" in notes
    assert days([16769, 20394, -2], "stata") == (["2005-11-29", "2015-11-02", "1959-12-30"], "")
    assert days([18628, 18629], "r")[0][0] == "2021-01-01"
    assert days([18628, 18629], "excel")[0][0] == "1950-12-31"


def test_days_reach_the_catalogue_and_survive_an_export(tmp_path):
    (tmp_path / "uk.csv").write_text(
        "id,date,text\na,03/05/1912,The first text.\nb,25/05/1912,A second one.\n"
    )
    (tmp_path / "us.csv").write_text(
        "id,date,text\nc,03/05/1912,Then a third.\nd,05/25/1912,And the fourth.\n"
    )
    rows = [
        {"id": "e", "year": 1850, "date": "1850-03-02", "text": "Five is next."},
        {"id": "f", "year": 1851, "month": "May", "text": "Six follows it."},
        {"id": "g", "year": "44 BC", "text": "Seven ends the row."},
    ]
    study = Study(tmp_path / "study")
    study.add(tmp_path / "uk.csv", tmp_path / "us.csv", rows, language="en")
    expected = {"a": "1912-05-03", "b": "1912-05-25", "c": "1912-03-05", "d": "1912-05-25"}
    expected |= {"e": "1850-03-02", "f": "1851-05", "g": "-0044"}
    study.export_texts(tmp_path / "out")
    again = Study(tmp_path / "again")
    again.add(tmp_path / "out", language="en")
    for documents in (study.documents(), again.documents()):
        assert dict(zip(documents["id"], documents["date_from"], strict=True)) == expected
        assert documents["date_to"] == documents["date_from"]


def test_six_figures_are_a_month_only_if_the_whole_column_reads_so():
    assert days(["199705", "190506"])[0] == ["1997-05", "1905-06"]
    assert stated_dates(pl.Series(["150305", "281299"]), "", []).count() == 0
