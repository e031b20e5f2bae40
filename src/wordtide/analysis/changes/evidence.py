"""Running the tested measure on a study's periods."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from wordtide.analysis.changes.confounds import lopsided
from wordtide.analysis.changes.families import word_families
from wordtide.analysis.changes.series import Series
from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.periods import Period
from wordtide.embed.vectors import Vectors
from wordtide.facts import Answer
from wordtide.statistics.text import Families

if TYPE_CHECKING:
    from wordtide.analysis.changes.timeline import Timelines


def evidence(inquiry: Inquiry, periods: Sequence[Period], unit: str | None) -> tuple[Series, Vectors]:
    """The periods' text, and the model that it is read with. That is trained first, while memory is free."""
    vectors = inquiry.models.pooled()
    read = partial(Series.of, inquiry, periods, unit)
    return inquiry.results.remember("series", (periods, unit), read, most=1), vectors


def families_of(inquiry: Inquiry, series: Series) -> Families | None:
    """None where the words are lemmas already, or were given as they are to be counted."""
    return (
        None if inquiry.plan.wording.lemmas or inquiry.corpus.manifest.intake.as_is else word_families(series)
    )


def tested_changes(
    inquiry: Inquiry, periods: Sequence[Period], unit: str | None, *, new_and_lost: bool = True
) -> Answer:
    """Every word's size of change, interval and q. With more than two periods, also when it turned."""

    def make() -> Answer:
        from wordtide.analysis.changes.scan import scan

        mapper = inquiry.mapper("Testing each word")
        series, vectors = evidence(inquiry, periods, unit)
        table, notes = scan(
            series, vectors, families=families_of(inquiry, series), new_and_lost=new_and_lost, mapper=mapper
        )
        return Answer(table, notes + lopsided(periods))

    return inquiry.results.answer("changes", (periods, unit, new_and_lost), make)


def tested_terms(
    inquiry: Inquiry,
    periods: Sequence[Period],
    unit: str | None,
    ranking: pl.DataFrame,
    labels: Sequence[str],
) -> pl.DataFrame:
    """The rows that some concepts and phrases would have in the periods' `ranking`."""

    def make() -> pl.DataFrame:
        from wordtide.analysis.changes.term_tests import all_turns, tested_compounds
        from wordtide.analysis.changes.terms import Compound
        from wordtide.statistics.drift import Drift

        series, vectors = evidence(inquiry, periods, unit)
        measure = partial(all_turns, series, vectors, inquiry.mapper("Learning the drift"))
        drift = Drift(inquiry.results.table("turns", (periods, unit), measure), series.method)
        compounds = [Compound.of(inquiry.texts, label) for label in labels]
        return tested_compounds(series, vectors, drift, ranking, compounds)

    return inquiry.results.table("terms", (periods, unit, labels, inquiry.corpus.manifest.encoder), make)


def timelines(inquiry: Inquiry, periods: Sequence[Period], unit: str | None, shown: int) -> "Timelines":
    """What does not depend on the word is learnt once for a series, of which the first so many periods are `shown`."""

    def prepare() -> "Timelines":
        from wordtide.analysis.changes.timeline import Timelines, peer_turns
        from wordtide.statistics.drift import Drift

        series, vectors = evidence(inquiry, periods, unit)
        peers = inquiry.results.table(
            "peers", (periods, unit, shown), partial(peer_turns, series, vectors, shown)
        )
        return Timelines(series, vectors, Drift(peers, series.method), shown)

    return inquiry.results.remember("timelines", (periods, unit, shown), prepare, most=1)
