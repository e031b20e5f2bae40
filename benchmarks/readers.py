"""Measure the readers: PDF against bare pypdfium2, and the memory and speed of the others.

python benchmarks/readers.py pdf FILE.pdf...
python benchmarks/readers.py sparv --megabytes 2000 [--one-text] [--bz2] [--folder DIR]
python benchmarks/readers.py inputs PATH...
"""

import argparse
import bz2
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wordtide.read import formats
from wordtide.read.document import Document
from wordtide.read.records import documents_from
from wordtide.read.sources import Source, find_sources
from wordtide.read.tables import is_table, read_parts
from wordtide.settings import Intake

TOKEN = (
    '<token pos="NN" msd="NN.UTR.SIN.DEF.NOM" lemma="|{0}|{0} ut:3|" lex="|{0}..nn.1|" '
    'sense="|{0}..1:0.812|" prefix="|" suffix="|" compwf="|" complemgram="|" '
    'ref="{1}" dephead="2" deprel="SS">{0}en</token>\n'
)


def rows(source: Source) -> Iterator[Document]:
    """A metadata table is read, but gives no documents."""
    for part in read_parts(source):
        if "text" in part.columns:
            yield from documents_from(part, text="text")


def documents(paths: list[Path]) -> Iterator[Document]:
    for source in find_sources(paths):
        for document in rows(source) if is_table(source) else formats.read(source, Intake(ocr=False)):
            if document.problem:
                sys.exit(f"{source.name}: {document.problem}")
            yield document


def bare_pdfium(paths: list[Path]) -> list[str]:
    import pypdfium2

    texts = []
    for path in paths:
        with pypdfium2.PdfDocument(path) as book:
            texts.append("\f".join(page.get_textpage().get_text_range() for page in book))
    return texts


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure_pdf(paths: list[Path], rounds: int) -> None:
    bare, ours = partial(bare_pdfium, paths), lambda: list(documents(paths))
    times = [(cpu_seconds(bare), cpu_seconds(ours)) for _ in range(rounds)]
    theirs, own = map(min, zip(*times, strict=True))
    print(f"pypdfium2 {theirs:.4f} s, Wordtide {own:.4f} s, ratio {own / theirs:.2f} (best of {rounds})")


def sparv_xml(megabytes: int, one_text: bool) -> Iterator[bytes]:
    draw = random.Random(0)
    words = ["".join(draw.choices("abdefghiklmnorstuvåäö", k=draw.randint(2, 9))) for _ in range(50_000)]
    tokens = ("".join(map(TOKEN.format, draw.choices(words, k=15), range(15))) for _ in range(5_000))
    sentences = [f"<sentence>\n{line}</sentence>\n".encode() for line in tokens]
    opening = b'<text datefrom="18540302" dateto="18540302">\n'
    yield b'<corpus id="generated">\n' + opening
    size = 0
    while size < megabytes * 10**6:
        issue = b"".join(draw.choices(sentences, k=500))
        yield issue if one_text or not size else b"</text>\n" + opening + issue
        size += len(issue)
    yield b"</text>\n</corpus>\n"


def measure_sparv(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        path = Path(folder, "corpus.xml")
        with bz2.open(path, "wb") if options.bz2 else path.open("wb") as file:
            file.writelines(sparv_xml(options.megabytes, options.one_text))
        measure([path])


def measure(paths: list[Path]) -> None:
    start = time.process_time()
    sizes = [d.text.count(" ") + d.text.count("\n") + 1 for d in documents(paths)]
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
    print(
        f"{len(sizes):,} documents, {sum(sizes):,} tokens, {seconds:.1f} CPU s, "
        f"{sum(sizes) / seconds:,.0f} tokens/s, peak {peak:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    pdf = commands.add_parser("pdf")
    pdf.add_argument("files", nargs="+", type=Path)
    pdf.add_argument("--rounds", type=int, default=20)
    sparv = commands.add_parser("sparv")
    sparv.add_argument("--megabytes", type=int, default=200)
    sparv.add_argument("--one-text", action="store_true", help="put every sentence in one <text>")
    sparv.add_argument("--bz2", action="store_true")
    sparv.add_argument("--folder", type=Path, help="where to write the generated file")
    commands.add_parser("inputs").add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    if options.command == "pdf":
        measure_pdf(options.files, options.rounds)
    elif options.command == "inputs":
        measure(options.paths)
    else:
        measure_sparv(options)


if __name__ == "__main__":
    main()
