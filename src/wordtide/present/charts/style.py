"""What the charts share: colours, type, axes, and the way that data enters a specification."""

import math
import re
import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import polars as pl

from wordtide.present.terminal import cell

Spec = dict[str, Any]

LINK = "__link"
"""A column of addresses. A mark drawn from a row that has one becomes a link."""
GROUPS = "__groups"
"""A column that is there when groups are compared, which have no order in time."""
LINK_PREFIX = "https://link.invalid/"
"""Vega would put a host of its own before a relative address, so each travels behind this one."""

# Each colour on paper and on a dark screen. The hues follow Okabe and Ito, and never carry meaning alone.
COLOURS = {
    "ink": ("#23211e", "#e9e5dc"),
    "muted": ("#67625a", "#aaa49a"),
    "faint": ("#b9b4aa", "#66625b"),
    "grid": ("#e8e5de", "#33312d"),
    "paper": ("#ffffff", "#1b1a18"),
    "blue": ("#0b5c8f", "#6db8e8"),
    "orange": ("#c8580a", "#f0a060"),
    "green": ("#00855f", "#4cc9a0"),
    "purple": ("#b05a92", "#e09cc6"),
    "sky": ("#4ba3d8", "#b5dcf5"),
    "gold": ("#a68200", "#e6cb55"),
    "blue-wash": ("#dbe9f2", "#233847"),
    "orange-wash": ("#f3c9a3", "#5c3a1c"),
}
INK, MUTED, FAINT, GRID, PAPER, BLUE, ORANGE, GREEN, PURPLE, SKY, GOLD, BLUE_WASH, ORANGE_WASH = (
    light for light, _ in COLOURS.values()
)
SERIES_COLOURS = [BLUE, ORANGE, GREEN, PURPLE, INK, SKY, GOLD, MUTED]
SERIES_SHAPES = [
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "cross",
    "triangle-down",
    "triangle-right",
    "triangle-left",
]
SERIES_SIGNS = "●■▲♦+▼►◄"
"""The shapes as letters."""
SERIES_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 3], [4, 4], [1, 4], [8, 2, 2, 2, 2, 2]]
MOST_SERIES = len(SERIES_COLOURS)

FONT_SIZE = 12
AXIS_WIDTH = 56
_MOST_CAPTION_LINES = 8
_WIDEST_LABEL = 180
_LETTER_WIDTH = 0.56 * FONT_SIZE
_GUIDE = {
    "labelColor": INK,
    "titleColor": MUTED,
    "labelFontSize": FONT_SIZE - 1,
    "labelLimit": 0,
    "titleFontSize": FONT_SIZE - 1,
    "titleFontWeight": "normal",
}
CONFIG: Spec = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": PAPER,
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "frame": "bounds",
        "subtitleColor": MUTED,
        "subtitleFontSize": FONT_SIZE - 1,
        "offset": 10,
    },
    "style": {
        "group-title": {"fill": INK, "fontSize": FONT_SIZE + 2},
        "panel": {"fill": INK, "fontSize": FONT_SIZE, "fontWeight": "bold"},
        "key": {"fill": MUTED, "fontSize": FONT_SIZE - 1},
    },
    "axis": _GUIDE | {"domainColor": FAINT, "tickColor": FAINT, "gridColor": GRID, "titlePadding": 8},
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6},
    "legend": _GUIDE | {"orient": "bottom", "title": None, "offset": 10},
    "text": {"color": INK, "fontSize": FONT_SIZE},
    "mark": {"aria": False},
}


def text_width(text: str) -> float:
    """Chinese and Japanese characters and emoji are square."""
    return sum(FONT_SIZE if east_asian_width(letter) in "WF" else _LETTER_WIDTH for letter in text)


def label_limit(labels: Sequence[str], room: int) -> Spec:
    """Cut labels short only if one needs it: under a limit, the renderer takes twice as long to measure them."""
    return {"labelLimit": room} if max(map(text_width, labels), default=0) > room else {}


def title(text: str, key: str, width: int) -> Spec:
    """A heading, and beneath it the key to the chart."""
    letters = int(width / _LETTER_WIDTH)
    heading = {"text": textwrap.wrap(cell(text), int(letters * 0.85), max_lines=3) or [""]}
    return heading | ({"subtitle": caption(key, width)} if key else {})


