"""One date and one row of metadata for each document, from all the evidence, in the order of trust."""

import io
import re
from collections.abc import Sequence

import polars as pl

from wordtide.errors import some_of
from wordtide.read.columns import (
    AUTHOR_COLUMNS,
    BIRTH,
    DEATH,
    RELEASE,
    column_key,
    columns_named,
    date_columns,
    is_known_column,
)
from wordtide.read.dates import parse_date
from wordtide.read.life_dates import FIRST_WORK, life_years, with_lives
from wordtide.read.metadata import match_rows
from wordtide.read.names import name_dates
from wordtide.read.spans import FIRST, LAST, first_known, only_where, parse_each, stated_dates
from wordtide.settings import LifeDates

_FEWEST_TO_COMPARE, _FAR_YEARS = 10, 50
_RESERVED = re.compile(
    "id|year|year_from|year_to|date_source|status|reason|repairs|tokens|source|register|text"
)


def describe(
    documents: pl.DataFrame,
    tables: Sequence[tuple[str, pl.DataFrame, str | None]],
    *,
    life_dates: LifeDates,
    date_column: str | None = None,
) -> tuple[pl.DataFrame, list[str]]:
    """Each document's years, their source, its author and its other metadata; and notes for the user.

    Each table comes with its name and the column chosen to date it. `date_column` is for files' headers.
    """
    notes: list[str] = []
    own = _own_metadata(documents["metadata"])
    own_date = stated_dates(documents["own_date"], "the documents", notes)
    from_table = documents["from_table"].fill_null(False)
    evidence: list[tuple[str | pl.Series, pl.Series]] = [
        ("option", stated_dates(documents["given_date"], "--date", notes))
    ]
    layers = [own]
    for name, table, dating in tables:
        rows = _matched(documents, table, name, notes)
        layers.append(pl.DataFrame([column.cast(pl.String).gather(rows) for column in table]))
        if rows.count() and (dates := _table_dates(table, dating, name, notes)) is not None:
            evidence.insert(1, ("metadata", dates.gather(rows)))
    chosen = bool(date_column and columns_named(own.columns, [column_key(date_column)]))
    if date_column and not any(columns_named(layer.columns, [column_key(date_column)]) for layer in layers):
        notes.append(f'No table has a column "{date_column}", so it dates nothing. Check --date-column.')
    in_own = _table_dates(own, date_column, "the documents", notes)
    if in_own is not None and chosen:
        evidence.append(("metadata", only_where(~from_table | own_date.is_null(), in_own)))
    evidence.append(
        (from_table.replace_strict({True: "metadata", False: "header"}, return_dtype=pl.String), own_date)
    )
    if in_own is not None:
        evidence.append(("metadata", only_where(~from_table, in_own)))
    evidence.append(("name", name_dates(documents, first_known(evidence)["date"].is_null(), notes)))

    columns = _merged(layers, documents.height)
    lives = life_years(layers, columns)
    if "translated" in documents:
        lives = lives.with_columns(pl.col("translated") | documents["translated"].fill_null(False))
    cover = documents["cover_year"].cast(pl.Int32)
    too_early = (cover < lives["born"] + FIRST_WORK // 2).fill_null(False)
    evidence.append(("cover", only_where(~too_early, parse_each(cover.cast(pl.String), parse_date))))
    dated = with_lives(first_known(evidence).hstack(lives), life_dates, notes)
    notes += _overlooked_dates(columns, dated["date"].is_null())

    middle = (FIRST + LAST) // 2
    result = dated.select(
        id=documents["id"],
        year=pl.when(middle == 0).then(1).otherwise(middle).cast(pl.Int32),
        year_from=FIRST,
        year_to=LAST,
        date_source="source",
        author=columns.pop("author"),
    )
    return result.hstack(_kept(columns, result)), list(dict.fromkeys(notes + _stray_years(result)))


def _stray_years(documents: pl.DataFrame) -> list[str]:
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
    return [
        f"{len(stray):,} documents are dated far from the rest, such as {some_of(named)}. "
        "If that is wrong, give their dates with --metadata."
    ]


def _own_metadata(objects: pl.Series) -> pl.DataFrame:
    lines = objects.cast(pl.String).fill_null("{}").str.replace_all("\n", " ", literal=True)
    if (lines == "{}").all():
        return pl.DataFrame()
    frame = pl.read_ndjson(io.BytesIO(lines.str.join("\n").item().encode()), infer_schema_length=None)
    return pl.DataFrame([column.cast(pl.String) for column in frame])


def _matched(documents: pl.DataFrame, table: pl.DataFrame, name: str, notes: list[str]) -> pl.Series:
    rows, by = match_rows(documents, table)
    if not by:
        notes.append(f"No row of {name} matches a document. It needs a column of ids or file names.")
        return rows
    keys = pl.DataFrame([table[c].cast(pl.String).fill_null("") for c in by])
    key = keys.select(pl.concat_str(pl.all(), separator=" ")).to_series()
    used = rows.drop_nulls().unique()
    unused = key.filter(~pl.int_range(table.height, dtype=pl.UInt32, eager=True).is_in(used.implode()))
    repeated = unused.is_in(key.gather(used).implode())
    if (stray := unused.filter(~repeated)).len():
        notes.append(
            f"{name}: {len(stray):,} of {table.height:,} rows match no document, such as {some_of(stray)}."
        )
    if 0 < 2 * len(unlisted := documents["id"].filter(rows.is_null())) < len(documents):
        notes.append(f"{name} has no row for {len(unlisted):,} documents, such as {some_of(unlisted)}.")
    if (twice := unused.filter(repeated)).len():
        notes.append(f'{name}: {len(twice):,} rows, such as "{twice[0]}", are replaced by a later row.')
    return rows


def _table_dates(table: pl.DataFrame, given: str | None, name: str, notes: list[str]) -> pl.Series | None:
    asked: list[tuple[str, ...]] = [(c,) for c in columns_named(table.columns, [column_key(given or "-")])]
    candidates = (asked[:1] if given else []) or date_columns(table.columns)
    if not candidates:
        released = [
            c for c in table.columns if RELEASE.search(key := column_key(c)) and re.search("issued|date", key)
        ]
        if released and name != "the documents":
            notes.append(
                f'{name}: "{released[0]}" looks like a release date, so it dates nothing. '
                f'If it is when the texts were written, add --date-column "{released[0]}".'
            )
        return None
    dates: pl.Series | None = None
    for names in candidates:
        cells = [table[c].cast(pl.String).alias(str(i)) for i, c in enumerate(names)]
        values = pl.select(pl.concat_str(cells, separator=" to ", ignore_nulls=True)).to_series()
        if column_key(names[0]) == "decade":
            values = values.str.replace(r"^(\d{3}0)$", "${1}s")
        found = stated_dates(values, name, notes)
        if dates is None:
            dates = found
            continue
        first, last = dates.struct.unnest()
        if differ := ((found.struct.field("first") > last) | (found.struct.field("last") < first)).sum():
            notes.append(
                f'In {name}, "{candidates[0][0]}" and "{names[0]}" disagree in {differ:,} rows. '
                "The first is used: choose with --date-column."
            )
        dates = dates.fill_null(found)
    return dates


def _overlooked_dates(columns: dict[str, pl.Series], undated: pl.Series) -> list[str]:
    """A note on a column of unknown name that could date the undated documents."""
    for key, column in columns.items():
        cells = column.filter(undated).drop_nulls().head(100)
        is_explained = is_known_column(key) or any(
            kind.search(column_key(key)) for kind in (RELEASE, BIRTH, DEATH)
        )
        dates = [
            years for cell in cells if not is_explained and len(cell) < 36 and (years := parse_date(cell))
        ]
        if sum(years.first >= 1400 for years in dates) > 0.8 * len(cells):
            return [
                f'Some texts have no date, but the column "{column.name}" holds values such as "{cells[0]}". '
                f'If it says when they were written, add --date-column "{column.name}".'
            ]
    return []


def _merged(layers: Sequence[pl.DataFrame], height: int) -> dict[str, pl.Series]:
    """Columns by lower-case name. A later layer wins wherever it has a value."""
    columns = {"author": pl.Series("author", [None] * height, pl.String)}
    for layer in layers:
        authors = [layer[c].alias("author") for c in reversed(columns_named(layer.columns, AUTHOR_COLUMNS))]
        for column in (*layer, *authors):
            earlier = columns.get(column.name.lower())
            columns[column.name.lower()] = (
                column if earlier is None else column.fill_null(earlier).alias(earlier.name)
            )
    return columns


def _kept(columns: dict[str, pl.Series], result: pl.DataFrame) -> list[pl.Series]:
    kept = []
    for key, column in columns.items():
        if _RESERVED.fullmatch(key):
            if (
                key in result
                and column.str.strip_suffix(".0")
                .eq_missing(result[key].cast(pl.String))
                .filter(column.is_not_null())
                .all()
            ):
                continue
            while key in columns:
                key = f"metadata_{key}"
            column = column.alias(key)
        kept.append(column)
    return kept
