"""The one polite client: robots.txt, pauses, redirects, retries and limits."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from importlib.metadata import version
from typing import TypeVar

import urllib3
from protego import Protego
from urllib3 import BaseHTTPResponse, exceptions
from urllib3.util import Url

from wordtide import progress
from wordtide.collect.addresses import (
    FetchError,
    GaveUp,
    Missing,
    Unavailable,
    host_of,
    parse,
    rebase,
)
from wordtide.collect.connections import Connections, checked
from wordtide.collect.options import LONGEST_WAIT, Options

T = TypeVar("T")

MAX_REDIRECTS = 10
PAGE_BYTES = 32_000_000
LONGEST_WORK = 3600
"""Seconds for which a server may send blanks to show that it is still working."""
_PASSING = {408, 425, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Page:
    url: str
    """Where the redirects ended."""
    body: bytes
    charset: str | None


class Web:
    """Makes one request at a time."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._base = parse(options.base_url) if options.base_url else None
        agent = f"Wordtide/{version('wordtide')} ({options.contact or 'research text collector'})"
        self._connections = Connections(agent, options.timeout)
        self._robots: dict[str, Protego] = {}
        self._pause: dict[str, float] = {}
        self._next_request: dict[str, float] = {}
        self._given_up: dict[str, str] = {}

    def close(self) -> None:
        self._connections.close()

    def locate(self, address: str, page: str = "") -> Url:
        url = parse(address, page)
        return rebase(url, self._base) if self._base else url

    def page(
        self,
        address: str,
        *,
        form: str | None = None,
        limit: int = PAGE_BYTES,
        robots: bool = True,
        named: str | None = None,
        patient: bool = False,
    ) -> Page:
        """Read a reply into memory. With `form`, which is URL-encoded, the request is a POST.

        `patient` is for a server that sends blanks while it works.
        """

        def attempt() -> Page:
            with self.open(address, form=form, robots=robots, named=named) as (url, reply):
                kind = Message()
                kind["Content-Type"] = reply.headers.get("Content-Type", "")
                return Page(
                    url, b"".join(self.chunks(reply, limit, patient=patient)), kind.get_content_charset()
                )

        return self.retry(attempt)

    def retry(self, attempt: Callable[[], T], reached: Callable[[], int] = lambda: 0) -> T:
        """Repeat after passing failures. An attempt that got a megabyte further is not counted."""
        failures, furthest = 0, reached()
        while True:
            try:
                return attempt()
            except Unavailable as error:
                if reached() >= furthest + 1_000_000:
                    failures, furthest = 0, reached()
                if failures >= self.options.retries:
                    raise GaveUp(f"{error} (tries: {failures + 1})") from None
                time.sleep(min(max(self.options.delay, 0.1) * 2**failures, 60))
                failures += 1

    @contextmanager
    def open(
        self,
        address: str,
        *,
        headers: Mapping[str, str] | None = None,
        form: str | None = None,
        robots: bool = True,
        named: str | None = None,
        direct: Callable[[Url], Url] = lambda url: url,
    ) -> Iterator[tuple[str, BaseHTTPResponse]]:
        """Follow redirects to a reply, checking each hop.

        `named` is a host that the user gave, and so may be private. `direct` may rewrite each hop.
        """
        url = self.locate(address)
        if given := self.options.base_url or self.options.mirror:
            named = host_of(parse(given))
        for _ in range(MAX_REDIRECTS + 1):
            url = direct(url)
            with self._request(url, headers or {}, form, robots, named) as reply:
                if not (target := reply.get_redirect_location()):
                    self._check(url, reply)
                    yield url.url, reply
                    return
            url = self.locate(_header_text(target), url.url)
            form = None if reply.status == 303 else form
        raise FetchError(f"{address} redirects in a loop, or more than {MAX_REDIRECTS} times")

    def chunks(
        self, reply: BaseHTTPResponse, limit: float, size: int = 0, *, patient: bool = False
    ) -> Iterator[bytes]:
        """Stream a body, of which `size` bytes are already held, within the limits of size and time."""
        too_large = FetchError(f"the reply is larger than the limit of {limit / 1e9:g} GB")
        if size + (reply.length_remaining or 0) > limit:
            raise too_large
        start = time.monotonic()
        deadline = start + 10 * self.options.timeout
        while chunk := reply.read1(1 << 20, decode_content=True):
            size += len(chunk)
            deadline += len(chunk) / 1000
            if size > limit:
                raise too_large
            yield chunk
            if patient and chunk.isspace():
                if time.monotonic() > start + LONGEST_WORK:
                    # Asking again would only start the same work anew.
                    raise FetchError(
                        f"there is no answer after {LONGEST_WORK // 60} minutes' work; ask for less"
                    )
                deadline = time.monotonic() + 10 * self.options.timeout
            if time.monotonic() > deadline:
                raise Unavailable("the reply is arriving at under 1 kB a second")

    @contextmanager
    def _request(
        self, url: Url, headers: Mapping[str, str], form: str | None, robots: bool, named: str | None
    ) -> Iterator[BaseHTTPResponse]:
        host = host_of(url)
        if reason := self._given_up.get(_origin(url)):
            raise GaveUp(reason)
        addresses = checked(url, named)
        if robots and not self._rules(url, named).can_fetch(url.url, "Wordtide"):
            raise FetchError(f"robots.txt does not allow {url}")
        time.sleep(max(0, self._next_request.get(host, 0) - time.monotonic()))
        try:
            with self._connections.request(url, addresses, headers, form) as reply:
                yield reply
        finally:
            self._hold(host, self._pause.get(host, self.options.delay))

    def _check(self, url: Url, reply: BaseHTTPResponse) -> None:
        if reply.status in (200, 206) or (reply.status == 416 and "Content-Range" in reply.headers):
            return
        problem = f"HTTP {reply.status} from {url}"
        if reply.status not in _PASSING:
            raise Missing(problem) if reply.status in (404, 410, 416) else FetchError(problem)
        try:
            wait = urllib3.Retry().get_retry_after(reply) or 0
        except exceptions.InvalidHeader:
            wait = 0
        if wait > LONGEST_WAIT:
            raise self._give_up(url, f"{problem}: it asks for {math.ceil(wait / 60)} minutes' wait or more")
        if wait > 10:
            progress.note(f"{host_of(url)} asks for a pause of {wait:.0f} s.")
        self._hold(host_of(url), wait)
        raise Unavailable(problem)

    def _rules(self, url: Url, named: str | None) -> Protego:
        origin, host = _origin(url), host_of(url)
        if origin not in self._robots:
            try:
                body = self.page(f"{origin}/robots.txt", robots=False, named=named).body
            except GaveUp as error:  # RFC 9309: an unreachable file bars all, an absent one nothing
                raise self._give_up(url, f"robots.txt could not be read: {error}") from None
            except FetchError:
                body = b""
            rules = Protego.parse(body.decode("utf-8-sig", errors="replace"))
            pause = max(self.options.delay, rules.crawl_delay("Wordtide") or 0)
            if pause > LONGEST_WAIT:
                raise self._give_up(url, f"robots.txt of {host} asks for {pause:g} s between requests")
            self._robots[origin], self._pause[host] = rules, pause
            self._hold(host, pause)
        return self._robots[origin]

    def _hold(self, host: str, seconds: float) -> None:
        self._next_request[host] = max(self._next_request.get(host, 0), time.monotonic() + seconds)

    def _give_up(self, url: Url, reason: str) -> GaveUp:
        self._given_up[_origin(url)] = reason
        return GaveUp(reason)


def first_found(addresses: Iterable[str], fetch: Callable[[str], T]) -> T:
    """Fetch the first address that has the thing. If none has, give the most telling reason."""
    misses = []
    for address in dict.fromkeys(addresses):
        try:
            return fetch(address)
        except Missing as error:
            misses.append(error)
    raise min(misses, key=lambda error: str(error).startswith("HTTP"))


def _origin(url: Url) -> str:
    return f"{url.scheme}://{url.netloc}"


def _header_text(value: str) -> str:
    """Headers arrive as Latin-1, but servers put raw UTF-8 in Location."""
    return "".join(sign if sign.isascii() else f"%{ord(sign):02X}" for sign in value)
