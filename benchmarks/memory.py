"""The peak memory of `add` on awkward shapes of input, under a cap on address space as clusters set it.

The words are drawn at random from a folder of texts. The inputs are written to FOLDER once, and kept.

python benchmarks/memory.py un-debates FOLDER
"""

import argparse
import re
import resource
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from timing import wordtide

ADDRESS_SPACE = 6 * 10**9
LINE_BYTES = 200_000_000
ROWS, ROW_WORDS = 1_000_000, 8


def write_line(path, words, rng):
    with path.open("wb") as stream:
        while stream.tell() < LINE_BYTES:
            stream.write(words[rng.integers(len(words), size=100_000)].str.join(" ").item().encode() + b" ")


def write_line_without_stops(path, words, rng):
    write_line(path, words.str.replace_all(r"\W", ""), rng)


def write_rows(path, words, rng):
    columns = [pl.lit(words[rng.integers(len(words), size=ROWS)]) for _ in range(ROW_WORDS)]
    pl.select(text=pl.concat_str(columns, separator=" "), year=rng.integers(1990, 2020, ROWS)).write_csv(path)


INPUTS = {"line-1900.txt": write_line, "sentence-1900.txt": write_line_without_stops, "rows.csv": write_rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", type=Path, help="A folder of English .txt files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    capped = partial(resource.setrlimit, resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    for name in options.inputs:
        path, study = options.folder / name, options.folder / "study"
        if not path.exists():
            texts = [each.read_text(encoding="utf-8") for each in sorted(options.texts.rglob("*.txt"))[:500]]
            INPUTS[name](path, pl.Series(re.findall(r"\S+", " ".join(texts))), np.random.default_rng(0))
        shutil.rmtree(study, ignore_errors=True)
        print(f"{name:18}", wordtide("add", study, path, "--language=en", preexec_fn=capped), flush=True)


if __name__ == "__main__":
    main()
