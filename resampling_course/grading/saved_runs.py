"""Each run is saved as it ends, so that grading again runs only what has changed."""

import hashlib
import json
import threading
from dataclasses import asdict, astuple
from pathlib import Path

from resampling_course.grading.limits import Limits
from resampling_course.grading.marking import Outcomes
from resampling_course.grading.running import Job, run
from resampling_course.grading.shell import Failure
from resampling_course.stamps import digest
from resampling_course.start import write_whole

_writing = threading.Lock()  # two students may hand in the same notebook


def run_once(job: Job, limits: Limits, stop: threading.Event, runs: Path) -> Outcomes:
    """A run that met a limit is repeated if the limits have changed."""
    path = runs / f"{_fingerprint(job)}.json"
    if path.is_file():
        saved = json.loads(path.read_bytes())
        outcomes = {place: failure and Failure(*failure) for place, failure in saved["outcomes"]}
        met_a_limit = any(failure and failure.hit_a_limit for failure in outcomes.values())
        # On Windows, version 0.1.0 saved the instructor's Ctrl+C as the student's error.
        was_interrupted = any(f and f.kind == "KeyboardInterrupt" for f in outcomes.values())
        if not was_interrupted and (saved["limits"] == asdict(limits) or not met_a_limit):
            return outcomes
    outcomes = run(job, limits, stop)
    listed = [[place, failure and astuple(failure)] for place, failure in outcomes.items()]
    with _writing:
        write_whole(path, json.dumps({"limits": asdict(limits), "outcomes": listed}).encode())
    return outcomes


def _fingerprint(job: Job) -> str:
    files = job.files | {(): job.checks.read_bytes() if job.checks else b""}
    contents = [[parts, hashlib.sha256(content).hexdigest()] for parts, content in files.items()]
    return digest([[astuple(step) for step in job.steps], contents, job.folder])
