"""Time every command that works offline: twice from a cold process, then its Python twin in a warm one.

python benchmarks/commands.py TEXTS... --periods 1980-1999 2000-2019 --words κρίση δίκτυο ποντίκι αγορά
python benchmarks/commands.py --study COPY --periods 1790-1899 1946- --words economy labor issues works \\
    --poles good bad --by party --skip demo sweep

Each run of a look-up takes the next of the words, so with four words none finds its own answer on disk. Other
commands do, when they run again. A given study is changed. benchmarks/explorer.py times `explore`.
"""

import argparse
import tempfile
import time
from contextlib import redirect_stderr
from io import StringIO
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from timing import measure, wordtide

from wordtide import Study
from wordtide.study import controls, senses

SLOW_SECONDS = 10
OF_A_STUDY = ("documents", "stats", "size", "changes", "check", "review", "spellings")
OF_A_WORD = ("frequency", "examples", "neighbours", "collocates", "map", "timeline", "senses")
OF_A_WORD += ("stability", "neighbour-table")


class Fresh(NamedTuple):
    """What differs from one run of a command to the next."""

    folder: Path
    word: str


def calls(given, study, scratch, fresh):
    """For each row, its command's arguments and its twin. Arguments that hold None lack an input."""
    return (
        analysing(given, study, scratch)
        | asking(given, study, fresh)
        | exchanging(given, study, scratch, fresh.folder)
        # A study remembers its model, so this comes last.
        | {"changes --model": ([given.model, study.folder], lambda: study.changes(model=given.model))}
    )


def analysing(given, study, scratch):
    here, texts, periods = study.folder, given.texts or [None], given.periods
    adding = {"metadata": given.metadata, "language": given.language}
    add = [*texts, *(f"--metadata={table}" for table in given.metadata)]
    add += [f"--language={given.language}"] * bool(given.language)
    demo, whole = scratch / "demo", scratch / "whole"
    return {
        "demo": (["--study", demo], lambda: Study.demo(demo).report()),
        "analyse": ([whole, *add, "--periods", *periods], lambda: Study(whole).analyse(*texts, **adding)),
        "add": ([here, *add], lambda: study.add(*texts, **adding)),
        "train": ([here, "--periods", *periods], lambda: study.train(periods=periods)),
        **{name: ([here], getattr(study, name)) for name in OF_A_STUDY},
        "changes --control": ([given.control, here], lambda: study.changes(control=given.control)),
    }


def asking(given, study, fresh):
    here, word, by, (start, end) = study.folder, fresh.word, given.by, given.poles
    concept, picture = f"{word}|{end}" if end else None, fresh.folder.with_suffix(".png")
    return {
        **{
            name: ([here, word], lambda name=name: getattr(study, name.replace("-", "_"))(word))
            for name in OF_A_WORD
        },
        "axis": ([here, word, "--from", start, "--to", end], lambda: study.axis(word, from_=start, to=end)),
        **{
            f"{name} --by": ([by, here, word], lambda name=name: getattr(study, name)(word, by=by))
            for name in ("frequency", "collocates", "timeline")
        },
        "timeline, a pair": ([here, word, "--against", end], lambda: study.timeline(word, against=end)),
        "timeline, a concept": ([here, concept], lambda: study.timeline(concept)),
        "changes, a concept": ([here, "--words", concept], lambda: study.changes(words=[concept])),
        "frequency --plot": ([picture, here, word], lambda: study.frequency(word).plot(picture)),
        "senses, all words": ([here], study.senses),
        "define-sense": (
            [here, word, "named", "--sense=1"],
            lambda: study.define_sense(word, "named", senses=1),
        ),
        "forget-sense": ([here, word], lambda: study.forget_sense(word)),
        "report": ([here], study.report),
        "judge": ([here, word, "--verdict=real"], lambda: study.judge(word, "real")),
    }


