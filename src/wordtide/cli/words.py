"""Commands that look words up."""

from pathlib import Path
from typing import Annotated, TypedDict, Unpack

from cyclopts import Parameter

import wordtide
from wordtide.cli.output import CHARTED, TABLE, Charted, Table
from wordtide.cli.parameters import PLANNED, File, Flag, Folder, Jobs, Periods, Selection, Several, Unit, Word
from wordtide.present.destination import folder_to_write
from wordtide.settings import Side

Every = Annotated[
    int | str | None,
    Parameter(help="Equal periods instead of the study's: a number of years, or quarter, month or week."),
]


class NeighboursFlags(TypedDict, total=False):
    top: int
    """How many neighbours to list. Default 10."""
    glosses: File
    """A table of words and their translations, to show beside the neighbours."""


class ExamplesFlags(TypedDict, total=False):
    top: int
    """How many sentences for each period. Default 5."""
    every: Annotated[Flag, Parameter(name="--all")]
    """List every use in order, as a concordance."""
    near: str
    """Keep only the sentences that also hold this word."""


class FrequencyFlags(TypedDict, total=False):
    by: str
    """A column, whose values each get their own rows, with intervals and the gap from the largest group."""
    unit: Unit
    forms: Flag
    """Count each form that a concept, wildcard or lemma took in."""


class CollocatesFlags(TypedDict, total=False):
    top: int
    """How many to list in each period. Default 10."""
    window: int
    """How many words count as near, within the sentence. Default 5."""
    side: Side
    """Which side of the word to look at. Default both."""
    min_count: int
    """List only those that are near the word this often in the period. Default 3."""
    changed: Flag
    """List those that rose and those that fell instead, each in every period."""
    by: str
    """A column, whose values each get their own lists."""
    unit: Unit


class LineFlags(TypedDict, total=False):
    by: str
    """A column, whose values each get their own line, with the gap from the largest group."""
    unit: Unit


class TimelineFlags(LineFlags, total=False):
    baseline: Selection
    """What each period is measured against: first, last, all or a selection. By default, the first period in
    which the word is not rare."""
    against: Several
    """Follow each word's similarity to each of these words instead, and test for a trend."""


class StabilityFlags(TypedDict, total=False):
    top: int
    """How many neighbours to compare. Default 10."""
    summary: Flag
    """One row for each word: its means, and the Spearman correlation of Jaccard with frequency."""
    all: Flag
    """Take every word within the limits of use."""
    min_uses: int
    """With --all, the fewest uses that a word has in a period, on average. Default 20."""
    max_uses: int
    """With --all, the most uses that a word has in a period, on average."""
    seeds: bool
    """Train each period again with another seed, to show the noise. On by default."""
    frequencies: list[File]
    """A table of word, period and per_million, such as Korp's, to show instead. May be repeated."""


def neighbours(
    study: Folder,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    jobs: Jobs = None,
    out: Charted = CHARTED,
    **options: Unpack[NeighboursFlags],
) -> None:
    """List the words nearest in meaning, period by period.

    Example: `wordtide neighbours books κρίση --top 20`
    """
    out.show(wordtide.Study(study, jobs=jobs).neighbours(*words, periods=periods.chosen, **options))


def neighbour_table(
    study: Folder, /, *words: Word, top: int = 10, jobs: Jobs = None, out: Table = TABLE
) -> None:
    """List a word's neighbours on one line for each period, and for all the text.

    Example: `wordtide neighbour-table diet qvinna -o qvinna.tex`

    Parameters
    ----------
    top
        How many neighbours to list. Default 10.
    """
    out.show(wordtide.Study(study, jobs=jobs).neighbour_table(*words, top=top))


def frequency(
    study: Folder,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    every: Every = None,
    out: Charted = CHARTED,
    **options: Unpack[FrequencyFlags],
) -> None:
    """Count words or phrases, period by period.

    Example: `wordtide frequency diet "qvinn*" "kvinn*" --every 1`
    """
    out.show(wordtide.Study(study).frequency(*words, periods=periods.chosen, every=every, **options))


