import pytest

from wordtide.read.formats import tei


def tei_of(body, source="", extra=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
      <titleStmt><title>Salt</title><author>Carter, A. (1801-1870)</author></titleStmt>
      <publicationStmt><date when="2022"/></publicationStmt><sourceDesc>{source}</sourceDesc>
    </fileDesc>{extra}</teiHeader><text><body>{body}</body></text></TEI>"""


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>one\n  two</p> <p>three</p>", "one two\n\nthree"),
        ('<p>sa \n<lb break="no"/>\n lt and pep¬<lb/>per</p>', "salt and pepper"),
        ("<p>Salz⸗<lb/>\n<fw>12</fw><pb/>weg</p>", "Salz-\fweg"),
        ("<p>s<unclear>al</unclear>t<note>x</note> is <del>not </del>dear</p>", "salt is dear"),
        ("<p>ha<choice> <reg>v</reg> <orig>fv</orig> </choice>a</p>", "hafva"),
        ("<p><choice><sic>slat</sic><corr>salt</corr></choice></p>", "salt"),
        ("<u><seg>Aye.</seg><vocal><desc>noise</desc></vocal><seg>No.</seg></u>", "Aye.\n\nNo."),
        ("<lg><l>one</l><l>two</l></lg>", "one\ntwo"),
        ('<p>a <w lemma="b">lone</w> word</p>', "a lone word"),
        ("<p>a <app><rdg>grey mare</rdg> <rdg>mare</rdg></app></p>", "a grey mare"),
        ("<p><app><rdg>nag</rdg><rdgGrp><lem>mare</lem><wit>A</wit></rdgGrp></app></p>", "mare"),
        ('<p>a mare<app from="#a"><lem>mare</lem><rdg>nag</rdg></app></p>', "a mare"),
        ('<p>to sh<gap extent="1 letter"><desc>•</desc></gap>re, s<gap/>l<gap/> too</p>', "to […], […] too"),
        ('<p>salt<gap quantity="2" unit="word"/>dear</p>', "salt dear"),
        ("<p>salt<note>x</note>is dear<note>x</note>.<note>y</note>So</p>", "salt is dear. So"),
        ("<p>鹽<note>x</note>貴</p>", "鹽貴"),
        (
            "<p><label>Salt</label>(<cit><quote>dear</quote><bibl>Annals</bibl></cit>)</p>",
            "Salt(dear Annals)",
        ),
        ("<p><forename>Ann</forename><surname>Carter</surname>s</p>", "Ann Carters"),
        ('<p>pep<pc force="weak">-</pc>\n<lb break="no"/>per</p>', "pepper"),
        ('<p>pep-<lb break="no"/>per</p>', "pep-\nper"),
    ],
)
def test_tei_running_text(read, body, text):
    [found] = read(tei_of(body))
    assert (found.text, found.date, found.tokenised) == (text, None, False)
    assert found.metadata == {
        "title": "Salt",
        "author": "Carter, A.",
        "author_birth": 1801,
        "author_death": 1870,
        "released": "2022",
    }


@pytest.mark.parametrize(
    ("source", "extra", "date"),
    [
        ('<bibl type="digitalSource"><date>2009</date></bibl>', "", None),
        ("<bibl><date>1901</date></bibl><bibl><date>1851.</date></bibl>", "", "1851"),
        ('<bibl><author><date>1801</date></author><date from="1850" to="1852"/></bibl>', "", "1850/1852"),
        ('<bibl type="digitalSource"><date>2009</date><bibl><date>1865</date></bibl></bibl>', "", "1865"),
        ("<bibl><editor>B. Turner</editor><date>1914</date></bibl>", "", None),
        ("<bibl><editor>B. Turner</editor><date>1860</date></bibl>", "", "1860"),
        ('<bibl><title level="j">Post</title><editor>B. Turner</editor><date>1914</date></bibl>', "", "1914"),
        ('<bibl><editor role="translator">B. Turner</editor><date>1914</date></bibl>', "", "1914"),
        (
            "<bibl><date>1901</date></bibl>",
            "<profileDesc><creation><date>1849</date></creation></profileDesc>",
            "1849",
        ),
    ],
)
def test_tei_date_is_the_texts_own(read, source, extra, date):
    assert read(tei_of("<p>x</p>", source, extra))[0].date == date


def test_tei_keeps_its_lemmas(read):
    [found] = read(tei_of('<p><s><w lemma="dog">Dogs</w><pc>!</pc></s><s><w lemma="go">Went</w></s></p>'))
    assert (found.text, found.lemmas) == ("Dogs !\nWent", "dog _\ngo")


def test_an_edition_of_a_classic_is_named_but_dates_nothing(read):
    [found] = read(tei_of('<div type="edition"><l>sal</l></div>', "<bibl><date>1881</date></bibl>"))
    assert (found.date, found.metadata["edition"]) == (None, "1881")
    assert "edition of 1881" in found.repairs[0]


def test_text_outside_words_costs_neither_itself_nor_the_lemmas(read):
    words = '<w lemma="dog">Dogs</w> <w lemma="bark">bar-<lb break="no"/>ked</w>, '
    contraction = '<w>del<w norm="de" lemma="de"/><w norm="el" lemma="el"/></w>'
    [found] = read(tei_of(f"<head>O<hi>n</hi>e, two</head><p>{words}{contraction}</p>"))
    assert (found.text, found.lemmas) == ("One , two\nDogs barked , de el", "_ _ _\ndog bark _ de el")
    assert "lemmas left out" in read(tei_of('<p>a <w lemma="b">lone</w> word</p>'))[0].repairs[0]


def test_a_corpus_header_fills_the_gaps_in_its_texts(read):
    header = tei_of("", "<date>1840</date>").split(">", 1)[1].split("<text>")[0]
    own = "<teiHeader><titleStmt><author>Turner</author></titleStmt><origDate>1845</origDate></teiHeader>"
    bare, told = read(
        f"<teiCorpus>{header}<TEI><text>a</text></TEI><TEI>{own}<text>b</text></TEI></teiCorpus>"
    )
    assert (bare.date, bare.metadata["author"], bare.metadata["author_death"]) == ("1840", "Carter, A.", 1870)
    assert (told.date, told.metadata) == ("1845", {"title": "Salt", "author": "Turner", "released": "2022"})


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<p>salt<a role="doc-noteref">1</a>is <del>cheap</del><ins>dear</ins></p>', "salt is dear"),
        ('<p>sa<span class="pagenum">[3]</span>lt<button>Share</button>road</p>', "salt road"),
        ("<div><details><summary>Salt</summary>dear</details></div>", "Salt\n\ndear"),
        ('<doc>sa<lb break="no"/>lt<note>rock</note>is d<gap/>ar</doc>', "salt rock is […]"),
    ],
)
def test_other_markup_neither_joins_nor_splits_words(read, markup, text):
    assert read(markup)[0].text == text


def test_a_tei_corpus_gives_each_text(read):
    texts = "".join(tei_of(f"<p>of {year}</p>", f"<date>{year}</date>") for year in (1850, 1860))
    found = read(f"<teiCorpus>{texts}</teiCorpus>")
    assert [(d.id, d.date, d.text) for d in found] == [("1", "1850", "of 1850"), ("2", "1860", "of 1860")]


def test_tei_has_a_size_limit(read, monkeypatch):
    monkeypatch.setattr(tei, "MAX_MARKUP_BYTES", 1 << 20)
    assert "more than 1 MB" in read(tei_of("<p>word</p>" * 120_000))[0].problem


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>Salz</title>
<meta name="DC.date" content="2019">
<meta name="author" content="A. Carter"><style>p {{}}</style></head><body><nav>Home</nav><h1>Sůl</h1>
<p>o<b>n</b>e&nbsp;two<span class="pagenum">[3]</span><br>three<br> <br>four<script>x()</script>
<p>five<pre>six
seven

eight</pre><footer>Contact</footer>"""


@pytest.mark.parametrize(("label", "saved"), [("utf-8", "utf-8"), ("cp1250", "cp1250"), ("cp1250", "utf-8")])
def test_html(read, label, saved):
    [page] = read(PAGE.format(label).encode(saved))
    assert page.text == "Sůl\n\none\xa0two\nthree\n\nfour\n\nfive\n\nsix\nseven\n\neight"
    assert (page.date, page.metadata) == (None, {"title": "Salz", "author": "A. Carter", "released": "2019"})


def test_html_with_many_unclosed_tags_loses_nothing(read):
    assert read("<html><body>" + "<font>word " * 1000)[0].text.split() == ["word"] * 1000


def test_other_xml_gives_its_text(read):
    [found] = read('<letter year="1850"><to>Ann</to><body>Dear <i>A</i>nn, <w>come</w> home.</body></letter>')
    assert (found.text, found.date) == ("Ann\n\nDear Ann, come home.", "1850")


def test_other_xml_that_lists_dated_texts_gives_each(read):
    found = read('<corpus><text date="1850">one</text><text id="x" date="1860">two</text></corpus>')
    assert [(d.id, d.date, d.text) for d in found] == [("1", "1850", "one"), ("x", "1860", "two")]


WRAPPERS = ["<doc>{}</doc>", tei_of("<p>{}</p>"), "<text><w>{}</w></text>"]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_entities_never_read_another_file(read, tmp_path, wrapper):
    (tmp_path / "other").write_text("private")
    (tmp_path / "other.dtd").write_text('<!ENTITY eacute "private">')
    other = (tmp_path / "other").as_uri()
    doctype = f'<!DOCTYPE x SYSTEM "{other}.dtd" [<!ENTITY e SYSTEM "{other}">]>'
    [found] = read(doctype + wrapper.format("caf&eacute;&e;s"))
    assert found.text == "cafés"


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_entities_do_not_multiply(read, wrapper):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    [found] = read(f'<!DOCTYPE x [<!ENTITY e0 "ha">{levels}]>' + wrapper.format("a&e9;"))
    assert "entities" in (found.problem or found.repairs[0])
    assert len(found.text) < 10


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_an_undefined_entity_is_named(read, wrapper):
    [found] = read(wrapper.format("a&nonesuch;b"))
    assert "nonesuch" in found.problem


@pytest.mark.parametrize("wrapper", [*WRAPPERS, "<html>{}</html>"])
def test_nesting_has_a_limit(read, wrapper):
    assert "levels deep" in read(wrapper.format("<b>" * 3000 + "x" + "</b>" * 3000))[0].problem


def test_a_corpus_header_that_lists_many_sources_speaks_for_none(read):
    sources = "".join(f"<bibl><author>A{year}</author><date>{year}</date></bibl>" for year in (1840, 1890))
    [text] = read(
        f"<teiCorpus><teiHeader><sourceDesc>{sources}</sourceDesc></teiHeader><TEI><text>a</text></TEI></teiCorpus>"
    )
    assert (text.date, text.metadata) == (None, {})


@pytest.mark.parametrize("wrapper", ["", "<p>*** START OF THE PROJECT GUTENBERG EBOOK SALT ***</p>"])
def test_a_transcribers_note_in_html_stays_and_is_marked(read, wrapper):
    (page,) = read(
        f"<html><body>{wrapper}<p>The salt road.</p><div class='transnote'><p>Spelling is unchanged.</p>"
        "<p>One page is torn.</p></div><p>The harbour.</p></body></html>"
    )
    note = "Spelling is unchanged.\n\nOne page is torn."
    assert page.text == f"The salt road.\n\n{note}\n\nThe harbour."
    assert [page.text[start:end] for start, end in page.notices] == [note]
