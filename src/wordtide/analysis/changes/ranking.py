"""`changes`: rank the words by one of the measures, and choose the rows to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from wordtide.analysis.changes.columns import CHANGES, TESTED
from wordtide.analysis.changes.confounds import lopsided, unless_controlled
from wordtide.analysis.changes.evidence import tested_changes, tested_terms
from wordtide.analysis.changes.gained_lost import with_gained_and_lost, with_neighbours
from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.matching import matched
from wordtide.analysis.changes.untested import unscored
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors import procrustes, second_order
from wordtide.analysis.words.forms import members_notes
from wordtide.corpus.judgements import judgements
from wordtide.corpus.periods import Chosen, Period, scope_of
from wordtide.corpus.queries import Asked
from wordtide.embed.models import Model
from wordtide.errors import SettingError, StudyError
from wordtide.facts import HEAD, Answer, Caution, Comparison, Note
from wordtide.settings import Kind, Why, check_choice, check_range

VECTOR_MEASURES: dict[str, Callable[[Model, Model], dict[str, float]]] = {
    "procrustes": procrustes.distances,
    "local": second_order.local,
    "neighbourhood": second_order.local,
    "second-order": second_order.full,
}
USE_MEASURES = ("apd", "prototype", "jsd")
DEFAULT_MEASURE = "default"
_TOP = 20
_ROWS_BY_HEAD = {
    "sense": 20,
    "usage": 20,
    "topic": 10,
    "phrase": 10,
    "name": 10,
    "number": 5,
    "new": 10,
    "lost": 10,
}


@dataclass(frozen=True, kw_only=True)
class Listing:
    """Which rows of a ranking to show. By default, the leading findings under each head."""

    top: int | None = None
    all: bool = False
    kind: Kind | None = None
    why: Why | None = None
    words: Sequence[Asked] | None = None
    neighbours: bool = True

    def __post_init__(self) -> None:
        check_range("top", self.top, 1, 10**9)
        check_choice("kind", self.kind or "word", Kind)
        if self.top and self.all:
            raise SettingError("--top and --all both say how many words to list. Give only one of them.")


def changes(
    inquiry: Inquiry,
    selections: Sequence[Chosen],
    listing: Listing,
    *,
    measure: str,
    unit: str | None,
    model: str | None,
    controls: Sequence[str] = (),
) -> Answer:
    periods, matching = matched(compared_periods(inquiry, selections, measure), controls, unit)
    if model and measure in VECTOR_MEASURES:
        raise SettingError(
            f"--measure {measure} reads no uses, so it has no use for --model. Leave one of them out."
        )
    if listing.why and measure != DEFAULT_MEASURE:
        raise SettingError(
            f"--measure {measure} gives no reasons, so it has no use for --why. Leave one of them out."
        )
    if unit and measure in VECTOR_MEASURES:
        raise SettingError(
            f"--measure {measure} has no test, so it has no use for --unit. Leave one of them out."
        )
    table, notes = ranked(inquiry, periods, DEFAULT_MEASURE if measure in USE_MEASURES else measure, unit)
    encoder = _encoder(inquiry, model) if measure == DEFAULT_MEASURE else None
    if encoder:
        table, read = _read_again(inquiry, table, periods, encoder, unit)
        notes += read
    absences: list[Note] = []
    if listing.words is not None:
        table, absences = _listed(inquiry, table, listing.words, periods, measure, unit)
        notes += absences
    table = _chosen(table, listing, measure)
    if encoder and listing.words is not None:
        table = _with_meanings(inquiry, table, periods, encoder, unit)
    if measure not in VECTOR_MEASURES:
        table = table.select(column for column in TESTED if column in table.columns)
    if measure in USE_MEASURES:
        from wordtide.analysis.senses.measures import rescore

        table = table.drop("why", "because", "meaning")
        table, notes = rescore(inquiry, table, periods, measure=measure, model=model, unit=unit)
        notes += [*absences, *lopsided(periods), scope_of(periods)]
    elif table.is_empty():
        notes.append(_none_listed(listing))
    notes = [*notes[:1], *matching, *unless_controlled(notes[1:], matching)]
    if listing.neighbours:
        attach = with_neighbours if measure in VECTOR_MEASURES else with_gained_and_lost
        table = attach(inquiry, table, periods)
    judged = judgements(inquiry.corpus.folder).select("word", "judged")
    return Answer(table.join(judged, on="word", how="left", maintain_order="left"), notes)


def _none_listed(listing: Listing) -> str:
    asked = {"--why": listing.why, "--kind": listing.kind}
    if filters := " and ".join(f"{flag} {value}" for flag, value in asked.items() if value):
        return f"No word here meets {filters}. Leave that out to see the others."
    return "--top 20 or --all lists the words all the same."


def _encoder(inquiry: Inquiry, model: str | None) -> str | None:
    if not model:
        return inquiry.corpus.manifest.encoder
    from wordtide.analysis.senses.encoders import study_model

    return study_model(inquiry, model)


def _read_again(
    inquiry: Inquiry, table: pl.DataFrame, periods: list[Period], encoder: str, unit: str | None
) -> Answer:
    def make() -> Answer:
        from wordtide.analysis.changes.second_reading import read_again

        return read_again(inquiry, table, periods, model=encoder, unit=unit)

    return inquiry.results.answer("second-reading", (periods, unit, encoder), make)


def _with_meanings(
    inquiry: Inquiry, table: pl.DataFrame, periods: list[Period], encoder: str, unit: str | None
) -> pl.DataFrame:
    """Words that were asked for by name are read even if they are no candidates."""
    from wordtide.analysis.changes.second_reading import meanings

    read = meanings(inquiry, table.filter(pl.col("meaning").is_null()), periods, model=encoder, unit=unit)
    return table.update(read.select("word", "meaning"), on="word")


def ranked(
    inquiry: Inquiry, periods: list[Period], measure: str = DEFAULT_MEASURE, unit: str | None = None
) -> Answer:
    """Every scored word, in the measure's order. It is cached, so asking again is immediate."""
    if measure == DEFAULT_MEASURE:
        table, notes = tested_changes(inquiry, periods, unit)
    else:
        table, notes = inquiry.results.answer(
            measure, periods, lambda: _by_vectors(inquiry, periods, measure)
        )
    thin = [period.label for period in periods if period.thin]
    if thin and len(periods) == 2:
        problem = f"There is little text in {', '.join(thin)}, so only large changes can show."
        wider = "wider groups" if any(period.is_group for period in periods) else "longer periods"
        notes.append(Caution(problem, f"Add text, or choose {wider}."))
    return Answer(table, [Comparison(**vars(scope_of(periods))), *notes])


