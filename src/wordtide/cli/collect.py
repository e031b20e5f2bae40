"""The command that gathers texts from the web."""

import shlex
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from wordtide.cli.output import Format, Table
from wordtide.cli.parameters import Flag, Several
from wordtide.errors import InputError
from wordtide.progress import note

_FAILURES_SHOWN = 10


class CollectFlags(TypedDict, total=False):
    base_url: str
    """Ask this address for everything. No other host is contacted."""
    language: str
    """For gutenberg, the language to fetch, such as el. For others, the language to record."""
    limit: int
    """Take only the first N files. For korp, N concordance lines for each word (default 10,000)."""
    dry_run: Flag
    """List what would be fetched, and write nothing."""
    subject: str
    """For gutenberg, part of a subject or bookshelf. For openbook, a category."""
    author: str
    """For gutenberg, part of an author's or translator's name."""
    mirror: str
    """For gutenberg, the mirror that serves the books."""
    corpus: Several
    """For sprakbanken and korp: corpus ids, or kubhist or kubhist2."""
    newspaper: Several
    """For sprakbanken: Kubhist newspapers, such as kalmar."""
    decade: Several
    """For sprakbanken: Kubhist decades, such as 1880 or 1850-1899."""
    word: Several
    """For korp: the words to look up."""
    lemmas: Flag
    """For korp: match the lemma instead of the written form."""
    every: int
    """For korp: the years in each period of the frequency table."""
    url_column: str
    """For urls: the column of addresses, if the table has several."""
    delay: float
    """Seconds between requests to one host. Default 2."""
    timeout: float
    """Seconds to wait for a silent server. Default 60."""
    retries: int
    """Further tries after a passing failure. Default 4."""
    max_gb: float
    """The largest file to accept, in gigabytes. Default 50."""
    contact: str
    """Your e-mail address, sent in the User-Agent so that a site can reach you."""


def collect(
    source: Literal["gutenberg", "openbook", "sprakbanken", "korp", "urls"],
    directory: Path,
    /,
    table: Path | None = None,
    *,
    format: Format = "table",
    **options: Unpack[CollectFlags],
) -> None:
    """Download texts and their metadata into a folder that `add` takes.

    A second run fetches only what is missing.

    A file that fails is recorded in .failures.csv, the rest go on, and the exit status is 1. Limits: 256 MB
    for a catalogue, 32 MB for a page, 10 redirects and 5,000 pages of a listing. A `Retry-After` of over 15
    minutes leaves the host for a later run.

    Example: `wordtide collect gutenberg books --language el --limit 20`

    Parameters
    ----------
    source
        Where the texts come from.
    directory
        The folder to fill.
    table
        For urls: a table with a column of addresses. All its columns are kept.
    format
        How to print the list of a dry run.
    """
    import polars as pl

    import wordtide.collect
    from wordtide.collect.ledger import FAILURES
    from wordtide.read.sources import find_sources
    from wordtide.read.tables import read_table

    addresses = read_table(find_sources([table])[0]) if table else None
    result = wordtide.collect.collect(source, directory, table=addresses, **options)
    for failure in result.failed[:_FAILURES_SHOWN]:
        note(f"{failure.id}: {failure.reason}")
    if options.get("dry_run"):
        known = {name for row in result.planned for name, value in row.items() if value}
        names = ["id", *(name for name in ("title", "author", "year") if name in known), "url"]
        planned = pl.DataFrame(result.planned, schema=dict.fromkeys(names, pl.String))
        Table(format=format).show(wordtide.Result("planned", planned, [f"{result}. Nothing was written."]))
    elif result.failed:
        raise InputError(
            f"{result}. The reasons are in {directory / FAILURES}. Run this again to retry them."
        )
    else:
        note(f"{result}. Next: wordtide add STUDY {shlex.quote(str(directory))}")
