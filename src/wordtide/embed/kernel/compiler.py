"""How the kernel is compiled, and kept on disk between runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import binding
from numba import config, extending, njit

from wordtide.files import digest

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
inlined: Callable[[_Function], _Function] = extending.register_jitable(forceinline=True, **_OPTIONS)
outlined: Callable[[_Function], _Function] = extending.register_jitable(**_OPTIONS)
"""For large stages that run once for each piece of text, so that they do not compete for registers."""


def vector_lanes() -> int:
    """Floats in the widest vector that Numba may use. Where there are fewer than eight, LLVM pairs registers."""
    features = config.CPU_FEATURES  # type: ignore[attr-defined]
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 16 if "+avx512f" in features.split(",") else 8


def cached(function: _Function) -> Any:
    """Numba watches only the function's own file, so the name under which it is kept covers those inlined in it."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{digest(vector_lanes(), *sources)}"
    return njit(cache=True, nogil=True, **_OPTIONS)(function)
