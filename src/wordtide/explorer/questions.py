"""What the explorer can show. Each question gives one table, for a page and for downloading alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import polars as pl

from wordtide.errors import SettingError, WordNotFound
from wordtide.explorer.address import MOST_WORDS, PAGE_SIZE, Address
from wordtide.facts import IS_FINDING, Answer, Excerpt, Note
from wordtide.present.pages import containing, with_sense_labels
from wordtide.present.result import Result
from wordtide.settings import Kind
from wordtide.study import Period, Study, Term

_MOST_SENTENCES_DOWNLOADED = 100_000
_PERIODS_OF_NEIGHBOURS = 8
_NEIGHBOURS = 10
_PERIODS_OF_EXAMPLES = 6
_EXAMPLES = 6
_SENSE_EXAMPLES = 20
_MOST_VALUES_OF_A_GROUP = 12


@dataclass(frozen=True)
class Question:
    title: str
    ask: Callable[[Study, Address], Answer]
    chart: str | None = None
    link: Callable[[Address, dict[str, Any]], str] | None = None
    """Where a click on a row's mark in the chart leads."""


def terms(study: Study, query: Address) -> tuple[list[Term], list[Note]]:
    """What the words of an address mean, and notes."""
    if not query.w:
        raise WordNotFound("No word was given. Type one in the search box.")
    found, notes = study.resolve(query.w)
    if len(found) > MOST_WORDS:
        notes = (f"Only {MOST_WORDS} words fit side by side, so these are the first of those that match.",)
    return list(found[:MOST_WORDS]), list(notes)


def _term(study: Study, query: Address) -> Term:
    return terms(study, query)[0][0]


def _series(study: Study, query: Address, *, small: bool = False) -> list[Period]:
    return study.periods(query.p, small=small, finer=True)


def _answer(result: Result[Any]) -> Answer:
    return Answer(result.frame, result.facts)


def selections(study: Study) -> list[str]:
    """Periods and groups to suggest for a comparison."""
    used = (
        study.documents().frame.filter(status="used").drop("status", "reason", "date_source", "repairs", "id")
    )
    groups = [
        f"{column.name}={value}"
        for column in used.select(pl.col(pl.String, pl.Int64)).drop("year", "year_from", "year_to", "tokens")
        if 2 <= len(values := column.drop_nulls().unique().sort()) <= _MOST_VALUES_OF_A_GROUP
        for value in values
    ]
    return [period.label for period in study.periods(small=True)] + groups


def _ranking(study: Study, query: Address) -> Answer:
    return _answer(study.changes(periods=query.p, all=True, neighbours=False))


def _changes(study: Study, query: Address) -> Answer:
    kind = query.kind or "word"
    if kind not in ("any", *get_args(Kind)):
        raise SettingError(f'There is no kind "{kind}". Choose one from the list.')
    table, notes = _ranking(study, query)
    table = table if kind == "any" else table.filter(kind=kind)
    table = table if query.unchanged else table.filter(IS_FINDING)
    table = table.filter(containing(query.find, "word")) if query.find else table
    shown = study.with_neighbours(query.window(table), query.p)
    return Answer(shown, [f"{len(table):,} listed.", *notes] if len(table) else notes)


def _documents(study: Study, query: Address) -> Answer:
    table, notes = _answer(study.documents())
    if query.kind or query.find:
        table = table.filter(status=query.kind) if query.kind else table
        table = table.filter(
            containing(query.find, *table.select(pl.col(pl.String, pl.Int64)).drop("tokens").columns)
        )
        notes = [f"{len(table):,} listed, with {table['tokens'].sum():,} tokens."]
    return Answer(query.window(table), notes)


def _verdict(study: Study, query: Address) -> Answer:
    return _answer(study.changes(periods=query.p, words=terms(study, query)[0], neighbours=False))


