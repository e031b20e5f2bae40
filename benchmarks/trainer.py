"""Wordtide's trainer beside pSGNScc, gensim and fastText: CPU time of whole processes, and quality.

python benchmarks/trainer.py un-debates/TXT --period 1980-1999 --seeds 1 2 3 --sets benchmarks/intrinsic/en
python benchmarks/trainer.py un-debates/TXT --period 2004-2022 --peers --psgnscc ./pSGNScc
python benchmarks/trainer.py un-debates/TXT --cores 1976-1994 1995-2020

Options that are not listed, such as --language and --metadata, go to `wordtide add`.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import polars as pl
from llvmlite import binding
from peers import write_tokens

from wordtide.corpus.corpus import Corpus
from wordtide.embed.files import read_vectors
from wordtide.embed.kernel.compiler import vector_lanes
from wordtide.evaluate.intrinsic import analogies, similarity
from wordtide.settings import Training, Wording

BASE = Training(epochs=5, replicates=1, context_weight=0)
TREE = {"hierarchical": True, "negatives": 0}
VARIANTS = {
    "skipgram": ({}, ["psgnscc", "gensim", "fasttext"]),
    "swedish": (TREE | {"epochs": 1, "sample": 0, "rate": 0.025}, ["gensim"]),
    "hierarchical": (TREE, ["gensim"]),
    "cbow": ({"model": "cbow"}, ["gensim"]),
    "cbow-tree": (TREE | {"model": "cbow"}, ["gensim"]),
    "ngrams": ({"minn": 3, "maxn": 6}, ["fasttext"]),
    "ppmi": ({"model": "ppmi"}, []),
}
UNSEEDED = ("psgnscc", "fasttext")
"""They take no seed, so a second run would repeat the first."""
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")


def run(*arguments):
    command = list(map(str, arguments))
    done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr or f"{command[0]} ended with status {done.returncode}.")
    return done.stdout


def wordtide(*arguments):
    run(sys.executable, "-m", "wordtide", *arguments)


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed_training(study, periods, settings, jobs=1):
    """CPU and wall seconds of one `wordtide train`, with no model in the cache."""
    shutil.rmtree(study / "models", ignore_errors=True)
    options = []
    for name, value in asdict(settings).items():
        flag = name.replace("_", "-")
        options.append(
            f"--{'' if value else 'no-'}{flag}" if isinstance(value, bool) else f"--{flag}={value}"
        )
    cpu, wall = children_cpu(), time.perf_counter()
    wordtide("train", study, "--periods", *periods, "--jobs", jobs, *options)
    return children_cpu() - cpu, time.perf_counter() - wall


def timed_psgnscc(program, tokens, out, settings):
    """CPU seconds of the whole process. Like gensim, it keeps word2vec's rate and noise power."""
    flags = {
        "train": tokens,
        "output": out,
        "binary": 1,
        "size": settings.dim,
        "window": settings.window,
        "negative": settings.negatives,
        "sample": settings.sample,
        "iter": settings.epochs,
        "min-count": settings.min_count,
        "threads": 1,
        "debug": 0,
    }
    cpu = children_cpu()
    run(program.resolve(), *(part for flag, value in flags.items() for part in (f"-{flag}", value)))
    return children_cpu() - cpu


def quality(path, sets):
    if not sets:
        return {}
    vectors = read_vectors(path)
    pairs = [
        similarity(vectors, sets / f"ws/{name}.txt") for name in ("ws353", "bruni_men", "radinsky_mturk")
    ]
    scores = {name: analogies(vectors, sets / f"analogy/{name}.txt")["score"] for name in ("google", "msr")}
    return {"similarity": fmean(row["score"] for row in pairs), **scores}


def side_by_side(study, options):
    tokens, out = study.with_name("tokens.txt"), study.with_name("out.vec")
    corpus = Corpus(study)
    stream = corpus.stream(corpus.select(options.period), Wording(), BASE.min_count)
    write_tokens(stream, tokens)
    print(f"{options.period}: {len(stream.ids):,} tokens, {len(stream.words):,} words")
    print(f"Processor: {binding.get_host_cpu_name()}, {vector_lanes()} lanes")
    wanted = [*options.peers, "psgnscc"] if options.psgnscc else options.peers
    for variant in options.variants:
        changes, peers = VARIANTS[variant]
        for seed in options.seeds:
            settings = replace(BASE, seed=seed, **changes)
            for tool in ["wordtide", *(peer for peer in peers if peer in wanted)]:
                if tool in UNSEEDED and seed != options.seeds[0]:
                    continue
                if tool == "wordtide":
                    seconds, _ = timed_training(study, [options.period], settings)
                    wordtide("export", study, options.period, out)
                elif tool == "psgnscc":
                    seconds = timed_psgnscc(options.psgnscc, tokens, out, settings)
                else:
                    script = Path(__file__).with_name("peers.py")
                    seconds = float(
                        run(sys.executable, script, tool, tokens, out, json.dumps(asdict(settings)))
                    )
                row = {"variant": variant, "tool": tool, "cpu_seconds": seconds, **quality(out, options.sets)}
                print(f"seed {seed}: {row}", file=sys.stderr)
                yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", help="texts, as for `wordtide add`")
    parser.add_argument("--period", help="the selection on which the trainers are compared")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=["skipgram"])
    parser.add_argument("--peers", nargs="*", choices=["gensim", "fasttext"], default=["gensim", "fasttext"])
    parser.add_argument(
        "--psgnscc", type=Path, metavar="PROGRAM", help="a built pSGNScc: see docs/trainer.md"
    )
    parser.add_argument("--sets", type=Path, help="English test sets, in the folders ws/ and analogy/")
    parser.add_argument("--cores", nargs=2, metavar="PERIOD", help="time two periods on one core and on two")
    options, for_add = parser.parse_known_args()
    if not (options.period or options.cores):
        parser.error("give --period, --cores or both")
    if options.psgnscc and not shutil.which(options.psgnscc.resolve()):
        parser.error(f"{options.psgnscc} is not a program: docs/trainer.md says how to build pSGNScc")

    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study")
        # Every tool gets bytecode, as after a pip install. Without it, imports cost seconds.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "bytecode"))
        for peer in options.peers if options.period else []:
            run(sys.executable, "-c", f"import {peer}")
        wordtide("add", study, *options.inputs, *for_add)
        # The first run may compile the kernel.
        timed_training(study, options.cores or [options.period], replace(BASE, epochs=1, dim=8))
        if options.period:
            runs = pl.DataFrame(list(side_by_side(study, options)))
            means = runs.group_by("variant", "tool", maintain_order=True).mean()
            ratio = pl.col("cpu_seconds") / pl.col("cpu_seconds").first().over("variant")
            with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3, tbl_formatting="ASCII_MARKDOWN"):
                print(means.with_columns(times_ours=ratio))
        if options.cores:
            one, two = (timed_training(study, options.cores, BASE, jobs)[1] for jobs in (1, 2))
            print(f"Two periods: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()
