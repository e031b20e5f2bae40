"""The compiled rules give what the speller does, word by word."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wordtide.clean.sample import Sample
from wordtide.clean.speller import Kind, speller_for
from wordtide.languages import language_for

WORDS = {
    "en": "the Ship SAILED café naïve of an a I x qzxv thrumble İstanbul STRAẞE wh{at don't ship's 𝒜 😀x ,",
    "sv": "och Qvinnan hafva HVAD på å i är rätt ratt idé xzq blef Åbo wqvhv telefvon Москва ſå",
    "el": "και ΚΡΙΣΗ ΛΟΓΟΣ λόγος λογος ἄνθρωπος η β άέκτος τό Σε word",
    "und": "any words at all {",
}


@pytest.mark.parametrize("code", WORDS)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 99), st.sampled_from([" ", " ", "", "\n", "-", "e", "\u0301 "]))))
@example([(number, " ") for number in range(30)])
def test_a_sample_counts_its_words_as_the_speller_classes_them(code, choices):
    words, speller = WORDS[code].split(), speller_for(language_for(code))
    sample = Sample("".join(words[number % len(words)] + gap for number, gap in choices), speller)
    kinds = [speller[word] for word in sample.words]
    assert [sample.count(kind) for kind in Kind] == [kinds.count(kind) for kind in Kind]
    assert sample.broken == [word for word in sample.words if speller[word] == Kind.BROKEN]
    assert sample.fewest_broken <= len(sample.broken) <= sample.most_broken
    assert (sample.size, sample.distinct) == (len(kinds), len(set(sample.words)))
    assert sample.lone_letters == sum(len(word) == 1 for word in sample.words)
