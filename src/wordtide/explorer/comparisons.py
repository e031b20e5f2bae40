"""What there is to compare in a study, and what was compared before."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from wordtide.errors import WordtideError
from wordtide.files import atomic
from wordtide.study import Study

_MOST_VALUES_OF_A_GROUP = 300
_MOST_SUGGESTED = 4
_MOST_EARLIER = 8
_MOST_SINGLE_YEARS = 30
_NO_GROUPS = ("id", "status", "reason", "verdict", "repairs", "date_.*", "year.*", "tokens")


@dataclass(frozen=True)
class Choices:
    selections: dict[str, list[str]] = field(default_factory=dict)
    """By the heading to list them under."""
    columns: list[str] = field(default_factory=list)
    """Those that divide the documents into groups."""
    suggested: list[tuple[str, str]] = field(default_factory=list)


def choices(study: Study) -> Choices:
    try:
        used, planned = study.documents().frame.filter(status="used"), study.periods(small=True)
    except WordtideError:  # The parts of the page say what is wrong.
        return Choices()
    years = used["year"].filter(used["year"] > 0).unique().sort()
    selections = {
        "The study’s periods": [period.label for period in planned],
        "Decades": [f"{decade}s" for decade in (years // 10 * 10).unique().sort() if decade],
        "Years": [*map(str, years)] if len(years) <= _MOST_SINGLE_YEARS else [],
    }
    groups = _groups(used)
    fewest_first = sorted(groups.values(), key=len)[:_MOST_SUGGESTED]
    return Choices(
        selections | {f"By {column}": sorted(values) for column, values in groups.items()},
        list(groups),
        [(values[0], values[1]) for values in fewest_first],
    )


def _groups(used: pl.DataFrame) -> dict[str, list[str]]:
    """For each column that groups the documents, a selection for each value, those with most text first."""
    groups = {}
    for column in used.select(pl.col(pl.String, pl.Int64)).drop(f"^({'|'.join(_NO_GROUPS)})$"):
        if 2 <= column.drop_nulls().n_unique() <= min(_MOST_VALUES_OF_A_GROUP, len(used) // 2):
            sizes = (
                pl.DataFrame({"value": column, "tokens": used["tokens"]}).drop_nulls().group_by("value").sum()
            )
            groups[column.name] = [
                f"{column.name}={value}" for value in sizes.sort(-pl.col("tokens"), "value")["value"]
            ]
    return groups


def earlier(study: Study, latest: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    """The comparisons that were made of these texts, the last one first, after noting the `latest`."""
    path, made = study.cache.path("comparisons", None, ".json"), []
    with suppress(OSError, ValueError):
        made = [*map(tuple, json.loads(path.read_bytes()))]
    if latest and made[:1] != [latest]:
        made = [*dict.fromkeys([latest, *made])][:_MOST_EARLIER]
        with suppress(OSError), atomic(path) as temporary:
            temporary.write_text(json.dumps(made), encoding="utf-8")
    return made
