"""Charts of a word's company: ranked panels, and a map of its path."""

import numpy as np
import polars as pl

from wordtide.errors import SettingError
from wordtide.present.charts import style
from wordtide.present.charts.labels import label_layers, placed
from wordtide.present.charts.style import Spec, data, distinct, layer, pixels, tip, title, with_tooltip

_MOST_ROWS = 5000
_ROW_HEIGHT = 18
_GUTTER = 14
_VALUE_WIDTH = 34
_STEADY_SUPPORT = 0.5
_MAP_MARGIN = 44
_PATH_POINTS = 100


def panels(frame: pl.DataFrame, width: int) -> Spec:
    """A ranked list for each word and period, over bars as long as the similarity."""
    if len(frame) > _MOST_ROWS:
        raise SettingError(
            f"A chart holds {_MOST_ROWS:,} neighbours, and this has {len(frame):,}. "
            "Ask for fewer words, or use --period or a smaller --top."
        )
    words, periods = distinct(frame["word"]), distinct(frame["period"])
    rows = _labelled(style.with_columns(frame, support=pl.Float64, gloss=pl.String), len(words), len(periods))
    needed = max(*map(style.text_width, rows["label"]), *map(style.text_width, rows["heading"]))
    panel_width = min(needed + _VALUE_WIDTH + 8, width)
    count = rows["panel"].n_unique()
    columns = max(min(int((width + _GUTTER) // (panel_width + _GUTTER)), count), 1)
    columns = -(-count // -(-count // columns))
    panel_width = min((width + _GUTTER) / columns - _GUTTER, max(panel_width, 260))
    panel_height = (int(rows["line"].to_numpy().max()) + 2.8) * _ROW_HEIGHT
    rows = rows.with_columns(
        x=pl.col("panel") % columns * (panel_width + _GUTTER),
        y=pl.col("panel") // columns * panel_height + (pl.col("line") + 1.7) * _ROW_HEIGHT,
    ).with_columns(
        bar_end=pl.col("x") + pl.col("similarity").clip(0) * (panel_width - _VALUE_WIDTH + 6),
        end=pl.col("x") + panel_width,
    )
    key = "Bars show cosine similarity."
    if rows["arrived"].any():
        key += " Bold words on darker bars were not in the list before."
    if rows["unsteady"].any():
        key += " Grey italics appear in under half of the training runs."
    where = f" in {periods[0]}" if len(periods) == 1 and periods != ["all"] else ""
    return {
        "title": title(f"Nearest neighbours of {', '.join(words)}{where}", key, max(width, 300)),
        "data": data(rows),
        "width": columns * (panel_width + _GUTTER) - _GUTTER,
        "height": -(-count // columns) * panel_height - _ROW_HEIGHT / 2,
        "encoding": {"y": pixels("y")},
        "layer": _panel_layers(rows, panel_width),
    }


def _labelled(rows: pl.DataFrame, words: int, periods: int) -> pl.DataFrame:
    heading = (
        pl.col("word")
        if periods == 1
        else pl.col("period")
        if words == 1
        else pl.format("{}, {}", "word", "period")
    )
    order = rows.select("word", "period").unique(maintain_order=True).with_row_index("panel")
    rows = rows.join(order, on=["word", "period"], maintain_order="left").sort("panel", "rank")
    panel = pl.col("panel").cast(pl.Int64)
    return rows.with_columns(
        tip(pl.format("{}, {}", "neighbour", "period"), "similarity", "support"),
        panel=panel,
        heading=heading,
        line=pl.int_range(pl.len()).over("panel"),
        label=pl.concat_str("neighbour", pl.format(" ({})", "gloss"), ignore_nulls=True),
        arrived=(panel > panel.min().over("word"))
        & (panel.diff().over("word", "neighbour") != 1).fill_null(True),
        unsteady=(pl.col("support") < _STEADY_SUPPORT).fill_null(False),
    )


def _panel_layers(rows: pl.DataFrame, panel_width: float) -> list[Spec]:
    x, first = pixels("x"), "datum.line === 0"
    wash = {"condition": {"test": "datum.arrived", "value": style.ORANGE_WASH}, "value": style.BLUE_WASH}
    label = {
        "align": "left",
        "dx": 4,
        "limit": panel_width - _VALUE_WIDTH + 8,
        "fontWeight": {"expr": "datum.arrived && !datum.unsteady ? 'bold' : 'normal'"},
        "fontStyle": {"expr": "datum.unsteady ? 'italic' : 'normal'"},
    }
    shade = {"condition": {"test": "datum.unsteady", "value": style.MUTED}, "value": style.INK}
    heading = {"align": "left", "dy": -_ROW_HEIGHT - 3, "fontWeight": "bold", "limit": panel_width}
    value = {"align": "right", "color": style.MUTED, "fontSize": style.FONT_SIZE - 2}
    return [
        layer("rule", {"strokeWidth": _ROW_HEIGHT - 3}, x=x, x2={"field": "bar_end"}, color=wash),
        layer("rule", {"color": style.MUTED, "yOffset": -12}, first, x=x, x2={"field": "end"}),
        layer("text", heading, first, x=x, text={"field": "heading"}),
        with_tooltip(layer("text", label, x=x, text={"field": "label"}, color=shade), rows),
        layer("text", value, x=pixels("end"), text={"field": "similarity", "format": ".2f"}),
    ]


def _with_path(rows: pl.DataFrame) -> pl.DataFrame:
    """The points, and more along the path, so that no label is struck through."""
    path = rows.drop_nulls("period").select("x", "y")
    steps = np.linspace(0, len(path) - 1, _PATH_POINTS)
    along = {axis.name: np.interp(steps, np.arange(len(path)), axis.to_numpy()) for axis in path}
    return pl.concat([rows.select("x", "y"), pl.DataFrame(along)], how="vertical_relaxed")


def word_map(frame: pl.DataFrame, width: int) -> Spec:
    """Rows with a `period` are the word's path; the others are its neighbours."""
    height = min(max(width * 2 // 3, 380), 460)

    def stretched(column: str, length: float) -> pl.Expr:
        value = pl.col(column)
        share = ((value - value.min()) / (value.max() - value.min())).fill_nan(0.5)
        return share * (length - 2 * _MAP_MARGIN) + _MAP_MARGIN

    on_path = pl.col("period").is_not_null()
    rows = frame.sort(~on_path, maintain_order=True).with_row_index("place")
    rows = rows.with_columns(
        x=stretched("x", width),
        y=stretched("y", height),
        label=pl.coalesce("period", "word"),
        tip=pl.concat_str("word", "period", separator=", ", ignore_nulls=True),
    )
    place, path = {"x": pixels("x"), "y": pixels("y")}, "isValid(datum.period)"
    colour = {"condition": {"test": path, "value": style.ORANGE}, "value": style.INK}
    leads, labels = label_layers(placed(rows, width, height, _with_path(rows)), color=colour)
    labels["mark"]["fontWeight"] = {"expr": f"{path} ? 'bold' : 'normal'"}
    line = {"color": style.ORANGE, "strokeWidth": 1.4}
    key, heading = "The line joins the word's places in time.", "The path"
    if style.GROUPS in rows:
        key, heading, line["strokeWidth"] = "Squares are the word's places in the groups.", "The places", 0
    key += " A flat picture of many dimensions: distances are rough."
    return {
        "title": title(f"{heading} of {rows['word'][0]} among its neighbours", key, width),
        "data": data(rows),
        "width": width,
        "height": height,
        "view": {"stroke": style.GRID},
        "layer": [
            leads,
            layer("line", line, path, order={"field": "place"}, **place),
            with_tooltip(
                layer("circle", {"color": style.BLUE, "size": 24, "opacity": 1}, f"!{path}", **place), rows
            ),
            layer("square", {"color": style.ORANGE, "size": 60, "opacity": 1}, path, **place),
            labels,
        ],
    }
