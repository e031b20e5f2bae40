"""Notes on dates that may be wrong, or that went unused."""

import re

import polars as pl

from wordtide.errors import some_of
from wordtide.read.columns import BIRTH, DEATH, RELEASE, column_key, is_known_column
from wordtide.read.dates import parse_date
from wordtide.read.spans import Evidence, disagree

_FEWEST_TO_COMPARE, _FAR_YEARS = 10, 50
_SOURCES = {
    "user": "your correction",
    "option": "--date",
    "metadata": "a table",
    "header": "the file's header",
    "name": "the file's name",
    "cover": "the title page",
}


def disagreements(best: pl.DataFrame, evidence: Evidence) -> list[str]:
    """A note for each kind of evidence that gives other years than those that are used."""
    notes = []
    for source, dates in evidence[1:]:
        if not dates.count() or not (differs := disagree(best["date"], dates)).any():
            continue
        rows = best.with_columns(other=dates.struct.field("first"), kind=pl.lit(source)).filter(differs)
        for (kind, used), group in rows.filter(pl.col("kind") != pl.col("source")).group_by(
            "kind", "source", maintain_order=True
        ):
            one = group.row(0, named=True)
            notes.append(
                f"{len(group):,} documents keep the date from {_SOURCES[used]}, though {_SOURCES[kind]} gives another. "
                f'For example, "{one["id"]}" is dated {one["date"]["first"]}, not {one["other"]}.'
            )
    return notes


def stray_years(documents: pl.DataFrame) -> list[str]:
    """A note on a few dates far from all the rest, which are mostly slips or numbers taken for years."""
    dated = documents.drop_nulls("year")
    if len(dated) < _FEWEST_TO_COMPARE:
        return []
    early, late = dated["year"].sort()[[len(dated) // 10, -1 - len(dated) // 10]]
    margin = max(_FAR_YEARS, late - early)
    stray = dated.filter(~pl.col("year").is_between(early - margin, late + margin))
    if not 0 < len(stray) <= max(3, len(dated) / 20):
        return []
    named = stray.select(pl.format("{}: {}, by {}", "id", "year", "date_source")).to_series()
    some = "1 document is" if len(stray) == 1 else f"{len(stray):,} documents are"
    return [
        f"{some} dated far from the rest, such as {some_of(named)}. "
        "If that is wrong, give their dates with --metadata."
    ]


def overlooked_dates(columns: dict[str, pl.Series], undated: pl.Series) -> list[str]:
    """A note on a column of unknown name that could date the undated documents."""
    if not undated.any():
        return []
    for key, column in columns.items():
        if (unused := column.filter(undated).drop_nulls()).is_empty():
            continue
        cells = column.drop_nulls().gather_every(1 + column.count() // 100)
        is_explained = is_known_column(key) or any(
            kind.search(column_key(key)) for kind in (RELEASE, BIRTH, DEATH)
        )
        dates = [
            years for cell in cells if not is_explained and len(cell) < 36 and (years := parse_date(cell))
        ]
        if sum(years.first >= 1400 for years in dates) <= 0.8 * len(cells):
            continue
        # A column that is already in use has only the likes of "n.d." left.
        if example := next(filter(parse_date, unused.unique(maintain_order=True).head(100)), None):
            return [
                f'Some texts have no date, but the column "{column.name}" holds values such as "{example}". '
                f'If it says when they were written, add --date-column "{column.name}".'
            ]
    lives = [
        c.name
        for key, c in columns.items()
        if re.fullmatch("born|died|(birth|death)(year)?", column_key(key))
    ]
    return [
        f'Some texts have no date, and the column "{name}" does not say whose life it gives. '
        "If it is the author's, call the columns author_birth and author_death."
        for name in lives[:1]
    ]
