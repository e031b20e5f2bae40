"""Russian, with the letters and endings that the reform of 1918 ended."""

import re

from wordtide.languages.definition import Language, words

_OLD_LETTERS = str.maketrans("ѣіѳѵ", "еифи")


def _reform(word: str) -> str:
    return re.sub(r"(?<=\w)ъ(?=$|-)", "", word).translate(_OLD_LETTERS)


RUSSIAN = Language(
    code="ru",
    name="Russian",
    aliases=words("rus русский"),
    folding=(("е\u0308", "е"),),
    spelt_numbers="дв(а|е|ух|ум)|тр(и|ех|ем)|четыр(е|ех|ем)|(пят|шест|сем|девят|десят|[а-я]+дцат)[ьи]|вос(емь|ьми)"
    "|сорок|[а-я]+десят|девяносто|сто|двести|триста|четыреста|[а-я]+ьсот|тысяч[аиу]?|милли(он|ард)(а|ов)?",
    reform=_reform,
    old_spellings=(
        ("([жчшщ])аго(ся)?$", "${1}его${2}"),
        ("аго$", "ого"),
        ("яго$", "его"),
        ("([ыи])я(ся)?$", "${1}е${2}"),
        ("^(бе|и|во|в|ра|ро|ни|чере)з([кпстфхцчшщ])", "${1}с${2}"),
        ("^ея$", "ее"),
        ("^оне$", "они"),
    ),
    obsolete_spellings="^(ея|оне)$",
    abbreviations=words("г гг в вв т тт с стр ст см ср им ул проф акад тов св кн гр т.е т.к т.н"),
    imprint_places=(
        "Москва",
        "Санкт-Петербург",
        "С.-Петербургъ",
        "Петроградъ",
        "Ленинград",
        "Кіевъ",
        "Казань",
    ),
    conjunctions=words("и или"),
    content_words=words("мир мира жизнь человек люди война время год года день дело страна россия работа"),
)
