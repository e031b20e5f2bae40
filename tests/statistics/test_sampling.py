from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.statistics.sampling import Quota, draw

CELLS, PERIODS = 5000, 4
PERIOD = np.arange(CELLS) % PERIODS
uses = st.lists(st.integers(0, 12) | st.integers(0, CELLS - 1), max_size=80)


def drawn(words, quota):
    """For each word, the places of its uses that are read in each cell."""
    starts = np.cumsum([0, *map(len, words)])
    cells = np.array([cell for word in words for cell in word], np.int32)
    word, cell, count, places = draw(starts, cells, PERIOD, PERIODS, np.arange(len(words)), quota)
    assert list(zip(word, cell, strict=True)) == sorted(set(zip(word, cell, strict=True)))
    assert (cells[places] == np.repeat(cell, count)).all()
    assert (starts.searchsorted(places, "right") - 1 == np.repeat(word, count)).all()
    assert len(set(places)) == len(places)
    return [dict(zip(cell[word == n], count[word == n], strict=True)) for n in range(len(words))]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(uses, max_size=4), st.integers(1, 30), st.integers(PERIODS, 40), st.integers(40, 70))
def test_a_word_within_the_quota_is_read_whole_and_no_word_exceeds_it(words, a_period, units, most):
    for own, read in zip(words, drawn(words, Quota(a_period, units, most)), strict=True):
        cells, periods = Counter(own), Counter(PERIOD[list(set(own))])
        if len(own) <= most and len(cells) <= units and max(periods.values(), default=0) <= a_period:
            assert read == cells
        by_period = Counter(PERIOD[list(read)])
        assert len(read) <= units and sum(read.values()) <= most
        assert all(
            min(count, a_period, units // PERIODS) <= by_period[p] <= a_period for p, count in periods.items()
        )


def test_a_thin_period_and_a_brief_author_keep_their_uses():
    crowded, thin = [*range(0, 4000, PERIODS)] * 30, [1, 1, 5]
    (read,) = drawn([crowded + thin], Quota(1000, 52, 503))
    assert (read.pop(1), read.pop(5)) == (2, 1)
    assert list(read.values()) == [10] * 50
    assert list(read) == list(range(0, 4000, 80))
