"""Where Python callers come in: arguments are checked against their annotations, and errors name keywords."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from wordtide.errors import SettingError, WordtideError
from wordtide.keywords import for_caller
from wordtide.settings import check_choice, check_range

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

_NAMES: dict[Any, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    PathLike: "a path",
    tuple: "a pair of years",
    Iterable: "a list",
    Mapping: "a dict",
}
_LOOSE_OPTIONS = {"date": Any, "periods": Any, "within": str | int | tuple[int | None, int | None]}
"""Options that take more in Python than the text which a command line can give."""


class Range(NamedTuple):
    """The limits of a number, as in `Annotated[int, Range(1, 100)]`."""

    low: float
    high: float


def public(function: Function) -> Function:
    """Check the arguments at each call, and word errors for the caller. A keyword given as None is not given."""
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        keywords = {name: value for name, value in keywords.items() if value is not None}
        try:
            _check_call(function.__name__, signature, arguments, keywords)
            return function(*arguments, **keywords)
        except WordtideError as error:
            error.args = (for_caller(str(error)),)
            raise

    return cast(Function, checked)


def public_methods(cls: Class) -> Class:
    """Apply `public` to each method without an underscore, inherited ones included."""
    for name in dir(cls):
        method = inspect.getattr_static(cls, name)
        if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
            setattr(cls, name, public(method))
    return cls


def _check_call(
    function: str, signature: inspect.Signature, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> None:
    kinds: dict[str, Any] = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            kinds |= _option_kinds(parameter.annotation) or dict.fromkeys(keywords.keys() - kinds.keys(), Any)
        elif name not in ("self", "cls"):
            kinds[name] = parameter.annotation
    known = f"It takes: {', '.join(kinds) or 'no arguments'}."
    if unknown := sorted(keywords.keys() - kinds.keys()):
        raise SettingError(f'{function}() has no option "{unknown[0]}". {known}')
    try:
        given = signature.bind(*arguments, **keywords).arguments | keywords
    except TypeError as error:
        raise SettingError(f"{function}() cannot be called so: {error}. {known}") from None
    for name in filter(given.__contains__, kinds):
        several = (
            name in signature.parameters
            and signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
        )
        for value in given[name] if several else [given[name]]:
            _check(name.replace("_", "-"), value, kinds[name])


def check_options(function: str, options: Mapping[str, Any], fields: type) -> None:
    """Check keywords against the annotated fields of a class."""
    _check_call(function, inspect.signature(fields), (), dict(options))


def _option_kinds(unpacked: Any) -> dict[str, Any]:
    """The options of an `Unpack[TypedDict]`. Where a command takes files, Python also takes what they hold."""
    kinds = {}
    for options in get_args(unpacked):
        for name, kind in options.__annotations__.items():
            takes_files = kind is Path or get_origin(kind) is list
            kinds[name] = _LOOSE_OPTIONS.get(
                name, str | PathLike[str] | Iterable[Any] if takes_files else kind
            )
    return kinds


def _check(flag: str, value: Any, kind: Any) -> None:
    choices = _alternatives(kind)
    for choice in choices:
        if _fits(value, choice):
            if get_origin(choice) is Annotated:
                check_range(flag, value, *get_args(choice)[1])
            return
    if get_origin(choices[0]) is Literal:
        check_choice(flag, value, choices[0])
    names = [_NAMES.get(_class_of(choice)) for choice in choices if choice is not NoneType]
    wanted = " or ".join(filter(None, names)) or f"a {_class_of(choices[0]).__name__}"
    shown = f'"{value}"' if isinstance(value, str) else reprlib.repr(value)
    raise SettingError(f"--{flag} cannot be {shown}. Give {wanted}.")


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _class_of(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else get_origin(kind) or kind


def _fits(value: Any, kind: Any) -> bool:
    if len(choices := _alternatives(kind)) > 1:
        return any(_fits(value, choice) for choice in choices)
    wanted, inner = _class_of(kind), get_args(kind)
    if wanted is Literal:
        return isinstance(value, str) and value in inner
    if wanted is Any or not isinstance(wanted, type):
        return True
    if wanted is bool:
        return type(value).__name__ in ("bool", "bool_")  # NumPy's is no subclass.
    if wanted in (int, float):
        return isinstance(value, Integral if wanted is int else Real) and not isinstance(value, bool)
    if not isinstance(value, wanted) or isinstance(value, bytes):
        return False
    if isinstance(value, tuple) and wanted is tuple and Ellipsis not in inner:
        return len(value) == len(inner) and all(map(_fits, value, inner))
    if isinstance(value, list | tuple | set) and inner:
        return all(item is None or _fits(item, inner[0]) for item in value)
    return True
