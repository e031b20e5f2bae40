"""Look over the files before any is read: some belong to others, and some are not what their names say."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordtide.errors import InputError
from wordtide.read.columns import is_known_column
from wordtide.read.decoding import as_ascii
from wordtide.read.formats.limits import head_of
from wordtide.read.formats.parlamint import list_files, table_files
from wordtide.read.formats.sniff import root_of
from wordtide.read.formats.tagged import layout_of
from wordtide.read.sources import Source

ROOT_BYTES = 4096
LONGEST_HEADING = 40
JSON_RECORDS = re.compile(rb'(\[\s*)?\{\s*"[^"\n]*"\s*:')
Place = tuple[Path, str | None]


def group(sources: list[Source]) -> list[Source]:
    """Leave out the files that are read through others, such as the pages of a METS file."""
    taken: set[Place] = set()
    found: defaultdict[Place, dict[str, Any]] = defaultdict(dict)
    given = set(map(_place, sources))
    for source in sources:
        own = _place(source)
        if own in taken:
            continue
        with suppress(InputError, OSError, ValueError):  # Reading it will give the reason.
            head = as_ascii(head_of(source, ROOT_BYTES))
            root = root_of(head)
            tables = table_files(source)
            taken.update(map(_place, tables))
            if root == "mets":
                from wordtide.read.formats.mets import claimed

                pages = claimed(source)
                places = set(map(_place, pages))
                # Of two METS files for the same pages, the first is read.
                taken |= {own} if places and places <= taken else places - {own}
                found[own]["companion_bytes"] = _bytes(pages)
            elif root == "teicorpus":
                from wordtide.read.formats.companions import included

                lists, texts = included(source)
                for text in texts:
                    found[_place(text)] |= {"corpus": source, "companion_bytes": _bytes([source, *lists])}
                if not given.isdisjoint(map(_place, texts)):
                    taken |= {own, *map(_place, lists)}
            elif root == "tei" and (lists := list_files(source)):
                found[own].setdefault("companion_bytes", _bytes(lists))
            elif tables:
                found[own]["companion_bytes"] = _bytes(tables)
            elif root is None and (is_table := _is_table(head)) is not None:
                found[own]["tabular"] = is_table
    kept = (source for source in sources if _place(source) not in taken)
    return [replace(s, **found[_place(s)]) if _place(s) in found else s for s in kept]


def _bytes(files: list[Source]) -> int:
    return sum(file.size for file in files)


def _place(source: Source) -> Place:
    return source.path, source.member


def _is_table(head: bytes) -> bool | None:
    """True for JSON records, as in a Reddit dump, and for a spreadsheet saved as text. False for a tagger's lines."""
    if JSON_RECORDS.match(head):
        return True
    first, _, rest = head.partition(b"\n")
    for separator in "\t;,|":
        headings = first[:1000].decode(errors="replace").strip().split(separator)
        if len(headings) < 2 or max(map(len, headings)) > LONGEST_HEADING:
            continue
        known = sum(is_known_column(heading) for heading in headings)
        if known >= 2 and rest.count(separator.encode()) >= len(headings) - 1:
            return True
    return False if layout_of(head) else None
