import gzip
import random
import socket
import subprocess
import sys
import threading
import time
import tracemalloc
from email.utils import formatdate
from itertools import pairwise
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from wordtide.collect.addresses import FetchError, resolve
from wordtide.collect.items import safe_name
from wordtide.errors import InputError, SettingError

PDF = b"%PDF-1.4\n" + random.Random(0).randbytes(60_000) + b"\n%%EOF\n"


def redirect(target):
    return 302, {"Location": target}


def test_it_names_itself_pauses_and_obeys_robots(site, folder):
    site.routes |= {"/robots.txt": "User-agent: wordtide\nDisallow: /barred", "/go": redirect("/barred/x")}
    site.routes |= {"/a.txt": "one", "/b.txt": "two", "/barred/x": "no"}
    result = folder.fetch("/a.txt", "/go", "/b.txt", delay=0.05, contact="me@example.org")
    assert result.fetched == ("a", "b")
    assert "robots.txt" in result.failed[0].reason
    assert [request.path for request in site.requests] == ["/robots.txt", "/a.txt", "/go", "/b.txt"]
    assert all(after.time - before.time >= 0.05 for before, after in pairwise(site.requests))
    assert all(r.headers["User-Agent"].startswith("Wordtide/") for r in site.requests)
    assert "me@example.org" in site.requests[0].headers["User-Agent"]


def test_an_unreachable_robots_file_bars_the_host(site, folder):
    site.routes |= {"/robots.txt": (503, {}), "/a.txt": "one"}
    with pytest.raises(InputError, match=r"robots\.txt could not be read"):
        folder.fetch("/a.txt", "/b.txt", retries=1)
    assert len(site.requests) == 2


@pytest.mark.parametrize("dated", [False, True])
def test_retry_after_is_honoured(site, folder, dated):
    def busy(_):
        return 429, {"Retry-After": formatdate(time.time() + 2, usegmt=True) if dated else 1}

    site.routes["/a.pdf"] = [busy, (503, {"Retry-After": "soon"}), PDF]
    assert folder.fetch("/a.pdf").fetched == ("a",)
    first, second, _ = site.asked("/a.pdf")
    assert second.time - first.time >= 1


def test_a_very_long_retry_after_ends_requests_to_that_host(site, folder):
    site.routes |= {"/a.txt": "one", "/b.txt": (429, {"Retry-After": 7200}), "/c.txt": "three"}
    result = folder.fetch("/a.txt", "/b.txt", "/c.txt")
    assert [failure.id for failure in result.failed] == ["b", "c"]
    assert not site.asked("/c.txt")


