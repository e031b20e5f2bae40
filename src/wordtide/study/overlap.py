"""Questions take no lock, so another command may replace the texts that one is reading. It is then asked again."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

from wordtide.corpus.manifest import load_manifest
from wordtide.study.base import StudyBase

Class = TypeVar("Class", bound=type[StudyBase])

_NO_QUESTIONS = ("add", "analyse", "explore", "import_vectors", "judge", "overrule", "train")


def asking_again(cls: Class) -> Class:
    for name in dir(cls):
        method = inspect.getattr_static(cls, name)
        if inspect.isfunction(method) and not name.startswith("_") and name not in _NO_QUESTIONS:
            setattr(cls, name, _patient(method))
    return cls


def _patient(question: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(question)
    def asked(study: StudyBase, *arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(map(_reusable, arguments))
        keywords = {name: _reusable(value) for name, value in keywords.items()}
        while True:
            revision = load_manifest(study.folder).revision
            try:
                return question(study, *arguments, **keywords)
            except Exception:
                # A file that was deleted under the question can fail it in any way.
                if load_manifest(study.folder).revision == revision:
                    raise

    return asked


def _reusable(argument: Any) -> Any:
    return list(argument) if isinstance(argument, Iterator) else argument
