"""Commands that look words up."""

from pathlib import Path
from typing import Annotated, TypedDict, Unpack

from cyclopts import Parameter

import wordtide
from wordtide.cli.output import CHARTED, TABLE, Charted, Table
from wordtide.cli.parameters import (
    PLANNED,
    Every,
    File,
    Flag,
    Folder,
    Jobs,
    Periods,
    Selection,
    Several,
    Unit,
    Word,
)
from wordtide.present.destination import folder_to_write
from wordtide.settings import Side


class NeighboursFlags(TypedDict, total=False):
    top: int
    """How many neighbours to list. Default 10."""
    glosses: File
    """A table of words and their translations, to show beside the neighbours."""


class ExamplesFlags(TypedDict, total=False):
    top: int
    """How many sentences for each period. Default 5."""
    every: Annotated[Flag, Parameter(name="--all")]
    """List every use by date, as a concordance."""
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
    """How many words count as near, within the sentence: 1 to 50. Default 5."""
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
    by: Annotated[
        str,
        Parameter(
            help="A column, whose values each get their own line, with the gap from the largest group."
        ),
    ]
    unit: Unit


class TimelineFlags(LineFlags, total=False):
    baseline: Selection
    """What each period is measured against: first, last, all (the other periods together) or a selection. By
    default, the first period in which the word is not rare."""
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

    Gives `word`, `period`, `rank`, `neighbour`, `similarity` and `support`. `similarity` is the mean cosine
    over the replicates, and `support` the share of them that list the neighbour. With replicates, a neighbour
    needs 20 uses or a place among the 2,000 commonest words.

    A concept is the mean of its members, weighted by their uses. A phrase is the mean of the words that stand
    near it, so its neighbours lean towards its company more than its synonyms. The chart takes 5,000 rows.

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

    Gives `word`, `period`, `count`, `per_million` and `documents`. `--forms` adds `form`. `--by` adds
    `group`, `low`, `high`, `gap`, `gap_low` and `gap_high`, for a column of up to 1,000 values. The chart
    draws eight lines.

    Intervals come from leaving out one author or document at a time. That of a gap (Zou and Donner 2008)
    takes the two groups to have different authors, and holds for one period: nothing corrects for looking at
    many.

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

    Gives `word`, `period`, `collocate`, `count`, `log_dice`, `low`, `high`, `trend` and `q`. `log_dice` is 14
    + log2(2 × count / (uses of the word + uses of the collocate)), after Rychlý (2008). One point more is
    twice as close a tie, in any amount of text.

    `trend` is `rose` or `fell` if a score test of a straight trend, over authors or documents, gives a `q` of
    0.05 or less among the word's collocates. It needs five of them to use the pair. Name two periods to catch
    a rise that was undone. Three or more groups have no order, and so no test. The chart takes 36 panels.

    Example: `wordtide collocates debates security --window 1 --side left --changed`
    """
    out.show(wordtide.Study(study).collocates(*words, periods=periods.chosen, every=every, **options))


def map(
    study: Folder, word: Word, /, *, periods: Periods = PLANNED, jobs: Jobs = None, out: Charted = CHARTED
) -> None:
    """Place a word's path through the periods on a flat map of its neighbours.

    Gives `word`, `period`, `x` and `y`. Up to six periods are aligned on their 3,000 commonest shared words,
    and their first two principal components are drawn. Use it to illustrate a finding, and not to measure
    one.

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

    Gives `word`, `period`, `score`, `low`, `high` and `change_point`. The score is that of `changes`, against
    the baseline. A change point is the first period after a cut with p of 0.01 or less. Drift is learnt from
    1,000 other words, so a borderline word can differ from `changes`.

    With `--against` it gives `other`, `similarity`, `low`, `high`, `trend` and `q` (Rodman 2020). A trend is
    a straight line through the periods at their true dates: one step is a trend, and a rise that is undone is
    none.

    `--by` adds `group`, `gap`, `gap_low` and `gap_high`. A note says which group moved first (Soni et al.
    2021) if both moved, the same way, and in that order in 97.5% of redrawings of their lines. That is no
    proof of influence.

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

    Gives `word`, `period`, `position`, `low`, `high`, `trend` and `q`. Trends and `--by` are as for
    `timeline`.

    A pole is the mean context of its words (Garg et al. 2018; Kozlowski et al. 2019). With d the second pole
    less the first, averaged over the periods, and m the point halfway between them in one period, the
    position is 2 (word - m) · d / (d · d). A drift that carries word and poles alike moves nothing. A word
    beyond a pole is shown at it.

    Zero is not neutral: a word that has nothing to do with either pole can lie well to one side. Read
    movements and differences.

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

    Gives `period`, `year`, `author`, `document`, `sentence`, that cut into `left`, `match` and `right`, and
    `title`, `date`, `page`, `citation` and `sentence_number`. `page` is your own column, or the page of a PDF
    file, which may differ from the printed number.

    Up to 300 uses in each period are ranked. A use is typical if the words around it recur in that period's
    other documents more than elsewhere. Each document gives one sentence before any gives two.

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

    Gives `word`, `period`, `jaccard`, `smoothed`, `per_million`, `count` and `seed_jaccard`. `jaccard` is the
    overlap of the top neighbours with those of the trained period before, and `smoothed` its mean with the
    values on either side. `seed_jaccard` is the overlap with the same period trained again. Periods also
    differ in their sample of text, so a `jaccard` below it is no proof of change. It takes single words only,
    and the chart 24 of them.

    Example: `wordtide stability diet tidning politik --summary`
    """
    if options.get("summary"):
        out.refuse_plot("--summary")
    out.show(wordtide.Study(study, jobs=jobs).stability(*words, periods=periods.chosen, **options))


def spellings(
    study: Folder, /, *words: Word, top: int | None = None, jobs: Jobs = None, out: Table = TABLE
) -> None:
    """Suggest old spellings and OCR errors to merge, in a table that `train --merge` takes.

    Gives `variant`, `word`, `kind`, `edit`, their counts, `context` (how alike their company is) and
    `complementary` (0 if they are spread alike over time, 1 if they never meet). The `kind` is `rule` for the
    language's spelling rules, `slip` for a rare misreading, and `succession` where one form replaced the
    other. Read the table first: the form that is kept is not always today's, or the right one.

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
