import pytest

from wordtide import Study

TEI = 'xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude"'
NAME = "ParlaMint-XX_2020-04-16"
PEOPLE = f"""<listPerson {TEI}>
<person xml:id="ann"><persName><forename>Ann</forename><surname>Carter</surname></persName>
  <affiliation role="member" ref="#chamber"/><affiliation role="member" ref="#o2" from="2001" to="2019-12"/>
  <affiliation role="member" ref="#o1" from="2020-04-16"/></person>
<person xml:id="ben"><persName><forename>Ben</forename><surname>Turner</surname></persName>
  <affiliation role="member" ref="#o2" to="2020"/></person></listPerson>"""
PARTIES = f"""<listOrg {TEI}><org xml:id="chamber" role="parliament"><orgName>Chamber</orgName></org>
<org xml:id="o1" role="parliamentaryGroup"><orgName>Salt Group</orgName><orgName full="abb">SG</orgName></org>
<org xml:id="o2" role="politicalParty"><orgName>Road</orgName></org></listOrg>"""
SITTING = f"""<TEI {TEI} xml:id="{NAME}"><teiHeader><setting><date when="2020-04-16"/></setting></teiHeader>
<text><body><div type="debateSection"><head>Salt</head><note type="speaker">Mrs Carter</note>
<u who="#ann" xml:id="u1"><seg>Salt is</seg></u><kinesic><desc>Applause</desc></kinesic>
<u who="#ann" xml:id="u1b" prev="#u1"><seg>dear</seg></u><u who="#ben" xml:id="u2"><seg>Roads were</seg></u>
</div></body></text></TEI>"""
TABLE = "Text_ID\tID\tDate\tSpeaker_name\tSpeaker_party\tAgenda\n"
TABLE += "x\tu1\t2020-04-16\tCarter, Ann\tSG\t-\nx\tu2\t2020-04-16\tTurner, Ben\tRoad\t-\n"
VERTICAL = """<note type="head" content="Salt"/>
<speech id="u1" date="2020-04-16" speaker_name="Carter, Ann" speaker_party="SG" agenda="-">
<s>\nSalt\tSalt\tsalt\tNOUN\nis\tis\tbe\tAUX\n<g/>\ndear\tdear\tdear\tADJ\n</s>\n</speech>
<speech id="u2" date="2020-04-16" speaker_name="Turner, Ben" speaker_party="Road">
<s>\nRoads\tRoads\troad\tNOUN\nwere\twere\tbe\tAUX\n</s>\n</speech>
"""
CONLLU = "".join(
    f"# newdoc id = {name}\n"
    + "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words.split(), 1))
    for name, words in (("u1", "Salt is dear"), ("u2", "Roads were"))
)


def corpus(lists, texts):
    return f"<teiCorpus {TEI}><teiHeader>{lists}</teiHeader>{texts}</teiCorpus>"


def include(*names):
    return "".join(f'<xi:include href="{name}"/>' for name in names)


FORMS = {
    "one file": {"all.xml": corpus(PEOPLE + PARTIES, SITTING)},
    "included": {
        "root.xml": corpus(include("people.xml", "parties.xml"), include("2020/sitting.xml")),
        "people.xml": PEOPLE,
        "parties.xml": PARTIES,
        "2020/sitting.xml": SITTING,
    },
    "text": {f"{NAME}.txt": "u1\tSalt is [[Applause]] dear\nu2\tRoads were\n", f"{NAME}-meta.tsv": TABLE},
    "vertical": {f"{NAME}.vert": VERTICAL},
    "conllu": {f"{NAME}.conllu": CONLLU, f"{NAME}-meta.tsv": TABLE, f"{NAME}-meta-en.tsv": TABLE},
}
SPEECHES = [
    ("u1", "2020-04-16", "Carter, Ann", "SG", "Salt is dear"),
    ("u2", "2020-04-16", "Turner, Ben", "Road", "Roads were"),
]


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def facts(documents):
    return [
        (d.id, d.date, d.metadata["author"], d.metadata["party"], " ".join(d.text.split())) for d in documents
    ]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_speeches(read_all, zip_of, tmp_path, form, packed):
    save(tmp_path, {"all.zip": zip_of(FORMS[form])} if packed else FORMS[form])
    documents = read_all(tmp_path)
    assert facts(documents) == SPEECHES
    assert "agenda" not in documents[0].metadata


def test_the_lemma_is_not_the_column_that_repeats_the_word(read):
    assert read(VERTICAL)[0].lemmas == "salt be dear"


def test_one_year_finds_the_lists_in_the_folder_above(read_all, tmp_path):
    save(tmp_path, {f"2020/{NAME}.xml": SITTING})
    alone = read_all(tmp_path / "2020")[0]
    assert (alone.metadata["author"], "no list of speakers" in alone.repairs[0]) == ("ann", True)
    save(tmp_path, {"ParlaMint-XX-listPerson.xml": PEOPLE, "ParlaMint-XX-listOrg.xml": PARTIES})
    assert facts(read_all(tmp_path / "2020")) == SPEECHES


def test_a_corpus_includes_nothing_from_outside_its_folder(read_all, tmp_path):
    root = corpus(include("../people.xml"), include("sitting.xml"))
    save(tmp_path, {"people.xml": PEOPLE, "c/root.xml": root, "c/sitting.xml": SITTING})
    assert [d.metadata["author"] for d in read_all(tmp_path / "c")] == ["ann", "ben"]


def test_paragraphs_between_speeches_are_kept(read):
    assert read(SITTING.replace("</div>", "<p>A petition</p></div>"))[-1].text == "Salt\n\nA petition"


def test_an_interview_stays_whole(read):
    [talk] = read('<TEI><text><u who="#a">Salt?</u><u who="#b">Dear.</u></text></TEI>')
    assert talk.text == "Salt?\n\nDear."


def test_the_old_bailey_gives_each_trial(read):
    verdict = '<rs><interp type="verdictCategory" value="notGuilty"/>Acquitted</rs>'
    front, trial = read(f"""<TEI.2><text><body><div0 type="sessionsPaper" id="17280717">
    <interp type="date" value="17280717"/><div1 type="frontMatter" id="f1"><p>The Jurors</p></div1>
    <div1 type="trialAccount" id="t1"><interp type="date" value="17280718"/><p>For salt. {verdict}.</p></div1>
    </div0></body></text></TEI.2>""")
    assert (front.id, front.date, front.text) == ("f1", "1728-07-17", "The Jurors")
    assert (trial.id, trial.date, trial.text) == ("t1", "1728-07-18", "For salt. Acquitted.")
    assert trial.metadata == {"genre": "trialAccount", "verdict": "notGuilty"}


def test_adding_again_takes_in_a_table_that_has_come_since(tmp_path):
    study = Study(tmp_path / "study", jobs=1)
    for name, content in FORMS["text"].items():
        save(tmp_path, {f"in/{name}": content})
        study.add(tmp_path / "in", language="en")
    assert [(row["author"], row["party"]) for row in study.documents()] == [s[2:4] for s in SPEECHES]


@pytest.mark.parametrize("end", ["\r", " \n"])
def test_a_vertical_file_with_other_line_ends(read, end):
    assert facts(read(VERTICAL.replace("\n", end))) == SPEECHES
