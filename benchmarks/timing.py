"""What the benchmarks share: timing a `mias` command, or any other job."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

# A child's peak memory starts at its parent's, so a small process of its own must start it.
WATCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000]))
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """Of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s, {self.processor_seconds:6.2f} s of CPU, {self.megabytes:4.0f} MB"


def command(*arguments: object, runs: int = 3) -> Cost:
    """The median cost. Each run has a new working folder, so paths must be absolute."""
    line = [sys.executable, "-c", WATCHER, sys.executable, "-m", "mias_ros", *map(str, arguments)]
    costs = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        costs.append(json.loads(done.stdout))
    return Cost(*np.median(costs, axis=0))


def cold_and_warm(job: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> str:
    """The first time, and the median of three more."""
    seconds = []
    for _ in range(4):
        prepare()
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return f"{seconds[0]:7.2f} s first, {np.median(seconds[1:]):.2f} s later"


def show(what: str, figure: object) -> None:
    print(f"{what:<48}{figure}", flush=True)
