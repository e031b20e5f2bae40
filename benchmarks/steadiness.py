"""The overlap of neighbours between two periods under Tahmasebi's recipe and under the defaults.

python benchmarks/steadiness.py STUDY FROM TO [--words WORD...]

Lists that never move would overlap perfectly, so changes are planted too: in the later period, each of 100
words is written as another of like frequency. A change shows if the receiver's top 10 then holds a neighbour
that the donor had in the earlier period. The study's remembered settings are left as they are.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from wordtide import Study
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.stability import StabilitySettings, stability, top_lists
from wordtide.options import plan_from
from wordtide.settings import Plan

FEWEST, MOST, PLANTED, TOP = 20, 500, 100, 10


def measure(inquiry: Inquiry, named: list[str]) -> str:
    early, late = inquiry.periods.ample
    table = stability(
        inquiry.models, None, inquiry.periods.ample, StabilitySettings(min_uses=FEWEST, max_uses=MOST)
    ).table
    table = table.filter(pl.col("count").is_between(FEWEST, MOST).all().over("word"), period=late.label)
    drawn = (
        table.sample(min(2 * PLANTED, len(table) // 2 * 2), seed=0).sort("count", "word")["word"].to_list()
    )
    donors, receivers = drawn[::2], drawn[1::2]
    wording = replace(inquiry.plan.wording, merges=tuple(zip(donors, receivers, strict=True)))
    planted = Inquiry(inquiry.corpus, replace(inquiry.plan, wording=wording), inquiry.executor)
    wanted = top_lists(inquiry.models.of([early])[0], donors, TOP)
    shown, by_chance = (
        np.mean(
            [bool(set(a) & set(b)) for a, b in zip(wanted, top_lists(model, receivers, TOP), strict=True)]
        )
        for model in (*planted.models.of([late]), *inquiry.models.of([late]))
    )
    across, within = table.select("jaccard", "seed_jaccard").mean().row(0)
    lines = [
        f"{len(table):,} words: Jaccard {across:.3f}, between seeds {within:.3f}",
        f"planted changes that show: {shown:.0%} ({by_chance:.0%} with nothing planted)",
    ]
    if named:
        rows = stability(inquiry.models, named, inquiry.periods.ample, StabilitySettings()).table.filter(
            period=late.label
        )
        lines.append(rows.select("word", "count", "jaccard", "seed_jaccard").write_csv(float_precision=3))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("periods", nargs=2)
    parser.add_argument("--words", nargs="*", default=[])
    parser.add_argument("--recipes", nargs="*", default=["tahmasebi", "default"])
    parser.add_argument("--min-count", type=int, default=5)
    arguments = parser.parse_args()
    study = Study(arguments.study, jobs=1)
    for recipe in arguments.recipes:
        options = {"periods": tuple(arguments.periods), "min_count": arguments.min_count}
        plan = plan_from(Plan(), recipe, options)
        print(recipe, measure(Inquiry(study.inquiry.corpus, plan, study.executor), arguments.words), sep="\n")


if __name__ == "__main__":
    main()
