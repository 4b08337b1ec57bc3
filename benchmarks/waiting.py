"""How long the everyday commands take, and a first build of the whole site. It needs Unix."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import heading, row
from helpers.core.datasets import COURSE_ROOT

COMMAND = Path(sys.executable).with_name("resampling-course")
N_RUNS = 5


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def report(name, command, n_runs):
    waited = []
    worked = []
    for _ in range(n_runs):
        started = time.perf_counter()
        before = processor_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        waited.append(time.perf_counter() - started)
        worked.append(processor_seconds() - before)
    row(name, f"{statistics.median(waited):.2f}", f"{statistics.median(worked):.2f}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["JUPYTER_DATA_DIR"] = str(Path(scratch, "jupyter"))
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        folder = Path(scratch, "my-course")
        start = [COMMAND, "start", folder, "--no-launch"]
        heading("Work", "By the clock, s", "Processor time, s")
        report("the first `start`", start, 1)
        report("`start`, with nothing to do", start, N_RUNS)
        report("`progress`", [COMMAND, "progress", folder], N_RUNS)
        report("`--help`", [COMMAND, "--help"], N_RUNS)
        site = [sys.executable, "-m", "sphinx", "-W", COURSE_ROOT / "docs", Path(scratch, "site")]
        report("the whole site, with no pictures in the cache", site, 1)
