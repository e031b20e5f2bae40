"""Messages name options as `--flag`. Callers in Python get keywords instead, and the explorer adds a hint."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import get_args

from wordtide import settings

_wants_flags = ContextVar("wants_flags", default=False)

_QUOTED = r'"[\s\S]*?"(?![^\s.,;:!?)])'
_CHOICES = {
    choice for kind in vars(settings).values() for choice in get_args(kind) if isinstance(choice, str)
}
# Any other word after a flag may be the sentence going on, as in "Lower --rate or add text".
_VALUE = rf"(?:{_QUOTED}|(?:{'|'.join(_CHOICES)}|[A-Z]{{2,}}|[\w=-]*[\d=][\w=-]*(?:\.\d+)?)(?![\w-]))"
_PIECE = re.compile(
    rf"{_QUOTED}|`wordtide (?P<command>[a-z-]+)`|`.*?`"
    rf"|(?<![^\s(])--(?P<no>no-)?(?P<name>[a-z]+(?:-[a-z]+)*)(?![\w-]|\.\w)(?P<values>(?: {_VALUE})*)"
)
_PIECE_OR_STOP = re.compile(rf"{_PIECE.pattern}|(?P<stop>\.(?!\S))")
_AS_IT_STANDS = re.compile(r'".*"|[A-Z]+|-?\d+(\.\d+)?(e-?\d+)?')


@contextmanager
def with_flags() -> Iterator[None]:
    """Leave messages as they are written, for someone who works with the commands."""
    token = _wants_flags.set(True)
    try:
        yield
    finally:
        _wants_flags.reset(token)


def for_caller(message: str) -> str:
    """The message with `min_count=4` for `--min-count 4`, unless flags are wanted. Quoted text stays as it is."""
    return message if _wants_flags.get() else _PIECE.sub(_in_python, message)


def for_browser(message: str) -> str:
    """Each sentence that names a flag or a command says that it is for a terminal."""
    stops, names_one = [], False
    for piece in _PIECE_OR_STOP.finditer(message):
        names_one |= bool(piece["name"] or piece["command"])
        if piece["stop"] and names_one:
            stops.append(piece.start())
            names_one = False
    return " (in a terminal)".join(message[start:end] for start, end in pairwise([0, *stops, len(message)]))


def _in_python(piece: re.Match[str]) -> str:
    if piece["command"]:
        return f"`study.{piece['command'].replace('-', '_')}()`"
    if not piece["name"]:
        return piece[0]
    name = piece["name"].replace("-", "_")
    if piece["no"]:
        return f"{name}=False{piece['values']}"
    values = [v if _AS_IT_STANDS.fullmatch(v) else f'"{v}"' for v in re.findall(_VALUE, piece["values"])]
    if len(values) > 1:
        return f"{name}=[{', '.join(values)}]"
    return f"{name}={values[0]}" if values else f"`{name}`"
