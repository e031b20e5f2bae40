"""Which addresses may be fetched, and where they really lead."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urljoin

from urllib3.util import Url, parse_url

from wordtide.errors import InputError

_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa")


class FetchError(InputError):
    """One address could not be fetched. Trying again at once would not help."""


class Missing(FetchError):
    """The server does not have what was asked for, though another address may."""


class Unavailable(FetchError):
    """A failure that may pass."""


class GaveUp(FetchError):
    """A failure that outlasted the retries. A later run may succeed."""


def parse(address: str, page: str = "") -> Url:
    """Read a web address, which may be relative to the page that held it."""
    try:
        url = parse_url(urljoin(page, address.strip()))
    except ValueError:
        raise FetchError(f"{address!r} is not a well-formed address") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise FetchError(f"{address!r} is not an http or https address")
    return url._replace(auth=None, fragment=None)


def host_of(url: Url) -> str:
    return (url.host or "").strip("[]")


def rebase(url: Url, base: Url) -> Url:
    """Ask the base address for what `url` names. Local addresses are left for `resolve` to judge."""
    host = host_of(url)
    if host in (host_of(base), "localhost") or _is_private(host):
        return url
    return base._replace(path=(base.path or "") + (url.path or "/"), query=url.query)


def resolve(host: str, named: str | None) -> list[str]:
    """Look a host up, refusing private addresses except those of the host that the user named."""
    found = _look_up(host)
    if host == named or not any(map(_is_private, found)):
        return found
    # "localhost" and "127.0.0.1" are one host under two names.
    with suppress(Unavailable):
        if named and (shared := [address for address in _look_up(named) if address in found]):
            return shared
    raise FetchError(f"refused to follow a link to {host}, which is a private address")


def check_for_proxy(host: str, named: str | None) -> None:
    """Refuse what `resolve` would. Behind a proxy, outside names often cannot be looked up, and pass."""
    try:
        resolve(host, named)
    except Unavailable:
        is_local = "." not in host.rstrip(".") or host.rstrip(".").endswith(_LOCAL_ENDINGS)
        if is_local and host != named:
            raise FetchError(f"refused to follow a link to {host}, which is a private name") from None


def _look_up(host: str) -> list[str]:
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Unavailable(f"the host {host} was not found; check its name and your connection") from None
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def _is_private(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    if isinstance(address, ipaddress.IPv6Address):
        if address in ipaddress.IPv6Network("64:ff9b::/96"):  # NAT64 carries an IPv4 address
            return _is_private(str(ipaddress.IPv4Address(address.packed[-4:])))
        if inner := address.ipv4_mapped or address.sixtofour:
            return _is_private(str(inner))
        if address.is_site_local:
            return True
    return not address.is_global or address.is_multicast or address.is_reserved
