import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from wordtide.errors import SettingError
from wordtide.present.charts import CHARTS, LINK, chart_for, inline_svg, save_chart
from wordtide.present.charts.labels import placed
from wordtide.present.charts.style import FONT_SIZE, text_width
from wordtide.present.result import Result

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["κρίση", "</script>", "=1+1", "\"å'", "a.b[0]\\"]
PERIODS = ["900", "1000", "1100", "1200", "1300"]
VALUES = [0.1, 0.3, None, 0.2, 0.6]


def series(word="κρίση"):
    rows = pl.DataFrame(
        {"word": word, "period": PERIODS, "per_million": [5.0, 9, 4, 20, 12], "score": VALUES}
    )
    score = pl.col("score")
    return rows.with_columns(
        low=score - 0.05,
        high=score + 0.05,
        change_point=pl.col("period") == "1300",
        jaccard=score,
        smoothed=1 - score,
        share=score,
        sense=1,
        label=pl.lit(word),
    )


WORDS = pl.DataFrame(
    {"word": AWKWARD, "score": [0.9, 0.7, 0.5, 0.3, 0.1], "count_from": 9, "count_to": [5, 50, 500, 60, 7]}
)
EVERY_WORD = pl.concat(map(series, AWKWARD))
FRAMES = dict.fromkeys(["frequency", "stability", "timeline", "senses"], EVERY_WORD) | {
    "axis": EVERY_WORD.with_columns(position="score"),
    "changes": WORDS,
    "size-frequency": WORDS,
    "neighbours": pl.DataFrame(
        {"word": "w", "period": "1900", "rank": range(5), "neighbour": AWKWARD, "similarity": 0.5}
    ),
    "collocates": pl.DataFrame(
        {"word": "w", "period": "1900", "collocate": AWKWARD, "count": 5, "log_dice": 9.5}
    ),
    "map": pl.DataFrame(
        {"word": ["w", *AWKWARD], "period": ["1900", *[None] * 5], "x": range(6), "y": [0, 3, 1, 4, 2, 5]}
    ),
    "stats": pl.DataFrame({"author": AWKWARD, "documents": 1, "tokens": 10}),
    "periods": pl.DataFrame({"period": AWKWARD, "documents": 1, "tokens": 10}),
}


def drawn(kind, frame):
    return ElementTree.fromstring(inline_svg(chart_for(kind, frame)))


def texts(picture):
    return [text.text or "".join(text.itertext()) for text in picture.iter(f"{SVG}text")]


@pytest.mark.parametrize("kind", sorted(set(CHARTS) - {"documents"}))
def test_every_chart_is_valid_and_keeps_awkward_words_as_text(kind):
    picture = drawn(kind, FRAMES[kind])
    assert all(word in " ".join(texts(picture)) for word in AWKWARD)
    assert not [element for element in picture.iter() if element.tag.endswith("script")]


@pytest.mark.parametrize("kind", ["stability", "senses", "neighbours"])
def test_altair_takes_the_chart_and_it_can_be_restyled(kind, tmp_path):
    chart = Result(kind, FRAMES[kind].head(5)).chart()
    save_chart(chart.properties(title="My own title").to_dict(), tmp_path / "own.svg")
    assert "My own title" in (tmp_path / "own.svg").read_text(encoding="utf-8")


def test_periods_keep_their_order_and_a_missing_value_is_a_gap():
    picture = drawn("timeline", series())
    assert [text for text in texts(picture) if text in PERIODS] == PERIODS
    (line,) = (g[0].get("d") for g in picture.iter(f"{SVG}g") if "mark-line" in g.get("class", ""))
    across = [float(x) for x in re.findall(r"[ML]([\d.]+),", line)]
    assert line.count("M") == 2
    assert across == sorted(across)
    assert len(across) == 4


