"""What to collect, and how gently."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordtide.collect.addresses import FetchError, parse
from wordtide.errors import SettingError

if TYPE_CHECKING:
    import polars as pl

LONGEST_WAIT = 900.0
LISTS = ("corpus", "newspaper", "decade", "word")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `collect`. A list may also be given as one string with commas."""

    base_url: str | None = None
    """Stands in for every address of the source, so no other host is contacted."""
    language: str | None = None
    limit: int | None = None
    """The first so many files. For korp, the concordance lines for each word."""
    dry_run: bool = False

    subject: str | None = None
    author: str | None = None
    mirror: str | None = None
    corpus: Sequence[str] = ()
    newspaper: Sequence[str] = ()
    decade: Sequence[str | int] = ()
    word: Sequence[str] = ()
    lemmas: bool = False
    every: int | None = None
    table: "pl.DataFrame | Iterable[Mapping[str, object]] | None" = None
    url_column: str | None = None

    delay: float = 2.0
    timeout: float = 60.0
    retries: int = 4
    max_gb: float = 50.0
    contact: str | None = None

    def __post_init__(self) -> None:
        for name in LISTS:
            object.__setattr__(self, name, listed(getattr(self, name)))
        for name, low in (("limit", 1), ("every", 1), ("retries", 0)):
            if (value := getattr(self, name)) is not None and value < low:
                raise SettingError(f"{flag(name)} is {value}. Give {low} or more.")
        if not 0 <= self.delay <= LONGEST_WAIT:
            raise SettingError(f"--delay is {self.delay}. Give 0 to {LONGEST_WAIT:.0f} seconds.")
        if not 0 < self.timeout <= LONGEST_WAIT:
            raise SettingError(f"--timeout is {self.timeout}. Give up to {LONGEST_WAIT:.0f} seconds, not 0.")
        if not self.max_gb > 0:
            raise SettingError(f"--max-gb is {self.max_gb}. Give a size above 0.")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise SettingError("--contact is sent in a header. Write it on one line, in ASCII.")
        for name in ("base_url", "mirror"):
            if (address := getattr(self, name)) is not None:
                try:
                    object.__setattr__(self, name, parse(address).url.rstrip("/"))
                except FetchError as error:
                    raise SettingError(f"{flag(name)}: {error}. Write it like https://example.org") from None


def listed(values: str | int | Iterable[str | int]) -> tuple[str, ...]:
    """Flatten repeated and comma-separated values, keeping each once."""
    given = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    parts = (part.strip() for value in given for part in str(value).split(","))
    return tuple(dict.fromkeys(filter(None, parts)))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
