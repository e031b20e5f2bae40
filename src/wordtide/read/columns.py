"""What a table's columns mean, by their names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from wordtide.read.dates import plain


def _keys(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Best first, as column_key spells them.
TEXT_COLUMNS = _keys(
    "text fulltext texts content contents body selftext speech transcript transcription tweet sentence paragraph "
    "rawtext plaintext documenttext articletext speechtext κειμενο innehall inhalt volltext textus "
    "texte contenu discours texto contenido conteudo discurso testo contenuto discorso tekst inhoud tresc текст "
    "正文 文本 本文 النص متن טקסט"
)
ID_COLUMNS = _keys("id docid documentid textid identifier speechid articleid tweetid")
FILE_COLUMNS = _keys(
    "file filename filepath path text# fil filnamn datei dateiname αρχειο fichier archivo фаил "
    "arquivo ficheiro plik bestand"
)
AUTHOR_COLUMNS = _keys(
    "author authors authorname creator dccreator writer συγγραφεας forfattare autor verfasser auctor auteur speaker "
    "speakername autore автор orateur orador oratore redner spreker 作者 著者"
)
TITLE_COLUMNS = _keys("title dctitle titel titre titulo titolo titulus tytuł τιτλος название заглавие 标题")
TRANSLATOR_COLUMNS = _keys(
    "translator translators translatedby μεταφραστης μεταφραση oversattare ubersetzer "
    "traducteur traductor traduttore tradutor vertaler переводчик"
)
_DATE_COLUMNS = _keys(
    "yearwritten datewritten written composed originalyear originaldate originalpublication firstpublished "
    "year date publishedyear publicationyear yearpublished pubyear yearofpublication publicationdate "
    "publisheddate datepublished pubdate dateofpublication published dcdate "
    "ar artal datum utgivningsar tryckar jahr erscheinungsjahr ετος ετοςεκδοσης ημερομηνια χρονολογια "
    "χρονια annus anno annee ano fecha jaar vuosi dato год дата datering "
    "entstehungsjahr datedepublication anneedepublication fechadepublicacion anodepublicacion rok годиздания "
    "anodepublicacao datadepublicacao annodipubblicazione datadipubblicazione rokwydania datawydania "
    "年份 日期 年"
)
_BESIDE_DATA = _keys("arquivo ficheiro plik autor autore titulo titolo tytuł texto testo tekst")
"""Beside these, "data" is the Portuguese, Italian or Polish for a date. In English it could hold anything."""
_RANGE_COLUMNS = (
    ("yearfrom", "yearto"),
    ("fromyear", "toyear"),
    ("datefrom", "dateto"),
    ("startyear", "endyear"),
    ("yearstart", "yearend"),
    ("startdate", "enddate"),
    ("notbefore", "notafter"),
)
YEAR_COLUMNS = _keys("year ar artal jahr ετος annee ano anno jaar vuosi год rok 年份 年")
_MONTH_COLUMNS = _keys("month manad monat μηνας mois mes mese maand месяц")
_DAY_COLUMNS = _keys("day dag tag ημερα jour dia giorno день")
_DATE_WORD = re.compile(
    r"(?<![a-z])(year|yr|date|datetime|timestamp|datum|jahr|ετος|decade|(created|posted|published|sent)[\W_]?(at|on|utc))(?![a-z])"
)
RELEASE = re.compile("issued|releas|digiti|scan|load|access|retriev|modif|updat|added|crawl|scrap|export")
_PERSON = re.compile("|".join((*AUTHOR_COLUMNS, *TRANSLATOR_COLUMNS)))
BIRTH = re.compile("birth|born|fodd|fodelse|geburt|geboren|γεννησ")
DEATH = re.compile("death|died|^dod|todes|sterbe|gestorben|θανατ")
_NOT_THE_TEXTS = re.compile("^datesource$|^(user|account)")
_KNOWN = {*TEXT_COLUMNS, *ID_COLUMNS, *FILE_COLUMNS, *AUTHOR_COLUMNS, *_DATE_COLUMNS, *TITLE_COLUMNS}


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[^\w#]|_", "", plain(name[:100]))


def is_known_column(name: str) -> bool:
    return column_key(name) in _KNOWN and not name.rstrip().endswith((":", "."))


def columns_named(columns: Sequence[str], keys: Sequence[str]) -> list[str]:
    """The columns that go by any of these names, in the order of the names."""
    return sorted((c for c in columns if column_key(c) in keys), key=lambda c: keys.index(column_key(c)))


def is_life_column(name: str, event: re.Pattern[str]) -> bool:
    """Whether it says when the author or translator was born or died. A bare "died" may be of anyone."""
    rest, people = _PERSON.subn("", column_key(name))
    return (
        people > 0
        and bool(event.search(rest))
        and not re.search("place|city|country|ort$|cause|age|toll", rest)
    )


def date_columns(columns: Sequence[str]) -> list[tuple[str, ...]]:
    """The columns that date a text, best first: single ones, and pairs that give a range."""
    ranges = [tuple(found) for pair in _RANGE_COLUMNS if len(found := columns_named(columns, pair)) == 2]
    keys = (*_DATE_COLUMNS, "data") if columns_named(columns, _BESIDE_DATA) else _DATE_COLUMNS
    named = [(column,) for column in columns_named(columns, keys)]
    return [*ranges, *named] or [(column,) for column in likely_date_columns(columns)]


def likely_date_columns(columns: Sequence[str]) -> list[str]:
    """Those with a word such as "date" in their name, unless they date something other than the text."""
    return [
        column
        for column in columns
        if _DATE_WORD.search(plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", column)))
        and not any(pattern.search(column_key(column)) for pattern in (RELEASE, BIRTH, DEATH))
        and not _NOT_THE_TEXTS.search(column_key(column))
    ]


def month_and_day_columns(columns: Sequence[str]) -> list[str]:
    """The columns that complete a year: none, a month, or a month and a day."""
    months = columns_named(columns, _MONTH_COLUMNS)[:1]
    return months and months + columns_named(columns, _DAY_COLUMNS)[:1]