@pytest.mark.parametrize(
    ("periods", "middles", "pieces"),
    [
        ("1970 1971 1974 1975", [0, 1, 4, 5], 2),
        ("1900s 1910s 1930s 1940s", [0, 1, 3, 4], 2),
        ("1800 1850 1900 1950", [0, 1, 2, 3], 1),
        ("1800-1899 1900-1949 1950-1959", [50, 125, 155], 1),
        ("2022-01 2022-02 2022-03 2022Q4", [15, 45, 74, 319], 2),
        ("party=A party=B party=C", [0, 1, 2], 1),
    ],
)
def test_time_is_true_to_scale_and_a_line_breaks_at_a_gap(periods, middles, pieces):
    picture = drawn(
        "frequency", pl.DataFrame({"word": "ship", "period": periods.split(), "per_million": 1.0})
    )
    (line,) = (g[0].get("d") for g in picture.iter(f"{SVG}g") if "mark-line" in g.get("class", ""))
    across = np.array([float(x) for x in re.findall(r"[ML]([\d.]+),", line)])
    assert line.count("M") == pieces
    assert (across - across[0]) / np.ptp(across) == pytest.approx(
        np.subtract(middles, middles[0]) / np.ptp(middles), abs=0.005
    )


def test_an_open_period_lies_where_its_texts_do(mice):
    chart = mice.frequency("mouse", periods=["-1919", "1920-1939", "1940-"]).chart().to_dict()
    first, end = chart["encoding"]["x"]["scale"]["domain"]
    assert (end - first) / 365.25 == pytest.approx(99, abs=0.01)


def test_stability_gives_the_correlation_of_the_unsmoothed_series():
    rows = series().drop_nulls("jaccard")
    expected = spearmanr(rows["jaccard"], rows["per_million"]).statistic
    assert f"κρίση: Spearman ρ = {expected:.2f}" in texts(drawn("stability", series()))


def test_neighbours_show_glosses_and_what_is_new():
    rows = pl.DataFrame(
        {"word": "w", "period": ["a", "a", "b", "b"], "rank": [1, 2, 1, 2], "similarity": 0.5}
        | {"neighbour": ["γάτα", "τυρί", "τυρί", "κλικ"], "gloss": ["cat", None, None, "click"]}
    )
    labels = [text for text in drawn("neighbours", rows).iter(f"{SVG}text") if text.get("aria-label")]
    assert [label.text for label in labels] == ["γάτα (cat)", "τυρί", "τυρί", "κλικ (click)"]
    assert [label.text for label in labels if label.get("font-weight") == "bold"] == ["κλικ (click)"]


def test_the_seed_line_is_smoothed_so_that_one_spike_does_not_set_the_axis():
    rows = series().with_columns(smoothed=0.1, seed_jaccard=pl.Series([0.0, 0, 0.9, 0, 0]))
    ticks = [float(text) for text in texts(drawn("stability", rows)) if re.fullmatch(r"0\.\d+", text)]
    assert max(ticks) == pytest.approx(0.3)


@pytest.mark.parametrize("kind", ["frequency", "timeline", "stability"])
def test_a_legend_shows_each_line_with_its_dashes_and_its_mark(kind):
    picture = drawn(kind, pl.concat(map(series, "ab")))
    symbols = [g[0] for g in picture.iter(f"{SVG}g") if "role-legend-symbol" in g.get("class", "")]
    assert [symbol.get("stroke-dasharray") for symbol in symbols] == ["1,0", "6,3"]
    assert all(re.fullmatch(r"M-[\d.]+,0L[\d.]+,0", symbol.get("d")) for symbol in symbols)
    assert [text[0] for text in texts(picture) if text[0] in "●■"] == ["●", "■"]


def test_the_neighbours_chart_names_a_period_without_a_vector(mice, tmp_path):
    mice.neighbours("steamer").plot(tmp_path / "steamer.svg")
    assert "no vector in 1950-1999" in (tmp_path / "steamer.svg").read_text(encoding="utf-8")


def test_documents_are_summed_by_year_and_the_undated_are_owned_up_to():
    rows = pl.DataFrame({"year": [1900, 1900, 1902, None], "tokens": [5, 7, 3, 40], "status": "used"})
    picture = drawn("documents", rows)
    assert [tip.text for tip in picture.iter(f"{SVG}title")] == [
        "1900, used: tokens 12",
        "1902, used: tokens 3",
    ]
    assert "40 undated tokens are not shown." in texts(picture)


def test_the_texts_of_few_years_are_summed_by_month():
    days = ["2022-11-03", "2022-11-20", "2022-12-01", "2023-04-01", "2023"]
    rows = pl.DataFrame({"date_from": days, "date_to": days, "year": 2022, "tokens": 5, "status": "used"})
    picture = drawn("documents", rows)
    assert [tip.text[-2:] for tip in picture.iter(f"{SVG}title")] == ["10", " 5", " 5"]
    assert {"Apr 2023", "Each bar covers a month. 5 tokens without one are not shown."} <= set(texts(picture))


