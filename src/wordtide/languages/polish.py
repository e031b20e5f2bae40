"""Polish, with the spellings that the reforms of 1891, 1918 and 1936 ended."""

from wordtide.languages.definition import Language, words

POLISH = Language(
    code="pl",
    name="Polish",
    aliases=words("pol polski"),
    spelt_numbers=r"dwa|dwie|dwóch|trzy|trzech|cztery|czterech|pięć|sześć|siedem|osiem|dziewięć|dziesięć|\w+naście"
    r"|dwadzieścia|\w+dzieści|\w+dziesiąt|sto|dwieście|trzysta|czterysta|tysiąc|tysiące|tysięcy|milion(y|ów)?",
    old_spellings=(
        ("é", "e"),
        ("á", "a"),
        ("x", "ks"),
        ("([csz])[yi]j?([aeąęi]|ach|ami|om)$", "${1}j${2}"),
        ("([^aeiouycsz])(?:yj?|j)([aeąęio])", "${1}i${2}"),
        ("em$", "ym"),
        ("emi$", "ymi"),
        ("([kg]i|[nc]i)ym(i?)$", "${1}m${2}"),
    ),
    obsolete_spellings="é|^(tem|czem|któremi|temi)$",
    ordinals_take_stop=True,
    abbreviations=words("p pp dr prof ks św ul art ust poz np tzw tj zob por str m.in"),
    imprint_places=("Warszawa", "Kraków", "Lwów", "Poznań", "Wilno", "Wrocław", "Łódź", "Gdańsk"),
    conjunctions=words("i lub albo oraz"),
)
