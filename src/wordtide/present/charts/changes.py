"""Charts of a comparison: the top words with their intervals, and every word's size against its frequency."""

import math

import polars as pl

from wordtide.errors import SettingError
from wordtide.facts import Scope
from wordtide.present.charts import style
from wordtide.present.charts.labels import label_layers, placed
from wordtide.present.charts.style import Spec, data, distinct, layer, number, tip, title, with_tooltip
from wordtide.present.outline import OF_MEANING, headings, under_heads

_MOST_ROWS = 60
_MOST_LABELS = 25
_ROW, _LINE = 19, 13
_CELL_PIXELS = 5


def _scored(frame: pl.DataFrame) -> pl.DataFrame:
    optional: dict[str, object] = {"low": pl.Float64, "high": pl.Float64, "changed": pl.Boolean}
    optional |= dict.fromkeys(("kind", "because", "head", "heading"), pl.String)
    rows = style.with_columns(frame, **optional).drop_nulls("score")
    if rows.is_empty():
        raise SettingError("None of these words has a score, so there is no size of change to draw.")
    rows = rows.with_columns(tip(pl.col("word"), "score", "low", "high"))
    return rows.with_columns(tip=pl.concat_str("tip", "because", separator=". ", ignore_nulls=True))


def _moved(rows: pl.DataFrame) -> str:
    return "differed" if style.GROUPS in rows else "moved"


def with_headings(frame: pl.DataFrame, scope: Scope | None) -> pl.DataFrame:
    """A ranking that gives reasons, head by head and with each row's `heading`."""
    if not {"kind", "why"} <= set(frame.columns):
        return frame
    return under_heads(frame).with_columns(heading=pl.col("head").replace(headings(scope)))


