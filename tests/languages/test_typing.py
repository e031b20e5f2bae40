"""Each language's texts as people type them, through a whole study."""

import sys

import pytest

from wordtide.errors import MissingExtra
from wordtide.languages import segmenters
from wordtide.read.document import Document

TINY = {"min_tokens": 1, "min_count": 1, "epochs": 1, "replicates": 1, "dim": 8, "periods": ["all"]}
NEEDS = {"ja": "sudachipy", "th": "icu4py"}


def holding(study, code, text):
    if code in NEEDS:
        pytest.importorskip(NEEDS[code])
    study.add([(text, 1900)], language=code)
    return study


def counts(study, *words):
    return dict(study.frequency(*words, period="all").frame.select("word", "count").rows())


def quotations(study, word):
    found = study.examples(word, period="all", every=True).frame
    return found.select("left", "match", "right").rows()


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("ar", ["الكتاب", "الكتـــاب", "الكِتَابُ", "الکتاب", "ﺍﻟﻜﺘﺎﺏ"]),
        ("ar", ["إسلامي", "اسلامى", "إسلامی"]),
        ("ar", ["1948", "١٩٤٨"]),
        ("fa", ["کتابی", "كتابي", "کتابى"]),
        ("fa", ["می‌نویسد", "می نویسد", "مينويسد"]),
        ("fa", ["درخت‌ها", "درخت ها", "درختها"]),
        ("he", ['צה"ל', "צה״ל", "צה”ל", "צה''ל"]),
        ("he", ["ספר", "סֵפֶר"]),
        ("he", ["ג'ירפה", "ג׳ירפה"]),
        ("ru", ["ёлка", "елка", "Ё́лка", "eлкa"]),
        ("ru", ["молоко", "молоко́", "молокó"]),
        ("uk", ["мова", "мо́ва"]),
        ("fr", ["sœur", "soeur", "SŒUR"]),
        ("fr", ["église", "Eglise", "EGLISE", "Église"]),
        ("it", ["perché", "perchè", "perche'"]),
        ("it", ["più", "piú"]),
        ("nl", ["vrijheid", "vrĳheid"]),
        ("ro", ["și", "şi"]),
        ("sv", ["för", "foͤr"]),
        ("en", ["office", "ｏｆｆｉｃｅ", "𝐨𝐟𝐟𝐢𝐜𝐞", "off\u200eice"]),
        ("en", ["❤", "❤️"]),
        ("en", ["👍", "👍🏽"]),
        ("ja", ["コンピューター", "コンピュータ", "ｺﾝﾋﾟｭｰﾀｰ"]),
        ("th", ["2500", "๒๕๐๐"]),
    ],
)
def test_habits_of_typing_make_one_word_and_are_quoted_as_typed(study, code, spellings):
    holding(study, code, ", ".join(spellings) + ", 7.")
    for spelling in spellings:
        assert list(counts(study, spelling).values()) == [len(spellings)]
    assert [match for _, match, _ in quotations(study, spellings[0])] == spellings


@pytest.mark.parametrize(
    ("code", "text", "word", "count"),
    [
        ("ar", "سلم علي على الناس", "على", 1),
        ("ru", "мой мои мой", "мои", 1),
        ("fr", "A Paris il a dit à Jean, à Luc. Marche au marché.", "à", 2),
        ("fr", "Marche au marché.", "marché", 1),
        ("he", 'ראינו את ה"שלום" כאן', "שלום", 1),
        ("fa", "کتاب هاشمی", "کتاب", 1),
        ("he", "בית-ספר בית־ספר בית ספר", "ספר", 3),
        ("it", "la 'vita' e l'e' vita", "vita", 2),
        ("th", "เกิดเมื่อ พ.ศ. 2500", "พ.ศ.", 1),
        ("en", "the no.of/to ships", "to", 1),
        ("en", "😂😂", "😂", 2),
        ("es", "el nº 3 no", "no", 1),
    ],
)
def test_different_words_stay_apart(study, code, text, word, count):
    assert counts(holding(study, code, text), word) == {word: count}


@pytest.mark.parametrize(
    ("code", "old", "modern"),
    [
        ("fr", "étoit enfans connoissance roy mesme", "était enfants connaissance roi même"),
        ("es", "quando dixo muger nacion fué", "cuando dijo mujer nación fue"),
        ("it", "huomo principj natione", "uomo principi nazione"),
        ("pt", "pharmacia anno acção geraes", "farmácia ano ação gerais"),
        ("nl", "mensch zoo groote vryheid", "mens zo grote vrijheid"),
        ("pl", "historya komisya dobremi", "historia komisja dobrymi"),
        ("ru", "хлѣбъ новаго россія безполезно зюзинъ", "хлеб нового россия бесполезно зюзин"),
        ("zh", "經濟 發展", "经济 发展"),
        ("ja", "國 學校", "国 学校"),
    ],
)
def test_old_spellings_come_under_modernise(study, code, old, modern):
    holding(study, code, f"{old}. {modern}.")
    assert set(counts(study, *modern.split()).values()) == {1}
    study.train(modernise=True, **TINY)
    assert counts(study, *old.split()) == dict.fromkeys(modern.split(), 2)


