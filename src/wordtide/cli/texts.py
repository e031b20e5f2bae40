"""Commands about the study's documents."""

from pathlib import Path
from typing import TypedDict, Unpack

import wordtide
from wordtide.cli.output import CHARTED, TABLE, Charted, Table, tell
from wordtide.cli.parameters import Cluster, Flag, Folder, Input, Jobs, Recipe, Selection, Several, help_from
from wordtide.errors import SettingError
from wordtide.options import AddOptions


@help_from(AddOptions)
class AddFlags(AddOptions, total=False):
    recipe: Recipe


class Overruling(TypedDict, total=False):
    use: Several
    """Ids of documents to use, whatever their verdict."""
    set_aside: Several
    """Ids of documents to leave out."""
    reset: Several
    """Ids of documents whose verdict should count again."""
    redate: Several
    """Corrected dates, each as ID=DATE. ID= takes a correction back."""


def add(
    study: Folder,
    /,
    *inputs: Input,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Charted = CHARTED,
    **options: Unpack[AddFlags],
) -> None:
    """Add texts to a study, creating it if need be.

    Name no texts to apply only a corrected --metadata table.

    The study remembers these options, apart from `--date`, `--encoding`, `--text-column` and `--replace`. To
    change `--language` or `--as-is`, name all its texts again.

    Example: `wordtide add books texts/ --metadata catalogue.csv --language el`
    """
    added = wordtide.Study(study, jobs=jobs, cluster=cluster).add(*inputs, **options)
    if out == CHARTED:
        tell(added)
    else:
        out.show(added)


def documents(
    study: Folder, selection: Selection = "all", /, *, out: Charted = CHARTED, **verdicts: Unpack[Overruling]
) -> None:
    """List the documents with their dates, verdicts and repairs, or overrule a verdict or a date.

    Gives `id`, `year`, `date_source`, `status`, `reason`, `tokens`, `author`, `year_from`, `year_to`,
    `date_from`, `date_to`, your metadata, `verdict`, `register`, `known_words`, `repairs`, `source` and
    `language`. `known_words` is the share of sampled words that are in the dictionary. `register` is `older`
    for Katharevousa and earlier Greek.

    Example: `wordtide documents books status=set-aside`

    Parameters
    ----------
    selection
        Which documents to list.
    """
    opened = wordtide.Study(study)
    if verdicts:
        corrections = [correction.rpartition("=") for correction in verdicts.get("redate", [])]
        if not all(name for name, _, _ in corrections):
            raise SettingError("--redate needs a document's id and its date. Write it like letter-12=1850.")
        opened.overrule(
            use=verdicts.get("use", ()),
            set_aside=verdicts.get("set_aside", ()),
            reset=verdicts.get("reset", ()),
            dates={name: date for name, _, date in corrections},
        )
    out.show(opened.documents(selection))


def stats(study: Folder, /, *, by: str = "source", out: Charted = CHARTED) -> None:
    """Count documents and tokens, used and set aside, with the largest author's share.

    Gives `documents`, `tokens`, `authors`, `largest_author`, `largest_author_share`, `set_aside` and
    `set_aside_tokens`.

    Example: `wordtide stats books --by period`

    Parameters
    ----------
    by
        period, source (the default), or any columns joined by commas.
    """
    out.show(wordtide.Study(study).stats(by))


def export_texts(study: Folder, folder: Path, selection: Selection = "all", /) -> None:
    """Write the cleaned texts as plain files, with a metadata table.

    Example: `wordtide export-texts books cleaned/`

    Parameters
    ----------
    folder
        A new or empty folder to write to.
    selection
        Which of the documents in use to write.
    """
    wordtide.Study(study).export_texts(folder, selection)


def size(study: Folder, /, *, drop_models: Flag = False, out: Table = TABLE) -> None:
    """Show the disk space that a study takes, or free some.

    Example: `wordtide size books --drop-models`

    Parameters
    ----------
    drop_models
        Delete the trained models and cached results. They are made again when needed.
    """
    out.show(wordtide.Study(study).size(drop_models=drop_models))
