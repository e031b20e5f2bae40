"""Word processors' files, Nexis exports and web archives."""

import gzip
import io

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

RTF = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset161 Times;}}{\header running head}
\f0 Caf\'e9 sa\-lt{\footnote a {\i note}}road {\deleted old }{\f1 \'e1\'eb\'f2} \u-10179?\u-8704?\par
{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{\ul link}}} a\\par b\cell next\cell\row\page end}"""
ODT = """<office:document-content xmlns:office="urn:opendocument:office" xmlns:text="urn:t"><office:body>
<text:tracked-changes><text:p>old</text:p></text:tracked-changes><text:h>Sa<text:span>lt</text:span></text:h>
<text:p>rock<text:s/>salt<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>a note</text:p>
</text:note-body></text:note>road<office:annotation><text:p>remark</text:p></office:annotation></text:p>
</office:body></office:document-content>"""


def test_rtf(read):
    assert read(RTF, "a.doc")[0].text == "Café salt road αλς 😀\n\nlink a\\par b next\n\n\fend\n\na note"


def test_odt(read, zip_of):
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ODT}
    assert read(zip_of(parts))[0].text == read(ODT)[0].text == "Salt\n\nrock salt road\n\na note"
    locked = {**parts, "META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    assert "password" in read(zip_of(locked))[0].problem


def old_article(number, title, date):
    head = [f"   {number} of 2 DOCUMENTS", "   The Post", f"   {date} Monday\n   Late Edition", title]
    fields = ["BYLINE: Ann Carter", "SECTION: NEWS; Pg. 6", "LENGTH: 9 words"]
    tail = ["LOAD-DATE: May 1, 2015", "LANGUAGE: ENGLISH", "   Copyright 2010 Post\n   All Rights Reserved"]
    return [*head, *fields, "Carts left.", "ANN: Why?", "Source: a carter", *tail]


def new_article(_, title, date):
    head = [title, "The Post", f"{date} Monday", "Copyright 2010 Post All Rights Reserved"]
    fields = ["Section:\xa0NEWS; Pg. 6", "Length:\xa09 words", "Byline:\xa0Ann Carter", "Body"]
    tail = ["Classification", "Language:\xa0ENGLISH", "Load-Date:\xa0May 1, 2015", "End of Document"]
    return [*head, *fields, "Carts left.", "ANN: Why?", "Source: a carter", *tail]


@pytest.mark.parametrize("article", [old_article, new_article])
@pytest.mark.parametrize("form", ["text", "docx", "rtf", "html"])
def test_a_nexis_export_gives_each_article(read, zip_of, article, form):
    told = [("Salt is dear", "January 11, 2010"), ("May 1968 remembered", "12. März 2012")]
    cover = [
        "Date and Time: Friday, March 20, 2018",
        "Job Number: 7",
        "Documents (2)",
        "1. Salt is dear",
        "Search Terms: salt",
    ]
    lines = cover + [line for n, (title, date) in enumerate(told, 1) for line in article(n, title, date)]
    content = {
        "text": "\r\n\r\n".join(lines),
        "docx": zip_of(
            {"word/document.xml": "<d>" + "".join(f"<p><t>{line}</t></p>" for line in lines) + "</d>"}
        ),
        "rtf": ("{\\rtf1 " + "\\par ".join(lines).replace("\n", "\\line ") + "}").encode("cp1252"),
        "html": "<html>" + "".join(f"<p>{line}</p>" for line in lines).replace("\n", "<br>"),
    }
    found = read(content[form])
    body = "\n\nCarts left.\n\nANN: Why?\n\nSource: a carter"
    assert [(d.text, d.date) for d in found] == [(title + body, date) for title, date in told]
    assert found[0].metadata == {
        "title": "Salt is dear",
        "author": "Ann Carter",
        "publication": "The Post",
        "section": "NEWS; Pg. 6",
        "released": "May 1, 2015",
    }


def archive(*replies):
    packed = io.BytesIO()
    writer = WARCWriter(packed, gzip=False)
    writer.write_record(writer.create_warcinfo_record("crawl", {"software": "test"}))
    for name, status, headers, body in replies:
        record = writer.create_warc_record(
            f"https://example.org/{name}",
            "response",
            io.BytesIO(body),
            len(body),
            warc_headers_dict={"WARC-Date": "2015-01-02T00:00:00Z"},
            http_headers=StatusAndHeaders(status, list(headers.items()), "HTTP/1.1"),
        )
        writer.write_record(record)
    return packed.getvalue()


HTML = {"Content-Type": "text/html"}
DATED = b'<meta property="article:published_time" content="2012-03-04T10:00"><script>x()</script><p>Salt'
CRAWL = archive(
    ("a", "200 OK", {**HTML, "Content-Encoding": "gzip"}, gzip.compress(DATED)),
    ("gone", "404 Not Found", HTML, b"<p>Not found"),
    ("a.js", "200 OK", {"Content-Type": "text/javascript"}, b"var salt"),
    ("robots.txt", "200 OK", {"Content-Type": "text/plain"}, b"Disallow: /"),
    ("a.pdf", "200 OK", {"Content-Type": "application/pdf"}, b"%PDF-1.4\n"),
    ("b", "200 OK", {**HTML, "Transfer-Encoding": "chunked"}, b"5\r\n<p>Ro\r\n2\r\nad\r\n0\r\n\r\n"),
)


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_a_web_archive_gives_its_pages(read, save):
    salt, unread, road = read(save(CRAWL))
    assert [(d.text, d.date) for d in (salt, road)] == [("Salt", "2012-03-04"), ("Road", "2015-01-02")]
    assert road.metadata == {"url": "https://example.org/b", "site": "example.org", "crawled": "2015-01-02"}
    assert "application/pdf" in unread.problem


@pytest.mark.parametrize("lost", [12, 60, 200])
def test_a_cut_web_archive_keeps_the_pages_before_the_cut(read, lost):
    salt, _, rest = read(CRAWL[:-lost])
    assert (salt.text, "cut short" in rest.problem) == ("Salt", True)


def test_a_wet_file_gives_its_extracted_text(read):
    text = "Café by the harbour.\nSalt <b> road."
    record = (
        "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/a\r\n"
        "WARC-Date: 2019-05-06T07:08:09Z\r\nContent-Type: text/plain\r\n"
        f"Content-Length: {len(text.encode())}\r\n\r\n{text}\r\n\r\n"
    )
    pages = read(gzip.compress(record.encode()) * 2)
    assert [(page.text, page.date, page.metadata["site"]) for page in pages] == [
        (text, "2019-05-06", "example.org")
    ] * 2


def test_an_arc_file_gives_its_pages(read):
    about = "1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n\n"
    reply = "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<script>x()</script><p>Salt road"
    (page,) = read(
        f"filedesc://a.arc 0.0.0.0 19970203040506 text/plain {len(about)}\n{about}\n"
        f"http://example.org/ 192.0.2.1 19970204050607 text/html {len(reply)}\n{reply}\n"
    )
    assert (page.text, page.date) == ("Salt road", "1997-02-04")
