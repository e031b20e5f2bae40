"""Each cause is planted in texts in which nothing else differs, and must be named."""

import random
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Prose

from wordtide.analysis.authors import author_keys
from wordtide.present.terminal import as_text

PROSE = Prose()
WORD, OTHER, THIRD = (PROSE.topics[number][3] for number in range(3))
NOTICE = f"Any {WORD} may copy {{}} under these liberal {{}} terms if kindly {{}} asked by post".split()


def changes(study, later, earlier=lambda text, rng: text, **options):
    rng, rows = random.Random(0), []
    for number in range(80):
        treat, year = (later, 2000) if number % 2 else (earlier, 1900)
        rows.append({"text": treat(PROSE.text(rng), rng), "year": year, "author": f"author {number}"})
    study.add(rows, language="en", verdict="none", repair=False)
    study.train(periods=["1900", "2000"], dim=32, epochs=5, replicates=1, min_tokens=1000, sample=0.003)
    return study.changes(all=True, neighbours=False, **options)


def row(result, word):
    return result.frame.row(by_predicate=pl.col("word") == word, named=True)


def with_uses(write, times=12):
    """Put words into sentences of any subject."""

    def treat(text, rng):
        words = text.split()
        for _ in range(times):
            words.insert(rng.randrange(1, len(words)), write(rng))
        return " ".join(words)

    return treat


def assert_quiet(result, unexplained=3):
    assert result.frame.filter("changed")["word"].to_list() == []
    assert len(result.frame.filter(pl.col("score").is_null(), pl.col("why").is_null())) <= unexplained


def test_a_new_sense_is_usage_and_leads_the_list_before_a_phrase_and_a_name(study):
    def later(text, rng):
        text = re.sub(rf"\b{PROSE.topics[7][2]}\b|\b{PROSE.topics[7][4]}\b", WORD, text)
        text = with_uses(lambda _: f"{OTHER} {PROSE.topics[9][20]}")(text, rng)
        return with_uses(lambda _: f"{THIRD} {PROSE.topics[10][20]}".title())(text, rng)

    result = changes(study, later)
    assert [row(result, word)["why"] for word in (WORD, OTHER, THIRD)] == ["usage", "phrase", "name"]
    assert result[0].word == WORD
    phrase = f"{OTHER} {PROSE.topics[9][20]}"
    share = sum(study.frequency(phrase, period="2000")["count"]) / row(result, OTHER)["count_to"]
    assert row(result, OTHER)["because"] == f'{share:.0%} of the later uses are "{phrase}".'
    assert row(result, PROSE.topics[4][0])["why"] is None
    shown = as_text(study.changes(neighbours=False).frame)
    places = [
        shown.index(text) for text in ("Changes of use", f"\n{WORD} ", "Set phrases", f"\n{OTHER} ", "Names")
    ]
    assert places == sorted(places)
    sheet = study.review(measure="default")
    assert "why" not in sheet.frame.columns
    assert all(f"[{WORD}]" in line.lower() for line in sheet[0].sentences_to.splitlines())


def test_a_formula_with_blanks_is_no_finding_however_many_copy_it(study):
    def notice(rng):
        return " ".join(NOTICE).format(*(rng.choice(rng.choice(PROSE.topics)) for _ in range(3))) + "."

    result = changes(study, lambda text, rng: " ".join([text, *(notice(rng) for _ in range(8))]))
    assert_quiet(result, unexplained=1)
    assert row(result, "liberal")["why"] == "passage"
    assert "may copy … under these liberal" in row(result, "liberal")["because"]


def test_a_copied_context_counts_once_but_the_counts_stay_true(study):
    copied = (
        f"the {PROSE.topics[5][0]} of {PROSE.topics[5][1]} and {WORD} in {PROSE.topics[5][2]} to {THIRD}x"
    )
    result = changes(study, with_uses(lambda _: copied))
    assert (row(result, WORD)["why"], row(result, WORD)["changed"]) == ("passage", False)
    assert row(result, WORD)["count_to"] == study.frequency(WORD, period="2000")[0]["count"]
    assert WORD not in study.changes(neighbours=False)["word"]
    assert WORD in study.changes(why="passage", top=100, neighbours=False)["word"]


