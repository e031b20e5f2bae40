"""Names with the years of a life, as catalogues write them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_ERA = r"BCE?|B\.C\.|π\.\s?Χ\.?"
_YEAR = rf"(\d{{1,4}})\??(?:\s*(?:({_ERA})|CE|AD|μ\.\s?Χ\.?))?"
_LIFE = re.compile(rf"(?<![\w-])(?:{_YEAR}\s*)?[-–—](?:\s*{_YEAR})?(?![\w-])")


@dataclass(frozen=True)
class Person:
    name: str
    birth: int | None = None
    death: int | None = None


def person(text: str) -> Person:
    """Read `Plato, 428? BCE-348? BCE` or `Εμίλ Ζολά (Émile Zola, 1840-1902)`. BC is negative."""
    text = " ".join(text.split())
    life = next((found for found in _LIFE.finditer(text) if found[1] or found[3]), None)
    if not life:
        return Person(text)
    born, born_bc, died, died_bc = life.groups()
    name = text[: life.start()].rstrip(" ,") + re.sub(r"^(\)?)\.$", r"\1", text[life.end() :])
    return Person(
        " ".join(re.sub(r"\(\s*\)|\[\s*\]", "", name).split()).replace(" ,", ","),
        int(born) * (-1 if born_bc or died_bc else 1) if born else None,
        int(died) * (-1 if died_bc else 1) if died else None,
    )


def columns(role: str, people: Sequence[Person]) -> dict[str, object]:
    """All the names, with the years of the first person who has any."""
    dated = next((one for one in people if one.birth or one.death), Person(""))
    names = "; ".join(one.name for one in people if one.name)
    return {role: names, f"{role}_birth": dated.birth, f"{role}_death": dated.death}
