"""From what the user names (files, folders, globs, archives) to a list of things to read."""

import glob
import os
import posixpath
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO

from wordtide.errors import InputError
from wordtide.read.unpacking import PACKED, archive_at, explained, open_unpacked, plain_tar, tar_entries

EXTENSIONS = (
    r"(?i)(\.(te?xt|md|pdf|epub|docx?|odt|rtf|x?html?|xml|tei|alto|conllu?|vrt|vert|wlp|tcf|ana|warc|wet|fodt|csv|tsv|tab|jsonl?|ndjson"
    rf"|parquet|xls[xmb]?|ods|{PACKED}|zip|utf-?8))+$"
)
_LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|Icon\r|.*(\.part|\.crdownload|~)",
    re.IGNORECASE,
)
_TAR = re.compile(rf"\.(tar(\.({PACKED}))?|t[gx]z|tbz2?|tzst)$", re.IGNORECASE)
_STUDY_MARK = "wordtide.json"


@dataclass(frozen=True, kw_only=True, slots=True)
class Source:
    """One file, or one member of an archive."""

    path: Path
    member: str | None = None
    name: str
    stem: str
    folders: tuple[str, ...] = ()
    label: str = ""
    size: int = 0
    problem: str | None = None
    """Why it cannot be opened, where listing it already showed that."""
    tar: str | None = field(default=None, compare=False)
    """For a member of a tar archive, where the archive lies uncompressed."""
    corpus: "Source | None" = None
    """The file of a TEI corpus that includes this one."""
    companion_bytes: int = 0
    """The size of the other files that are read with it, so that it is read again when one comes or changes."""
    tabular: bool | None = None
    """Whether it is a table, where its content says otherwise than its name."""

    def open(self) -> BinaryIO:
        """The unpacked bytes, as a stream. Damage raises InputError, here or while reading."""
        if self.problem:
            raise InputError(self.problem)
        return open_unpacked(self.path, self.member, self.name, self.tar)

    def beside(self, name: str, *, levels_up: int = 0) -> "Source | None":
        """A file in the same archive, or under this file's folder or the folder so many levels above it."""
        file = replace(self, name=posixpath.basename(name), stem=stem_of(posixpath.basename(name)))
        if self.member is None:
            folder = _real(self.path.parent.joinpath(*[".."] * levels_up))
            path = _real(folder / name)
            is_inside = path.is_relative_to(folder) and os.path.isfile(path)  # noqa: PTH113 (long names)
            return replace(file, path=path, size=path.stat().st_size) if is_inside else None
        member = posixpath.normpath(posixpath.join(posixpath.dirname(self.member), *[".."] * levels_up, name))
        try:
            if self.tar:
                return replace(file, member=member, size=tar_entries(self.path, self.tar)[member].size)
            return replace(file, member=member, size=archive_at(self.path).getinfo(member).file_size)
        except KeyError:
            return None


def stem_of(name: str) -> str:
    """A file name without the extensions that Wordtide knows."""
    return re.sub(EXTENSIONS, "", name) or name


def find_sources(inputs: Iterable[str | Path]) -> list[Source]:
    """Every file under the inputs, once each, in a fixed order."""
    paths = [Path(os.path.expanduser(given)) for given in inputs]  # noqa: PTH111 (Path raises on "~$a.txt")
    found: dict[tuple[Path, str | None], Source] = {}
    real_folder = cache(_real)
    for given, label in zip(paths, _labels(paths), strict=True):
        for path, folders in _files(given):
            is_link = os.path.islink(path)  # noqa: PTH114 (Path raises where permission is lacking)
            real = _real(path) if is_link else real_folder(path.parent) / path.name
            for source in _sources(path, real, folders, label):
                found.setdefault((source.path, source.member), source)
    return list(found.values())


