"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from wordtide.errors import InputError, SettingError

SAMPLE_BYTES = 4 << 20
"""The first block of this size that is not plain ASCII tells a stream's encoding."""
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("iso8859-2", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
"""Those in common use. With the rare ones too, short Western and Greek texts are more often misread."""


def decode(data: bytes, encoding: str | None = None, *, declared: str | None = None) -> str:
    """The text in `data`, without its byte-order mark. A `declared` encoding is one more candidate."""
    encoding = encoding or _encoding_of(data, declared)
    with _explained(encoding, "This"):
        return data.decode(encoding).removeprefix("\ufeff")


@contextmanager
def decoded(stream: BinaryIO, encoding: str | None, name: str) -> Iterator[TextIO]:
    """A stream's text, without its byte-order mark and with its own line ends."""
    blocks = iter(lambda: stream.read(SAMPLE_BYTES), b"")
    telling = (block for block in blocks if not block.isascii() or b"\0" in block)
    encoding = encoding or _encoding_of(next(telling, b" "), None, name)
    stream.seek(0)
    with _explained(encoding, name), io.TextIOWrapper(stream, encoding, newline="") as text:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text


def as_ascii(head: bytes) -> bytes:
    """Markup is ASCII, so without byte-order marks and zeros it looks alike in every encoding."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _encoding_of(data: bytes, declared: str | None, name: str = "This") -> str:
    import chardet

    encoding = chardet.detect(
        data,
        include_encodings=filter(None, (*_UNICODE, *_CODE_PAGES, declared)),
        max_bytes=len(data) + 1,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or a common code page. "
            "If it is text, name its encoding, as in --encoding utf-8 or --encoding cp1257."
        )
    return "utf-8" if encoding == "ascii" else encoding


@contextmanager
def _explained(encoding: str, name: str) -> Iterator[None]:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise SettingError(f'"{encoding}" is not an encoding. Try a name like utf-8 or cp1253.') from error
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding} text throughout ({error}). Name its encoding with --encoding."
        ) from error