def _neighbours(study: Study, query: Address) -> Answer:
    found, periods = terms(study, query)[0], study.periods(query.p)
    if query.every or query.whole or len(periods) <= _PERIODS_OF_NEIGHBOURS:
        return _answer(study.neighbours(found, periods=periods, top=_NEIGHBOURS))
    shown = study.periods(periods, using=found, most=_PERIODS_OF_NEIGHBOURS)
    table, notes = _answer(study.neighbours(found, periods=shown, top=_NEIGHBOURS))
    return Answer(table, [*notes, Excerpt(shown=table["period"].n_unique(), of_periods=len(periods))])


def _map(study: Study, query: Address) -> Answer:
    return _answer(study.map(_term(study, query), periods=query.p))


def _timeline(study: Study, query: Address) -> Answer:
    return _answer(study.timeline(terms(study, query)[0], periods=_series(study, query)))


def _similarity(study: Study, query: Address) -> Answer:
    first, *others = terms(study, query)[0]
    if not others:
        raise WordNotFound(f'Similarity takes two words. Lay another beside "{first}".')
    return _answer(study.timeline(others, against=first, periods=_series(study, query)))


def _frequency(study: Study, query: Address) -> Answer:
    return _answer(study.frequency(terms(study, query)[0], periods=_series(study, query, small=True)))


def _stability(study: Study, query: Address) -> Answer:
    return _answer(
        study.stability(terms(study, query)[0], periods=query.p, top=_NEIGHBOURS, seeds=bool(query.seeds))
    )


def _senses(study: Study, query: Address) -> Answer:
    return _answer(study.senses(_term(study, query), periods=_series(study, query, small=True)))


def _sense(study: Study, query: Address) -> Answer:
    term, series = _term(study, query), _series(study, query, small=True)
    sentences = study.sense_examples(term, query.sense or None, periods=series, top=_SENSE_EXAMPLES)
    return Answer(with_sense_labels(sentences.frame, _senses(study, query).table), [])


def _examples(study: Study, query: Address) -> Answer:
    term = _term(study, query)
    shown = study.periods(query.p, small=True, using=term, most=_PERIODS_OF_EXAMPLES)
    return _answer(study.examples(term, periods=shown, top=max(_EXAMPLES // len(shown), 1)))


def _concordance(study: Study, query: Address) -> Answer:
    """Several words, and the words of a wildcard, are read together as one concept."""
    top = _MOST_SENTENCES_DOWNLOADED if query.whole else PAGE_SIZE + 1
    word = "|".join(query.w) or _term(study, query)
    periods, near = query.period or query.p, query.near or None
    return _answer(study.examples(word, periods=periods, top=top, every=True, near=near, offset=query.offset))


def _to_word(query: Address, row: dict[str, Any]) -> str:
    return query.afresh("/word", w=(row.get("neighbour") or row["word"],))


def _to_sentences(query: Address, row: dict[str, Any]) -> str:
    return query.afresh("/view/concordance", w=(row["word"],), period=row["period"])


def _to_sense(query: Address, row: dict[str, Any]) -> str:
    return query.afresh("/view/sense", w=(row["word"],), sense=row["sense"])


QUESTIONS = {
    "changes": Question("What changed", _changes, "changes"),
    "size-frequency": Question(
        "Size of change against frequency",
        lambda study, query: Answer(_ranking(study, query).table, []),
        "size-frequency",
        _to_word,
    ),
    "corpus": Question("The corpus over time", lambda study, _: _answer(study.stats("year")), "stats"),
    "periods": Question(
        "Periods", lambda study, query: _answer(study.stats("period", periods=query.p)), "stats"
    ),
    "documents": Question("Documents", _documents, "documents"),
    "verdict": Question("Verdict", _verdict),
    "examples": Question("Typical sentences", _examples),
    "neighbours": Question("Neighbours", _neighbours, "neighbours"),
    "map": Question("Map", _map, "map", _to_word),
    "timeline": Question("Timeline", _timeline, "timeline", _to_sentences),
    "similarity": Question("Similarity", _similarity, "timeline"),
    "frequency": Question("Frequency", _frequency, "frequency", _to_sentences),
    "stability": Question("Stability of neighbours", _stability, "stability"),
    "senses": Question("Senses", _senses, "senses", _to_sense),
    "sense": Question("Sentences of a sense", _sense),
    "concordance": Question("Concordance", _concordance),
}
