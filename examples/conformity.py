"""Hamilton et al.'s (2016) law of conformity, beside the shuffled control of Dubossarsky et al. (2017).

The law says that frequent words change more slowly. But a rare word's vector is noisy, so the same pattern shows
when the texts are dealt to the periods by lot, where nothing can have changed. The law holds only as far as
`excess`, a word's real change less its shuffled one, falls with frequency too.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import polars as pl

from wordtide import Result, Study

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path, help="dated texts: a folder, an archive or a table")
parser.add_argument("output", type=Path, help="gets the tables, the figures and the study")
parser.add_argument("--every", type=int, default=10, help="the years in a period")
parser.add_argument("--min-uses", type=int, default=20, help="leave out words with fewer uses in a period")
parser.add_argument("--seed", type=int, default=0, help="of the shuffle")
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()
out, study = arguments.output, Study(arguments.output / "study", jobs=arguments.jobs)

study.add(arguments.corpus)
study.train(every=arguments.every, replicates=1)
periods = study.periods()
if len(periods) < 2:
    parser.error("The texts fill only one period. Give a smaller --every.")

# Whole documents are dealt, so each shuffled period has as many as the real one.
dealt = pl.concat(period.documents.select("id", shuffled=pl.lit(period.label)) for period in periods)
dealt.with_columns(pl.col("shuffled").shuffle(arguments.seed)).write_csv(out / "shuffled.csv")
study.add(metadata=[out / "shuffled.csv"])


def distances(*pair: str) -> pl.DataFrame:
    """The cosine distance between each word's two vectors, after alignment."""
    found = study.changes(*pair, measure="procrustes", all=True, neighbours=False).frame
    common = found.filter(pl.min_horizontal("count_from", "count_to") >= arguments.min_uses)
    return common.select("word", "score", "count_from", "count_to")


steps = []
for before, after in pairwise(period.label for period in periods):
    control = distances(f"shuffled={before}", f"shuffled={after}")
    both = distances(before, after).join(control, on="word", suffix="_shuffled", maintain_order="left")
    steps.append(both.with_columns(step=pl.lit(f"{before} to {after}")))
words = pl.concat(steps).with_columns(excess=pl.col("score") - pl.col("score_shuffled"))
Result("words", words).save(out / "words.csv")

uses = pl.col("count_from") + pl.col("count_to")
shuffled_uses = pl.col("count_from_shuffled") + pl.col("count_to_shuffled")
correlations = words.group_by("step", maintain_order=True).agg(
    words=pl.len(),
    real=pl.corr(uses, "score", method="spearman"),
    shuffled=pl.corr(shuffled_uses, "score_shuffled", method="spearman"),
    excess=pl.corr(uses, "excess", method="spearman"),
)
key = "Spearman correlations of frequency with change. The law needs `excess` to be negative."
law = Result("conformity", correlations, [key])
law.save(out / "conformity.csv")
print(law)

for name, suffix in (("real", ""), ("shuffled", "_shuffled")):
    columns = {column: column + suffix for column in ("score", "count_from", "count_to")}
    Result("size-frequency", steps[-1].select("word", **columns)).plot(out / f"{name}.svg")
