"""Keeping others out. Any user of this computer can reach its ports, and so can a page on any site.

The secret is part of every address. A cookie would not do, since browsers send it to all of a host's ports.
"""

from collections.abc import Callable
from secrets import compare_digest, token_hex

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_SECRET = (
    "This address lacks the explorer's secret, which is new at each start. "
    "Open the whole address that `wordtide explore` printed."
)


def new_secret() -> str:
    return token_hex(16)


def _is_foreign(request: Request) -> bool:
    """Browsers say where a request comes from. Older ones give only the origin or the referring page."""
    headers = request.headers
    own = f"http://{headers['host']}"
    return (
        headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        or headers.get("origin", own) != own
        or not headers.get("referer", f"{own}/").startswith(f"{own}/")
    )


class Guard:
    def __init__(self, app: ASGIApp, root: str, ask_first: Callable[[Request], Response]) -> None:
        self.app, self.root, self.ask_first = app, root, ask_first

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        name, _, port = request.headers.get("host", "").partition(":")
        if name not in _HOSTS or not (port or "80").isdecimal():
            return PlainTextResponse("The explorer answers only at 127.0.0.1 and localhost.", 400)
        start = f"{request.scope['path']}/"[: len(self.root) + 1]
        if not compare_digest(start.encode(errors="replace"), f"{self.root}/".encode()):
            return PlainTextResponse(_NO_SECRET, 403)
        if request.method not in ("GET", "HEAD") and (
            "origin" not in request.headers or _is_foreign(request)
        ):
            return PlainTextResponse("Only the explorer's own pages may change the study.", 403)
        if _is_foreign(request) and not self._is_launch(request):
            return self.ask_first(request)
        return None

    def _is_launch(self, request: Request) -> bool:
        """The first page is opened from a file, which browsers count as another site."""
        is_first_page = request.scope["path"] == f"{self.root}/" and not request.url.query
        return bool(self.root) and is_first_page and request.headers.get("sec-fetch-dest") == "document"
