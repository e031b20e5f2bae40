"""The questions about the ranking: its summary, its list, its picture, and one word's verdict."""

import polars as pl

from wordtide.errors import SettingError
from wordtide.explorer.address import Address
from wordtide.explorer.comparisons import earlier
from wordtide.facts import HEAD, HEADS, Answer
from wordtide.present.outline import NO_FINDINGS, leading, under_heads
from wordtide.present.pages import containing
from wordtide.study import Study, Term

_LEADING = {"sense": 15, "usage": 15, "topic": 5, "phrase": 8, "name": 5, "number": 3, "new": 6, "lost": 6}
_LISTS = {"any": pl.lit(True), "judged": pl.col("judged").is_not_null()} | {
    head: pl.col("head") == head for head in HEADS
}


def ranking(study: Study, query: Address) -> Answer:
    result = study.changes(periods=query.p, control=query.control, all=True, neighbours=False)
    return Answer(result.frame, result.facts)


def summary(study: Study, query: Address) -> Answer:
    answer = ranking(study, query)
    earlier(study, query.p)  # Only a comparison that could be made is noted.
    return answer


def _listed(study: Study, query: Address) -> Answer:
    """The findings, unless the address names a list. A search looks through every word."""
    if query.kind and query.kind not in _LISTS:
        raise SettingError(f'There is no list "{query.kind}". Choose one of those offered.')
    table, notes = ranking(study, query)
    table = under_heads(table).filter(_LISTS[query.kind or "any"])
    if query.find:
        table = table.filter(containing(query.find, "word"))
    elif not query.kind:
        table = table.filter(~pl.col("head").is_in(NO_FINDINGS))
    return Answer(table.with_columns(__under_head=pl.len().over("head")), notes)


def changes(study: Study, query: Address) -> Answer:
    table, notes = _listed(study, query)
    if query.is_paged or query.whole:
        table = query.window(under_heads(query.ordered(table)))
    else:
        table = leading(table, _LEADING)
    return Answer(_with_notes(study, study.with_neighbours(table, query.p)), notes)


def scatter(study: Study, query: Address) -> Answer:
    """The words of the list, on all its pages; beside the findings, every word."""
    table = (_listed if query.kind or query.find else ranking)(study, query).table
    return Answer(under_heads(table.drop_nulls("score")), [])


def verdicts(study: Study, query: Address, terms: list[Term]) -> Answer:
    """With each word's uses `within` the periods and `outside` them, which explain why one was not tested."""
    result = study.changes(periods=query.p, control=query.control, words=terms)
    uses = (
        study.frequency(terms, periods=periods).frame.group_by("word").agg(pl.sum("count").alias(name))
        for name, periods in (("within", study.periods(query.p)), ("outside", "all"))
    )
    table = result.frame.with_columns(HEAD)
    for counts in uses:
        table = table.join(counts, on="word", how="left", maintain_order="left")
    outside = (pl.col("outside") - pl.col("within")).clip(0)
    return Answer(_with_notes(study, table.with_columns(outside)), result.facts)


def _with_notes(study: Study, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.join(study.judge().frame.select("word", "note"), on="word", how="left", maintain_order="left")
