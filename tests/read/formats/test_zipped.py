import pytest

from wordtide.read.formats import package

OPF = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf"
 xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>Salt</dc:title><dc:date>2011-09-01</dc:date>
<dc:creator id="t">B. Turner</dc:creator><meta refines="#t" property="role">trl</meta>
<dc:creator opf:role="aut">Carter, A., 1801-1870</dc:creator></metadata>
<manifest><item id="a" href="a.html"/><item id="z" href="text/z%201.xhtml"/><item id="lost" href="lost.html"/>
<item id="nav" href="nav.html" properties="nav"/></manifest><spine>
<itemref idref="nav"/><itemref idref="z"/><itemref idref="lost"/><itemref idref="a"/>
</spine></package>"""
EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
    "book/index.opf": OPF,
    "book/nav.html": "<html><body>Contents</body></html>",
    "book/a.html": "<html><body><p>second&nbsp;part<p>ill-formed",
    "book/text/z 1.xhtml": "<html><head><script/></head><body><p>πρώτο</p></body></html>",
}
DOCX = {
    "word/document.xml": """<w:document xmlns:w="urn:w"><w:body>
    <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Sa</w:t></w:r>
      <w:del><w:r><w:delText>nd</w:delText></w:r></w:del><w:ins><w:r><w:t>lt</w:t><w:tab/></w:r></w:ins>
      <w:r><w:instrText>PAGE</w:instrText><w:t>ro</w:t><w:softHyphen/><w:t>ad</w:t></w:r></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>cell</w:t><w:br w:type="page"/><w:t>next</w:t></w:r></w:p></w:tc></w:tr>
    </w:tbl></w:body></w:document>""",
    "word/footnotes.xml": "<footnotes><p><t>note</t></p></footnotes>",
    "word/header1.xml": "<hdr><p><t>running head</t></p></hdr>",
    "docProps/core.xml": "<core><creator>User</creator><created>2020-05-06T10:00:00Z</created></core>",
}


def test_epub(read, zip_of):
    [book] = read(zip_of(EPUB))
    assert (book.text, book.date) == ("πρώτο\n\nsecond\xa0part\n\nill-formed", None)
    assert book.repairs == ("chapter book/lost.html is missing",)
    assert book.metadata == {
        "title": "Salt",
        "author": "Carter, A.",
        "author_birth": 1801,
        "author_death": 1870,
        "translator": "B. Turner",
        "released": "2011-09-01",
    }


@pytest.mark.parametrize(("written", "date"), [("1851", "1851"), ("0101-01-01", None)])
def test_a_date_from_before_e_books_is_the_texts(read, zip_of, written, date):
    assert read(zip_of({**EPUB, "book/index.opf": OPF.replace("2011-09-01", written)}))[0].date == date


@pytest.mark.parametrize(("locked", "refused"), [("book/font.otf", False), ("book/a.html", True)])
def test_only_encrypted_chapters_are_copy_protection(read, zip_of, locked, refused):
    encryption = f'<encryption><CipherReference URI="{locked}"/></encryption>'
    [book] = read(zip_of({**EPUB, "META-INF/encryption.xml": encryption}))
    assert ("DRM" in (book.problem or "")) == refused


def test_a_person_may_have_several_roles(read, zip_of):
    roles = "".join(f'<meta refines="#a" property="role">{code}</meta>' for code in ("ill", "aut", "wpr"))
    opf = OPF.replace('opf:role="aut"', 'id="a"').replace("</metadata>", f"{roles}</metadata>")
    assert read(zip_of({**EPUB, "book/index.opf": opf}))[0].metadata["author"] == "Carter, A."


def test_an_editors_book_is_not_dated_by_its_printing(read, zip_of):
    [book] = read(zip_of({**EPUB, "book/index.opf": OPF.replace("trl", "edt").replace("2011-09-01", "1914")}))
    assert (book.date, book.metadata["edition"]) == (None, "1914")


def test_a_note_mark_keeps_words_apart(read, zip_of):
    body = (
        "<document><p><t>salt</t><footnoteReference/><t>road</t><footnoteReference/><t>.</t></p></document>"
    )
    assert read(zip_of({"word/document.xml": body}))[0].text == "salt road."


def test_docx(read, zip_of):
    [found] = read(zip_of(DOCX))
    assert found.text == "Salt road\n\ncell\fnext\n\nnote"
    assert (found.date, found.metadata) == (None, {"file_author": "User", "released": "2020-05-06"})


@pytest.mark.parametrize("parts", [EPUB, DOCX])
def test_cut_and_oversized_files_are_refused(read, zip_of, monkeypatch, parts):
    assert "cut short" in read(zip_of(parts)[:-100])[0].problem
    monkeypatch.setattr(package, "MAX_MARKUP_BYTES", 300)
    assert "the limit" in read(zip_of(parts))[0].problem


def test_another_zip_is_named_as_such(read, zip_of):
    assert "not EPUB, DOCX or ODT" in read(zip_of({"a.xml": "<a/>"}), "book.odt")[0].problem
