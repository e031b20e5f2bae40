"""Lines over the periods: frequency, timelines, senses and stability."""

import polars as pl

from wordtide.analysis.vectors.stability import smoothed
from wordtide.errors import SettingError, some_of
from wordtide.present.charts import style
from wordtide.present.charts.style import Spec, data, distinct, layer, number, tip, title, with_tooltip
from wordtide.present.charts.time_axis import TimeAxis
from wordtide.present.terminal import cell

_MOST_MARKED_PERIODS = 30
_MOST_PERIODS_WITH_WHISKERS = 3
_MOST_PANELS = 24
_STRIP_HEIGHT = 52
_WHISKERS_APART = 7
_ROOM_FOR_INTERVALS = 2
_WASH = 0.16
_LEAST_JACCARD_SHOWN = 0.2
_DRAWN = ("value", "smoothed", "seed_smoothed", "per_million")
_LEGEND_SYMBOL_WIDTH = 64
_GAPS = {"invalid": "break-paths-show-domains"}


def frequency(frame: pl.DataFrame, width: int) -> Spec:
    rows = frame.with_columns(series="form" if "form" in frame else "word", value="per_million")
    measures = (name for name in ("per_million", "low", "high", "count") if name in frame)
    rows, key = rows.with_columns(tip(_subject(), *measures)), _interval_key(rows) if "low" in rows else ""
    top = _ROOM_FOR_INTERVALS * rows.select(pl.max("value").fill_null(0)).item()
    if top and "high" in rows and (rows["high"] > top).any():
        # A tiny group's interval would flatten every line.
        rows, key = (
            rows.with_columns(pl.col("high").clip(upper_bound=top)),
            f"{key} Some are cut off at the top.",
        )
    return _lines(rows, width, "Frequency of {}", number("value", "Uses per million words"), key)


def timeline(frame: pl.DataFrame, width: int) -> Spec:
    rows = style.with_columns(frame, low=pl.Float64, high=pl.Float64, change_point=pl.Boolean)
    key = _interval_key(rows)
    if rows["change_point"].any():
        key += " A ring marks a change point."
    if "other" in frame:
        rows = rows.with_columns(series=pl.format("{} and {}", "word", "other"), value="similarity")
        heading, measure, y = "Similarity of {}", "similarity", number("value", "Similarity")
    else:
        rows = rows.with_columns(series="word", value="score")
        heading, measure, y = "Change in the use of {}", "score", number("value", style.size_label(frame))
    return _lines(rows.with_columns(tip(_subject(), measure, "low", "high")), width, heading, y, key)


def axis(frame: pl.DataFrame, width: int) -> Spec:
    rows = frame.with_columns(series="word", value="position")
    rows = rows.with_columns(tip(_subject(), "position", "low", "high"))
    spec = _lines(
        rows, width, "Position of {}", number("value", "Position between the poles"), _interval_key(rows)
    )
    middle = {"data": {"values": [{}]}, "mark": {"type": "rule", "color": style.MUTED}}
    lines = {"encoding": spec.pop("encoding"), "layer": spec["layer"]}
    return spec | {"layer": [middle | {"encoding": {"y": {"datum": 0, "axis": {"grid": True}}}}, lines]}


def senses(frame: pl.DataFrame, width: int) -> Spec:
    """A strip for each sense, since their intervals would hide each other in one panel."""
    words, time, inner = distinct(frame["word"]), TimeAxis.of(frame), width - style.AXIS_WIDTH
    parts = [pl.format("{}:", "sense"), pl.col("label")]
    if len(words) > 1:
        parts.insert(0, pl.col("word"))
    rows = style.with_columns(frame, low=pl.Float64, high=pl.Float64)
    rows = rows.with_columns(series=pl.concat_str(parts, separator=" ", ignore_nulls=True), value="share")
    names = distinct(rows["series"])
    rows = _gridded(rows.with_columns(tip(_subject(), "share", "low", "high")), time)
    y = number("value", scale={"domain": [0, 1]}, axis={"format": "%", "values": [0, 0.5, 1]})
    look: dict[str, Spec] = {
        "color": {"value": style.BLUE},
        "shape": {"value": "circle"},
        "strokeDash": {"value": [1, 0]},
    }
    header = {"labelOrient": "top", "labelAnchor": "start", "labelPadding": 6, "labelLimit": inner}
    header |= {"labelFontSize": style.FONT_SIZE, "labelFontWeight": "bold", "labelColor": style.INK}
    strip = {"x": time.encoding(inner)}
    key = f"Each sense's share of the uses. {_interval_key(rows)}"
    return {
        "title": title(f"Senses of {', '.join(words)}", key, width),
        "data": data(rows),
        "facet": {"row": {"field": "series", "sort": names, "title": None, "header": header}},
        "spacing": 16,
        "spec": {
            "width": inner,
            "height": _STRIP_HEIGHT,
            "encoding": strip,
            "layer": _interval_layers(rows, y, look["color"]) + _line_layers(rows, y, look),
        },
    }


