"""The forms that change a study. A field that is not sent stays as it was."""

from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from wordtide.errors import SettingError
from wordtide.explorer.address import Address
from wordtide.keywords import with_flags
from wordtide.study import Study

Edit = Callable[[Study, QueryParams], str | None]
"""It gives the path of the page to show next, unless that is the one that sent the form."""

_MOST_BYTES = 1_000_000


def judge(study: Study, form: QueryParams) -> None:
    study.judge(form.get("w", ""), form.get("verdict"), form.get("note"))


def overrule(study: Study, form: QueryParams) -> None:
    name, action = form.get("id", ""), form.get("action")
    study.overrule(
        use=[name] if action == "use" else [],
        set_aside=[name] if action == "set-aside" else [],
        reset=[name] if action == "reset" else [],
        dates={name: form["date"]} if "date" in form else None,
    )


def define_sense(study: Study, form: QueryParams) -> str:
    word, numbers = form.get("w", ""), form.getlist("senses")
    if "forget" in form:
        study.forget_sense(word)
    elif not (numbers or "examples" in form) or not all(map(str.isdecimal, numbers)):
        raise SettingError(
            "Nothing was ticked. Go back, and tick the senses or sentences that the name is for."
        )
    else:
        study.define_sense(
            word, form.get("name", ""), senses=[*map(int, numbers)], examples=form.getlist("examples")
        )
    return "/view/senses"


def endpoint(edit: Edit, study: Study, root: str) -> Callable[[Request], Awaitable[Response]]:
    """Make the edit, and lead on to a page. The script needs no page."""

    async def edited(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _MOST_BYTES:
                raise SettingError(
                    f"Nothing was recorded: a form may hold {_MOST_BYTES:,} bytes. Shorten the note."
                )
        form = QueryParams(body)
        if onward := await run_in_threadpool(with_flags()(edit), study, form):
            asked = Address(root=root, p=tuple(form.getlist("p")), control=tuple(form.getlist("control")))
            return RedirectResponse(asked.afresh(onward, w=tuple(form.getlist("w"))), 303)
        if request.headers.get("sec-fetch-dest") == "empty":
            return Response(status_code=204)
        return RedirectResponse(request.headers.get("referer", f"{root}/"), 303)

    return edited
