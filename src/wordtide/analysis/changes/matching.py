"""`changes --control`: leave texts out until every side holds the same mix of some columns' values.

This is exact matching. All that follows, from the test to new words and neighbours, then compares like with like.
"""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from wordtide.analysis.changes.series import apart
from wordtide.analysis.grouping import numbered
from wordtide.analysis.units import unit_column, unit_names
from wordtide.corpus.periods import Period
from wordtide.corpus.selection import DECADE, comparable, grouping
from wordtide.errors import SettingError, some_of
from wordtide.facts import Caution, Control, Note
from wordtide.files import digest

_FEW_KEPT = 0.25
_CELL = ("side", "stratum")


def matched(
    periods: Sequence[Period], controls: Sequence[str], unit: str | None
) -> tuple[list[Period], list[Note]]:
    """The periods with the texts that stay, and notes. A stratum is one combination of the controls' values."""
    if not controls:
        return list(periods), []
    documents, notes = apart(periods)
    values = dict(_values(documents, typed) for typed in controls)
    source = unit_column(documents, unit) or ("author" if "author" in documents else "id")
    rows = pl.DataFrame(
        {
            "side": documents["__period"],
            "stratum": pl.select(pl.concat_str(list(values.values()), separator=", ")).to_series(),
            "unit": numbered(unit_names(documents, source)),
            "tokens": documents["tokens"],
            "lot": [digest(name) for name in documents["id"]],
        }
    ).with_row_index("row")
    is_shared = pl.col("side").n_unique().over("stratum") == len(periods)
    shared, lone = rows.filter(is_shared), rows.filter(~is_shared)
    named = " and ".join(values)
    kept = documents[_even_in_tokens(_even_in_units(shared))["row"].sort()]
    if kept["__period"].n_unique() < len(periods):
        raise SettingError(
            f"No value of {named} is found in {_sides(periods)}, so there is nothing alike to compare: "
            f"{periods[0].label} has {_strata(rows.filter(side=0))}, and {periods[-1].label} has "
            f"{_strata(rows.filter(side=len(periods) - 1))}. {_remedy(periods, list(values))}"
        )
    notes.append(Control(columns=tuple(values), kept=len(kept), of_documents=len(documents)))
    if len(lone):
        problem = (
            f"{len(lone):,} documents are left out, since their {named} is not found in {_sides(periods)}: "
            f"{_strata(lone)}. The findings say nothing of those."
        )
        notes.append(Caution(problem, "To keep them, control for a column with fewer values."))
    if len(kept) < _FEW_KEPT * len(documents):
        problem = "Few texts have a match, so a word may drop out of the findings for want of evidence alone."
        notes.append(Caution(problem, "Compare its score with and without --control, and not only its q."))
    sides = (
        kept.filter(pl.col("__period") == side).drop("__period", "__size") for side in range(len(periods))
    )
    return [replace(period, documents=side) for period, side in zip(periods, sides, strict=True)], notes


def _values(documents: pl.DataFrame, typed: str) -> tuple[str, pl.Series]:
    """A column's name and its values, regardless of case. Having none is a value too."""
    cells = grouping(documents, typed)
    name = cells.meta.output_name()
    values = documents.select(comparable(cells)).to_series()
    if (values == "").all():
        raise SettingError(
            f"None of these texts has a {name}, so --control has nothing to match them by. "
            "Choose another column, or give the values with add --metadata TABLE."
        )
    return name, values.replace("", "none")


def _remedy(periods: Sequence[Period], columns: list[str]) -> str:
    if len(columns) > 1:
        return "Control for fewer or coarser columns, or choose selections that share some."
    if columns[0] not in ("year", DECADE):
        return "Leave --control out, choose a column with broader values, or add texts that share some."
    if not any(period.is_group for period in periods):
        return "A control for time serves to compare groups, such as party=A party=B. Leave --control out."
    coarser = (
        f"Use a coarser control, such as {DECADE} for year" if columns[0] == "year" else "Leave --control out"
    )
    return f"{coarser}, or choose groups that overlap in time."


def _sides(periods: Sequence[Period]) -> str:
    return "both selections" if len(periods) == 2 else f"all {len(periods)} periods"


def _strata(rows: pl.DataFrame) -> str:
    sizes = rows.group_by("stratum").agg(pl.sum("tokens")).sort("tokens", "stratum", descending=True)
    return some_of(sizes["stratum"])


def _with_quotas(rows: pl.DataFrame, size: pl.Expr) -> pl.DataFrame:
    """Each side may keep, of each stratum, the least share that it has on any side."""
    cells = rows.group_by(_CELL).agg(size=size).sort(_CELL)
    cells = cells.with_columns(total=pl.col("size").sum().over("side"))
    return cells.select(
        *_CELL, quota=(pl.col("size") / pl.col("total")).min().over("stratum") * pl.col("total")
    )


def _even_in_units(rows: pl.DataFrame) -> pl.DataFrame:
    """Units get one vote each, so their numbers come first. Which of them stay is decided by lot."""
    # Rounding the running total keeps many small strata from all rounding one way.
    running = (pl.col("quota").cum_sum().over("side") + 1e-9).round()
    quotas = _with_quotas(rows, pl.col("unit").n_unique()).with_columns(quota=running)
    quotas = quotas.with_columns(pl.col("quota") - pl.col("quota").shift(fill_value=0).over("side"))
    # The first row's lot, since the lowest would favour units with many texts.
    units = rows.group_by(*_CELL, "unit").agg(pl.col("lot").first()).join(quotas, on=_CELL)
    drawn = units.filter(pl.col("lot").rank("ordinal").over(_CELL) <= pl.col("quota"))
    return rows.join(drawn, on=[*_CELL, "unit"], how="semi")


def _even_in_tokens(rows: pl.DataFrame) -> pl.DataFrame:
    """One author may write mostly in one stratum, and later in another. Each unit keeps at least one text in each."""
    rows = rows.join(_with_quotas(rows, pl.sum("tokens")), on=_CELL)
    rows = rows.with_columns(turn=pl.col("lot").rank("ordinal").over(*_CELL, "unit")).sort("turn", "lot")
    halfway = pl.col("tokens").cum_sum().over(_CELL) - pl.col("tokens") / 2
    return rows.filter((pl.col("turn") == 1) | (halfway <= pl.col("quota")))
