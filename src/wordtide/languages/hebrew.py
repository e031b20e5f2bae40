"""Hebrew. Keyboards lack the marks of acronyms and abbreviations, so quotation marks stand in for them."""

from wordtide.languages.definition import Language, words

HEBREW = Language(
    code="he",
    name="Hebrew",
    aliases=words("heb iw עברית"),
    joins=(
        # The mark of an acronym stands before the last letter, or before that and an ending.
        # Elsewhere it opens a quotation after a prefix, as in ה"שלום".
        (r'([א-ת]\p{M}*)["“”]([א-ת](?:ים|ות|ית|י)?(?:$|[^א-ת\p{M}]))', "${1}״${2}"),
        # A hyphen stands for the maqaf or a space, which both part words.
        (r"([א-ת]\p{M}*)-([א-ת])", "${1} ${2}"),
    ),
    whole_words=("[א-ת]+''[א-ת]+",),
    folding=(("״|''", '"'), ("׳", "'")),
    spelt_numbers="שניים|שתיים|(שלוש|ארבע|חמי?ש|שי?ש|שבע|תשע|עשר)(ה|ים)?|שמונה|שמונים|מאות|אלף|אלפים|מיליון",
    conjunctions=words("או"),
)
