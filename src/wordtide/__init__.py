"""Find which words changed meaning in dated texts, when, and whether to believe it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordtide.errors import WordtideError

if TYPE_CHECKING:
    from wordtide.present.result import Result
    from wordtide.read.document import Document
    from wordtide.study import Study

__all__ = ["Document", "Result", "Study", "WordtideError"]
__version__ = "0.2.0"

# Loaded on first use, so that `wordtide --help` starts at once.
_HOMES = {"Document": "read.document", "Result": "present.result", "Study": "study"}
_PACKAGES = ("collect", "explorer", "study")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"wordtide.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'wordtide' has no attribute {name!r}")
    return getattr(import_module(f"wordtide.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, *_PACKAGES})
