"""How alike two words' contexts are in each period, and whether they grew more or less so."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import polars as pl
from scipy import sparse

from wordtide.analysis.changes.lines import Line, Split, tabulated
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.sizes import Sizes
from wordtide.analysis.changes.terms import Followed, Reading
from wordtide.errors import SettingError
from wordtide.facts import Answer
from wordtide.statistics.arrays import Floats
from wordtide.statistics.curves import Curve
from wordtide.statistics.rates import Estimates
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.uses import Runs

Pair = tuple[Followed, Followed]


def pair_timeline(
    sizes: Sizes,
    words: Sequence[Followed],
    others: Sequence[Followed],
    *,
    times: Floats | None = None,
    split: Split | None = None,
) -> Answer:
    """Each word against each other one: `similarity` from 0 to 1, with `low`, `high`, `trend` and `q`."""
    pairs = [(word, other) for word, other in product(words, others) if str(word) != str(other)]
    if not pairs:
        raise SettingError(
            f'"{words[0]}" is given twice, and always resembles itself. Name two different words.'
        )
    series, split = sizes.series, split or Split()
    units, groups, lines = split.units(series), len(split.names), {}
    for reading, own in _readings(series, pairs):
        size, runs = sizes.of(reading.series, units), split.lines(reading.series, reading.runs(units))
        shape, numbers = (
            (runs.unit.max(initial=0) + 1, len(series.labels)),
            {label: number for number, label in enumerate(reading.labels)},
        )
        for word, other in own:
            firsts = [numbers.get(str(term), -1) * groups for term in (word, other)]
            curves, shown = zip(
                *(_likeness(size, runs, firsts[0] + g, firsts[1] + g, shape) for g in range(groups)),
                strict=True,
            )
            lines[word, other] = Line({"word": str(word), "other": str(other)}, list(curves), list(shown))
    table, notes = tabulated([lines[pair] for pair in pairs], "similarity", series.labels, times, split)
    return Answer(table, [units.note, *notes, *series.notes])


def _readings(series: Series, pairs: list[Pair]) -> Iterator[tuple[Reading, list[Pair]]]:
    """Pairs of plain words share a reading. A word inside the other's phrase or concept counts only there."""
    plain = [pair for pair in pairs if all(isinstance(term, str) for term in pair)]
    if plain:
        yield Reading.of(series, [term for pair in plain for term in pair]), plain
    for pair in pairs:
        if pair not in plain:
            yield Reading.of(series, pair), [pair]


def _likeness(
    size: ChangeSize, runs: Runs, one: int, other: int, shape: tuple[int, int]
) -> tuple[Curve, Estimates]:
    runs = runs.take(np.isin(runs.word, (one, other)))
    rows = runs.uses()[0]
    # Each period is one question, and the two words are its sides.
    sides = runs.regrouped(rows >= 0, runs.period[rows], (runs.word[rows] == other).astype(np.int64))
    sizes, pulls = size.with_pulls(sides, discounted=False)
    table = pl.DataFrame({"id": np.arange(shape[1])}).join(sizes, on="id", how="left", maintain_order="left")
    shown = Estimates(
        *((1 - table[name].to_numpy().astype(float)).clip(0, 1) for name in ("score", "high", "low"))
    )
    fewest = sides.tally(2, shape[1]).min(1).astype(float)
    when, unit, pull = (pulls[name].to_numpy() for name in ("id", "unit", "pull"))
    # No unit can move a distance that is pinned at its bound, yet it is as uncertain as its interval says.
    pinned = table["cosine"].abs().to_numpy()[when] == 1
    pull = np.where(pinned, 1 / (fewest[when] * np.sqrt(np.bincount(when)[when])), pull)
    curve = Curve(
        values=shown.value,
        pulls=sparse.csr_array((pull, (unit.astype(int), when)), shape),
        sizes=fewest,
        freedom=np.maximum(fewest - 1, 1),
    )
    return curve, shown
