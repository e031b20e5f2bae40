"""Commands that carry vectors out of a study and into it."""

from pathlib import Path
from typing import TypedDict, Unpack

import wordtide
from wordtide.cli.output import TABLE, Table
from wordtide.cli.parameters import PLANNED, Flag, Folder, Jobs, Periods, Selection
from wordtide.present.destination import folder_to_write


class ImportFlags(TypedDict, total=False):
    name: list[str]
    """What to call each file where a period is asked for. Its file name by default. May be repeated."""
    as_periods: Flag
    """Make these the study's periods. In a study with no texts they always are."""
    limit: int
    """Keep only the first N words of each file, which are usually the commonest."""


def export(study: Folder, period: Selection, file: Path, /, *, jobs: Jobs = None) -> None:
    """Write a period's vectors for other tools, such as gensim.

    Replicates are rotated onto the first, and averaged.

    Example: `wordtide export books 1980-1999 early.vec`

    Parameters
    ----------
    period
        Any selection.
    file
        Ends in .vec for word2vec's text format, or .bin for its binary one.
    """
    wordtide.Study(study, jobs=jobs).export(period, file)


def export_aligned(
    study: Folder,
    folder: Path,
    /,
    *,
    periods: Periods = PLANNED,
    binary: Flag = False,
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Write every period's vectors in one space, so that they can be compared across files.

    The last period stays as it is, and each earlier one is turned onto the next. The table gives the mean
    cosine of each step; errors add up along a long chain.

    Example: `wordtide export-aligned books vectors/`

    Parameters
    ----------
    folder
        Gets a file for each period, named after it.
    binary
        Write word2vec's binary format (.bin) instead of its text format (.vec).
    """
    opened = wordtide.Study(study, jobs=jobs)
    out.show(opened.export_aligned(folder_to_write(folder), periods=periods.chosen, binary=binary))


def import_vectors(
    study: Folder, /, *files: Path, out: Table = TABLE, **options: Unpack[ImportFlags]
) -> None:
    """Bring in vectors made elsewhere, as a reference model or as the study's periods.

    Each file's name then works wherever a period does, and its words keep their case and accents. Commands
    that read text, such as `examples` and the default measure, do not work on such periods. In a study with
    no texts, files that are named by dates become periods in order of time.

    Example: `wordtide import-vectors books cc.el.300.vec --name pretrained`

    Parameters
    ----------
    files
        word2vec text or binary, GloVe, or fastText's .vec or .bin.
    """
    out.show(wordtide.Study(study).import_vectors(*files, **options))
