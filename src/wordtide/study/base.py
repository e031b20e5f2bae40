"""What all of Study's methods share: the folder, and the inquiry into its current state."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.manifest import load_manifest
from wordtide.corpus.opening import readable
from wordtide.corpus.selection import span_label
from wordtide.jobs import Executor

Location = str | PathLike[str]
Words = str | Iterable[str]


class StudyBase:
    def __init__(self, folder: Location, *, jobs: int | None = None, cluster: str | None = None) -> None:
        """Work runs on `jobs` cores, all by default, or on a Dask `cluster`. Neither changes a result."""
        self.folder = Path(folder).expanduser().absolute()
        self.executor = Executor(jobs, cluster)
        self._inquiry: Inquiry | None = None

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def inquiry(self) -> Inquiry:
        """The study as it is on disk now. What was loaded is kept until it changes."""
        folder = readable(self.folder, self.executor)
        manifest = load_manifest(folder)
        if self._inquiry is None or self._inquiry.corpus.manifest != manifest:
            self._inquiry = Inquiry(Corpus(folder, manifest), manifest.plan, self.executor)
        return self._inquiry


def _text(item: Any) -> str:
    """A pair of years is a span, open where one is None."""
    if isinstance(item, tuple) and len(item) == 2:
        return "-".join("" if year is None else span_label(int(year), int(year)) for year in item)
    # A column of years that has a blank is a column of floats.
    return str(int(item) if isinstance(item, float) and item.is_integer() else item)


def flat(values: Iterable[Any]) -> list[str]:
    """Words or selections, given one by one or in lists."""
    groups = (
        value if isinstance(value, Iterable) and not isinstance(value, str) else [value] for value in values
    )
    return [_text(item) for group in groups for item in group if item is not None]