def collocates(
    study: Folder,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    every: Every = None,
    out: Charted = CHARTED,
    **options: Unpack[CollocatesFlags],
) -> None:
    """List the words found near a word, period by period, and which of them rose or fell.

    Example: `wordtide collocates debates security --window 1 --side left --changed`
    """
    out.show(wordtide.Study(study).collocates(*words, periods=periods.chosen, every=every, **options))


def map(
    study: Folder, word: Word, /, *, periods: Periods = PLANNED, jobs: Jobs = None, out: Charted = CHARTED
) -> None:
    """Place a word's path through the periods on a flat map of its neighbours.

    Example: `wordtide map debates web --plot web.svg`
    """
    out.show(wordtide.Study(study, jobs=jobs).map(word, periods=periods.chosen))


def timeline(
    study: Folder,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    every: Every = None,
    jobs: Jobs = None,
    out: Charted = CHARTED,
    **options: Unpack[TimelineFlags],
) -> None:
    """Follow each word's change over all the periods, with intervals and tested change points.

    Example: `wordtide timeline debates transparent "cold war"`
    """
    out.show(
        wordtide.Study(study, jobs=jobs).timeline(*words, periods=periods.chosen, every=every, **options)
    )


def axis(
    study: Folder,
    /,
    *words: Word,
    from_: Annotated[Several, Parameter(name="--from")],
    to: Several,
    periods: Periods = PLANNED,
    every: Every = None,
    jobs: Jobs = None,
    out: Charted = CHARTED,
    **options: Unpack[LineFlags],
) -> None:
    """Place words between two poles, period by period, and test for a trend.

    Example: `wordtide axis debates security --from army weapons --to food health`

    Parameters
    ----------
    from_
        The words of the pole at -1.
    to
        The words of the pole at 1.
    """
    opened = wordtide.Study(study, jobs=jobs)
    out.show(opened.axis(*words, from_=from_, to=to, periods=periods.chosen, every=every, **options))


def examples(
    study: Folder,
    /,
    *phrase: Annotated[str, Parameter(name="WORD", help="A word or a phrase, in any case.")],
    periods: Periods = PLANNED,
    out: Table = TABLE,
    **options: Unpack[ExamplesFlags],
) -> None:
    """Quote the sentences most typical of each period's use of a word, or every use.

    Example: `wordtide examples debates transparent --period 1990s`
    """
    out.show(wordtide.Study(study).examples(" ".join(phrase), periods=periods.chosen, **options))


def stability(
    study: Folder,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    jobs: Jobs = None,
    out: Charted = CHARTED,
    **options: Unpack[StabilityFlags],
) -> None:
    """Show how many of a word's neighbours last from one period to the next, and from one seed to another.

    Example: `wordtide stability diet tidning politik --summary`
    """
    if options.get("summary"):
        out.refuse_plot("--summary")
    out.show(wordtide.Study(study, jobs=jobs).stability(*words, periods=periods.chosen, **options))


def spellings(
    study: Folder, /, *words: Word, top: int | None = None, jobs: Jobs = None, out: Table = TABLE
) -> None:
    """Suggest old spellings and OCR errors to merge, in a table that `train --merge` takes.

    Example: `wordtide spellings diet -o merges.csv`

    Parameters
    ----------
    top
        List only this many, the commonest first.
    """
    out.show(wordtide.Study(study, jobs=jobs).spellings(*words, top=top))


def export_uses(
    study: Folder,
    folder: Path,
    /,
    *words: Word,
    periods: Periods = PLANNED,
    top: int = 100,
    out: Table = TABLE,
) -> None:
    """Write samples of words' uses in the DWUG layout, for annotation.

    Example: `wordtide export-uses debates to-annotate cell web`

    Parameters
    ----------
    folder
        Where to write data/WORD/uses.csv.
    top
        How many uses from each period. Default 100.
    """
    out.show(
        wordtide.Study(study).export_uses(folder_to_write(folder), *words, periods=periods.chosen, top=top)
    )
