"""A vector for a concept or a phrase, blended from those of a period's words, with no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.concordance import surroundings
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts
from wordtide.embed.models import Model
from wordtide.embed.vectors import Vectors

_USES_READ = 500
_WINDOW = 5
_CENTRED_ON = 5000


@dataclass(frozen=True)
class Blend:
    members: dict[int, int]
    """The row and the uses of each member that has a vector."""
    company: dict[int, float]
    """The rows and weights of the words around the other members, such as phrases."""
    other_uses: int
    own: list[int]
    """The rows of all its words, which are no neighbours of it."""

    def vector(self, vectors: Vectors) -> NDArray[np.float32]:
        def summed(weights: dict[int, int] | dict[int, float]) -> NDArray[np.float64]:
            rows = list(weights)
            return np.asarray(
                np.array([*weights.values()]) / vectors.divisors[rows] @ vectors.matrix[rows], float
            )

        total = summed(self.members)
        if self.company:
            # A mean of many vectors is mostly what all words have in common.
            common = (vectors.matrix[:_CENTRED_ON] / vectors.divisors[:_CENTRED_ON, None]).mean(0)
            special = summed(self.company) / sum(self.company.values()) - common
            length = np.sqrt(max(1 - common @ common, 0))
            total += self.other_uses * (common + special * length / max(np.linalg.norm(special), 1e-12))
        return (total / max(float(np.linalg.norm(total)), 1e-12)).astype(np.float32)


def blends(texts: Texts, model: Model, period: Period, words: Sequence[str]) -> dict[str, Blend]:
    """For those of the words that are concepts or phrases, and have as many uses as a word would need."""
    found = {}
    for word in filterfalse(texts.is_dropped, filter(texts.is_compound, words)):
        if period.imported:
            rows = [model.index[member] for member in texts.term(word).members if member in model.index]
            blend = Blend(dict.fromkeys(rows, 1), {}, 0, rows)
        else:
            blend = _blend(texts, model, period, word)
        if blend.members or blend.company:
            found[word] = blend
    return found


def _blend(texts: Texts, model: Model, period: Period, word: str) -> Blend:
    uses, index = texts.uses([word]), model.index
    uses = uses.filter(texts.documents["id"].is_in(period.documents["id"].implode())[uses["row"]])
    own = sorted(
        {index[part] for member in texts.term(word).members for part in member.split() if part in index}
    )
    counts = dict(uses.group_by("member").len().sort("member").rows())
    others = uses.filter(pl.col("member").is_in([member for member in counts if member not in index]))
    company = _company(texts, model, others, own) if len(others) >= texts.plan.training.min_count else {}
    return Blend(
        {index[member]: n for member, n in counts.items() if member in index}, company, len(others), own
    )


def _company(texts: Texts, model: Model, uses: pl.DataFrame, own: list[int]) -> dict[int, float]:
    """A word weighs by the root of its meetings, times the log of how far they exceed chance."""
    uses = uses.gather_every(len(uses) // _USES_READ + 1)
    further = uses["member"].str.count_matches(" ").to_numpy()
    near = surroundings(texts.corpus, texts.plan.wording, uses, texts.documents, _WINDOW + int(further.max()))
    offsets, ends = near["offset"].to_numpy(), further[near["use"].to_numpy()]
    near = near.filter((offsets >= -_WINDOW) & (offsets <= ends + _WINDOW))
    rows, met = np.unique([model.index.get(word, -1) for word in near["word"]], return_counts=True)
    counts = model.replicates[0].counts
    if counts is None or not len(rows):
        return {}
    weights = np.sqrt(met) * np.log(met / met.sum() / (counts[rows] / counts.sum()))
    kept = (weights > 0) & (rows >= 0) & ~np.isin(rows, own)
    return dict(zip(rows[kept].tolist(), weights[kept].tolist(), strict=True))