def test_groups_are_not_joined_by_a_line(mice):
    def widths(periods):
        picture = ElementTree.fromstring(
            inline_svg(mice.frequency("mouse", periods=periods).chart().to_dict())
        )
        return {
            g[0].get("stroke-width") for g in picture.iter(f"{SVG}g") if "mark-line" in g.get("class", "")
        }

    assert (widths(["side=left", "side=right"]), widths(["1900s", "1910s"])) == ({"0"}, {"1.6"})


@pytest.mark.parametrize(
    ("kind", "column"), [("frequency", "period"), ("collocates", "collocate"), ("stats", "author")]
)
def test_a_very_long_label_is_cut_short(kind, column):
    long = FRAMES[kind].with_columns(pl.format("party={} {}", column, pl.lit("long " * 40)).alias(column))
    assert any(text.startswith("party=") and text.endswith("…") for text in texts(drawn(kind, long)))


def test_sizes_far_below_zero_are_counted_and_take_no_room():
    scores = [*np.linspace(1, 0, 30), -0.1, -0.8, -0.9]
    words = pl.DataFrame(
        {"word": [f"w{at}" for at in range(33)], "score": scores, "count_from": 9, "count_to": 9}
    )
    shown = texts(drawn("size-frequency", words))
    assert "2 more below the axis" in " ".join(shown)
    assert [text for text in shown if text.startswith("−")] == ["−0.2"]


def test_links_stay_relative():
    picture = drawn("frequency", series().with_columns(pl.lit("/word?w=a&p=b").alias(LINK)))
    assert {link.get("href") for link in picture.iter(f"{SVG}a")} == {"/word?w=a&p=b"}


def test_each_format_is_what_its_name_says(tmp_path):
    for suffix in ("svg", "png", "pdf", "html"):
        Result("frequency", series()).plot(tmp_path / f"chart.{suffix}")
    assert ElementTree.parse(tmp_path / "chart.svg").getroot().tag == f"{SVG}svg"
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    printed = pypdfium2.PdfDocument(tmp_path / "chart.pdf")[0].get_textpage().get_text_range()
    assert "κρίση" in "".join(printed.split())
    page = (tmp_path / "chart.html").read_text(encoding="utf-8")
    assert "<svg" in page
    assert "<script" not in page


@pytest.mark.parametrize(
    ("kind", "frame", "name", "message"),
    [
        ("frequency", series(), "chart.jpg", ".svg, .png, .pdf, .html"),
        ("examples", series(), "chart.svg", "no chart of examples"),
        ("frequency", series().clear(), "chart.svg", "no rows"),
        ("timeline", series().with_columns(score=pl.lit(None, float)), "chart.svg", "no period has a figure"),
        ("changes", WORDS.with_columns(score=None), "chart.svg", "has a score"),
    ],
)
def test_what_cannot_be_drawn_says_why_and_writes_nothing(kind, frame, name, message, tmp_path):
    with pytest.raises(SettingError, match=message):
        Result(kind, frame).plot(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_notebook_shows_the_chart_where_there_is_one():
    assert "<svg" in Result("frequency", series())._repr_html_()
    assert "<svg" not in Result("examples", series())._repr_html_()


@given(
    st.lists(
        st.tuples(st.floats(0, 300), st.floats(0, 200), st.text("αb", min_size=1, max_size=14)),
        min_size=1,
        max_size=25,
    )
)
def test_placed_labels_stay_inside_and_never_overlap(points):
    rows = placed(pl.DataFrame(points, schema=["x", "y", "label"], orient="row"), 300, 200).drop_nulls(
        "label_x"
    )
    boxes = [
        (x, y, text_width(label) / 2) for x, y, label in rows.select("label_x", "label_y", "label").rows()
    ]
    assert all(half <= x <= 300 - half and 0 < y < 200 for x, y, half in boxes)
    for first, second in combinations(boxes, 2):
        apart = np.abs(np.subtract(first, second))
        assert apart[0] >= first[2] + second[2] or apart[1] >= FONT_SIZE