def caption(text: str, width: int) -> list[str]:
    return textwrap.wrap(cell(text), int(width / _LETTER_WIDTH * 1.2), max_lines=_MOST_CAPTION_LINES)


def data(frame: pl.DataFrame) -> Spec:
    """The rows, with NaN as a gap and no control character, which SVG cannot hold."""
    floats = pl.col(pl.Float32, pl.Float64)
    cleaned = frame.with_columns(
        pl.when(floats.is_finite()).then(floats).name.keep(),
        pl.col(pl.String).str.replace_all(r"[\x00-\x1f\x7f-\x9f]+", " "),
    )
    links = [(LINK_PREFIX + pl.col(LINK)).alias(LINK)] if LINK in frame else []
    return {"values": cleaned.with_columns(links).to_dicts()}


def with_columns(frame: pl.DataFrame, **optional: Any) -> pl.DataFrame:
    """The frame, with an empty column of the given type for each that it lacks."""
    return frame.with_columns(
        (pl.col(name) if name in frame else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in optional.items()
    )


def distinct(column: pl.Series) -> list[str]:
    return [cell(value) for value in column.unique(maintain_order=True)]


def number(field: str, label: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": label, **more}


def size_label(frame: pl.DataFrame) -> str:
    return "Size of difference" if GROUPS in frame else "Size of change"


def pixels(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


def period_axis(periods: Sequence[str], width: int, scale: str = "point", years_apart: int = 1) -> Spec:
    """Periods in the given order, with as many level labels as fit."""
    axis: Spec = {"labelAngle": 0} | label_limit(periods, _WIDEST_LABEL)
    shown = list(periods)
    if _crowding(shown, width) > 1 and all(re.fullmatch(r"\d+-\d+", label) for label in periods):
        shown = [label.split("-")[0] + "–" for label in periods]
        axis["labelExpr"] = "split(datum.value, '-')[0] + '–'"
    needed = _crowding(shown, width)
    if needed > 1 and not all(label[:1].isdigit() for label in periods):
        # Groups have no order to guess a skipped name from, so all their names are kept.
        axis["labelAngle"] = -35
    elif needed > 1:
        step = next((size for size in (2, 5, 10, 20, 25, 50) if size >= needed), needed)
        first = next(
            (at for at in range(step) if _is_multiple(periods[at % len(periods)], step * years_apart)), 0
        )
        axis["values"] = list(periods[first::step])
    return {
        "field": "period",
        "type": "ordinal",
        "title": None,
        "scale": {"domain": list(periods), "padding": 0.5 if scale == "point" else 0.2},
        "axis": axis,
    }


def _crowding(labels: Sequence[str], width: int) -> int:
    """How many labels compete for the room of one."""
    return math.ceil(len(labels) * min(max(map(text_width, labels)) + 4, width / 2) / width)


def _is_multiple(label: str, step: int) -> bool:
    return label.isdecimal() and int(label) % step == 0


def layer(mark: str, style: Spec, when: str | None = None, /, **encoding: Spec) -> Spec:
    """One kind of mark, for the rows where the Vega expression `when` holds."""
    spec: Spec = {"mark": {"type": mark, **style}, "encoding": encoding}
    return spec | ({"transform": [{"filter": when}]} if when else {})


def with_tooltip(spec: Spec, frame: pl.DataFrame) -> Spec:
    """The layer, with each mark described by its row's `tip`, and linked if the frame has links."""
    extra = {"description": {"field": "tip"}, "tooltip": {"field": "tip"}}
    extra |= {"href": {"field": LINK}} if LINK in frame else {}
    return spec | {"mark": spec["mark"] | {"aria": True}, "encoding": spec["encoding"] | extra}


def tip(subject: pl.Expr, *measures: str) -> pl.Expr:
    """The words shown on pointing at a mark: what it is, then its values."""
    values = [
        pl.lit(name.replace("_", " ") + " ") + pl.col(name).round(3).cast(pl.String) for name in measures
    ]
    return (subject + ": " + pl.concat_str(values, separator=", ", ignore_nulls=True)).alias("tip")
