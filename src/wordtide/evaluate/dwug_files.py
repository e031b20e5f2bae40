"""The layout of the Diachronic Word Usage Graphs: reading it, and writing uses for annotation."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.usages import evenly, members
from wordtide.analysis.words.examples import cited
from wordtide.corpus.periods import Period
from wordtide.errors import InputError
from wordtide.facts import Answer
from wordtide.files import atomic, without_formulas

_USES = ["lemma", "grouping", "identifier", "context", "indexes_target_token"]


def data_sets(folder: Path) -> list[Path]:
    """The folder itself if it is a data set, or else those within it."""
    found = sorted({path.parents[2] for path in folder.glob("**/data/*/uses.[ct]sv")})
    if not found:
        raise InputError(
            f'There is no data/WORD/uses.csv in "{folder}", so it is not in the DWUG layout. '
            "Give the folder that holds data and stats."
        )
    return found


def read_uses(folder: Path) -> pl.DataFrame:
    """word, grouping, identifier, left, match, right, and the cluster that people put the use in, if any."""
    clusters = {_composed(path.stem): path for path in folder.glob("clusters/opt/*.[ct]sv")}
    words = []
    for path in sorted(folder.glob("data/*/uses.[ct]sv")):
        uses = _quoted(_table(path, _USES), path)
        labelled = clusters.get(_composed(path.parent.name))
        human = dict(_table(labelled, ["identifier", "cluster"]).rows()) if labelled else {}
        # Cluster -1 holds the uses that the annotators could not judge.
        cluster = pl.Series([human.get(name) for name in uses["identifier"]], dtype=pl.String)
        words.append(uses.with_columns(cluster=cluster.replace("-1", None)))
    return pl.concat(words)


def read_graded(folder: Path) -> list[tuple[str, str]]:
    """Each word with its graded change."""
    for path in sorted(folder.glob("stats/opt/stats_groupings.[ct]sv")):
        table = _table(path, ["lemma", "change_graded"]).drop_nulls()
        return [(_composed(word), change) for word, change in table.rows()]
    raise InputError(
        f'There is no stats/opt/stats_groupings.csv in "{folder}", so there are no human scores to compare '
        "with. Add that table, with the columns lemma and change_graded."
    )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _table(path: Path, columns: list[str]) -> pl.DataFrame:
    try:
        table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False, glob=False)
        return table.select(columns).filter(pl.any_horizontal(pl.all().is_not_null()))
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f'"{path}" cannot be read: {str(error).splitlines()[0]}. Save it as UTF-8 text, separated by '
            f"tabs and without quoting, with the columns {', '.join(columns)}."
        ) from error


def _quoted(uses: pl.DataFrame, path: Path) -> pl.DataFrame:
    context, span = pl.col("context"), pl.col("indexes_target_token")
    start, end = (span.str.extract(r"^\s*(\d+):(\d+)\s*$", n).cast(pl.Int64, strict=False) for n in (1, 2))
    inside = ((start < end) & (start < context.str.len_chars())).fill_null(False)
    for name in uses.filter(~inside)["identifier"]:
        raise InputError(
            f'In "{path}", use {name} does not point at a word of its context. '
            "Give indexes_target_token in characters, as in 68:79."
        )
    return uses.select(
        pl.col("lemma").str.normalize("NFC").alias("word"),
        "grouping",
        "identifier",
        left=context.str.slice(0, start),
        match=context.str.slice(start, end - start),
        right=context.str.slice(end),
    )


def export_uses(
    inquiry: Inquiry, queries: Sequence[str], periods: Sequence[Period], top: int, folder: Path
) -> Answer:
    """Write each word's uses.csv, and give a row for each: word, uses, file."""
    words, notes = inquiry.texts.words(queries)
    rows = []
    for word in words:
        found = inquiry.texts.uses([word]).with_columns(unit="row")
        found = found.join(members(inquiry, periods), on="row", maintain_order="left_right")
        if found.is_empty():
            notes.append(f'"{word}" does not occur in these periods.')
            continue
        parts = found.sort("period", maintain_order=True).partition_by("period")
        found = pl.concat(evenly(part, top, inquiry.plan.training.seed) for part in parts)
        grouping = pl.Series([period.label for period in periods]).gather(found["period"])
        text = _as_uses(cited(inquiry.texts, found).with_columns(grouping=grouping), word)
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*%]|^\.|\.$', lambda bad: f"%{ord(bad[0]):02X}", word)
        path = folder / "data" / name / "uses.csv"
        if path.exists() and path.read_bytes() != text:
            raise InputError(
                f'"{path}" holds other uses, which may have been annotated. Choose a new folder.'
            )
        with atomic(path) as temporary:
            temporary.write_bytes(text)
        rows.append((word, len(found), str(path)))
    schema = {"word": pl.String, "uses": pl.Int64, "file": pl.String}
    return Answer(pl.DataFrame(rows, schema=schema, orient="row"), notes)


def _as_uses(quotes: pl.DataFrame, word: str) -> bytes:
    texts = quotes.select(
        lemma=pl.lit(word),
        pos=pl.lit(" "),
        date=pl.col("year").cast(pl.String),
        grouping="grouping",
        identifier=pl.format("{}-{}", pl.lit(word), pl.int_range(1, pl.len() + 1)),
        description=pl.concat_str("author", "document", separator=", ", ignore_nulls=True),
        context="sentence",
    )
    table = without_formulas(texts.select(pl.all().fill_null(" ").str.replace_all(r"\s", " ")))
    # Counted from the end, because a guarded cell is one character longer at the start.
    length = table["context"].str.len_chars()
    end = length - quotes["right"].str.len_chars()
    table = table.with_columns(
        indexes_target_token=pl.format("{}:{}", end - quotes["match"].str.len_chars(), end),
        indexes_target_sentence=pl.format("0:{}", length),
    )
    return table.write_csv(separator="\t", quote_style="never").encode()
