"""Each chart, defined once in Vega-Lite, for files, notebooks, the report and the explorer."""

from collections.abc import Callable, Sequence

import polars as pl

from wordtide.errors import SettingError
from wordtide.facts import Against, Caution, Collocation, Control, Note, Poles, Scope, fact_in, facts_in
from wordtide.present.charts import changes, collocates, corpus, neighbours, series
from wordtide.present.charts.render import RENDERERS, inline_svg, save_chart
from wordtide.present.charts.renderer import why_no_charts
from wordtide.present.charts.style import CONFIG, GROUPS, LINK, Spec, caption
from wordtide.present.charts.time_axis import CLOSED

__all__ = ["CHARTS", "LINK", "RENDERERS", "Spec", "chart_for", "inline_svg", "save_chart", "why_no_charts"]

CHARTS: dict[str, Callable[[pl.DataFrame, int], Spec]] = {
    "changes": changes.changes,
    "size-frequency": changes.size_against_frequency,
    "neighbours": neighbours.panels,
    "collocates": collocates.panels,
    "map": neighbours.word_map,
    "frequency": series.frequency,
    "stability": series.stability,
    "timeline": series.timeline,
    "axis": series.axis,
    "senses": series.senses,
    "stats": corpus.stats,
    "periods": corpus.stats,
    "documents": corpus.documents,
}


def chart_for(
    kind: str, frame: pl.DataFrame, *, width: int = 640, titled: bool = True, notes: Sequence[Note] = ()
) -> Spec:
    """The chart of a result, about `width` pixels wide. A page with its own headings and notes asks for no title."""
    if kind not in CHARTS:
        raise SettingError(f"There is no chart of {kind.replace('_', ' ')}, only a table. Save that instead.")
    if frame.is_empty():
        raise SettingError(f"The table of {kind} has no rows, so there is nothing to draw.")
    scope = fact_in(notes, Scope)
    if scope and scope.closed != scope.periods and scope.closed and "period" in frame:
        closed = dict(zip(scope.periods, scope.closed, strict=True))
        frame = frame.with_columns(pl.col("period").replace(closed).alias(CLOSED))
    if scope and scope.of_groups:
        frame = frame.with_columns(pl.lit(True).alias(GROUPS))
    if kind == "changes":
        frame = changes.with_headings(frame, scope)
    spec = CHARTS[kind](frame, width)
    if kind == "neighbours":
        # A period without a vector has no rows, so only a caption can say that it is missing.
        missing = " ".join(caution.problem for caution in facts_in(notes, Caution))
        spec["title"]["subtitle"] += caption(missing, width)
    settings = [note for note in notes if isinstance(note, Collocation | Control | Against | Poles)]
    for setting in settings if titled else ():
        spec["title"]["subtitle"] = caption(str(setting), width) + spec["title"].get("subtitle", [])
    if kind == "changes" and scope:
        spec["title"]["subtitle"] = caption(scope.sentence, width) + spec["title"].get("subtitle", [])
    if not titled and "title" in spec:
        key = spec.pop("title").get("subtitle")
        spec |= {"title": {"text": key, "style": "key"}} if key else {}
    return {"$schema": "https://vega.github.io/schema/vega-lite/v6.json", "config": CONFIG, **spec}
