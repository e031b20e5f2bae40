"""Measure how well senses are found, and how fast.

python benchmarks/senses.py merged STUDY SELECTION [--seed N]    pairs of words written as one
python benchmarks/senses.py word STUDY WORD...                   the time for a word not asked about before
python benchmarks/senses.py model DWUG NAME [--uses N]           against a plain transformers loop
"""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from cyclopts import App
from numpy.typing import NDArray
from scipy import stats

from wordtide import Study
from wordtide.analysis.senses import predictor
from wordtide.analysis.senses.clustering import induce
from wordtide.analysis.senses.contextual import ContextualEncoder
from wordtide.analysis.senses.measures import distance
from wordtide.analysis.senses.shares import shares
from wordtide.analysis.units import choose_units
from wordtide.corpus.periods import sample
from wordtide.corpus.stream import Stream
from wordtide.embed.models import adapted
from wordtide.embed.train import train
from wordtide.evaluate.controls import random_split
from wordtide.evaluate.dwug import adjusted_rand
from wordtide.evaluate.dwug_files import read_uses
from wordtide.evaluate.planting import document_counts, document_of_tokens, draw_pairs, plant
from wordtide.settings import Training

PAIRS, TOKENS = 100, 8_000_000
app = App(result_action="return_none")


@dataclass(frozen=True)
class StreamUsages:
    stream: Stream
    words: pl.Series
    places: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.places)

    def surroundings(self, width: int) -> pl.DataFrame:
        ids = predictor.windows(self.stream, self.places)
        use, column = np.nonzero(ids >= 0)
        offset = column - width + (column >= width)
        return pl.DataFrame({"use": use, "offset": offset, "word": self.words.gather(ids[use, column])})


@app.command
def merged(study: Path, selection: str, seed: int = 0) -> None:
    """Deal the authors into two halves, and in the second write 100 words as 100 others."""
    inquiry, rng = Study(study, jobs=1).inquiry, np.random.default_rng(seed)
    documents = sample(inquiry.periods.named(selection).documents, TOKENS)
    text, halves = inquiry.texts.stream(documents), np.arange(len(documents)) % 2
    units = choose_units(documents, halves)
    sides = random_split(documents, units, units.of_document % 2, rng)
    eligible = (text.counts >= 200) & (text.counts <= 2000) & (document_counts(text) >= 50)
    pairs = draw_pairs(text, eligible, PAIRS, rng)
    eligible[pairs] = False
    stream = plant(text, pairs, sides).stream
    vectors = train(stream, adapted(Training(seed=seed), len(stream.ids)))
    encoder, document, words = (
        predictor.learn(stream, vectors, seed),
        document_of_tokens(text),
        pl.Series(text.words),
    )

    def tracked(word: int) -> dict[str, object]:
        places = np.flatnonzero(stream.ids == word)
        books, periods = units.of_document[document[places]], sides[document[places]]
        senses, _ = induce(encoder.encode(StreamUsages(stream, words, places)), books, predictor.APART)
        found = pl.DataFrame({"sense": senses + 1, "period": periods, "unit": books, "book": books})
        trends = dict(shares(found, senses.max() + 1, ["first", "second"]).select("sense", "trend").rows())
        donated = text.ids[places] != word
        return {
            "senses": len(trends),
            "ari": adjusted_rand(senses, donated),
            "gained": trends[np.bincount(senses, donated).argmax() + 1] == "gained",
            "turned": any(trends.values()),
        }

    planted = pl.DataFrame(map(tracked, pairs[:, 0]))
    print(f"{len(stream.ids):,} tokens, {len(planted)} pairs. {units.note}")
    print(f"ARI quartiles {np.percentile(planted['ari'], [25, 50, 75]).round(3)}")
    print(f"the added word's sense is reported as gained for {planted['gained'].mean():.0%}")
    steady = pl.DataFrame(map(tracked, rng.choice(np.flatnonzero(eligible), PAIRS, replace=False)))
    print(f"{len(steady)} untouched words: {steady['turned'].mean():.0%} gain or lose a sense")
    print(f"words by their number of senses: {sorted(Counter(steady['senses']).items())}")


@app.command
def word(study: Path, *words: str) -> None:
    """The first word also pays for any training that the study still needs."""
    opened = Study(study, jobs=1)
    for asked in words:
        start = time.process_time()
        uses = sum(opened.senses(asked)["uses"])
        print(f"{asked}: {uses:,} uses, {time.process_time() - start:.2f} CPU s")


@app.command
def model(dwug: Path, name: str, uses: int = 4) -> None:
    """Encode `uses` uses of each word from each period, and compare the ranking by apd."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    table = read_uses(dwug).filter(pl.int_range(pl.len()).shuffle(0).over("word", "grouping") < uses)
    quotes = table.select("left", "match", "right").rows()
    tokenizer, whole, ours = (
        AutoTokenizer.from_pretrained(name),
        AutoModel.from_pretrained(name),
        ContextualEncoder(name),
    )

    def plain(left: str, match: str, right: str) -> NDArray[np.float32]:
        pieces = tokenizer(left + match + right, return_tensors="pt", truncation=True)
        first, last = pieces.char_to_token(len(left)), pieces.char_to_token(len(left + match) - 1)
        with torch.inference_mode():
            layers = whole(**pieces, output_hidden_states=True).hidden_states
        return predictor.unit(layers[len(layers) // 2][0, first : last + 1].mean(0).numpy())

    rankings, later = [], table["grouping"] == table["grouping"].max()
    for label, encode in (
        ("plain", lambda some: np.array([plain(*q) for q in some])),
        ("ours", ours.encode),
    ):
        encode(quotes[:1])
        start = time.process_time()
        vectors = encode(quotes)
        print(f"{label}: {len(quotes):,} uses, {time.process_time() - start:.1f} CPU s")
        sides = [
            [(table["word"] == w) & side for side in (later, ~later)] for w in table["word"].unique().sort()
        ]
        rankings.append([distance("apd", *(vectors[s.to_numpy()].mean(0) for s in both)) for both in sides])
    print(f"Spearman between the two rankings: {stats.spearmanr(*rankings).statistic:.3f}")


if __name__ == "__main__":
    app()
