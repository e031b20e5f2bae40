"""Feed damaged inputs to Wordtide's parsers, and list any that crash, hang or use too much memory.

    python benchmarks/fuzz.py --seconds 30 --out FOLDER [--only dates tables] [--samples FOLDER...]

Each parser runs for that long in a process of its own. A parser may read an input or refuse it with a
message; anything else is a fault, and the input is kept in --out. Files under --samples, such as PDF and
EPUB, join the built-in samples. The same --seed gives the same inputs in the same order. Needs Unix.
"""

import argparse
import datetime
import faulthandler
import io
import json
import multiprocessing
import random
import re
import resource
import struct
import sys
import time
import traceback
import zipfile
from pathlib import Path

import polars as pl

from wordtide.corpus.selection import select
from wordtide.embed.files import read_vectors
from wordtide.errors import WordtideError
from wordtide.read import formats
from wordtide.read.dates import date_in_name, parse_date
from wordtide.read.records import documents_from
from wordtide.read.sources import find_sources
from wordtide.read.spans import END, FIRST, LAST, START, iso_text, stated_dates
from wordtide.read.tables import is_table, read_table
from wordtide.settings import Intake

SECONDS_FOR_ONE = 20
MEMORY = 3 << 30
LARGEST_SAMPLE = 100_000
SPLINTERS = [
    *(piece.encode() for piece in "- / . , ; \" ' = ( ) [ ] < > & \\ | .. 0 -1 1e999 nan ² ٣ ß İ 年".split()),  # noqa: SIM905
    *(b" ", b"\t", b"\n", b"\r", b"\0", b"\xff", b"9" * 30, b"9" * 5000),
    *(struct.pack("<i", number) for number in (-1, 2**31 - 1, -(2**31), 1 << 24)),
]
DATES = (
    "1850-03-02|12-15 March 1850|03/05/1912|44 BC|-0044-03-15|2nd century BC|1880s|18 brumaire an VIII|1287 AH"
    "|1357/11/22 SH|5650 AM|昭和20年8月15日|1785 [i.e. 1795]|1850 (reprinted 1972)|1305/1887|2022Q4|2022-W05"
    "|M.DC.LXXX.|1262390400|43831|16769|12 February 1731/2|Tue, 12 Mar 1912 10:00:00 -0500|18540302 to 18540309"
)
SELECTIONS = (
    "1980-1999|1946-|1990s|-44-14|party=Whig,1850|genre!=novel|2022-10..2023-01|2022Q4|2022-10-05..2022-11-30"
)
ROWS = [
    {"id": "a", "date": "1850-03-02", "text": 'Så, "one"\ntwo'},
    {"id": "b", "date": "1900", "text": "Three."},
]
TEXTS = {
    "tei.xml": '<TEI><teiHeader><fileDesc><sourceDesc><date when="1850"/></sourceDesc></fileDesc></teiHeader><text>'
    '<body><p>A <choice><sic>b</sic><corr>c</corr></choice><lb break="no"/>d <w lemma="e">e</w></p>'
    "</body></text></TEI>",
    "alto.xml": '<alto><Layout><Page><TextBlock><TextLine><String CONTENT="a"/></TextLine>'
    "</TextBlock></Page></Layout></alto>",
    "sparv.xml": '<corpus><text date="1850"><sentence><token lemma="|a|">a</token></sentence></text></corpus>',
    "page.html": '<html><head><meta name="date" content="1850"></head><body><p>A<br>b &amp; c</p></body></html>',
    "words.vrt": '<text date="1850">\n<s>\nThe\tDT\tthe\nships\tNNS\tship\n</s>\n</text>\n',
    "words.conllu": "# newdoc id = a\n# date = 1850\n1\tShips\tship\tNOUN\t_\t_\t0\troot\t_\t_\n\n",
    "note.rtf": r"{\rtf1\ansi Caf\'e9 \u954? \par next}",
    "book.txt": "Title: A\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\nWords.\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK A ***",
}


def try_dates(path):
    text = path.read_text("utf-8", "replace")
    for years in filter(None, (parse_date(text), date_in_name(text))):
        assert 0 != years.first <= years.last != 0
    dates = stated_dates(pl.Series([text]), "", []).to_frame("date")
    for iso in filter(None, dates.select(start=iso_text(FIRST, START), end=iso_text(LAST, END)).row(0)):
        year, *rest = map(int, re.findall(r"^-\d+|\d+", iso))
        datetime.date(max(year, 1), *[*rest, 1, 1][:2])


def try_selections(path):
    documents = pl.DataFrame(
        {"id": "a", "year": 1850, "year_from": 1850, "year_to": 1850, "party": "Whig", "genre": "x"}
    )
    select(
        documents.with_columns(date_from=pl.lit("1850-03"), date_to=pl.lit("1850-03")),
        path.read_text("utf-8", "replace"),
    )


def try_tables(path):
    for source in filter(is_table, find_sources([path])):
        list(documents_from(read_table(source, tell=lambda note: None)))


def try_formats(path):
    for source in formats.group(find_sources([path])):
        for document in formats.read(source, Intake(ocr=False)):
            document.text.encode()
            assert "MemoryError" not in (document.problem or "")