def stability(frame: pl.DataFrame, width: int) -> Spec:
    words = style.with_columns(frame, jaccard=pl.Float64, smoothed=pl.Float64, seed_jaccard=pl.Float64)
    groups = words.partition_by("word")
    columns = 2 if len(groups) > 3 and width >= 600 else 1
    names = ["Jaccard of neighbours, smoothed", "Frequency (right axis)"]
    if words["seed_jaccard"].count():
        names.append("Between two seeds, smoothed")
    panels = [
        _stability_panel(group, TimeAxis.of(frame), names, width if columns == 1 else width * 3 // 4)
        for group in groups[:_MOST_PANELS]
    ]
    spec = {"concat": panels, "columns": columns, "spacing": 18}
    if len(groups) > _MOST_PANELS:
        spec["title"] = title("Stability", f"The first {_MOST_PANELS} of {len(groups):,} words.", width)
    return spec


def _stability_panel(rows: pl.DataFrame, time: TimeAxis, names: list[str], width: int) -> Spec:
    both = rows.drop_nulls(["jaccard", "per_million"])
    rho = both.select(pl.corr("jaccard", "per_million", method="spearman").fill_nan(None)).item()
    verdict = "too few periods for a correlation" if len(both) < 3 else "no correlation can be computed"
    verdict = f"Spearman ρ = {rho:.2f}".replace("-", "−") if len(both) >= 3 and rho is not None else verdict
    rows = _gridded(rows.with_columns(series="word", seed_smoothed=smoothed(pl.col("seed_jaccard"))), time)
    rows = rows.with_columns(tip(_subject(), "jaccard", "smoothed", "seed_jaccard", "per_million"))
    inner = width - 2 * style.AXIS_WIDTH

    def drawn(name: str, y: Spec) -> list[Spec]:
        look = _look(
            names, "drawn", [style.BLUE, style.ORANGE, style.MUTED], _legend(names, time.periods, width)
        )
        named = data(rows.with_columns(drawn=pl.lit(name)))
        return [spec | {"data": named} for spec in _line_layers(rows, y, look)]

    highest = rows.select(pl.max_horizontal(pl.max("smoothed", "seed_smoothed"), _LEAST_JACCARD_SHOWN)).item()
    scale = {"domain": [0, highest], "nice": True}
    left = number("smoothed", "Jaccard similarity", scale=scale, axis={"tickCount": 5})
    right = number(
        "per_million", "Uses per million words", axis={"orient": "right", "grid": False, "tickCount": 5}
    )
    seeds = drawn(names[2], left | {"field": "seed_smoothed"}) if len(names) > 2 else []
    return {
        "title": title(f"{rows['series'][0]}: {verdict}", "", width * 5 // 4) | {"style": "panel"},
        "width": inner,
        "height": _height(width),
        "encoding": {"x": time.encoding(inner)},
        "layer": [{"layer": seeds + drawn(names[0], left)}, {"layer": drawn(names[1], right)}],
        "resolve": {"scale": {"y": "independent"}},
    }


def _subject() -> pl.Expr:
    return pl.concat_str("series", pl.col("^group$"), "period", separator=", ")


def _height(width: int) -> int:
    return min(max(width * 2 // 5, 140), 240)


def _is_banded(rows: pl.DataFrame) -> bool:
    is_long = rows["period"].drop_nulls().n_unique() > _MOST_PERIODS_WITH_WHISKERS
    return is_long and style.GROUPS not in rows


def _interval_key(rows: pl.DataFrame) -> str:
    return "Shading shows the interval." if _is_banded(rows) else "Whiskers show the interval."


def _gridded(rows: pl.DataFrame, time: TimeAxis) -> pl.DataFrame:
    """A row for every series and place on the axis, so that a line breaks where a value is missing."""
    grid = rows.select("series").unique(maintain_order=True)
    grid = grid.join(time.places, how="cross", maintain_order="left_right")
    rows = rows.with_columns(period=pl.Series([cell(period) for period in rows["period"]]))
    rows = grid.join(rows, on=["series", "period"], how="left", maintain_order="left")
    return rows.with_columns(_alone(field).alias(f"{field}_alone") for field in _DRAWN if field in rows)


def _look(names: list[str], field: str, colours: list[str], legend: Spec | None) -> dict[str, Spec]:
    """Tell series apart three ways, so that grey print and colour-blind readers lose nothing."""
    ranges = {"color": colours, "strokeDash": style.SERIES_DASHES}
    look = {
        channel: {"field": field, "scale": {"domain": names, "range": values}, "legend": legend}
        for channel, values in ranges.items()
    }
    # Vega-Lite merges legends with equal domains, and the shapes would then hide the dashes.
    apart = {"domain": [*names, ""], "range": style.SERIES_SHAPES}
    return look | {"shape": {"field": field, "scale": apart, "legend": None}}


def _legend(names: list[str], periods: list[str], width: int) -> Spec:
    columns = max(int(width // (max(map(style.text_width, names)) + _LEGEND_SYMBOL_WIDTH)), 1)
    legend: Spec = {"columns": columns, "labelLimit": width - 2 * _LEGEND_SYMBOL_WIDTH, "symbolOpacity": 1}
    legend |= {"symbolType": "stroke", "symbolSize": 700, "symbolStrokeWidth": 1.6}
    # A legend's symbol can show the dash or the mark, so the mark goes into the label.
    marked = {"labelExpr": f"slice('{style.SERIES_SIGNS}', datum.index, datum.index + 1) + ' ' + datum.label"}
    return legend | (marked if len(periods) <= _MOST_MARKED_PERIODS else {})


def _alone(field: str) -> pl.Expr:
    """Whether a value has a gap on both sides, and so no line or band to show it."""
    return (pl.col(field).shift(1).is_null() & pl.col(field).shift(-1).is_null()).over("series")


def _line_layers(rows: pl.DataFrame, y: Spec, look: dict[str, Spec]) -> list[Spec]:
    """A line with a mark in each period. Among many periods, only a lone value is marked. Groups are not joined."""
    is_joined = style.GROUPS not in rows
    crowded = is_joined and rows["period"].drop_nulls().n_unique() > _MOST_MARKED_PERIODS
    dots = {"filled": True, "opacity": 1, "size": 30 if crowded else 40}
    # The unseen marks are still there to point at.
    unseen = {"condition": {"test": f"datum.{y['field']}_alone", "value": 1}, "value": 0}
    shape = {"opacity": unseen} if crowded else {"shape": look["shape"]}
    line = {"order": {"field": "place"}, "color": look["color"], "strokeDash": look["strokeDash"]}
    return [
        layer("line", {"strokeWidth": 1.6 if is_joined else 0, **_GAPS}, y=y, **line),
        with_tooltip(layer("point", dots, y=y, color=look["color"], **shape), rows),
    ]


def _interval_layers(rows: pl.DataFrame, y: Spec, colour: Spec) -> list[Spec]:
    span = {"y": y | {"field": "low"}, "y2": {"field": "high"}, "color": colour}
    if not _is_banded(rows):
        return [layer("rule", {"strokeWidth": 1.2}, **span)]
    return [
        layer("area", {"opacity": _WASH, **_GAPS}, **span),
        layer("rule", {"opacity": _WASH, "strokeWidth": 8}, "datum.value_alone", **span),
    ]


def _lines(rows: pl.DataFrame, width: int, heading: str, y: Spec, key: str = "") -> Spec:
    """A line for each value of the column `series` and, if there is a column `group`, for each group."""
    subjects = distinct(rows["series"])
    if not rows["value"].count():
        raise SettingError(
            f"There is nothing to draw: no period has a figure for {some_of(subjects)}, for want of uses. "
            "Choose longer periods, or commoner words."
        )
    if "group" in rows:
        rows = rows.with_columns(
            series=pl.format("{}, {}", "series", "group") if len(subjects) > 1 else "group"
        )
    time, count = TimeAxis.of(rows), rows["series"].n_unique()
    if count > style.MOST_SERIES:
        order = rows.group_by("series", maintain_order=True).agg(pl.mean("value"))
        if "group" not in rows:  # Groups come largest first, and the highest would be the small and noisy.
            order = order.sort("value", descending=True, nulls_last=True, maintain_order=True)
        rows = rows.join(order.head(style.MOST_SERIES), on="series", how="semi", maintain_order="left")
        key += f" The {'first' if 'group' in rows else 'highest'} {style.MOST_SERIES} of {count:,} are drawn."
    names, rows, inner = distinct(rows["series"]), _gridded(rows, time), width - style.AXIS_WIDTH
    guide = _legend(names, time.periods, width) if len(names) > 1 or "group" in rows else None
    look = _look(names, "series", style.SERIES_COLOURS, guide)
    y = {"axis": {"tickCount": 5}} | y
    layers = _line_layers(rows, y, look)
    if "low" in rows:
        layers = _interval_layers(rows, y, look["color"]) + layers
    if "change_point" in rows:
        ring = {"size": 260, "color": style.INK, "strokeWidth": 1.4, "opacity": 1}
        layers.append(layer("point", ring, "datum.change_point", y=y))
    if "low" in rows and not _is_banded(rows):
        # Whiskers at one place would hide each other.
        rows = rows.with_columns(shift=(pl.col("series").rle_id() - (len(names) - 1) / 2) * _WHISKERS_APART)
        layers = [each | {"mark": each["mark"] | {"xOffset": {"expr": "datum.shift"}}} for each in layers]
    return {
        "title": title(heading.format(", ".join(subjects if "group" in rows else names)), key.strip(), width),
        "data": data(rows),
        "width": inner,
        "height": _height(width),
        "encoding": {"x": time.encoding(inner)},
        "layer": layers,
    }
