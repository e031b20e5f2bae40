"""Chinese, in simplified or traditional characters."""

from wordtide.languages.definition import Language, words
from wordtide.languages.segmenters import Segmenter, cut_chinese, simplified

_DIGIT = "[〇零一二两兩三四五六七八九十百千万萬亿億]"

CHINESE = Language(
    code="zh",
    name="Chinese",
    aliases=words("zho chi cmn yue wuu lzh mandarin 中文"),
    segmenter=Segmenter(letters=r"\p{Han}", cut=cut_chinese, longest_mean_word=2.8),
    # Weibo closes a hashtag with a second sign.
    whole_words=(r"#[\p{L}\p{N}]+#",),
    reform=simplified,
    # Not 千万 (by all means), 万一 (in case) or 十分 (very).
    spelt_numbers=rf"(第|[百千]分之){_DIGIT}+[届屆次期章条條]?|{_DIGIT}"
    rf"|([〇零一二两兩三四五六七八九十]{_DIGIT}*)[多余餘]?[年月日号號个個]?",
    content_words=words("人民 问题 問題"),
)
