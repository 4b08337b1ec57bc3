"""Running a notebook's cells in a scratch folder, under limits. This is no sandbox."""

import contextlib
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resampling_course.grading.files import Parts
from resampling_course.grading.folder import NO_ROOM
from resampling_course.grading.limits import Limits
from resampling_course.grading.scratch import write_within
from resampling_course.grading.shell import CRASH, DISK, TIME, Failure, out_of_time, serve

# Importing these takes longer than most notebooks do, so on Linux it is done once for the class.
PRELOADED = [
    "resampling_course.cli",
    "resampling_course.grading.commands",
    "IPython.core.interactiveshell",
    "ipywidgets",
    "matplotlib.pyplot",
    "scipy.stats",
    "sklearn.linear_model",
    "statsmodels.formula.api",
]
SECONDS_TO_START = 300
SECONDS_TO_STOP = 5  # after an interrupt, before the process is killed
# Once this many of a notebook's cells have run out of time, the others get a tenth as long.
SLOW_CELLS = 3
MOST_STOPS = 30


@dataclass(frozen=True)
class Step:
    code: str
    is_test: bool = False
    if_failed: tuple[int, ...] = ()  # it runs only if all of these earlier steps raised an error
    patience: int = 1  # how many times the time limit it gets


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    files: dict[Parts, bytes]
    folder: Parts  # the notebook's place among the files
    checks: Path | None


class CannotRun(Exception):
    """The cells got no fair run, so their failures say nothing about the answers."""


def run(job: Job, limits: Limits, stop: threading.Event) -> dict[int, Failure | None]:
    """The failure, or None, of each step that ran.

    A cell that kills Python or ignores an interrupt is struck out, and the others start again.
    """
    outcomes: dict[int, Failure | None] = {}
    struck: set[int] = set()
    while True:
        with _shell(job, limits, stop) as pipe:
            for place, step in enumerate(job.steps):
                earlier = [outcomes.get(i) for i in step.if_failed]
                if place in struck or not all(f and not f.hit_a_limit for f in earlier):
                    continue
                stops = [f for f in outcomes.values() if f and f.hit_a_limit]
                if len(stops) >= MOST_STOPS:
                    raise CannotRun(f"{MOST_STOPS} of its cells had to be stopped.")
                is_slow = sum(failure.kind == TIME for failure in stops) >= SLOW_CELLS
                is_hurried = is_slow and not step.is_test and outcomes.get(place, True)
                seconds = limits.seconds / 10 if is_hurried else limits.seconds * step.patience
                try:
                    pipe.send((step.code, step.is_test, seconds))
                    outcomes[place] = _reply(pipe, seconds + SECONDS_TO_STOP, stop)
                except (EOFError, OSError) as error:
                    crashed = Failure(CRASH, "It made Python crash or quit.")
                    is_stuck = isinstance(error, TimeoutError)
                    outcomes[place] = out_of_time(seconds) if is_stuck else crashed
                    struck.add(place)
                    break
                if (failure := outcomes[place]) and failure.kind == DISK:
                    raise CannotRun(failure.message)
            else:
                return outcomes


def _reply(pipe: Any, seconds: float, stop: threading.Event) -> Failure | None:
    deadline = time.monotonic() + seconds
    while not stop.is_set() and not pipe.poll(0.1):
        if time.monotonic() > deadline:
            raise TimeoutError
    if stop.is_set():
        raise CancelledError
    return pipe.recv()


@contextlib.contextmanager
def _shell(job: Job, limits: Limits, stop: threading.Event) -> Iterator[Any]:
    context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        folder = _lay_out(job, scratch)
        pipe, far_end = context.Pipe()
        checks = job.checks.stem if job.checks else None
        process = context.Process(
            target=serve, args=(far_end, scratch, folder, checks, limits.megabytes)
        )
        process.start()
        far_end.close()
        try:
            try:
                failure = _reply(pipe, SECONDS_TO_START, stop)
            except (EOFError, OSError):
                raise CannotRun("Python can't start under these limits.") from None
            if failure:
                raise CannotRun(f"Python or the checks can't be loaded. {failure}")
            yield pipe
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()
            pipe.close()


def _lay_out(job: Job, scratch: Path) -> Path:
    """Write the files, and return the notebook's folder."""
    folder = scratch.joinpath("work", *job.folder)
    files: dict[Parts, bytes] = {("work", *parts): content for parts, content in job.files.items()}
    if job.checks:
        files["checks", job.checks.name] = job.checks.read_bytes()
    try:
        folder.mkdir(parents=True)
        for parts, content in files.items():
            write_within(scratch, parts, content)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) in NO_ROOM:
            raise
        raise CannotRun(f"Its files can't be put in place ({error}).") from None
    return folder
