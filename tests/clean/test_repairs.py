import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.clean import font_swaps
from wordtide.clean.cleaning import clean
from wordtide.clean.page_headers import drop_page_headers
from wordtide.languages import language_for
from wordtide.read.document import Document
from wordtide.settings import Intake


def agreement(text, truth):
    return sum(a == b for a, b in zip(text.split(), truth.split(), strict=True)) / len(truth.split())


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "the govern-\nment fell", "the government fell"),
        ("en", "the govern- \r\n\r\n  ment fell", "the government fell"),
        ("en", "the govern¬\fment fell", "the government\ffell"),
        ("en", "GOVERN-\nMENT", "GOVERNMENT"),
        ("en", "a horse-\ndrawn cart", "a horse-drawn cart"),
        ("en", "to-day and to-\nday", "to-day and to-day"),
        (
            "en",
            "welfare-to-\nwork, free-for-\nall, ill-gov-\nerned",
            "welfare-to-work, free-for-all, ill-governed",
        ),
        ("ru", "кто-\nто вышел из-\nза уг-\nла", "кто-то вышел из-за угла"),
        ("en", "Anglo-\nSaxon", "Anglo-Saxon"),
        ("en", "gov\u00adern\u00ad\nment, har\ufffebour", "government, harbour"),
        ("en", "the ﬁrſt oﬃce", "the first office"),
        ("en", "cafÃ© â€” open", "café — open"),
        ("el", "η διά-\nκριση", "η διάκριση"),
        ("el", "\u00b5ε τον \u2206ήμο", "με τον Δήμο"),
        ("el", "H πόλη τoυ Kώστα", "Η πόλη του Κώστα"),
        ("el", "Creative C\u03bfmmons", "Creative Commons"),
    ],
)
def test_mended(cleaned, code, text, expected):
    result = cleaned(text, code)
    assert result.text == expected
    assert result.repairs


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "both pre-\nand post-war"),
        ("en", "it rained -\nso we stayed"),
        ("en", "1914-\n1918"),
        ("en", "a list:\n-\nmilk"),
        ("en", "5 \u00b5m of São Tomé"),
        ("el", "το New York Times και η βιταμίνη A στο café"),
    ],
)
def test_left_alone(cleaned, code, text):
    result = cleaned(text, code)
    assert (result.text, result.repairs) == (text, ())


@pytest.mark.parametrize(
    ("true", "taken_for"), [("cp1253", "latin-1"), ("mac_greek", "mac_roman"), ("utf-8", "latin-1")]
)
def test_a_wrong_code_page_is_undone_beside_sound_text(cleaned, prose, true, taken_for):
    sound, spoilt = prose("el", 20, seed=1) + "\nLe café de Molière\n", prose("el", 60)
    result = cleaned(sound + spoilt.encode(true).decode(taken_for), "el")
    assert (result.verdict, result.text) == ("sound", sound + spoilt)


def shuffled(letters, seed):
    return str.maketrans(letters, "".join(random.Random(seed).sample(letters, len(letters))))


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("code", "letters"), [("el", "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώ"), ("en", "abcdefghiklmnoprstuvwy")]
)
def test_any_swap_of_letters_is_learnt(cleaned, prose, code, letters, seed):
    truth = prose(code, 200)
    result = cleaned(truth.translate(shuffled(letters, seed)), code)
    assert result.verdict == "sound"
    assert agreement(result.text, truth) > 0.97


def test_letters_that_share_a_symbol_are_told_apart_and_sound_pages_stay(cleaned, prose):
    sound, truth = prose("el", 100, seed=1), prose("el", 150)
    font = str.maketrans("αρνλτθφΤΚ", "ξααββδδΨΞ")
    first, rest = cleaned(f"{sound}\n\n{truth.translate(font)}", "el").text.split("\n\n")
    assert first == sound
    assert agreement(rest, truth) > 0.95


def test_swapped_capitals_alone_are_learnt(cleaned, prose):
    truth = prose("el", 200)
    assert cleaned(truth.translate(str.maketrans("ΤΣ", "Σ\u03a2")), "el").text == truth


def test_lost_spaces_come_back(cleaned, prose):
    truth = prose("el", 30)
    assert cleaned(truth.replace(" ", "\ufffd"), "el").text == truth


def test_spaced_words_are_closed(cleaned, prose):
    body = prose("el", 5)
    result = cleaned(f"{body}\n" + "το  θ έ α τ ρ ο  της  π ό λ η ς\n" * 2, "el")
    assert result.text.split()[-4:] == ["το", "θέατρο", "της", "πόλης"]


