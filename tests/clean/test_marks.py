"""Marks as a study shows them: counts are true to the texts, and streams skip what is marked."""

import random

import polars as pl
import pytest

from wordtide.clean.marks import flagged, unflagged
from wordtide.corpus import concordance
from wordtide.corpus.corpus import Corpus
from wordtide.languages.definition import words
from wordtide.settings import Wording

WORDS = words("the of and with that was were harbour mill bread road letter winter price ship town rain")
LICENCE = "This text may be copied freely under the licence of the county archive."
FRENCH = (
    "Le conseil de la ville a décidé hier que les travaux du port seront achevés avant la fin de cette année. "
    "Nous avons reçu des lettres dans lesquelles les pêcheurs se plaignent du bruit et de la poussière."
)


def prose(seed, sentences=12, word="cart"):
    chance = random.Random(seed)
    return " ".join(f"Then {' '.join(chance.choices(sorted(WORDS), k=11))} {word}." for _ in range(sentences))


def added(study, texts, **options):
    rows = [{"id": f"d{n}", "year": 1900 + n, "text": text} for n, text in enumerate(texts)]
    study.add(rows, **{"language": "en"} | options)
    return Corpus(study.folder)


def streamed(corpus, word, selection="all"):
    stream = corpus.stream(corpus.select(selection), Wording(), 1)
    return dict(zip(stream.words, stream.counts, strict=True)).get(word, 0)


def marks(corpus, word):
    found = corpus.marks.of(concordance.uses(corpus, Wording(), [word], corpus.used), corpus.used)
    return found.select("mark", "skipped").rows()


def test_a_wire_story_is_counted_thrice_and_streamed_once_in_each_selection(study, tmp_path):
    texts = [f"{prose(n, 40)} {prose('wire', 40, 'zeppelin')}" for n in range(3)]
    corpus = added(study, texts)
    assert corpus.used["tokens"].to_list() == [len(text.split()) for text in texts]
    assert corpus.vocabulary(Wording()).filter(word="zeppelin")["count"].item() == 120
    assert study.frequency("zeppelin").frame["count"].sum() == 120
    assert [streamed(corpus, "zeppelin", years) for years in ("all", "1901-1902", "1902")] == [40] * 3
    assert marks(corpus, "zeppelin") == [("repeated", False)] * 40 + [("repeated", True)] * 80
    stream = corpus.stream(corpus.select("all"), Wording(), 1)
    documents, ids = stream.skipped.T
    assert documents[ids == stream.words.index("zeppelin")].tolist() == [1] * 40 + [2] * 40
    assert set(marks(corpus, "cart")) == {("none", False)}
    study.export_texts(tmp_path / "out")
    assert (tmp_path / "out/texts/d2.txt").read_text("utf-8") == texts[2]


def test_one_licence_sentence_in_every_text_is_streamed_once(study):
    texts = [f"{prose(n)} {LICENCE}" for n in range(20)]
    assert streamed(added(study, texts), "licence") == 1
    assert streamed(added(study, texts, repair=False), "licence") == 20


def test_lone_formulas_are_not_all_given_to_the_earliest_text(study):
    formulas = [prose(f"formula {n}", 1, "honour") for n in range(60)]
    texts = [" ".join(f"{prose(f'{side} {n}', 1)} {one}" for n, one in enumerate(formulas)) for side in "ab"]
    skipped = [flag for _, flag in marks(added(study, texts), "honour")]
    assert sum(skipped) == 60
    assert 15 < sum(skipped[:60]) < 45


def test_a_small_study_that_is_all_formulas_keeps_them(study):
    assert streamed(added(study, [LICENCE] * 30), "licence") == 30


def test_a_transcribers_note_keeps_its_place_through_repairs(study, tmp_path):
    text = f"The ﬁrst govern-\nment ﬂed. {prose(0)}\n\nTranscriber's note: the tape ends.\n\n{prose(1, 2, 'pit')}"
    (tmp_path / "talk_1970.txt").write_text(text, "utf-8")
    study.add(tmp_path / "talk_1970.txt", language="en")
    corpus = Corpus(study.folder)
    assert (marks(corpus, "tape"), streamed(corpus, "tape")) == ([("notice", True)], 0)
    assert marks(corpus, "pit") == [("none", False)] * 2
    assert corpus.text(corpus.used.row(0, named=True)).endswith(text.partition("ﬂed")[2])


