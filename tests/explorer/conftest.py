import random
import re
import shutil
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import invented
import pytest
import uvicorn
from prose import Prose

from wordtide import Study
from wordtide.explorer import create_app
from wordtide.explorer.server import listen


@contextmanager
def serving(study):
    app = create_app(study)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with listen(0) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}{app.state.home}".removesuffix("/")
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def site(mice, tmp_path_factory):
    """The address of an explorer over a copy of the invented corpus."""
    with serving(Study(shutil.copytree(mice.folder, tmp_path_factory.mktemp("site") / "mice"))) as address:
        yield address


@pytest.fixture
def own_site(own_mice):
    with serving(own_mice) as address:
        yield address


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Texts with a change of meaning, a set phrase, a name and a copied formula, and an explorer over them."""
    prose, rng, rows = Prose(), random.Random(0), []
    topics = prose.topics
    meaning, phrase, name = (topics[number][3] for number in range(3))
    for number in range(80):
        text = prose.text(rng)
        if number % 2:
            words = re.sub(rf"\b{topics[7][2]}\b|\b{topics[7][4]}\b", meaning, text).split()
            for pair in 12 * [f"{phrase} {topics[9][20]}", f"{name} {topics[10][20]}".title()]:
                words.insert(rng.randrange(1, len(words)), pair)
            for _ in range(8):
                blanks = (rng.choice(rng.choice(topics)) for _ in range(2))
                words.append(
                    "Anyone may copy {} under these liberal terms if kindly asked by {}.".format(*blanks)
                )
            text = " ".join(words)
        year, side = (2000, "new") if number % 2 else (1900, "old")
        rows.append({"text": text, "year": year, "side": side, "author": f"author {number}"})
    study = Study(tmp_path_factory.mktemp("varied") / "study")
    study.add(rows, language="en", verdict="none", repair=False)
    study.train(periods=["1900", "2000"], dim=32, epochs=5, replicates=1, min_tokens=1000, sample=0.003)
    with serving(study) as address:
        planted = {"meaning": meaning, "phrase": phrase, "partner": topics[9][20], "name": name}
        yield SimpleNamespace(study=study, site=address, **planted)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """The invented corpus, with markup, formulas and quotes for its words, titles and authors."""
    swaps = {"mouse": "</script><b>x", "cheese": "=1+1", "screen": "\"a'", "ship": "κρίση", ".": "\n"}
    rows = invented.speeches()
    for number, row in enumerate(rows):
        row["text"] = row["text"].lower()
        for word, swapped in swaps.items():
            row["text"] = row["text"].replace(word, swapped)
        row |= {
            "id": f"<b>{number}&",
            "title": "</script><b>title",
            "author": f'=1+1 "<b>{number} {"long " * 30}',
        }
    study = Study(tmp_path_factory.mktemp("awkward") / "study")
    study.add(rows, as_is=True, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


@pytest.fixture(scope="session")
def awkward_site(awkward):
    with serving(awkward) as address:
        yield address
