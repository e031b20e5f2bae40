"""Portuguese, with the spellings that the reforms of 1911, 1943 and 1990 ended."""

from wordtide.languages.definition import LATIN_CAPITALS, Language, words

PORTUGUESE = Language(
    code="pt",
    name="Portuguese",
    aliases=words("por português portugues"),
    unaccented_capitals=LATIN_CAPITALS,
    spelt_numbers="dois|duas|três|quatro|cinco|seis|sete|oito|nove|dez|onze|doze|treze|(ca|qua)torze|quinze|vinte"
    r"|trinta|quarenta|cinquenta|sessenta|setenta|oitenta|noventa|cem|(duz|trez|quinh|\w{4,}c)ent[oa]s"
    "|mil|milhão|milhões",
    old_spellings=(
        ("ph", "f"),
        ("th", "t"),
        ("chr", "cr"),
        ("y", "i"),
        ("ll", "l"),
        ("nn", "n"),
        ("mm", "m"),
        ("tt", "t"),
        ("ff", "f"),
        ("pp", "p"),
        ("cc", "c"),
        ("([gq])ü", "${1}u"),
        ("aes$", "ais"),
        ("éia", "eia"),
        ("[cp](ç|t)", "${1}"),
        ("^sci", "ci"),
        ("encia(s?)$", "ência${1}"),
        ("a([cr]i[ao]s?)$", "á${1}"),
        ("z$", "s"),
    ),
    obsolete_spellings="ph|^(ell[ea]s?|annos?|aquell[ea]s?)$|[gq]ü|cç(ão|ões)$|éias?$",
    abbreviations=words("sr sra srs dr dra prof exmo exma art cap pág págs vol séc av"),
    imprint_places=("Lisboa", "Porto", "Coimbra", "Rio de Janeiro", "São Paulo", "Bahia", "Recife"),
    conjunctions=words("e ou"),
    content_words=words("estado trabalho poder povo sistema tempo verdade valor grupo pessoas conselho área"),
)
