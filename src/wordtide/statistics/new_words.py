"""New and lost words: common on one side, all but absent on the other, and not through a few units."""

import numpy as np
import polars as pl
from numba import njit
from scipy import special

from wordtide.corpus.segment import spans
from wordtide.corpus.tokenise import starts_of
from wordtide.statistics.arrays import Floats, Integers, Mask
from wordtide.statistics.method import Method
from wordtide.statistics.units import units_by_cut
from wordtide.statistics.uses import Runs


class NewWords:
    def __init__(self, cells: Runs, periods: int, method: Method) -> None:
        """`cells` are those of an `Index`."""
        self._periods, text = periods, cells.tally(periods, 1, cells.count).cumsum(1)[0]
        self._tokens, self._method = text[-1], method
        # These two have a row for each side, and a column for each cut.
        self._text = np.stack([text[:-1], text[-1] - text[:-1]])
        self._units = units_by_cut(cells.unit, cells.period, periods)
        self._cells, self._before_cell = cells.unit * periods + cells.period, starts_of(cells.count)

    def lopsided(self, counts: Integers) -> Integers:
        """The rows of a table of words' uses by period that could be `candidates`."""
        return np.flatnonzero(self._are_far_apart(*_likeliest_steps(counts, self._text)[2]))

    def _are_far_apart(self, before: Floats, after: Floats) -> Mask:
        return np.asarray(np.maximum(before, after) > self._method.rarer * np.minimum(before, after))

    def candidates(self, runs: Runs) -> pl.DataFrame:
        """`id`, `kind` (new or lost), `cut`, `p` and `force`: how striking the contrast is.

        `force` is the Poisson log-likelihood ratio of the counts at the best cut (Dunning 1993). `p` is Fisher's exact
        test of the units that know the word, doubled for the two directions and multiplied by the cuts.
        """
        counts = runs.tally(self._periods, 0, runs.count)
        totals, words = counts.sum(1), np.arange(len(counts))
        best, fit, (before, after) = _likeliest_steps(counts, self._text)
        force = fit - special.xlogy(totals, totals / self._tokens)
        lopsided, rich, cuts = self._are_far_apart(before, after), (after > before).astype(np.int64), best + 1

        runs = runs.take(lopsided[runs.word]).split_at(cuts)
        knows = (
            runs.count / self._lengths(runs, cuts) >= self._method.familiar * totals[runs.word] / self._tokens
        )
        knowing, using = runs.tally(2, len(words), knows), runs.tally(2, len(words))
        ids = np.flatnonzero(
            (using[words, 1 - rich] < self._method.established) & (_books(runs, len(words)) > 1)
        )
        side = np.stack([rich[ids], 1 - rich[ids]])
        hits, units = knowing[ids, side], self._units[side, best[ids]]
        # Longer units meet more words by chance. One unit is left out, as in the test of meaning.
        length = self._text[side, best[ids]] / np.maximum(units, 1)
        odds = np.maximum(1, length[0] / np.maximum(1, length[1]))
        p = (
            2
            * (self._periods - 1)
            * _fisher(np.maximum(hits[0] - 1, 0), hits[1], units[0] - 1, units[1], odds)
        )
        kind = pl.Series(["lost", "new"]).gather(rich[ids])
        table = pl.DataFrame({"id": ids, "kind": kind, "cut": cuts[ids], "p": p, "force": force[ids]})
        return table.filter(pl.col("p") < 1)

    def _lengths(self, runs: Runs, cuts: Integers) -> Integers:
        """The tokens of each run's unit on its side of the cut."""
        cut = cuts[runs.word]
        ends = np.where(runs.period, [cut, np.full_like(cut, self._periods)], [np.zeros_like(cut), cut])
        first, last = self._before_cell[np.searchsorted(self._cells, runs.unit * self._periods + ends)]
        return np.asarray(last - first)


@njit(cache=True, nogil=True)
def _likeliest_steps(counts: Integers, text: Integers) -> tuple[Integers, Floats, Floats]:
    """For each word, the column of `text` where its rate steps, the log-likelihood there, and the two rates."""
    words, cuts = len(counts), text.shape[1]
    best, fit, rates = np.zeros(words, np.int64), np.full(words, -np.inf), np.zeros((2, words))
    for word in range(words):
        early, late = 0, counts[word].sum()
        for cut in range(cuts):
            early, late = early + counts[word, cut], late - counts[word, cut]
            # Between two periods with uses, the likelihood is greatest next to one of them.
            if counts[word, cut] or counts[word, cut + 1] or cut == 0 or cut == cuts - 1:
                before, after = early / max(text[0, cut], 1), late / max(text[1, cut], 1)
                own = (early * np.log(before) if early else 0.0) + (late * np.log(after) if late else 0.0)
                if own > fit[word]:
                    best[word], fit[word], rates[0, word], rates[1, word] = cut, own, before, after
    return best, fit, rates


def _books(runs: Runs, words: int) -> Integers:
    """How many different books use each word."""
    span = runs.book.max(initial=0) + 1
    return np.bincount(np.unique(runs.word * span + runs.book) // span, minlength=words)


def _fisher(
    hits: Integers, other_hits: Integers, units: Integers, other_units: Integers, odds: Floats
) -> Floats:
    """The upper tails of Fisher's noncentral hypergeometric distribution."""
    total = hits + other_hits
    low, high = np.maximum(0, total - other_units), np.minimum(total, units) + 1
    own, test = spans(low, high), np.repeat(np.arange(len(hits)), high - low)
    cells = np.stack([own, units[test] - own, total[test] - own, (other_units - total)[test] + own])
    logs = own * np.log(odds)[test] - special.gammaln(cells + 1).sum(0)
    chances = np.exp(logs - np.maximum.reduceat(logs, starts_of(high - low)[:-1])[test])
    return np.bincount(test, chances * (own >= hits[test])) / np.bincount(test, chances)
