"""Every period's vectors in one space, as files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from wordtide.analysis.vectors.procrustes import aligned, consensus, shared_rows
from wordtide.corpus.periods import Period
from wordtide.embed.files import write_vectors
from wordtide.embed.models import Models
from wordtide.embed.vectors import Vectors
from wordtide.facts import Answer
from wordtide.files import atomic

_LONGEST_NAME = 60


def in_one_space(models: Models, periods: Sequence[Period]) -> Iterator[Vectors]:
    """From the last period, which stays as it is, to the first. Each is turned onto the one that follows it."""
    following = None
    for model in models.each(periods[::-1]):
        following = aligned(consensus(model), following) if following else consensus(model)
        yield following


def export_aligned(models: Models, periods: Sequence[Period], folder: Path, suffix: str) -> Answer:
    files = _file_names([period.label for period in periods], suffix)
    rows, following = [], None
    for period, vectors in zip(periods[::-1], in_one_space(models, periods), strict=True):
        shared, cosine = None, None
        if following:
            words, own, theirs = shared_rows(vectors, following)
            shared, cosine = len(words), float((vectors.unit[own] * following.unit[theirs]).sum(1).mean())
        with atomic(folder / files[period.label]) as temporary:
            write_vectors(vectors, temporary)
        rows.append((period.label, files[period.label], len(vectors.words), shared, cosine))
        following = vectors
    schema = {
        "period": pl.String,
        "file": pl.String,
        "words": pl.Int64,
        "shared_with_next": pl.Int64,
        "mean_cosine": pl.Float64,
    }
    table = pl.DataFrame(rows[::-1], schema=schema, orient="row")
    return Answer(table, [f'The files in "{folder}" are all in the space of {periods[-1].label}.'])


def _file_names(labels: list[str], suffix: str) -> dict[str, str]:
    """Safe on any system, and numbered if two would be the same."""
    stems = [re.sub(r"[^\w-]+", "_", label)[:_LONGEST_NAME] for label in labels]
    if len({stem.lower() for stem in stems}) < len(stems):
        stems = [f"{number}_{stem}" for number, stem in enumerate(stems, 1)]
    return {label: stem + suffix for label, stem in zip(labels, stems, strict=True)}
