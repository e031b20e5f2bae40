"""The study's documents after an `add`: what came, changed and left, and what each is called."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl

from wordtide.corpus.ingest.batch import FACTS
from wordtide.corpus.ingest.items import BYTES, IN_MEMORY, ORIGINS, WHOLE_FILE
from wordtide.corpus.ingest.versions import Pairing, Texts, saved_anew
from wordtide.files import compact, stack
from wordtide.read.dates import date_in_name

_CONTENT = ("id", "text_key", "own_date", "given_date", "metadata")


@dataclass(frozen=True, kw_only=True)
class Merged:
    facts: pl.DataFrame
    """With `__given`, whether a document is among the inputs."""
    ids: pl.DataFrame
    """Each document's former and present id. The parts into which a file is now divided all have its former id."""
    came: int
    changed: int
    left: int
    stayed: pl.Series
    """The ids of rows that their file no longer holds."""
    namesakes: pl.DataFrame
    """New rows whose own id belongs to another text: wanted_id, id."""


def no_facts() -> pl.DataFrame:
    """The stored facts of a study with no documents."""
    names = dict.fromkeys(("given_date", "wanted_id", "id"), pl.String)
    return pl.DataFrame(schema=FACTS | ORIGINS | {"siblings": pl.UInt32} | names).drop("item")


def merge(
    before: pl.DataFrame,
    new: pl.DataFrame,
    unchanged: set[str],
    date: str | None,
    texts: Texts,
    replace: bool,
) -> Merged:
    """A stored document leaves only for its own new version, or when `replace` leaves it out."""
    named = pl.col("origin").is_in(unchanged) & pl.col("version").is_not_null()
    given = pl.lit(date, pl.String)
    stored = _followed(before, new, unchanged).with_columns(__was="id")
    same = stored.filter(named).with_columns(given_date=pl.coalesce(given, "given_date"))
    stored = stored.filter(~named)
    stored = stored.with_columns(origin=pl.coalesce(_looked_up("origin", saved_anew(stored, new)), "origin"))
    # An edited file keeps the date that was given for it.
    former_date = _looked_up(
        "origin", stored.select("origin", "given_date").drop_nulls().unique().sort(pl.all())
    )
    new = new.with_columns(siblings=pl.len().over("origin"), given_date=pl.coalesce(given, former_date))
    new, others = _versions(stored, new.with_columns(wanted_id=_wanted_id()), same, texts)

    read_again = pl.col("origin").is_in(new["origin"].unique().implode())
    stayed = others.filter(read_again, pl.col("version").is_not_null(), not replace)["id"]
    others = others.with_columns(version=pl.when(~read_again).then("version")).filter(not replace)
    kept = pl.concat([same.with_columns(__given=True), others.with_columns(__given=False)])
    new = compact(new)
    new = new.with_columns(id=_ids(new, kept["id"]), __given=True)
    facts = stack([kept, new])

    survivors = facts.select(*_CONTENT, "__was").drop_nulls("__was")
    arrivals = new.select("wanted_id", "id", "from_table", "nameless").filter(new["__was"].is_null())
    taken = pl.col("wanted_id").is_in(kept["id"].implode())
    gone = stored.filter(WHOLE_FILE).join(survivors, on="__was", how="anti")
    undivided = _looked_up("origin", gone.select("origin", "id"))
    return Merged(
        facts=facts.drop("__was"),
        ids=facts.select(former=pl.coalesce("__was", undivided), present="id").drop_nulls(),
        came=len(arrivals),
        changed=len(survivors.join(before.select(_CONTENT), on=_CONTENT, how="anti", nulls_equal=True)),
        left=len(before) - len(survivors),
        stayed=stayed,
        namesakes=arrivals.filter("from_table", ~pl.col("nameless"), taken).select("wanted_id", "id"),
    )


def _looked_up(column: str, pairs: pl.DataFrame) -> pl.Expr:
    return pl.col(column).replace_strict(dict(pairs.rows()), default=None, return_dtype=pl.String)


def _followed(stored: pl.DataFrame, new: pl.DataFrame, unchanged: set[str]) -> pl.DataFrame:
    """Files that were moved together with the study take their new place."""
    if stored.is_empty():
        return stored
    places = new.select("origin_from_study", "origin").drop_nulls().unique()
    moved = _looked_up("origin_from_study", places)
    is_here = pl.col("origin").is_in([*unchanged, *places["origin"]])
    return stored.with_columns(origin=pl.coalesce(pl.when(~is_here).then(moved), "origin"))


def _wanted_id() -> pl.Expr:
    own, stem = pl.col("own_id"), pl.col("stem")
    return (
        pl.when(pl.col("nameless") & stem.is_null())
        .then("text-" + pl.col("text_key").str.head(12))
        .when("from_table")
        .then(own)
        .when(WHOLE_FILE)
        .then(stem)
        .when(own.str.starts_with(stem) & (own.str.len_chars() > stem.str.len_chars() + 1))
        .then(own)
        .otherwise(pl.concat_str(stem, own, separator="-", ignore_nulls=True))
    )


