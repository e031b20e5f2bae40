"""Which stored documents the new ones replace, and what the new ones are called."""

from collections import Counter
from typing import Any

import polars as pl

from wordtide.corpus.batch import FACTS
from wordtide.corpus.items import IN_MEMORY, ORIGINS
from wordtide.read.dates import date_in_name


def no_facts() -> pl.DataFrame:
    """The stored facts of a study with no documents."""
    names = dict.fromkeys(("given_date", "wanted_id", "identity", "id"), pl.String)
    return pl.DataFrame(schema=FACTS | ORIGINS | names).drop("item")


def merge(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """New documents replace those from the same file, and the same text under the same name from another."""
    parts = pl.len().over("origin") > 1
    own, stem = pl.col("own_id"), pl.col("stem")
    wanted = (
        pl.when("from_table")
        .then(own)
        .when(parts)
        .then(pl.concat_str(stem, own, separator="-", ignore_nulls=True))
        .otherwise(stem)
    )
    new = new.with_columns(wanted_id=wanted)
    new = new.with_columns(identity=_identities(new))
    new = new.filter(pl.col("origin") == pl.col("origin").first().over("identity"))
    same_file = pl.any_horizontal(
        pl.col(column).is_in(new[column].drop_nulls().implode()) for column in ("origin", "origin_from_study")
    ).fill_null(False)
    # Two data frames may both number their rows from 1, so more than the id must agree.
    same_row = pl.any_horizontal(
        key.is_in(new.select(key).to_series().implode())
        for key in (_joined("origin", "text_key"), _joined("origin", "own_date", "given_date", "metadata"))
    )
    same_input = pl.when(pl.col("origin").str.starts_with(IN_MEMORY)).then(same_row).otherwise(same_file)
    replaced = same_input | pl.col("identity").is_in(new["identity"].implode())
    kept = stored.filter(~replaced)
    return pl.concat([kept, new.with_columns(id=_ids(new, kept, stored.filter(replaced)))], how="diagonal")


def _joined(*columns: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(*columns, separator="\t", ignore_nulls=True)


def _identities(new: pl.DataFrame) -> pl.Series:
    """A copy of a file is the same document, unless its folder dates it differently."""
    folders = new["folders"].list.join("/")
    dates = {path: repr([*filter(None, map(date_in_name, path.split("/")))]) for path in folders.unique()}
    folder_dates = pl.lit(folders.replace_strict(dates, return_dtype=pl.String))
    columns = pl.col("wanted_id", "text_key", "own_date", "given_date")
    return new.select(_joined(columns, folder_dates)).to_series()


def _ids(new: pl.DataFrame, kept: pl.DataFrame, replaced: pl.DataFrame) -> pl.Series:
    taken = set(kept["id"])
    wanted = Counter(new["wanted_id"])
    former = dict(zip(replaced.select("origin", "wanted_id").rows(), replaced["id"], strict=True))
    unchanged = dict(replaced.select("identity", "id").rows())
    numbered: Counter[str] = Counter()
    ids = []
    rows = new.select("origin", "wanted_id", "identity", "folders", "name", "stem")
    alike = rows.filter(pl.col("wanted_id").is_duplicated()).iter_rows(named=True)
    claims = Counter(name for row in alike for name in set(_qualified(row)))
    for row in rows.iter_rows(named=True):
        plain = row["wanted_id"]
        candidates = [unchanged.get(row["identity"]), former.pop((row["origin"], plain), None)]
        candidates += [plain] if wanted[plain] == 1 else []
        candidates += [*(name for name in _qualified(row) if claims[name] < 2), plain]
        chosen = next((name for name in candidates if name and name not in taken), None)
        while chosen is None or chosen in taken:
            numbered[plain] += 1
            chosen = f"{plain}-{numbered[plain] + 1}"
        taken.add(chosen)
        ids.append(chosen)
    return pl.Series(ids, dtype=pl.String)


def _qualified(row: dict[str, Any]) -> list[str]:
    """Longer and longer names, made with the folders above a file or with a row's table."""
    above = row["folders"] if row["name"] else [row["stem"]] if row["stem"] else []
    names = ["/".join([*above[-depth:], row["wanted_id"]]) for depth in range(1, len(above) + 1)]
    return [*(names or [row["wanted_id"]]), row["name"]]
