import random
import re
import textwrap

import pytest

from wordtide.clean.cleaning import clean
from wordtide.clean.speller import speller_for
from wordtide.languages import language_for
from wordtide.read.document import Document
from wordtide.settings import Intake

FUNCTION_WORDS = {
    "el": "και το της την του να με για από που στο των",
    "en": "the of and to in that with for was",
}


@pytest.fixture(scope="session")
def cleaned():
    def run(text, code="en", **settings):
        return clean(Document(text=text), language_for(code), Intake(**settings))

    return run


@pytest.fixture(scope="session")
def prose():
    """Lines of listed words in a seeded order, with function words and sentences."""
    listed = {}

    def write(code, sentences, seed=0):
        if code not in listed:
            speller = speller_for(language_for(code))
            listed[code] = sorted(
                filter(re.compile(f"[{speller.alphabet[1:]}]{{4,}}").fullmatch, speller.words)
            )
        chance = random.Random(seed)
        pools = FUNCTION_WORDS[code].split(), listed[code]
        made = [" ".join(chance.choice(pools[n % 2]) for n in range(14)) for _ in range(sentences)]
        return textwrap.fill(" ".join(f"{sentence.capitalize()}." for sentence in made), 70)

    return write
