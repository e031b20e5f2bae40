"""How the kernel is compiled, and kept on disk between runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import extending, njit

from wordtide.files import digest

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
inlined: Callable[[_Function], _Function] = extending.register_jitable(forceinline=True, **_OPTIONS)
outlined: Callable[[_Function], _Function] = extending.register_jitable(**_OPTIONS)
"""For large stages that run once for each piece of text, so that they do not compete for registers."""


def cached(function: _Function) -> Any:
    """Numba watches only the function's own file, so the name under which it is kept covers those inlined in it."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{digest(*sources)}"
    return njit(cache=True, nogil=True, **_OPTIONS)(function)
