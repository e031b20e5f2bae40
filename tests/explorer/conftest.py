import shutil
import threading
from contextlib import contextmanager

import invented
import pytest
import uvicorn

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


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """The invented corpus, with markup, formulas and quotes for its words, titles and authors."""
    swaps = {"mouse": "</script><b>x", "cheese": "=1+1", "screen": "\"a'", "ship": "κρίση", ".": "\n"}
    rows = invented.speeches()
    for number, row in enumerate(rows):
        row["text"] = row["text"].lower()
        for word, swapped in swaps.items():
            row["text"] = row["text"].replace(word, swapped)
        row |= {"id": f"<b>{number}&", "title": "</script><b>title", "author": f'=1+1 "<b>{number}'}
    study = Study(tmp_path_factory.mktemp("awkward") / "study")
    study.add(rows, as_is=True, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


@pytest.fixture(scope="session")
def awkward_site(awkward):
    with serving(awkward) as address:
        yield address
