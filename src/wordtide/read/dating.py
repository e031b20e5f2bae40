"""One date and one row of metadata for each document, from all the evidence, in the order of trust."""

import io
import re
from collections.abc import Mapping, Sequence

import polars as pl

from wordtide.errors import some_of
from wordtide.read.cells import MISSING
from wordtide.read.columns import (
    AUTHOR_COLUMNS,
    TITLE_COLUMNS,
    TRANSLATOR_COLUMNS,
    column_key,
    columns_named,
)
from wordtide.read.date_notes import disagreements, overlooked_dates, stray_years
from wordtide.read.days import DAY_AND_MONTH, parse_span
from wordtide.read.life_dates import FIRST_WORK, life_years, with_lives
from wordtide.read.metadata import match_rows
from wordtide.read.names import name_dates
from wordtide.read.spans import (
    END,
    FIRST,
    LAST,
    START,
    Evidence,
    first_known,
    iso_text,
    only_where,
    parse_each,
    refined,
    stated_dates,
)
from wordtide.read.table_dates import table_dates, unused_release_dates
from wordtide.settings import DateFormat, LifeDates

_OWN = "the documents"
_RESERVED = re.compile(
    "id|year|year_from|year_to|date_from|date_to|date_source|status|reason|repairs|tokens|source|register|text"
)


def describe(
    documents: pl.DataFrame,
    tables: Sequence[tuple[str, pl.DataFrame, str | None]],
    *,
    life_dates: LifeDates,
    date_column: str | None = None,
    date_format: DateFormat = "auto",
    corrections: Mapping[str, str] | None = None,
) -> tuple[pl.DataFrame, list[str]]:
    """Each document's date, its source, its author and its other metadata; and notes for the user.

    Each table comes with its name and the column chosen to date it. `date_column` is for files' headers.
    `corrections` are the dates that the user gave single documents, by id.
    """
    notes: list[str] = []
    own = _own_metadata(documents["metadata"])
    evidence: Evidence = [("option", stated_dates(documents["given_date"], "--date", notes, date_format))]
    layers = [own]
    for name, table, dating in tables:
        rows = _matched(documents, table, name, notes)
        layers.append(pl.DataFrame([column.cast(pl.String).gather(rows) for column in table]))
        if not rows.count():
            continue
        if (dates := table_dates(table, dating, name, notes, date_format)) is None:
            notes += unused_release_dates(table, name)
        else:
            evidence.insert(1, ("metadata", dates.gather(rows)))
    if corrections:
        corrected = documents["id"].replace_strict(corrections, default=None, return_dtype=pl.String)
        evidence.insert(0, ("user", stated_dates(corrected, "your corrections", notes, date_format)))
    if date_column and not any(columns_named(layer.columns, [column_key(date_column)]) for layer in layers):
        notes.append(f'No table has a column "{date_column}", so it dates nothing. Check --date-column.')
    evidence += _own_dates(documents, own, date_column, date_format, notes)
    evidence.append(("name", name_dates(documents, first_known(evidence)["date"].is_null(), notes)))

    columns = _merged(layers, documents.height)
    lives = life_years(layers, columns)
    if "translated" in documents:
        lives = lives.with_columns(pl.col("translated") | documents["translated"].fill_null(False))
    cover = documents["cover_year"].cast(pl.Int32)
    too_early = (cover < lives["born"] + FIRST_WORK // 2).fill_null(False)
    if "edition" in own:  # A reader found a modern edition of an older text.
        cover = only_where(own["edition"].is_null(), cover)
    evidence.append(("cover", only_where(~too_early, parse_each(cover.cast(pl.String), parse_span))))
    best = first_known(evidence).with_columns(id=documents["id"])
    notes += disagreements(best, evidence)
    dated = with_lives(best.hstack(lives), life_dates, notes)
    notes += overlooked_dates(columns, dated["date"].is_null())

    middle = (FIRST + LAST) // 2
    result = dated.select(
        id=documents["id"],
        year=pl.when(middle == 0).then(1).otherwise(middle).cast(pl.Int32),
        year_from=FIRST,
        year_to=LAST,
        date_from=iso_text(FIRST, START),
        date_to=iso_text(LAST, END),
        date_source="source",
        author=columns.pop("author"),
    )
    return result.hstack(_kept(columns, result)), list(dict.fromkeys(notes + stray_years(result)))


def _own_dates(
    documents: pl.DataFrame,
    own: pl.DataFrame,
    date_column: str | None,
    date_format: DateFormat,
    notes: list[str],
) -> Evidence:
    """The dates that came with the documents: in a row's own cells, or in a file's header."""
    from_table = documents["from_table"].fill_null(False)
    written = documents["own_date"].cast(pl.String)
    # Two tables may order their days and months differently, or count from different years.
    unsure = written.str.contains(rf"^-?\d{{5,}}|{DAY_AND_MONTH}") & from_table
    origins = only_where(from_table, documents["stem"].cast(pl.String))
    apart = origins.filter(unsure).drop_nulls().unique().sort()
    dates = stated_dates(
        only_where(~origins.is_in(apart.implode()).fill_null(False), written), _OWN, notes, date_format
    )
    if len(apart):
        rows = pl.DataFrame({"origin": origins, "written": written}).with_row_index()
        parts = [
            part.with_columns(
                date=stated_dates(part["written"], f'"{part["origin"][0]}"', notes, date_format)
            )
            for part in rows.filter(pl.col("origin").is_in(apart.implode())).partition_by("origin")
        ]
        dates = dates.fill_null(
            rows.join(pl.concat(parts), on="index", how="left", maintain_order="left")["date"]
        )
    sources = from_table.replace_strict({True: "metadata", False: "header"}, return_dtype=pl.String)
    # What is wrong with the cell that dates a row has been said above.
    in_columns = table_dates(own, date_column, _OWN, notes, date_format, check_cells=not from_table.any())
    if in_columns is None:
        return [(sources, dates)]
    if date_column and columns_named(own.columns, [column_key(date_column)]):
        return [("metadata", only_where(~from_table | dates.is_null(), in_columns)), (sources, dates)]
    dates = refined(dates, only_where(~unsure.fill_null(False), in_columns))
    return [(sources, dates), ("metadata", only_where(~from_table, in_columns))]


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


def _merged(layers: Sequence[pl.DataFrame], height: int) -> dict[str, pl.Series]:
    """Columns by lower-case name. A later layer wins wherever it has a value."""
    columns = {"author": pl.Series("author", [None] * height, pl.String)}
    for layer in layers:
        cited = [
            layer[c].alias(role)
            for role, keys in (("author", AUTHOR_COLUMNS), ("title", TITLE_COLUMNS))
            for c in reversed(columns_named(layer.columns, keys))
        ]
        for column in (*layer, *cited):
            if column_key(column.name) in ("author", *TRANSLATOR_COLUMNS):
                column = only_where(~column.is_in(MISSING), column)
            column = column.str.normalize("NFC")  # One author is one unit, however the accents were typed.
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