def paginate(body, page, joint):
    lines = body.split("\n")
    return joint.join(page(n // 20 + 1, "\n".join(lines[n : n + 20])) for n in range(0, len(lines), 20))


@pytest.mark.parametrize("joint", ["\f", "\n\n\n\n", "\n"])
@pytest.mark.parametrize(
    "page",
    [
        lambda n, text: f"{text}\n{n}",
        lambda n, text: f"{text}\n- {n} -",
        lambda n, text: f"A History of Harbours\n{text}",
        lambda n, text: f"A History of Harbours\n{text}\n{n}",
        lambda n, text: f"{n} | Harbours\n{text}" if n % 2 else f"The Northern Coast | {n}\n{text}",
    ],
)
def test_page_headers_go(cleaned, prose, page, joint):
    body = prose("en", 200)
    assert cleaned(paginate(body, page, joint)).text.split() == body.split()


def test_a_word_is_joined_across_a_page(cleaned, prose):
    pages = [f"Harbours\nment {prose('en', 8, seed=n)} govern-\n{n}" for n in range(1, 7)]
    assert cleaned("\f".join(pages)).text.count("government") == 5


@pytest.mark.parametrize(
    ("part", "joint"),
    [
        ("{n}\n\n{text}\nAnd the tide came in again", "\n\n"),
        ("{text}\nAnd the tide came in again.", "\f"),
        ("PILOT\n{text}\nMATE\n{text}\nPILOT\nAye.", "\f"),
        ("Article {n}\n{text}", "\n\n"),
        ("{year}\n{text}", "\f"),
        ("This page is number {n} of a very short book", "\f"),
    ],
)
def test_refrains_speakers_and_headings_stay(cleaned, prose, part, joint):
    text = joint.join(part.format(n=n, year=1900 + n, text=prose("en", 4, seed=n)) for n in range(1, 9))
    assert cleaned(text).text == text


def test_nothing_changes_when_asked(cleaned):
    text = "the ﬁrst govern-\nment"
    assert cleaned(text, repair=False).text == cleaned(text, as_is=True).text == text
    assert clean(Document(text=text, tokenised=True), language_for("en"), Intake()).text == text


PIECES = [
    "-\n",
    "\f",
    "\n\n\n\n",
    " ",
    "\n",
    "12",
    "\u00ad",
    "\ufffd",
    "\ud800",
    "İ",
    "και",
    "o",
    "Ù",
    "ς",
    "word",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=60), st.integers(1, 40), st.sampled_from(["el", "en", "xx"])
)
def test_any_text_is_judged_the_same_twice(cleaned, pieces, times, code):
    text = "".join(pieces) * times
    result = cleaned(text, code)
    assert result == cleaned(text, code)
    assert (result.reason is None) == (result.verdict == "sound")
    assert result.repairs or result.text == text


def test_a_swap_that_leaves_words_plausible_is_learnt(cleaned, prose):
    truth = prose("el", 150)
    assert agreement(cleaned(truth.translate(str.maketrans("αο", "οα")), "el").text, truth) > 0.97


@pytest.mark.parametrize(
    ("line", "joint"),
    [("The farmer sold {} horses at the market.", "\n\n\n\n"), ("the farmer sold {} horses", "\n")],
)
def test_generated_lines_that_count_up_are_not_page_numbers(line, joint):
    text = joint.join(
        f"{line.format(n)}\n{f'{letter}ow and then ' * 40}{joint[1:] and '.'}"
        for n, letter in enumerate("bchlmnrs", 1)
    )
    assert drop_page_headers(text) == (text, 0)


def test_scattered_ocr_errors_start_no_search_for_a_swap(cleaned, prose, monkeypatch):
    chance = random.Random(0)
    noisy = "".join(
        chance.choice("abcdefghijklmnopqrstuvwxyz") if letter.isalpha() and chance.random() < 0.04 else letter
        for letter in prose("en", 200)
    )
    searches = []
    monkeypatch.setattr(font_swaps, "_learn_fonts", lambda *given: searches.append(given) or [])
    result = cleaned(noisy)
    assert (result.text, searches) == (noisy, [])
    assert result.known_words < 0.9


def test_one_swapped_letter_in_a_few_pages_is_still_found(cleaned, prose):
    sound, truth = prose("el", 450, seed=1), prose("el", 150)
    rest = cleaned(f"{sound}\n\n{truth.replace('π', 'ð').replace('τ', 'ô')}", "el").text.split("\n\n")[1]
    assert agreement(rest, truth) > 0.97
