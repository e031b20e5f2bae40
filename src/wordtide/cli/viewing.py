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
        A column, or decade, of which each side is given the same mix, as in `changes`. May be repeated.
    """
    path = wordtide.Study(study, jobs=jobs).report(
        output, periods=periods, top=top, senses=senses, unit=unit, control=control
    )
    note(f"Wrote {path}")


def explore(study: Folder, /, *, port: int | None = None, browser: bool = True, jobs: Jobs = None) -> None:
    """Explore a study in your web browser. Only the address that it prints, with its secret, opens it.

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
