"""Senses that the user has named, merged or defined. They are kept as sentences, so they outlive any model."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from wordtide.analysis.senses.clustering import likeness
from wordtide.analysis.senses.contextual import Quote
from wordtide.analysis.senses.predictor import unit
from wordtide.corpus.opening import editing
from wordtide.errors import SettingError, StudyError
from wordtide.files import atomic
from wordtide.statistics.arrays import Integers, Matrix

FILE = "senses.json"
SENTENCES_KEPT = 60
"""Of a sense that was found, or of all the uses that one example matches."""
_ROUNDS, _SHARPNESS = 3, 10


@dataclass(frozen=True)
class Stated:
    name: str | None
    """None for a sense that was found, and is kept only as a rival to those that have names."""
    found: list[list[Quote]] = field(default_factory=list)
    """Sentences of each found sense that this one takes in."""
    examples: list[Quote] = field(default_factory=list)
    """The user's own choices, which always stay in this sense."""
    parts: list[str] = field(default_factory=list)
    """The uses that it held when senses were last named: for each sense merged into it, their `use_keys`, spaced."""

    @property
    def groups(self) -> list[list[Quote]]:
        return [group + self.examples for group in self.found] or [self.examples]


def load(folder: Path) -> dict[str, list[Stated]]:
    def quotes(rows: list[list[str]]) -> list[Quote]:
        return [(left, match, right) for left, match, right in rows]

    def sense(s: dict[str, Any]) -> Stated:
        parts = [part.strip() for part in s.get("parts", [])]
        return Stated(s["name"], [*map(quotes, s["found"])], quotes(s["examples"]), parts)

    try:
        content = json.loads((folder / FILE).read_text(encoding="utf-8"))
        return {word: [*map(sense, senses)] for word, senses in content.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise StudyError(
            f'"{folder / FILE}", which holds the senses that you defined, cannot be understood ({error}). '
            "Restore it from a copy, or delete it to start again."
        ) from error


def save(folder: Path, word: str, senses: Sequence[Stated]) -> None:
    with editing(folder), atomic(folder / FILE) as temporary:
        words = load(folder) | {word: list(senses)}
        content = {word: [*map(asdict, own)] for word, own in words.items() if own}
        temporary.write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")


def with_sense(
    senses: Sequence[Stated], name: str, merged: Sequence[int], examples: list[Quote]
) -> list[Stated]:
    """The senses once those at the places `merged`, any of this name, and the examples are made one."""
    places = sorted({*merged, *(place for place, sense in enumerate(senses) if sense.name == name)})
    found = [group for place in places for group in senses[place].found]
    shown = [quote for place in places for quote in senses[place].examples] + examples
    parts = [part for place in places for part in senses[place].parts]
    others = [
        replace(sense, examples=[quote for quote in sense.examples if quote not in examples])
        for place, sense in enumerate(senses)
        if place not in places
    ]
    whole = Stated(name, found, list(dict.fromkeys(shown)), parts)
    others.insert(places[0] if places else len(others), whole)
    return [sense for sense in others if sense.found or sense.examples]


def quotes_of(example: str, word: str, uses: Sequence[Quote]) -> list[Quote]:
    """The uses that an example is a part of or, failing that, the example as a sentence of its own."""
    text = " ".join(example.split())
    forms = sorted(
        {word.lower(), *(match.lower() for _, match, _ in uses)}, key=lambda form: (-len(form), form)
    )
    either = "|".join(map(re.escape, forms))
    # The word in brackets, as it is printed; else standing alone; else inside text that has no spaces.
    for pattern in (rf"\[({either})\]", rf"\b({either})\b", f"({either})"):
        if hit := re.search(pattern, text, re.IGNORECASE):
            left, right = text[: hit.start()], text[hit.end() :]
            break
    else:
        raise SettingError(
            f'The example "{text}" does not hold "{word}". Give a sentence that uses the word.'
        )
    if not (left + right).strip():
        raise SettingError(f'The example "{text}" is only the word. Give some of its sentence as well.')
    held = [
        use
        for use in uses
        if use[0].lower().endswith(left.lower()) and use[2].lower().startswith(right.lower())
    ]
    return spread(held) or [(left, hit[1], right)]


def spread(quotes: Sequence[Quote]) -> list[Quote]:
    """No more than are kept, from the whole length of the list."""
    distinct = list(dict.fromkeys(quotes))
    places = np.linspace(0, len(distinct) - 1, min(len(distinct), SENTENCES_KEPT)).round().astype(int)
    return [distinct[place] for place in places]


def nearest(vectors: Matrix, groups: Sequence[Matrix]) -> Integers:
    """The group of examples that each use is most like. A few examples are eked out with the uses they draw."""
    means = np.stack([group.mean(0) for group in groups])
    likenesses = vectors @ unit(means).T
    for _ in range(_ROUNDS):
        drawn = special.softmax(_SHARPNESS * likenesses, axis=1).T
        likenesses = likeness(vectors, drawn / drawn.sum(1, keepdims=True), means)
    return np.asarray(likenesses.argmax(1))
