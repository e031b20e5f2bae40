"""Latin. Marks of vowel length are an editor's choice, so they are dropped."""

from wordtide.languages.definition import Language, words

LATIN = Language(
    code="la",
    name="Latin",
    aliases=words("lat latina"),
    folding=(("[\u0300-\u0308]", ""), ("[æǣǽ]", "ae")),
    old_spellings=(("j", "i"), ("^v([^aeiou])", "u${1}"), ("([aeio])u([aeiou])", "${1}v${2}")),
    abbreviations=words("c cn d l m p q t ti sex ser sp app kal cap lib cf"),
    imprint_places=(
        *("Romae", "Venetiis", "Parisiis", "Lutetiae", "Lugduni", "Lipsiae", "Basileae", "Londini", "Oxonii"),
        *("Amstelodami", "Antverpiae", "Berolini", "Coloniae", "Francofurti", "Holmiae", "Upsaliae"),
    ),
    content_words=words("res rem rebus"),
)
