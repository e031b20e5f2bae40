"""Measure how well senses are found, and how fast.

python benchmarks/senses.py merged STUDY SELECTION [--seed N]    pairs of words written as one
python benchmarks/senses.py word STUDY WORD...                   the time for a word not asked about before
python benchmarks/senses.py examples DWUG [--uses N]             senses defined by three examples each
python benchmarks/senses.py reading STUDY FROM TO                the time for the second reading
"""

import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from cyclopts import App
from numpy.typing import NDArray

from wordtide import Study
from wordtide.analysis.senses import predictor
from wordtide.analysis.senses.contextual import ContextualEncoder
from wordtide.analysis.senses.dated import induce
from wordtide.analysis.senses.meaning import second_reading
from wordtide.analysis.senses.shares import shares
from wordtide.analysis.senses.stated import nearest
from wordtide.analysis.units import choose_units
from wordtide.corpus.periods import sample
from wordtide.embed.models import adapted
from wordtide.embed.train import train
from wordtide.evaluate.controls import random_split
from wordtide.evaluate.dwug import adjusted_rand, drawn, read_with
from wordtide.evaluate.dwug_files import read_uses
from wordtide.evaluate.planting import document_counts, document_of_tokens, draw_pairs, plant
from wordtide.settings import Training

PAIRS, TOKENS = 100, 8_000_000
SHOWN, FEWEST, DRAWS = 3, (5, 20), 20
app = App(result_action="return_none")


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
    encoder, document = predictor.learn(stream, vectors, seed), document_of_tokens(text)
    tokens = np.bincount(sides[document])

    def tracked(word: int) -> dict[str, object]:
        places = np.flatnonzero(stream.ids == word)
        books, periods = units.of_document[document[places]], sides[document[places]]
        encoded = encoder.over(stream).encode(places)
        found = pl.DataFrame({"period": periods, "unit": books, "book": books, "weight": 1})
        senses = induce(encoded, found, tokens, predictor.APART)
        table = shares(
            found.with_columns(sense=senses + 1), senses.max() + 1, list(zip("ab", tokens, strict=True))
        )
        trends = dict(table.select("sense", "trend").rows())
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
def examples(dwug: Path, model: str = "auto", uses: int | None = None, seed: int = 0) -> None:
    """Show three examples of each sense, and place the word's other uses. `uses` is the most from a period."""
    table = drawn(read_uses(dwug), uses, seed)
    vectors = read_with(ContextualEncoder(model), table, None)
    for fewest in FEWEST:
        print(f"senses of {fewest} or more uses, {placed_rightly(table, vectors, fewest, seed)}")


def placed_rightly(table: pl.DataFrame, vectors: NDArray[np.float32], fewest: int, seed: int) -> str:
    """Balanced accuracy over the words that have two or more senses of `fewest` uses."""
    rng, scores, chances = np.random.default_rng(seed), [], []
    for word in table.with_row_index("use").partition_by("word"):
        own, clusters = vectors[word["use"].to_numpy()], word["cluster"].fill_null("").to_numpy()
        senses = [np.flatnonzero(clusters == name) for name in np.unique(clusters) if name]
        senses = [rows for rows in senses if len(rows) >= fewest]
        if len(senses) < 2:
            continue
        chances.append(1 / len(senses))
        for _ in range(DRAWS):
            shuffled = [rng.permutation(rows) for rows in senses]
            placed = nearest(own, [own[rows[:SHOWN]] for rows in shuffled])
            scores.append(np.mean([(placed[rows[SHOWN:]] == n).mean() for n, rows in enumerate(shuffled)]))
    return f"{len(chances)} words: balanced accuracy {np.mean(scores):.1%}, chance {np.mean(chances):.1%}"


@app.command
def reading(study: Path, before: str, after: str, model: str = "auto", words: int = 100) -> None:
    """Time the second reading of words that the study has not read before, loading the model included."""
    inquiry = Study(study).inquiry
    pair = inquiry.periods.to_train([before, after])
    drawn_words = inquiry.corpus.vocabulary(inquiry.plan.wording)["word"][500:2500].sample(words).to_list()
    wall, cpu = time.perf_counter(), time.process_time()
    second_reading(inquiry, drawn_words, pair, model=model)
    print(f"{words} words: {time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} CPU s")


if __name__ == "__main__":
    app()
