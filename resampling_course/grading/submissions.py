"""Which set a student's notebook answers, and which of its problems the student was asked."""

import json
from dataclasses import dataclass, field
from typing import Any

from resampling_course.exercise_source import (
    BEGIN_CALL,
    CHECK_CALL,
    SOLUTION_ONLY,
    Exercise,
    marking,
)
from resampling_course.grading.files import File
from resampling_course.grading.problems import (
    Problem,
    as_scored,
    cell_ids,
    problems_as_released,
    problems_of,
    title_of,
)
from resampling_course.hand_out import was_handed_out
from resampling_course.stamps import STAMP, first_release, optional_in, second_release


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    ids: frozenset[str]
    graded_id: str = ""  # its `grade_id`, if it carries points


@dataclass
class Submission:
    file: File
    cells: list[Cell] = field(default_factory=list)
    set_name: str = ""
    exercise: Exercise | None = None
    problems: list[Problem] = field(default_factory=list)  # those that the student was asked
    handed_out: frozenset[str] = frozenset()  # digests of the cells as the student got them
    holds_solutions: bool = False
    fault: str = ""  # why it is no answer to any set
    misfit: str = ""  # why this seems to be the wrong copy of the course for it
    was_mended: bool = False  # this copy handed it out, and has changed its tests since


def read_submission(file: File, exercises: list[Exercise]) -> Submission:
    submission = Submission(file, fault=file.fault and f"{file.name} can't be read: {file.fault}.")
    stamp: dict[str, Any] = {}
    try:
        stamp = {} if file.fault else _parse(submission)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        submission.fault = f"{file.name} can't be read as a notebook ({error})."
    if submission.fault:
        submission.exercise = next((e for e in exercises if e.name in file.name), None)
    elif stamp:
        _follow_stamp(submission, stamp, exercises)
    else:
        _recognise(submission, exercises)
    if exercise := submission.exercise:
        submission.set_name = exercise.name
        optional = exercise.optional
        if stamp.get("version") != exercise.version:
            # An older hand-out keeps the points that it promised.
            optional &= optional_in(_code_of(submission))
        submission.problems = as_scored(submission.problems, optional)
    return submission


def _code_of(submission: Submission) -> str:
    return "\n".join(cell.source for cell in submission.cells if cell.kind == "code")


def _parse(submission: Submission) -> dict[str, Any]:
    """Fill in the cells, and return the stamp. Duplicated cells would fail nbformat's reader."""
    notebook = json.loads(submission.file.content)
    for cell in notebook["cells"]:
        source = "".join(cell["source"]).replace("\r\n", "\n")
        graded_id = str(marking(cell).get("grade_id", "")) if marking(cell).get("grade") else ""
        submission.cells.append(Cell(cell["cell_type"], source, cell_ids(cell), graded_id))
        tags = cell.get("metadata", {}).get("tags") or []
        submission.holds_solutions |= SOLUTION_ONLY in tags or "### BEGIN SOLUTION" in source
    stamp = notebook.get("metadata", {}).get(STAMP)
    if not stamp:
        return {}
    return {
        "exercise": str(stamp["exercise"]),
        "problems": set(map(str, stamp["problems"])),
        "version": str(stamp.get("version", "")),  # a self-study copy has none
        "cells": frozenset(stamp.get("cells", [])),
    }


def _follow_stamp(submission: Submission, stamp: dict[str, Any], exercises: list[Exercise]) -> None:
    submission.set_name = name = stamp["exercise"]
    submission.exercise = exercise = next((e for e in exercises if e.name == name), None)
    submission.handed_out = stamp["cells"] or _released_cells(name)
    if exercise is None:
        submission.misfit = f"this copy of the course has no set {name}"
        return
    known = {p.id: p for p in [*problems_as_released(exercise), *problems_of(exercise)]}
    submission.problems = [p for p in known.values() if p.id in stamp["problems"]]
    version = stamp["version"]
    if version == exercise.version:
        submission.problems = problems_of(exercise)
    elif was_handed_out(exercise, version):
        submission.was_mended = True
    elif missing := sorted(stamp["problems"] - known.keys()):
        submission.misfit = f"this copy's {name} lacks the problems {', '.join(missing)}"
    elif version:
        submission.misfit = (
            f"this copy's {name} has other tests or points than version {version}, "
            "which it never handed out"
        )


