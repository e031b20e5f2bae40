"""What the explorer can show. Each question gives one table, for a page and for downloading alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import polars as pl

from wordtide.errors import WordNotFound, WordtideError
from wordtide.explorer import ranking
from wordtide.explorer.address import MOST_WORDS, PAGE_SIZE, Address
from wordtide.facts import Answer, Excerpt, Note
from wordtide.present.pages import containing
from wordtide.present.result import Result
from wordtide.study import Period, Study, Term

_MOST_SENTENCES_DOWNLOADED = 100_000
_PERIODS_OF_NEIGHBOURS = 8
_NEIGHBOURS = 10
_PERIODS_OF_EXAMPLES = 6
_EXAMPLES = 6
_PERIODS_OF_COLLOCATES = 6
_FEWEST_FOR_STABILITY = 3


@dataclass(frozen=True)
class Question:
    title: str
    ask: Callable[[Study, Address], Answer]
    chart: str | None = None
    link: Callable[[Address, dict[str, Any]], str] | None = None
    """Where a click on a row's mark in the chart leads."""
    template: str = "answers/chart.html"
    shows_statements: bool = False
    """Whether it depends on the user's verdicts or senses."""


def terms(study: Study, query: Address) -> tuple[list[Term], list[Note]]:
    """What the words of an address mean, and notes."""
    if not query.w:
        raise WordNotFound("No word was given. Type one in the search box.")
    found, notes = study.resolve(query.w)
    if len(found) > MOST_WORDS:
        notes = (f"Only {MOST_WORDS} words fit side by side, so these are the first of those that match.",)
    return list(found[:MOST_WORDS]), list(notes)


def panels(study: Study, query: Address) -> list[list[str]]:
    """The rows of the word page, without the parts that these periods could not fill."""
    if len(query.w) == 1:
        rows = [
            ["examples"],
            ["timeline", "frequency"],
            ["neighbours"],
            ["collocates"],
            ["map"],
            ["senses", "stability"],
        ]
    else:
        rows = [["neighbours"], ["timeline", "frequency"], ["similarity", "stability"]]
    if query.start or query.end:
        rows.insert(0, ["axis"])
    periods, idle = study.periods(query.p, small=True), set()
    if any(period.is_group for period in periods):
        idle = {"timeline", "stability"}
    elif len(periods) < _FEWEST_FOR_STABILITY:
        idle = {"stability"}
    return [[name for name in row if name not in idle] for row in [*rows, ["concordance"]]]


def _term(study: Study, query: Address) -> Term:
    return terms(study, query)[0][0]


def _series(study: Study, query: Address, *, small: bool = False) -> list[Period]:
    return study.periods(query.p, small=small, finer=True)


def _answer(result: Result[Any]) -> Answer:
    return Answer(result.frame, result.facts)


def _neighbours(study: Study, query: Address) -> Answer:
    found, periods = terms(study, query)[0], study.periods(query.p)
    if query.every or query.whole or len(periods) <= _PERIODS_OF_NEIGHBOURS:
        return _answer(study.neighbours(found, periods=periods, top=_NEIGHBOURS))
    shown = study.periods(periods, using=found, most=_PERIODS_OF_NEIGHBOURS)
    table, notes = _answer(study.neighbours(found, periods=shown, top=_NEIGHBOURS))
    return Answer(table, [*notes, Excerpt(shown=table["period"].n_unique(), of_periods=len(periods))])


def _map(study: Study, query: Address) -> Answer:
    return _answer(study.map(_term(study, query), periods=query.p))


def _similarity(study: Study, query: Address) -> Answer:
    first, *others = terms(study, query)[0]
    if not others:
        raise WordNotFound(f'Similarity takes two words. Lay another beside "{first}".')
    return _answer(study.timeline(others, against=first, periods=_series(study, query)))


def _stability(study: Study, query: Address) -> Answer:
    return _answer(
        study.stability(terms(study, query)[0], periods=query.p, top=_NEIGHBOURS, seeds=bool(query.seeds))
    )


def _senses(study: Study, query: Address) -> Answer:
    return _answer(study.senses(_term(study, query), periods=_series(study, query, small=True)))