@pytest.mark.parametrize(
    ("code", "text", "query", "quoted"),
    [
        ("zh", "天冷了。他说：“经济　要发展！”大家同意。", "发展", ("他说：“经济　要", "发展", "！”")),
        ("zh", "天冷了。我們支持經濟發展和改革。", "經濟發展", ("我們支持", "經濟發展", "和改革。")),
        ("zh", "我们 研究 人工 智能 。 天 冷 了 。", "人工 智能", ("我们 研究 ", "人工 智能", " 。")),
        ("zh", "他 是 北京人 。 天 冷 了 。", "是北京人", ("他 ", "是 北京人", " 。")),
        ("ja", "雨だ。「私は大学で歴史を学ぶ。」そうか。", "歴史", ("「私は大学で", "歴史", "を学ぶ。」")),
        ("th", "รัฐบาลประกาศนโยบายใหม่เมื่อวาน นักเรียนอ่านหนังสือ 3 เล่ม", "หนังสือ", ("นักเรียนอ่าน", "หนังสือ", " 3 เล่ม")),
        ("en", "www.a.org/tide tide@a.org, the tide.", "tide", ("www.a.org/tide tide@a.org, the ", "tide", ".")),
    ],
)  # fmt: skip
def test_a_quotation_is_the_sentence_as_written(study, code, text, query, quoted):
    assert quotations(holding(study, code, text), query) == [quoted]


def test_the_words_of_a_segmented_text_are_kept(study):
    holding(study, "zh", "我们 去 市场买 水果 。 他 也 去 。")
    assert counts(study, "市场买", "去") == {"市场买": 1, "去": 2}


def test_a_missing_segmenter_names_its_extra(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachidict_small", None)
    segmenters._sudachi.cache_clear()
    with pytest.raises(MissingExtra, match=r"\.\[japanese\]"):
        study.add([("私は大学で歴史を学ぶ。", 1900)], language="ja")


def test_web_text(study):
    holding(
        study,
        "en",
        "<p>It&#39;s <b>t</b>ea &amp;amp; caf&eacute;<br/>#Tea with @jo_b😀😀 👩‍🔬</p><script>var x</script>"
        '<a href="https://x.org/tea">tea</a> www.x.org/a, mailto:jo@x.org t.co/Ab3 R&D #1 ©',
    )
    assert counts(study, "*") == {
        **{"tea": 2, "😀": 2},
        **dict.fromkeys(["it's", "café", "#tea", "with", "@jo_b", "👩‍🔬", "r", "d", "1"], 1),
    }
    assert counts(study, "#TEA", "😀") == {"#tea": 1, "😀": 2}


def test_an_editors_brackets_are_no_tags(study):
    text = "Fili<i> mei et <a> patre cam<p>us"
    assert "".join(quotations(holding(study, "la", text), "mei")[0]) == text


def test_a_wildcard_is_folded_too(study):
    assert counts(holding(study, "ru", "елки и ёлка"), "Ёл*") == {"елка": 1, "елки": 1}


def test_a_form_answers_for_its_lemma_and_says_so(study):
    holding(study, "fr", "Il a été là. Ils sont ici. Le mot ete est faux.").train(lemmas=True, **TINY)
    found = study.frequency("été", period="all")
    assert found.frame.select("word", "count").rows() == [("être", 3)]
    assert any('"été" is answered as "être"' in note for note in found.notes)
    assert not any("Lemmas" in note for note in study.frequency("être", period="all").notes)


def test_a_form_finds_the_lemmas_that_the_corpus_gives_it(study):
    text, lemmas = "mice saw a saw\nwe see", "mouse see a saw\nwe see"
    study.add([Document(text=text, lemmas=lemmas, tokenised=True, date=1900)], language="en")
    study.train(lemmas=True, **TINY)
    assert counts(study, "Mice", "saw") == {"mouse": 1, "saw": 1}
    assert any('counted under "see"' in note for note in study.frequency("saw", period="all").notes)


@pytest.mark.parametrize(("word", "is_lacking"), [("νόμος", False), ("\U00030ede", True)])
def test_a_chart_says_when_no_font_has_its_characters(study, tmp_path, capsys, word, is_lacking):
    study.add([(f"{word} sea sand tide", 1900), (f"{word} sea sand wind", 1950)], language="en")
    study.frequency(word, period=["1900", "1950"]).plot(tmp_path / "chart.png")
    assert ("No font" in capsys.readouterr().err) == is_lacking


def test_an_equals_sign_at_the_end_of_a_line_joins_only_a_known_word(study):
    holding(study, "de", "Die Zei=\ntung schreibt: Kraft=\nmal Weg.")
    assert counts(study, "zeitung", "kraft") == {"zeitung": 1, "kraft": 1}


def test_a_word_points_to_its_hashtag(study):
    holding(study, "en", "Join the #climate march, for the climate is news and the climate is ours.")
    assert counts(study, "climate", "climate|#climate") == {"climate": 2, "climate|#climate": 3}
    assert any('"climate|#climate"' in note for note in study.frequency("climate", period="all").notes)


@pytest.mark.parametrize(
    "header", ["Année;Auteur;Texte", "Año;Orador;Discurso", "Год;Автор;Текст", "Rok;Autor;Tekst"]
)
def test_a_table_may_be_headed_in_its_own_language(study, tmp_path, header):
    (tmp_path / "t.csv").write_text(f"{header}\n1850;Holm;the salt road\n", encoding="utf-8")
    study.add(tmp_path / "t.csv", language="en")
    assert [(row.year, row.author, row.tokens) for row in study.documents()] == [(1850, "Holm", 3)]
