"""The user's own verdicts on words. They have a file to themselves, which no other change to a study touches."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from wordtide.errors import StudyError
from wordtide.files import atomic

JUDGEMENTS = "judgements.json"
_COLUMNS = {"word": pl.String, "judged": pl.String, "note": pl.String}


class Judgement(NamedTuple):
    """A part that is None stays as it was, and an empty one is forgotten."""

    verdict: str | None
    note: str | None


def judgements(folder: Path) -> pl.DataFrame:
    """word, judged and note."""
    rows = [(word, *judgement) for word, judgement in _load(folder).items()]
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def record(folder: Path, given: Mapping[str, Judgement]) -> None:
    from filelock import FileLock

    try:
        # Not the study's own lock, which `add` and `train` hold for minutes.
        with FileLock(folder / f".{JUDGEMENTS}.lock"):
            kept = _load(folder)
            for word, judgement in given.items():
                parts = zip(kept.get(word, (None, None)), judgement, strict=True)
                kept[word] = Judgement(*(old if new is None else new.strip() or None for old, new in parts))
            content = {word: each._asdict() for word, each in sorted(kept.items()) if any(each)}
            with atomic(folder / JUDGEMENTS) as temporary:
                temporary.write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")
    except OSError as error:
        raise StudyError(
            f'Nothing was recorded, since "{folder}" cannot be written to ({error.strerror}). '
            "Check its permissions and the free space, or work on a copy."
        ) from error


def _load(folder: Path) -> dict[str, Judgement]:
    try:
        content = json.loads((folder / JUDGEMENTS).read_bytes())
        return {word: Judgement(**parts) for word, parts in content.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError) as error:
        raise StudyError(
            f'"{folder / JUDGEMENTS}" cannot be understood ({error}). Mend it, or move it away to judge afresh.'
        ) from error
