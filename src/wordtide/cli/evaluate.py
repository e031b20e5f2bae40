"""Commands that score Wordtide against human judgements."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import wordtide
from wordtide.cli.output import TABLE, Table
from wordtide.cli.parameters import Compared, Encoder, File, Folder, Jobs, Selection, Several
from wordtide.present.destination import folder_to_write

Measure = Annotated[str, Parameter(help="default, procrustes, local or second-order.")]
Seed = Annotated[int, Parameter(help="The seed for training. Default 0.")]
Scored = Annotated[Path, Parameter(help="A study's folder, or a word2vec or fastText file.")]
Period = Annotated[Selection, Parameter(help="The selection whose vectors to score. Default all.")]

evaluate = App(
    name="evaluate",
    help="Score the methods against human judgements.\n\nExample: `wordtide evaluate semeval semeval2020_ulscd_eng`",
)


@evaluate.command
def semeval(
    folder: Path,
    /,
    *,
    answers: Path = Path("semeval-answers"),
    measure: Measure = "default",
    seed: Seed = 0,
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Run SemEval-2020 Task 1, score it against its truth files, and write its answer files.

    Gives `language`, `words`, `scored`, `spearman` and `accuracy`.

    Example: `wordtide evaluate semeval semeval2020_ulscd_eng`

    Parameters
    ----------
    folder
        The task's data, for one language or several.
    answers
        Where to write the answer files. Default semeval-answers.
    """
    from wordtide.study.controls import evaluate_semeval

    out.show(evaluate_semeval(folder, folder_to_write(answers), measure=measure, seed=seed, jobs=jobs))


@evaluate.command
def gold(
    study: Folder,
    table: Path,
    /,
    periods: Compared = (),
    *,
    measure: Measure = "default",
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Score a study's changes against any table of words and human scores.

    Example: `wordtide evaluate gold latin scores.tsv 700BC-1BC 1-`

    Parameters
    ----------
    table
        Two columns: the word, and how much it changed (or 0 and 1).
    """
    out.show(wordtide.Study(study, jobs=jobs).evaluate_gold(table, *periods, measure=measure))


@evaluate.command
def dwug(
    folder: Path,
    /,
    *,
    model: Encoder = None,
    uses: int | None = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Score graded change and senses against word usage graphs that people have labelled.

    Example: `wordtide evaluate dwug dwug_en --model auto`

    Parameters
    ----------
    folder
        One data set in the DWUG layout, or a folder of several.
    uses
        Read at most this many uses of a word from each period. All by default.
    """
    from wordtide.study.senses import evaluate_dwug

    out.show(evaluate_dwug(folder, model=model, seed=seed, uses=uses, jobs=jobs))


@evaluate.command
def similarity(
    source: Scored, /, *sets: File, period: Period = "all", jobs: Jobs = None, out: Table = TABLE
) -> None:
    """Correlate cosines with people's scores for pairs of words.

    Lines with an unknown word are left out, and `coverage` is the share that was scored.

    Example: `wordtide evaluate similarity speeches ws353.txt --period 1946-`

    Parameters
    ----------
    sets
        Files with two words and a score on each line.
    """
    from wordtide.study.papers import evaluate_similarity

    if source.is_dir():
        out.show(wordtide.Study(source, jobs=jobs).evaluate_similarity(*sets, period=period))
    else:
        out.show(evaluate_similarity(source, *sets))


@evaluate.command
def analogy(
    source: Scored, /, *sets: File, period: Period = "all", jobs: Jobs = None, out: Table = TABLE
) -> None:
    """Count the analogies that the vectors solve.

    Example: `wordtide evaluate analogy early.vec questions-words.txt`

    Parameters
    ----------
    sets
        Files with four words on each line: a is to b as c is to d.
    """
    from wordtide.study.papers import evaluate_analogy

    if source.is_dir():
        out.show(wordtide.Study(source, jobs=jobs).evaluate_analogy(*sets, period=period))
    else:
        out.show(evaluate_analogy(source, *sets))


def sweep(
    study: Folder,
    /,
    period: Period = "all",
    *,
    vary: Several | None = None,
    similarity: Sequence[File] = (),
    analogy: Sequence[File] = (),
    jobs: Jobs = None,
    out: Table = TABLE,
) -> None:
    """Time the training and score its vectors, changing one setting at a time.

    Its column `twins` needs no test set, so it works in any language. Up to 500 words with 20 to 200 uses are
    each split in two, by renaming every second use. The score is the mean reciprocal rank of a word's other
    half among its neighbours.

    Example: `wordtide sweep books 2000-2009 --vary dim=200,300 epochs=10,20`

    Parameters
    ----------
    vary
        Settings and their values. By default, those of Table 7 in the Greek paper.
    similarity
        A file of word pairs with people's scores. May be repeated.
    analogy
        A file of analogies. May be repeated.
    """
    opened = wordtide.Study(study, jobs=jobs)
    out.show(opened.sweep(period, vary=vary, similarity=similarity, analogy=analogy))
