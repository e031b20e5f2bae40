"""Checksums for a folder that is written once, so that damage to it is noticed."""

import json
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

SEAL = "checksums.json"


def seal(folder: Path) -> None:
    checksums = _checksums(folder, sorted(path.name for path in folder.iterdir() if path.name != SEAL))
    (folder / SEAL).write_text(json.dumps(checksums), encoding="utf-8")
    _stamp(folder, _last_touched(folder, checksums))


def is_broken(folder: Path) -> bool:
    """Whether a sealed file has changed. Files are read only if they were touched since the last look."""
    if not (folder / SEAL).exists():
        return False
    try:
        sealed = json.loads((folder / SEAL).read_bytes())
        touched = _last_touched(folder, sealed)
        if (folder / SEAL).stat().st_mtime_ns == touched:
            return False
        if _checksums(folder, sealed) != sealed:
            return True
    except (FileNotFoundError, ValueError, TypeError):
        return True
    _stamp(folder, touched)
    return False


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, int]:
    return {name: zlib.crc32((folder / name).read_bytes()) for name in names}


def _last_touched(folder: Path, names: Iterable[str]) -> int:
    times = [(folder / name).stat() for name in names]
    return max(max(each.st_mtime_ns, each.st_ctime_ns) for each in times)


def _stamp(folder: Path, touched: int) -> None:
    with suppress(OSError):  # A read-only study is checked each time.
        os.utime(folder / SEAL, ns=(touched, touched))
