"""Patterns for what the web has added to every language: addresses, hashtags, mentions and emoji."""

_LABEL = "[A-Za-z0-9]+"
# The counts are bounded, or a long chain of dots would be searched again from each of its links.
_HOST = rf"{_LABEL}(?:[.\-]{_LABEL}){{0,5}}"
_PATH = r"""[[!-~\p{Latin}\p{Greek}\p{Cyrillic}]--<>"]*"""
_GENERIC = "com|org|net|edu|gov"
# Any two letters would take in a missing space, as in "no.of/to".
_DOMAIN = f"{_GENERIC}|info|co|ly|io|tv|eu|uk|de|fr|gr|se|fi|dk|nl|be|ch|es|pt|br|pl|ru|cn|jp|ca|au"
_URL = rf"(?i-u:(?:https?|ftp|file)://|mailto:|www\.){_PATH}|{_HOST}\.(?:{_DOMAIN})/{_PATH}"
_EMAIL = rf"{_LABEL}(?:[._+\-]{_LABEL}){{0,5}}@{_HOST}\.[A-Za-z]{{2,}}"
ADDRESS = f"{_URL}|{_EMAIL}"
SITE = rf"{_HOST}\.(?:{_GENERIC})(?-u:\b)"
"""A bare site is a name, as in "shares in Amazon.com"."""

_TAGGED = r"[\p{L}\p{M}\p{N}_\u200c]*"
HASHTAG = rf"[#＃]\d*\p{{L}}{_TAGGED}"
MENTION = rf"@[\p{{L}}_]{_TAGGED}(?:@{_HOST})?"

SIGN = rf"[@#＃/]|(?i-u:www\.|mailto:)|\.(?:{_GENERIC})"
"""Whatever the patterns above match holds this."""

# Arrows, bullets and © are pictographs too, but count only where a selector asks for the emoji.
_ALSO_BARE = r"[\p{Emoji}&&[☀-☠☹☺♥⚠✈-✍❄❣❤\U0001f300-\U0001faff]]"
PICTOGRAPH = rf"[\p{{Emoji_Presentation}}{_ALSO_BARE}]|\p{{Extended_Pictographic}}\ufe0f"
_ENDING = r"[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
EMOJI = (
    rf"\p{{Regional_Indicator}}{{2}}|(?:{PICTOGRAPH}){_ENDING}(?:\u200d\p{{Extended_Pictographic}}{_ENDING})*"
)
