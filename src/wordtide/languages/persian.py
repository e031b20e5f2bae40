"""Persian, which is often typed on Arabic keyboards, and with a space or nothing for the half-space."""

from wordtide.languages.definition import Language, words

PERSIAN = Language(
    code="fa",
    name="Persian",
    aliases=words("fas per pes prs farsi فارسی"),
    # The prefix of the present tense, and the suffix of the plural, are part of their word.
    joins=(
        (r"((?:^|[^\p{L}\p{M}\u200c])ن?م[یيى]) (\p{Arabic})", "${1}\u200c${2}"),
        (r"(\p{Arabic}) (ها[یيى]{0,2}(?:$|[^\p{L}\p{M}]))", "${1}\u200c${2}"),
    ),
    folding=(
        ("\u0643", "\u06a9"),
        # A hamza keeps the Arabic ya that it sits on.
        ("[\u064a\u0649]", "\u06cc"),
        ("\u06cc\u0654", "\u064a\u0654"),
        ("[\u0647\u06d5]\u0654|\u0629", "\u0647"),
        ("\u0627[\u0654\u0655]", "\u0627"),
        ("\u200c", ""),
    ),
    spelt_numbers="دو|سه|چهار|پنج|شش|هفت|هشت|ده|یازده|دوازده|بیست|چهل|پنجاه|شصت|هفتاد|هشتاد|نود|صد|هزار|میلیون|میلیارد",
    conjunctions=words("و یا"),
)