@pytest.mark.parametrize(
    ("route", "reason", "requests"),
    [
        ((404, {}), "HTTP 404", 1),
        ((403, {}), "HTTP 403", 1),
        ((503, {}), "HTTP 503", 3),
        (redirect("/bad.pdf"), "loop", 11),
        (redirect("file:///books/a.pdf"), "not an http", 1),
        (redirect("http://[broken"), "well-formed", 1),
        ("\n<!DOCTYPE html><html>Sign in</html>", "HTML page", 1),
        ("Quota exceeded", "not a .pdf", 1),
        (b"", "empty", 1),
        (PDF * 2, "larger than the limit", 1),
        ((200, {"Content-Length": None}, PDF * 2), "larger than the limit", 1),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(PDF + bytes(10**7))), "larger than the limit", 1),
        ((200, {"Content-Length": None}, PDF[:5000]), "stops before its end", 3),
        (lambda _: time.sleep(1), "timed out", 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_failure_is_recorded_and_the_rest_go_on(site, folder, route, reason, requests):
    site.routes |= {"/bad.pdf": route, "/good.pdf": PDF}
    result = folder.fetch("/bad.pdf", "/good.pdf", max_gb=1e-4, timeout=0.3 if reason == "timed out" else 9)
    assert reason in result.failed[0].reason
    assert reason in folder.rows(".failures.csv")[0]["reason"]
    assert len(site.asked("/bad.pdf")) == requests
    assert [name for name in folder.names() if not name.endswith(".part")] == ["good.pdf", "metadata.csv"]


def test_a_second_run_fetches_only_what_is_missing(site, folder):
    site.routes |= {"/a.txt": "one", "/b.txt": "two"}
    folder.fetch("/a.txt", "/b.txt", "/c.txt")
    (folder.path / "b.txt").unlink()
    site.routes["/c.txt"] = "three"
    result = folder.fetch("/a.txt", "/b.txt", "/c.txt")
    assert (result.present, result.fetched, result.failed) == (("a",), ("b", "c"), ())
    assert not (folder.path / ".failures.csv").exists()
    (folder.path / "metadata.csv").unlink()
    folder.fetch("/a.txt", "/b.txt", "/c.txt")
    assert [row["file"] for row in folder.rows()] == ["a.txt", "b.txt", "c.txt"]
    assert len(site.asked("/a.txt")) == 1


def test_a_cut_connection_is_resumed(site, folder):
    site.routes["/a.pdf"] = [lambda r: r.file(PDF, cut=20_000), lambda r: r.file(PDF, cut=45_000), PDF]
    folder.fetch("/a.pdf")
    assert (folder.path / "a.pdf").read_bytes() == PDF
    assert [r.headers["Range"] for r in site.asked("/a.pdf")] == [None, "bytes=20000-", "bytes=45000-"]


NEWER = PDF.replace(b"1.4", b"1.7")
CARELESS = 206, {"ETag": '"new"', "Content-Range": f"bytes 20000-{len(PDF) - 1}/{len(PDF)}"}, NEWER[20_000:]


@pytest.mark.parametrize(
    "second", [NEWER, CARELESS, (416, {"Content-Range": "bytes */9"})], ids=[200, 206, 416]
)
def test_two_versions_of_a_file_are_never_spliced(site, folder, second):
    site.routes["/a.pdf"] = [lambda request: request.file(PDF, cut=20_000), second, NEWER]
    folder.fetch("/a.pdf")
    assert (folder.path / "a.pdf").read_bytes() == NEWER


def test_a_compressed_transfer_is_unpacked(site, folder):
    site.routes["/a.pdf"] = 200, {"Content-Encoding": "gzip"}, gzip.compress(PDF)
    folder.fetch("/a.pdf")
    assert (folder.path / "a.pdf").read_bytes() == PDF


def test_a_killed_run_resumes(site, folder):
    released = threading.Event()

    def stall(request):
        request.file(PDF, cut=30_000)
        released.wait(60)

    site.routes |= {"/a.txt": "one", "/b.pdf": [stall, PDF]}
    table = [{"url": site.url + path} for path in ("/a.txt", "/b.pdf")]
    call = f"collect('urls', {str(folder.path)!r}, table={table}, base_url={site.url!r}, delay=0)"
    part = folder.path / "b.part"
    with subprocess.Popen([sys.executable, "-c", f"from wordtide.collect import collect; {call}"]) as run:
        while run.poll() is None and not (part.exists() and part.stat().st_size == 30_000):
            time.sleep(0.01)
        run.kill()
    released.set()
    assert folder.names() == ["a.txt", "b.part"]
    result = folder.fetch("/a.txt", "/b.pdf")
    assert (result.present, result.fetched) == (("a",), ("b",))
    assert site.requests[-1].headers["Range"] == "bytes=30000-"
    assert (folder.path / "b.pdf").read_bytes() == PDF
    assert [row["id"] for row in folder.rows()] == ["a", "b"]


def test_a_download_is_not_held_in_memory(site, folder):
    def large(request):
        request.reply(200, {"Content-Length": 1000 * len(PDF)})
        for _ in range(1000):
            request.wfile.write(PDF)

    site.routes["/a.pdf"] = large
    tracemalloc.start()
    folder.fetch("/a.pdf")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (folder.path / "a.pdf").stat().st_size == 1000 * len(PDF) > 5 * peak
    (folder.path / "a.pdf").unlink()


@pytest.mark.parametrize("based", [True, False])
def test_a_redirect_to_another_private_host_is_refused(site, serve, folder, based):
    other = serve("127.0.0.2")
    site.routes |= {"/a.pdf": redirect(other.url + "/a.pdf"), "/b.pdf": PDF}
    site.routes["/alias"] = redirect(site.url.replace("127.0.0.1", "localhost") + "/b.pdf")
    result = folder.fetch("/a.pdf", "/alias", base_url=site.url if based else None)
    assert "private address" in result.failed[0].reason
    assert result.fetched == ("alias",)
    assert not other.requests


@pytest.mark.parametrize(
    "address",
    ["10.0.0.5", "192.168.1.9", "169.254.7.7", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "::ffff:10.0.0.5"],
)
def test_a_name_that_resolves_to_a_private_address_is_refused(monkeypatch, address):
    answers = {"books.test": [address], "mixed.test": ["1.2.3.4", address], "public.test": ["1.2.3.4"]}
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (a,)) for a in answers[host]]
    )
    for host in ("books.test", "mixed.test"):
        with pytest.raises(FetchError, match="private"):
            resolve(host, None)
    assert resolve("books.test", "books.test") == [address]
    assert resolve("public.test", None) == ["1.2.3.4"]


def test_https_checks_the_name_on_the_certificate(serve, folder, certificate, monkeypatch):
    tls, trusted = certificate
    secure = serve(tls=tls)
    secure.routes["/a.pdf"] = PDF
    monkeypatch.setenv("SSL_CERT_FILE", trusted)
    base, table = secure.url.replace("http:", "https:"), [{"url": "https://books.test/a.pdf"}]
    with pytest.raises(InputError, match="no secure connection"):
        folder.collect("urls", table=table, base_url=base)
    assert folder.collect("urls", table=table, base_url=base.replace("127.0.0.1", "localhost")).fetched == (
        "a",
    )
    assert secure.requests[-1].headers["Host"].startswith("localhost:")


def test_a_server_never_chooses_a_path(site, folder, tmp_path):
    site.routes["/..%2F..%2Fup.sh"] = 200, {"Content-Disposition": 'attachment; filename="../x.sh"'}, PDF
    folder.fetch("/..%2F..%2Fup.sh")
    assert folder.names() == ["metadata.csv", "up-sh.pdf"]
    assert list(tmp_path.iterdir()) == [folder.path]


@given(st.text() | st.text("./\\:α ", max_size=300) | st.sampled_from(["metadata", "NUL", "ω" * 400]))
def test_any_text_gives_a_plain_name(text):
    name = safe_name(text)
    assert Path(name + ".pdf").stem == name
    assert not set(name) & set('./\\:\0*?"<>|')
    assert 0 < len(name.encode()) < 200
    assert name.lower() not in ("metadata", "nul")


def test_two_runs_cannot_share_a_folder(folder):
    folder.path.mkdir()
    with FileLock(folder.path / ".collect.lock"), pytest.raises(InputError, match="Another run"):
        folder.fetch("/a.txt")


@pytest.mark.parametrize(
    "options",
    [
        {"limit": 0},
        {"delay": float("nan")},
        {"base_url": "file:///x"},
        {"contact": "a\r\nX: y"},
        {"word": "x"},
        {"limit": "5"},
        {"delay": "slow"},
        {"language": 5},
        {"langauge": "el"},
    ],
)
def test_senseless_options_are_named(site, folder, options):
    with pytest.raises(SettingError, match=next(iter(options))):
        folder.collect("gutenberg", **options)
    assert not site.requests
