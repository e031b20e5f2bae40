import random
import re
from itertools import product

import pytest

from wordtide.clean.barzokas import algorithm_1
from wordtide.clean.cleaning import beyond_repair
from wordtide.clean.speller import speller_for
from wordtide.errors import MissingExtra, SettingError
from wordtide.languages import language_for

GREEK = language_for("el")
KATHAREVOUSA = (
    "Ἡ ἐπιτροπὴ συνῆλθεν ἐν τῇ αἰθούσῃ τοῦ δημαρχείου καὶ ἀπεφάσισεν ὅπως σταλῶσιν εἰς τὰς νήσους δύο πλοῖα, "
    "διότι ὁ χειμὼν ἦτο βαρὺς καὶ οἱ κάτοικοι ἐστεροῦντο σίτου. "
)


def invented(words):
    chance = random.Random(0)
    return "\n".join(" ".join(chance.choices(words, k=12)) + "." for _ in range(300))


@pytest.mark.parametrize("code", ["en", "el", "xx"])
@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "1912",
        "omg sooo gr8 #tide @you http://example.org/a?b=1",
        "the cat sat on the mat\n" * 3,
        invented([f"w{n}" for n in range(500)]),
        invented([letter * 3 for letter in "abcdefghijklmnopqrstuvwxyz"]),
        invented(["".join(letters) for letters in product("bkqxz", "aeu", "jvw", "qo", "zxt")]),
        invented([f"topic_{n}_word" for n in range(50)]),
        invented(list("abcdefg")),
    ],
    ids=lambda text: text[:8],
)
def test_short_and_invented_texts_are_used_whole(cleaned, text, code):
    result = cleaned(text, code)
    assert (result.verdict, result.text) == ("sound", text)


@pytest.mark.parametrize(
    "text", ["", " \n\f\n", "... --- ...", "Scanned by the library\f" * 40, "Α\n.Π\n.Θ\n\n\n\n" * 40]
)
def test_no_content(cleaned, text):
    result = cleaned(text, "el")
    assert (result.verdict, result.text) == ("no-content", text)


def test_lost_letters_are_garbled_and_the_text_is_kept(cleaned, prose):
    text = re.sub("[ηικλμνοπρυάέήίό]", " ", prose("el", 60))
    result = cleaned(text, "el")
    assert (result.verdict, result.text) == ("garbled", text)
    assert "% of sampled words are damaged" in result.reason
    assert cleaned(text, "el", verdict="none").verdict == "sound"
    assert beyond_repair(text, GREEK)


@pytest.mark.parametrize("code", ["en", "el", "xx"])
def test_glyph_numbers_are_garbled(cleaned, prose, code):
    glyphs = "".join(chr(ord(c) - 29) if c > "\n" else c for c in prose("en", 8) if c.isascii()).replace(
        "H", "\x05"
    )
    assert cleaned(glyphs, code).verdict == "garbled"


def test_a_repairable_layer_needs_no_ocr(cleaned, prose):
    misread = prose("el", 30).encode("cp1253").decode("latin-1")
    assert not beyond_repair(misread, GREEK)
    assert cleaned(misread, "el", repair=False).verdict == "garbled"


def test_another_language_is_named_and_a_bilingual_book_is_kept(cleaned, prose):
    english, greek = prose("en", 60), prose("el", 60)
    assert "English" in cleaned(english, "el").reason
    assert cleaned(greek, "en").verdict == "other-language"
    assert cleaned(f"{english}\n{greek}", "el").verdict == "sound"
    assert cleaned(english, "xx").verdict == "sound"


def test_katharevousa_is_used_and_marked(cleaned, prose):
    result = cleaned(KATHAREVOUSA * 5, "el")
    assert (result.verdict, result.register, result.text) == ("sound", "older", KATHAREVOUSA * 5)
    assert cleaned(prose("el", 30), "el").register is None


@pytest.mark.parametrize(("code", "letters"), [("en", "ceilnrtu"), ("el", "αεινορτυ")])
def test_ocr_noise_is_used(cleaned, prose, code, letters):
    chance = random.Random(0)
    noisy = "".join(
        chance.choice(letters) if c.isalpha() and chance.random() < 0.04 else c for c in prose(code, 100)
    )
    result = cleaned(noisy, code)
    assert (result.verdict, result.text) == ("sound", noisy)
    assert 0.6 < result.known_words < 0.9


@pytest.fixture
def hunspell():
    try:
        algorithm_1("", speller_for(GREEK))
    except MissingExtra as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("θάλασσα " * 100, "sound"),
        ("θάλασσα " * 99 + "και english " * 50, "no-content"),
        ("θάλασσα θλσσ \u03a2το " * 100, "garbled"),
    ],
    ids=["sound", "short", "misspelt"],
)
def test_algorithm_1(hunspell, cleaned, text, verdict):
    assert cleaned(text, "el", verdict="barzokas").verdict == verdict


def test_algorithm_1_is_for_greek(cleaned):
    with pytest.raises(SettingError, match="Greek"):
        cleaned("some text", "en", verdict="barzokas")


@pytest.mark.parametrize(
    ("book", "verdict", "mended"),
    [
        ("malformed/openBook1417", "sound", "την εφαρμογή αυτών των δράσεων"),
        ("no-contents/openBook1193", "sound", "Φεβρουαρίου 1904"),
        ("parsable/openBook125", "no-content", ""),
        ("parsable/openBook1096", "garbled", ""),
    ],
)
def test_real_books(cleaned, real_corpus, book, verdict, mended):
    result = cleaned((real_corpus("greek-books") / f"openbook/text/{book}.txt").read_text("utf-8"), "el")
    assert result.verdict == verdict
    assert mended in result.text


def test_old_spelling_is_neither_damage_nor_a_swap(cleaned, prose):
    old = (
        prose("en", 150).replace("w", "vv").replace("ive", "iue").replace("ave", "aue").replace(" un", " vn")
    )
    result = cleaned(old)
    assert (result.verdict, result.text) == ("sound", old)


def test_misread_quotation_marks_are_no_damage(cleaned, prose):
    assert cleaned(re.sub(r"(the|of) (\w+)", "\\1 \x93\\2\x94", prose("en", 30))).verdict == "sound"
