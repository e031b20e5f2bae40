"""What the report and the explorer share: templates, the style sheet and figures."""

from collections.abc import Callable, Sequence
from functools import cache

import polars as pl
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordtide import __version__
from wordtide.cache import Cache
from wordtide.corpus.tokenise import plain
from wordtide.facts import Note
from wordtide.present import charts
from wordtide.present.charts.style import COLOURS
from wordtide.present.terminal import cell, year
from wordtide.settings import LEVEL


@cache
def templates(*packages: str) -> Environment:
    """The shared templates, and those of further packages. Everything put into them is escaped."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "wordtide.present")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: "" if value is None else value,
    )
    environment.filters |= {
        "thousands": _formatter(",.0f"),
        "fixed": _formatter("z.2f"),
        "year": year,
        "cell": cell,
        "percent": _formatter(".0%"),
    }
    environment.globals |= {"colours": COLOURS, "version": __version__, "level": LEVEL}
    environment.globals["why_no_charts"] = charts.why_no_charts
    return environment


def _formatter(pattern: str) -> Callable[[float | None], str]:
    return lambda value: "" if value is None else format(value, pattern).replace("-", "−")


def figure(
    kind: str, frame: pl.DataFrame, width: int, cache: Cache | None = None, notes: Sequence[Note] = ()
) -> Markup:
    """A chart for a page, which gives it a heading of its own. With a `cache`, it is drawn only once."""
    if charts.why_no_charts():  # The page says so, and opens the chart's table.
        return Markup()
    spec = charts.chart_for(kind, frame, width=width, titled=False, notes=notes)
    if cache is None:
        return Markup(charts.inline_svg(spec))
    return Markup(
        cache.table("figure", spec, lambda: pl.DataFrame({"svg": [charts.inline_svg(spec)]})).item()
    )


def containing(text: str, *columns: str) -> pl.Expr:
    """Whether any of the columns holds the text, whatever the case and accents."""
    cells = (plain(pl.col(column).cast(pl.String).fill_null("")) for column in columns)
    return pl.any_horizontal(cell.str.contains(plain(pl.lit(text)), literal=True) for cell in cells)