def test_counts_take_in_the_sentences_that_the_test_skips(study):
    rng = random.Random(1)
    story = PROSE.text(rng, 12)
    study.add(
        [{"text": f"{PROSE.text(rng)} {story}", "year": 1900 + n % 2} for n in range(30)], language="en"
    )
    study.train(periods=["1900", "1901"], dim=16, epochs=1, replicates=1, min_tokens=1000)
    found = row(study.changes(all=True, neighbours=False), "the")
    assert [found["count_from"], found["count_to"]] == study.frequency("the")["count"]


def test_misreadings_are_neither_changed_nor_new_words(study):
    confused = {"e": "c", "n": "u", "o": "0", "l": "1"}
    result = changes(
        study, lambda text, rng: "".join(confused.get(c, c) if rng.random() < 0.15 else c for c in text)
    )
    assert_quiet(result)
    assert row(result, "thc")["because"].endswith('spelling of "the".')
    assert any("confuse" in note and "c/e" in note for note in result.notes)


def test_a_rare_word_that_is_mostly_a_misreading_of_a_common_one_is_no_finding(study):
    def written(text, rng, word, as_, share):
        return re.sub(rf"\b{word}\b", lambda _: as_ if rng.random() < share else word, text)

    def earlier(text, rng):
        text = written(text, rng, PROSE.topics[0][0], "quester", 1)
        return written(text, rng, PROSE.topics[5][0], "guester", 0.03)

    def later(text, rng):
        text = with_uses(lambda _: "zeppelin")(written(text, rng, PROSE.topics[0][0], "quester", 1), rng)
        return written(text, rng, "quester", "guester", 0.2)

    assert row(changes(study, later, earlier), "guester")["because"].startswith(
        'One side confuses it with "quester"'
    )


def test_a_word_that_takes_in_another_through_lost_accents_is_no_finding(study):
    plain = PROSE.topics[1][0]
    accented = {
        word: re.sub("([aeiou])", "\\1\u0301", word, count=1) for word in [plain, *PROSE.topics[2][:8]]
    }
    accented[PROSE.topics[0][0]] = accented.pop(plain)

    def written(lost):
        def word(match, rng):
            spelling = accented.get(match[0].lower(), match[0])
            return spelling.replace("\u0301", "") if rng.random() < lost else spelling

        return lambda text, rng: re.sub(r"\w+", lambda match: word(match, rng), text)

    assert row(changes(study, written(0.6), written(0)), plain)["why"] == "spelling"


def test_a_reform_of_spelling_is_no_change_and_hides_none(study):
    def later(text, _):
        return re.sub(rf"\b{PROSE.topics[7][0]}\b", steady, text).replace("k", "q")

    steady = next(word for word in PROSE.topics[0] if "k" not in word)
    result = changes(study, later)
    assert result.frame.filter("changed")["word"].to_list() == [steady]
    assert len(result.frame.filter(pl.col("score").is_null(), pl.col("why").is_null())) == 0


def test_a_respelt_word_is_listed_as_that_and_can_be_tested_once_it_is_merged(study):
    word = next(word for word in PROSE.topics[0] if "k" in word)
    respelt = word.replace("k", "q")

    def later(text, _):
        return re.sub(rf"\b({PROSE.topics[7][0]}|{PROSE.topics[7][1]})\b", word, text).replace(word, respelt)

    result = changes(study, lambda text, rng: later(text, rng).replace("k", "q"))
    assert (row(result, respelt)["why"], row(result, respelt)["changed"]) == ("spelling", False)
    study.train(merge=[(respelt, word)])
    assert row(study.changes(all=True, neighbours=False), word)["why"] == "usage"


def test_punctuation_moves_no_word(study):
    def with_opener(text, _):
        return re.sub(r"\. ", ". However ", text, count=25)

    result = changes(study, lambda text, rng: with_opener(text, rng).replace(".", ""), with_opener)
    assert_quiet(result, unexplained=0)
    assert any("Punctuation" in note for note in result.notes)


def test_a_compound_that_loses_its_hyphen_moves_neither_part(study):
    compound = with_uses(lambda _: f"{WORD}-{OTHER}")
    result = changes(study, lambda text, rng: compound(text, rng).replace("-", " "), compound)
    assert_quiet(result, unexplained=0)
    assert row(result, f"{WORD}-{OTHER}")["why"] == "spelling"


