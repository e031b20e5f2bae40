"""A generated corpus of Kubhist's shape, or a part of one, with changes planted in rare words.

The text is the Swedish Diet's sentences drawn at random, with OCR-like noise: one word in ten has one to
three wrong letters, and one space in a hundred is lost. Corpora of every size hold the same planted uses.
"""

import numpy as np
import polars as pl

TOKENS, YEARS, DOCUMENT_TOKENS = 876_000_000, range(1749, 1926), 2500
MISREAD, RUN_TOGETHER = (0.1, 0.05, 0.025), 0.01
LETTERS = pl.Series(list("abcdefghijklmnoprstuvwyåäö"))
PLANTED, USES, NEW_SHARE = 150, (100, 300), (0.5, 1.0)


def diet_sentences(diet):
    texts = pl.Series([path.read_text(encoding="utf-8") for path in sorted(diet.glob("*.txt"))])
    return texts.str.extract_all(r"\p{Lu}[^.\n]{40,300}\.").explode().str.extract_all(r"\S+")


def planted_words():
    rng = np.random.default_rng(1)
    syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
    return ["".join(rng.choice(syllables, 5)) for _ in range(PLANTED)]


def planted_uses(sentences):
    """Each invented word stands in for one real word, and from some year on often for another."""
    rng = np.random.default_rng(2)
    uses = sentences.unique(maintain_order=True).to_frame("sentence").with_columns(real="sentence")
    uses = uses.explode("real").filter(pl.col("real").str.contains(r"^\p{Ll}{5,}$"))
    uses = uses.filter(pl.len().over("real").is_between(USES[1], 10 * USES[1]))
    pools = uses.sort("real", maintain_order=True).partition_by("real")
    rows = []
    for word, pair in zip(planted_words(), rng.choice(len(pools), (PLANTED, 2), replace=False), strict=True):
        years = rng.choice(YEARS, rng.integers(*USES, endpoint=True))
        turn, share = rng.choice(YEARS[50:-50]), rng.uniform(*NEW_SHARE)
        old, new = (iter(pools[pool].sample(len(years), shuffle=True, seed=0).rows()) for pool in pair)
        for year in years.tolist():
            sentence, real = next(new if year >= turn and rng.random() < share else old)
            rows.append((year, " ".join(word if one == real else one for one in sentence) + " "))
    return pl.DataFrame(rows, ["year", "text"], orient="row")


def write_year(path, year, sentences, planted, tokens, rng):
    length = sentences.list.len().mean()
    drawn = sentences[rng.integers(len(sentences), size=int(tokens / length / (1 - RUN_TOGETHER)))]
    table = drawn.to_frame("word").with_row_index("sentence").explode("word")
    words, luck = table["word"], rng.random(len(table))
    for chance in MISREAD:
        hit = np.flatnonzero(luck < chance)
        word = pl.lit(words[hit])
        place = (pl.lit(rng.random(len(hit))) * word.str.len_chars()).cast(pl.Int64)
        letter = LETTERS[rng.integers(len(LETTERS), size=len(hit))]
        words.scatter(hit, pl.select(word.str.head(place) + letter + word.str.slice(place + 1)).to_series())
    spaces = pl.Series([" ", ""])[(rng.random(len(table)) < RUN_TOGETHER).astype(np.int64)]
    table = table.with_columns(word=words + spaces).set_sorted("sentence")
    written = table.group_by("sentence", maintain_order=True).agg(text=pl.col("word").str.join())["text"]
    written = written.append(" " + planted).shuffle(seed=year)
    document = pl.int_range(pl.len()) // int(DOCUMENT_TOKENS / length)
    documents = written.to_frame().group_by(document.alias("document"), maintain_order=True)
    documents.agg(pl.col("text").str.join()).select("text", year=year).write_parquet(path)


def write_corpus(corpus, diet, percent):
    sentences = diet_sentences(diet)
    planted = planted_uses(sentences)
    draft, rng = corpus.with_suffix(".draft"), np.random.default_rng(0)
    draft.mkdir(parents=True, exist_ok=True)
    tokens = TOKENS * percent / 100 / len(YEARS)
    for year in YEARS:
        of_year = planted.filter(year=year)["text"]
        write_year(draft / f"{year}.parquet", year, sentences, of_year, tokens, rng)
    draft.rename(corpus)
