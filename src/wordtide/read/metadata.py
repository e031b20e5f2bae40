"""Which document each row of a metadata table describes."""

from collections.abc import Iterator

import polars as pl

from wordtide.read.columns import FILE_COLUMNS, ID_COLUMNS, columns_named
from wordtide.read.sources import EXTENSIONS

_ORIGINALS = r"\.(jpe?g|tiff?|png|jp2|djvu|mp3|wav)$"
"""A catalogue may name the scan or recording from which a text was made."""


def matches(documents: pl.DataFrame, table: pl.DataFrame) -> int:
    """How many documents the table describes."""
    return match_rows(documents, table)[0].count()


def match_rows(documents: pl.DataFrame, table: pl.DataFrame) -> tuple[pl.Series, list[str]]:
    """For each document its row in the table, or null; and the columns that tied them together."""
    files = documents.select(
        "id",
        loose=_loose(pl.col("id")),
        name=_loose(pl.col("name").cast(pl.String)),
        stem=_loose(pl.col("stem").cast(pl.String)),
        folder=_loose(pl.col("folders").cast(pl.List(pl.String)).list.join("/")),
    )
    known = pl.concat([files["loose"], files["stem"]]).drop_nulls().unique().implode()
    keyed = columns_named(table.columns, (*ID_COLUMNS, *FILE_COLUMNS))
    best, used, top = pl.Series([None] * files.height, dtype=pl.UInt32), [], 0
    for name in dict.fromkeys([*keyed, *table.columns]):
        if top >= 2 * min(files.height, table.height):
            break
        cells = table[name].cast(pl.String).str.strip_chars()
        if name not in keyed and not _could_be_key(cells, known, files.height):
            continue
        rows = _rows_by(files, cells)
        # A column that is called id or file wins unless another fits twice as many.
        if (score := rows.drop_nulls().n_unique() * (2 if name in keyed else 1)) > top:
            best, used, top = rows, [name], score
    if used:
        return best, used
    return _rows_by_own_id(documents, table, keyed) or _rows_by_parts(files["stem"], table) or (best, used)


def _rows_by_own_id(
    documents: pl.DataFrame, table: pl.DataFrame, keyed: list[str]
) -> tuple[pl.Series, list[str]] | None:
    """The texts in a file of many, as COHA has them, go by the ids that the file gives them."""
    if "own_id" not in documents:
        return None
    mine = _unambiguous(documents.select(_loose(pl.col("own_id"))).to_series())
    for name in keyed:
        rows = _look_up(mine, pl.select(_loose(pl.lit(table[name].cast(pl.String)))).to_series())
        if rows.count():
            return rows, [name]
    return None


def _loose(text: pl.Expr) -> pl.Expr:
    """Forgives case, composition, spacing, backslashes, and what spreadsheets do to numbers."""
    # Copying a path brings quotation marks or invisible ones along.
    text = text.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s+", " ").str.strip_chars(" \"'")
    text = text.str.normalize("NFC").str.to_lowercase().str.replace_all("ς", "σ")
    text = text.str.replace_all(r"\\+", "/").str.replace(r"^(\.*/)+", "")
    return text.str.replace_all("(^|/)0+([0-9])", "${1}${2}").str.replace(r"^([0-9]+)[.,]0+$", "$1")


def _bare(path: pl.Expr) -> pl.Expr:
    return _without_extension(path.str.replace(r"^.*/", ""))


def _without_extension(path: pl.Expr) -> pl.Expr:
    return _loose(path.str.replace(EXTENSIONS, "").str.replace(_ORIGINALS, ""))


def _could_be_key(cells: pl.Series, known: pl.Series, documents: int) -> bool:
    values = cells.filter(cells.str.len_bytes() < 1000).unique().to_frame("value")
    found = values.filter(_bare(_loose(pl.col("value"))).is_in(known))["value"]
    if found.str.contains(r"\D").any():
        return True
    # Counts and years hit numeric ids by chance, so numbers must fit most rows.
    return 2 * len(found) > min(len(cells), documents) and 2 * values.height > len(cells)


