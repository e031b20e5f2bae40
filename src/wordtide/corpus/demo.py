"""The demo's texts: the State of the Union addresses, which `hatch_build.py` packs beside the package."""

import lzma
from importlib.resources import files

import polars as pl

from wordtide.errors import MissingExtra

PERIODS = ["1790-1899", "1946-"]


def addresses() -> pl.DataFrame:
    try:
        packed = (files("wordtide_demo") / "addresses.json.xz").read_bytes()
    except (ImportError, OSError):
        raise MissingExtra(
            "The demo's texts are missing: they are packed when Wordtide is installed. "
            "In the Wordtide folder, run: pip install ."
        ) from None
    return pl.read_json(lzma.decompress(packed))
