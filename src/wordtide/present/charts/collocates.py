"""A word's collocates in each period, as dots with whiskers on one scale."""

import math

import polars as pl

from wordtide.errors import SettingError
from wordtide.present.charts import style
from wordtide.present.charts.style import Spec, data, distinct, layer, number, tip, title, with_tooltip

_MOST_PANELS = 36
_ROW_HEIGHT = 16
_NARROWEST_PLOT = 120
_GUTTER = 22
_LOOKS = {
    "rose": (style.ORANGE, "triangle-up"),
    "fell": (style.BLUE, "triangle-down"),
    "": (style.MUTED, "circle"),
}


def panels(frame: pl.DataFrame, width: int) -> Spec:
    words = distinct(frame["word"])
    rows = style.with_columns(frame, group=pl.String, trend=pl.String, low=pl.Float64, high=pl.Float64)
    heading = ["word", "group", "period"] if len(words) > 1 else ["group", "period"]
    rows = rows.with_columns(
        tip(pl.format("{}, {}", "collocate", "period"), "log_dice", "low", "high", "count"),
        pl.col("trend").fill_null(""),
        heading=pl.concat_str(heading, separator=", ", ignore_nulls=True),
    )
    parts = rows.partition_by("heading")
    if len(parts) > _MOST_PANELS:
        raise SettingError(
            f"A chart holds {_MOST_PANELS} lists of collocates, and this has {len(parts):,}. "
            "Ask for fewer words, periods or groups."
        )
    ends = (
        pl.concat([rows["low"], rows["log_dice"], rows["high"].filter(rows["log_dice"].is_not_null())])
        .drop_nulls()
        .sort()
    )
    scale = {"domain": [math.floor(ends[0]), math.ceil(ends[-1] + 0.01)], "nice": False, "zero": False}
    margin = math.ceil(min(max(map(style.text_width, distinct(rows["collocate"]))), width / 4))
    columns = max(min((width + _GUTTER) // (margin + _NARROWEST_PLOT + _GUTTER), len(parts)), 1)
    columns = math.ceil(len(parts) / math.ceil(len(parts) / columns))
    inner = (width + _GUTTER) // columns - _GUTTER - margin
    key = "Whiskers show the 95% interval."
    if (rows["trend"] != "").any() and style.GROUPS in rows:
        key += " Beyond chance, ▲ is stronger and ▼ weaker in the group named last."
    elif (rows["trend"] != "").any():
        key += " Across the periods, ▲ rose and ▼ fell beyond chance."
    if rows["log_dice"].has_nulls():
        key += " A row is empty where the words never meet."
    return {
        "title": title(f"Collocates of {', '.join(words)}", key, width),
        "concat": [_panel(part, scale, inner, margin) for part in parts],
        "columns": columns,
        "spacing": _GUTTER,
    }


def _panel(rows: pl.DataFrame, scale: Spec, width: int, margin: int) -> Spec:
    x = number("log_dice", "logDice", scale=scale, axis={"tickCount": 5, "tickMinStep": 1})
    colour, shape = (
        {"field": "trend", "scale": {"domain": [*_LOOKS], "range": looks}, "legend": None}
        for looks in map(list, zip(*_LOOKS.values(), strict=True))
    )
    names = distinct(rows["collocate"])
    axis = {"minExtent": margin, "labelFontSize": style.FONT_SIZE} | style.label_limit(names, margin)
    y = {"field": "collocate", "title": None, "scale": {"domain": names}, "axis": axis}
    dots = layer("point", {"filled": True, "opacity": 1, "size": 56}, x=x, color=colour, shape=shape)
    return {
        "title": title(rows["heading"][0], "", width + margin)
        | {"style": "panel", "frame": "group", "offset": 4},
        "data": data(rows),
        "width": width,
        "height": {"step": _ROW_HEIGHT},
        "encoding": {"y": y | {"type": "nominal"}},
        "layer": [
            layer("rule", {"strokeWidth": 1.2}, x=x | {"field": "low"}, x2={"field": "high"}, color=colour),
            with_tooltip(dots, rows),
        ],
    }
