"""One person is one author, however a catalogue spells the name."""

import re
import unicodedata
from collections import defaultdict

import polars as pl

from wordtide.languages.people import person

ANONYMOUS = (
    r"(?i)^\W*(|anon\w*|unknown( author)?|various( authors)?|n/?a|none|null|nan|n\.? ?n|deleted"
    r"|(auctor )?(incertus|ignotus)|unbekannt|okänd( författare)?"
    r"|αν[ωώ]νυμ\w*|[αά]γνωστ\w*( συγγραφ\w*)?|συλλογικ\w*( [εέ]ργο)?)\W*$"
)
_TITLES = frozenset(["mr", "mrs", "ms", "miss", "dr", "prof", "sir", "hon", "rev", "mme", "herr", "frau"])
_ASIDES = re.compile(r"\([^)]*\)|\[[^\]]*\]|[\u0300-\u036f]")
_PARTS = re.compile(r"[^\s.,;_\-‐–'’]+")

_Name = tuple[str, ...]


def author_keys(names: pl.Series) -> pl.Series:
    """A value that is the same for "Smith, John (1801-1870)", "Mr John Smith" and "J. Smith"; null if anonymous.

    Initials join a full name only where they fit no other. Joining two people by mistake only makes a test warier.
    """
    names = names.cast(pl.String).str.replace_all(r"\s+", " ")
    known = names.filter(~names.str.contains(ANONYMOUS)).unique().drop_nulls()
    parts = {name: _parts(name) for name in known}
    with_part = defaultdict(set)
    for name in parts.values():
        if not any(map(_is_initial, name)):
            for part in name:
                with_part[part].add(name)
    keys = {written: " ".join(_in_full(name, with_part)) for written, name in parts.items()}
    return names.replace_strict(keys, default=None, return_dtype=pl.String)


def _parts(written: str) -> _Name:
    bare = _ASIDES.sub("", unicodedata.normalize("NFD", person(written).name.casefold()))
    parts = _PARTS.findall(bare) or [written.casefold()]
    untitled = [part for part in parts if part not in _TITLES]
    return tuple(sorted(untitled or parts))


def _is_initial(part: str) -> bool:
    return len(part) == 1 and part.islower()


def _in_full(name: _Name, with_part: dict[str, set[_Name]]) -> _Name:
    whole = [part for part in name if not _is_initial(part)]
    if not whole or len(whole) == len(name):
        return name
    initials = [part for part in name if _is_initial(part)]
    fitting = [
        full
        for full in set.intersection(*(with_part[part] for part in whole))
        if [part[0] for part in full if part not in whole] == initials
    ]
    return fitting[0] if len(fitting) == 1 else name
