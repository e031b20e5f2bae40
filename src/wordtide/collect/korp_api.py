"""Calls to Korp, Språkbanken's search service."""

import json
from typing import Any
from urllib.parse import urlencode

from wordtide.collect.addresses import FetchError, Missing
from wordtide.collect.web import Web, first_found

_HOST, _PATH = "https://ws.spraakbanken.gu.se", "/ws/korp/v8"
_LONGEST_QUERY = 2000


class KorpError(FetchError):
    """An error that Korp reported, as it does, with HTTP 200."""

    def __init__(self, kind: str, value: str) -> None:
        super().__init__(f"Korp answered {kind}: {value}")
        self.kind = kind


class Korp:
    def __init__(self, web: Web) -> None:
        self._web = web
        base = web.options.base_url
        # A base address may stand for the API's root or for its host.
        self._roots = [base, base + _PATH] if base else [_HOST + _PATH]

    @property
    def root(self) -> str:
        return self._roots[0]

    def ask(self, command: str, **parameters: object) -> dict[str, Any]:
        query = urlencode({name: value for name, value in parameters.items() if value is not None})

        def call(root: str) -> dict[str, Any]:
            address, long = f"{root}/{command}", len(query) > _LONGEST_QUERY
            page = self._web.page(
                f"{address}?{query}" if query and not long else address,
                form=query if long else None,
                patient=True,
            )
            try:
                reply = json.loads(page.body)
            except (ValueError, RecursionError):
                reply = None
            if not isinstance(reply, dict):
                raise Missing(f"{address} did not answer with Korp's JSON")
            self._roots = [root]
            return reply

        reply = first_found(self._roots, call)
        if error := reply.get("ERROR"):
            detail = error if isinstance(error, dict) else {"value": error}
            raise KorpError(str(detail.get("type", "an error")), str(detail.get("value")))
        return reply

    def open_corpora(self) -> list[str]:
        """The ids, in lower case, of the corpora that need no login."""
        info = self.ask("info")
        closed = {str(name).lower() for name in info.get("protected_corpora") or ()}
        return sorted({str(name).lower() for name in info.get("corpora") or ()} - closed)
