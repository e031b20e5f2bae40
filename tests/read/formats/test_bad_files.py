import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (b"<!DOCTYPE html><title>404</title><p>Not found", "a.pdf", "web page"),
        (b'{"error": "forbidden"}', "a.epub", "failed download"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.docx", "old Word file"),
        (b"{\\rtf1 {\\b text}", "a.doc", "cut short"),
        (b"salt_NOUN\t1850\t12\t3\nsalt_NOUN\t1851\t9\t2\n", "a", "Google Books Ngrams"),
        (b"rock salt\t1850,12,3\t1851,9,2\nrock sand\t1850,1,1\n", "a.txt", "Google Books Ngrams"),
        (b"2 3\nsalt 0.1 -0.2 0.3\nsand 0.1 0.2 0.3\n", "a.txt", "import-vectors"),
        (b"SQLite format 3\0 salt and sand", "a.db", "database"),
        (b"salt".ljust(257, b"\0") + b"ustar\0", "a", "tar archive"),
        (b"From ann Mon Jan  1 00:00:00 2001\nSubject: salt\n", "a.mbox", "e-mail"),
        (b'<mediawiki xmlns="urn:m"><page>salt</page></mediawiki>', "a.xml", "MediaWiki"),
        (b'<listPerson xmlns="urn:t"><person>Ann</person></listPerson>', "a.xml", "whole folder"),
        (b"salt\t12\nsand\t9\nroad\t7\n", "a.txt", "table or a list"),
        (b"bark\tbark\tVB\nbarked\tbark\tVBD\ndogs\tdog\tNNS\n", "a.txt", "table or a list"),
        (b"1850;the salt was very dear\n" * 4, "a.txt", "table or a list"),
        (b"0.5,1.5,2\n" * 9, "a.dat", "table or a list"),
        (b"\x89PNG\r\n\x1a\n", "a.txt", "image"),
        (random.Random(0).randbytes(5000), "a.txt", "not text"),
        (b"<html><body><img src='a.png'></body></html>", "a.html", "no text"),
        (b'<?xml version="1.0"?><alto><Layout>', "a.xml", "cut short"),
        (b'<?xml version="1.0"?><doc>caf\xe9 noir</doc>', "a.xml", "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_set_aside_with_its_cause(read, content, name, cause):
    [found] = read(content, name)
    assert cause in found.problem
    assert (found.id, found.text) == (None, "")


@pytest.mark.parametrize(
    "text",
    [
        "1\tIn the morning the carts left\n2\tAnd the salt was sold there\n3\tAnd it was very dear\n",
        "ANN:\tYes.\nBEN:\tNo, not the salt.\nANN:\tWhy not?\n",
        "\tSalt.\n\tSand.\n\tA road.\n",
        "Salt, my love\nSand, my dear\nRoad, my friend\n",
        "From the year 1850\nNote: salt was dear.",
    ],
)
def test_prose_with_tabs_or_commas_is_prose(read, text):
    assert read(text, "a.txt")[0].text == text


STARTS = [b"WARC/1.0\r\n", b"{\\rtf1", b"<D-Spin>", b"@@1\t\t\na\ta\tat\n.\t.\ty\n", b"ParlaMint\t"]
STARTS += [b"", b"%PDF-1.4\n", b"PK\3\4", b"<TEI>", b"<mets>", b"<html>", b"<text><w>", b"<text>\na\tb\n</s>"]


@given(st.sampled_from(STARTS), st.binary(max_size=60))
def test_any_bytes_give_text_or_a_reason(read, start, rest):
    documents = read(start + rest)
    assert documents
    assert all(document.text or document.problem for document in documents)


def test_plain_text_loads_no_parser(tmp_path):
    (tmp_path / "a.txt").write_text("words")
    code = (
        "import sys; from wordtide.read import formats, sources; from wordtide.settings import Intake;"
        "[source] = formats.group(sources.find_sources(sys.argv[1:]));"
        "[text] = formats.read(source, Intake());"
        "print(text.text, {'lxml', 'pypdfium2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "words set()"
