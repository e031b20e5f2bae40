"""Italian. Printers and keyboards disagree on whether a last vowel takes the grave or the acute."""

from wordtide.languages.definition import LATIN_CAPITALS, Language, words

# Typists put an apostrophe for the accent. After other words it closes a quotation.
_ACCENTED = r"(?:per|poi|ben|fin|affin|non)che|[a-z]{3,}ita|citta|liberta|piu|gia|cio|puo|cosi|pero|sara|e"

ITALIAN = Language(
    code="it",
    name="Italian",
    aliases=words("ita italiano"),
    whole_words=(f"(?i-u:{_ACCENTED})['’]",),
    folding=(
        (f"^({_ACCENTED})'$", "${1}\u0300"),
        ("([aeiou])\u0301$", "${1}\u0300"),
        ("(ch|tr|^[ns]|^pot)e\u0300$", "${1}e\u0301"),
    ),
    elides=True,
    unaccented_capitals=LATIN_CAPITALS,
    spelt_numbers="due|tre|quattro|cinque|sette|otto|nove|dieci|(un|do|tre|quattor|quin|se)dici|dici(as+ette|otto|an+ove)"
    "|(vent|trent|quarant|cinquant|sessant|settant|ottant|novant)([ia](due|tré|quattro|cinque|sei|sette|nove)?|uno|otto)"
    r"|(due|tre|quattro|cinque|sei|sette|otto|nove)?cento|mille|\w{3,}mila|milion[ei]|miliard[oi]",
    old_spellings=(
        ("j$", "i"),
        ("j", "i"),
        ("î$", "i"),
        ("^h(uom|av|or|on|ist|um)", "${1}"),
        ("([aeio])u([aeio])", "${1}v${2}"),
        ("t+i(on[ei]|a|e|o)$", "zi${1}"),
        ("ph", "f"),
        ("th", "t"),
    ),
    obsolete_spellings="^h(uom|av)|î$|[aeiou]j[aeiou]|tion[ei]$",
    abbreviations=words("sig sigg dott prof avv ing on art cap pag pagg vol cfr sec"),
    imprint_places=(
        "Roma",
        "Milano",
        "Firenze",
        "Torino",
        "Venezia",
        "Napoli",
        "Bologna",
        "Palermo",
        "Padova",
    ),
    conjunctions=words("e ed o"),
    content_words=words("stato stati governo lavoro paese vita tempo casa mondo persone ministro consiglio"),
)
