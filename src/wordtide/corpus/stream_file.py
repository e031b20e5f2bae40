"""A stream on disk, from where it is mapped and not loaded."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.cache import FileFormat
from wordtide.corpus.paging import blocks
from wordtide.corpus.stream import Stream
from wordtide.files import atomic

_ARRAYS = ("counts", "capitalised", "ids", "capitals", "sentence_starts", "document_starts", "skipped")


def _read(folder: Path) -> Stream:
    # Copy on write, since Numba would compile every kernel again for read-only arrays.
    arrays: dict[str, Any] = {name: np.asarray(np.load(folder / f"{name}.npy", "c")) for name in _ARRAYS}
    return Stream(words=json.loads((folder / "words.json").read_bytes()), **arrays)


def _write(stream: Stream, folder: Path) -> None:
    """Only the last one is kept, since each is as large as its text."""
    for earlier in folder.parent.glob(f"*{folder.suffix}"):
        shutil.rmtree(earlier, ignore_errors=True)
    with atomic(folder) as temporary:
        temporary.mkdir()
        (temporary / "words.json").write_text(json.dumps(stream.words, ensure_ascii=False), encoding="utf-8")
        for name in _ARRAYS:
            array = getattr(stream, name)
            with (temporary / f"{name}.npy").open("wb") as file:
                np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
                file.writelines(array[block].data for block in blocks(array))


STREAM = FileFormat(".stream", _read, _write)
