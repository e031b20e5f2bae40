"""The options of `add` and `train`, as Python keywords and command-line flags, and the papers' recipes."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from wordtide.errors import SettingError
from wordtide.settings import Architecture, DateFormat, Intake, Judge, LifeDates, Plan, Training, Wording

Settings = TypeVar("Settings", Intake, Plan, Training, Wording)


class AddOptions(TypedDict, total=False):
    metadata: list[Path]
    """A table of dates, authors and so on, matched to the texts by id or file name. May be repeated."""
    language: str
    """A code such as el, sv or en. Detected unless given."""
    date: str
    """The date of all these texts, such as 1850 or 1880-1889. It overrules any other."""
    text_column: str
    """The column that holds the texts, if it is not called text."""
    date_column: str
    """The column that holds the dates, if it is not called year or date."""
    encoding: str
    """The text encoding, such as cp1253. Detected unless given."""
    replace: bool
    """Remove from the study every document that is not among these texts."""
    as_is: bool
    """The text is already tokenised: split on spaces, a line is a sentence, nothing is folded or filtered."""
    repair: bool
    """Mend hyphens and wrong letters; keep page headers, copies and foreign passages out of training. On by default."""
    ocr: bool
    """Read scanned or garbled PDF pages with Tesseract, where it is installed. On by default."""
    verdict: Judge
    """How texts are judged: barzokas is Algorithm 1 of the Greek paper, and none accepts all."""
    life_dates: LifeDates
    """Date an undated text by the range of its author's life (the default), or by its midpoint.

    With reprints, a text dated after its author's death is moved to that range too.
    """
    date_format: DateFormat
    """How to read dates that could mean two things: the order in 03/05/1912, or the program that counted days."""


class TrainOptions(TypedDict, total=False):
    periods: list[str]
    """Selections such as 1980-1999, 1946-, 1990s or party=Democratic."""
    every: int | str
    """Equal periods: a number of years, or quarter, month or week."""
    within: str
    """Use only this selection of the documents, such as 1970- or genre=novel."""
    min_tokens: int
    """Skip a period with fewer tokens. Default 20,000."""
    lemmas: bool
    """Count lemmas: the corpus's own, or else simplemma's, which go by the form alone."""
    drop_stop_words: bool
    """Leave the language's stop words out of training. They can still be counted and quoted."""
    modernise: bool
    """Count old spellings as their modern forms, by the language's rules."""
    phrases: Path
    """A list of phrases to treat as words, one to a line: cold war becomes cold_war."""
    merge: Path
    """A table of spellings to merge: each variant, then the word that it counts as."""
    model: Architecture
    """How vectors are made: word2vec's skipgram (the default) or cbow, or by counting, with ppmi."""
    dim: int
    """The length of each vector. Default 100."""
    window: int
    """Context words on each side. Default 5."""
    negatives: int
    """Negative samples for each context word. Default 5."""
    hierarchical: bool
    """Train with hierarchical softmax."""
    epochs: int
    """Passes over the text. By default, more for smaller periods."""
    replicates: int
    """Models for each period, from different seeds. By default, more for smaller periods."""
    min_count: int
    """Uses that a word needs to get a vector. Default 5."""
    sample: float
    """The threshold for thinning frequent words; 0 turns it off. Default 0.0001."""
    rate: float
    """The learning rate at the start."""
    noise_power: float
    """The power of the word counts from which negatives are drawn."""
    minn: int
    """The shortest character n-gram."""
    maxn: int
    """The longest character n-gram. Default 0, for none."""
    seed: int
    """The same seed gives the same bytes. Default 0."""
    threads: int
    """Cores for each single model. Above the default of 1, the same seed no longer gives the same bytes."""
    context_weight: float
    """How much of its output vector is added to a word's vector. Default 0.5 with replicates, else 0."""


class AnalyseOptions(AddOptions, TrainOptions, total=False):
    pass


RECIPES: dict[str, dict[str, Any]] = {
    "default": {},
    "barzokas": {
        "repair": False,
        "ocr": False,
        "verdict": "barzokas",
        "life_dates": "midpoint",
        "within": "1970-",
        "drop_stop_words": True,
        "dim": 100,
        "window": 5,
        "negatives": 5,
        "min_count": 5,
        "epochs": 25,
        "replicates": 1,
        "sample": 1e-4,
        "rate": 0.05,
        "noise_power": 0.5,
    },
    "tahmasebi": {
        "every": 1,
        "lemmas": True,
        "dim": 100,
        "window": 5,
        "hierarchical": True,
        "negatives": 0,
        "min_count": 5,
        "epochs": 1,
        "replicates": 1,
        "sample": 0,
        "rate": 0.025,
    },
}


def recipe_options(name: str) -> dict[str, Any]:
    if name.lower() not in RECIPES:
        raise SettingError(f'There is no recipe "{name}". Choose from: {", ".join(RECIPES)}.')
    return RECIPES[name.lower()]


def _updated(settings: Settings, options: Mapping[str, Any]) -> Settings:
    return replace(
        settings, **{field.name: options[field.name] for field in fields(settings) if field.name in options}
    )


def intake_from(remembered: Intake, recipe: str | None, options: Mapping[str, Any]) -> Intake:
    """Options change what the study remembers. A recipe starts afresh."""
    if recipe:
        remembered = _updated(
            Intake(language=remembered.language, as_is=remembered.as_is), recipe_options(recipe)
        )
    return _updated(replace(remembered, encoding=None), options)


def plan_from(remembered: Plan, recipe: str | None, options: Mapping[str, Any]) -> Plan:
    """Options change what the study remembers. A recipe starts afresh, keeping only the periods."""
    if recipe:
        remembered = plan_from(
            Plan(periods=remembered.periods, every=remembered.every), None, recipe_options(recipe)
        )
    if "periods" in options or "every" in options:
        remembered = replace(remembered, periods=(), every=None)
    parts = {
        "wording": _updated(remembered.wording, options),
        "training": _updated(remembered.training, options),
    }
    return _updated(remembered, {**options, **parts})


def flags(settings: Intake | Plan | Training | Wording) -> list[str]:
    """The command-line options that set what differs from the defaults, lists apart."""
    words = []
    for field in fields(settings):
        name, value = field.name.replace("_", "-"), getattr(settings, field.name)
        if isinstance(value, Wording | Training):
            words += flags(value)
        elif value == field.default:
            continue
        elif isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        elif isinstance(value, int | float | str):
            words += [f"--{name}", str(value)]
    return words
