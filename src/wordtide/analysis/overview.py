"""What a study holds: its documents, and their numbers by period, source or any column."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.units import unit_names
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Chosen, Periods, scope_of
from wordtide.corpus.selection import DECADE, grouping, remarks, select
from wordtide.facts import Answer, Caution, Note

_EXAMPLES_NAMED = 3


def documents(corpus: Corpus, selection: str) -> Answer:
    chosen = select(corpus.catalogue, selection)
    return Answer(
        with_numbers(public(chosen)),
        [*remarks(corpus.catalogue, selection), *summary(chosen), *corpus.manifest.notes],
    )


def with_numbers(rows: pl.DataFrame) -> pl.DataFrame:
    """Metadata is stored as text. A column of plain whole numbers is given as such, so that it can be compared."""
    texts = rows.select(pl.col(pl.String)).drop(
        "id", "author", "source", "date_from", "date_to", strict=False
    )
    plain = (
        column for column in texts if column.count() and column.str.contains(r"^(0|-?[1-9]\d{0,14})$").all()
    )
    return rows.with_columns(column.cast(pl.Int64) for column in plain)


def public(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.drop(name for name in rows.columns if name.startswith("__"))


def summary(rows: pl.DataFrame) -> list[Note]:
    """How many documents are used, and which are set aside or undated."""
    used, aside = rows.filter(status="used"), rows.filter(status="set-aside")
    notes: list[Note] = [
        f"{len(used):,} of {len(rows):,} documents are used, with {used['tokens'].sum():,} tokens."
    ]
    for group in aside.sort("verdict", "id").partition_by("verdict"):
        # Each way of being unreadable has a remedy of its own.
        shown = _EXAMPLES_NAMED if group["verdict"][0] == "unreadable" else 1
        cases = group.filter(pl.col("reason").str.replace_all(r"\d+", "").is_first_distinct()).head(shown)
        named = " Also ".join(f"{name}: {reason}" for name, reason in cases.select("id", "reason").rows())
        notes.append(f"{len(group):,} set aside ({group['verdict'][0]}), such as {named}")
    if len(undated := used.filter(pl.col("year").is_null())):
        named = ", ".join(undated["id"].head(_EXAMPLES_NAMED))
        problem = f"{len(undated):,} undated, and so in no period, such as {named}."
        notes.append(Caution(problem, "Give dates with --metadata or --date."))
    return notes


def stats(periods: Periods, by: str, selections: Sequence[Chosen] = ()) -> Answer:
    """`documents` and `tokens` count what is used; the columns after them count what is set aside."""
    catalogue = periods.texts.corpus.catalogue
    if by.lower() == "period":
        within, chosen = (
            select(catalogue, periods.plan.within),
            [*map(periods.named, selections)] or periods.planned,
        )
        groups = [
            select(within, period.label).with_columns(period=pl.lit(period.label))
            for period in chosen
            if not period.imported
        ]
        return Answer(
            _counted(pl.concat([within.clear().with_columns(period=pl.lit("")), *groups]), ["period"]),
            [scope_of(chosen)],
        )
    groupings = [grouping(catalogue, name.strip()) for name in by.split(",")]
    keys = [cells.meta.output_name() for cells in groupings]
    catalogue = catalogue.with_columns(**dict(zip(keys, groupings, strict=True)))
    # A column of the user's may have the name of one that is counted here.
    taken = {
        *_counted(catalogue.clear(), ["id"]).columns[1:],
        *catalogue["verdict"].unique().str.replace("-", "_"),
    }
    renamed = {key: f"by_{key}" for key in keys if key in taken}
    catalogue = catalogue.with_columns(pl.col(old).alias(new) for old, new in renamed.items())
    keys = [*dict.fromkeys(renamed.get(key, key) for key in keys)]
    table = _counted(catalogue, keys)
    return Answer(
        table.sort(keys, nulls_last=True)
        if keys[0] in ("year", DECADE, "source")
        else table.sort("documents", *keys, descending=[True] + [False] * len(keys)),
        [],
    )


def _counted(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    used, tokens, author = pl.col("status") == "used", pl.col("tokens"), pl.col("__author")
    rows = rows.with_columns(__author=unit_names(rows, "author")).with_columns(
        __written=pl.when(used & author.is_not_null()).then((tokens * used).sum().over(*keys, "__author"))
    )
    verdicts = sorted(rows.filter(~used)["verdict"].unique())
    return rows.group_by(keys, maintain_order=True).agg(
        used.sum().cast(pl.Int64).alias("documents"),
        (tokens * used).sum(),
        author.filter(used).drop_nulls().n_unique().cast(pl.Int64).alias("authors"),
        pl.col("author").filter(pl.col("__written") == pl.max("__written")).min().alias("largest_author"),
        (pl.max("__written") / (tokens * used).sum()).alias("largest_author_share"),
        (~used).sum().cast(pl.Int64).alias("set_aside"),
        (tokens * ~used).sum().alias("set_aside_tokens"),
        *(
            (~used & (pl.col("verdict") == verdict)).sum().cast(pl.Int64).alias(verdict.replace("-", "_"))
            for verdict in verdicts
        ),
    )
