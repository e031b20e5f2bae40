import bz2
import gzip
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.read.formats import sparv, tokens

SPARV = """<?xml version="1.0" encoding="UTF-8"?>
<!-- export -->
<corpus id="papers">
<text datefrom="18540302" dateto="18540302" timefrom="000000" title="Posten" topic="|news|">
<paragraph><sentence>
<token pos="PN" lemma="|den här|den|" _tail="\\s">Den</token>
<ne><token lemma="|den här:1|här|" msd=">">här</token></ne>
<token pos="NN" lemma="|">qvinnan</token>
</sentence><sentence><token lemma="|">10 000</token><token lemma="|&amp;|">&amp;</token></sentence>
</paragraph></text>
<text id="b" datefrom="18600101" dateto="18601231"><token lemma="|gå|">gick</token></text>
<text datefrom="" date="1870"><sentence><token>slut</token></sentence></text>
</corpus>"""
VRT = """<!-- #vrt positional-attributes: ref word lemma/ -->
<text datefrom="18540302" dateto="18540302" title="Posten" topic="|news|">
<sentence>
1\tDen\t|den_här|den|
2\thär\t|den_här:1|här|
3\tqvinnan\t__UNDEF__
</sentence>
<sentence>
1\t10 000\t|
2\t&amp;\t|&amp;|
</sentence>
</text>
<text id="b" year="1860">
1\tgick\t|gå|
</text>
<text date="1870">
1\tslut\t|
</text>
"""


def row(number, word, lemma):
    return f"{number}\t{word}\t{lemma}" + "\t_" * 7 + "\n"


CONLLU = (
    "# newdoc\n# date = 1854-03-02\n# meta::title = Posten\n# meta::topic = news\n"
    f"{row('1-2', 'Denhär', '_')}{row(1, 'Den', 'den')}{row(2, 'här', 'här')}{row('2.1', 'x', 'x')}"
    f"{row(3, 'qvinnan', '_')}\n{row(1, '10 000', '_')}{row(2, '&', '&')}\n"
    f"# newdoc id = b\n# year = 1860\n{row(1, 'gick', 'gå')}\n# newdoc\n# date = 1870\n{row(1, 'slut', '_')}"
)
FORMS = {
    "new": SPARV,
    "old": SPARV.replace("token", "w"),
    "baseform": SPARV.replace("lemma=", "baseform="),
    "lemma twice": SPARV.replace('lemma="|gå|"', 'lemma="|gå|" lemma="|gå|"'),
    "namespace": SPARV.replace("<corpus", '<corpus xmlns="urn:x"'),
    "vrt": VRT,
    "vrt with trailing spaces": VRT.replace("\n", " \n"),
    "conllu": CONLLU,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "save", [str.encode, lambda text: bz2.compress(text.replace("\n", "\r\n").encode("utf-8-sig"))]
)
def test_every_token_format_gives_the_same_documents(read, form, save):
    documents = read(save(FORMS[form]))
    assert [(d.id, d.date, d.text, d.lemmas, d.tokenised) for d in documents] == [
        ("1", "1854-03-02", "Den här qvinnan\n10_000 &", "den här _\n_ &", True),
        ("b", "1860", "gick", "gå", True),
        ("3", "1870", "slut", None, True),
    ]
    assert documents[0].metadata.items() >= {"title": "Posten", "topic": "news"}.items()


def test_vrt_finds_an_unnamed_lemma_column(read):
    [text] = read("<text>\n<s>\nDogs\tNNS\tdog\nbarked\tVBD\tbark\n<\tSYM\t<\n</s>\n</text>\n")
    assert (text.id, text.text, text.lemmas) == (None, "Dogs barked <", "dog bark <")


def test_a_date_on_an_inner_element_makes_it_a_text(read):
    articles = "".join(f'<article date="{year}"><w>ord</w></article>' for year in (1850, 1851))
    found = read(f'<text datefrom="18500101" dateto="18591231">{articles}</text>')
    assert [d.date for d in found] == ["1850", "1851"]


@pytest.mark.parametrize("sentence", ["<sentence>{}</sentence>", "{}"])
def test_a_giant_text_comes_in_parts_with_nothing_lost(read, monkeypatch, sentence):
    monkeypatch.setattr(tokens, "PART_TOKENS", 10_000)
    body = "".join(sentence.format(f'<w pos="x" lemma="|l{n}|">w{n}</w>') for n in range(30_000))
    parts = read(f'<text id="t" year="1850">{body}</text>')
    assert [(part.id, part.date) for part in parts] == [(f"t-part{n}", "1850") for n in (1, 2, 3)]
    assert [word for part in parts for word in part.text.split()] == [f"w{n}" for n in range(30_000)]
    assert all(part.lemmas == part.text.replace("w", "l") for part in parts)


@pytest.mark.parametrize("form", ["new", "vrt", "conllu"])
@pytest.mark.parametrize("marker", ["gick", "slut"])
def test_a_cut_keeps_the_texts_before_it(read, form, marker):
    *kept, rest = read(FORMS[form][: FORMS[form].index(marker) + 2])
    assert [d.id for d in kept] == ["1", "b"][: 1 if marker == "gick" else 2]
    assert "cut short" in rest.problem


def test_a_fault_midway_keeps_the_texts_before_it(read):
    first, rest = read(SPARV.replace("gick", "gick & kom"))
    assert (first.id, rest.id) == ("1", "rest")
    assert "line 11" in rest.problem


def test_a_broken_packed_stream_keeps_the_texts_before_the_break(read):
    texts = "".join(f"<text><w>{n * 7919}</w></text>" for n in range(20_000))
    packed = gzip.compress(f"<corpus>{texts}</corpus>".encode())
    *kept, rest = read(packed[: len(packed) // 2])
    assert [d.text for d in kept] == [str(n * 7919) for n in range(len(kept))]
    assert len(kept) > 5_000
    assert rest.problem


ITEM = st.text("aö_|<>&\"'= \t\n\xa0", max_size=5)


@given(st.lists(st.lists(st.tuples(ITEM, ITEM, ITEM), max_size=4), max_size=4))
def test_lemmas_line_up_with_words_whatever_they_hold(read, sentences):
    sentences = [[("a", "a", "")], *sentences]
    token = "<w x={2} lemma={1} y={2}>{0}</w>".format
    lines = ("".join(token(escape(w), quoteattr(a), quoteattr(b)) for w, a, b in s) for s in sentences)
    [text] = read("<text>" + "".join(f"<sentence>{line}</sentence>" for line in lines) + "</text>")
    words = [["_".join(word.split()) for word, _, _ in s if word.strip()] for s in sentences]
    assert [line.split(" ") for line in text.text.split("\n")] == [line for line in words if line]
    assert [len(line.split(" ")) for line in text.lemmas.split("\n")] == [len(line) for line in words if line]


@pytest.mark.parametrize("size", [60, 97, 250])
@pytest.mark.parametrize("form", ["new", "old", "lemma twice"])
def test_sparv_is_the_same_wherever_its_blocks_end(read, monkeypatch, form, size):
    data = FORMS[form].encode()
    whole = read(data)
    monkeypatch.setattr(sparv, "blocks_of", lambda _: (data[i : i + size] for i in range(0, len(data), size)))
    assert read(data) == whole


@pytest.mark.parametrize("sign", ["\x7f", "&#127;", "&#x7F;"])
def test_a_control_character_in_a_token_shifts_no_lemma(read, sign):
    (document,) = read(f'<text><w lemma="a">x{sign}</w> <w lemma="b">y</w></text>')
    assert (document.text, document.lemmas) == ("x\x7f y", "a b")
