"""The explorer's addresses. A page is a set of parts, and a part is the answer to one question."""

import re
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from markupsafe import Markup
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from wordtide.errors import InputError, SettingError, WordNotFound, WordtideError
from wordtide.explorer import answers, comparisons, editing, questions
from wordtide.explorer.address import Address
from wordtide.explorer.answers import render
from wordtide.explorer.background import Background
from wordtide.explorer.guard import Guard, new_secret
from wordtide.explorer.questions import QUESTIONS
from wordtide.explorer.reading import reading
from wordtide.facts import written
from wordtide.files import digest
from wordtide.keywords import with_flags
from wordtide.present import charts, tables
from wordtide.progress import note
from wordtide.study import Study

_SECONDS_FOR_A_PAGE = 0.6
"""A part that takes longer is sent after its page."""
_SECONDS_FOR_A_PART = 0.8


def _named(request: Request) -> str:
    name: str = request.path_params["name"]
    if name not in QUESTIONS:
        raise HTTPException(404)
    return name


def _attachment(content: bytes, words: list[str], suffix: str) -> Response:
    stem = re.sub(r"\W+", "-", " ".join(words))[:80]
    naming = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(stem)}{suffix}"}
    return Response(content, headers=naming, media_type="application/octet-stream")


class Explorer:
    def __init__(self, study: Study, root: str) -> None:
        self.study, self.root, self.background = study, root, Background(study)

    def overview(self, request: Request) -> Response:
        return self._page(request, "overview.html", self._asked(request), ["summary", "changes"])

    def word(self, request: Request) -> Response:
        query = self._asked(request)
        found, notes = questions.terms(self.study, query)
        query = replace(query, w=tuple(map(str, found)))
        panels = questions.panels(self.study, query)
        return self._page(request, "word.html", query, ["neighbours"], notes=written(notes), panels=panels)

    def documents(self, request: Request) -> Response:
        return self._page(request, "documents.html", self._asked(request), ["documents"])

    def document(self, request: Request) -> Response:
        query = self._asked(request)
        return self._page(request, "document.html", query, [], text=reading(self.study, query))

    def view(self, request: Request) -> Response:
        name = _named(request)
        return self._page(request, "view.html", self._asked(request), [name], name=name)

    def part(self, request: Request) -> Response:
        query = self._asked(request)
        future = self._start(_named(request), query)
        if wait([future], _SECONDS_FOR_A_PART).done:
            return HTMLResponse(future.result())
        return HTMLResponse(render("working.html", query, progress=self.background.progress), 202)

    def download(self, request: Request) -> Response:
        name, suffix, query = _named(request), "." + request.path_params["format"], self._asked(request)
        is_table = suffix in tables.WRITERS
        if not is_table and not (QUESTIONS[name].chart and suffix in charts.RENDERERS):
            raise HTTPException(404)
        # The chart of a list of words draws the rows in sight, each with its interval.
        query = replace(query, whole=is_table or name != "changes")
        return _attachment(answers.as_file(name, query, self.study, suffix), [name, *query.w], suffix)

    def report(self, request: Request) -> Response:
        query = self._asked(request)
        future = self._report(query)
        is_ready = bool(wait([future], 2 * _SECONDS_FOR_A_PART).done and future.result())
        return self._page(
            request, "reporting.html", query, [], is_ready=is_ready, progress=self.background.progress
        )

    def report_file(self, request: Request) -> Response:
        query = self._asked(request)
        return _attachment(self._report(query).result(), [self.study.folder.name, *query.p], ".html")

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
        query = Address(root=self.root, p=tuple(request.query_params.getlist("p")))
        suggestions = error.suggestions if isinstance(error, WordNotFound) else ()
        return HTMLResponse(render("problem.html", query, message=message, suggestions=suggestions), status)

    def ask_first(self, request: Request) -> Response:
        onward = "/" + request.url.path.lstrip("/\\") + (f"?{request.url.query}" if request.url.query else "")
        return HTMLResponse(render("elsewhere.html", Address(root=self.root), onward=onward), 403)

    def _asked(self, request: Request) -> Address:
        return Address.of(request.query_params, self.root)

    def _stated(self) -> str:
        """Changes with the user's verdicts and senses, which lie beside the texts and are in no cache's key."""
        return digest(*(path.read_bytes() for path in sorted(self.study.folder.glob("[!.]*.json"))))

    def _start(self, name: str, query: Address) -> Future[Markup]:
        stated = self._stated() if QUESTIONS[name].shows_statements else None
        return self.background.start((name, query, stated), partial(answers.as_html, name, query, self.study))

    def _report(self, query: Address) -> Future[bytes]:
        key = "report", query.p, query.control, self._stated()
        return self.background.start(key, partial(answers.report, query, self.study))

    def _page(
        self, request: Request, template: str, query: Address, inline: list[str], **context: Any
    ) -> Response:
        futures = {name: self._start(name, query) for name in inline}
        choices = self.background.start("choices", partial(comparisons.choices, self.study)).result()
        wait(futures.values(), _SECONDS_FOR_A_PAGE)
        ready = {name: future.result() for name, future in futures.items() if future.done()}
        context |= {
            "study": self.study.folder.name,
            "path": request.url.path.removeprefix(self.root),
            "choices": choices,
            "earlier": comparisons.earlier(self.study),
            "ready": ready,
            "waiting": len(ready) < len(inline),
        }
        return HTMLResponse(render(template, query, **context))


def _constant(path: str, content: str, media_type: str) -> Route:
    return Route(path, lambda _: Response(content, media_type=media_type))


def create_app(study: Study, *, secret: str | None = None) -> Starlette:
    """The explorer as an ASGI app. It answers only to the host names 127.0.0.1 and localhost.

    Its pages lie under /SECRET/, a path that `app.state.home` holds. A secret is drawn unless one is given.
    With `secret=""`, anyone who can reach the app can read and change the study.
    """
    study.documents()  # A missing study is reported now, and not by the first page.
    if secret is None:
        secret = new_secret()
        note(f"The explorer's first page is /{secret}/")
    if not re.fullmatch(r"[\w-]*", secret, re.ASCII):
        raise SettingError(
            "The secret goes into addresses. Write it with ASCII letters, digits, - and _ only."
        )
    root = f"/{secret}" if secret else ""
    explorer = Explorer(study, root)
    pages = {
        "/": explorer.overview,
        "/word": explorer.word,
        "/documents": explorer.documents,
        "/document": explorer.document,
        "/report": explorer.report,
        "/view/{name}": explorer.view,
        "/part/{name}": explorer.part,
        "/download/report.html": explorer.report_file,
        "/download/{name}.{format}": explorer.download,
        "/complete": explorer.complete,
    }
    edits = {"/judge": editing.judge, "/overrule": editing.overrule, "/define": editing.define_sense}
    script = (files("wordtide.explorer") / "static" / "explorer.js").read_text(encoding="utf-8")
    routes = [
        *(Route(path, with_flags()(page)) for path, page in pages.items()),
        *(Route(path, editing.endpoint(edit, study, root), methods=["POST"]) for path, edit in edits.items()),
        _constant("/explorer.css", render("explorer.css", Address()), "text/css"),
        _constant("/explorer.js", script, "text/javascript"),
    ]
    app = Starlette(
        routes=[Mount(root, routes=routes)],
        middleware=[Middleware(Guard, root=root, ask_first=explorer.ask_first)],
        exception_handlers=dict.fromkeys((WordtideError, HTTPException, Exception), explorer.problem),
    )
    app.state.background, app.state.home = explorer.background, f"{root}/"
    return app
