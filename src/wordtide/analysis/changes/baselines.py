"""What each period of a timeline is measured against."""

from dataclasses import dataclass

import numpy as np

from wordtide.statistics.arrays import Integers, Mask
from wordtide.statistics.method import Method
from wordtide.statistics.uses import Runs

STEADY_UNITS, STEADY_USES = 10, 30


@dataclass(frozen=True)
class Selected:
    """A baseline of the user's own choice, the same for every word."""

    label: str
    documents: Mask
    """For each document of the series."""


Baseline = Selected | str | None
"""A selection; "first" or "last", among the periods in which enough units use the word; or None for the default."""


def baseline_periods(runs: Runs, turns: Mask, wanted: str | None, method: Method) -> Integers:
    """The baseline of each line, or -1 if no period has enough units. `turns` is a table of lines by periods.

    By default it is the first period that is not thin: one with steady evidence, or with half of the most that the
    word has in any. If the word turned just there, it is the best period before that.
    """
    lines, periods = turns.shape
    units, uses = runs.tally(periods, lines), runs.tally(periods, lines, runs.count)
    ample = units >= method.fewest_units
    chosen = periods - 1 - ample[:, ::-1].argmax(1) if wanted == "last" else ample.argmax(1)
    if wanted is None:
        evidence = ample * np.minimum(units / STEADY_UNITS, uses / STEADY_USES)
        chosen = (evidence >= np.minimum(evidence.max(1, keepdims=True) / 2, 1)).argmax(1)
        earlier = evidence * (np.arange(periods) < chosen[:, None])
        chosen = np.where(turns[np.arange(lines), chosen] & earlier.any(1), earlier.argmax(1), chosen)
    return np.where(ample.any(1), chosen, -1)
