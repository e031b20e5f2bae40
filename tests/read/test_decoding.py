import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.errors import InputError, SettingError
from wordtide.read.decoding import decode

GREEK = "Άλλοτε η κρίση σήμαινε γνώμη, σήμερα σημαίνει φτώχεια."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (GREEK, name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1253", "iso8859_7")
        ),
        ("\ufeff" + GREEK, "utf-16-be"),
        ("id,author\na,Ρίτσος\nb,Άγρας\n", "cp1253"),
        ("id;år\na;1850\n", "cp1252"),
        ("Größe, café à côté, naïve “£5”", "cp1252"),
        ("plain words " * 2000 + "Åbo " + "plain words " * 3000, "cp1252"),
        ("Слово меняет своё значение со временем.", "cp1251"),
        ("Hon såg ångbåten från bryggan i Göteborg, där hon väntade.", "mac_roman"),
        ("å", "utf-8"),
        ("Åbo\0", "utf-8"),
        ("id,name\n1,Müller\n2,José", "cp1252"),
        ("μου, ναι. Τα ψώνια", "cp1253"),
        ("", "utf-8"),
        ("Význam slov se časem mění a člověk si toho nevšimne. Příliš žluťoučký.", "cp1250"),
        ("Znaczenie słów zmienia się z czasem, a rząd tego nie zauważa.", "cp1250"),
        ("Znaczenie słów zmienia się z czasem, a rząd tego nie zauważa.", "iso8859_2"),
        ("Kelimelerin anlamı zamanla değişir ve çoğu kişi bunun farkına varmaz.", "cp1254"),
        ("Слово меняет своё значение со временем, и никто этого не замечает.", "koi8_r"),
        ("言葉の意味は時とともに変わるが、誰もそれに気づかない。", "shift_jis"),
        ("词语的意义随着时间而改变，但是没有人注意到。", "gb18030"),
        ("Καβάφης", "cp1253"),
        ("Straße", "cp1252"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_text_comes_back(text, encoding):
    assert decode(text.encode(encoding)) == text.removeprefix("\ufeff")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_read_as_anything_else(text):
    with suppress(InputError):  # Many control characters make it binary.
        assert decode(text.encode()) == text


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])))
def test_utf8_without_control_characters_is_never_refused(text):
    assert decode(f"a {text}".encode()) == f"a {text}"


@pytest.mark.parametrize("data", [random.Random(0).randbytes(4000), bytes(100), GREEK.encode() * 9 + b"\xce"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="--encoding"):
        decode(data)


def test_a_given_encoding_is_obeyed_or_the_fault_named():
    assert decode("Łódź".encode("cp1250"), "cp1250") == "Łódź"
    with pytest.raises(InputError, match="not utf-8"):
        decode(b"\xe5r", "utf-8")
    with pytest.raises(SettingError, match="not an encoding"):
        decode(b"a", "klingon")
