"""How the kernel is compiled, and kept on disk between runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import extending, njit
from numba.core.caching import FunctionCache

from wordtide.files import digest

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The callers own every array, so reference counts would only slow the loops.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
inlined: Callable[[_Function], _Function] = extending.register_jitable(forceinline=True, **_OPTIONS)
outlined: Callable[[_Function], _Function] = extending.register_jitable(**_OPTIONS)
"""For large stages that run once for each piece of text, so that they do not compete for registers."""


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba watches only the function's own file, not those of the functions inlined in it."""
        sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        return super()._index_key(signature, codegen), digest(*sources)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """A refresh imports SciPy and all that Numba needs to compile, which finished code does without."""
        return super().load_overload(signature, context.subtarget(refresh=lambda: None))


def cached(function: _Function) -> Any:
    compiled: Any = njit(cache=True, nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return compiled
