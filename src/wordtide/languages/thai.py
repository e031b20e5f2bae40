"""Thai, which puts spaces between sentences and not between words."""

from wordtide.languages.definition import Language, words
from wordtide.languages.segmenters import Segmenter, cut_with_icu

THAI = Language(
    code="th",
    name="Thai",
    aliases=words("tha ไทย"),
    # The signs of repetition and abbreviation may or may not follow a space, so they are kept apart.
    segmenter=Segmenter(letters="ก-ฮะ-ฺเ-ๅ็-๎", cut=cut_with_icu, longest_mean_word=7),
    folding=(
        # Keys that give the same picture: sara ae as two of sara e, and sara am in two parts.
        ("เเ", "แ"),
        ("\u0e4d([\u0e48-\u0e4b]?)า", "${1}ำ"),
        # A tone mark typed before the vowel that it stands on.
        ("([\u0e48-\u0e4b])([\u0e31\u0e34-\u0e37])", "${2}${1}"),
    ),
    # Spaces also set off names, figures and the items of a list, which are short.
    sentence_break="[ก-ฮะ-ๅ็-๎]{20} ",
    continuations=r"[\d(A-Za-zๆฯ]|และ|หรือ|ซึ่ง",
    whole_words=(r"(?:[ก-ฮ]\.){2,}",),
    abbreviations=words("ดร"),
    spelt_numbers="(ศูนย์|หนึ่ง|เอ็ด|สอง|ยี่|สาม|สี่|ห้า|หก|เจ็ด|แปด|เก้า|สิบ|ร้อย|พัน|หมื่น|แสน|ล้าน)+",
)

NEIGHBOURS = tuple(
    Language(
        code=code,
        name=name,
        segmenter=Segmenter(
            letters=rf"[\p{{{script}}}&&[\p{{L}}\p{{M}}]]", cut=cut_with_icu, longest_mean_word=7
        ),
    )
    for code, name, script in (("lo", "Lao", "Lao"), ("km", "Khmer", "Khmer"), ("my", "Burmese", "Myanmar"))
)
"""Languages of which nothing is defined here but that ICU finds their words."""