def try_vectors(path):
    vectors = read_vectors(path)
    assert len(vectors.words) == len(vectors.matrix)


PARSERS = {
    "dates": try_dates,
    "selections": try_selections,
    "tables": try_tables,
    "formats": try_formats,
    "vectors": try_vectors,
}


def samples_for(parser, folders):
    """Sound inputs, as pairs of a file name and its bytes."""
    if parser in ("dates", "selections"):
        return [
            ("typed.txt", text.encode()) for text in (DATES if parser == "dates" else SELECTIONS).split("|")
        ]
    if parser == "vectors":
        row = struct.pack("<2f", 0.5, -1)
        fasttext = struct.pack("<14id3i2q", 793712314, 12, 2, *[1] * 7, 3, 2, 3, 100, 1e-4, 1, 1, 0, 9, -1)
        fasttext += b"ship\0" + struct.pack("<qb?2q", 9, 0, False, 4, 2) + row * 4
        text = b"a 0.5 -1\nb 1e-3 2\n"
        return [("v", data) for data in (text, b"2 2\n" + text, b"2 2\na " + row + b"\nb " + row, fasttext)]
    found = [
        (source.name, source.path.read_bytes())
        for source in find_sources(folders)
        if not source.member and source.size < LARGEST_SAMPLE and is_table(source) == (parser == "tables")
    ]
    if parser == "formats":
        return found + [(name, text.encode()) for name, text in TEXTS.items()]
    frame, parquet, workbook = pl.DataFrame(ROWS), io.BytesIO(), io.BytesIO()
    frame.write_parquet(parquet)
    frame.write_excel(workbook)
    texts = {"t.csv": frame.write_csv(), "t.tsv": frame.write_csv(separator="\t")}
    texts |= {"t.jsonl": frame.write_ndjson(), "t.json": json.dumps({"documents": ROWS})}
    found += [(name, text.encode()) for name, text in texts.items()]
    return [*found, ("t.parquet", parquet.getvalue()), ("t.xlsx", workbook.getvalue())]


def damaged(data, other, chance):
    """With a few pieces cut, repeated, overwritten or put in. In a zip, that happens to one member."""
    if data.startswith(b"PK\3\4") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
            chosen = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(
                    name, damaged(old.read(name), other, chance) if name == chosen else old.read(name)
                )
        return out.getvalue()
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 1, 2, 4, 30))
        splinter, place = chance.choice(SPLINTERS), chance.randint(0, len(other))
        piece, end = chance.choice(
            [
                (b"", end),
                (splinter, start),
                (splinter, start + len(splinter)),
                (bytes([chance.randrange(256)]), start + 1),
                (str(chance.randrange(40)).encode(), start + 1),
                (data[start:end] * chance.choice((2, 2000)), end),
                (other[place : place + 20], end),
            ]
        )
        data = data[:start] + piece + data[end:]
    return data


def work(parser, options, tried, deadline):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    samples, seen = samples_for(parser, options.samples), set()
    folder = options.out / "current"
    while time.time() < deadline:
        tried.value += 1
        chance = random.Random(f"{options.seed} {tried.value}")
        name, data = chance.choice(samples)
        for old in folder.iterdir():
            old.unlink()
        (path := folder / name).write_bytes(damaged(data, chance.choice(samples)[1], chance))
        path = path.rename(folder / f"{parser}-{tried.value}-{name}")
        faulthandler.dump_traceback_later(SECONDS_FOR_ONE, exit=True)
        try:
            PARSERS[parser](path)
        except WordtideError:
            pass
        except BaseException as error:  # A panic in Rust is no Exception.
            where = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := (type(error), where.filename, where.lineno)) not in seen:
                seen.add(fault)
                keep(path, options.out, f"{error!r:.200} at {Path(where.filename).name}:{where.lineno}")
        faulthandler.cancel_dump_traceback_later()


def keep(path, out, fault):
    print(f"  {path.rename(out / 'faults' / path.name)}: {fault}", flush=True)


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--seconds", type=float, default=30, help="for each parser")
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--only", nargs="+", choices=PARSERS, default=list(PARSERS))
    arguments.add_argument("--samples", nargs="*", type=Path, default=[])
    arguments.add_argument("--out", type=Path, required=True)
    options = arguments.parse_args()
    for name in ("current", "faults"):
        (options.out / name).mkdir(parents=True, exist_ok=True)
    context = multiprocessing.get_context("spawn")
    for parser in options.only:
        tried, deadline = context.Value("q", 0), time.time() + options.seconds
        while time.time() < deadline:
            before = tried.value
            worker = context.Process(target=work, args=(parser, options, tried, deadline))
            worker.start()
            worker.join()
            if worker.exitcode and tried.value == before:
                sys.exit(f"The process for {parser} did not start.")
            if worker.exitcode:
                keep(
                    next((options.out / "current").iterdir()),
                    options.out,
                    f"hung or died ({worker.exitcode})",
                )
        print(f"{parser}: {tried.value:,} inputs", flush=True)
    sys.exit(any((options.out / "faults").iterdir()))


if __name__ == "__main__":
    main()
