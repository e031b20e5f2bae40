"""Listening, on this computer only."""

import os
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

import uvicorn

from wordtide.arguments import public
from wordtide.errors import SettingError
from wordtide.explorer.app import create_app
from wordtide.explorer.guard import new_secret
from wordtide.files import UNFINISHED, remove
from wordtide.progress import note
from wordtide.settings import check_range
from wordtide.study import Study

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765


def listen(port: int | None) -> socket.socket:
    """A socket on the port or, if none is asked for, on the usual one or else any."""
    check_range("port", port, 0, 65535)
    try:
        listening = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise SettingError(
            f"Port {port} cannot be used, most likely because another program has it. "
            "Give another --port, or leave it out."
        ) from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


@contextmanager
def file_leading_to(address: str, folder: Path) -> Iterator[Path]:
    """A page that only its owner can read. Every user could read the address in the browser's command line.

    It lies in the study where it can, since a sandboxed browser does not see the system's temporary folder.
    """
    place = folder if os.access(folder, os.W_OK) else None
    handle, name = mkstemp(".html", f"{UNFINISHED}{os.getpid()}-", place)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as page:
            page.write(
                f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Wordtide</a>'
            )
        yield Path(name)
    finally:
        remove(Path(name))


@public
def serve(study: Study, *, port: int | None = None, browser: bool = True) -> bool:
    """Run the explorer until Ctrl-C. Gives False if some work, such as training, was still running then."""
    app = create_app(study, secret=new_secret())
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    with listen(port) as listening, ExitStack() as stack:
        address = f"http://{LOOPBACK}:{listening.getsockname()[1]}{app.state.home}"
        note(f"Exploring {study.folder.name} at {address} Press Ctrl-C to stop.")
        app.state.background.warm_up()
        if browser:
            opener = stack.enter_context(file_leading_to(address, study.folder))
            threading.Thread(target=webbrowser.open, args=(opener.as_uri(),), daemon=True).start()
        # In a thread of its own, the server also runs inside a notebook, which has an event loop already.
        serving = threading.Thread(target=server.run, args=([listening],), daemon=True)
        serving.start()
        with suppress(KeyboardInterrupt):
            while serving.is_alive():
                time.sleep(0.2)
        server.should_exit = True
        serving.join()
    return not app.state.background.busy
