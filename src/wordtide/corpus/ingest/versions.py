"""Which stored document each new one is a version of. Without evidence, it is a version of none."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import polars as pl

from wordtide.corpus.ingest.items import BYTES, IN_MEMORY, WHOLE_FILE

Texts = Callable[[pl.DataFrame], list[str]]
"""Gives the stored texts of some rows of facts."""

_FEW_ROWS = 5
"""So few rows of a file may all have been rewritten at once. More, and it is another table."""
_KEPT_BY_A_COPY = 0.8
"""The share of a table's rows that a file of another name must hold, to be its new version."""
_MOST_RIVALS = 20
_ROWS_SAMPLED = 50
_PAIRS_AT_ONCE = 500
_CHARACTERS_COMPARED = 20_000

_ANY = pl.lit(True)
_IN_FILE = ~pl.col("origin").str.starts_with(IN_MEMORY)
_PLACE = pl.when(_IN_FILE).then("origin").otherwise(pl.lit(IN_MEMORY)).alias("place")
_NAMELESS = pl.col("nameless")
_CURRENT = pl.col("version").is_not_null()
"""The row was in its file when that was last read."""
_TELLING = (
    pl.when(pl.len().over("origin", "text_key") == 1)
    .then("text_key")
    .when(_IN_FILE)
    .then(pl.concat_str("text_key", "own_date", ignore_nulls=True))
)
"""What shows two tables to be one. A text that recurs in a table, such as "Yes.", would recur in others too."""


