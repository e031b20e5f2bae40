"""What the explorer can show. Each question gives one table, for a page and for downloading alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import polars as pl

from wordtide.analysis import overview
from wordtide.analysis.changes.evidence import pair_timelines, timelines
from wordtide.analysis.changes.gained_lost import with_gained_and_lost
from wordtide.analysis.changes.ranking import compared_periods, ranked
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses.tracking import Senses
from wordtide.analysis.vectors.neighbours import neighbours
from wordtide.analysis.vectors.stability import Probe, known_words, stability
from wordtide.analysis.vectors.wordmap import spread, word_map
from wordtide.analysis.words.examples import examples
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.tokenise import plain
from wordtide.errors import SettingError, WordNotFound
from wordtide.explorer.address import MOST_WORDS, PAGE_SIZE, Address
from wordtide.facts import Answer, Note
from wordtide.present.sources import period_sizes, sense_sentences, titled
from wordtide.settings import Kind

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
    ask: Callable[[Inquiry, Address], Answer]
    chart: str | None = None
    link: Callable[[Address, dict[str, Any]], str] | None = None
    """Where a click on a row's mark in the chart leads."""


def words(inquiry: Inquiry, query: Address) -> tuple[list[str], list[Note]]:
    """The words meant, and notes. A word as the study spells it means only itself."""
    if not query.w:
        raise WordNotFound("No word was given. Type one in the search box.")
    known = inquiry.corpus.vocabulary(inquiry.plan.wording).filter(pl.col("word").is_in(query.w))
    found, notes = list(query.w), list[Note]()
    if len(known) < len(query.w):
        found, notes = known_words(
            inquiry.models, query.w, [*map(inquiry.periods.named, inquiry.corpus.manifest.outside)]
        )
    if len(found) > MOST_WORDS:
        notes = [f"Only {MOST_WORDS} words fit side by side, so these are the first of those that match."]
    return found[:MOST_WORDS], notes


def _word(inquiry: Inquiry, query: Address) -> str:
    return words(inquiry, query)[0][0]


def _holds(text: str, *columns: str) -> pl.Expr:
    """Whether any of the columns holds the text, whatever the case and accents."""
    cells = (plain(pl.col(column).fill_null("")) for column in columns)
    return pl.any_horizontal(cell.str.contains(plain(pl.lit(text)), literal=True) for cell in cells)


def selections(inquiry: Inquiry) -> list[str]:
    """Periods and groups to suggest for a comparison."""
    used = overview.public(inquiry.corpus.used).drop("status", "reason", "date_source", "repairs", "id")
    groups = [
        f"{column.name}={value}"
        for column in used.select(pl.col(pl.String))
        if 2 <= len(values := column.drop_nulls().unique().sort()) <= _MOST_VALUES_OF_A_GROUP
        for value in values
    ]
    return [period.label for period in inquiry.periods.countable] + groups


def _changes(inquiry: Inquiry, query: Address) -> Answer:
    kind = query.kind or "word"
    if kind not in ("any", *get_args(Kind)):
        raise SettingError(f'There is no kind "{kind}". Choose one from the list.')
    table, notes = ranked(inquiry, compared_periods(inquiry, query.p))
    table = table if kind == "any" else table.filter(kind=kind)
    table = table if query.unchanged else table.filter(pl.col("changed") | pl.col("score").is_null())
    table = table.filter(_holds(query.find, "word")) if query.find else table
    shown = with_gained_and_lost(inquiry, query.window(table), compared_periods(inquiry, query.p))
    return Answer(shown, [f"{len(table):,} listed.", *notes] if len(table) else notes)


def _documents(inquiry: Inquiry, query: Address) -> Answer:
    table = overview.public(inquiry.corpus.catalogue)
    table = table.filter(status=query.kind) if query.kind else table
    table = (
        table.filter(_holds(query.find, *table.select(pl.col(pl.String)).columns)) if query.find else table
    )
    return Answer(query.window(table), overview.summary(table))


def _verdict(inquiry: Inquiry, query: Address) -> Answer:
    table, notes = ranked(inquiry, compared_periods(inquiry, query.p))
    return Answer(table.filter(pl.col("word").is_in(words(inquiry, query)[0])), notes[:1])


