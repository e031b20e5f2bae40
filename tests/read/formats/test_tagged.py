import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Study

TOKENS = [("Cafés", "café", "NNS"), ("were", "be", "VBD"), (".", ".", "SENT"), ("Dogs", "dog", "NNS")]
TOKENS += [("barked", "bark", "VBD"), ("loudly", "", "RB")]
TEXT, LEMMAS = "Cafés were .\nDogs barked loudly", "café be .\ndog bark _"


def lines(pattern, unknown=""):
    return "".join(pattern.format(w=word, l=lemma or unknown, t=tag) for word, lemma, tag in TOKENS)


TCF = f"""<D-Spin xmlns="http://www.dspin.de/data"><MetaData><source><CMD><teiHeader><fileDesc>
<publicationStmt><date type="publication">2019</date></publicationStmt><sourceDesc><biblFull><publicationStmt>
<date type="publication">1784</date></publicationStmt></biblFull></sourceDesc></fileDesc></teiHeader></CMD></source>
</MetaData><TextCorpus><text>Cafés were. Dogs barked loudly</text>
<tokens>{lines('<token ID="{w}">{w}</token>')}</tokens>
<sentences><sentence tokenIDs="Cafés were ."/><sentence tokenIDs="Dogs barked loudly"/></sentences>
<lemmas>{lines('<lemma tokenIDs="{w}">{l}</lemma>')}</lemmas></TextCorpus></D-Spin>"""
COHA = "@@1001\t\0\tfo\n<p>\t\0\tnull\n" + lines("{w}\t{l}\t{t}\r\n", "\0") + "@\t\0\tii\nq!\tq!\tq!\n"
FORMS = {
    "COHA": COHA.encode("cp1252"),
    "with ids": lines("7\t99\t{w}\t{l}\t{t}\n"),
    "with headings": "word\tlemma\tpos\n" + lines("{w}\t{l}\t{t}\n"),
    "UTF-16": lines("{w}\t{l}\t{t}\r\n").encode("utf-16"),
    "TreeTagger": lines("{w}\t{t}\t{l}\n", "<unknown>"),
    "TreeTagger in tags": "<text>\n" + lines("{w}\t{t}\t{l}\n", "<unknown>") + "</text>\n",
    "TCF": TCF,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_words_and_lemmas(read, form):
    [found] = read(FORMS[form], "a.txt")
    assert (found.text, found.lemmas, found.tokenised) == (TEXT, LEMMAS, True)


def test_words_with_tags_alone(read):
    [found] = read(lines("{w}\t{t}\n"))
    assert (found.text, found.lemmas) == (TEXT, None)


def test_tcf_is_dated_by_its_source(read):
    assert (read(TCF)[0].date, read(TCF)[0].metadata) == ("1784", {"released": "2019"})


@given(st.lists(st.integers(1, 99), min_size=2, max_size=5, unique=True), st.booleans())
def test_each_text_of_a_file_is_a_document(read, ids, in_column):
    texts = (
        lines(f"{n}\t{{w}}\t{{l}}\t{{t}}\n") if in_column else f"##{n}\t\t\n" + lines("{w}\t{l}\t{t}\n")
        for n in ids
    )
    assert [(d.id, d.text) for d in read("".join(texts))] == [(str(n), TEXT) for n in ids]


def test_content_and_not_the_name_says_what_is_a_table(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/tagged_1850.tsv").write_text(FORMS["TreeTagger"], encoding="utf-8")
    (tmp_path / "in/sheet.txt").write_text("id\tyear\ttext\na\t1860\tThe salt was dear.\n")
    (tmp_path / "in/dump").write_text('{"id": "b", "year": 1870, "body": "The road was long."}\n')
    study = Study(tmp_path / "study", jobs=1)
    study.add(tmp_path / "in", language="en")
    assert {row["id"]: row["year"] for row in study.documents()} == {
        "tagged_1850": 1850,
        "a": 1860,
        "b": 1870,
    }


def test_coha_as_running_text(read):
    found = read("@@1001\r\n\r\nSalt was @ @ @ @ dear . <p> So it is .\r\n@@1002 Roads .\r\n")
    assert [(d.id, d.text) for d in found] == [
        ("1001", "Salt was\n\ndear .\n\nSo it is ."),
        ("1002", "Roads ."),
    ]


def test_a_table_of_like_ids_is_not_tagged_text(read):
    assert "table or a list" in read("fic_1\tfic_2\tann\nfic_1\tfic_3\tben\nfic_0\tfic_2\tann\n")[0].problem
