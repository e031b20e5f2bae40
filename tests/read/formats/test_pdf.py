import gzip
import io
import random
import sys
from itertools import product

import pypdfium2 as pdfium
import pytest

from wordtide.read import formats
from wordtide.read.formats import ocr, pdf
from wordtide.read.sources import find_sources

LINES = ["The carts left the town before dawn,", "and the salt was sold by the river at noon."]


def pdf_of(*pages, trailer=""):
    """A PDF with these lines, or lines at these places, on each page. PDFium works out the table of offsets."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        content = "BT /F 12 Tf 16 TL 20 70 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET"
        if isinstance(lines, dict):
            content = "".join(f"BT /F 5 Tf {x} {y} Td ({line}) Tj ET " for (x, y), line in lines.items())
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def scanned(data, numbers):
    """The same PDF with these pages replaced by pictures of them."""
    book = pdfium.PdfDocument(data)
    for number in numbers:
        size, bitmap = book[number].get_size(), book[number].render(scale=3, grayscale=True)
        book.del_page(number)
        page, image = book.new_page(*size, index=number), pdfium.PdfImage.new(book)
        image.set_bitmap(bitmap)
        image.set_matrix(pdfium.PdfMatrix().scale(*size))
        page.insert_obj(image)
        page.gen_content()
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def need(model):
    pytest.importorskip("tesserocr")
    if not (ocr.tessdata() and (ocr.tessdata() / f"{model}.traineddata").exists()):
        pytest.skip(f"needs Tesseract's {model} data")


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_pages_and_hyphens(read, monkeypatch, save):
    beats = []
    monkeypatch.setattr(pdf, "heartbeat", lambda: beats.append(1))
    [book] = read(save(pdf_of(["a long jour-", "ney home"], [], ["the end"])), "book.txt")
    assert (book.text, book.date, book.repairs) == ("a long jour-\nney home\f\fthe end", None, ())
    assert len(beats) == 3


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("drop", [0, 3])
def test_columns_stored_row_by_row_are_read_column_by_column(read, count, drop):
    columns = [[f"the salt of town {c} and road {r}-" for r in range(4)] for c in range(count)]
    heading = {
        (60, 92): "A heading that runs right across the gutters of all the columns on this page of the book"
    }
    rows = {(10 + 95 * c, 80 - 7 * r - drop * c): columns[c][r] for r in range(4) for c in range(count)}
    [book] = read(pdf_of(heading | rows))
    assert book.text.split("\n") == [*heading.values(), *(line for column in columns for line in column)]


def test_speakers_names_stay_beside_their_lines(read):
    turns = [("ANN", "Have the carts left the town yet?"), ("BEN", "They went off before the dawn.")] * 2
    page = {(10 + 50 * c, 80 - 7 * r): turn[c] for r, turn in enumerate(turns) for c in (0, 1)}
    assert read(pdf_of(page))[0].text.split("\n") == [" ".join(turn) for turn in turns]


def test_a_gutenberg_book_printed_to_pdf_loses_its_licence(read):
    [book] = read(pdf_of(LINES, ["End of Project Gutenberg's Salt"], ["Licence"]))
    assert book.text.split() == " ".join(LINES).split()


def test_only_a_pdf_is_risky(tmp_path):
    (tmp_path / "a.txt").write_bytes(pdf_of(LINES))
    (tmp_path / "b.pdf").write_text("<html>Not found</html>")
    assert [formats.is_risky(source) for source in find_sources([tmp_path])] == [True, False]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf_of(LINES, LINES)[:-150], "cut short"),
        (pdf_of(LINES, trailer=LOCK), "password"),
        (b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
        (pdf_of([]), "no text"),
    ],
    ids=["cut", "encrypted", "damaged", "blank"],
)
def test_bad_pdfs(read, data, cause):
    assert cause in read(data)[0].problem


@pytest.mark.parametrize("language", ["en", None])
def test_a_scanned_page_is_read_in_its_place(read, language):
    need("eng")
    [book] = read(scanned(pdf_of(["first"], LINES), [1]), language=language)
    assert book.text.split() == ["first", *" ".join(LINES).split()]
    assert book.repairs == ("pages read by OCR: 2",)


def test_a_garbled_layer_is_read_again(read):
    need("eng")
    [book] = read(pdf_of(LINES), garbled=lambda text: "carts" in text, language="en")
    assert (book.text.split(), book.repairs) == (" ".join(LINES).split(), ("pages read by OCR: 1",))
    assert "garbled" in read(pdf_of(LINES), garbled=lambda text: True, ocr=False)[0].problem


def test_without_the_language_a_scan_names_the_command(read, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    [book] = read(scanned(pdf_of(LINES), [0]), language="el")
    assert "apt install tesseract-ocr tesseract-ocr-ell" in book.problem


def test_without_the_extra_a_partly_scanned_book_is_kept(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "tesserocr", None)
    [book] = read(scanned(pdf_of(LINES, LINES, ["text"], LINES), [0, 1, 3]), language="en")
    assert (book.problem, book.text) == (None, "\f\ftext\f")
    assert book.repairs[0].startswith("scanned pages not read: 1-2, 4.")
    assert 'pip install ".[ocr]"' in book.repairs[0]


@pytest.mark.parametrize("count", [1, 2])
def test_justified_columns_placed_word_by_word(read, count):
    chance = random.Random(0)
    page, columns = {}, [[] for _ in range(count)]
    for row, (number, column) in product(range(12), enumerate(columns)):
        x = 10 + 140 * number
        while x < 105 + 140 * number:
            column.append(word := "n" * chance.randint(2, 6) + "abcdefghijkl"[row] + "xy"[number])
            page[x, 90 - 7 * row] = word
            x += 2.8 * len(word) + chance.uniform(4, 7)
    assert read(pdf_of(page))[0].text.split() == [word for column in columns for word in column]
