"""Real HTTP servers on loopback, and a check that nothing else is reached."""

import csv
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
import zlib
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from wordtide.collect import collect


class Handler(BaseHTTPRequestHandler):
    """A route is bytes, text, (status, headers), a function of the request, or a list of these in turn."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.form = dict(parse_qsl(body or query))
        self.time = time.monotonic()
        self.server.requests.append(self)
        route = self.server.routes.get(self.path, self.server.routes.get(path, (404, {})))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        if callable(route):
            route = route(self)
        if isinstance(route, tuple):
            self.reply(*route)
        elif route is not None:
            self.file(route.encode() if isinstance(route, str) else route)

    do_POST = do_CONNECT = do_GET

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def file(self, body, cut=None):
        headers, start = {"ETag": f'"{zlib.crc32(body)}"'}, 0
        if self.headers["Range"] and self.headers["If-Range"] == headers["ETag"]:
            start = int(self.headers["Range"][6:-1])
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        self.reply(206 if start else 200, {**headers, "Content-Length": len(body) - start}, body[start:cut])

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, host):
        super().__init__((host, 0), Handler, bind_and_activate=False)
        self.socket.bind((host, 0))  # the usual binding looks up the machine's name
        self.server_activate()
        self.routes, self.requests = {}, []
        self.url = f"http://{host}:{self.socket.getsockname()[1]}"

    def asked(self, prefix=""):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def handle_error(self, *_):
        """Clients hang up on purpose here."""


@pytest.fixture
def serve():
    sites = []

    def start(host="127.0.0.1", tls=None):
        try:
            sites.append(site := Site(host))
        except OSError:
            pytest.skip(f"cannot listen on {host}")
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        return site

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A server's TLS settings for localhost, and the file that makes a client trust them."""
    if not shutil.which("openssl") or sys.platform != "linux":
        pytest.skip("needs openssl, and a system that takes SSL_CERT_FILE")
    key, file = (tmp_path_factory.mktemp("tls") / name for name in ("key.pem", "certificate.pem"))
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run([*command.split(), "-keyout", key, "-out", file], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file, key)
    return tls, str(file)


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(
        "no_proxy", "unused.test"
    )  # with no variable at all, the system's settings would count
    look_up = socket.getaddrinfo

    def checked(host, *args, **options):
        if host.endswith((".test", ".internal")):
            raise socket.gaierror
        assert host in ("127.0.0.1", "127.0.0.2", "localhost"), f"tried to reach {host}"
        return look_up("127.0.0.1" if host == "localhost" else host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", checked)


@dataclass
class Folder:
    path: object
    site: Site

    def collect(self, source, **options):
        return collect(source, self.path, **{"base_url": self.site.url, "delay": 0, "retries": 2, **options})

    def fetch(self, *paths, **options):
        return self.collect("urls", table=[{"url": self.site.url + path} for path in paths], **options)

    def rows(self, name="metadata.csv"):
        with (self.path / name).open(encoding="utf-8", newline="") as table:
            return list(csv.DictReader(table))

    def names(self):
        return sorted(path.name for path in self.path.iterdir() if not path.name.startswith("."))


@pytest.fixture
def folder(tmp_path, site):
    return Folder(tmp_path / "texts", site)
