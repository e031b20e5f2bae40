"""Where a result is to be written. It is checked before the work, so that no work is lost to a slip."""

import os
from collections.abc import Collection
from pathlib import Path

from wordtide.errors import SettingError


def file_to_write(name: str | os.PathLike[str], endings: Collection[str]) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        raise SettingError(f'"{name}" is a folder. Name a file to write.')
    if path.suffix.lower() not in endings:
        raise SettingError(
            f'"{path.name}" does not end in a format that can be written here. '
            f"End it in one of: {', '.join(endings)}."
        )
    if not path.parent.exists():
        raise SettingError(f'There is no folder "{path.parent}" to write in. Make it, or correct the path.')
    folder_to_write(path.parent)
    return path


def folder_to_write(name: str | os.PathLike[str]) -> Path:
    """A folder that is there, or can be made."""
    path = Path(name).expanduser()
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise SettingError(f'"{nearest}" is a file, where a folder is needed. Choose another name.')
    if not os.access(nearest, os.W_OK):
        raise SettingError(f'You may not write in "{nearest}". Choose another folder.')
    return path
