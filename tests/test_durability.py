"""Interrupted, crowded and distributed runs end with the same bytes as a calm one."""

import errno
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import invented
import numpy as np
import polars as pl
import pytest

from wordtide import Study
from wordtide.corpus import counting
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.ingest import adding, batch, reading
from wordtide.errors import StudyError

TRAINING = [f"--{name.replace('_', '-')}={value}" for name, value in invented.QUICK.items()]
# Small batches give many moments at which to be interrupted.
COMMAND = """
import wordtide.cli, wordtide.corpus.ingest.reading
wordtide.corpus.ingest.reading.SEGMENT_CHARACTERS = 30_000
print(flush=True)
wordtide.cli.main()
"""


def start(*arguments):
    process = subprocess.Popen([sys.executable, "-c", COMMAND, *map(str, arguments)], stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def finish(process):
    process.communicate()
    assert process.returncode == 0


def vectors(study):
    return [
        replicate.matrix.tobytes()
        for model in study.inquiry.models.of(study.inquiry.periods.ample)
        for replicate in model.replicates
    ]


@pytest.fixture
def texts(tmp_path):
    return invented.write_speeches(tmp_path / "texts", invented.speeches())


def test_killed_runs_resume_to_the_same_bytes(mice, study, texts):
    rng = random.Random(0)
    commands = {
        "segments": ("add", study.folder, texts, "--language=en"),
        "models": ("train", study.folder, "--every=50", *TRAINING),
    }
    for part, command in commands.items():
        for _ in range(2):
            seen = set(study.folder.glob(f"{part}/*"))
            with start(*command) as process:
                while process.poll() is None and set(study.folder.glob(f"{part}/*")) <= seen:
                    time.sleep(0.002)
                time.sleep(rng.uniform(0, 0.05))
                process.kill()
        finish(start(*command))
    assert vectors(study) == vectors(mice)
    assert not list(study.folder.rglob(".unfinished*"))


def test_two_commands_at_once_both_take_effect(study, texts):
    for process in [
        start("add", study.folder, texts / pattern, "--language=en", "--jobs=1")
        for pattern in ("*-190*", "*-199*")
    ]:
        finish(process)
    assert len(study.documents()) == 10


@pytest.mark.parametrize("moment", ["__init__", "segment"])
def test_a_question_that_overlaps_a_replacing_add_is_answered(study, monkeypatch, moment):
    study.add([("A ship sails.", 1900)], language="en")
    step = getattr(Corpus, moment)

    def overtaken(*arguments):
        monkeypatch.undo()
        adding.add(study.folder, [[("A ship meets a ship.", 1900)]], None, {"replace": True}, study.executor)
        return step(*arguments)

    monkeypatch.setattr(Corpus, moment, overtaken)
    assert Study(study.folder).frequency(iter(["ship"]), period="all")["count"] == [2]


@pytest.mark.parametrize("room", [0, 300, 3000, 9000, 16000])
def test_a_full_disk_leaves_the_study_whole(run, own_mice, tmp_path, room):
    resource = pytest.importorskip("resource")
    extra = invented.write_speeches(tmp_path / "more", invented.speeches(seed=1, years=[1901]))
    # The system itself then refuses each write part of the way, as on a full disk.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        status, _, err = run("add", own_mice.folder, extra)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1
    assert os.strerror(errno.EFBIG) in err
    assert len(own_mice.documents()) == 50
    assert run("add", own_mice.folder, extra)[0] == 0
    assert len(own_mice.documents()) == 51


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b""), flip_a_bit])
@pytest.mark.parametrize("pattern", ["segments/*/*/columns.bin", "catalogues/*/documents.parquet"])
def test_a_harmed_file_is_reported_as_damage(own_mice, pattern, harm):
    assert len(Study(own_mice.folder).frequency("mouse")) == 2
    time.sleep(0.02)  # The clock of a file system moves in steps.
    harm(next(own_mice.folder.glob(pattern)))
    with pytest.raises(StudyError, match=r"damaged.*missing, altered or cut short"):
        Study(own_mice.folder).frequency("mouse")


def test_a_file_managers_leavings_are_no_damage(mice, own_mice):
    for folder in [*own_mice.folder.glob("segments/*/*/"), *own_mice.folder.glob("catalogues/*/")]:
        (folder / "Thumbs.db").write_bytes(b"")
    assert own_mice.frequency("mouse").frame.equals(mice.frequency("mouse").frame)


def test_dropped_models_come_back_the_same(mice, own_mice):
    sizes = {row.part: row.megabytes for row in own_mice.size(drop_models=True)}
    assert sizes["models"] == 0 < sizes["texts"]
    assert vectors(own_mice) == vectors(mice)


def test_counts_added_up_on_disk_equal_those_in_memory(monkeypatch):
    rng = np.random.default_rng(0)
    tables = [pl.DataFrame({"word": rng.zipf(1.3, 500).astype(str), "count": 1}) for _ in range(9)]
    expected = counting.add_up(tables, ["word"], 2).head(100)
    monkeypatch.setattr(counting, "ROWS_IN_MEMORY", 900)
    monkeypatch.setattr(counting, "MOST_WORDS", 100)
    assert counting.add_up(tables, ["word"], 2).equals(expected)


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(mice, texts, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(reading, "SEGMENT_CHARACTERS", 60_000)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True
    ) as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--host=127.0.0.1",
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
        ]
        # This one dies as it saves its first model.
        (tmp_path / "doom.py").write_text(
            "import os\nfrom wordtide.embed.vectors import Vectors\n"
            "Vectors.save = lambda *_: os.kill(os.getpid(), 9)\n"
        )
        workers = [
            subprocess.Popen([*command, *extra], stderr=subprocess.DEVNULL)
            for extra in (["--preload", tmp_path / "doom.py"], [])
        ]
        try:
            cluster.wait_for_workers(2, timeout=120)
            study = Study(tmp_path / "study", cluster=cluster.scheduler_address)
            study.add(texts, language="en")
            study.train(periods=invented.PERIODS, **invented.QUICK)
            assert workers[0].wait(10) != 0
            assert vectors(study) == vectors(mice)
            assert study.changes(all=True).frame.equals(mice.changes(all=True).frame)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_study_of_many_segments_needs_few_open_files(study, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(batch, "SEGMENT_CHARACTERS", 1)
    study.add([(f"The ship sails on day {day}.", 1900) for day in range(150)], language="en", repair=False)
    assert len(list(study.folder.glob("segments/*/*/columns.bin"))) == 150
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(list(Path("/dev/fd").iterdir())) + 100, limits[1]))
    try:
        assert study.frequency("ship", period="all")["count"] == [150]
        assert len(study.examples("ship", period="all")) == 5
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_an_altered_model_is_refused_with_the_remedy(own_mice):
    for path in own_mice.folder.glob("models/*/matrix.npy"):
        flip_a_bit(path)
    with pytest.raises(StudyError, match=r"damaged.*train again"):
        own_mice.neighbours("mouse")
