import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.folding import fold
from wordtide.corpus.ingest.splitting import split
from wordtide.corpus.tokenise import spans_in
from wordtide.languages import language_for


def sentences(text, code="en", tokenised=False):
    language = language_for(code)
    found = split(pl.Series([text]), language, tokenised=tokenised)
    words = pl.select(fold(pl.lit(found.forms[found.tokens]), language)).to_series().to_numpy()
    return [" ".join(part) for part in np.split(words, found.token_starts[1:-1]) if len(part)]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "It rained.\nThe line\nbreaks here! Why?", ["it rained", "the line breaks here", "why"]),
        ("en", "Mr. Smith met J. Doe in the U.S. Senate.", ["mr smith met j doe in the u.s. senate"]),
        (
            "en",
            "A title\n\nIts first page ends\n\nand goes on.",
            ["a title", "its first page ends and goes on"],
        ),
        ("en", "no capitals here. still two sentences.", ["no capitals here", "still two sentences"]),
        ("en", "Don’t pay 1,000.50 for self-rule--ever", ["don't pay 1,000.50 for self-rule ever"]),
        ("en", "no\u00a0break\u202fspaces and soft\u00adhyphens", ["no break spaces and softhyphens"]),
        ("en", 'He said "Go." She went.', ["he said go", "she went"]),
        (
            "el",
            "Τί εἶναι τὸ ὄνομά σου; Ὁ νόμος καὶ ὁ νομός.",
            ["τι είναι το όνομα σου", "ο νόμος και ο νομός"],
        ),
        ("el", "Πες ό,τι θες απ’το σπίτι", ["πες ό,τι θες απ το σπίτι"]),
        ("sv", "Qvinnan är här; a\u030ar 1882.", ["qvinnan är här år 1882"]),
        ("de", "Die Straße ist groß. Am 3. Mai kam er.", ["die straße ist groß", "am 3 mai kam er"]),
        ("fr", "L'homme qu’elle aime", ["l homme qu elle aime"]),
        ("hi", "यह हिन्दी है। दूसरा वाक्य।", ["यह हिन्दी है", "दूसरा वाक्य"]),
        ("tr", "IŞIK İstanbul", ["ışık istanbul"]),
        ("ru", "Это ёлка. Вот и всё.", ["это елка", "вот и все"]),
        ("zh", "２０２２年经济增长3.5%。真的吗？是的", ["2022 年 经济 增长 3.5", "真的 吗", "是 的"]),
    ],
)
def test_sentences_and_words(code, text, expected):
    assert sentences(text, code) == expected


def test_tokenised_text_has_a_sentence_on_each_line():
    assert sentences("a . b\r\nc d", tokenised=True) == ["a . b", "c d"]


@given(st.lists(st.text(" \n.!aBé1'-ς\u0301", min_size=1), min_size=1, max_size=4), st.booleans())
def test_sentences_cover_every_byte_and_letter(texts, tokenised):
    found = split(pl.Series(texts), language_for("en"), tokenised=tokenised)
    assert set(np.cumsum([len(text.encode()) for text in texts])) <= set(found.byte_starts)
    assert found.byte_starts[-1] == len("".join(texts).encode())
    assert [c for c in "".join(found.forms[found.tokens]) if c.isalnum()] == [
        c for c in "".join(texts) if c.isalnum()
    ]


@given(
    st.text(' \n.。@#/:aw1我们经济國אב"میها\u200c😀\u200d', min_size=1),
    st.sampled_from(["en", "zh", "fa", "he"]),
)
def test_every_token_is_found_in_its_text_with_no_letter_between(text, code):
    found = split(pl.Series([text]), language_for(code), tokenised=False)
    forms = found.forms[found.tokens].to_list()
    inside = {place for start, end in spans_in(text, forms) for place in range(start, end)}
    assert inside >= {place for place, character in enumerate(text) if character.isalnum()}
