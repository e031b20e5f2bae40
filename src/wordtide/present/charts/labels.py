"""Putting labels beside points so that none covers another."""

import math
from collections.abc import Iterator, Sequence

import polars as pl

from wordtide.present.charts.style import (
    FAINT,
    FONT_SIZE,
    Spec,
    data,
    layer,
    pixels,
    text_width,
    with_tooltip,
)

Box = tuple[float, float, float, float]
_DISTANCES = (7, 16, 28, 42, 58)
_ANGLES = (0, 180, -90, 90, -35, 35, -145, 145, -65, 65, -115, 115)
_POINT_RADIUS = 4


def placed(
    points: pl.DataFrame, width: float, height: float, avoid: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Add each `label`'s centre, `label_x` and `label_y`, to rows with `x` and `y` in pixels.

    Labels keep off the points, or those of `avoid`. Earlier rows choose first.
    A label with no room gets nulls, and one that had to move away
    gets the end of a line that leads to it, `lead_x` and `lead_y`.
    """
    dots = (points if avoid is None else avoid).select("x", "y").rows()
    taken = [_box(x, y, _POINT_RADIUS, _POINT_RADIUS) for x, y in dots]
    places: list[Sequence[float | None]] = []
    for x, y, label in points.select("x", "y", "label").rows():
        half = text_width(label) / 2 + 2, FONT_SIZE / 2 + 1
        for centre, lead in _candidates(x, y, *half):
            left, top, right, bottom = box = _box(*centre, *half)
            inside = left >= 0 and top >= 0 and right <= width and bottom <= height
            if inside and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                places.append((*centre, *lead))
                break
        else:
            places.append([None] * 4)
    schema = dict.fromkeys(("label_x", "label_y", "lead_x", "lead_y"), pl.Float64)
    return points.hstack(pl.DataFrame(places, schema=schema, orient="row"))


def _candidates(
    x: float, y: float, half_width: float, half_height: float
) -> Iterator[tuple[tuple[float, float], Sequence[float | None]]]:
    for distance in _DISTANCES:
        for angle in map(math.radians, _ANGLES):
            across, down = math.cos(angle), math.sin(angle)
            edge = x + distance * across, y + distance * down
            centre = edge[0] + half_width * round(across), edge[1] + half_height * round(down)
            yield centre, edge if distance > _DISTANCES[0] else (None, None)


def _box(x: float, y: float, half_width: float, half_height: float) -> Box:
    return x - half_width, y - half_height, x + half_width, y + half_height


def _overlap(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def label_layers(points: pl.DataFrame, **styles: Spec) -> list[Spec]:
    """Placed labels and their leading lines. `styles` are further encodings of the text."""
    leads = {"x": pixels("x"), "y": pixels("y"), "x2": {"field": "lead_x"}, "y2": {"field": "lead_y"}}
    text = {"x": pixels("label_x"), "y": pixels("label_y"), "text": {"field": "label"}}
    layers = [
        layer("rule", {"color": FAINT}, "isValid(datum.lead_x)", **leads),
        with_tooltip(layer("text", {}, "isValid(datum.label_x)", **text, **styles), points),
    ]
    return [spec | {"data": data(points)} for spec in layers]