def _documents(study: Study, query: Address) -> Answer:
    """The filter takes any part of any detail, and also a selection such as 1950s or party=Labour."""
    table, notes = _answer(study.documents())
    if query.kind:
        table = table.filter(status=query.kind)
    if query.find:
        matches = containing(query.find, *table.select(pl.col(pl.String, pl.Int64)).drop("tokens").columns)
        with suppress(WordtideError):
            matches |= pl.col("id").is_in(study.documents(query.find).frame["id"].implode())
        table = table.filter(matches)
    if query.kind or query.find:
        notes = [f"{len(table):,} listed, with {table['tokens'].sum():,} tokens."]
    return Answer(query.window(query.ordered(table)), notes)


def _verdict(study: Study, query: Address) -> Answer:
    return ranking.verdicts(study, query, terms(study, query)[0])


def _timeline(study: Study, query: Address) -> Answer:
    table, notes = _answer(
        study.timeline(terms(study, query)[0], periods=_series(study, query), by=query.by or None)
    )
    return Answer(table if table["score"].count() > 1 else table.clear(), notes)


def _frequency(study: Study, query: Address) -> Answer:
    series = _series(study, query, small=True)
    return _answer(study.frequency(terms(study, query)[0], periods=series, by=query.by or None))


def _axis(study: Study, query: Address) -> Answer:
    start, end = (
        [word for word in map(str.strip, pole.split(",")) if word] for pole in (query.start, query.end)
    )
    if not (start and end):
        raise WordNotFound("An axis runs between two poles. Give some words for each on the word's page.")
    found, series = terms(study, query)[0], _series(study, query)
    return _answer(study.axis(found, from_=start, to=end, periods=series, by=query.by or None))


def _collocates(study: Study, query: Address) -> Answer:
    term = _term(study, query)
    shown = study.periods(query.p, small=True, using=term, most=_PERIODS_OF_COLLOCATES)
    table, notes = _answer(study.collocates(term, periods=shown))
    if len(shown) < (periods := len(study.periods(query.p, small=True))):
        notes = [Excerpt(shown=len(shown), of_periods=periods), *notes]
    return Answer(table, notes)


def _sense(study: Study, query: Address) -> Answer:
    """Every use that was read, the most typical first."""
    uses = study.sense_uses(_term(study, query), periods=_series(study, query, small=True)).frame
    if query.sense:
        uses = uses.filter(sense=query.sense)
    if query.period:
        uses = uses.filter(period=query.period)
    shown = query.window(uses.sort("sense", -pl.col("typicality"), maintain_order=True))
    return Answer(shown, [f"{len(uses):,} uses, the most typical first."])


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
    period = f"{row['period']},{query.by}={row['group']}" if "group" in row else row["period"]
    return query.afresh("/view/concordance", w=(row["word"],), period=period, near=row.get("collocate", ""))


def _to_sense(query: Address, row: dict[str, Any]) -> str:
    return query.afresh("/view/sense", w=(row["word"],), sense=row["sense"], period=row["period"])


QUESTIONS = {
    "summary": Question("What was found", ranking.summary, template="answers/summary.html"),
    "changes": Question(
        "The words", ranking.changes, "changes", template="answers/changes.html", shows_statements=True
    ),
    "size-frequency": Question(
        "Size against frequency", ranking.scatter, "size-frequency", _to_word, shows_statements=True
    ),
    "corpus": Question("The corpus over time", lambda study, _: _answer(study.stats("year")), "stats"),
    "periods": Question(
        "The sizes of the sides",
        lambda study, query: _answer(study.stats("period", periods=query.p)),
        "stats",
        template="answers/periods.html",
    ),
    "documents": Question("Documents", _documents, "documents", template="answers/documents.html"),
    "verdict": Question("Verdict", _verdict, template="answers/verdict.html", shows_statements=True),
    "examples": Question("Typical sentences", _examples, template="answers/examples.html"),
    "neighbours": Question("Neighbours", _neighbours, "neighbours", template="answers/neighbours.html"),
    "collocates": Question("Collocates", _collocates, "collocates", _to_sentences),
    "map": Question("Map", _map, "map", _to_word),
    "timeline": Question("Timeline", _timeline, "timeline", _to_sentences),
    "axis": Question("Axis", _axis, "axis", _to_sentences),
    "similarity": Question("Similarity", _similarity, "timeline"),
    "frequency": Question("Frequency", _frequency, "frequency", _to_sentences),
    "stability": Question("Stability of neighbours", _stability, "stability"),
    "senses": Question("Senses", _senses, "senses", _to_sense, "answers/senses.html", shows_statements=True),
    "sense": Question("Sentences of a sense", _sense, template="answers/sense.html", shows_statements=True),
    "concordance": Question("Concordance", _concordance, template="answers/concordance.html"),
}
