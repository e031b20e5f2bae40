"""Time every command that works offline: twice from a cold process, then its Python twin in a warm one.

python benchmarks/commands.py TEXTS... --periods 1980-1999 2000-2019 --words κρίση δίκτυο
python benchmarks/commands.py --study TRAINED --periods 1790-1899 1946- --words economy --skip demo sweep

The twin follows the two commands, so it finds their work on disk. benchmarks/explorer.py times `explore`.
"""

import argparse
import tempfile
import time
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from itertools import count
from pathlib import Path

from timing import measure, wordtide

from wordtide import Study
from wordtide.study import controls, senses

SLOW_SECONDS = 10
NEW = "NEW"
"""Stands for a folder that is not there yet, another in each call."""


def calls(given, study, scratch):
    """Each command's name, its arguments, and its twin, which is given a new folder. A row whose
    arguments hold None lacks an input."""
    here, texts, words, periods = study.folder, given.texts or [None], given.words, given.periods
    word, vectors, gold = words[0], scratch / "period.vec", scratch / "gold.tsv"
    gold.write_text("".join(f"{word}\t{rank}\n" for rank, word in enumerate(words)), encoding="utf-8")
    adding = {"metadata": given.metadata, "language": given.language}
    add = [*texts, *(f"--metadata={table}" for table in given.metadata)]
    add += [f"--language={given.language}"] * bool(given.language)
    whole = scratch / "whole"
    return [
        ("demo", ["--study", scratch / "demo"], lambda _: Study.demo(scratch / "demo").report()),
        ("analyse", [whole, *add, "--periods", *periods], lambda _: Study(whole).analyse(*texts, **adding)),
        ("add", [here, *add], lambda _: study.add(*texts, **adding)),
        ("train", [here, "--periods", *periods], lambda _: study.train(periods=periods)),
        *(
            (name, [here], lambda _, name=name: getattr(study, name)())
            for name in ("documents", "stats", "size", "changes", "check", "review", "spellings", "report")
        ),
        *(
            (name, [here, word], lambda _, name=name: getattr(study, name.replace("-", "_"))(word))
            for name in (
                "frequency",
                "collocates",
                "map",
                "neighbours",
                "examples",
                "timeline",
                "senses",
                "stability",
                "neighbour-table",
            )
        ),
        ("export", [here, periods[0], vectors], lambda _: study.export(periods[0], vectors)),
        ("export-aligned", [here, NEW], study.export_aligned),
        ("export-texts", [here, NEW], study.export_texts),
        ("export-uses", [here, NEW, *words], lambda new: study.export_uses(new, *words)),
        ("import-vectors", [NEW, vectors], lambda new: Study(new).import_vectors(vectors)),
        ("sweep", [here, periods[0], "--vary=dim=50"], lambda _: study.sweep(periods[0], vary={"dim": [50]})),
        ("evaluate gold", [here, gold], lambda _: study.evaluate_gold(gold)),
        (
            "evaluate similarity",
            [here, given.similarity, f"--period={periods[0]}"],
            lambda _: study.evaluate_similarity(given.similarity, period=periods[0]),
        ),
        (
            "evaluate analogy",
            [here, given.analogy, f"--period={periods[0]}"],
            lambda _: study.evaluate_analogy(given.analogy, period=periods[0]),
        ),
        (
            "evaluate semeval",
            [given.semeval, "--answers", NEW],
            partial(controls.evaluate_semeval, given.semeval),
        ),
        ("evaluate dwug", [given.dwug], lambda _: senses.evaluate_dwug(given.dwug)),
    ]


def seconds(twin, folders):
    """A quick twin runs again, since its first call may have spent its time on imports."""
    for _ in range(2):
        with redirect_stderr(StringIO()):
            started = time.perf_counter()
            twin(next(folders))
        if (taken := time.perf_counter() - started) > SLOW_SECONDS:
            break
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", nargs="*", help="what `add` takes")
    parser.add_argument("--study", type=Path, help="a study to use, or a folder in which to keep the new one")
    parser.add_argument("--periods", nargs="+", required=True)
    parser.add_argument("--words", nargs="+", required=True, help="look-ups take the first")
    parser.add_argument("--metadata", nargs="+", default=[])
    parser.add_argument("--language")
    for name in ("similarity", "analogy", "semeval", "dwug"):
        parser.add_argument(f"--{name}", help=f"the data for `evaluate {name}`")
    parser.add_argument("--only", nargs="+", metavar="COMMAND")
    parser.add_argument("--skip", nargs="+", metavar="COMMAND", default=[])
    parser.add_argument("--baseline", metavar="GREEK_BOOKS", help="also time the plain gensim script")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folders = (scratch / f"new-{number}" for number in count())
        print(f"{'':20}{'First':39}{'Again':39}Python")
        print(f"{'--help':20}{wordtide('--help')} {wordtide('--help')}")
        for name, arguments, twin in calls(given, Study(given.study or scratch / "study"), scratch):
            if None in arguments or name in given.skip or name not in (given.only or [name]):
                print(f"{name:20}not timed")
                continue
            first, again = (
                wordtide(*name.split(), *(next(folders) if part == NEW else part for part in arguments))
                for _ in range(2)
            )
            print(f"{name:20}{first} {again} {seconds(twin, folders):7.2f} s wall", flush=True)
    if given.baseline:
        print(f"{'baseline':20}{measure(Path(__file__).with_name('baseline.py'), given.baseline)}")


if __name__ == "__main__":
    main()
