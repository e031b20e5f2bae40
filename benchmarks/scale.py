"""A corpus of Kubhist's shape (876M tokens, 177 years, 350,000 documents), or a part of one, end to end.

The text is the Swedish Diet's sentences drawn at random, with OCR-like noise: one word in ten has one to
three wrong letters, and one space in a hundred is lost. The corpus is written to FOLDER once, and kept.
`add` is compared with the bare decoding of the same files and splitting of their texts at spaces.

python benchmarks/scale.py swedish-diet FOLDER --percent 1 10
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
import polars as pl
from timing import measure, wordtide

from wordtide import Study
from wordtide.corpus.segment import Segment

TOKENS, YEARS, DOCUMENT_TOKENS = 876_000_000, range(1749, 1926), 2500
MISREAD, RUN_TOGETHER = (0.1, 0.05, 0.025), 0.01
LETTERS = pl.Series(list("abcdefghijklmnoprstuvwyåäö"))
WORDS = ["telefon", "qvinna", "politik"]
BARE_SPLITTING = """
import pathlib, sys, polars
for path in pathlib.Path(sys.argv[1]).iterdir():
    for text in polars.read_parquet(path)["text"]:
        text.split()
"""


def write_year(path, year, sentences, tokens, rng):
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
    document = pl.col("sentence") // int(DOCUMENT_TOKENS / length)
    documents = table.with_columns(word=words + spaces).group_by(document, maintain_order=True)
    documents.agg(text=pl.col("word").str.join()).select("text", year=year).write_parquet(path)


def write_corpus(corpus, diet, tokens):
    texts = pl.Series([path.read_text(encoding="utf-8") for path in sorted(diet.glob("*.txt"))])
    sentences = texts.str.extract_all(r"\p{Lu}[^.\n]{40,300}\.").explode().str.extract_all(r"\S+")
    draft, rng = corpus.with_suffix(".draft"), np.random.default_rng(0)
    draft.mkdir(parents=True, exist_ok=True)
    for year in YEARS:
        write_year(draft / f"{year}.parquet", year, sentences, tokens / len(YEARS), rng)
    draft.rename(corpus)


def describe(study):
    documents = Study(study).documents().frame
    forms = [Segment(folder).forms["form"].hash() for folder in study.glob("segments/*/*/")]
    sizes = ", ".join(f"{part} {size:,.0f} MB" for part, _, size in Study(study).size().frame.rows() if size)
    return (
        f"{documents['tokens'].sum():,} tokens, {len(documents):,} documents, "
        f"about {pl.concat(forms).approx_n_unique():,} distinct forms; on disk: {sizes}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("diet", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--percent", nargs="+", type=float, default=[1, 10, 100])
    parser.add_argument("--skip", nargs="+", default=[], metavar="COMMAND", help="Commands to leave out.")
    options = parser.parse_args()
    for percent in options.percent:
        corpus, study = options.folder / f"corpus-{percent:g}", options.folder / f"study-{percent:g}"
        if not corpus.exists():
            write_corpus(corpus, options.diet, TOKENS * percent / 100)
        shutil.rmtree(study, ignore_errors=True)
        print(f"{percent:g}%", flush=True)
        bare = measure("-c", BARE_SPLITTING, corpus)
        added = wordtide("add", study, corpus, "--language=sv")
        print(f"  {'bare':10}", bare)
        print(f"  {'add':10}", added, f"  {added.cpu / bare.cpu:.1f} times the bare CPU time", flush=True)
        for command in (
            ("train", study, "--every=1", "--epochs=1", "--replicates=1"),
            *((look_up, study, WORDS[-1]) for look_up in ("frequency", "examples", "neighbours")),
            ("stability", study, *WORDS),
            ("changes", study),
        ):
            if command[0] not in options.skip:
                print(f"  {command[0]:10}", wordtide(*command), flush=True)
        print(" ", describe(study), flush=True)


if __name__ == "__main__":
    main()
