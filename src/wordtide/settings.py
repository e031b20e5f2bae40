"""Small frozen settings objects, checked once and saved with what they produce."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from wordtide.errors import SettingError

Architecture = Literal["skipgram", "cbow", "ppmi"]
Judge = Literal["default", "barzokas", "none"]
Kind = Literal["word", "name", "number", "new", "lost"]
Why = Literal["sense", "topic", "usage", "phrase", "name", "passage", "spelling", "language", "length"]
FINDINGS = ("sense", "topic", "usage", "phrase", "name")
"""The reasons for a move that make it a finding, in the order in which they are listed."""
ARTEFACTS = ("passage", "spelling", "language", "length")
LifeDates = Literal["range", "midpoint", "reprints"]
DateFormat = Literal["auto", "day-first", "month-first", "excel", "stata", "r"]
PartOfYear = Literal["quarter", "month", "week"]
Side = Literal["both", "left", "right"]
ReviewMeasure = Literal["default", "procrustes", "local", "neighbourhood", "second-order"]
LEVEL = 0.05
"""The largest q of a finding."""


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise SettingError(f"--{name} cannot be {value}. Give a number from {low:,} to {high:,}.")


PERIODS_CHOSEN_TWICE = "The periods are chosen twice. Give only one of --every and --periods."


def check_every(value: int | str | None) -> None:
    if not isinstance(value, str):
        check_range("every", value, 1, 10_000)
    elif value not in get_args(PartOfYear):
        raise SettingError(f'--every cannot be "{value}". Give a number of years, or quarter, month or week.')


def check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise SettingError(f'--{name} cannot be "{value}". Choose from: {", ".join(get_args(choices))}.')


@dataclass(frozen=True, kw_only=True)
class Intake:
    """How `add` turns files into documents. `AddOptions` describes each field."""

    language: str | None = None
    as_is: bool = False
    encoding: str | None = None
    repair: bool = True
    ocr: bool = True
    verdict: Judge = "default"
    life_dates: LifeDates = "range"
    date_format: DateFormat = "auto"

    def __post_init__(self) -> None:
        check_choice("verdict", self.verdict, Judge)
        check_choice("life-dates", self.life_dates, LifeDates)
        check_choice("date-format", self.date_format, DateFormat)


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What counts as one word. These are maps over the vocabulary: no file is read again."""

    lemmas: bool = False
    drop_stop_words: bool = False
    modernise: bool = False
    phrases: tuple[str, ...] = ()
    merges: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Training:
    """How vectors are trained. What is left as None follows the size of the period."""

    model: Architecture = "skipgram"
    dim: int = 100
    window: int = 5
    negatives: int = 5
    hierarchical: bool = False
    epochs: int | None = None
    replicates: int | None = None
    min_count: int = 5
    sample: float = 1e-4
    rate: float = 0.05
    noise_power: float = 0.5
    minn: int = 0
    maxn: int = 0
    seed: int = 0
    threads: int = 1
    context_weight: float | None = None

    def __post_init__(self) -> None:
        check_choice("model", self.model, Architecture)
        check_range("dim", self.dim, 1, 4096)
        check_range("window", self.window, 1, 100)
        check_range("negatives", self.negatives, 0 if self.hierarchical else 1, 100)
        check_range("epochs", self.epochs, 1, 10_000)
        check_range("replicates", self.replicates, 1, 100)
        check_range("min-count", self.min_count, 1, 10**9)
        check_range("sample", self.sample, 0, 1)
        check_range("rate", self.rate, 1e-6, 1)
        check_range("noise-power", self.noise_power, 0, 1)
        check_range("maxn", self.maxn, 0, 20)
        check_range("minn", self.minn, 0, 20)
        if self.minn > self.maxn:
            raise SettingError(
                f"The shortest n-gram, --minn {self.minn}, is longer than the longest, --maxn {self.maxn}. "
                "Give both, such as --minn 3 --maxn 6, or set both to 0."
            )
        check_range("threads", self.threads, 1, 1024)
        check_range("context-weight", self.context_weight, 0, 1)
        check_range("seed", self.seed, 0, 2**32 - 1)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What `train` remembers for later commands. With neither periods nor a width, periods are chosen."""

    periods: tuple[str, ...] = ()
    every: int | str | None = None
    within: str = "all"
    min_tokens: int = 20_000
    wording: Wording = field(default_factory=Wording)
    training: Training = field(default_factory=Training)

    def __post_init__(self) -> None:
        check_every(self.every)
        check_range("min-tokens", self.min_tokens, 1, 10**12)
        if self.periods and self.every:
            raise SettingError(PERIODS_CHOSEN_TWICE)
