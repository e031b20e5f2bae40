"""Dating by the lives of authors and translators, and recognising reprints."""

import datetime
import re
from collections.abc import Sequence

import polars as pl

from wordtide.read.columns import (
    BIRTH,
    DEATH,
    TRANSLATOR_COLUMNS,
    column_key,
    columns_named,
)
from wordtide.read.dates import Years
from wordtide.read.spans import FIRST, SPAN, first_known, only_where, parse_each, stated_dates
from wordtide.settings import LifeDates

FIRST_WORK, LAST_WORK = 20, 80
"""The ages between which people are taken to write, where nothing more is known."""
MAX_REPRINT_GAP = 300
"""An edition this long after its author's death is more likely a translation than a reprint."""
_TRANSLATOR = re.compile(r"transl|\btrans\.|μετ[άα]φρ|μτφ|övers|übers", re.IGNORECASE)
_LIFE_YEAR = r"(\d{1,4})\??\s*(BCE?|B\.C\.|π\.\s?Χ\.?)?"
_LIFE = re.compile(rf"(?<![\w-])(?:{_LIFE_YEAR})?\s*[-–—]\s*(?:{_LIFE_YEAR})?(?![\w-])")


def _life_in(field: str, *, translator: bool) -> Years | None:
    """The latest life among the people in "Plato, 428? BCE-348? BCE; ...". An unknown end is 0."""
    lives = []
    for person in field.split(";"):
        if bool(_TRANSLATOR.search(person)) != translator or re.search(
            r"\[(?!Trans)[A-Z][^\]]*\]\s*$", person
        ):
            continue
        for born, born_bc, died, died_bc in _LIFE.findall(person):
            first = int(born or 0) * (-1 if born_bc or died_bc else 1)
            last = int(died or 0) * (-1 if died_bc else 1)
            if (
                (15 <= last - first <= 110 and (born_bc or died_bc or last > 99))
                if born and died
                else 1000 < first + last < 2100
            ):
                lives.append(Years(first, last))
    return max(lives, key=lambda life: life.last or life.first + LAST_WORK, default=None)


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
        inside = parse_each(with_years, lambda field: _life_in(field, translator=is_translator))  # noqa: B023
        for name, pattern, end in (("born", BIRTH, "first"), ("died", DEATH, "last")):
            stated = [
                stated_dates(column, "", []).struct.field(end)
                for layer in reversed(layers)
                for column in layer
                if pattern.search(column_key(column.name))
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
        pl.struct(first=first.replace(0, 1), last=last.replace(0, 1)).cast(SPAN)
    )


def with_lives(frame: pl.DataFrame, life_dates: LifeDates, notes: list[str]) -> pl.DataFrame:
    """Dates what is still undated by a life, and moves likely reprints back to their author's."""
    author, translated = _working_life("", life_dates), pl.col("translated")
    if life_dates == "midpoint":
        guesses = {"author-life": author}
    else:
        guesses = {
            "translator-life": _working_life("translator_", life_dates),
            "author-life": pl.when(~translated).then(author),
        }
        gap = FIRST - pl.col("died")
        late = (gap > 0) & ~translated & (pl.col("source") != "option")
        reprint = (late & (gap <= MAX_REPRINT_GAP)).fill_null(False)
        reprints, remote = frame.select(reprint.sum().alias("reprints"), (late & ~reprint).sum()).row(0)
        if reprints:
            notes.append(
                f"{reprints:,} texts are dated after their author's death, so they count as reprints, "
                'from the author\'s working life. For a translation, fill in a "translator" column.'
            )
        if remote:
            notes.append(
                f"{remote:,} texts are dated over {MAX_REPRINT_GAP} years after their author's death. "
                "They are taken for translations and keep that date. Date an original by its writing."
            )
        frame = frame.with_columns(
            date=pl.when(reprint).then(author).otherwise("date"),
            source=pl.when(reprint).then(pl.lit("reprint")).otherwise("source"),
        )
    guessed = frame.select(**guesses)
    return first_known([(frame["source"], frame["date"]), *((column.name, column) for column in guessed)])
