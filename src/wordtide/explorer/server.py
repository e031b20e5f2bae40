"""Listening, on this computer only."""

import socket
import threading
import time
import webbrowser
from contextlib import suppress

import uvicorn

from wordtide.arguments import public
from wordtide.errors import SettingError
from wordtide.explorer.app import create_app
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


@public
def serve(study: Study, *, port: int | None = None, browser: bool = True) -> bool:
    """Run the explorer until Ctrl-C. Gives False if some work, such as training, was still running then."""
    app = create_app(study)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    with listen(port) as listening:
        address = f"http://{LOOPBACK}:{listening.getsockname()[1]}/"
        note(f"Exploring {study.folder.name} at {address} Press Ctrl-C to stop.")
        app.state.background.warm_up()
        if browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        # In a thread of its own, the server also runs inside a notebook, which has an event loop already.
        serving = threading.Thread(target=server.run, args=([listening],), daemon=True)
        serving.start()
        with suppress(KeyboardInterrupt):
            while serving.is_alive():
                time.sleep(0.2)
        server.should_exit = True
        serving.join()
    return not app.state.background.busy