def _rows_by(files: pl.DataFrame, cells: pl.Series) -> pl.Series:
    table = cells.to_frame("cell").with_columns(path=_loose(pl.col("cell")))
    rows = _look_up(files["id"], cells)
    for mine, theirs in _spellings(files, table):
        rows = rows.fill_null(_look_up(mine, theirs))
        if not rows.has_nulls():
            break
    if not rows.has_nulls():
        return rows
    stems, bare = files["stem"].fill_null(files["loose"]), table.select(_bare(pl.col("path"))).to_series()
    if not rows.count():
        # The folders may have been renamed since the table was made.
        rows = _look_up(_unambiguous(stems), _unambiguous(bare))
    # A name may have been typed without its accents.
    mine, theirs = (names.str.normalize("NFD").str.replace_all(r"\p{M}", "") for names in (stems, bare))
    found = _look_up(_unambiguous(mine), _unambiguous(theirs))
    return rows.fill_null(found.set((stems == bare.gather(found)).fill_null(False), None))


def _unambiguous(names: pl.Series) -> pl.Series:
    return names.set(names.is_duplicated(), None)


def _spellings(files: pl.DataFrame, table: pl.DataFrame) -> Iterator[tuple[pl.Series, pl.Series]]:
    """Keys for documents and for rows, surest first. Paths fit when one is the end of the other."""
    yield files["loose"], table["path"]
    if not files["name"].count():
        return
    for last, path in (
        ("name", pl.col("path")),
        ("stem", _without_extension(pl.col("path"))),
    ):
        whole = pl.concat_str(pl.col("folder").fill_null(""), last, separator="/").str.strip_chars_start("/")
        mine = files.select(whole.str.split("/")).to_series()
        theirs = table.select(path.str.split("/")).to_series()
        depths = {*mine.list.len().drop_nulls().unique(), *theirs.list.len().drop_nulls().unique()}
        for depth in sorted(depths, reverse=True):
            for long, short, flipped in ((mine, theirs, False), (theirs, mine, True)):
                if (short.list.len() == depth).any() and (long.list.len() >= depth + flipped).any():
                    ends = long.list.tail(depth).list.join("/")
                    wholes = short.list.join("/").set(short.list.len() != depth, None)
                    yield (wholes, ends) if flipped else (ends, wholes)


def _look_up(mine: pl.Series, theirs: pl.Series) -> pl.Series:
    rows = theirs.to_frame("key").with_row_index("row").drop_nulls().unique("key", keep="last")
    return mine.to_frame("key").join(rows, on="key", how="left", maintain_order="left")["row"]


def _rows_by_parts(stems: pl.Series, table: pl.DataFrame) -> tuple[pl.Series, list[str]] | None:
    """Names like USA_75_2020, where each part that varies is a column of the table."""
    parts = stems.str.extract_all(r"[^\W_]+")
    counts = parts.list.len().drop_nulls()
    if counts.is_empty() or not 2 <= (count := counts.mode().sort()[0]) <= 6:
        return None
    nth = (
        pl.when(pl.first().list.len() == count).then(pl.first().list.get(i, null_on_oob=True))
        for i in range(count)
    )
    mine = parts.to_frame().select(_loose(part).alias(str(i)) for i, part in enumerate(nth))
    theirs = table.select(_loose(pl.all().cast(pl.String)))
    pairs: dict[str, str] = {}
    for part in mine:
        values = part.drop_nulls().unique()
        shares = {c.name: values.is_in(c.implode()).sum() / len(values) for c in theirs}
        column = max(shares, key=lambda name: shares[name], default="")
        if shares.get(column, 0) >= 0.8 and column not in pairs.values():
            pairs[part.name] = column
        elif len(values) > 1:
            return None
    if not pairs:
        return None
    keys = (
        pl.DataFrame([theirs[c] for c in pairs.values()])
        .select(pl.concat_str(pl.all(), separator="/"))
        .to_series()
    )
    if 2 * keys.n_unique() <= len(keys):
        return None
    return _look_up(mine.select(pl.concat_str(*pairs, separator="/")).to_series(), keys), list(pairs.values())
