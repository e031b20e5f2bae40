"""Gathering the findings and their evidence, and writing the page."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import polars as pl
from markupsafe import Markup

from wordtide.errors import StudyError, WordNotFound
from wordtide.facts import IS_FINDING, Scope, written
from wordtide.files import atomic
from wordtide.present.destination import file_to_write
from wordtide.present.pages import figure, templates, with_sense_labels
from wordtide.progress import task
from wordtide.settings import Kind
from wordtide.study import Period, Study, Term

Draw = Callable[[str, pl.DataFrame, int], Future[Markup]]

_ROWS = {"word": 30, "name": 10, "number": 5, "new": 30, "lost": 30}
_ATTESTED = 4
_CLOSEST = 10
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
    study: Study, path: Path, selections: Sequence[str], *, top: int, senses: bool, unit: str | None
) -> None:
    path = file_to_write(path, (".html", ".htm"))
    ranking = study.changes(periods=selections, all=True, unit=unit, neighbours=False)
    periods, sizes, table = (
        study.periods(selections),
        study.stats("period", periods=selections),
        ranking.frame,
    )
    found, catalogue = table.filter(IS_FINDING), study.documents().frame
    notes = written(note for note in ranking.facts + sizes.facts if not isinstance(note, Scope))
    limits = _ROWS | {"word": max(_ROWS["word"], top)}
    shown = pl.concat(found.filter(kind=kind).head(limits[kind]) for kind in get_args(Kind))
    closest = table.filter(kind="word").head(0 if "word" in shown["kind"] else _CLOSEST)
    listed = study.with_neighbours(pl.concat([shown, closest]), periods)
    shown, closest = listed.head(len(shown)), listed.slice(len(shown))
    # Charts are drawn outside Python, so one thread can draw while this one reads.
    with task("Writing the report", None), ThreadPoolExecutor(1) as drawing:

        def draw(kind: str, frame: pl.DataFrame, width: int) -> Future[Markup]:
            return drawing.submit(figure, kind, frame, width, study.cache)

        page = (
            templates("wordtide.report")
            .get_template("report.html")
            .render(
                name=study.folder.name,
                language=study.language,
                corpus=draw("documents", catalogue, _FULL) if catalogue["year"].count() else None,
                periods=periods,
                sizes=sizes.frame.to_dicts(),
                tested=table["score"].count(),
                totals={kind: len(found.filter(kind=kind)) for kind in get_args(Kind)},
                findings={kind: shown.filter(kind=kind).to_dicts() for kind in get_args(Kind)},
                entries=list(
                    _entries(study, shown.filter(kind="word").head(top), periods, senses, unit, draw)
                ),
                closest=closest.to_dicts(),
                attestations=_attestations(study, shown, periods),
                limits=[*map(_without_folders, notes)],
                methods=study.methods(ranking),
                commands=study.commands(selections, unit=unit),
                **_holdings(catalogue),
            )
        )
    with atomic(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _entries(
    study: Study,
    rows: pl.DataFrame,
    periods: list[Period],
    with_senses: bool,
    unit: str | None,
    draw: Draw,
) -> Iterator[Entry]:
    terms = [*map(Term.of, rows["word"])]
    if not terms:
        return
    series = study.periods(periods, finer=True)
    timeline = study.timeline(terms, periods=series, unit=unit).frame
    counts = study.frequency(terms, periods=series).frame
    near = _neighbours(study, terms, study.periods(periods, most=_PERIODS_OF_NEIGHBOURS))
    for word, row in zip(rows["word"], rows.iter_rows(named=True), strict=True):
        line = timeline.filter(word=word)
        shares, of_senses = _senses(study, word, series, unit) if with_senses else (None, None)
        yield Entry(
            row=row,
            timeline=draw("timeline", line, _HALF) if line["score"].count() > 1 else None,
            frequency=draw("frequency", counts.filter(word=word), _HALF),
            neighbours=near.filter(word=word),
            sentences=_typical(study, word, _sides(periods, row.get("turned")), _SENTENCES),
            senses=None if shares is None else draw("senses", shares, _HALF),
            sense_sentences=of_senses,
        )


def _neighbours(study: Study, terms: list[Term], periods: list[Period]) -> pl.DataFrame:
    try:
        return study.neighbours(terms, periods=periods, top=_NEIGHBOURS).frame
    except WordNotFound:  # Each is too rare in every one of these periods.
        return pl.DataFrame(schema={"word": pl.String, "period": pl.String})


def _senses(
    study: Study, word: str, series: list[Period], unit: str | None
) -> tuple[pl.DataFrame | None, pl.DataFrame | None]:
    """The shares of a word's senses and their sentences, where it has several."""
    try:
        shares = study.senses(Term.of(word), periods=series, unit=unit).frame
    except StudyError:  # Too few uses.
        return None, None
    if shares["sense"].n_unique() < 2:
        return None, None
    sentences = study.sense_examples(Term.of(word), periods=series, top=_SENTENCES, unit=unit).frame
    return shares, with_sense_labels(sentences, shares)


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


def _typical(study: Study, word: str, periods: list[Period], top: int) -> pl.DataFrame:
    return study.examples(Term.of(word), periods=periods, top=top).frame


def _attestations(
    study: Study, shown: pl.DataFrame, periods: list[Period]
) -> dict[str, list[dict[str, Any]]]:
    """A sentence for the leading new and lost words, from the time when it was in use."""
    return {
        row["word"]: _typical(
            study, row["word"], [_sides(periods, row.get("turned"))[kind == "new"]], 1
        ).to_dicts()
        for kind in ("new", "lost")
        for row in shown.filter(kind=kind).head(_ATTESTED).iter_rows(named=True)
    }


def _holdings(catalogue: pl.DataFrame) -> dict[str, Any]:
    """What the corpus holds, and what was set aside."""
    used = catalogue.filter(status="used")
    aside = catalogue.filter(status="set-aside").sort("verdict", "id")
    named = aside.head(_MOST_SET_ASIDE_NAMED).select("id", "verdict", "reason").rows()
    return {
        "holdings": f"{len(used):,} of {len(catalogue):,} documents are used, with {used['tokens'].sum():,} tokens.",
        "verdicts": aside.group_by("verdict", maintain_order=True).len().rows(),
        "aside": [[_without_folders(text or "") for text in row] for row in named],
        "aside_total": len(aside),
        "repaired": int((used["repairs"].fill_null("") != "").sum()),
    }


def _without_folders(text: str) -> str:
    """A reason may quote a file's whole path, which would tell a reader about the writer's machine."""
    return _FOLDERS.sub("", text)
