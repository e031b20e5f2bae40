"""German, with the spellings that the reforms of 1901 and 1996 ended."""

from wordtide.languages.definition import Language, words

GERMAN = Language(
    code="de",
    name="German",
    aliases=words("deu ger deutsch"),
    spelt_numbers=r"(ein|zwei|drei|vier|fünf|sechs?|sieb(en)?|acht|neun"
    r"|und|zehn|zwan|zig|ßig|hundert|tausend){2,}"
    r"|zwei|drei|vier|fünf|sechs|sieben|neun|zehn|elf|zwölf|hundert|tausend",
    old_spellings=(
        ("th", "t"),
        ("ey", "ei"),
        ("niß$", "nis"),
        ("ß", "ss"),
        ("ir(en|t|te|ten|ung)$", "ier${1}"),
        ("c([aoutlr])", "k${1}"),
        ("c([ei])", "z${1}"),
        ("^ue", "ü"),
        ("^ae", "ä"),
        ("^oe", "ö"),
        ("^giebt$", "gibt"),
    ),
    obsolete_spellings="^th(eil|un|at|ür|ier|al|or)|th(um|eil)|[aou]th$|ey|niß$|^daß$|^giebt$",
    ordinals_take_stop=True,
    abbreviations=words("dr prof hr hrn fr st nr bd s vgl bzw ca sog geb gest abs kap z.b d.h u.a v.a z.t"),
    imprint_places=(
        *("Berlin", "Leipzig", "Wien", "München", "Stuttgart", "Frankfurt", "Hamburg", "Göttingen", "Halle"),
        *("Jena", "Weimar", "Tübingen", "Dresden", "Köln", "Breslau", "Zürich", "Basel"),
    ),
    conjunctions=words("und oder sowie bis als"),
    closes_compounds=True,
    content_words=words("jahr jahre jahren mann mensch menschen recht tag tage tagen uhr zeit ende ernst"),
    capitalises_nouns=True,
)