def test_short_texts_are_compared_with_the_openings_of_long_ones(study):
    def opening(rng):
        return PROSE.text(rng, 12, topic=7).replace(PROSE.topics[7][0], WORD)

    result = changes(
        study,
        lambda _, rng: opening(rng),
        lambda text, rng: f"{opening(rng)} {text} {PROSE.text(rng, 40, 0)}",
    )
    assert row(result, WORD)["why"] == "length"
    assert any("differ in length" in note for note in result.notes)


def test_a_word_of_another_language_is_no_finding(study):
    french = re.findall(
        r"\w+", "les dans pour une avec cette sont nous vous mais leur très être aussi depuis toujours"
    )
    english = re.findall(
        r"\w+", "we would have been with them when they were there because it was which should not be"
    )

    def ordinary(text, rng):
        return " ".join(f"{word} {rng.choice(english)} {rng.choice(english)}" for word in text.split())

    def quotation(rng):
        return " ".join([*rng.sample(french, 8), WORD, *rng.sample(french, 8)])

    result = changes(study, lambda text, rng: with_uses(quotation, 6)(ordinary(text, rng), rng), ordinary)
    assert row(result, WORD)["why"] == row(result, "toujours")["why"] == "language"
    assert "French" in row(result, WORD)["because"]


def speeches_in_rows(study, **columns):
    """Every speech has a subject of its own, and nothing changes."""
    rng, rows = random.Random(0), []
    for speech in range(120):
        sentences = PROSE.text(rng, 24, topic=speech // 2 % len(PROSE.topics), taste=True).split(". ")
        more = {name: make(speech) for name, make in columns.items()}
        rows += [{"text": f"{sentence}.", "year": 1900 + speech % 2, **more} for sentence in sentences]
    study.add(rows, language="en", verdict="none", repair=False)
    study.train(periods=["1900", "1901"], dim=16, epochs=5, replicates=1, min_tokens=1000, sample=0.003)
    return study.changes(all=True, neighbours=False)


def test_the_column_that_groups_rows_is_found(study):
    result = speeches_in_rows(study, speech=lambda n: f"s{n}", house=lambda n: "ab"[n // 2 % 2])
    assert (result.unit.name, result.unit.counts) == ("speech", (60, 60))
    assert_quiet(result, unexplained=0)


def test_a_count_of_words_is_not_taken_for_a_source(study):
    rng, rows = random.Random(0), []
    for number in range(600):
        kind = rng.randrange(70)
        text = " ".join(PROSE.text(rng, 24, topic=kind % len(PROSE.topics), taste=True).split()[: 20 + kind])
        rows.append({"text": text, "year": 1900 + number % 2, "words": 20 + kind})
    study.add(rows, language="en", verdict="none", repair=False)
    study.train(periods=["1900", "1901"], dim=16, epochs=1, replicates=1, min_tokens=1000)
    assert study.changes(neighbours=False).unit.name == "document"


def test_neighbouring_rows_are_joined_and_check_does_not_certify_them_apart(study):
    result = speeches_in_rows(study)
    assert result.unit.name == "run of documents"
    assert_quiet(result, unexplained=0)
    assert not study.changes(unit="document", neighbours=False).unit.is_independent
    assert "certifies nothing" in " ".join(study.check(unit="document", splits=1).notes)


@pytest.mark.parametrize(
    "spellings",
    [
        ["Émile Zola", "Zola, Émile", "ZOLA, EMILE (1840-1902)", "E. Zola", "Mr. Emile  Zola"],
        ["Νίκος Καζαντζάκης", "Καζαντζάκης, Νίκος", "ΝΙΚΟΣ ΚΑΖΑΝΤΖΑΚΗΣ", "Ν. Καζαντζάκης"],
    ],
)
def test_one_person_spelt_in_several_ways_is_one_author(spellings):
    assert author_keys(pl.Series(spellings)).n_unique() == 1


def test_different_people_stay_apart():
    names = [
        "John Adams",
        "John Quincy Adams",
        "Jane Adams",
        "J. Adams",
        "George Bush",
        "George W. Bush",
        "user 1",
    ]
    assert author_keys(pl.Series([*names, "user 2"])).n_unique() == len(names) + 1


@given(st.lists(st.text(max_size=12), max_size=8))
def test_any_name_has_the_key_of_its_copy(names):
    keys = author_keys(pl.Series(names * 2, dtype=pl.String)).to_list()
    assert keys[: len(names)] == keys[len(names) :]
