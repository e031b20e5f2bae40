"""Score vectors against people's word similarities and against analogies."""

import math
from pathlib import Path

import numpy as np

from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError
from wordtide.statistics.arrays import Integers, Mask

Scores = dict[str, str | float | int | None]

CANDIDATES = 30_000
"""Analogies are asked and answered among this many of the most frequent words, as in word2vec."""
_QUESTIONS_AT_ONCE = 512


def similarity(vectors: Vectors, path: Path | str) -> Scores:
    """Spearman's correlation of cosines with the scores in a file of lines: word, word, ..., score."""
    from scipy.stats import spearmanr

    lines = _lines(path)
    if len(lines) > 1 and not _is_number(lines[0][1][-1]):
        # A table saved with its row numbers has no name for that column.
        skip = 0 if lines[0][1][0] else 1
        lines = [(number, fields[skip:]) for number, fields in lines[1:]]
    _check(path, lines, [n for n, f in lines if len(f) < 3 or not _is_number(f[-1])], "two words and a score")
    rows, known = _rows(vectors.words, [fields[:2] for _, fields in lines])
    human = np.array([float(fields[-1]) for _, fields in lines])[known]
    cosines = (vectors.unit[rows[known, 0]] * vectors.unit[rows[known, 1]]).sum(axis=1)
    varied = len(set(human)) > 1 and len(set(cosines)) > 1
    score = float(spearmanr(human, cosines).statistic) if varied else None
    return _result(path, "spearman", score, known)


def analogies(vectors: Vectors, path: Path | str) -> Scores:
    """The share of lines `a b c d` in which d is the nearest word to b - a + c, those three aside."""
    lines = [(number, fields) for number, fields in _lines(path) if not fields[0].startswith(":")]
    if lines and "label" in lines[0][1][3:4]:
        del lines[0]
    _check(path, lines, [number for number, fields in lines if len(fields) < 4], "four words")
    rows, known = _rows(vectors.words[:CANDIDATES], [fields[:4] for _, fields in lines])
    questions, unit = rows[known], vectors.unit[:CANDIDATES]
    right = 0
    for start in range(0, len(questions), _QUESTIONS_AT_ONCE):
        part = questions[start : start + _QUESTIONS_AT_ONCE]
        a, b, c, d = part.T
        nearness = (unit[b] - unit[a] + unit[c]) @ unit.T
        np.put_along_axis(nearness, part[:, :3], -np.inf, axis=1)
        right += int((nearness.argmax(axis=1) == d).sum())
    return _result(path, "accuracy", right / len(questions) if len(questions) else None, known)


def _lines(path: Path | str) -> list[tuple[int, list[str]]]:
    """Numbered lines, cut at tabs, semicolons, commas or spaces: the first that the top line holds."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Give a text file saved as UTF-8.") from error
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip() and line[0] != "#"]
    separator = next((mark for mark in "\t;," if any(mark in line for _, line in lines[:2])), None)
    return [(n, [field.strip(' "') for field in line.rstrip().split(separator)]) for n, line in lines]


def _is_number(field: str) -> bool:
    try:
        return math.isfinite(float(field))
    except ValueError:
        return False


def _check(path: Path | str, lines: list[tuple[int, list[str]]], bad: list[int], wanted: str) -> None:
    if bad or not lines:
        fact = f"Line {bad[0]} of {path} cannot be read" if bad else f"{path} has no lines to score"
        raise InputError(f"{fact}. Each line needs {wanted}.")


def _rows(words: list[str], items: list[list[str]]) -> tuple[Integers, Mask]:
    """Each item's rows, and whether it has them all. Of two spellings in any case, the commoner counts."""
    index = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
    rows = np.array([[index.get(word.lower(), -1) for word in item] for item in items])
    return rows, np.asarray((rows >= 0).all(axis=1))


def _result(path: Path | str, measure: str, score: float | None, known: Mask) -> Scores:
    return {
        "dataset": Path(path).stem,
        "measure": measure,
        "score": score,
        "coverage": float(known.mean()),
        "used": int(known.sum()),
        "total": len(known),
    }