def _versions(
    stored: pl.DataFrame, new: pl.DataFrame, same: pl.DataFrame, texts: Texts
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The new documents with what they inherit, and the stored ones that have no new version."""
    pairing = Pairing(stored, new)
    pairing.by_own_input()
    # Of copies in several inputs, the one that the study already has is taken, or else the first.
    copies = pl.Series("new", [], pl.UInt32)
    if new["origin"].n_unique() + len(same) > 1 and len(pairing.new):
        rivals = pl.concat([same, new[pairing.pairs["new"]], pairing.new], how="diagonal")
        rivals = _with_copy_key(rivals.filter(pl.col("text_key").is_duplicated()))
        copies = rivals.filter(pl.col("origin") != pl.first("origin").over("copy"))["new"].drop_nulls()
        pairing.new = pairing.new.filter(~pl.col("new").is_in(copies.implode()))
    old = pairing.old
    if len(old) and len(old := old.join(pairing.new, on="text_key", how="semi", maintain_order="left")):
        pairing.match(["copy"], _with_copy_key(old), _with_copy_key(pairing.new))
    pairing.by_likeness(texts)

    former = pairing.pairs.select("new").hstack(
        stored[pairing.pairs["old"]].select(
            "__was", __wanted="wanted_id", __origin="origin", __date="given_date"
        )
    )
    same_file = WHOLE_FILE & (pl.col("origin") == pl.col("__origin"))
    keeps_id = pl.col("nameless") | same_file | (pl.col("wanted_id") == pl.col("__wanted"))
    new = new.with_row_index("new").filter(~pl.col("new").is_in(copies.implode()))
    new = new.join(former, on="new", how="left", maintain_order="left").with_columns(
        given_date=pl.coalesce("given_date", "__date"),
        id=pl.when(keeps_id).then("__was"),
    )
    # A file's new version may be divided otherwise than the old, as may the same bytes by other options.
    readable = new.select("origin", "verdict", bytes=BYTES).filter(
        (pl.col("verdict") != "unreadable").all().over("origin")
    )
    superseded = pl.col("origin").is_in(new["origin"].unique().implode()) & (
        WHOLE_FILE | (pl.col("verdict") == "unreadable")
    )
    others = pairing.old.filter(~superseded).join(readable, on=["origin", "bytes"], how="anti")
    return new.drop("new", "__wanted", "__origin", "__date"), others.select(stored.columns)


def _with_copy_key(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy has the same name, text and date, and no folder that dates it differently."""
    folders = rows["folders"].list.join("/")
    dates = {path: repr([*filter(None, map(date_in_name, path.split("/")))]) for path in folders.unique()}
    in_memory = pl.col("origin").str.starts_with(IN_MEMORY)
    name = pl.when(~pl.col("nameless")).then("wanted_id").when(in_memory).then("metadata").otherwise("stem")
    folder_dates = pl.lit(folders.replace_strict(dates, return_dtype=pl.String))
    parts = name, "text_key", "own_date", "given_date", folder_dates
    return rows.with_columns(copy=pl.concat_str(parts, separator="\t", ignore_nulls=True))


def _ids(new: pl.DataFrame, kept: pl.Series) -> pl.Series:
    """An inherited id, else the wanted one, else that with its folders or a number."""
    wanted, inherited = pl.col("wanted_id"), pl.col("id")
    contested = (pl.when(inherited.is_null()).then(wanted)).is_duplicated()
    is_free = ~contested & ~wanted.is_in(pl.concat([kept, new["id"].drop_nulls()]).implode())
    ids = new.select(inherited.fill_null(pl.when(is_free).then(wanted))).to_series()
    if not ids.has_nulls():
        return ids
    taken = {*kept, *ids}
    rows = new.select("wanted_id", "folders", "name", "stem", "nameless", "from_table").filter(ids.is_null())
    claims = Counter(name for row in rows.iter_rows(named=True) for name in set(_qualified(row)))
    numbers: dict[str, int] = {}
    chosen = []
    for row in rows.iter_rows(named=True):
        # A table's rows without ids go on counting: log-7, log-8.
        counted = row["nameless"] and row["from_table"] and row["stem"] and row["wanted_id"] in taken
        base = row["stem"] if counted else row["wanted_id"]
        names = [] if counted else [*(name for name in _qualified(row) if claims[name] < 2), base]
        name = next((name for name in names if name and name not in taken), None)
        while name is None or name in taken:
            numbers[base] = numbers.get(base, 1) + 1
            name = f"{base}-{numbers[base]}"
        taken.add(name)
        chosen.append(name)
    return ids.scatter(ids.is_null().arg_true(), chosen)


def _qualified(row: dict[str, Any]) -> list[str]:
    """Longer and longer names, made with the folders above a file or with a row's table."""
    above = row["folders"] if row["name"] else [row["stem"]] if row["stem"] else []
    names = ["/".join([*above[-depth:], row["wanted_id"]]) for depth in range(1, len(above) + 1)]
    return [*(names or [row["wanted_id"]]), row["name"]]