def compared_periods(
    inquiry: Inquiry, selections: Sequence[Chosen], measure: str = DEFAULT_MEASURE
) -> list[Period]:
    """The selections, or else the study's periods. Only the default measure takes more than two."""
    if measure not in (known := [DEFAULT_MEASURE, *VECTOR_MEASURES, *USE_MEASURES]):
        raise SettingError(f'There is no measure "{measure}". Choose from: {", ".join(known)}.')
    if len(selections) == 1:
        raise SettingError(
            f"Only {inquiry.periods.named(selections[0]).label} was given. "
            "Name two selections to compare, or none for the study's periods."
        )
    periods = inquiry.periods.to_train(selections)
    if len(periods) < 2:
        raise StudyError(
            f"Only {periods[0].label} holds enough text, and a comparison needs two periods. Add text from "
            "other years, choose other periods with train, or name two groups, such as party=A party=B."
        )
    return periods if measure == DEFAULT_MEASURE else [periods[0], periods[-1]]


def _chosen(table: pl.DataFrame, listing: Listing, measure: str) -> pl.DataFrame:
    table = table.filter(kind=listing.kind) if listing.kind else table
    table = table.filter(why=listing.why) if listing.why else table
    if listing.all or listing.words is not None:
        return table.head(listing.top or len(table))
    if listing.kind or listing.why or measure in VECTOR_MEASURES:
        return table.head(listing.top or _TOP)
    if listing.top or measure in USE_MEASURES:
        return table.filter(kind="word").head(listing.top or _TOP)
    # After an encoder's reading, the words still marked `usage` lie below those that it read.
    heads = [head for head in _ROWS_BY_HEAD if head != "usage" or not table["meaning"].count()]
    return pl.concat(table.filter(head == HEAD).head(_ROWS_BY_HEAD[head]) for head in heads)


def _by_vectors(inquiry: Inquiry, pair: list[Period], measure: str) -> Answer:
    scores = VECTOR_MEASURES[measure](*inquiry.models.of(pair))
    table = pl.DataFrame({"word": list(scores), "score": list(scores.values()), "kind": "word"})
    for column, period in zip(("count_from", "count_to"), pair, strict=True):
        if len(period.documents):
            stream = inquiry.texts.stream(period.documents)
            facts = {
                "word": stream.words,
                column: stream.counts,
                "its_kind": word_kinds(stream, inquiry.corpus.language)[0],
            }
            table = table.join(pl.DataFrame(facts), on="word", how="left")
            kind = pl.when(pl.col("its_kind") != "word").then("its_kind").otherwise("kind")
            table = table.with_columns(kind=kind).drop("its_kind")
    table = pl.concat([pl.DataFrame(schema=CHANGES), table], how="diagonal")
    warning = Caution(
        f"--measure {measure} has no test, so rare words and names rank high by chance.",
        "The default has one.",
    )
    return Answer(table.sort("score", "word", descending=[True, False]), [warning])


def _listed(
    inquiry: Inquiry,
    table: pl.DataFrame,
    queries: Sequence[Asked],
    periods: list[Period],
    measure: str,
    unit: str | None,
) -> Answer:
    """The rows of the listed words. One that could not be scored gets a row with its counts and no score."""
    scored = set(table["word"])
    words, notes = inquiry.texts.words(queries, also=scored.__contains__)
    rows = [table.filter(pl.col("word").is_in(words))]
    compounds = [
        word
        for word in words
        if word not in scored and inquiry.texts.is_compound(word) and not inquiry.texts.is_dropped(word)
    ]
    if compounds and measure not in VECTOR_MEASURES:
        rows.append(tested_terms(inquiry, periods, unit, table, compounds))
        scored.update(rows[-1]["word"])
        notes += members_notes(inquiry.texts, compounds, periods)
    if rest := [word for word in words if word not in scored]:
        counts, reasons = unscored(
            inquiry.texts, rest, periods, measure if measure in VECTOR_MEASURES else None
        )
        rows.append(counts)
        notes += reasons
    return Answer(pl.concat(rows, how="diagonal_relaxed"), notes)
