"""Opening a file or a member of a zip or tar archive, through any compression and within limits."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import re
import shutil
import sys
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO, cast

from wordtide.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LAYERS = 3
"""Layers of compression around one file."""
ENDINGS = ("gz", "bz2", "xz", "zst", "zstd")
PACKED = "|".join(ENDINGS)
"""A pattern for the ending of a compressed file's name."""
MAX_UNPACKED = 2**30
MAX_RATIO = 200


def _open_bz2(stream: BinaryIO) -> Any:
    """The extra `large` is five times as fast as bz2, but it goes to the disk past any other layer."""
    if not isinstance(getattr(stream, "raw", None), io.FileIO) or not find_spec("indexed_bzip2"):
        return bz2.open(stream)
    import indexed_bzip2

    return indexed_bzip2.open(stream, parallelization=1)


def _open_zstd(stream: BinaryIO) -> Any:
    """Reddit's dumps are packed with a window of 2 GB, which zstd takes only when told to."""
    longest = zstd.DecompressionParameter.window_log_max
    return zstd.open(stream, options={longest: longest.bounds()[1]})


_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": _open_bz2,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,
}
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
)


def unpacked_limit(packed: int) -> int:
    return max(MAX_UNPACKED, MAX_RATIO * packed)


def open_unpacked(path: Path, member: str | None, name: str, tar: str | None = None) -> BinaryIO:
    """The unpacked bytes, as a stream. Damage raises InputError, here or while reading.

    For a member of a tar archive, `tar` is what `plain_tar` gave.
    """
    with ExitStack() as opened, explained(name):
        if member is None:
            stream: Any = opened.enter_context(path.open("rb"))
            packed = os.fstat(stream.fileno()).st_size
        elif tar:
            entry = tar_entries(path, tar)[member]
            archive = tarfile.TarFile(fileobj=opened.enter_context(_open_tar(path, tar)))
            stream, packed = archive.extractfile(entry), min(entry.size, path.stat().st_size)
        else:
            stream = opened.enter_context(archive_at(path).open(member))
            packed = archive_at(path).getinfo(member).compress_size
        layers = 0
        while unpack := _unpacker(stream.peek(10)):
            layers += 1
            if layers > MAX_LAYERS:
                raise InputError(f"{name} is compressed over {MAX_LAYERS} times. Unpack it first.")
            stream = opened.enter_context(unpack(stream))
        if member is not None or layers:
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


def _version(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino, os.getpid()


def archive_at(path: Path) -> zipfile.ZipFile:
    """Kept open, since reading the index once for each member would take quadratic time."""
    return _open_archive(path, _version(path))


@lru_cache(maxsize=4)
def _open_archive(path: Path, version: tuple[int, ...]) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


class _TemporaryName(str):
    """The name of a file that is deleted with this object. Other processes are sent the bare name."""

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def plain_tar(path: Path) -> str:
    """The name of the tar or, if it is compressed, of a temporary copy that is not.

    A compressed tar can be read only from its start, which for every member would take quadratic time.
    """
    with open_unpacked(path, None, path.name) as stream:
        if not is_packed(stream):
            return str(path)
        try:
            with tempfile.NamedTemporaryFile(prefix="wordtide-", suffix=".tar", delete=False) as copy:
                name = _TemporaryName(copy.name)
                weakref.finalize(name, Path(copy.name).unlink, missing_ok=True)
                shutil.copyfileobj(stream, copy, 1 << 20)
        except OSError as error:
            raise InputError(
                f"{path.name} cannot be unpacked in {tempfile.gettempdir()}: {error.strerror}. "
                "Unpack it yourself and add the folder, or set TMPDIR to a folder with more room."
            ) from error
    return name


def _open_tar(path: Path, tar: str) -> BinaryIO:
    """A worker on another machine lacks the temporary copy."""
    return open_unpacked(Path(tar) if Path(tar).exists() else path, None, path.name)


def tar_entries(path: Path, tar: str) -> dict[str, tarfile.TarInfo]:
    """The files in a tar archive, by name."""
    return _tar_entries(path, str(tar), _version(path))


@lru_cache(maxsize=16)
def _tar_entries(path: Path, tar: str, version: tuple[int, ...]) -> dict[str, tarfile.TarInfo]:
    entries = {}
    with _open_tar(path, tar) as stream, tarfile.TarFile(fileobj=stream) as archive:
        for entry in archive:
            if entry.isreg():
                entries[posixpath.normpath(entry.name)] = entry
            elif entry.islnk() and (same := entries.get(posixpath.normpath(entry.linkname))):
                entries[posixpath.normpath(entry.name)] = same
        # tarfile takes a cut between two members, or a damaged header, for the end.
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it is cut short or damaged")
    return entries
