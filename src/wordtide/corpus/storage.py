"""The space that a study takes, and freeing what can be made again."""

from pathlib import Path

import polars as pl

from wordtide.corpus.opening import editing
from wordtide.files import UNFINISHED, remove

_PARTS = {
    "texts": ("segments", "catalogues", "tables"),
    "imported vectors": ("outside",),
    "models": ("models",),
    "results": ("cache",),
}


def sizes(folder: Path) -> pl.DataFrame:
    rows = []
    for part, names in _PARTS.items():
        files = [path for name in names for path in (folder / name).rglob("*") if path.is_file()]
        rows.append((part, len(files), sum(path.stat().st_size for path in files) / 1e6))
    return pl.DataFrame(rows, schema=["part", "files", "megabytes"], orient="row")


def drop_models(folder: Path) -> None:
    with editing(folder):
        # Renamed first, so that an interruption cannot leave half a model to be found.
        for name in (*_PARTS["results"], *_PARTS["models"]):
            remove(doomed := folder / f"{UNFINISHED}{name}")
            if (folder / name).exists():
                remove((folder / name).rename(doomed))
