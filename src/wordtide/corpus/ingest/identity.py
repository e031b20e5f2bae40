"""Which stored documents the new ones replace, and what the new ones are called."""

import json
from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from wordtide.clean.duplicates import find_duplicates, stacked
from wordtide.corpus.ingest.batch import FACTS
from wordtide.corpus.ingest.items import IN_MEMORY, MADE_UP_ID, ORIGINS
from wordtide.read.dates import date_in_name

_IS_ROW = pl.col("origin").str.starts_with(IN_MEMORY)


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
    same_row = pl.col("id").is_in(_given_again(stored.filter(_IS_ROW), new.filter(_IS_ROW)))
    same_input = pl.when(_IS_ROW).then(same_row).otherwise(same_file)
    replaced = same_input | pl.col("identity").is_in(new["identity"].implode())
    kept = stored.filter(~replaced)
    return pl.concat([kept, new.with_columns(id=_ids(new, kept, stored.filter(replaced)))], how="diagonal")


def _given_again(stored: pl.DataFrame, new: pl.DataFrame) -> list[str]:
    """The stored rows from Python of which a new row is a copy or an edit."""
    again = []
    facts = "origin", "text_key", _joined("own_date", "given_date"), "metadata"
    pairs = stored.select("id", *facts).join(new.select(*facts), on="origin")
    for name, _, text, date, columns, new_text, new_date, new_columns in pairs.iter_rows():
        before, after = json.loads(columns).items(), json.loads(new_columns).items()
        # Two data frames may both number their rows from 1, so more than the id must agree.
        agrees = date == new_date and (before <= after or after <= before)
        again += [name] * (text == new_text or agrees)
    return again + _lightly_edited(stored, new)


def _lightly_edited(stored: pl.DataFrame, new: pl.DataFrame) -> list[str]:
    """A row without an id of its own is known by its date and by most of its text."""
    nameless = pl.col("own_id").str.contains(MADE_UP_ID) & (pl.col("tokens") > 0)
    new, stored = new.filter(nameless), stored.filter(nameless)
    if new.is_empty() or stored.is_empty():
        return []
    both = pl.concat(rows.select("signature", "tokens", "own_date") for rows in (new, stored))
    originals = find_duplicates(stacked(both["signature"]), both["tokens"].to_numpy(), np.arange(len(both)))
    dates = both["own_date"].to_list()
    return [
        name
        for name, date, original in zip(stored["id"], stored["own_date"], originals[len(new) :], strict=True)
        if 0 <= original < len(new) and dates[original] == date
    ]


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
