"""HTML left in a text, as in the rows that platforms and scrapers export."""

import html
import re
from html.entities import html5

_BLOCKS = (
    "p|div|h[1-6]|blockquote|pre"
    "|section|article|header|footer|center|[uod]l|li|d[td]|table|tr|figure|figcaption|hr"
)
_SPACES = "td|th|img|iframe|video|audio|source"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|su[bp]|small|big|code|cite|mark|tt|abbr|strike|del|ins|t?body|thead|html"
)
_NAME = f"br|{_BLOCKS}|{_SPACES}|{_INLINE}"
_ATTRIBUTES = r"""(?:\s+[\w:-]+(?:=(?:"[^"]*"|'[^']*'|[^\s<>"']+))?)*+\s*/?"""
_TAG = re.compile(rf"</?({_NAME}){_ATTRIBUTES}>", re.IGNORECASE)
# Editors supply letters in the same brackets, as in fili<i>, so a text must show that it is HTML.
_SURE_SIGN = re.compile(rf"<(?:/(?:{_NAME})>|br\s*/?>|(?<!\w<)p>|(?:{_NAME})\s+[\w:-]+=)", re.IGNORECASE)
_CODE = re.compile(r"<!--[^<>]*-->|<(script|style)\b[^<>]*>(?:[^<]|<(?!/?\1))*+</\1>", re.IGNORECASE)
# Text that passed through two systems has &amp;amp; for an ampersand.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")


def drop_tags(text: str) -> tuple[str, int]:
    if "<" not in text or not _SURE_SIGN.search(text):
        return text, 0
    return _TAG.subn(_gap, _CODE.sub(" ", text))


def _gap(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if name == "br":
        return "\n"
    if re.fullmatch(_BLOCKS, name):
        return "\n\n"
    return " " if re.fullmatch(_SPACES, name) else ""


def decode_entities(text: str) -> tuple[str, int]:
    """Only whole entities are decoded: "R&D", "&c." and "?a=1&copy=2" stay."""
    if "&" not in text:
        return text, 0
    count = 0

    def decoded(entity: re.Match[str]) -> str:
        nonlocal count
        if not entity[1].startswith("#") and entity[1] not in html5:
            return entity[0]
        count += 1
        return html.unescape(f"&{entity[1]}")

    return _ENTITY.sub(decoded, text), count