def changes(frame: pl.DataFrame, width: int) -> Spec:
    rows = _scored(frame)
    if len(rows) > _MOST_ROWS:
        return size_against_frequency(frame, width)
    apart = pl.when(pl.col("kind").is_in(["name", "number"]), pl.col("heading").is_null()).then(
        pl.format(" ({})", "kind")
    )
    rows = rows.with_columns(label=pl.concat_str("word", apart, ignore_nulls=True))
    margin = min(max(map(style.text_width, distinct(rows["label"]))) + 10, width * 0.4)
    inner = width - margin - 10
    places, lines, height = _laid_out(rows, width, inner)
    rows = rows.with_columns(y=pl.Series(places))
    x = number("score", style.size_label(rows), axis={"tickCount": 6, "grid": False})
    fill = {"condition": {"test": "datum.changed === false", "value": style.PAPER}, "value": style.BLUE}
    key = ""
    if rows["low"].count():
        key = "Lines show intervals. A hollow dot is no finding."

    def text(look: Spec, across: float, when: str | None = None) -> Spec:
        return layer(
            "text", {"baseline": "middle"} | look, when, x={"value": across}, text={"field": "label"}
        )

    heading = text({"align": "left", "fontWeight": "bold"}, -margin, "datum.is_heading")
    reason = text(
        {"align": "left", "color": style.MUTED, "fontSize": style.FONT_SIZE - 1}, 0, "!datum.is_heading"
    )
    return {
        "title": title(f"The words that {_moved(rows)} most", key, width),
        "data": data(rows),
        "width": inner,
        "height": height,
        "encoding": {"y": style.pixels("y")},
        "layer": [
            layer("rule", {"color": style.GRID}, x={"value": 0}, x2={"value": inner}),
            text({"align": "right", "limit": margin - 6}, -6),
            *(each | {"data": data(lines)} for each in (heading, reason)),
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


def _laid_out(rows: pl.DataFrame, width: int, inner: float) -> tuple[list[int], pl.DataFrame, int]:
    """How far down each word lies, the lines of headings and reasons between the words, and the whole height."""
    places, lines, y, last = [], [], 0, None
    for heading, because in rows.select("heading", "because").rows():
        if heading != last:
            y += _LINE // 2 if last else 0
            for line in style.caption(heading, width * 4 // 5):
                lines.append((y := y + _LINE + 2, line, True))
        last = heading
        places.append(y := y + _ROW)
        for line in style.caption(because, int(inner)):
            lines.append((y := y + _LINE, line, False))
    schema = {"y": pl.Int64, "label": pl.String, "is_heading": pl.Boolean}
    return places, pl.DataFrame(lines, schema, orient="row"), y + _LINE


def size_against_frequency(frame: pl.DataFrame, width: int) -> Spec:
    rows = _scored(frame).with_columns(uses=pl.sum_horizontal("count_from", "count_to").clip(1))
    inner, height = width - style.AXIS_WIDTH, min(max(width * 3 // 5, 280), 400)
    uses, scores = rows["uses"].to_numpy(), rows["score"].to_numpy()
    least, most = float(uses.min()) / 1.3, float(uses.max()) * 1.6
    top = max(float(scores.max()), 0.01) * 1.08
    # Rare words scatter far below zero by chance, and would take half the room. The leaders always show.
    bottom = min(max(float(scores.min()), -top / 5), float(scores[:_MOST_LABELS].min()), 0)
    below, rows = int((scores < bottom).sum()), rows.filter(pl.col("score") >= bottom)
    rows = rows.with_columns(
        x=(pl.col("uses") / least).log() / math.log(most / least) * inner,
        y=(top - pl.col("score")) / (top - bottom) * height,
        label="word",
    )
    changed = rows.filter("changed")
    named = (changed if len(changed) else rows).head(_MOST_LABELS * width // 640)
    # Dots that would fall on the same spot are drawn once, which keeps a whole vocabulary quick and small.
    spot = (pl.col("x", "y") / _CELL_PIXELS).round()
    crowd = rows.filter(pl.struct(spot).is_first_distinct()).select("uses", "score")
    decades = [10**power for power in range(12) if least <= 10**power <= most]
    axis = {"format": ",d"} | ({"values": decades} if len(decades) > 1 else {"tickCount": 4})
    size = style.size_label(rows)
    place = {
        "x": number("uses", "Uses", scale={"type": "log", "domain": [least, most], "nice": False}, axis=axis),
        "y": number("score", size, scale={"domain": [bottom, top], "nice": False}, axis={"tickCount": 6}),
    }
    marked = pl.concat([changed, named]).unique("word", maintain_order=True)
    marked = marked.select(
        "uses", "score", "x", "y", "tip", f"^{style.LINK}$", apart=pl.col("head").is_in(OF_MEANING).not_()
    )
    strong = {
        "color": style.ORANGE if len(changed) else style.MUTED,
        "size": 30,
        "opacity": 1,
        "filled": True,
    }
    shape = {"shape": "square" if len(changed) else "circle"}
    marks = [layer("point", strong | shape, "!datum.apart" if len(changed) else None, **place)]
    key = "Each dot is a word. "
    if len(changed):
        key += f"Squares {_moved(rows)} beyond chance and general drift."
        if marked["apart"].any():
            key += " So did triangles, but as topics, phrases, names or numerals."
            look = strong | {"color": style.BLUE, "shape": "triangle-up"}
            marks.insert(0, layer("point", look, "datum.apart", **place))
    elif rows["changed"].count():
        key += f"Those named head the list. None {_moved(rows)} beyond chance and general drift."
    else:
        key += "Those named head the list."
    if below:
        key += f" Chance puts {below:,} more below the axis."
    return {
        "title": title(f"{size} against frequency", key, width),
        "width": inner,
        "height": height,
        "layer": [
            layer("circle", {"color": style.FAINT, "size": 12, "opacity": 0.7}, **place)
            | {"data": data(crowd)},
            *(with_tooltip(mark, rows) | {"data": data(marked)} for mark in marks),
            *label_layers(placed(named, inner, height, marked)),
        ],
    }
