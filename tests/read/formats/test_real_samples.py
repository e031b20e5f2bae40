import shutil

import pytest


@pytest.mark.parametrize(
    ("name", "date", "present", "absent"),
    [
        ("gutenberg-69030-0.txt", None, "The Girl in the Crowd", "Gutenberg"),
        ("sparv-old-w.xml", None, "bildrulle hundsäng", "|"),
        ("sparv-new-token.xml", None, "Slovenská ústava", "|"),
        ("alto-v2-hyphens.xml", None, "Ventilationsschachtes,", "Freilegung\nFreilegung"),
        ("page-kant-1784.xml", None, "gewiegelt worden", "( 484 )"),
        ("tei-dta-letter.xml", "1866-06-09", "Liebe Schwester!", "ich bemer\n"),
        ("tei-eltec-novel.xml", "1892", "Jag kallar henne", "ELTeC"),
        ("greek-gud.conllu", None, "σκέφτεται λίγο .\n", "sent_id"),
        ("wasteland.epub", None, "cruellest month", "<"),
        ("greek-text.pdf", None, "greektonoi package", "\ufffe"),
    ],
)
def test_samples(read_all, shared, name, date, present, absent):
    [found] = read_all(shared / "formats" / name)
    assert (found.problem, found.date) == (None, date)
    assert present in found.text
    assert absent not in found.text


def test_a_pdfs_creation_date_is_only_its_release(read_all, shared):
    assert read_all(shared / "formats/greek-text.pdf")[0].metadata == {
        "released": "2016-01-02",
        "pdf_pages": 12,
    }


def test_sparv_and_its_vrt_agree(read_all, shared):
    [xml], [vrt] = (read_all(shared / "formats" / name) for name in ("sparv-old-w.xml", "sparv-old.vrt"))
    assert (xml.text, xml.lemmas) == (vrt.text, vrt.lemmas)
    assert "vakthundsras" in xml.lemmas.split()


def test_a_newspaper_issue(read_all, shared, tmp_path):
    shutil.copy(shared / "formats/mets-newspaper-1824.xml", tmp_path)
    shutil.copy(shared / "formats/alto-v1-newspaper-1824-p1.xml.gz", tmp_path / "0002647_18240217_0001.xml")
    [issue] = read_all(tmp_path)
    assert (issue.date, issue.metadata["title"], len(issue.repairs)) == ("1824-02-17", "The Statesman.", 3)
    assert issue.text.count("Preleetions") == 1


def test_a_sitting_gives_its_speeches(read_all, shared):
    speeches = read_all(shared / "formats/tei-parlamint-at-1996.xml")
    facts = [(d.date, d.metadata["author"], d.metadata["party"]) for d in speeches]
    assert facts == [("1996-01-15", "Fischer, Heinz", "SPÖ")] * 4