def _real(path: Path) -> Path:
    """Unlike Path.resolve, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def _files(given: Path) -> Iterator[tuple[Path, tuple[str, ...]]]:
    if os.path.lexists(given):
        matches, fixed = [given], len(given.parts) - 1
    else:
        fixed = next((i for i, part in enumerate(given.parts) if re.search(r"[*?\[]", part)), 0)
        matches = [Path(match) for match in sorted(glob.glob(str(given), recursive=True))]  # noqa: PTH207
        matches = [m for m in matches if not _is_skipped(m, fixed)]
        if not matches:
            raise InputError(
                f"Nothing was found at {given}. Check the spelling, and put quotes around a name with spaces."
            )
    for path in matches:
        typed = path.parts[max(fixed - 1, 1) : -1] if path.is_absolute() else path.parts[:-1]
        folders = tuple(part for part in typed if part != "..")
        if not path.is_dir():
            yield path, folders or (path.absolute().parent.resolve().name,)
        elif path == given:
            yield from _walk(path, (path.resolve().name if path.name in ("", "..") else path.name,), set())
        else:
            yield from _walk(path, (*folders, path.name), set())


def _is_skipped(match: Path, fixed: int) -> bool:
    """Whether a glob strayed into litter or a study, past the parts that were typed in full."""
    in_study = any((folder / _STUDY_MARK).exists() for folder in match.parents[: len(match.parts) - fixed])
    return in_study or any(map(_LITTER.fullmatch, match.parts[fixed:]))


def _walk(folder: Path, names: tuple[str, ...], seen: set[Path]) -> Iterator[tuple[Path, tuple[str, ...]]]:
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    except OSError:
        yield folder, names[:-1]  # Opening it will give the reason.
        return
    if any(entry.name == _STUDY_MARK for entry in entries):
        return
    for entry in entries:
        if _LITTER.fullmatch(entry.name):
            continue
        if os.path.isdir(entry):  # noqa: PTH112 (Path raises where permission is lacking)
            yield from _walk(entry, (*names, entry.name), seen)
        else:
            yield entry, names


def _sources(path: Path, real: Path, folders: tuple[str, ...], label: str) -> list[Source]:
    def source(parts: Sequence[str], size: int, member: str | None, problem: str | None) -> Source:
        name = _printable(parts[-1])
        if member and (_TAR.search(name) or name.lower().endswith(".zip")):
            problem = (
                f"{name} is an archive, and only archives that are not nested are opened. Unpack it first."
            )
        return Source(
            path=real,
            member=member,
            name=name,
            stem=stem_of(name),
            folders=_folder_names((*folders, *parts[:-1])),
            label=label,
            size=size,
            problem=problem,
            tar=tar if member else None,
        )

    tar = None
    try:
        with explained(path.name):
            size = real.stat().st_size
            if not (real.is_file() or real.is_dir()):
                raise InputError(f"{path.name} is a pipe or a device. Save its text to a file and add that.")
            if _TAR.search(path.name):
                tar = plain_tar(real)
                listed = [(name, name, entry.size) for name, entry in tar_entries(real, tar).items()]
            elif path.suffix.lower() == ".zip" and not _is_package(archive_at(real)):
                listed = [(i.filename, _zip_name(i), i.file_size) for i in archive_at(real).infolist()]
            else:
                return [source([path.name], size, None, None)]
    except InputError as error:
        return [source([path.name], 0, None, _printable(str(error)))]
    archive = _TAR.sub("", path.name) if tar else path.stem
    return [source([archive, *parts], size, member, None) for parts, member, size in sorted(_members(listed))]


def _is_package(archive: zipfile.ZipFile) -> bool:
    """EPUB and Office files are zips too."""
    marks = {"META-INF/container.xml", "META-INF/manifest.xml", "[Content_Types].xml"}
    return bool(marks & set(archive.namelist()))


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & 0x800:
        return name
    # Some packers write UTF-8 names without saying so.
    as_utf8 = name.encode("cp437", "replace").decode(errors="replace")
    return name if "\ufffd" in as_utf8 else as_utf8


def _members(listed: list[tuple[str, str, int]]) -> Iterator[tuple[list[str], str, int]]:
    """From each entry's key, readable name and size, the files that are neither litter nor in a study."""
    studies = tuple(name.removesuffix(_STUDY_MARK) for _, name, _ in listed if Path(name).name == _STUDY_MARK)
    for member, name, size in listed:
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        skipped = name.endswith("/") or name.startswith(studies)
        if parts and not skipped and not any(map(_LITTER.fullmatch, parts)):
            yield parts, member, size


def _labels(paths: Sequence[Path]) -> list[str]:
    """The shortest names that tell the inputs apart. Files that a shell listed go by their folder."""
    listed = Counter(path.parent for path in paths if os.path.isfile(path))  # noqa: PTH113
    inputs = [path.parent if listed[path.parent] > 2 and not path.is_dir() else path for path in paths]
    parts = {path: Path(os.path.abspath(path)).parts[1:] for path in inputs}  # noqa: PTH100 (keeps links)
    endings = Counter(whole[start:] for whole in set(parts.values()) for start in range(len(whole)))

    def label(path: Path) -> str:
        if path.parts and not path.is_absolute() and ".." not in path.parts:
            return path.as_posix()
        whole = parts[path]
        shortest = 2 if "*" in path.name else 1
        unique = (whole[-n:] for n in range(shortest, len(whole)) if endings[whole[-n:]] == 1)
        return "/".join(next(unique, whole))

    return [_printable(label(path)) for path in inputs]


@lru_cache
def _folder_names(folders: tuple[str, ...]) -> tuple[str, ...]:
    """Cached so that the files of one folder share the tuple."""
    return tuple(map(_printable, filter(None, folders)))


def _printable(name: str) -> str:
    """Composed, as macOS does not store it, and with bytes that are not UTF-8 spelt out."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
