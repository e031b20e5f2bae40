"""The report: one HTML file with no script and no outside address, to read, mail or print."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

import polars as pl
from markupsafe import Markup

from wordtide.analysis import overview
from wordtide.analysis.changes.evidence import timelines
from wordtide.analysis.changes.gained_lost import with_gained_and_lost
from wordtide.analysis.changes.ranking import compared_periods, ranked
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.neighbours import nearest
from wordtide.analysis.vectors.training import period_notes
from wordtide.analysis.vectors.wordmap import spread
from wordtide.analysis.words.examples import examples
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.periods import Period
from wordtide.errors import StudyError
from wordtide.facts import written
from wordtide.files import atomic
from wordtide.present import methods
from wordtide.present.destination import file_to_write
from wordtide.present.pages import figure, templates
from wordtide.present.sources import period_sizes, sense_sentences, titled
from wordtide.progress import task
from wordtide.settings import Kind, check_range

Draw = Callable[[str, pl.DataFrame, int], Future[Markup]]

_ROWS = {"word": 30, "name": 10, "number": 5, "new": 30, "lost": 30}
_WITNESSED = 4
_CLOSEST = 10
_MOST_ENTRIES = 100
_PERIODS_OF_NEIGHBOURS = 6
_NEIGHBOURS = 8
_SENTENCES = 3
_MOST_SET_ASIDE_NAMED = 40
_HALF, _FULL = 390, 800
_FOLDERS = re.compile(r"""(?<![\w/:.])(?:[A-Za-z]:)?[/\\](?:[^/\\"'\n]+[/\\])+""")


@dataclass(frozen=True)
class Entry:
    """The evidence for one word."""

    row: dict[str, Any]
    timeline: Future[Markup] | None
    frequency: Future[Markup]
    neighbours: pl.DataFrame
    sentences: pl.DataFrame
    senses: Future[Markup] | None
    sense_sentences: pl.DataFrame | None


def write_report(
    inquiry: Inquiry, path: Path, selections: Sequence[str], *, top: int, senses: bool, unit: str | None
) -> None:
    check_range("top", top, 0, _MOST_ENTRIES)
    path = file_to_write(path, (".html", ".htm"))
    periods = compared_periods(inquiry, selections)
    table, notes = ranked(inquiry, periods, unit=unit)
    found = table.filter(pl.col("changed") | pl.col("score").is_null())
    limits = _ROWS | {"word": max(_ROWS["word"], top)}
    shown = pl.concat(found.filter(kind=kind).head(limits[kind]) for kind in get_args(Kind))
    closest = table.filter(kind="word").head(0 if "word" in shown["kind"] else _CLOSEST)
    dressed = with_gained_and_lost(inquiry, pl.concat([shown, closest]), periods)
    shown, closest = dressed.head(len(shown)), dressed.slice(len(shown))
    # Charts are drawn outside Python, so one thread can draw while this one reads.
    with task("Writing the report", None), ThreadPoolExecutor(1) as painter:

        def draw(kind: str, frame: pl.DataFrame, width: int) -> Future[Markup]:
            return painter.submit(figure, kind, frame, width, inquiry.corpus.cache)

        catalogue = inquiry.corpus.catalogue
        page = (
            templates()
            .get_template("report.html")
            .render(
                name=inquiry.corpus.folder.name,
                language=inquiry.corpus.manifest.intake.language,
                corpus=draw("documents", catalogue, _FULL) if catalogue["year"].count() else None,
                periods=periods,
                sizes=period_sizes(inquiry, selections).table.to_dicts(),
                tested=table["score"].count(),
                totals={kind: len(found.filter(kind=kind)) for kind in get_args(Kind)},
                findings={kind: shown.filter(kind=kind).to_dicts() for kind in get_args(Kind)},
                entries=list(
                    _entries(inquiry, shown.filter(kind="word").head(top), periods, senses, unit, draw)
                ),
                closest=closest.to_dicts(),
                witnesses=_witnesses(inquiry, shown, periods),
                limits=[
                    _without_folders(note)
                    for note in written(notes[1:] + ([] if selections else period_notes(inquiry.periods)))
                ],
                methods=methods.paragraph(inquiry, periods, notes),
                commands=methods.commands(inquiry, selections, unit),
                **_holdings(inquiry),
            )
        )
    with atomic(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _entries(
    inquiry: Inquiry,
    rows: pl.DataFrame,
    periods: list[Period],
    with_senses: bool,
    unit: str | None,
    draw: Draw,
) -> Iterator[Entry]:
    words = rows["word"].to_list()
    if not words:
        return
    series = inquiry.periods.finer(periods)
    timeline, counts = timelines(inquiry, series, words, unit).table, frequency(inquiry.texts, words, series)
    models = inquiry.models.of(spread(periods, _PERIODS_OF_NEIGHBOURS))
    near = pl.concat(nearest(model, words, _NEIGHBOURS) for model in models)
    for word, row in zip(words, rows.iter_rows(named=True), strict=True):
        line = timeline.filter(word=word)
        shares, of_senses = _senses(inquiry, word, series, unit) if with_senses else (None, None)
        yield Entry(
            row=row,
            timeline=draw("timeline", line, _HALF) if line["score"].count() > 1 else None,
            frequency=draw("frequency", counts.filter(word=word), _HALF),
            neighbours=near.filter(word=word),
            sentences=_typical(inquiry, word, _sides(periods, row.get("turned")), _SENTENCES),
            senses=None if shares is None else draw("senses", shares, _HALF),
            sense_sentences=of_senses,
        )


def _senses(
    inquiry: Inquiry, word: str, series: list[Period], unit: str | None
) -> tuple[pl.DataFrame | None, pl.DataFrame | None]:
    """The shares of a word's senses and their sentences, where it has several."""
    from wordtide.analysis.senses.tracking import Senses

    senses = Senses(inquiry, word, series, unit=unit)
    try:
        shares = senses.shares().table
    except StudyError:  # Too few uses.
        return None, None
    if shares["sense"].n_unique() < 2:
        return None, None
    return shares, sense_sentences(inquiry, senses, None, _SENTENCES)


def _sides(periods: list[Period], turned: str | None) -> list[Period]:
    """The text before a word turned, and the text from then on."""
    if len(periods) == 2:
        return periods
    cut = [period.label for period in periods].index(turned) if turned else len(periods) // 2
    label = periods[cut].label
    return [
        Period(name, pl.concat(period.documents for period in side).unique("id", maintain_order=True))
        for name, side in ((f"Before {label}", periods[:cut]), (f"From {label} on", periods[cut:]))
    ]


def _typical(inquiry: Inquiry, word: str, periods: list[Period], top: int) -> pl.DataFrame:
    find = partial(examples, inquiry.texts, word, periods, top=top, every=False, near=None, offset=0)
    return titled(inquiry, inquiry.results.answer("typical", (word, periods, top), find).table)


def _witnesses(
    inquiry: Inquiry, shown: pl.DataFrame, periods: list[Period]
) -> dict[str, list[dict[str, Any]]]:
    """A sentence for the leading new and lost words, from the time when it was in use."""
    return {
        row["word"]: _typical(
            inquiry, row["word"], [_sides(periods, row.get("turned"))[kind == "new"]], 1
        ).to_dicts()
        for kind in ("new", "lost")
        for row in shown.filter(kind=kind).head(_WITNESSED).iter_rows(named=True)
    }


def _holdings(inquiry: Inquiry) -> dict[str, Any]:
    """What the corpus holds, and what was set aside."""
    catalogue = inquiry.corpus.catalogue
    aside = catalogue.filter(status="set-aside").sort("verdict", "id")
    named = aside.head(_MOST_SET_ASIDE_NAMED).select("id", "verdict", "reason").rows()
    return {
        "holdings": overview.summary(catalogue)[0],
        "verdicts": aside.group_by("verdict", maintain_order=True).len().rows(),
        "aside": [[_without_folders(text or "") for text in row] for row in named],
        "aside_total": len(aside),
        "repaired": int((inquiry.corpus.used["repairs"].fill_null("") != "").sum()),
    }


def _without_folders(text: str) -> str:
    """A reason may quote a file's whole path, which would tell a reader about the writer's machine."""
    return _FOLDERS.sub("", text)
