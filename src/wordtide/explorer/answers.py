"""The answer to one question, as HTML or as a file."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from markupsafe import Markup

from wordtide.errors import WordtideError
from wordtide.explorer.address import PAGE_SIZE, Address
from wordtide.explorer.comparisons import Choices
from wordtide.explorer.questions import QUESTIONS
from wordtide.facts import HEADS, Caution, Excerpt, Lopsided, Note, Scope, Unit, fact_in, facts_in, written
from wordtide.keywords import for_browser
from wordtide.present import charts, tables
from wordtide.present.outline import Outline, headings
from wordtide.present.pages import figure, templates
from wordtide.present.result import Result
from wordtide.study import Study

_MOST_LINKS = 5000
"""Only the leading rows of a whole vocabulary get marks of their own."""


def render(template: str, query: Address, **context: Any) -> str:
    shared = {
        "questions": QUESTIONS,
        "page_size": PAGE_SIZE,
        "headings": HEADS,
        "choices": Choices(),
        "study": "",
        "waiting": False,
    }
    return templates("wordtide.explorer").get_template(template).render(shared | context, query=query)


def as_html(name: str, query: Address, study: Study) -> Markup:
    """What the user can put right is part of the answer."""
    question = QUESTIONS[name]
    try:
        table, notes = question.ask(study, query)
        if question.link:
            links = [question.link(query, row) for row in table.head(_MOST_LINKS).iter_rows(named=True)]
            table = table.with_columns(
                pl.Series(charts.LINK, links + [None] * (len(table) - len(links)), pl.String)
            )
        remarks = [*map(for_browser, written(note for note in notes if not isinstance(note, Caution)))]
        scope, notes = fact_in(notes, Scope), [*map(_in_browser, notes)]
        told = {
            "notes": remarks,
            "cautions": facts_in(notes, Caution),
            "excerpt": fact_in(notes, Excerpt),
            "scope": scope,
            "headings": headings(scope),
            "outline": lambda: Outline(table, notes),
            "draw": lambda: figure(question.chart or "", table, query.width, notes=notes),
        }
        return Markup(render(question.template, query, name=name, table=table, **told))
    except WordtideError as error:
        return Markup('<p class="problem">{}</p>').format(for_browser(str(error)))


def _in_browser(note: Note) -> Note:
    if isinstance(note, Lopsided) and note.can_be_controlled:
        return replace(note, remedy="Compare like with like.")  # The page's link does that.
    if isinstance(note, Caution | Unit):
        return replace(note, remedy=for_browser(note.remedy))
    return for_browser(note) if isinstance(note, str) else note


def as_file(name: str, query: Address, study: Study, suffix: str) -> bytes:
    question = QUESTIONS[name]
    table, notes = question.ask(study, query)
    with TemporaryDirectory() as folder:
        path = Path(folder, name + suffix)
        if suffix in tables.WRITERS:
            Result(name, table.drop("^__.*$"), notes).save(path)
        else:
            shown = table.head(PAGE_SIZE) if query.is_paged and not query.whole else table
            charts.save_chart(charts.chart_for(question.chart or "", shown, notes=notes), path)
        return path.read_bytes()


def report(query: Address, study: Study) -> bytes:
    with TemporaryDirectory() as folder:
        return study.report(Path(folder, "report.html"), periods=query.p, control=query.control).read_bytes()
