"""Running the tested measure on a study's periods."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from wordtide.analysis.changes.confounds import lopsided
from wordtide.analysis.changes.families import word_families
from wordtide.analysis.changes.series import Series
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.neighbours import is_unmodelled, no_vector
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.embed.vectors import Vectors
from wordtide.errors import WordNotFound
from wordtide.facts import Answer, Note, written
from wordtide.statistics.text import Families

if TYPE_CHECKING:
    from wordtide.analysis.changes.timeline import Timelines


def evidence(inquiry: Inquiry, periods: Sequence[Period], unit: str | None) -> tuple[Series, Vectors]:
    """The periods' text, and the model that it is read with. That is trained first, while memory is free."""
    vectors = inquiry.models.pooled()
    return Series.of(inquiry, periods, unit), vectors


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


def timelines(
    inquiry: Inquiry, periods: Sequence[Period], queries: Sequence[Asked], unit: str | None
) -> Answer:
    words, absences = _countable(inquiry, periods, queries)

    def prepare() -> "Timelines":
        from wordtide.analysis.changes.timeline import Timelines

        return Timelines(*evidence(inquiry, periods, unit))

    def make() -> Answer:
        return inquiry.results.remember("timelines", (periods, unit), prepare, most=1).of(words)

    table, notes = inquiry.results.answer("timeline", (periods, words, unit), make)
    return Answer(table, absences + notes)


def pair_timelines(
    inquiry: Inquiry, periods: Sequence[Period], queries: Sequence[Asked], against: Asked, unit: str | None
) -> Answer:
    from wordtide.analysis.changes.timeline import pair_timeline

    words, absences = _countable(inquiry, periods, queries)
    others, _ = _countable(inquiry, periods, [against])
    other = others[0]
    if len(others) > 1:
        absences.append(f'"{against}" matches several words, of which "{other}" is followed.')
    table, notes = pair_timeline(*evidence(inquiry, periods, unit), words, other)
    return Answer(table, absences + notes)


def _countable(
    inquiry: Inquiry, periods: Sequence[Period], queries: Sequence[Asked]
) -> tuple[list[str], list[Note]]:
    """The words that the queries mean and that are frequent enough to follow, and notes on the rest."""
    words, notes = inquiry.texts.words(queries)
    whole = Period("these periods", pl.concat(period.documents for period in periods).unique("id"))
    for counts in frequency(inquiry.texts, words, [whole]).partition_by("word"):
        word = counts["word"][0]
        if counts["count"][0] < inquiry.plan.training.min_count or is_unmodelled(inquiry.texts, word):
            words.remove(word)
            notes.append(no_vector(inquiry.texts, counts))
    if not words:
        raise WordNotFound(" ".join(written(notes)))
    return words, notes