def exchanging(given, study, scratch, new):
    here, words, period = study.folder, given.words, given.periods[0]
    vectors, gold = scratch / "period.vec", scratch / "gold.tsv"
    aligned, texts, uses, imported, answers = (f"{new}-{number}" for number in range(5))
    gold.write_text("".join(f"{word}\t{rank}\n" for rank, word in enumerate(words)), encoding="utf-8")
    return {
        "export": ([here, period, vectors], lambda: study.export(period, vectors)),
        "export-aligned": ([here, aligned], lambda: study.export_aligned(aligned)),
        "export-texts": ([here, texts], lambda: study.export_texts(texts)),
        "export-uses": ([here, uses, *words], lambda: study.export_uses(uses, *words)),
        "import-vectors": ([imported, vectors], lambda: Study(imported).import_vectors(vectors)),
        "sweep": ([here, period, "--vary=dim=50"], lambda: study.sweep(period, vary={"dim": [50]})),
        "evaluate gold": ([here, gold], lambda: study.evaluate_gold(gold)),
        "evaluate similarity": (
            [here, given.similarity, f"--period={period}"],
            lambda: study.evaluate_similarity(given.similarity, period=period),
        ),
        "evaluate analogy": (
            [here, given.analogy, f"--period={period}"],
            lambda: study.evaluate_analogy(given.analogy, period=period),
        ),
        "evaluate semeval": (
            [given.semeval, "--answers", answers],
            lambda: controls.evaluate_semeval(given.semeval, answers),
        ),
        "evaluate dwug": ([given.dwug], lambda: senses.evaluate_dwug(given.dwug)),
    }


def seconds(twins):
    """A quick twin runs again, since its first call may have spent its time on imports."""
    for twin in twins:
        with redirect_stderr(StringIO()):
            started = time.perf_counter()
            twin()
        if (taken := time.perf_counter() - started) > SLOW_SECONDS:
            break
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", nargs="*", help="what `add` takes")
    parser.add_argument("--study", type=Path, help="a study to use, or a folder in which to keep the new one")
    parser.add_argument("--periods", nargs="+", required=True)
    parser.add_argument("--words", nargs="+", required=True, help="best four")
    parser.add_argument(
        "--poles", nargs=2, default=[None, None], help="two other words, for axes, pairs and concepts"
    )
    parser.add_argument("--by", metavar="COLUMN")
    parser.add_argument("--control", metavar="COLUMN")
    parser.add_argument("--model", help="an encoder, for `changes --model`")
    parser.add_argument("--metadata", nargs="+", default=[])
    parser.add_argument("--language")
    for name in ("similarity", "analogy", "semeval", "dwug"):
        parser.add_argument(f"--{name}", help=f"the data for `evaluate {name}`")
    parser.add_argument("--only", nargs="+", metavar="ROW")
    parser.add_argument("--skip", nargs="+", metavar="ROW", default=[])
    parser.add_argument("--baseline", metavar="GREEK_BOOKS", help="also time the plain gensim script")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        study = Study(given.study or scratch / "study")
        runs = [
            calls(given, study, scratch, Fresh(scratch / f"run-{number}", word))
            for number, word in zip(range(4), cycle(given.words))
        ]
        print(f"{'':20}{'First':39}{'Again':39}Python")
        print(f"{'--help':20}{wordtide('--help')} {wordtide('--help')}")
        for name, (arguments, _) in runs[0].items():
            if None in arguments or name in given.skip or name not in (given.only or [name]):
                print(f"{name:20}not timed")
                continue
            command = name.partition(",")[0].split()
            first, again = (wordtide(*command, *run[name][0]) for run in runs[:2])
            twin = seconds(run[name][1] for run in runs[2:])
            print(f"{name:20}{first} {again} {twin:7.2f} s wall", flush=True)
    if given.baseline:
        print(f"{'baseline':20}{measure(Path(__file__).with_name('baseline.py'), given.baseline)}")


if __name__ == "__main__":
    main()
