"""Whether documents that belong together by some rule, such as rows cut from one speech, resemble each other."""

import numpy as np
from scipy import sparse

from wordtide.corpus.paging import gathered
from wordtide.corpus.segment import spans
from wordtide.statistics.arrays import Floats, Integers
from wordtide.statistics.text import DatedText

_PAIRS, _FEWEST_PAIRS, _WORDS_READ = 1000, 15, 300
_STANDARD_ERRORS = 3


class Resemblance:
    """The cosine of two documents' rarer words: those outside the commonest half of the text."""

    def __init__(self, text: DatedText) -> None:
        self._text, counts = text, text.stream.counts
        order = np.argsort(-counts, kind="stable")
        self._is_rare = np.zeros(len(counts), bool)
        self._is_rare[order] = counts[order].cumsum() > counts.sum() / 2

    def excess(self, left: Integers, right: Integers) -> float:
        """How many times more these pairs of documents resemble each other than the same ones paired at random.

        Each pair lies in one period, and so do the random ones. It is 1 unless the difference is clear and large.
        """
        if len(left) < _FEWEST_PAIRS:
            return 1.0
        rng = np.random.default_rng(self._text.seed)
        chosen = rng.permutation(len(left))[:_PAIRS]
        chosen = chosen[np.argsort(self._text.periods[left[chosen]], kind="stable")]
        left, right = left[chosen], right[chosen]
        shuffled = np.lexsort((rng.random(len(right)), self._text.periods[right]))
        ours, theirs = self._vectors(left), self._vectors(right)
        paired = _cosines(ours, theirs)
        chance = _cosines(ours, theirs[shuffled])[left != right[shuffled]]
        error = np.sqrt(paired.var() / len(paired) + chance.var() / len(chance))
        ratio = paired.mean() / max(chance.mean(), 1e-9)
        is_clear = paired.mean() - chance.mean() > _STANDARD_ERRORS * error
        return float(ratio) if is_clear and ratio >= self._text.method.resemblance else 1.0

    def _vectors(self, documents: Integers) -> sparse.csr_array:
        starts, ends = self._text.bounds[documents], self._text.bounds[documents + 1]
        read = np.minimum(ends - starts, _WORDS_READ)
        rows, steps = np.repeat(np.arange(len(documents)), read), spans(np.zeros_like(read), read)
        words = gathered(self._text.stream.ids, starts[rows] + steps * (ends - starts)[rows] // read[rows])
        rare = self._is_rare[words]
        shape = len(documents), len(self._is_rare)
        return sparse.csr_array((np.ones(rare.sum()), (rows[rare], words[rare])), shape).sign()


def _cosines(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    return np.asarray((left * right).sum(1) / np.sqrt(np.maximum(left.sum(1) * right.sum(1), 1)))
