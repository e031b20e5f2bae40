"""Commands that train models and compare periods."""

from pathlib import Path
from typing import Annotated, TypedDict, Unpack

from cyclopts import Parameter

import wordtide
from wordtide.cli.output import CHARTED, TABLE, Charted, Table
from wordtide.cli.parameters import (
    Cluster,
    Compared,
    Encoder,
    Flag,
    Folder,
    Input,
    Jobs,
    Recipe,
    Selection,
    Several,
    Unit,
    help_from,
)
from wordtide.cli.texts import AddFlags
from wordtide.options import AddOptions, TrainOptions
from wordtide.progress import note
from wordtide.read.lists import names_a_file
from wordtide.settings import Kind, ReviewMeasure, Why


@help_from(TrainOptions)
class TrainFlags(TrainOptions, total=False):
    periods: Annotated[list[Selection], Parameter(alias="--period", consume_multiple=True)]
    within: Selection
    recipe: Recipe


@help_from(AddOptions, TrainOptions)
class AnalyseFlags(AddFlags, TrainFlags, total=False):
    pass


class ChangesFlags(TypedDict, total=False):
    top: int
    """List this many words of one kind, changed or not."""
    all: Flag
    """List every scored word of any kind, whether or not it changed."""
    kind: Kind
    """List only this kind: ordinary words, names, numerals, new words or lost words."""
    why: Why
    """List only the words that moved for this reason."""
    measure: str
    """default has a test. procrustes, local and second-order compare the periods' vectors. apd, prototype
    and jsd compare single uses, for --words or the top of the default list."""
    unit: Unit
    control: list[str]
    """A column, or decade, of which each side is given the same mix, by leaving texts out by lot. A value that
    one side lacks is left out, and a blank counts as a value. May be repeated."""
    model: Encoder


def demo(*, study: Folder = Path("wordtide-demo"), jobs: Jobs = None, out: Charted = CHARTED) -> None:
    """Run the main job on the State of the Union addresses, 1790-1899 against 1946 on.

    It needs no network. It prints what `changes` does, and writes report.html in the study.

    Example: `wordtide demo`
    """
    opened = wordtide.Study.demo(study, jobs=jobs)
    out.show(opened.changes())
    note(f"The report is {opened.report()}")


def analyse(
    study: Folder,
    /,
    *inputs: Input,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Charted = CHARTED,
    **options: Unpack[AnalyseFlags],
) -> None:
    """Add texts, train, and list the words that changed, in one go.

    It runs `add`, `train` and `changes`, and writes report.html in the study. To save time that report has no
    senses, which `report` adds.

    Example: `wordtide analyse speeches speeches.csv --periods 1900-1949 1950-`
    """
    out.show(wordtide.Study(study, jobs=jobs, cluster=cluster).analyse(*inputs, **options))


def train(
    study: Folder,
    /,
    *,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Charted = CHARTED,
    **options: Unpack[TrainFlags],
) -> None:
    """Train each period's word vectors. Later commands remember the periods and settings.

    Gives `period`, `documents`, `tokens`, `words`, `epochs`, `replicates`, `status` and `thin`. Other
    commands train what they lack, and a period is trained again only if its text or the settings changed.

    Example: `wordtide train books --periods 1980-1999 2000-2019`
    """
    out.show(wordtide.Study(study, jobs=jobs, cluster=cluster).train(**options))


def changes(
    study: Folder,
    /,
    periods: Compared = (),
    *,
    words: Annotated[Several, Parameter(alias="--word")] | None = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Charted = CHARTED,
    **options: Unpack[ChangesFlags],
) -> None:
    """List the words that changed meaning, and apart from them phrases, names, and new and lost words.

    Over more than two periods, each word is tested where it turned.

    Gives `word`, `kind`, `score`, `low`, `high`, `q`, `changed`, `count_from`, `count_to`, `units_from`,
    `units_to`, `turned`, `why`, `because`, `meaning`, `gained`, `lost` and `judged`. By default it lists up
    to 20 changes of meaning or use, 5 numerals, and 10 each of topics, phrases, names, new words and lost
    words.

    A neighbour is `gained` if it is in the later top 20 in most replicates, and not in the earlier top 100.
    The first 200 rows get neighbours. The measures that compare vectors have no test, rank all kinds
    together, and take the first and the last period of a series.

    Example: `wordtide changes books 1980-1999 2000-2019 --top 50`

    Parameters
    ----------
    words
        List these words, phrases or concepts, or those in this file, one to a line. A value is a file if it
        exists, holds a slash or ends as a list does, such as .txt.
    """
    if (kind := options.get("kind")) in ("new", "lost"):
        out.refuse_plot(f"--kind {kind}")
    # After a file, further arguments only happen to follow --words.
    listed, following = (words[0], words[1:]) if words and names_a_file(words[0]) else (words, [])
    opened = wordtide.Study(study, jobs=jobs, cluster=cluster)
    out.show(opened.changes(*periods, *following, words=listed, **options))


def check(
    study: Folder,
    /,
    periods: Compared = (),
    *,
    splits: int | None = None,
    unit: Unit = None,
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Try the method on your own texts: how often it raises false alarms, and which changes it can see.

    It deals your authors or documents into two sides at random, where there is no change to find. Then it
    plants changes, in a copy, and counts how many are found. Gives `trial`, `uses_from`, `uses_to`, `tried`,
    `found` and `share`. It repeats the whole test many times, so it is slow.

    Example: `wordtide check books 1980-1999 2000-2019`

    Parameters
    ----------
    splits
        How many random splits to try. From 10 to 40 by default, fewer for more text.
    """
    out.show(wordtide.Study(study, jobs=jobs).check(*periods, splits=splits, unit=unit))


def review(
    study: Folder,
    /,
    periods: Compared = (),
    *,
    top: int = 100,
    measure: ReviewMeasure = "procrustes",
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Make a sheet of the most changed words with their neighbours or sentences, to judge by hand.

    Fill in its columns `verdict` and `comment`, and give the file to `judge`.

    Example: `wordtide review books 1980-1999 2000-2019 -o review.xlsx`

    Parameters
    ----------
    top
        How many words to list, up to 1,000. Default 100.
    measure
        procrustes (the default), local or second-order, with neighbours; or default, the tested measure of
        `changes`, with sentences.
    """
    out.show(wordtide.Study(study, jobs=jobs).review(*periods, top=top, measure=measure))


def judge(
    study: Folder,
    word: str | None = None,
    /,
    *,
    verdict: str | None = None,
    note: str | None = None,
    out: Table = TABLE,
) -> None:
    """Record your own verdict on a word, or take in a filled-in `review` sheet. With neither, list your verdicts.

    They are kept in the study, and show in `changes`, the report and the explorer.

    Gives `word`, `judged` and `note`. A word has one verdict, whichever periods are compared. Blank rows of a
    sheet change nothing, and a sheet with an unknown word is refused whole.

    Example: `wordtide judge books mouse --verdict real --note "From the animal to the device."`

    Parameters
    ----------
    word
        A word, or the file of a sheet.
    verdict
        Any text, such as real or "not real". An empty one takes the verdict back.
    note
        Your reasons. An earlier note stays unless another is given.
    """
    out.show(wordtide.Study(study).judge(word, verdict, note))