def _neighbours(inquiry: Inquiry, query: Address) -> Answer:
    found, periods = words(inquiry, query)[0], inquiry.periods.to_train(query.p)
    if query.every or query.whole or len(periods) <= _PERIODS_OF_NEIGHBOURS:
        return neighbours(inquiry.models, found, periods, _NEIGHBOURS)
    models = zip(periods, inquiry.models.of(periods), strict=True)
    known = [period for period, model in models if any(word in model.index for word in found)]
    table, notes = neighbours(
        inquiry.models, found, spread(known or periods, _PERIODS_OF_NEIGHBOURS), _NEIGHBOURS
    )
    return Answer(table, [*notes, f"{table['period'].n_unique()} of the {len(periods)} periods are shown."])


def _map(inquiry: Inquiry, query: Address) -> Answer:
    return word_map(inquiry.models, _word(inquiry, query), inquiry.periods.to_train(query.p))


def _timeline(inquiry: Inquiry, query: Address) -> Answer:
    series = inquiry.periods.finer(compared_periods(inquiry, query.p))
    return timelines(inquiry, series, words(inquiry, query)[0], None)


def _similarity(inquiry: Inquiry, query: Address) -> Answer:
    first, *others = words(inquiry, query)[0]
    if not others:
        raise WordNotFound(f'Similarity takes two words. Lay another beside "{first}".')
    return pair_timelines(
        inquiry, inquiry.periods.finer(compared_periods(inquiry, query.p)), others, first, None
    )


def _frequency(inquiry: Inquiry, query: Address) -> Answer:
    return Answer(
        frequency(
            inquiry.texts, words(inquiry, query)[0], inquiry.periods.finer(inquiry.periods.to_count(query.p))
        ),
        [],
    )


def _stability(inquiry: Inquiry, query: Address) -> Answer:
    found, periods = words(inquiry, query)[0], inquiry.periods.to_train(query.p)
    return stability(inquiry.models, found, periods, Probe(top=_NEIGHBOURS, seeds=bool(query.seeds)))


def _senses_of(inquiry: Inquiry, query: Address) -> Senses:
    return Senses(inquiry, _word(inquiry, query), inquiry.periods.finer(inquiry.periods.to_count(query.p)))


def _sense(inquiry: Inquiry, query: Address) -> Answer:
    return Answer(
        sense_sentences(inquiry, _senses_of(inquiry, query), query.sense or None, _SENSE_EXAMPLES), []
    )


def _examples(inquiry: Inquiry, query: Address) -> Answer:
    word, periods = _word(inquiry, query), inquiry.periods.to_count(query.p)
    used = set(frequency(inquiry.texts, [word], periods).filter(pl.col("count") > 0)["period"])
    shown = spread([period for period in periods if period.label in used] or periods, _PERIODS_OF_EXAMPLES)
    top = max(_EXAMPLES // len(shown), 1)
    table, notes = examples(inquiry.texts, word, shown, top=top, every=False, near=None, offset=0)
    return Answer(titled(inquiry, table), notes)


def _concordance(inquiry: Inquiry, query: Address) -> Answer:
    periods = [inquiry.periods.named(query.period)] if query.period else inquiry.periods.to_count(query.p)
    top = _MOST_SENTENCES_DOWNLOADED if query.whole else PAGE_SIZE + 1
    word, near = _word(inquiry, query), query.near or None
    table, notes = examples(inquiry.texts, word, periods, top=top, every=True, near=near, offset=query.offset)
    return Answer(titled(inquiry, table), notes)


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
        lambda inquiry, query: Answer(ranked(inquiry, compared_periods(inquiry, query.p)).table, []),
        "size-frequency",
        _to_word,
    ),
    "corpus": Question(
        "The corpus over time", lambda inquiry, _: overview.stats(inquiry.periods, "year"), "stats"
    ),
    "periods": Question("Periods", lambda inquiry, query: period_sizes(inquiry, query.p), "stats"),
    "documents": Question("Documents", _documents, "documents"),
    "verdict": Question("Verdict", _verdict),
    "examples": Question("Typical sentences", _examples),
    "neighbours": Question("Neighbours", _neighbours, "neighbours"),
    "map": Question("Map", _map, "map", _to_word),
    "timeline": Question("Timeline", _timeline, "timeline", _to_sentences),
    "similarity": Question("Similarity", _similarity, "timeline"),
    "frequency": Question("Frequency", _frequency, "frequency", _to_sentences),
    "stability": Question("Stability of neighbours", _stability, "stability"),
    "senses": Question(
        "Senses", lambda inquiry, query: _senses_of(inquiry, query).shares(), "senses", _to_sense
    ),
    "sense": Question("Sentences of a sense", _sense),
    "concordance": Question("Concordance", _concordance),
}