class Pairing:
    """Stored and new documents, numbered in the columns `old` and `new`. Each is paired at most once."""

    def __init__(self, stored: pl.DataFrame, new: pl.DataFrame) -> None:
        derived = {"place": _PLACE, "bytes": BYTES}
        self._all_old = self.old = stored.with_columns(**derived).with_row_index("old")
        self._all_new = self.new = new.with_columns(**derived).with_row_index("new")
        self.pairs = pl.DataFrame(schema={"old": pl.UInt32, "new": pl.UInt32})

    def accept(self, pairs: pl.DataFrame) -> None:
        for side in ("old", "new"):
            pairs = pairs.unique(side, keep="first", maintain_order=True)
        self.pairs = pl.concat([self.pairs, pairs.select("old", "new")])
        self.old = self.old.join(pairs, on="old", how="anti", maintain_order="left")
        self.new = self.new.join(pairs, on="new", how="anti", maintain_order="left")

    def match(self, keys: Sequence[str], old: pl.DataFrame, new: pl.DataFrame) -> None:
        """Pair the documents that agree in the keys. Where several do, they are paired in order."""
        turn = pl.int_range(pl.len()).over(keys).alias("turn")
        old, new = old.select("old", *keys, turn), new.select("new", *keys, turn)
        self.accept(old.join(new, on=[*keys, "turn"], nulls_equal=True, maintain_order="left"))

    def by_own_input(self) -> None:
        """Pair what a file or data frame gives again: first by text, since ids and positions may shift."""
        if self.old.is_empty():
            return
        same_texts = self._same_tables([], _ANY)
        same_ids = self._same_tables(["own_id"], _CURRENT, share_of_a_file=0.1)
        self.match(["origin", "own_id", "text_key"], self.old.filter(WHOLE_FILE), self.new)
        self.match(["origin", "own_id", "text_key"], self._moved(same_texts), self.new.filter(~_NAMELESS))
        columns = ["origin", "text_key", "own_date", "metadata"]
        self.match(columns, self.old, self.new)
        for keys in (columns, columns[:3], columns[:2]):
            self.match(keys, self._moved(same_texts), self.new.filter(_NAMELESS))
            self.match(keys, self._moved(same_texts).filter(_NAMELESS), self.new)
        # A file may be numbered anew and gain a column at once.
        self.match(columns[:3], self._moved(same_texts).filter(_IN_FILE, _CURRENT), self.new)
        # Numbered files pass their names along when one is put in between.
        written_over = pl.col("origin").is_in(self._all_new["origin"].implode())
        self.match(["text_key"], self.old.filter(WHOLE_FILE, written_over), self.new.filter(WHOLE_FILE))

        self.match(["origin"], self.old.filter(WHOLE_FILE), self.new.filter(WHOLE_FILE))
        self.match(["origin", "bytes", "own_id"], self.old, self.new)
        unique = pl.struct("origin", "own_id").is_unique()
        old = self._all_old.filter(_CURRENT).filter(unique)["old"].implode()
        new = self._all_new.filter(~_NAMELESS, unique)["new"].implode()
        trusted_old, trusted_new = pl.col("old").is_in(old), pl.col("new").is_in(new)
        self.match(
            ["origin", "own_id"], self._moved(same_ids).filter(trusted_old), self.new.filter(trusted_new)
        )
        few = self.old.filter(trusted_old, pl.col("siblings") <= _FEW_ROWS)
        self.match(["origin", "own_id", "own_date"], few, self.new.filter(trusted_new))

    def by_likeness(self, texts: Texts) -> None:
        """Pair edited rows: those that kept their date, their id or table, and most of their own words."""
        if self.old.is_empty() or self.new.is_empty():
            return
        has_text = pl.col("segment").is_not_null()
        keys = ["place", "own_id", "own_date"]
        old = self.old.filter(has_text, _IN_FILE | ~_NAMELESS).select("old", *keys)
        new = self.new.filter(has_text).select("new", *keys)
        candidates = [_few_rivals(old, new, keys)]
        keys = ["origin", "own_date", "metadata"]
        old = self._moved(self._same_tables([], _ANY)).filter(has_text).select("old", *keys)
        candidates.append(_few_rivals(old, self.new.filter(has_text, _NAMELESS).select("new", *keys), keys))
        # A data frame may have had every row edited, and then shares no text with its former self.
        keys, is_loose = ["own_date", "metadata"], has_text & _NAMELESS & ~_IN_FILE
        old, new = (
            self.old.filter(is_loose).select("old", *keys),
            self.new.filter(is_loose).select("new", *keys),
        )
        candidates.append(_few_rivals(old, new, keys))
        pairs = pl.concat(candidates).unique().sort("old", "new")
        if pairs.is_empty():
            return
        tables = self._all_new[pairs["new"]]["origin"].implode()
        rows = self._all_new.filter(has_text, pl.col("origin").is_in(tables))
        formula = _formula(texts(rows.gather_every(len(rows) // _ROWS_SAMPLED + 1)))
        likeness = [
            _likeness(before, after, formula)
            for some in pairs.iter_slices(_PAIRS_AT_ONCE)
            for before, after in zip(
                texts(self._all_old[some["old"]]), texts(self._all_new[some["new"]]), strict=True
            )
        ]
        alike = pairs.with_columns(likeness=pl.Series(likeness)).filter(pl.col("likeness") > 2 / 3)
        self.accept(alike.sort("likeness", descending=True, maintain_order=True))

    def _same_tables(self, keys: list[str], among: pl.Expr, share_of_a_file: float = 0.5) -> pl.DataFrame:
        """Stored and new tables (`origin`, `successor`) of one place that share enough of the smaller."""
        old, new = (
            rows.select(
                "place", "origin", *keys, telling=_TELLING, size=pl.n_unique("text_key").over("origin")
            ).unique()
            for rows in (self._all_old.filter(among), self._all_new)
        )
        new = new.rename({"origin": "successor", "size": "new_size"})
        shared = old.join(new, on=["place", "telling", *keys])
        counts = shared.group_by("origin", "successor", "size", "new_size").len()
        share = pl.when(_IN_FILE).then(share_of_a_file).otherwise(0.5)
        same = counts.filter(pl.col("len") >= share * pl.min_horizontal("size", "new_size"))
        return same.select("origin", "successor").sort("origin", "successor")

    def _moved(self, tables: pl.DataFrame) -> pl.DataFrame:
        """The unpaired stored rows of these tables, under the origin of their successor."""
        rows = self.old.join(tables, on="origin", maintain_order="left_right")
        return rows.with_columns(origin="successor")


def saved_anew(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Stored tables (`origin`) that now come in a file of another name (`successor`), such as speeches-v2.csv."""
    columns, is_row = ("origin", "text_key", "own_date", "metadata"), pl.col("from_table") & _IN_FILE
    is_read_again = pl.col("origin").is_in(new["origin"].unique().implode())
    old = stored.select(*columns, "from_table", "version").filter(is_row, _CURRENT, ~is_read_again)
    if old.is_empty():
        return pl.DataFrame(schema={"origin": pl.String, "successor": pl.String})
    old, new = (
        rows.select(columns).unique(columns[:3], keep="first", maintain_order=True)
        for rows in (old, new.select(*columns, "from_table").filter(is_row))
    )
    # A text that many files hold, such as "Yes.", tells nothing.
    new = new.filter(pl.len().over("text_key", "own_date") <= _MOST_RIVALS)
    shared = old.with_columns(size=pl.len().over("origin")).join(
        new.rename({"origin": "successor"}), on=columns[1:3], nulls_equal=True, maintain_order="left_right"
    )
    count = pl.len().over("origin", "successor")
    shared = shared.filter(count > _FEW_ROWS, count >= _KEPT_BY_A_COPY * pl.col("size"))
    sample = shared.group_by("origin", "successor", maintain_order=True).head(_ROWS_SAMPLED)
    # Two newspapers may print the same stories, but then a column tells them apart.
    agree = [_agree(before, after) for before, after in sample.select("metadata", "metadata_right").rows()]
    sample = sample.with_columns(agree=pl.Series(agree, dtype=pl.Boolean))
    same = sample.filter(pl.col("agree").mean().over("origin", "successor") > 0.5)
    return same.select("origin", "successor").unique("origin", keep="first", maintain_order=True)


def _agree(before: str, after: str) -> bool:
    """Whether two rows' metadata are the same in the columns that both have."""
    old, new = json.loads(before), json.loads(after)
    return all(old[column] == new[column] for column in old.keys() & new.keys())


def _few_rivals(old: pl.DataFrame, new: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    few = pl.len().over(keys) <= _MOST_RIVALS
    return old.filter(few).join(new.filter(few), on=keys, nulls_equal=True).select("old", "new")


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text[:_CHARACTERS_COMPARED].casefold())))


def _formula(texts: list[str]) -> set[tuple[str, str]]:
    """What many rows of a table say, and so tells none of them from another."""
    counts = Counter(pair for text in set(texts) for pair in _word_pairs(text))
    return {pair for pair, count in counts.items() if count >= max(2, len(texts) / 10)}


def _likeness(before: str, after: str, formula: set[tuple[str, str]]) -> float:
    old, new = _word_pairs(before) - formula, _word_pairs(after) - formula
    return 2 * len(old & new) / max(len(old) + len(new), 1)
