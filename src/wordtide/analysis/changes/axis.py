"""`axis`: where words lie between two lists of pole words, period by period."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordtide.analysis.changes.lines import Line, Split, listed, tabulated
from wordtide.analysis.changes.series import Series
from wordtide.analysis.changes.terms import Followed, readings
from wordtide.embed.vectors import Vectors
from wordtide.errors import StudyError
from wordtide.facts import Answer, Caution, Note, Poles
from wordtide.settings import LEVEL
from wordtide.statistics.arrays import Floats
from wordtide.statistics.axes import Axis, Usage
from wordtide.statistics.contexts import Contexts
from wordtide.statistics.curves import Curve, combined
from wordtide.statistics.rates import Estimates
from wordtide.statistics.units import Units

_NOISY = 0.25
_FEW_UNITS = 10
_USES_AT_LARGE = 2000
_MOST_WORDS_CHECKED = 30

Pole = dict[str, Usage]


def axis_table(
    series: Series,
    vectors: Vectors,
    words: Sequence[Followed],
    poles: Sequence[Sequence[Followed]],
    *,
    times: Floats | None = None,
    split: Split | None = None,
) -> Answer:
    """`position` from -1 to 1, with `low`, `high`, `trend` and `q`. All groups are measured by the same poles."""
    split = split or Split()
    units = split.units(series)
    whole, grouped = _usages(series, vectors, units, [*poles[0], *poles[1]], words, split)
    start, end = ({str(term): whole[str(term)] for term in pole} for pole in poles)
    axis = _axis(list(start.values()), list(end.values()))
    if axis is None:
        raise StudyError(
            f"The poles are too rare: in no period do {series.method.fewest_units} units use each. "
            "Add words to the poles, or choose longer periods."
        )
    lines = []
    for word in map(str, words):
        curves = [axis.positions(usage) for usage in grouped[word]]
        shown = [Estimates(*np.clip(curve.estimates(), -1, 1)) for curve in curves]
        lines.append(Line({"word": word}, curves, shown))
    table, notes = tabulated(lines, "position", series.labels, times, split)
    if beyond := [line.name for line in lines if any((abs(c.values) > 1).any() for c in line.curves)]:
        notes.append(
            f"These lie beyond a pole at times, and are shown at it: {listed(beyond)}. "
            "Trends and gaps rest on how far beyond it they lie."
        )
    doubts = [*_doubts(axis, start, end, series.labels)]
    if times is not None and table["trend"].count():
        at_large = axis.positions(_any_word(series, vectors, units, next(iter(start.values()))))
        notes += _carried(lines, at_large, times, split)
    return Answer(table, [Poles(tuple(start), tuple(end)), units.note, *doubts, *notes, *series.notes])


def _usages(
    series: Series,
    vectors: Vectors,
    units: Units,
    poles: Sequence[Followed],
    words: Sequence[Followed],
    split: Split,
) -> tuple[Pole, dict[str, list[Usage]]]:
    """Each pole word's usage in all the text, and each word's in each group."""
    method, groups, asked = series.method, len(split.names), {*map(str, words)}
    # No reading of the text has more units than this.
    blocks = int(series.documents["tokens"].sum()) // units.block_tokens if units.block_tokens else 0
    shape = len(series.periods) + blocks, len(series.labels)
    whole, grouped = {}, {}
    terms = list({str(term): term for term in (*poles, *words)}.values())
    for reading in readings(series, terms):
        contexts, runs = Contexts(reading.series, vectors, method.subject), reading.runs(units)
        absent = Usage.of(contexts, runs.take(runs.word < 0), shape, method)
        for number, label in enumerate(reading.labels):
            own = runs.take(runs.word == number)
            whole[label] = Usage.of(contexts, own, shape, method)
            if split.column and label in asked:
                lines = split.lines(reading.series, own)
                parts = (lines.take(lines.word % groups == group) for group in range(groups))
                grouped[label] = [Usage.of(contexts, part, shape, method) for part in parts]
    whole = dict.fromkeys(map(str, terms), absent) | whole
    return whole, {word: grouped.get(word, [whole[word]] * groups) for word in asked}


def _any_word(series: Series, vectors: Vectors, units: Units, like: Usage) -> Usage:
    """The contexts of tokens drawn from the whole text."""
    draws = _USES_AT_LARGE * len(series.labels)
    positions = np.sort(np.random.default_rng(series.seed).integers(len(series.stream.ids), size=draws))
    documents = series.documents_at(positions)
    return replace(
        like,
        vectors=Contexts(series, vectors, series.method.subject).of(positions).astype(float),
        weights=np.ones(draws),
        units=units.at(positions, documents),
        periods=series.periods[documents],
    )


def _carried(lines: Sequence[Line], at_large: Curve, times: Floats, split: Split) -> list[Note]:
    """If a pole moves, every word seems to. A word's own trend must exceed that of the text at large."""
    common, p = at_large.trend(times)
    names = []
    for line in lines:
        for group, curve in zip(split.names, line.curves, strict=True):
            (slope, own_p), (beyond, beyond_p) = (
                curve.trend(times),
                combined([curve, at_large], [1, -1]).trend(times),
            )
            if max(p, own_p) <= LEVEL and slope * common > 0 and (beyond_p > LEVEL or beyond * slope < 0):
                names.append(split.named(line.name, group))
    problem = f"The text at large moved along this axis about as much as these did: {listed(names)}."
    return (
        [Caution(problem, "A pole may have moved instead: check its words with `wordtide timeline`.")]
        if names
        else []
    )


def _axis(start: Sequence[Usage], end: Sequence[Usage]) -> Axis | None:
    first, second = Usage.pooled(start), Usage.pooled(end)
    return Axis(first, second) if (first.is_ample & second.is_ample).any() else None


def _doubts(axis: Axis, start: Pole, end: Pole, labels: Sequence[str]) -> Iterator[Note]:
    if axis.noise > _NOISY:
        problem = f"The poles are hard to tell apart: chance alone gives {axis.noise:.0%} of their squared distance."
        yield Caution(problem, "Add words to them, or choose words whose company differs more.")
    if unknown := [label for label, known in zip(labels, axis.is_known, strict=True) if not known]:
        problem = f"A pole is too rare to place anything in {listed(unknown)}."
        yield Caution(problem, "Add words that were in use then, or choose longer periods.")
    if rare := [word for word, usage in (start | end).items() if len(np.unique(usage.units)) < _FEW_UNITS]:
        problem = f"Under {_FEW_UNITS} units use these pole words, so they count for little: {listed(rare)}."
        yield Caution(problem, "Add commoner ones.")
    for own, other in ((start, end), (end, start)):
        for word in list(own)[:_MOST_WORDS_CHECKED] if len(own) > 1 else []:
            rest = [usage for label, usage in own.items() if label != word]
            without = None if word in rare else _axis(list(other.values()), rest)
            if without and without.place(own[word]) < 0:
                problem = (
                    f'A pole\'s words disagree: "{word}" lies nearer the other pole than the rest of its own.'
                )
                yield Caution(problem, "Read its uses, and leave it out or replace it.", word)
