"""Charts of a comparison: the top words with their intervals, and every word's size against its frequency."""

import math

import polars as pl

from wordtide.errors import SettingError
from wordtide.present.charts import style
from wordtide.present.charts.labels import label_layers, placed
from wordtide.present.charts.style import Spec, data, distinct, layer, number, tip, title, with_tooltip

_MOST_ROWS = 60
_MOST_LABELS = 25
_MOST_CHANGED_POINTS = 400
_CELL_PIXELS = 5
_SIZE = "Size of change"


def _scored(frame: pl.DataFrame) -> pl.DataFrame:
    optional = {"low": pl.Float64, "high": pl.Float64, "changed": pl.Boolean, "kind": pl.String}
    rows = style.with_columns(frame, **optional).drop_nulls("score")
    if rows.is_empty():
        raise SettingError("None of these words has a score, so there is no size of change to draw.")
    return rows.with_columns(tip(pl.col("word"), "score", "low", "high"))


def changes(frame: pl.DataFrame, width: int) -> Spec:
    rows = _scored(frame)
    if len(rows) > _MOST_ROWS:
        return size_against_frequency(frame, width)
    apart = pl.when(pl.col("kind").is_in(["name", "number"])).then(pl.format(" ({})", "kind"))
    rows = rows.with_columns(label=pl.concat_str("word", apart, ignore_nulls=True))
    labels = distinct(rows["label"])
    margin = min(max(map(style.text_width, labels)) + 10, width * 0.4)
    x = number("score", _SIZE, axis={"tickCount": 6})
    fill = {"condition": {"test": "datum.changed === false", "value": style.PAPER}, "value": style.BLUE}
    key = ""
    if rows["low"].count():
        key = "The order weighs size and certainty. Lines show intervals. A hollow dot may be chance or general drift."
    axis = {"labelFontSize": style.FONT_SIZE, "labelLimit": margin, "grid": True}
    return {
        "title": title("The words that changed most", key, width),
        "data": data(rows),
        "width": width - margin - 10,
        "height": {"step": 19},
        "encoding": {"y": {"field": "label", "title": None, "scale": {"domain": labels}, "axis": axis}},
        "layer": [
            layer(
                "rule",
                {"color": style.BLUE, "strokeWidth": 1.4},
                x=x | {"field": "low"},
                x2={"field": "high"},
            ),
            with_tooltip(
                layer("point", {"stroke": style.BLUE, "opacity": 1, "size": 55}, x=x, fill=fill), rows
            ),
        ],
    }


def size_against_frequency(frame: pl.DataFrame, width: int) -> Spec:
    rows = _scored(frame).with_columns(uses=pl.sum_horizontal("count_from", "count_to").clip(1))
    inner, height = width - style.AXIS_WIDTH, min(max(width * 3 // 5, 280), 400)
    uses, scores = rows["uses"].to_numpy(), rows["score"].to_numpy()
    least, most = float(uses.min()) / 1.3, float(uses.max()) * 1.6
    bottom, top = min(float(scores.min()), 0), max(float(scores.max()), 0.01) * 1.08
    rows = rows.with_columns(
        x=(pl.col("uses") / least).log() / math.log(most / least) * inner,
        y=(top - pl.col("score")) / (top - bottom) * height,
        label="word",
    )
    changed = rows.filter("changed").head(_MOST_CHANGED_POINTS)
    named = (changed if len(changed) else rows).head(_MOST_LABELS * width // 640)
    # Dots that would fall on the same spot are drawn once, which keeps a whole vocabulary quick and small.
    spot = (pl.col("x", "y") / _CELL_PIXELS).round()
    crowd = rows.filter(pl.struct(spot).is_first_distinct()).select("uses", "score")
    decades = [10**power for power in range(12) if least <= 10**power <= most]
    axis = {"format": ",d"} | ({"values": decades} if len(decades) > 1 else {"tickCount": 4})
    place = {
        "x": number("uses", "Uses", scale={"type": "log", "domain": [least, most], "nice": False}, axis=axis),
        "y": number("score", _SIZE, scale={"domain": [bottom, top], "nice": False}, axis={"tickCount": 6}),
    }
    marked = pl.concat([changed, named]).unique("word", maintain_order=True)
    strong = {"color": style.ORANGE if len(changed) else style.MUTED, "size": 30, "opacity": 1}
    key = "Each dot is a word. "
    if len(changed):
        key += "Squares changed beyond chance and general drift."
    elif rows["changed"].count():
        key += "Those named head the list. None changed beyond chance and general drift."
    else:
        key += "Those named head the list."
    return {
        "title": title("Size of change against frequency", key, width),
        "width": inner,
        "height": height,
        "layer": [
            layer("circle", {"color": style.FAINT, "size": 12, "opacity": 0.7}, **place)
            | {"data": data(crowd)},
            with_tooltip(layer("square" if len(changed) else "circle", strong, **place), rows)
            | {"data": data(marked)},
            *label_layers(placed(named, inner, height, marked)),
        ],
    }
