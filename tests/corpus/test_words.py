import re
from collections import Counter
from itertools import pairwise

import invented
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import Study
from wordtide.errors import WordNotFound
from wordtide.settings import Wording

TINY = {"min_tokens": 1, "min_count": 1, "epochs": 1, "replicates": 1, "dim": 8}


def counts(study, *words):
    return dict(study.frequency(*words, period="all").frame.select("word", "count").rows())


def test_counts_match_a_plain_count(mice):
    early = Counter(re.findall(r"\w+", " ".join(row["text"] for row in invented.speeches()[:25]).lower()))
    for row in mice.frequency("*", period="1900-1949"):
        assert row["count"] == early[row.word]
        assert row.per_million == pytest.approx(1e6 * early[row.word] / early.total())


def test_greek_capitals_and_queries_find_their_accents(study):
    study.add(
        [("ΚΡΙΣΗ. Η κρίση και ἡ κρίσις. Οταν ο νόμος, όταν ο νόμος, ο νομός. ΝΟΜΟΣ", 1990)], language="el"
    )
    assert counts(study, "κριση") == counts(study, "ΚΡΙΣΗ") == counts(study, "κρίση") == {"κρίση": 2}
    assert counts(study, "νομος") == {"νόμος": 3, "νομός": 1}
    assert counts(study, "νομός", "όταν") == {"νομός": 1, "όταν": 2}
    assert counts(study, "κρισ*") == {"κρίση": 2, "κρίσις": 1}


def test_letters_that_are_not_mere_accents_stay_apart(study):
    study.add([("Han har ett hår här. Qvinnan och qvinnor.", 1880)], language="sv")
    assert counts(study, "har") == {"har": 1}
    assert counts(study, "hå*") == {"hår": 1}
    assert counts(study, "qvinn*") == {"qvinnan": 1, "qvinnor": 1}


def test_a_misspelt_word_gets_suggestions(mice):
    with pytest.raises(WordNotFound, match="Did you mean: keyboard"):
        mice.frequency("keybaord")


def test_listed_phrases_become_words_within_sentences(study):
    study.add([("The Cold War was a war. It was cold. War came. A cold\nwar.", 1960)], language="en")
    assert counts(study, "cold war", "war") == {"cold war": 2, "war": 4}
    study.train(phrases=["Cold War"], **TINY)
    assert counts(study, "cold war", "war", "cold") == {"cold_war": 2, "war": 2, "cold": 1}
    assert study.examples("cold war", every=True)["match"] == ["Cold War", "cold war"]
    assert study.neighbours("cold war")[0].word == "cold_war"


def test_a_concordance_runs_by_date_within_each_period(study):
    dates = {"a": "1999-05-02", "b": "1999-01-17", "c": None, "d": "2002-12-27", "e": "2002-02-21"}
    rows = [{"id": name, "date": date, "text": f"Commit {name}, and commit."} for name, date in dates.items()]
    study.add(rows, language="en")
    found = study.examples("commit", period="all", every=True)
    assert "".join(found["document"]) == "bbaaeeddcc"
    assert found["match"] == ["Commit", "commit"] * 5
    assert study.examples("commit", period="all", every=True, top=1)["date"] == ["1999-01-17"]
    assert "".join(study.examples("commit", period=["2002", "1999"], every=True)["document"]) == "eeddbbaa"


def test_stop_words_stay_unless_dropped(study):
    study.add([("The ship and the harbour and the anchor.", 1900)], language="en")
    study.train(**TINY)
    assert "the" in study.neighbours("ship")["neighbour"]
    study.train(drop_stop_words=True)
    assert set(study.neighbours("ship")["neighbour"]) == {"harbour", "anchor"}
    with pytest.raises(WordNotFound, match="stop word"):
        study.neighbours("the")


def test_spellings_and_lemmas_are_maps_over_the_vocabulary(study):
    study.add([("En qvinna såg qvinnor. En kvinna såg en tidning och en tidniug.", 1880)], language="sv")
    study.train(modernise=True, merge={"tidniug": "tidning"}, **TINY)
    assert counts(study, "qvinna", "tidning") == {"kvinna": 2, "tidning": 2}
    study.train(lemmas=True)
    assert counts(study, "kvinna") == {"kvinna": 3}


def test_a_book_on_one_line_is_read_to_its_end(study):
    filler = " ".join(f"word{number % 50}" for number in range(12_000))
    study.add([(filler + " lion tiger" * 200, 1900)], language="en")
    study.train(**TINY | {"epochs": 10, "sample": 0})
    assert study.neighbours("lion")[0].neighbour == "tiger"


@settings(max_examples=10)
@given(st.lists(st.lists(st.lists(st.sampled_from("abcd"), min_size=1), min_size=1), min_size=1, max_size=4))
def test_a_stream_holds_the_texts_word_for_word(tmp_path_factory, texts):
    study = Study(tmp_path_factory.mktemp("stream"))
    rows = [{"id": str(n), "text": "\n".join(map(" ".join, text))} for n, text in enumerate(texts)]
    study.add(rows, as_is=True, language="en")
    corpus = study.inquiry.corpus
    stream = corpus.stream(corpus.used.reverse(), Wording(), 1)
    starts = stream.sentence_starts
    sentences = [[stream.words[i] for i in stream.ids[a:b]] for a, b in pairwise(starts)]
    assert sentences == [sentence for text in reversed(texts) for sentence in text]


def test_counts_and_sentences_agree_on_a_word_typed_without_accents(study):
    sea = " ".join(f"Η θάλασσα {n} λάμπει." for n in range(30))
    study.add([(f"{sea} Μια θαλασσα. Λέει πως ξέρει πώς, και πως φεύγει.", 1990)], language="el")
    for query, expected in (("θαλασσα", {"θάλασσα": 30}), ("πως", {"πως": 2}), ("πως|πώς", {"πως|πώς": 3})):
        assert counts(study, query) == expected
        assert len(study.examples(query, every=True)) == sum(expected.values())
    assert '"πώς" is counted apart' in study.frequency("πως").notes[0]


def test_a_concept_counts_each_of_its_uses_once(study):
    study.add([("The Cold War was a war. Warships came, and peace. Nations slept.", 1960)], language="en")
    concept = "cold war | war* | peace | truce"
    assert counts(study, concept, "war") == {"cold war|war*|peace|truce": 4, "war": 2}
    found = study.examples(concept, every=True)
    assert found["match"] == ["Cold War", "war", "Warships", "peace"]
    assert '"truce" does not occur' in found.notes[0]
    study.train(**TINY)
    assert not {"cold", "war", "peace"} & set(study.neighbours(concept)["neighbour"])
    with pytest.raises(WordNotFound, match="holds no word"):
        study.frequency("|")
