"""Opening a file or a member of a zip archive, through any compression and within limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast

from wordtide.errors import InputError

MAX_LAYERS = 3
"""Layers of compression around one file."""
MAX_UNPACKED = 2**30
MAX_RATIO = 200


def _open_bz2(stream: BinaryIO) -> Any:
    """indexed_bzip2 is several times faster than bz2, but it goes to the disk past any other layer."""
    if not isinstance(getattr(stream, "raw", None), io.FileIO):
        return bz2.open(stream)
    import indexed_bzip2

    return indexed_bzip2.open(stream, parallelization=1)


_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": _open_bz2,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, ValueError)


def unpacked_limit(packed: int) -> int:
    return max(MAX_UNPACKED, MAX_RATIO * packed)


def open_unpacked(path: Path, member: str | None, name: str) -> BinaryIO:
    """The unpacked bytes, as a stream. Damage raises InputError, here or while reading."""
    with ExitStack() as opened, explained(name):
        if member is None:
            stream: Any = opened.enter_context(path.open("rb"))
        else:
            stream = opened.enter_context(archive_at(path).open(member))
        layers = 0
        while unpack := _unpacker(stream.peek(10)):
            layers += 1
            if layers > MAX_LAYERS:
                raise InputError(f"{name} is compressed over {MAX_LAYERS} times. Unpack it first.")
            stream = opened.enter_context(unpack(stream))
        if member is not None or layers:
            packed = archive_at(path).getinfo(member).compress_size if member else path.stat().st_size
            return io.BufferedReader(_Unpacked(stream, opened.pop_all(), name, unpacked_limit(packed)), 2**16)
        opened.pop_all()
        return cast(BinaryIO, stream)


def is_packed(stream: BinaryIO) -> bool:
    """Whether a stream from `open_unpacked` differs from the file on disk."""
    return isinstance(getattr(stream, "raw", None), _Unpacked)


class _Unpacked(io.RawIOBase):
    """An unpacking stream that stops at a size limit and reports damage as InputError."""

    def __init__(self, stream: BinaryIO, parts: ExitStack, name: str, limit: int) -> None:
        self._stream, self._parts, self._name, self._limit = stream, parts, name, limit

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with explained(self._name):
            data = self._stream.read(len(buffer))
        if self._stream.tell() > self._limit:
            raise InputError(
                f"{self._name} unpacks to more than {self._limit:,} bytes, the limit for a file of its "
                "size. If it is genuine, unpack it yourself and add the result."
            )
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with explained(self._name):
            return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def close(self) -> None:
        self._parts.close()
        super().close()


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name} cannot be opened: {error.strerror}. Check the file.") from error
        if "password" in str(error):
            raise InputError(f"{name} is in an archive with a password. Unpack it first.") from error
        raise InputError(f"{name} cannot be unpacked ({error}). Fetch or pack it again.") from error


def _unpacker(start: bytes) -> Callable[[Any], Any] | None:
    return next((unpack for magic, unpack in _UNPACKERS.items() if re.match(magic, start)), None)


def archive_at(path: Path) -> zipfile.ZipFile:
    """Kept open, since reading the index once for each member would take quadratic time."""
    status = path.stat()
    return _open_archive(path, (status.st_mtime_ns, status.st_size, status.st_ino, os.getpid()))


@lru_cache(maxsize=4)
def _open_archive(path: Path, version: tuple[int, ...]) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)
