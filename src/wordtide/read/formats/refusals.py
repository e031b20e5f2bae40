"""What Wordtide recognises and does not read, and what to do with each."""

import re
from collections import Counter
from typing import NoReturn

from wordtide.errors import InputError

SAMPLE_CHARACTERS = 1 << 14
FEWEST_ROWS, FEWEST_SPACED_ROWS = 3, 20

RESAVE = "Save it as DOCX, PDF or plain text, and add that."
TO_PDF = "Convert it to PDF, and add that."
TO_TABLE = "Export the texts as CSV or Parquet, with a text and a date column, and add that."
TRANSCRIBE = "Add its transcript."
VECTORS = "Bring word vectors in with wordtide import-vectors."
SIGNATURES = (
    (rb"\xd0\xcf\x11\xe0", "an old Word file (.doc), or an Office file with a password", RESAVE),
    (rb"\xffWPC", "a WordPerfect file", RESAVE),
    (rb"%!PS", "a PostScript file", TO_PDF),
    (rb"AT&TFORM", "a DjVu file", TO_PDF),
    (rb"(?s).{60}BOOKMOBI", "a Kindle book", "Convert it to EPUB, and add that."),
    (
        rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|\0\0\0\x0cjP|(?s:RIFF....WEBP|BM....\0\0\0\0)",
        "an image",
        "Put the page images into one PDF, which can be read by OCR.",
    ),
    (
        rb"(?s)ID3[\x02-\x04]|OggS\0|fLaC|RIFF....(WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3",
        "sound or video",
        TRANSCRIBE,
    ),
    (rb"Rar!\x1a|7z\xbc\xaf", "a RAR or 7z archive", "Unpack it, and add the folder."),
    (rb"\x04\x22\x4d\x18|\x1f\x9d|LZIP\x01", "packed with lz4, lzip or compress", "Unpack it, and add that."),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive under another name", "End its name in .tar, and add it again."),
    (rb"SQLite format 3\0|(?s:.{8}DUCK\S\0|\0\x01\0\0Standard )", "a database", TO_TABLE),
    (rb"ARROW1|FEA1|\x89HDF|Obj\x01", "an Arrow, HDF5 or Avro table", TO_TABLE),
    (rb"\x80[\x02-\x05][\x95c}\](]", "a Python pickle", TO_TABLE),
    (rb"\x93NUMPY|\xba\x16O/", "a NumPy array or a fastText model", VECTORS),
    (rb"\d+ \d+ *\r?\n\S+( -?\d+\.\d+\S*){3}", "a file of word vectors", VECTORS),
    (rb"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe", "a program", "Leave it out."),
    (
        rb"(\xef\xbb\xbf)?([^\t\n]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)++)\r?(\n|$|\t[\d,]*$)){2}"
        rb"|[^\t\n]+(\t\d{4},\d+,\d+){20}",
        "a table of Google Books Ngrams: counts, and no texts",
        "Add whole texts, or bring vectors that were trained on it with wordtide import-vectors.",
    ),
    (rb"From \S+ .* \d\d:\d\d.*\r?\n[\w-]+: |(Return-Path|Received|Delivered-To): \S", "e-mail", TO_TABLE),
    (
        rb"\d{5}[acdnp][a-z][ a-z]..22\d{5}",
        "a MARC catalogue",
        "Export it as CSV, and give that with --metadata.",
    ),
)
PART_OF_CORPUS = "It describes a corpus and holds no texts. Add the corpus's whole folder."
ROOTS = {
    "mediawiki": ("a MediaWiki dump", "Extract its pages as JSON Lines, with their dates, and add that."),
    "listperson": ("a TEI list of people", PART_OF_CORPUS),
    "listorg": ("a TEI list of organisations", PART_OF_CORPUS),
    "taxonomy": ("a TEI taxonomy", PART_OF_CORPUS),
    "workbook": ("an Excel sheet saved as XML", "Save it as .xlsx or CSV, and add that."),
    "svg": ("a drawing", "Leave it out."),
}
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
_NUMBER = re.compile(r'"?[-+]?\d[\d.,:/e-]*"?')


def _refuse(kind: str, advice: str) -> NoReturn:
    raise InputError(f"The file is {kind}, which Wordtide does not read. {advice}")


def refuse_by_signature(head: bytes) -> None:
    for signature, kind, advice in SIGNATURES:
        if re.match(signature, head):
            _refuse(kind, advice)


def refuse_by_root(root: str, head: bytes) -> None:
    if root in ROOTS and (b"xmlns" in head or b"<?xml" in head):
        _refuse(*ROOTS[root])


def refuse_unless_prose(text: str) -> None:
    """The last check on a file of no known format."""
    sample = text[:SAMPLE_CHARACTERS]
    # A PDF's broken fonts leave control characters too, but with spaces between the words.
    if len(_CONTROL.findall(sample)) > len(sample) / 50 and sample.count(" ") < len(sample) / 25:
        raise InputError("The file is not text but binary data of an unknown kind. Export it as text or CSV.")
    lines = [line.strip() for line in sample.split("\n", 100)[:100] if line.strip()]
    if len(lines) >= FEWEST_ROWS and any(_are_rows(lines, separator) for separator in "\t,;| "):
        raise InputError(
            "The file is a table or a list, with no heading that names a text column. Put headings such as "
            "text and year in its first line and name it .csv. If it is running text, add it with --as-is."
        )


def _are_rows(lines: list[str], separator: str) -> bool:
    """Whether the lines have the same columns. Numbered verses and speakers' turns are prose."""
    marks, count = Counter(line.count(separator) for line in lines).most_common(1)[0]
    if not marks or count < max(FEWEST_ROWS, 0.9 * len(lines) - 1):
        return False
    columns = list(
        zip(*(line.split(separator) for line in lines if line.count(separator) == marks), strict=True)
    )
    numbers = [column for column in columns if sum(map(_is_number, column)) >= 0.9 * count - 1]
    prose = [column for column in columns if sum(cell.strip().count(" ") for cell in column) > 2 * count]
    if separator == "\t" and not prose:
        return bool(numbers) or sum(" " in line for line in lines) < count / 2
    if separator == " ":
        return count >= FEWEST_SPACED_ROWS and marks <= 3 and columns[-1] in numbers
    years = [column for column in numbers if all(re.match(r"(1[4-9]|20)\d\d\b", cell) for cell in column[1:])]
    return bool(years or (numbers and (not prose or len(columns) - len(numbers) > 2)))


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None
