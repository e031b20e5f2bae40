"""What each period of a timeline is measured against."""

from dataclasses import dataclass

import numpy as np

from wordtide.statistics.arrays import Floats, Integers, Mask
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


def baseline_periods(runs: Runs, turns: Mask, groups: int, wanted: str | None, method: Method) -> Integers:
    """The baseline of each line, or -1 if no period has enough units. `turns` is a table of lines by periods.

    A word's groups share the baseline of the two largest together, if they have enough units there.
    """
    lines, periods = turns.shape
    units, uses = runs.tally(periods, lines), runs.tally(periods, lines, runs.count)
    evidence = np.where(
        units >= method.fewest_units, np.minimum(units / STEADY_UNITS, uses / STEADY_USES), 0.0
    )
    both = evidence.reshape(-1, groups, periods)[:, :2].min(1)
    shared = np.repeat(_chosen(both, turns.reshape(-1, groups, periods).max(1), wanted), groups)
    can_share = (shared >= 0) & (evidence[np.arange(lines), shared] > 0)
    return np.where(can_share, shared, _chosen(evidence, turns, wanted))


def _chosen(evidence: Floats, turns: Mask, wanted: str | None) -> Integers:
    """By default, the first period that is not thin: one with steady evidence, or half of the most that any has.

    If the word turned just there, it is the best period before that.
    """
    ample, periods = evidence > 0, evidence.shape[1]
    chosen = periods - 1 - ample[:, ::-1].argmax(1) if wanted == "last" else ample.argmax(1)
    if wanted is None:
        chosen = (evidence >= np.minimum(evidence.max(1, keepdims=True) / 2, 1)).argmax(1)
        earlier = evidence * (np.arange(periods) < chosen[:, None])
        chosen = np.where(turns[np.arange(len(chosen)), chosen] & earlier.any(1), earlier.argmax(1), chosen)
    return np.where(ample.any(1), chosen, -1)
