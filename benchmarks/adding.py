"""`add`, against the bare decoding of the same files and the splitting of their texts at spaces.

The inputs are folders or files of plain text in UTF-8, or CSV or Parquet tables with a column `text`.
Any other options go to `add`. A small text is added first, so that no time goes to compiling.

python benchmarks/adding.py un-debates --language en
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import measure, wordtide

from wordtide import Study

BARE = """
import pathlib, sys, polars
for given in map(pathlib.Path, sys.argv[1:]):
    for path in filter(pathlib.Path.is_file, [given, *given.rglob("*")]):
        if path.suffix in (".csv", ".parquet"):
            read = polars.read_csv if path.suffix == ".csv" else polars.read_parquet
            texts = read(path, columns=["text"])["text"].drop_nulls()
        else:
            texts = [path.read_bytes().decode(errors="replace")]
        for text in texts:
            text.split()
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path)
    options, others = parser.parse_known_args()
    with TemporaryDirectory() as folder:
        Study(Path(folder, "small")).add([("The ship sailed. " * 50, 1900)], language="en")
        study = Path(folder, "study")
        bare, added = measure("-c", BARE, *options.inputs), wordtide("add", study, *options.inputs, *others)
        millions = Study(study).documents().frame["tokens"].sum() / 1e6
        megabytes = Study(study).size().frame["megabytes"].sum()
    print("bare", bare)
    print("add ", added, f"  {added.cpu / bare.cpu:.1f} times the bare CPU time")
    print(
        f"{millions:.1f}M tokens: {added.cpu / millions:.2f} s CPU and {megabytes / millions:.1f} MB a million"
    )


if __name__ == "__main__":
    main()
