"""Dating by the lives of authors and translators, and recognising reprints."""

import datetime
import re
from collections.abc import Sequence
from functools import partial

import polars as pl

from wordtide.errors import some_of
from wordtide.languages.people import Person, person
from wordtide.read.columns import (
    BIRTH,
    DEATH,
    TRANSLATOR_COLUMNS,
    columns_named,
    is_life_column,
)
from wordtide.read.days import Span
from wordtide.read.spans import FIRST, SPAN, first_known, only_where, parse_each, stated_dates
from wordtide.settings import LifeDates

FIRST_WORK, LAST_WORK = 20, 80
"""The ages between which people are taken to write, where nothing more is known."""
MAX_REPRINT_GAP = 300
"""An edition this long after its author's death is more likely a translation than a reprint."""
_TRANSLATOR = re.compile(r"transl|\btrans\.|μετ[άα]φρ|μτφ|övers|übers", re.IGNORECASE)
_OTHER_ROLE = re.compile(r"\[(?!Trans)[A-Z][^\]]*\]\s*$")


def _life_in(field: str, *, translator: bool) -> Span | None:
    """The latest life among the people in "Plato, 428? BCE-348? BCE; ...". An unknown end is 0."""
    lives = [
        Span(one.birth or 0, one.death or 0)
        for entry in field.split(";")
        if bool(_TRANSLATOR.search(entry)) == translator
        and not _OTHER_ROLE.search(entry)
        and _is_plausible(one := person(entry))
    ]
    return max(lives, key=lambda life: life.last or life.first + LAST_WORK, default=None)


def _is_plausible(one: Person) -> bool:
    """An author column may also hold the numbers of pages or volumes."""
    if one.birth and one.death:
        return 15 <= one.death - one.birth <= 110 and (one.birth < 0 or one.death > 99)
    return 1000 < (one.birth or one.death or 0) < 2100


def life_years(layers: Sequence[pl.DataFrame], columns: dict[str, pl.Series]) -> pl.DataFrame:
    """Years of birth and death of author and translator, and whether the text is a translation."""
    author = columns["author"]
    nothing = author.clear(len(author))
    named = [columns[c] for c in columns_named(list(columns), TRANSLATOR_COLUMNS)]
    translator = pl.select(pl.coalesce(*named, nothing)).to_series()
    people = author + "; " + translator.fill_null("").str.replace_all(";", " transl;") + " transl"
    people = people.fill_null(translator + " transl")
    years = {}
    for prefix, is_translator in (("", False), ("translator_", True)):
        with_years = only_where(people.str.contains("[0-9]"), people)
        inside = parse_each(with_years, partial(_life_in, translator=is_translator))
        for name, pattern, end in (("born", BIRTH, "first"), ("died", DEATH, "last")):
            stated = [
                stated_dates(column, "", []).struct.field(end)
                for layer in reversed(layers)
                for column in layer
                if is_life_column(column.name, pattern)
                and bool(_TRANSLATOR.search(column.name)) == is_translator
            ]
            years[prefix + name] = pl.coalesce(*stated, inside.struct.field(end).replace(0, None))
    flag = columns.get("translated", columns.get("translation", nothing))
    return pl.select(year.alias(name) for name, year in years.items()).with_columns(
        translated=pl.any_horizontal(
            translator.is_not_null(),
            author.str.contains(f"(?i){_TRANSLATOR.pattern}"),
            # A name in Greek or Cyrillic letters, followed by its own spelling, is that of a foreign author.
            author.str.contains(r"[\p{Greek}\p{Cyrillic}]{3}.*[A-Za-z]{4}"),
            ~flag.str.contains("(?i)^(no?|false|0|nej|nein|όχι)$"),
            pl.col("translator_born", "translator_died").is_not_null(),
        ).fill_null(False)
    )


def _working_life(prefix: str, life_dates: LifeDates) -> pl.Expr:
    born, died = pl.col(f"{prefix}born"), pl.col(f"{prefix}died")
    if life_dates == "midpoint":
        first = last = (born + died) // 2
    else:
        last = pl.coalesce(died, (born + LAST_WORK).clip(upper_bound=datetime.date.today().year))
        first = pl.min_horizontal(pl.coalesce(born + FIRST_WORK, died - (LAST_WORK - FIRST_WORK)), last)
    return pl.when(last.is_not_null()).then(
        pl.struct(first=first.replace(0, 1), last=last.replace(0, 1), start=None, end=None).cast(SPAN)
    )


def with_lives(frame: pl.DataFrame, life_dates: LifeDates, notes: list[str]) -> pl.DataFrame:
    """Dates what is still undated by a life, and points out likely reprints.

    A title page dates only the edition, so there the author's life is the better guess.
    """
    author, translated = _working_life("", life_dates), pl.col("translated")
    if life_dates == "midpoint":
        guesses = {"author-life": author}
    else:
        guesses = {
            "translator-life": _working_life("translator_", life_dates),
            "author-life": pl.when(~translated).then(author),
        }
        gap = FIRST - pl.col("died")
        late = (gap.is_between(1, MAX_REPRINT_GAP) & ~translated).fill_null(False)
        source = pl.col("source")
        reprint = late & (source != "option" if life_dates == "reprints" else source == "cover")
        if len(moved := frame.filter(reprint)["id"]):
            notes.append(
                f"{len(moved):,} texts, such as {some_of(moved)}, were printed after their author's death, so they "
                'are dated by the author\'s working life. For a translation, fill in a "translator" column.'
            )
        if len(kept := frame.filter(late & ~reprint & (source != "option"))["id"]):
            notes.append(
                f"{len(kept):,} texts, such as {some_of(kept)}, are dated after their author's death, and keep that "
                "date. If they are reprints, --life-dates reprints dates them by the author's working life."
            )
        if len(remote := frame.filter(gap > MAX_REPRINT_GAP, ~translated, source != "option")):
            notes.append(
                f"{len(remote):,} texts are dated over {MAX_REPRINT_GAP} years after their author's death. "
                "They are taken for translations and keep that date. Date an original by its writing."
            )
        frame = frame.with_columns(
            date=pl.when(reprint).then(author).otherwise("date"),
            source=pl.when(reprint).then(pl.lit("reprint")).otherwise("source"),
        )
    guessed = frame.select(**guesses)
    return first_known([(frame["source"], frame["date"]), *((column.name, column) for column in guessed)])
