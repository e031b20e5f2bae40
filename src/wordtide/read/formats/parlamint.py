"""ParlaMint's text files, a speech to a line, and the tables beside them that describe the speeches."""

import re
from collections.abc import Iterator, Mapping

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats.header import numbered
from wordtide.read.formats.tokens import lines_of
from wordtide.read.sources import Source
from wordtide.settings import Intake

REMARK = re.compile(r" ?\[\[.{0,2000}?\]\]")
RENAMED = {"speaker_name": "author", "speaker_party": "party", "from": "datefrom", "to": "dateto"}


def read(source: Source, intake: Intake) -> Iterator[Document]:
    return numbered(_speeches(source, intake.encoding))


def _speeches(source: Source, encoding: str | None) -> Iterator[Document]:
    table = speech_table(source)
    sitting = re.search(r"\d{4}-\d\d-\d\d", source.name)
    for number, line in enumerate(lines_of(source, encoding), 1):
        name, tab, speech = line.partition("\t")
        if not tab and " " in name.strip():
            raise InputError(
                f"Line {number} lacks the id and tab of a ParlaMint speech. Download the file again."
            )
        text, remarks = REMARK.subn("", speech)
        columns = dict(table.get(name, {}))
        repairs = [f"notes left out: {remarks}"] if remarks else []
        if not columns:
            repairs.append(f"no speaker, since {source.stem}-meta.tsv is not beside it or lacks this speech")
        date = columns.pop("date", None) or columns.pop("datefrom", None) or (sitting and sitting[0])
        if text.strip():
            yield Document(text=text.strip(), id=name, date=date, metadata=columns, repairs=tuple(repairs))


def table_files(source: Source) -> list[Source]:
    """Best first: in English, in the parliament's own language, and those that describe sentences."""
    if not source.name.startswith("ParlaMint"):
        return []
    names = (f"{source.stem}{end}.tsv" for end in ("-meta-en", "-meta", "-ana-meta-en", "-ana-meta"))
    return list(filter(None, map(source.beside, names)))


def list_files(source: Source) -> list[Source]:
    """The files that may list a TEI sitting's speakers and parties, in its folder or the one above."""
    country = re.match(r"ParlaMint-[A-Z]+(-[A-Z]+)?", source.name)
    if not country:
        return []
    names = [country[0] + end for end in ("-listPerson.xml", "-listOrg.xml", ".xml", ".ana.xml")]
    return [file for name in names for up in (0, 1) if (file := source.beside(name, levels_up=up))]


def speech_table(source: Source) -> dict[str, dict[str, str]]:
    """The columns of each speech, by its id."""
    file = next(iter(table_files(source)), None)
    if file is None:
        return {}
    from wordtide.read.tables import read_table

    rows = map(speech_columns, read_table(file, None, lambda _: None).iter_rows(named=True))
    return {row.pop("id", ""): row for row in rows}


def speech_columns(stated: Mapping[str, str | None]) -> dict[str, str]:
    """Under the names that the TEI reader gives them. ParlaMint writes - for no value."""
    return {
        RENAMED.get(key.lower(), key.lower()): value
        for key, value in stated.items()
        if value and value != "-"
    }
