"""What each training setting costs and gives, changed one at a time (Table 7 of Barzokas et al. 2020)."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.periods import Period
from wordtide.corpus.stream import Stream
from wordtide.embed.models import adapted
from wordtide.errors import SettingError
from wordtide.evaluate import quality
from wordtide.facts import Answer
from wordtide.progress import Advance
from wordtide.settings import Training

TABLE_7: dict[str, Sequence[object]] = {
    "dim": (200, 300, 400),
    "epochs": (10, 20, 50),
    "min_count": (15, 50),
    "negatives": (10, 20),
    "window": (10, 20),
}
_TYPES = {name: kind for name, kind in get_type_hints(Training).items() if name != "replicates"}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def grid_from(texts: Iterable[str]) -> dict[str, Sequence[object]]:
    """From texts such as dim=200,300."""
    grid: dict[str, list[object]] = {}
    for text in texts:
        name, _, values = text.partition("=")
        grid.setdefault(name.strip(), []).extend(value.strip() for value in values.split(","))
    return dict(grid)


def _varied(base: Training, setting: str, value: object) -> Training:
    name = setting.lstrip("-").replace("-", "_")
    if name not in _TYPES:
        known = ", ".join(name.replace("_", "-") for name in _TYPES)
        raise SettingError(f'"{setting}" is not a setting that can be varied. Choose from: {known}.')
    kind = next((k for k in (bool, int, float) if k in (_TYPES[name], *get_args(_TYPES[name]))), str)
    try:
        typed: Any = _TRUTHS[str(value).lower()] if kind is bool else kind(str(value))
    except (KeyError, ValueError):
        raise SettingError(
            f'{setting} cannot be "{value}". Write a setting and its values like dim=200,300.'
        ) from None
    return replace(base, **{name: typed})


def sweep(
    inquiry: Inquiry,
    period: Period,
    grid: Mapping[str, Sequence[object]],
    sets: Sequence[tuple[quality.Scorer, Path]],
) -> Answer:
    """The first row has the study's own settings. Every model is trained afresh, and none is kept."""
    from wordtide.embed.train import train

    if not period.tokens:
        raise SettingError(
            f"{period.label} has no text to train on. Choose a selection of the study's own texts."
        )
    base = replace(adapted(inquiry.plan.training, period.tokens), replicates=1)
    trials = [("defaults", "", base)] + [
        (setting.replace("_", "-"), str(value), _varied(base, setting, value))
        for setting, values in grid.items()
        for value in (values if isinstance(values, Iterable) and not isinstance(values, str) else [values])
    ]

    def stream_for(training: Training) -> Stream:
        return inquiry.corpus.stream(period.documents, inquiry.plan.wording, training.min_count)

    twins = quality.twin_words(stream_for(base), base.seed)
    columns = [
        path.stem if [p.stem for _, p in sets].count(path.stem) == 1 else str(path) for _, path in sets
    ]

    def run(training: Training, advance: Advance) -> dict[str, object]:
        stream = quality.with_twins(stream_for(training), twins)
        if training.model != "ppmi":  # Loading or compiling the kernel is not part of the time.
            train(_opening(stream), replace(training, epochs=1))
        started = time.thread_time()
        vectors = train(stream, training, advance)
        seconds = time.thread_time() - started
        plain = quality.without_twins(vectors)
        row = {"seconds": seconds, "words": len(plain.words), "twins": quality.twin_score(vectors, twins)}
        return row | {
            name: scorer(plain, path)["score"] for name, (scorer, path) in zip(columns, sets, strict=True)
        }

    costs = [(training.epochs or 1) * training.dim for _, _, training in trials]
    rows = inquiry.executor.compute("Sweeping", [partial(run, training) for _, _, training in trials], costs)
    named = [
        {"setting": setting, "value": value or None} | row
        for (setting, value, _), row in zip(trials, rows, strict=True)
    ]
    note = (
        f"{period.label} holds {period.tokens:,} tokens. The defaults are dim {base.dim}, "
        f"epochs {base.epochs}, min-count {base.min_count}, negatives {base.negatives} and "
        f"window {base.window}. Seconds are CPU time on one core. "
    )
    note += (
        f"twins is how well {len(twins)} words, each split in two, find their other half; 1 is best."
        if len(twins)
        else "Too few words are common enough to score quality. Give more text, or a --similarity set."
    )
    return Answer(pl.DataFrame(named, infer_schema_length=None), [note])


def _opening(stream: Stream) -> Stream:
    ids = stream.ids[:100]
    return replace(stream, ids=ids, sentence_starts=np.array([0, len(ids)]), document_starts=np.array([0, 1]))
