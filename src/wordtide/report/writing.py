"""Gathering the findings and their evidence, and writing the page."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from markupsafe import Markup

from wordtide.errors import StudyError, WordNotFound
from wordtide.files import atomic
from wordtide.present.destination import file_to_write
from wordtide.present.outline import OF_MEANING, Outline, leading
from wordtide.present.pages import figure, templates
from wordtide.progress import task
from wordtide.study import Period, Study, Term

_ROWS = {"sense": 30, "usage": 30, "topic": 10, "phrase": 15, "name": 10, "number": 5, "new": 30, "lost": 30}
_IN_DETAIL = (*OF_MEANING, "topic", "phrase")
_ATTESTED = 4
_CLOSEST = 10
_PERIODS_OF_NEIGHBOURS = 6
_NEIGHBOURS = 8
_SENTENCES = 3
_MOST_SET_ASIDE_NAMED = 40
_HALF, _FULL = 360, 800
_FOLDERS = re.compile(r"""(?<![\w/:.])(?:[A-Za-z]:)?[/\\](?:[^/\\"'\n]+[/\\])+""")


@dataclass(frozen=True)
class Chart:
    """A picture that is being drawn, and the figures in it."""

    picture: Future[Markup]
    figures: pl.DataFrame


Draw = Callable[[str, pl.DataFrame, int], Chart]


@dataclass(frozen=True)
class Entry:
    """The evidence for one word."""

    row: dict[str, Any]
    timeline: Chart | None
    frequency: Chart
    neighbours: pl.DataFrame
    sentences: pl.DataFrame
    senses: Chart | None
    sense_sentences: pl.DataFrame | None


def write_report(
    study: Study,
    path: Path,
    selections: Sequence[str],
    *,
    top: int,
    senses: bool,
    unit: str | None,
    control: Sequence[str],
) -> None:
    path = file_to_write(path, (".html", ".htm"))
    ranking = study.changes(periods=selections, all=True, unit=unit, control=control, neighbours=False)
    periods, sizes = study.periods(selections), study.stats("period", periods=selections)
    outline = Outline(ranking.frame, ranking.facts + sizes.facts)
    catalogue, verdicts = study.documents().frame, study.judge().frame
    limits = _ROWS | {head: max(_ROWS[head], top) for head in _IN_DETAIL}
    if not any(outline.counts[head] for head in OF_MEANING):
        limits["unchanged"] = _CLOSEST
    shown = study.with_neighbours(leading(outline.rows, limits), periods)
    shown = shown.join(verdicts.drop("judged"), on="word", how="left", maintain_order="left")
    detailed = shown.filter(pl.col("head").is_in(_IN_DETAIL)).head(top)
    # Charts are drawn outside Python, so one thread can draw while this one reads.
    with task("Writing the report", None), ThreadPoolExecutor(1) as drawing:

        def draw(kind: str, frame: pl.DataFrame, width: int) -> Chart:
            return Chart(drawing.submit(figure, kind, frame, width, study.cache), frame)

        widths = {"wide": _FULL, "narrow": _HALF} if catalogue["year"].count() else {}
        template = templates("wordtide.report").get_template("report.html")
        page = template.render(
            name=study.folder.name,
            outline=outline,
            shown=shown,
            verdicts=verdicts.rows(),
            corpus={screen: draw("documents", catalogue, width) for screen, width in widths.items()},
            sizes=sizes.frame.to_dicts(),
            entries=list(_entries(study, detailed, selections, senses, unit, draw)),
            attestations=_attestations(study, shown, periods),
            methods=study.methods(ranking),
            commands=study.commands(selections, unit=unit, control=control),
            options=[
                *study.options(),
                ("changes", "--unit", unit or "not given"),
                ("changes", "--control", ", ".join(control) or "not given"),
            ],
            private=_without_folders,
            **_holdings(catalogue),
        )
    with atomic(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _entries(
    study: Study,
    rows: pl.DataFrame,
    selections: Sequence[str],
    with_senses: bool,
    unit: str | None,
    draw: Draw,
) -> Iterator[Entry]:
    terms = [*map(Term.of, rows["word"])]
    if not terms:
        return
    periods = study.periods(selections)
    series = study.periods(periods, finer=True)
    # Groups have no order, so there is no line to follow through them.
    is_in_time = not any(period.is_group for period in periods)
    timeline = study.timeline(terms, periods=series, unit=unit).frame if is_in_time else rows.clear()
    counts = study.frequency(terms, periods=study.periods(selections, small=True, finer=True)).frame
    near = _neighbours(study, terms, study.periods(periods, most=_PERIODS_OF_NEIGHBOURS))
    for word, row in zip(rows["word"], rows.iter_rows(named=True), strict=True):
        line = timeline.filter(word=word)
        shares, of_senses = _senses(study, word, series, unit) if with_senses else (None, None)
        sides = _sides(periods, row.get("turned")) if is_in_time else periods
        yield Entry(
            row=row,
            timeline=draw("timeline", line, _HALF) if line["score"].count() > 1 else None,
            frequency=draw("frequency", counts.filter(word=word), _HALF),
            neighbours=near.filter(word=word),
            sentences=_typical(study, word, sides, _SENTENCES),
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
    return shares, study.sense_examples(Term.of(word), periods=series, top=_SENTENCES, unit=unit).frame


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
        for row in shown.filter(head=kind).head(_ATTESTED).iter_rows(named=True)
    }


def _holdings(catalogue: pl.DataFrame) -> dict[str, Any]:
    """What the corpus holds, and what was set aside."""
    used = catalogue.filter(status="used")
    aside = catalogue.filter(status="set-aside").sort("verdict", "id")
    named = aside.head(_MOST_SET_ASIDE_NAMED).select("id", "verdict", "reason").rows()
    sources = used.group_by("source").agg(pl.len(), pl.sum("tokens")).sort("source")
    return {
        "sources": sources.rows(),
        "holdings": f"{len(used):,} of {len(catalogue):,} documents are used, with {used['tokens'].sum():,} tokens.",
        "aside_counts": aside.group_by("verdict", maintain_order=True).len().rows(),
        "aside": [[_without_folders(text or "") for text in row] for row in named],
        "aside_total": len(aside),
        "repaired": int((used["repairs"].fill_null("") != "").sum()),
    }


def _without_folders(text: str) -> str:
    """A reason may quote a file's whole path, which would tell a reader about the writer's machine."""
    return _FOLDERS.sub("", text)
