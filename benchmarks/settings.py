"""How much each setting of the method matters: the demo's findings with it halved, and doubled.

python benchmarks/settings.py STUDY [SETTING ...]

STUDY is made on first use. Each figure is the number of changed words, and in brackets how many of the
default's are among them; then the same for the words marked `usage`.
"""

import argparse
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import polars as pl

from wordtide import Study
from wordtide.analysis.changes.evidence import evidence
from wordtide.analysis.changes.scan import scan
from wordtide.statistics.method import METHOD


def scaled(settings, path: list[str], factor: float):
    value = getattr(settings, path[0])
    value = scaled(value, path[1:], factor) if path[1:] else type(value)(value * factor)
    return replace(settings, **{path[0]: value})


def names(settings, prefix: str = ""):
    for field in fields(settings):
        value = getattr(settings, field.name)
        if is_dataclass(value):
            yield from names(value, f"{field.name}.")
        elif value and not isinstance(value, bool):
            yield prefix + field.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("settings", nargs="*", default=list(names(METHOD)))
    arguments = parser.parse_args()
    study = Study(arguments.study) if arguments.study.exists() else Study.demo(arguments.study)
    series, vectors = evidence(study.inquiry, study.periods(["1790-1899", "1946-"]), None)

    def found(method) -> list[set[str]]:
        table = scan(replace(series, method=method), vectors, only_findings=True).table
        return [set(table.filter(rows)["word"]) for rows in (pl.col("changed"), pl.col("why") == "usage")]

    default = found(METHOD)
    print(f"default: {len(default[0])} changed, {len(default[1])} usage")
    for name in arguments.settings:
        cells = []
        for factor in (0.5, 2):
            pairs = zip(found(scaled(METHOD, name.split("."), factor)), default, strict=True)
            cells.append(", ".join(f"{len(words)} ({len(words & usual)})" for words, usual in pairs))
        print(f"{name}: halved {cells[0]}; doubled {cells[1]}", flush=True)


if __name__ == "__main__":
    main()
