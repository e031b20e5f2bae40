"""Spanish, with the spellings that the Academy gave up by 1815, and the accents that it dropped later."""

from wordtide.languages.definition import LATIN_CAPITALS, Language, words

SPANISH = Language(
    code="es",
    name="Spanish",
    aliases=words("spa español espanol castellano"),
    unaccented_capitals=LATIN_CAPITALS,
    spelt_numbers="dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce|quince|veinte"
    r"|(dieci|veinti)\w+|treinta|cuarenta|cincuenta|sesenta|setenta|ochenta|noventa|cien|\w*cient[oa]s"
    "|quinient[oa]s|mil|millón|millones",
    old_spellings=(
        ("^á$", "a"),
        ("^ó$", "o"),
        ("^é$", "e"),
        ("^(fu|f)é$", "${1}e"),
        ("^([dv]i)ó$", "${1}o"),
        ("([cs])ion$", "${1}ión"),
        ("qu([aoá])", "cu${1}"),
        ("ph", "f"),
        ("th", "t"),
        ("chr", "cr"),
        ("ss", "s"),
        ("ç", "z"),
        ("([aeou])y([^aeiouáéíóú])", "${1}i${2}"),
        ("([aeiou])x([aeiouáéíóú])", "${1}j${2}"),
        ("g([ei])", "j${1}"),
    ),
    obsolete_spellings="^(á|ó|é|fué|fé|dió|vió)$|[cs]ion$|^qua[ln]",
    abbreviations=words(
        "sr sra sres srta dr dra ud uds vd vds dña excmo ilmo art cap pág págs núm vol ee.uu"
    ),
    imprint_places=(
        "Madrid",
        "Barcelona",
        "Sevilla",
        "Valencia",
        "Salamanca",
        "México",
        "Buenos Aires",
        "Lima",
    ),
    conjunctions=words("y e o u"),
    content_words=words(
        "estado estados trabajo poder pais tiempo verdad valor empleo lugar día días general"
    ),
)
