"""A corpus of Kubhist's shape (876M tokens, 177 years, 350,000 documents), or a part of one, end to end.

The corpus, which generated.py describes, is written to FOLDER once and kept. `add` is compared with the bare
decoding of the same files and splitting of their texts at spaces.

python benchmarks/scale.py swedish-diet FOLDER --percent 1 10
"""

import argparse
import shutil
from pathlib import Path

from adding import BARE
from generated import planted_words, write_corpus
from timing import measure, wordtide

from wordtide import Study

WORDS = ["telefon", "qvinna", "politik"]


def describe(study):
    documents = Study(study).documents().frame
    sizes = ", ".join(f"{part} {size:,.0f} MB" for part, _, size in Study(study).size().frame.rows() if size)
    return f"{documents['tokens'].sum():,} tokens, {len(documents):,} documents; on disk: {sizes}"


def findings(study):
    changed = Study(study).changes(all=True).frame.filter("changed")["word"]
    planted = changed.is_in(planted_words()).sum()
    return (
        f"{planted} of {len(planted_words())} planted changes found, and {len(changed) - planted} other words"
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
            write_corpus(corpus, options.diet, percent)
        shutil.rmtree(study, ignore_errors=True)
        print(f"{percent:g}%", flush=True)
        print(f"  {'add':10}", wordtide("add", study, corpus, "--language=sv"), flush=True)
        if "bare" not in options.skip:
            print(f"  {'bare':10}", measure("-c", BARE, corpus), flush=True)
        for command in (
            ("train", study, "--every=1", "--epochs=1", "--replicates=1"),
            ("frequency", study, "politik"),
            ("examples", study, "politik"),
            ("neighbours", study, "landet"),  # It has a vector in the smallest corpus too.
            ("stability", study, *WORDS),
            ("changes", study),
        ):
            if command[0] not in options.skip:
                print(f"  {command[0]:10}", wordtide(*command), flush=True)
        print(" ", describe(study), flush=True)
        if "changes" not in options.skip:
            print(" ", findings(study), flush=True)


if __name__ == "__main__":
    main()
