"""Dutch, with the spellings that the reforms of 1863, 1934 and 1947 ended."""

from wordtide.languages.definition import Language, words

DUTCH = Language(
    code="nl",
    name="Dutch",
    aliases=words("nld dut nederlands flemish"),
    spelt_numbers="((een|twee|drie|vier|vijf|zes|zeven|acht|negen)[eë]n)?(twin|der|veer|vijf|zes|zeven|tach|negen)tig"
    "|twee|drie|vier|vijf|zes|zeven|negen|tien|elf|twaalf|(der|veer|vijf|zes|zeven|acht|negen)tien"
    r"|\w*honderd|\w*duizend|miljoen|miljard",
    old_spellings=(
        ("ae", "aa"),
        ("ck", "k"),
        ("gh", "g"),
        ("uy", "ui"),
        ("ey", "ei"),
        ("y", "ij"),
        ("gt", "cht"),
        ("([^i]|[^ae]vi|^vi)sch(e|en|ap)?$", "${1}s${2}"),
        ("oo($|[^aeiou][aeiou])", "o${1}"),
        ("ee([^aeiou][aeiou])", "e${1}"),
        ("ph", "f"),
    ),
    obsolete_spellings="[^i]sch(e|en)?$|^(visch|zoo|groote|eene?n?e|zy|hy|wy|zyn)$",
    abbreviations=words("dhr mevr mr dr prof ir drs ds jhr st blz art nr bijv o.a d.w.z m.a.w"),
    imprint_places=(
        "Amsterdam",
        "Leiden",
        "Haarlem",
        "Utrecht",
        "Rotterdam",
        "'s-Gravenhage",
        "Antwerpen",
        "Gent",
    ),
    conjunctions=words("en of tot als"),
    closes_compounds=True,
)
