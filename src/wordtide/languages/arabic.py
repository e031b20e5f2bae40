"""Arabic. Vowel points and the tatweel are dropped in every language; these are Arabic's own habits."""

from wordtide.languages.definition import Language, words

_MADDA_OR_HAMZA = "[\u0653-\u0655]"
_MAQSURA = "\u0649"

ARABIC = Language(
    code="ar",
    name="Arabic",
    aliases=words("ara arb arz ary العربية"),
    folding=(
        # From a Persian keyboard.
        ("\u06a9", "\u0643"),
        ("\u06cc", "\u064a"),
        # Many writers leave the hamza off an alef.
        (f"[\u0627\u0671]{_MADDA_OR_HAMZA}?", "\u0627"),
        # Egyptian print leaves the dots off a last ya. Four particles never have any, and hide meanwhile.
        (f"^([وف]?(?:عل|ال|حت|لد)){_MAQSURA}$", "${1}\ue000"),
        (f"{_MAQSURA}($|\u0654)", "\u064a${1}"),
        ("\ue000", _MAQSURA),
    ),
    spelt_numbers="و?(اثن[اي]ن|(ثلاث|اربع|خمس|ست|سبع|ثمان|تسع|عشر)(ة|ون|ين)?|ثمانية|ما?ئة|الاف|مليون|ملايين|مليار)",
    abbreviations=words("د ص ج"),
    conjunctions=words("و أو"),
)
