"""Proxies, and servers that are slow on purpose."""

import select
import socket
import time
from base64 import b64encode
from contextlib import closing

import pytest

from wordtide.collect import web
from wordtide.collect.addresses import FetchError
from wordtide.collect.korp_api import Korp
from wordtide.collect.options import Options
from wordtide.errors import InputError, SettingError

LOG_IN = "Basic " + b64encode(b"ann:s@lt").decode()


def fetch(folder, *addresses):
    return folder.collect("urls", table=[{"url": address} for address in addresses], base_url=None, retries=0)


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_a_proxy_is_asked_for_names_that_only_it_can_look_up(site, folder, monkeypatch, variable):
    monkeypatch.setenv(variable, site.url.replace("http://", "ann:s%40lt@"))
    site.routes["http://books.test/a.txt"] = "one"
    assert fetch(folder, "http://books.test/a.txt").fetched == ("a",)
    assert {(r.headers["Host"], r.headers["Proxy-Authorization"]) for r in site.requests} == {
        ("books.test", LOG_IN)
    }


def test_no_proxy_goes_straight(site, serve, folder, monkeypatch):
    proxy = serve()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "example.test,127.0.0.1")
    site.routes["/a.txt"] = "one"
    assert fetch(folder, site.url + "/a.txt").fetched == ("a",)
    assert not proxy.requests


def test_https_goes_through_a_tunnel_and_is_still_checked(site, serve, folder, certificate, monkeypatch):
    secure = serve(tls=certificate[0])
    secure.routes["/a.txt"] = "one"
    port = secure.socket.getsockname()[1]

    def tunnel(request):
        request.reply(200, {"Content-Length": None})
        with socket.create_connection(("127.0.0.1", port)) as far:
            other = {far: request.connection, request.connection: far}
            while (ready := select.select(list(other), [], [], 5)[0]) and (data := ready[0].recv(65536)):
                other[ready[0]].sendall(data)

    site.routes |= {f"localhost:{port}": tunnel, f"books.test:{port}": tunnel}
    monkeypatch.setenv("https_proxy", site.url.replace("//", "//ann:s%40lt@"))
    monkeypatch.setenv("SSL_CERT_FILE", certificate[1])
    result = fetch(folder, f"https://localhost:{port}/a.txt", f"https://books.test:{port}/b.txt")
    assert (result.fetched, "no secure connection" in result.failed[0].reason) == (("a",), True)
    assert {(r.command, r.headers["Proxy-Authorization"]) for r in site.requests} == {("CONNECT", LOG_IN)}
    assert not any(request.headers["Proxy-Authorization"] for request in secure.requests)


def test_a_proxy_is_not_sent_to_a_private_address(site, serve, folder, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    site.routes["http://books.test/a.txt"] = "one"
    site.routes["http://books.test/b.txt"] = 302, {"Location": serve("127.0.0.2").url}
    site.routes["http://books.test/c.txt"] = 302, {"Location": "http://shelf.internal/"}
    result = fetch(folder, *(f"http://books.test/{name}.txt" for name in "abc"))
    assert ["private" in failure.reason for failure in result.failed] == [True, True]
    assert site.asked("http://books.test/") == site.requests


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxys_faults_are_named_without_its_password(site, folder, monkeypatch, scheme):
    site.routes |= {"books.test:443": (407, {}), "http://books.test/a.txt": (407, {})}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for proxy, kind, reason in (
            (site.url, InputError, "wants a log-in"),
            (f"http://127.0.0.1:{closed.getsockname()[1]}", InputError, "could not connect to the proxy"),
            (site.url.replace("http", "socks5"), SettingError, "SOCKS"),
        ):
            monkeypatch.setenv(f"{scheme}_proxy", proxy.replace("//", "//ann:secret@"))
            with pytest.raises(kind, match=reason) as caught:
                fetch(folder, f"{scheme}://books.test/a.txt")
            assert "secret" not in str(caught.value)


def test_korps_blanks_are_no_stall(site, monkeypatch):
    now = [0]
    monkeypatch.setattr(web.time, "monotonic", lambda: now[0])

    def counting(request):
        request.reply(200, {"Content-Length": None})
        for _ in range(10):
            request.wfile.write(b" \n")
            time.sleep(0.02)
            now[0] += 150
        request.wfile.write(b'{"hits": 3}')

    site.routes["/count"] = counting
    with closing(web.Web(Options(base_url=site.url, delay=0, timeout=120))) as client:
        assert Korp(client).ask("count") == {"hits": 3}
        monkeypatch.setattr(web, "LONGEST_WORK", 600)
        with pytest.raises(FetchError, match="10 minutes"):
            Korp(client).ask("count")
    assert len(site.asked("/count")) == 2
