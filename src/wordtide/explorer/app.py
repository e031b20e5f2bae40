"""The explorer's addresses. A page is a set of parts, and a part is the answer to one question."""

import re
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import polars as pl
from markupsafe import Markup
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from wordtide.errors import InputError, SettingError, WordNotFound, WordtideError
from wordtide.explorer import questions
from wordtide.explorer.address import PAGE_SIZE, Address
from wordtide.explorer.background import Background
from wordtide.explorer.guard import Guard, new_secret
from wordtide.explorer.questions import QUESTIONS
from wordtide.explorer.reading import reading
from wordtide.facts import Caution, Excerpt, Scope, fact_in, facts_in, written
from wordtide.keywords import with_flags
from wordtide.present import charts, tables
from wordtide.present.pages import figure, templates
from wordtide.present.result import Result
from wordtide.progress import note
from wordtide.study import Study

_SECONDS_FOR_A_PAGE = 0.6
"""A part that takes longer is sent after its page."""
_SECONDS_FOR_A_PART = 0.8
_MOST_LINKS = 3000
"""Only the leading rows of a whole vocabulary get marks of their own."""


def _render(template: str, **context: Any) -> str:
    shared = {
        "questions": QUESTIONS,
        "page_size": PAGE_SIZE,
        "query": Address(),
        "study": "",
        "waiting": False,
    }
    return templates("wordtide.explorer").get_template(template).render(shared | context)


def _answer(name: str, query: Address, study: Study) -> Markup:
    """A part as HTML. What the user can put right is part of the answer."""
    question = QUESTIONS[name]

    def draw() -> Markup:
        rows = table
        if question.link:
            links = [question.link(query, row) for row in table.head(_MOST_LINKS).iter_rows(named=True)]
            rows = table.with_columns(
                pl.Series(charts.LINK, links + [None] * (len(table) - len(links)), pl.String)
            )
        return figure(question.chart or "", rows, query.width)

    try:
        table, notes = question.ask(study, query)
        told = {
            "notes": written(notes),
            "excerpt": fact_in(notes, Excerpt),
            "scope": fact_in(notes, Scope),
            "cautions": facts_in(notes, Caution),
        }
        return Markup(_render("answer.html", name=name, table=table, query=query, draw=draw, **told))
    except WordtideError as error:
        return Markup('<p class="problem">{}</p>').format(error)


def _named(request: Request) -> str:
    name: str = request.path_params["name"]
    if name not in QUESTIONS:
        raise HTTPException(404)
    return name


