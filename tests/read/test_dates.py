import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.read.dates import Years, date_in_name, parse_date

SPELLINGS = {
    (1912, 1912): [
        *(1912, 1912.0, "1912.0", "1912,0", " 1,912 ", "19120312", "1912-03", "12.3.1912", "03/05/1912"),
        *(
            "1912-03-12T10:00:00+0200",
            "12 Μαρτίου 1912",
            "den 12 mars 1912",
            "12. März 1912",
            "March 12th, 1912",
        ),
        *(
            "ca. 1912",
            "c1912",
            "[1912?]",
            "Athens, 1912",
            "MCMXII",
            "1912 AD",
            "Tue, 12 Mar 1912 10:00:00 -0500",
        ),
        *(
            datetime.date(1912, 3, 12),
            np.datetime64("1912-03-12"),
            pd.Timestamp("1912-03-12"),
            np.int16(1912),
        ),
    ],
    (1880, 1889): ["1880s", "1880's", "1880-talet", "1880er Jahre", "δεκαετία του 1880", "188-", "[188?]"],
    (1800, 1899): [
        *("19th century", "late 19th c.", "1800-talet", "19. Jh.", "19ος αιώνας", "saec. XIX", "18--"),
        *("nineteenth century", "2nd half of the 19th century"),
    ],
    (1850, 1855): ["1850-55", "1850–1855", "1850/55", "between 1850 and 1855", "1850-01-01 to 1855-12-31"],
    (1899, 1900): ["1899/1900", "1899-00"],
    (1910, 1911): ["1910/11", "1910–11"],
    (-44, -44): [
        -44,
        "−44",
        "44 B.C.",
        "44BCE",
        "44 π.Χ.",
        "44 f.Kr.",
        "44 v. Chr.",
        "15 March 44 BC",
        "-0044-03-15",
    ],
    (14, 14): ["AD 14", "14 CE", "14 μ.Χ.", "+0014", "19 August AD 14"],
    (-200, -101): ["2nd century BC", "200-101 BC", "200BC-101BC", "-200--101", "-200 to -101"],
    (-27, 14): ["27 BC - AD 14", "27BC-14AD", "-27 to 14"],
    (-100, 99): ["1st century BC - 1st century AD"],
    (-1, -1): ["-1", "1 BC"],
    (800, 800): ["800", "c. 800", "25 December 800", "0800-12-25"],
    (354, 430): ["354-430", "AD 354-430"],
}


@pytest.mark.parametrize(
    ("value", "years"), [(v, y) for y, values in SPELLINGS.items() for v in values], ids=ascii
)
def test_spellings(value, years):
    assert parse_date(value) == Years(*years)


@pytest.mark.parametrize(
    "value",
    [None, "", float("nan"), pd.NaT, True, 0, 9999, 43831, "n.d.", "03/05/79", "May 79", "'85", "90s",
     "vol. 123", "PG1850", "before 1850"],
)  # fmt: skip
def test_nothing_is_guessed(value):
    assert parse_date(value) is None


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 1, 1)))
def test_any_day_in_any_common_format(day):
    for form in ("%Y-%m-%d", "%d/%m/%Y", "%m-%d-%Y", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%Y/%m/%d", "%Y-%m"):
        assert parse_date(day.strftime(form)) == Years(day.year, day.year)


@given(st.text("0123456789 -–/.?sBCADxm"))
def test_any_text_gives_an_ordered_range_or_nothing(text):
    for years in filter(None, (parse_date(text), date_in_name(text))):
        assert 0 != years.first <= years.last != 0


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("USA_75_2020.txt", (2020, 2020)),
        ("Session 01 - 1946", (1946, 1946)),
        ("1863_prot_1863-1864_adeln_I", (1863, 1863)),
        ("1790-Washington-1", (1790, 1790)),
        ("kubhist-x-1850", (1850, 1850)),
        ("lat_-0450_IT-LAT0285", (-450, -450)),
        ("lat_0400.0_MQDQ-379", (400, 400)),
        ("caesar_44BC", (-44, -44)),
        ("news_18540302_p1", (1854, 1854)),
        ("letter_0012_1850", (1850, 1850)),
        ("page_1234_1850", (1850, 1850)),
        ("1850-1859", (1850, 1859)),
        ("1990s", (1990, 1999)),
        ("19th_century", (1800, 1899)),
        *(
            (name, None)
            for name in ("openBook1773", "PG1850", "pg1900", "IMG_1850", "doc_0450", "a-123", "12345")
        ),
    ],
)
def test_names(name, years):
    assert date_in_name(name) == (years and Years(*years))


def test_a_count_of_milliseconds_is_not_a_year():
    assert parse_date("1512011234567") is None
    assert parse_date("15120112345600") == parse_date("1512")


@pytest.mark.parametrize(
    ("years", "spellings"),
    [
        (
            (1800, 1899),
            "XIXe siècle; XIXème s.; 2e moitié du 19e siècle; siglo XIX; s. XIX; sec. XIX; 19e eeuw",
        ),
        ((1800, 1899), "XIX век; ХIХ в.; 20-х годов XIX века; II poł. XIX w.; século XIX; 19世纪"),
        ((1700, 1899), "fin XVIIIe - début XIXe siècle; XVIII i XIX wiek; XVIII-XIX вв."),
        ((1930, 1939), "années 1930; década de 1930; anni 1930; lata 1930; 1930-е; 1930-х гг.; 1930年代"),
        ((1930, 1935), "années 1930-1935; años 1930-35; с 1930 до 1935"),
        ((1930, 1930), "año 1930; 1930 г.; prima edizione 1930; Washington, D.C. 12 March 1930"),
        ((-1200, -1200), "1200 av. J.-C.; 1200 a. de C.; 1200 г. до н. э.; 1200 p.n.e.; 公元前1200年"),
        ((-100, -1), "Ier siècle av. J.-C.; I в. до н. э.; siglo I a. C."),
        ((-27, 14), "27 av. J.-C. - 14 apr. J.-C.; 27 a.C. - 14 d.C.; 27 до н.э. - 14 н.э."),
        (None, "avant 1850; [après 1850]; antes de 1850; dopo il 1850; до 1917; не ранее 1917; s. d."),
    ],
)
def test_centuries_decades_and_eras_in_other_languages(years, spellings):
    for written in spellings.split("; "):
        assert parse_date(written) == (years and Years(*years)), written
