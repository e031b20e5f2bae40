"""Charts of how much text there is, by period, group or year."""

import polars as pl

from wordtide.corpus.intervals import Dates
from wordtide.errors import SettingError
from wordtide.present.charts import style
from wordtide.present.charts.style import Spec, data, distinct, layer, number, tip, title, with_tooltip
from wordtide.present.charts.time_axis import TimeAxis

_MOST_GROUPS = 40
_MOST_YEAR_BARS = 130
_PARTS = {"Used": style.BLUE, "Set aside": style.FAINT}


def stats(frame: pl.DataFrame, width: int) -> Spec:
    keys = frame.columns[: frame.columns.index("documents")]
    if keys == ["year"]:
        return _by_year(frame, width)
    name = pl.concat_str([pl.col(key).cast(pl.String).fill_null("(none)") for key in keys], separator=", ")
    rows = style.with_columns(frame, set_aside_tokens=pl.Int64).select(
        "tokens", "set_aside_tokens", period=name
    )
    heading = f"Text by {' and '.join(keys)}"
    if keys == ["period"]:
        time = TimeAxis.of(frame)
        if not time.spans:
            x = style.period_axis(distinct(rows["period"]), width - style.AXIS_WIDTH, "band")
            return _bars(rows, title(heading, "", width), width, x=x)
        return _over_time(rows, time, title(heading, "", width), width)
    key = f"The first {_MOST_GROUPS} of {len(rows):,}." if len(rows) > _MOST_GROUPS else ""
    rows = rows.head(_MOST_GROUPS)
    names = distinct(rows["period"])
    margin = int(min(max(map(style.text_width, names)), width * 0.4))
    y = {
        "field": "period",
        "title": None,
        "scale": {"domain": names},
        "axis": style.label_limit(names, margin),
    }
    return _bars(rows, title(heading, key, width), width, y=y) | {
        "width": width - margin - 20,
        "height": {"step": 20},
    }


def documents(frame: pl.DataFrame, width: int) -> Spec:
    used, tokens = pl.col("status") == "used", pl.col("tokens")
    rows = frame.with_columns(tokens=tokens * used, set_aside_tokens=tokens * ~used)
    dated = rows.drop_nulls("year")
    month, last_month = (pl.col(end).str.extract(r"^(\d{4}-\d\d)") for end in ("date_from", "date_to"))
    if "date_from" in dated and len(dated) and Dates.of(dated).spans_few_years:
        by_month = rows.group_by(period=pl.when(month == last_month).then(pl.format("{}..{}", month, month)))
        months = by_month.agg(pl.sum("tokens", "set_aside_tokens")).sort("period")
        vague = int(months.filter(pl.col("period").is_null())["tokens"].sum())
        months = months.drop_nulls("period")
        if (time := TimeAxis.of(months)).spans and vague < months["tokens"].sum():
            key = "Each bar covers a month." + (
                f" {vague:,} tokens without one are not shown." if vague else ""
            )
            return _over_time(months, time, title("Text over time", key, width), width)
    return _by_year(rows.select("year", "tokens", "set_aside_tokens"), width)


def _over_time(rows: pl.DataFrame, time: TimeAxis, heading: Spec, width: int) -> Spec:
    """Bars of one width, each at the middle of its period."""
    inner = width - style.AXIS_WIDTH
    spec = _bars(rows.join(time.places, on="period"), heading, width, x=time.encoding(inner))
    spec["mark"] |= {"width": max(0.8 * inner * time.narrowest, 1), "orient": "vertical"}
    return spec


def _by_year(frame: pl.DataFrame, width: int) -> Spec:
    dated = frame.drop_nulls("year")
    if dated.is_empty():
        raise SettingError(
            "No text has a date, so there is nothing to draw over time. Give dates with --metadata."
        )
    first, last = (int(year) for year in dated["year"].sort()[[0, -1]])
    most = min(_MOST_YEAR_BARS, width // 5)
    step = next((size for size in (1, 2, 5, 10, 20, 50, 100) if (last - first) / size < most), 1000)
    starts = pl.DataFrame({"year": range(first // step * step, last + 1, step)})
    sums = dated.group_by(pl.col("year").cast(pl.Int64) // step * step).agg(
        pl.sum("tokens", "set_aside_tokens")
    )
    rows = starts.join(sums, on="year", how="left", maintain_order="left")
    rows = rows.with_columns(period=pl.col("year").cast(pl.String))
    undated = frame.filter(pl.col("year").is_null())["tokens"].sum()
    key = f"Each bar covers {step} years. " if step > 1 else ""
    if undated:
        key += f"{undated:,} undated tokens are not shown."
    x = style.period_axis(distinct(rows["period"]), width - style.AXIS_WIDTH, "band", years_apart=step)
    return _bars(rows, title("Text over time", key.strip(), width), width, x=x)


def _bars(rows: pl.DataFrame, heading: Spec, width: int, **across: Spec) -> Spec:
    parts = [
        rows.select("period", pl.col("^day$"), tokens=column, part=pl.lit(part), place=place).filter(
            pl.col("tokens") > 0
        )
        for place, (part, column) in enumerate(zip(_PARTS, ("tokens", "set_aside_tokens"), strict=True))
    ]
    stacked = pl.concat(parts, how="vertical_relaxed")
    stacked = stacked.with_columns(
        tip(pl.format("{}, {}", "period", pl.col("part").str.to_lowercase()), "tokens")
    )
    colour: Spec = {"field": "part", "scale": {"domain": list(_PARTS), "range": list(_PARTS.values())}}
    colour |= {} if len(parts[1]) else {"legend": None}
    along = {
        "y" if "x" in across else "x": number(
            "tokens", "Tokens", axis={"labelExpr": "format(datum.value, '~s')", "tickCount": 5}
        )
    }
    bars = layer("bar", {}, color=colour, order={"field": "place"}, **across, **along)
    size = {"width": width - style.AXIS_WIDTH, "height": 160}
    return {"title": heading, "data": data(stacked), **size, **with_tooltip(bars, stacked)}
