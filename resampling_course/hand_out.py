"""Making a hand-out, and remembering which versions this copy of the course has handed out."""

import contextlib
import copy
import re
from pathlib import Path

import nbformat

from resampling_course.exercise_source import LOCAL_LINK, PRIVATE_MARKER, Exercise
from resampling_course.stamps import STAMP, digest
from resampling_course.start import write_whole

HANDED_OUT = ".handed_out"  # in exercises/: a line for each set and version
# The same for the last release, whose own record is lost when a new one is installed over it.
RELEASED = Path(__file__).with_name("released_versions.txt")


def assign(exercises: list[Exercise], out: Path) -> list[str]:
    """Write the learner's notebooks, their checks and the files they read. Returns the names."""
    files = {name: content for e in exercises for name, content in _files(e).items()}
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ValueError(
            f"{out} isn't an empty folder, and nothing is overwritten. Name a new one."
        )
    for name, content in files.items():
        write_whole(out / name, content)
    for exercise in exercises:
        # A copy that can't be written to can't be mended either, so it needs no record.
        if not was_handed_out(exercise, exercise.version):
            with (
                contextlib.suppress(OSError),
                (exercise.folder / HANDED_OUT).open("a", encoding="utf-8") as record,
            ):
                record.write(f"{exercise.name} {exercise.version}\n")
    return sorted(files)


def was_handed_out(exercise: Exercise, version: str) -> bool:
    records = [path for path in (exercise.folder / HANDED_OUT, RELEASED) if path.is_file()]
    lines = [line for record in records for line in record.read_text("utf-8").splitlines()]
    return f"{exercise.name} {version}" in lines


def _files(exercise: Exercise) -> dict[str, bytes]:
    notebook = copy.deepcopy(exercise.for_learner)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LOCAL_LINK.sub(r"\1", cell.source)
        elif outside := re.search(r"""["'](\.\./[^"']+)""", cell.source):
            raise ValueError(
                f"{exercise.path.name} reads {outside[1]}, which would lie outside the hand-out. "
                f"Put the file in {exercise.path.parent}, and read it by its bare name."
            )
    notebook.metadata[STAMP] |= {
        "version": exercise.version,
        "cells": [digest(cell.source) for cell in notebook.cells],
    }
    files = {name: path.read_bytes() for name, path in exercise.own_files(notebook).items()}
    files[exercise.path.name] = (nbformat.writes(notebook) + "\n").encode()
    own_checks = exercise.checks.with_name(f"{exercise.name}.py")
    if own_checks != exercise.checks and own_checks.is_file():
        raise ValueError(
            f"{exercise.path.name} loads the checks of {exercise.checks.stem}, so {own_checks} "
            f'would never run. Change its first code cell to hp.begin("{exercise.name}").'
        )
    if exercise.checks.is_file():
        if PRIVATE_MARKER.search(exercise.checks.read_text("utf-8")):
            raise ValueError(
                f"Students get {exercise.checks} whole, so it can hide nothing. "
                "Move the hidden tests to the problem's test cell in the notebook."
            )
        files[f"checks/{exercise.checks.name}"] = exercise.checks.read_bytes()
    return files
