"""Running a whole process and measuring it."""

import os
import subprocess
import sys
import threading
import time
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of resident memory, summed over the process and its workers."""

    def __str__(self):
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:6.0f} MB"


def measure(*arguments, **options):
    """Run Python with these arguments. The options are those of `subprocess.Popen`."""
    before, started, peak = os.times(), time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)
    finished = threading.Event()

    def watch():
        nonlocal peak
        while not finished.wait(0.1):
            try:
                peak = max(
                    peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
                )
            except psutil.Error:
                continue

    threading.Thread(target=watch).start()
    errors = process.communicate()[1]
    wall, after = time.perf_counter() - started, os.times()
    finished.set()
    if process.returncode:
        sys.exit(errors)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu, peak / 1e6)


def wordtide(*arguments, **options):
    return measure("-m", "wordtide", *arguments, **options)
