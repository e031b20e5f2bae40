import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.errors import SettingError
from wordtide.languages import DEFINED, language_for
from wordtide.languages.detect import detect_language, spread_sample

GREEK = language_for("el")


def fold_in_polars(form, language):
    word = pl.Series([unicodedata.normalize("NFD", form.lower())])
    for pattern, replacement in language.folding:
        word = word.str.replace_all(pattern, replacement)
    return unicodedata.normalize("NFC", word[0])


@pytest.mark.parametrize("name", ["el", "EL", " el ", "el-GR", "el_GR.UTF-8", "ell", "gre", "Greek", "grc"])
def test_greek_goes_by_many_names(name):
    assert language_for(name) is GREEK


def test_another_code_gets_the_defaults():
    assert (language_for("FI-fi").code, language_for("fi").folding) == ("fi", ())
    assert "ja" in language_for("fi").stop_words()
    assert language_for("xx").stop_words() == frozenset()


@pytest.mark.parametrize("name", ["", "e", "12", "not a language", "../el"])
def test_nonsense_is_refused(name):
    with pytest.raises(SettingError, match="ISO 639"):
        language_for(name)


@pytest.mark.parametrize(
    ("code", "forms", "expected"),
    [
        ("el", "τὸ καὶ τῆς τοὺς ἡ μιὰ ποὺ πὼς", "το και της τους η μια που πως"),
        ("el", "ἢ ή ποῦ πού πῶς πώς", "ή ή πού πού πώς πώς"),
        ("el", "ἄνθρωπός ᾠδὴ Ἑλλὰς ῥῆμα Μάϊος", "άνθρωπος ωδή ελλάς ρήμα μάιος"),
        ("el", "νόμος νομός μία θεός τσάι προϊόν", "νόμος νομός μία θεός τσάι προϊόν"),
        ("el", "τησ ςτάςη ΝΟΜΟΣ \u00b5ε σ' μέσ'", "της στάση νομος με σ' μέσ'"),
        ("la", "Rōmānus poëta cælum", "romanus poeta caelum"),
        ("sv", "Åbo idé", "åbo idé"),
    ],
)
def test_folding(code, forms, expected):
    assert [fold_in_polars(form, language_for(code)) for form in forms.split()] == expected.split()


@given(st.text("αεηιουωάήίόύώϊΐἀἔῆῶὸὺᾳπςσμγτΑΣ", min_size=1, max_size=7))
def test_python_and_polars_fold_alike(form):
    assert GREEK.fold(form) == fold_in_polars(form, GREEK)


@pytest.mark.parametrize(
    ("code", "old", "modern"),
    [
        ("sv", "qvinna", "kvinna"),
        ("sv", "hvad", "vad"),
        ("sv", "hafva", "hava"),
        ("sv", "bref", "brev"),
        ("sv", "godt", "gott"),
        ("de", "thür", "tür"),
        ("de", "seyn", "sein"),
        ("en", "publick", "public"),
        ("el", "κρίσις", "κρίση"),
        ("la", "jam", "iam"),
    ],
)
def test_some_rule_proposes_the_modern_spelling(code, old, modern):
    rules = DEFINED[code].old_spellings
    assert modern in {pl.Series([old]).str.replace_all(*rule)[0] for rule in rules}


def test_a_noun_is_not_a_stop_word():
    stop_words = language_for("sv").stop_words()
    assert "och" in stop_words
    assert "man" not in stop_words


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ἡ κυβέρνησις ἀπεφάσισε τὴν ἵδρυσιν σχολείων εἰς πάσας τὰς πόλεις τοῦ βασιλείου.", "el"),
        ("Ståndet ansåg att frågan om qvinnans rätt borde hänskjutas till utskottet.", "sv"),
        ("THE HARBOUR WAS CLOSED FOR THE WHOLE OF THAT WINTER.", "en"),
        ("1912 ... 14", "und"),
    ],
)
def test_detection(text, code):
    assert detect_language(text) == code


def test_a_sample_spans_the_text_and_cuts_no_word():
    words = " ".join(spread_sample(" ".join(f"<{n}>" for n in range(10_000)), 10, 100)).split()
    numbers = [int(word[1:-1]) for word in words if word[0] + word[-1] == "<>"]
    assert len(numbers) == len(words)
    assert numbers[0] < 1_000 < 9_000 < numbers[-1]
