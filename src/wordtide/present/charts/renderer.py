"""The renderer, in a process of its own. This file is also that process's program.

vl-convert holds Python's interpreter lock while it draws, and aborts its process if it cannot reserve address space.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from tempfile import TemporaryFile
from typing import Any

_GIGABYTES_RESERVED = 65
_turn = threading.Lock()


class Stopped(RuntimeError):
    """The renderer's process ended, with these last words."""


class _Renderer:
    def __init__(self) -> None:
        self._log = TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        atexit.register(self.close)

    def svg(self, spec: dict[str, Any]) -> str:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(spec, self._process.stdin)
            self._process.stdin.flush()
            return str(pickle.load(self._process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            self._log.seek(0)
            raise Stopped(self._log.read().decode(errors="replace")) from None

    def close(self) -> None:
        atexit.unregister(self.close)
        with suppress(OSError), self._log, self._process:
            self._process.kill()


@cache
def _renderer(owner: int) -> _Renderer:
    """A forked process must not share its parent's pipes."""
    return _Renderer()


def svg(spec: dict[str, Any]) -> str:
    with _turn:
        renderer = _renderer(os.getpid())
        try:
            return renderer.svg(spec)
        except BaseException:  # After Ctrl-C, the next chart would get this one's picture.
            renderer.close()
            _renderer.cache_clear()
            raise


@cache
def why_no_charts() -> str:
    """What keeps the renderer from starting on this computer, if anything does."""
    if sys.platform == "win32":
        return ""
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return ""
    try:
        svg({"data": {"values": []}, "mark": "point"})
    except Stopped:
        return (
            f"No chart can be drawn here: the renderer reserves {_GIGABYTES_RESERVED} GB of address space, though it "
            f"uses little memory, and `ulimit -v` allows {limit / 2**30:.1f} GB. "
            "Raise that limit, or copy the study to another computer."
        )
    return ""


def _serve() -> None:
    """Draw each specification that arrives, until the parent has gone."""
    import vl_convert

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Whatever the renderer prints goes to the log, and not among the pictures.
    pictures = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError):
        while True:
            spec = pickle.load(sys.stdin.buffer)
            pickle.dump(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]), pictures)
            pictures.flush()


if __name__ == "__main__":
    _serve()
