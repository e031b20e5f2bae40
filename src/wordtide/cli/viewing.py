"""Commands that make things to look at."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import wordtide
from wordtide.cli.parameters import Compared, Folder, Jobs, Unit
from wordtide.progress import note


def report(
    study: Folder,
    /,
    periods: Compared = (),
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    top: int = 10,
    senses: bool = True,
    unit: Unit = None,
    control: list[str] | None = None,
    jobs: Jobs = None,
) -> None:
    """Write the findings, their evidence and the methods as one HTML file to read, mail or print.

    The file has no script, no outside address and no path from your computer. It ends with a paragraph on
    methods, your sources, every option and the commands that repeat the analysis. It quotes your texts, so
    check their licence before you publish it. For a PDF, print it from a browser.

    Example: `wordtide report books -o findings.html`

    Parameters
    ----------
    output
        The file to write. By default, report.html in the study's folder.
    top
        How many words get charts, neighbours and sentences. Default 10.
    senses
        Show their senses, as by default. The first time, that trains a model of contexts.
    control
        A column, or decade, of which each side is given the same mix, as in `changes`. That changes the
        findings, and not a word's sentences, neighbours or charts. May be repeated.
    """
    path = wordtide.Study(study, jobs=jobs).report(
        output, periods=periods, top=top, senses=senses, unit=unit, control=control
    )
    note(f"Wrote {path}")


def explore(study: Folder, /, *, port: int | None = None, browser: bool = True, jobs: Jobs = None) -> None:
    """Explore a study in your web browser. Only the address that it prints, with its secret, opens it.

    Keys: `/` searches; `j` and `k` move through a list; `y`, `n` and `u` mark a word real, not real or
    undecided; `c` goes to its note. Tab enters a chart, and the arrows walk along its points.

    After the printed address come `word?w=WORD`, `documents`, `document?id=ID` and `report`.
    `view/PART?w=WORD` is one part of a page, and needs no JavaScript. `download/PART.FORMAT?w=WORD` is its
    table or chart; a concordance stops at 100,000 uses.

    It listens on 127.0.0.1 only. Whoever has the address can read and change the study, so keep it out of
    screenshots. The secret is new at each start, so bookmarks do not last.

    Example: `wordtide explore books`

    Parameters
    ----------
    port
        The port to listen on. By default 8765, or any free one if that is taken.
    browser
        Open the browser, as by default.
    """
    from wordtide.explorer import serve

    if not serve(wordtide.Study(study, jobs=jobs), port=port, browser=browser):
        # Python would wait for the training threads. Files appear whole or not at all, so nothing is harmed.
        os._exit(0)
