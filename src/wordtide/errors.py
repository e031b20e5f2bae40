"""The one error family. Every message gives the fact, the cause and the next step."""

import importlib
from collections.abc import Iterable
from itertools import islice
from types import ModuleType

_NAMED = 5


def some_of(values: Iterable[object]) -> str:
    """The first few values in quotes, so that a reader can find and mend them."""
    return ", ".join(f'"{str(value)[:60]}"' for value in islice(values, _NAMED))


class WordtideError(Exception):
    """Something that the user can put right."""


class InputError(WordtideError):
    """A file, table or address that cannot be used as given."""


class SettingError(WordtideError, ValueError):
    """An option or selection that makes no sense."""


class StudyError(WordtideError):
    """A study that is missing, damaged, busy, too new or too small for the question."""


class WordNotFound(WordtideError, LookupError):
    """A word that does not occur, or has no vector."""

    def __init__(self, message: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = tuple(suggestions)
        """Words of the texts that may have been meant."""


class MissingExtra(WordtideError):
    """An optional package that is not installed."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional package, or name the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtra(
            f"This needs {module}, which is not installed. "
            f'In the Wordtide folder, run: pip install ".[{extra}]"'
        ) from error
