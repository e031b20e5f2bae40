"""`changes --model`: an encoder reads the leading candidates, and tells a new sense from a new topic."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.changes.columns import CUT, NEARLY, head_number
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.meaning import READINGS, second_reading
from wordtide.corpus.periods import Period
from wordtide.facts import Answer, SecondReading
from wordtide.settings import LEVEL
from wordtide.statistics.method import METHOD
from wordtide.statistics.twosample import false_discovery

_BECAUSE = {
    "sense": "An encoder finds that {} of its uses differ in meaning, by {}.",
    "topic": "An encoder finds no new sense in {} of its uses. They differ by {}, mostly in what is spoken of.",
}


def read_again(
    inquiry: Inquiry, table: pl.DataFrame, periods: Sequence[Period], *, model: str, unit: str | None
) -> Answer:
    """The ranking with `meaning`, with `usage` told apart as `sense` or `topic`, and ordered by those.

    A word that the first test nearly found is promoted if the encoder finds a new sense, and its own p holds the
    false discovery rate as though it had read every word.
    """
    words, nearly = table.filter(pl.col("score").is_not_null(), kind="word"), table.filter(NEARLY)
    leading = words.filter("changed").head(METHOD.most_read - len(nearly))
    read = meanings(inquiry, pl.concat([leading, nearly]), periods, model=model, unit=unit).drop_nulls()
    read = read.with_columns(second_q=false_discovery(read["p"].to_numpy(), table["score"].count()))
    table = table.drop("meaning").join(read, on="word", how="left", maintain_order="left")

    is_promoted = (pl.col(NEARLY) & (pl.col("differs") == "sense") & (pl.col("second_q") <= LEVEL)).fill_null(
        False
    )
    is_told = pl.col("differs").is_not_null() & ((pl.col("why") == "usage") | is_promoted)
    figures = pl.col("read_from") + pl.col("read_to"), pl.col("meaning").round(2)
    because = pl.when(differs="sense").then(pl.format(_BECAUSE["sense"], *figures))
    table = table.with_columns(
        is_promoted.alias("promoted"),
        why=pl.when(is_told).then("differs").otherwise("why"),
        because=pl.when(is_told)
        .then(because.otherwise(pl.format(_BECAUSE["topic"], *figures)))
        .otherwise("because"),
        changed=pl.col("changed") | is_promoted,
        q=pl.when(is_promoted).then("second_q").otherwise("q"),
    )
    if "turned" in table.columns:
        turned = pl.lit(pl.Series([period.label for period in periods])).gather(pl.col(CUT))
        table = table.with_columns(turned=pl.when("promoted").then(turned).otherwise("turned"))
    counts = {why: len(table.filter(why=why)) for why in _BECAUSE}
    fact = SecondReading(model=model, read=len(read), promoted=int(table["promoted"].sum()), **counts)
    by_meaning = pl.when(pl.col("why").is_in(list(_BECAUSE))).then(-pl.col("meaning"))
    return Answer(table.sort(head_number(), by_meaning, maintain_order=True), [fact])


def meanings(
    inquiry: Inquiry, rows: pl.DataFrame, periods: Sequence[Period], *, model: str, unit: str | None
) -> pl.DataFrame:
    """The encoder's `READINGS` of some rows of a ranking, each between the sides of its own cut."""
    parts = [pl.DataFrame(schema=READINGS)]
    for (cut,), group in rows.drop_nulls(CUT).group_by(CUT, maintain_order=True):
        pair = Period.joined(periods[:cut]), Period.joined(periods[cut:])
        parts.append(second_reading(inquiry, group["word"].to_list(), pair, model=model, unit=unit))
    return pl.concat(parts)
