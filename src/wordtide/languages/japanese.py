"""Japanese, with the characters that the reform of 1946 ended."""

from wordtide.languages.definition import Language, words
from wordtide.languages.segmenters import Segmenter, cut_japanese, shinjitai

_OLD_KANA = str.maketrans("ゐゑヰヱ", "いえイエ")


def _reform(word: str) -> str:
    return shinjitai(word).translate(_OLD_KANA)


JAPANESE = Language(
    code="ja",
    name="Japanese",
    aliases=words("jpn jp 日本語"),
    segmenter=Segmenter(
        letters=r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ〆〱-〵\u3099\u309a\U000e0100-\U000e01ef",
        cut=cut_japanese,
        longest_mean_word=2.8,
    ),
    # Style guides differ on the last mark of a long loan: コンピュータ(ー).
    folding=(("^((?:[ァ-ヺー][\u3099\u309a]?){4,})ー$", "${1}"),),
    reform=_reform,
    # Scholarly print ends a sentence with a wide full stop.
    sentence_break=r"\D．",
    spelt_numbers="第?[〇零一二三四五六七八九十百千万萬億兆]+",
)
