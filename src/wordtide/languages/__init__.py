"""One small definition for each language. Any other language written with spaces gets the defaults."""

import re

from wordtide.errors import SettingError
from wordtide.languages.arabic import ARABIC
from wordtide.languages.chinese import CHINESE
from wordtide.languages.definition import Language
from wordtide.languages.dutch import DUTCH
from wordtide.languages.english import ENGLISH
from wordtide.languages.french import FRENCH
from wordtide.languages.german import GERMAN
from wordtide.languages.greek import GREEK
from wordtide.languages.hebrew import HEBREW
from wordtide.languages.italian import ITALIAN
from wordtide.languages.japanese import JAPANESE
from wordtide.languages.latin import LATIN
from wordtide.languages.persian import PERSIAN
from wordtide.languages.polish import POLISH
from wordtide.languages.portuguese import PORTUGUESE
from wordtide.languages.russian import RUSSIAN
from wordtide.languages.spanish import SPANISH
from wordtide.languages.swedish import SWEDISH
from wordtide.languages.thai import NEIGHBOURS, THAI

__all__ = ["DEFINED", "Language", "language_for"]

DEFINED = {
    language.code: language
    for language in (
        *(
            ENGLISH,
            GERMAN,
            DUTCH,
            SWEDISH,
            FRENCH,
            SPANISH,
            ITALIAN,
            PORTUGUESE,
            LATIN,
            GREEK,
            RUSSIAN,
            POLISH,
        ),
        *(ARABIC, PERSIAN, HEBREW, CHINESE, JAPANESE, THAI, *NEIGHBOURS),
    )
}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*(?:\.utf-?8)?")


def language_for(code: str) -> Language:
    """Find a language by its ISO code, its locale or, if it is defined here, its name."""
    name = code.strip().lower()
    if tag := _TAG.fullmatch(name):
        name = tag[1]
    for language in DEFINED.values():
        if name in (language.code, language.name.lower(), *language.aliases):
            return language
    if not tag:
        raise SettingError(
            f'--language cannot be "{code}": it is not a language code. '
            "Give an ISO 639 code, such as en, el, fi or zh."
        )
    return Language(
        code=name,
        name=name,
        elides=name == "ca",
        # Romanian's comma below is often typed as a cedilla.
        folding=(("([st])\u0327", "${1}\u0326"),) if name == "ro" else (),
        lower_case=(("I", "ı"),) if name in ("az", "tr") else (),
    )
