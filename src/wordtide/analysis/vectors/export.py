"""Every period's vectors in one space, as files."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from wordtide.analysis.vectors.procrustes import aligned, consensus, shared_rows
from wordtide.corpus.periods import Period
from wordtide.embed.files import write_vectors
from wordtide.embed.models import Models
from wordtide.facts import Answer
from wordtide.files import atomic

_LONGEST_NAME = 60


def export_aligned(models: Models, periods: Sequence[Period], folder: Path, suffix: str) -> Answer:
    """The last period stays as it is. Each earlier one is turned onto the next, with which it shares most."""
    files = _file_names([period.label for period in periods], suffix)
    rows, following = [], None
    for model in models.each(periods[::-1]):
        vectors, shared, cosine = consensus(model), None, None
        if following:
            vectors = aligned(vectors, following)
            words, own, theirs = shared_rows(vectors, following)
            shared, cosine = len(words), float((vectors.unit[own] * following.unit[theirs]).sum(1).mean())
        with atomic(folder / files[model.label]) as temporary:
            write_vectors(vectors, temporary)
        rows.append((model.label, files[model.label], len(vectors.words), shared, cosine))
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
