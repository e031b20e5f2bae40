"""Tahmasebi's recipe, one model a year, against a loop over gensim with the same settings and tokens.

python benchmarks/yearly.py TEXTS [--language en] [--step 7]

Both train on one core. gensim gets each year already lemmatised, in a file for its fast `corpus_file` path.
"""

import argparse
import tempfile
import time
from pathlib import Path

import gensim.models  # noqa: F401 (imported before the clock starts)
import peers

from wordtide import Study


def gensim_seconds(study: Study, year: str, path: Path) -> float:
    inquiry = study.inquiry
    peers.write_tokens(
        inquiry.corpus.stream(inquiry.periods.named(year).documents, inquiry.plan.wording, 1), path
    )
    started = time.process_time()
    peers.gensim(str(path), inquiry.plan.training)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--language")
    parser.add_argument("--step", type=int, default=1, help="take every Nth year")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        study = Study(Path(folder, "study"), jobs=1)
        dated = study.add(*arguments.texts, language=arguments.language).frame.filter(status="used")["year"]
        years = [str(year) for year in dated.drop_nulls().unique().sort()[:: arguments.step]]
        # Lemmas are looked up and the kernel is loaded before the clock starts: gensim's input is ready too.
        study.train(recipe="tahmasebi", periods=years[:1], seed=1)
        started = time.process_time()
        trained = study.train(recipe="tahmasebi", periods=years).frame.filter(status="trained")
        ours = time.process_time() - started
        theirs = sum(gensim_seconds(study, year, Path(folder, "year.txt")) for year in trained["period"])
    print(f"{len(trained)} years, {trained['tokens'].sum():,} tokens")
    print(f"CPU seconds: Wordtide {ours:.1f}, gensim {theirs:.1f}, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
