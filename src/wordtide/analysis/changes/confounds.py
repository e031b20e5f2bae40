"""Whether periods differ in something besides time, which could pass for a change of meaning."""

import re
from collections.abc import Sequence

import polars as pl

from wordtide.corpus.periods import Period
from wordtide.facts import Caution, Control, Lopsided, Note, facts_in

_BOOKKEEPING = {
    "id",
    "year",
    "year_from",
    "year_to",
    "date_from",
    "date_to",
    "date_source",
    "status",
    "reason",
    "tokens",
    "verdict",
    "repairs",
    "known_words",
    "pdf_pages",
}
_NAMES_A_TIME = re.compile(
    r"(?<![a-z])(date|time|year|month|week|quarter|decade|century|period|era|epoch|session)s?$",
    re.IGNORECASE,
)
_IS_A_TIME = r"^[\d\s./:+-]*$|(^|\D)(1\d|20)\d\d(\D|$)"
_LOPSIDED_GAP = 0.3
_DOMINANT_SHARE = 0.25
_MOST_NOTES = 5


def lopsided(periods: Sequence[Period]) -> list[Caution]:
    """Notes on a dominant author, and on any value whose share of the text differs widely between periods."""
    named = {column for period in periods for column in period.columns}
    columns = [
        name
        for name in periods[0].documents.columns
        if name not in _BOOKKEEPING and not name.startswith("__") and name not in named
    ]
    findings = [
        finding
        for name in columns
        if (finding := (_dominant if name == "author" else _uneven)(periods, name))
    ]
    return [
        note
        for _, note in sorted(findings, key=lambda each: (each[0], each[1].problem), reverse=True)[
            :_MOST_NOTES
        ]
    ]


def unless_controlled(notes: Sequence[Note], matching: Sequence[Note]) -> list[Note]:
    """Where texts differ in length, a controlled column can stay uneven in tokens, though its units are even."""
    columns = [column for control in facts_in(matching, Control) for column in control.columns]
    return [note for note in notes if not (isinstance(note, Lopsided) and note.column in columns)]


def _restates(periods: Sequence[Period], column: str, values: pl.Series) -> bool:
    """Whether the column only says again when a text is from, or which group was selected."""
    if _NAMES_A_TIME.search(column) or values.str.contains(_IS_A_TIME).all():
        return True
    documents = Period.joined(periods).documents
    for named in {name for period in periods for name in period.columns}:
        pairs = pl.DataFrame({"own": documents[column], "named": documents[named]}).drop_nulls().unique()
        if len(pairs) == pairs["own"].n_unique() == pairs["named"].n_unique():
            return True
    return False


def _shares(periods: Sequence[Period], column: str) -> pl.DataFrame:
    return pl.concat(
        period.documents.select("tokens", value=period.documents[column].cast(pl.String))
        .drop_nulls()
        .group_by("value")
        .agg(share=pl.sum("tokens") / max(period.tokens, 1), documents=pl.len())
        .with_columns(period=pl.lit(period.label))
        for period in periods
    ).sort("share", "value", "period", descending=True)


def _dominant(periods: Sequence[Period], column: str) -> tuple[float, Caution] | None:
    shares = _shares(periods, column).filter(pl.col("share") >= _DOMINANT_SHARE).head(_MOST_NOTES)
    # The note on the unit of evidence speaks of a sole author.
    if shares.is_empty() or Period.joined(periods).documents[column].n_unique() == 1:
        return None
    parts = [
        f"{row['value']} wrote {row['share']:.0%} of {row['period']}" for row in shares.iter_rows(named=True)
    ]
    return 1.0, Caution(
        f"Lopsided by author: {'; '.join(parts)}. Neighbours will show such an author's habits.",
        "To rule that out, add author!=NAME to each selection.",
    )


def _uneven(periods: Sequence[Period], column: str) -> tuple[float, Caution] | None:
    shares = _shares(periods, column)
    # A column such as the title differs between any periods without being a kind of text.
    values = shares["value"].unique()
    if len(values) * 2 > shares["documents"].sum() or _restates(periods, column, values):
        return None
    widest, remedy = None, f'To compare like with like, run changes with --control "{column}".'
    is_shared = (shares.group_by("value").len()["len"] == len(periods)).any()
    if not is_shared:
        remedy = (
            f"No {column} is found throughout, so these texts cannot rule that out. Add some that share one."
        )
    for value in shares.filter(pl.col("share") >= _LOPSIDED_GAP)["value"].unique(maintain_order=True):
        held = dict.fromkeys((period.label for period in periods), 0.0) | dict(
            shares.filter(value=value).select("period", "share").rows()
        )
        most, least = max(held, key=held.__getitem__), min(held, key=held.__getitem__)
        gap = held[most] - held[least]
        if gap >= _LOPSIDED_GAP and (widest is None or gap > widest[0]):
            problem = (
                f'Lopsided by {column}: "{value}" is {held[most]:.0%} of {most} but {held[least]:.0%} of '
                f"{least}. A difference may come from that."
            )
            widest = gap, Lopsided(problem, remedy, column=column, can_be_controlled=is_shared)
    return widest
