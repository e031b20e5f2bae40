import gzip

import pytest


def alto(word):
    return f"""<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>2019</Description><Layout>
    <Page><ComposedBlock><TextBlock>
    <TextLine><String CONTENT="{word}"/><String CONTENT="Zuk" SUBS_TYPE="HypPart1" SUBS_CONTENT="Zucker"/>
      <HYP CONTENT="-"/></TextLine>
    <TextLine><String CONTENT="ker" SUBS_TYPE="HypPart2" SUBS_CONTENT="Zucker"/><SP/>
      <String CONTENT="Dr." SUBS_TYPE="Abbreviation" SUBS_CONTENT="Doktor"/><String CONTENT="Sal"/>
      <HYP CONTENT="&#173;"/></TextLine>
    <TextLine><String CONTENT="ze"/></TextLine>
    </TextBlock></ComposedBlock></Page></Layout></alto>"""


def text_of(word):
    return f"{word} Zucker\nDr. Sal-\nze"


def mets(*addresses):
    files = "".join(f'<file ID="f{n}"><FLocat x:href="{href}"/></file>' for n, href in enumerate(addresses))
    pages = [f'<div TYPE="page" ORDER="{n}"><fptr FILEID="f{n}"/></div>' for n in range(len(addresses))]
    return f"""<mets xmlns="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/1999/xlink">
    <metsHdr CREATEDATE="2019-01-01"/><dmdSec><mods><titleInfo><title>Posten</title></titleInfo>
    <originInfo eventType="digitization"><dateIssued keyDate="yes">2019</dateIssued></originInfo>
    <originInfo><dateIssued>1824-02-17</dateIssued></originInfo></mods></dmdSec>
    <fileSec>{files}</fileSec><structMap>{"".join(reversed(pages))}</structMap></mets>"""


@pytest.mark.parametrize("packed", [False, True])
def test_an_issue_is_one_document_and_no_page_is_read_twice(read_all, zip_of, tmp_path, packed):
    files = {
        "issue/alto/p 1.xml": alto("one").encode(),
        "issue/p2.xml.gz": gzip.compress(alto("two").encode()),
        "issue/p4.xml": alto("four").encode()[:200],
        "issue/x_mets.xml": mets("file://./alto/p%201.xml", "p2.xml", "p3.xml", "p4.xml").encode(),
        "stray.xml": alto("stray").encode(),
    }
    for name, content in ({"all.zip": zip_of(files)} if packed else files).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    issue, stray = read_all(tmp_path)
    assert issue.text == f"{text_of('one')}\f{text_of('two')}"
    assert (issue.date, issue.metadata) == ("1824-02-17", {"title": "Posten"})
    assert issue.repairs[0] == "page 3 left out: p3.xml is missing"
    assert issue.repairs[1].startswith("page 4 left out: The XML is cut short")
    assert (stray.text, stray.date) == (text_of("stray"), None)


@pytest.mark.parametrize("first", ["<PcGts><Page><TextRegion/></Page></PcGts>", "<alto><cut"])
def test_a_page_is_read_from_the_version_that_has_text(read_all, tmp_path, first):
    (tmp_path / "layout.xml").write_text(first)
    (tmp_path / "ocr.xml").write_text(alto("one"))
    listing = mets("layout.xml", "ocr.xml").replace(
        '<div TYPE="page" ORDER="1"><fptr FILEID="f1"/></div>', ""
    )
    (tmp_path / "mets.xml").write_text(listing.replace("</div>", '<fptr FILEID="f1"/></div>'))
    assert [issue.text for issue in read_all(tmp_path)] == [text_of("one")]


def test_mets_stays_in_its_folder(read_all, tmp_path):
    outside = tmp_path / "outside.xml"
    outside.write_text(alto("outside"))
    (tmp_path / "issue").mkdir()
    (tmp_path / "issue/link.xml").symlink_to(outside)
    (tmp_path / "issue/mets.xml").write_text(mets("../outside.xml", outside, outside.as_uri(), "link.xml"))
    [issue] = read_all(tmp_path / "issue/mets.xml")
    assert not issue.text
    assert "none of the 4" in issue.problem


def test_page_follows_the_reading_order_and_reads_one_level(read):
    def equiv(text, index=0):
        return f'<TextEquiv index="{index}"><Unicode>{text}</Unicode></TextEquiv>'

    [page] = read(f"""<PcGts><Metadata><Created>2016</Created></Metadata><Page><ReadingOrder><OrderedGroup>
    <RegionRefIndexed index="10" regionRef="b"/><RegionRefIndexed index="2" regionRef="a"/>
    </OrderedGroup></ReadingOrder><TextRegion id="n" type="page-number">{equiv("12")}</TextRegion>
    <TextRegion id="b">{equiv("last")}</TextRegion>
    <TextRegion id="a"><TextLine><Word>{equiv("first")}</Word>{equiv("frist", 2)}{equiv("first", 1)}
    </TextLine>{equiv("first")}</TextRegion></Page></PcGts>""")
    assert (page.text, page.date) == ("first\n\nlast", None)