def test_an_imprint_is_a_notice_only_at_the_edge_of_a_book(study):
    imprint = "The Salt Road, ISBN 978-0-00-000000-2, is shared under a Creative Commons licence."
    texts = [
        f"{imprint} {prose(0, 200)}",
        f"{prose(1, 100)} Nobody knew of Creative Commons. {prose(2, 100)}",
    ]
    corpus = added(study, [*texts, "I do like Creative Commons."])
    assert [mark for mark, _ in marks(corpus, "commons")] == ["notice", "none", "none"]
    assert streamed(corpus, "cart") > 395


def test_a_span_that_lost_an_end_is_dropped():
    signed = flagged("one two three", ((0, 3), (8, 13)))
    assert unflagged(signed) == ("one two three", ((0, 3), (8, 13)))
    assert unflagged(signed[1:]) == ("one two three", ((8, 13),))


def test_a_long_foreign_passage_is_marked_and_a_few_quoted_words_are_not(study):
    corpus = added(
        study, [f"{prose(0)} {FRENCH} {prose(1)} It was a fait accompli. Nous verrons. {prose(2)}"]
    )
    assert corpus.used["language"].to_list() == ["en"]
    assert marks(corpus, "conseil") == marks(corpus, "poussière") == [("foreign", True)]
    assert [streamed(corpus, word) for word in ("conseil", "verrons", "cart")] == [0, 1, 36]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("fr", FRENCH),
        ("fr", "Nous sommes très contents de vous voir dans notre ville."),
        ("de", "Wir haben gestern mit dem Bürgermeister über die neue Brücke und den Hafen gesprochen."),
        ("ru", "Вчера мы долго говорили о том, что будет с нашим городом через десять лет."),
        ("ka", "გუშინ ჩვენ დიდხანს ვისაუბრეთ იმაზე, თუ რა მოხდება ჩვენს ქალაქში ათი წლის შემდეგ."),
    ],
)
def test_a_short_row_in_another_language_is_known(study, code, text):
    found = added(study, [prose(0), text]).catalogue.select("language", "verdict").rows()
    assert found == [("en", "sound"), (code, "other-language")]


def test_the_users_word_on_a_language_stands(study):
    corpus = added(study, [prose(0), FRENCH], verdict="none")
    assert (corpus.used["language"].to_list(), streamed(corpus, "conseil")) == (["en", "fr"], 1)
    study.add([{"id": "x", "text": FRENCH, "language": "English"}], verdict="default", replace=True)
    corpus = Corpus(study.folder)
    assert (corpus.used["language"].to_list(), streamed(corpus, "conseil")) == (["English"], 1)


@pytest.mark.parametrize("shape", ["file", "frame", "iterator"])
def test_the_language_is_guessed_from_all_the_rows(study, tmp_path, shape):
    frame = pl.DataFrame({"text": [FRENCH] * 1100 + [prose(n, 3) for n in range(1700)], "year": 2000})
    frame.write_csv(tmp_path / "rows.csv")
    given = {"file": tmp_path / "rows.csv", "frame": frame, "iterator": frame.iter_rows(named=True)}
    study.add(given[shape])
    corpus = Corpus(study.folder)
    assert (corpus.language.code, len(corpus.used)) == ("en", 1700)


@pytest.mark.parametrize("sentences", [4, 30, 200])
def test_records_in_one_formula_are_all_kept_but_for_a_true_copy(study, sentences):
    chance, formula = random.Random(0), prose("form", sentences)
    names, goods = ["Ann Lee", "Tom Gray", "Mary Holt", "John Rudd"], ["spoons", "sheets", "hens"]
    texts = [
        f"{chance.choice(names)} stole {chance.choice(goods)} worth {n} shillings. {formula}"
        for n in range(100)
    ]
    corpus = added(study, [*texts, texts[7].replace(" ", "\n")])
    assert corpus.catalogue.filter(status="set-aside").select("id", "reason").rows() == [
        ("d100", 'It repeats "d7", which is counted instead.')
    ]


def test_setting_the_kept_copy_aside_makes_the_next_count(study):
    book = prose(0, 40)
    assert added(study, [book, book.replace("cart", "carl", 2), book]).used["id"].to_list() == ["d0"]
    study.overrule(set_aside="d0")
    assert Corpus(study.folder).used["id"].to_list() == ["d1"]