def _recognise(submission: Submission, exercises: list[Exercise]) -> None:
    """With no stamp, it is from version 0.1.0, or an editor has dropped its metadata."""
    ids = {i for cell in submission.cells for i in cell.ids}
    first_lines = {cell.source.partition("\n")[0] for cell in submission.cells}
    code = _code_of(submission)
    begun = BEGIN_CALL.findall(code)
    if begun and not any(e.checks.stem in begun for e in exercises):
        submission.set_name = begun[0]
        submission.misfit = f"this copy of the course has no set {begun[0]}"
        return

    def likeness(exercise: Exercise) -> tuple[bool, int, bool]:
        cells = exercise.for_learner.cells
        n_shared = sum(bool(cell_ids(cell) & ids) for cell in cells)
        n_shared += sum(cell.source.partition("\n")[0] in first_lines for cell in cells)
        return exercise.checks.stem in begun, n_shared, exercise.name in submission.file.name

    candidates = [e for e in exercises if e.checks.stem in begun or ids & _own_ids(e)]
    best = max(map(likeness, candidates), default=None)
    candidates = [exercise for exercise in candidates if likeness(exercise) == best]
    if len(candidates) != 1:
        submission.fault = f"{submission.file.name} is not one of the course's exercise notebooks."
        if candidates:
            names = " or ".join(exercise.name for exercise in candidates)
            submission.fault = f"{submission.file.name} may be {names}. Name the file after one."
        return
    submission.exercise = exercise = candidates[0]
    submission.handed_out = _released_cells(exercise.name)
    submission.problems = _problems_held(submission, exercise)
    anywhere = {problem for other in exercises for problem in other.points}
    anywhere |= {problem.id for problem in submission.problems}
    if missing := sorted({cell.graded_id for cell in submission.cells} - anywhere - {""}):
        submission.misfit = f"this copy's {exercise.name} lacks the problems {', '.join(missing)}"


def _problems_held(submission: Submission, exercise: Exercise) -> list[Problem]:
    """Those of which a notebook with no stamp holds a trace, and those that it must have had."""
    ids = {i for cell in submission.cells for i in cell.ids}
    called = set(CHECK_CALL.findall(_code_of(submission)))
    titles = {title_of(cell.source) for cell in submission.cells if cell.kind == "markdown"}

    def is_held(problem: Problem) -> bool:
        has_a_cell = (problem.cell_ids | problem.answer_ids) & ids
        return bool(has_a_cell or called.intersection(problem.checked_names))

    present = problems_of(exercise)
    released = problems_as_released(exercise)
    is_older = any(is_held(problem) for problem in released if problem.id not in exercise.points)
    expected = released if is_older else present
    own = [problem for problem in present if problem.id not in {p.id for p in expected}]
    always = first_release().get(exercise.name, {"problems": exercise.points})["problems"]
    has_ids = bool(ids & _own_ids(exercise))
    return [
        problem
        for problem in expected
        if problem.id in always or is_held(problem) or (problem.title in titles and not has_ids)
    ] + list(filter(is_held, own))


def _released_cells(name: str) -> frozenset[str]:
    """A self-study copy doesn't list its cells, and a first release's notebook has no stamp."""
    releases = first_release(), second_release()
    return frozenset(cell for sets in releases for cell in sets.get(name, {}).get("cells", []))


def _own_ids(exercise: Exercise) -> set[str]:
    """The IDs of its answers and tests, which no lesson shares."""
    cells = [
        c for c in exercise.source.cells if marking(c).get("solution") or marking(c).get("grade")
    ]
    return {i for cell in cells for i in cell_ids(cell)}