class Explorer:
    def __init__(self, study: Study, root: str) -> None:
        self.root = root
        self.study, self.background, self.name = study, Background(study), study.folder.name

    def overview(self, request: Request) -> Response:
        query = self._asked(request)
        choices = self.background.start("selections", partial(_suggestions, self.study)).result()
        return self._page("overview.html", query, ["changes", "periods"], selections=choices)

    def word(self, request: Request) -> Response:
        query = self._asked(request)
        found, notes = questions.terms(self.study, query)
        return self._page(
            "word.html", replace(query, w=tuple(map(str, found))), ["neighbours"], notes=written(notes)
        )

    def documents(self, request: Request) -> Response:
        return self._page("documents.html", self._asked(request), ["documents"])

    def document(self, request: Request) -> Response:
        query = self._asked(request)
        return self._page("document.html", query, [], text=reading(self.study, query))

    def view(self, request: Request) -> Response:
        name = _named(request)
        return self._page("view.html", self._asked(request), [name], name=name)

    def part(self, request: Request) -> Response:
        future = self._start(_named(request), self._asked(request))
        if wait([future], _SECONDS_FOR_A_PART).done:
            return HTMLResponse(future.result())
        return HTMLResponse(_render("working.html", progress=self.background.progress), 202)

    def download(self, request: Request) -> Response:
        name, suffix = _named(request), "." + request.path_params["format"]
        query, question = replace(self._asked(request), whole=True), QUESTIONS[name]
        if suffix not in tables.WRITERS and not (question.chart and suffix in charts.RENDERERS):
            raise HTTPException(404)
        table, notes = question.ask(self.study, query)
        with TemporaryDirectory() as folder:
            path = Path(folder, name + suffix)
            if suffix in tables.WRITERS:
                Result(name, table, notes).save(path)
            else:
                charts.save_chart(charts.chart_for(question.chart or "", table, notes=notes), path)
            content = path.read_bytes()
        stem = re.sub(r"\W+", "-", " ".join([name, *query.w]))[:80]
        naming = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(stem)}{suffix}"}
        return Response(content, headers=naming, media_type="application/octet-stream")

    def complete(self, request: Request) -> Response:
        start = self._asked(request).find
        return JSONResponse(self.study.complete(start) if start else [])

    def problem(self, request: Request, error: Exception) -> Response:
        if isinstance(error, WordtideError):
            status, message = 404 if isinstance(error, WordNotFound | InputError) else 400, str(error)
        elif isinstance(error, HTTPException):
            status, message = error.status_code, "The explorer has no such page. Start from the overview."
        else:
            status, message = 500, "Wordtide itself failed. The terminal that runs it shows the details."
        return HTMLResponse(
            _render("problem.html", query=Address(root=self.root), study=self.name, message=message), status
        )

    def ask_first(self, request: Request) -> Response:
        onward = "/" + request.url.path.lstrip("/\\") + (f"?{request.url.query}" if request.url.query else "")
        return HTMLResponse(_render("elsewhere.html", query=Address(root=self.root), onward=onward), 403)

    def _asked(self, request: Request) -> Address:
        return Address.of(request.query_params, self.root)

    def _start(self, name: str, query: Address) -> Future[Markup]:
        return self.background.start((name, query), partial(_answer, name, query, self.study))

    def _page(self, template: str, query: Address, inline: list[str], **context: Any) -> Response:
        futures = {name: self._start(name, query) for name in inline}
        wait(futures.values(), _SECONDS_FOR_A_PAGE)
        ready = {name: future.result() for name, future in futures.items() if future.done()}
        context |= {"query": query, "study": self.name, "ready": ready, "waiting": len(ready) < len(inline)}
        return HTMLResponse(_render(template, **context))


def _suggestions(study: Study) -> list[str]:
    try:
        return questions.selections(study)
    except WordtideError:  # The parts of the page say what is wrong.
        return []


def _constant(path: str, content: str, media_type: str) -> Route:
    return Route(path, lambda _: Response(content, media_type=media_type))


def create_app(study: Study, *, secret: str | None = None) -> Starlette:
    """The explorer as an ASGI app. It answers only to the host names 127.0.0.1 and localhost.

    Its pages lie under /SECRET/, a path that `app.state.home` holds. A secret is drawn unless one is given.
    With `secret=""`, anyone who can reach the app can read and change the study.
    """
    if secret is None:
        secret = new_secret()
        note(f"The explorer's first page is /{secret}/")
    if not re.fullmatch(r"[\w-]*", secret, re.ASCII):
        raise SettingError(
            "The secret goes into addresses. Write it with ASCII letters, digits, - and _ only."
        )
    root = f"/{secret}" if secret else ""
    explorer = Explorer(study, root)
    study.documents()  # A missing study is reported now, and not by the first page
    script = (files("wordtide.explorer") / "static" / "explorer.js").read_text(encoding="utf-8")
    app = Starlette(
        routes=[
            Mount(
                root,
                routes=[
                    Route("/", with_flags()(explorer.overview)),
                    Route("/word", with_flags()(explorer.word)),
                    Route("/documents", with_flags()(explorer.documents)),
                    Route("/document", with_flags()(explorer.document)),
                    Route("/view/{name}", with_flags()(explorer.view)),
                    Route("/part/{name}", with_flags()(explorer.part)),
                    Route("/download/{name}.{format}", with_flags()(explorer.download)),
                    Route("/complete", with_flags()(explorer.complete)),
                    _constant("/explorer.css", _render("explorer.css"), "text/css"),
                    _constant("/explorer.js", script, "text/javascript"),
                ],
            )
        ],
        middleware=[Middleware(Guard, root=root, ask_first=explorer.ask_first)],
        exception_handlers=dict.fromkeys((WordtideError, HTTPException, Exception), explorer.problem),
    )
    app.state.background, app.state.home = explorer.background, f"{root}/"
    return app
