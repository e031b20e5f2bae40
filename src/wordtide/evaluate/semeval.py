"""SemEval-2020 Task 1 (Schlechtweg et al. 2020): its two folder layouts, and its answer files."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.ingest.adding import add
from wordtide.errors import InputError
from wordtide.evaluate.gold import agreement, judgements, predictions, unscored_note
from wordtide.facts import Answer
from wordtide.jobs import Executor
from wordtide.languages.detect import UNDETERMINED
from wordtide.read.decoding import decode
from wordtide.read.document import Document
from wordtide.read.sources import find_sources
from wordtide.read.tables import read_list, read_pairs
from wordtide.settings import Plan, Training

_LANGUAGES = {"eng": "english", "ger": "german", "lat": "latin", "swe": "swedish"}
# The task's sentences are shuffled, so blocks of them are independent and can stand for documents.
_BLOCKS = 200


@dataclass(frozen=True)
class TaskFiles:
    language: str
    corpora: Path
    targets: Path
    binary: Path
    graded: Path


def find_tasks(folder: Path) -> list[TaskFiles]:
    """The released layout, for one language or a folder of them, or the layout of the trial data."""
    tasks = [
        TaskFiles(
            _LANGUAGES.get(place.resolve().name[-3:], place.resolve().name),
            place,
            place / "targets.txt",
            place / "truth/binary.txt",
            place / "truth/graded.txt",
        )
        for place in (folder, *sorted(folder.glob("*/")))
        if (place / "targets.txt").exists()
    ]
    tasks += [
        TaskFiles(
            targets.stem,
            folder / "corpora" / targets.stem,
            targets,
            folder / "truth/task1" / targets.name,
            folder / "truth/task2" / targets.name,
        )
        for targets in sorted(folder.glob("targets/*.txt"))
    ]
    if not tasks:
        raise InputError(
            f'"{folder}" is not laid out as SemEval-2020 Task 1. It should hold targets.txt with corpus1/ and '
            "corpus2/, or targets/ with corpora/."
        )
    return tasks


def _blocks(task: TaskFiles) -> Iterator[Document]:
    for side in ("1", "2"):
        folder = task.corpora / f"corpus{side}"
        sources = find_sources([folder / "lemma" if (folder / "lemma").is_dir() else folder])
        for source in sources:
            with source.open() as lines:
                size = max(sum(1 for _ in lines) * len(sources) // _BLOCKS, 1)
            with source.open() as lines:
                while block := b"".join(islice(lines, size)):
                    yield Document(text=decode(block, "utf-8"), metadata={"corpus": side})


def _truth(path: Path) -> dict[str, float]:
    return judgements(read_pairs(path)) if path.exists() else {}


def semeval(folder: Path, answers: Path, *, measure: str, seed: int, executor: Executor) -> Answer:
    rows, notes = [], []
    for task in find_tasks(folder):
        with TemporaryDirectory(ignore_cleanup_errors=True) as study:
            add(Path(study), [_blocks(task)], None, {"as_is": True, "language": UNDETERMINED}, executor)
            inquiry = Inquiry(Corpus(study), Plan(min_tokens=1, training=Training(seed=seed)), executor)
            predicted = predictions(inquiry, ["corpus=1", "corpus=2"], read_list(task.targets), measure)
        rows.append(
            {"language": task.language} | agreement(predicted, _truth(task.graded), _truth(task.binary))
        )
        notes += unscored_note(predicted)
        # The task wants an answer for every word, so one without a score gets the middle one.
        columns = {
            "task1": pl.col("changed").fill_null(False).cast(pl.Int8),
            "task2": pl.col("score").fill_null(pl.median("score")).fill_null(0),
        }
        for name, column in columns.items():
            (answers / "answer" / name).mkdir(parents=True, exist_ok=True)
            predicted.select("word", column).write_csv(
                answers / "answer" / name / f"{task.language}.txt",
                separator="\t",
                include_header=False,
                quote_style="never",
            )
    shutil.make_archive(str(answers / "answer"), "zip", answers, "answer")
    return Answer(
        pl.DataFrame(rows, infer_schema_length=None), [*notes, f"The answer files are in {answers}."]
    )
