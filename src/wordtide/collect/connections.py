"""One request and its reply, straight or through a proxy, with the system's certificates."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3
from urllib3 import BaseHTTPResponse, exceptions
from urllib3.util import Url, make_headers, parse_url

from wordtide.collect.addresses import FetchError, Unavailable, check_for_proxy, host_of, resolve
from wordtide.errors import SettingError


def checked(url: Url, named: str | None) -> list[str]:
    """Where to connect, once private addresses are ruled out."""
    if not proxy_for(url):
        return resolve(host_of(url), named)
    check_for_proxy(host_of(url), named)
    return [host_of(url)]


class Connections:
    def __init__(self, agent: str, timeout: float) -> None:
        self._agent, self._timeout = agent, timeout
        self._pools: dict[Url | None, urllib3.PoolManager] = {}

    def close(self) -> None:
        for pools in self._pools.values():
            pools.clear()

    @contextmanager
    def request(
        self, url: Url, addresses: list[str], headers: Mapping[str, str], form: str | None
    ) -> Iterator[BaseHTTPResponse]:
        """A fault of the network, here or while the reply is read, becomes a FetchError."""
        host, proxy = host_of(url), proxy_for(url)
        try:
            with self._send(url, addresses, proxy, headers, form) as reply:
                if reply.status == 407:
                    raise _proxy_fault(proxy, "407")
                yield reply
        except exceptions.ProxyError as error:
            raise _proxy_fault(proxy, error.original_error) from None
        except exceptions.SSLError as error:
            if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in error.args):
                raise FetchError(f"no secure connection to {host}: {error}") from None
            raise Unavailable(f"no secure connection to {host}: {error}") from None
        except exceptions.NewConnectionError:
            raise Unavailable(f"could not connect to {url.netloc}") from None
        except exceptions.TimeoutError:
            raise Unavailable(f"{host} timed out after {self._timeout:g} s") from None
        except exceptions.HTTPError:
            raise Unavailable(f"the reply from {host} was cut off or damaged") from None

    def _send(
        self, url: Url, addresses: list[str], proxy: Url | None, headers: Mapping[str, str], form: str | None
    ) -> BaseHTTPResponse:
        """Connect to an address that was checked, since a second look-up could give another.

        A proxy is given the name, and looks it up itself.
        """
        own = {"Host": url.netloc or "", "User-Agent": self._agent, "Connection": "close"}
        if form:
            own["Content-Type"] = "application/x-www-form-urlencoded"
        is_secure = url.scheme == "https"
        tls = {"server_hostname": host_of(url)} if is_secure and not proxy else None
        pool = self._pools_for(proxy).connection_from_host(addresses[0], url.port, url.scheme, tls)
        try:
            return pool.urlopen(
                "POST" if form else "GET",
                url.url if proxy and not is_secure else url.request_uri,
                body=form,
                headers={**own, **headers},
                retries=False,
                redirect=False,
                assert_same_host=False,
                preload_content=False,
            )
        except exceptions.ConnectTimeoutError:
            if len(addresses) == 1:
                raise
            return self._send(url, addresses[1:], proxy, headers, form)

    def _pools_for(self, proxy: Url | None) -> urllib3.PoolManager:
        if proxy not in self._pools:
            timeout = urllib3.Timeout(self._timeout, self._timeout)
            # Python's own store of certificates is empty on macOS, and lacks those of a university's proxy.
            trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if proxy is None:
                self._pools[proxy] = urllib3.PoolManager(timeout=timeout, ssl_context=trust)
            else:
                self._pools[proxy] = urllib3.ProxyManager(
                    proxy._replace(auth=None).url,
                    proxy_headers=make_headers(proxy_basic_auth=unquote(proxy.auth) if proxy.auth else None),
                    proxy_ssl_context=trust,
                    timeout=timeout,
                    ssl_context=trust,
                )
        return self._pools[proxy]


def _proxy_fault(proxy: Url | None, cause: object) -> FetchError:
    name = f"the proxy {proxy.netloc}" if proxy else "a proxy"
    if isinstance(cause, exceptions.ConnectTimeoutError):
        return Unavailable(f"could not connect to {name}; check http_proxy and https_proxy")
    if "407" in str(cause).split():
        return FetchError(
            f"{name} wants a log-in; set http_proxy and https_proxy to http://NAME:PASSWORD@HOST:PORT"
        )
    return Unavailable(f"{name} did not pass the request on ({cause})")


def proxy_for(url: Url) -> Url | None:
    """By http_proxy, https_proxy, all_proxy and no_proxy or, where none is set, the system's settings."""
    proxies = getproxies()
    name = next((name for name in (url.scheme or "", "all") if proxies.get(name)), None)
    if name is None or proxy_bypass(url.netloc or ""):
        return None
    given = proxies[name]
    try:
        proxy = parse_url(given if "://" in given else f"http://{given}")
    except ValueError:
        proxy = Url()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        # The value is not quoted, since it may hold a password.
        raise SettingError(
            f"{name}_proxy does not name an HTTP proxy, and SOCKS is not supported. "
            "Set it like http://proxy.example.org:3128, or unset it."
        )
    return proxy
