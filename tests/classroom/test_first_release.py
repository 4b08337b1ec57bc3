"""Every hand-out of version 0.1.0 still runs, and what students made of it still grades.

first_release.tar.xz holds what that version's `assign` wrote for its 17 sets, and the code of its
worked solutions by `grade_id`. Each set is run once.
"""

import json
import shutil
import tarfile
import threading
from pathlib import Path

import nbformat
import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.exercise_source import find_exercises, marking
from resampling_course.grading.classroom import find_class
from resampling_course.grading.limits import Limits
from resampling_course.grading.marking import job_for, marks_for, plan_run
from resampling_course.grading.running import run
from resampling_course.stamps import first_release
from tests.releases import add_own_checks

pytest.importorskip("nbgrader", reason="needs the extra `instructor`")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("first_release.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def exercises():
    return find_exercises(COURSE_ROOT)


@pytest.mark.parametrize("name", first_release())
def test_a_released_set_runs_and_gets_full_marks(released, exercises, tmp_path, name):
    notebook = nbformat.read(released / "hand_out" / f"{name}.ipynb", 4)
    answers = json.loads((released / "answers.json").read_bytes())
    graded = [marking(cell) for cell in notebook.cells if marking(cell).get("grade")]
    for cell in notebook.cells:
        if marking(cell).get("solution"):
            cell.source = answers.get(marking(cell)["grade_id"], cell.source + " My answer.")
    shutil.copytree(released / "hand_out" / "checks", tmp_path / "ann" / "checks")
    nbformat.write(notebook, tmp_path / "ann" / "work.ipynb")

    (member,) = find_class(tmp_path, exercises).members
    ((_, submission),) = member.notebooks
    exercise = submission.exercise
    assert exercise.name == name
    plan = plan_run(submission.cells, exercise, submission.problems)
    # After today's checks come those that the hand-out brought with it, as the student runs them.
    add_own_checks(plan, name, notebook)
    job = job_for(plan, exercise, member.student.files, ())
    outcomes = run(job, Limits(seconds=300), threading.Event())
    failed = {plan.steps[place].code: str(f) for place, f in outcomes.items() if f}
    # Set 17's faulty draft is asked about its repeated rows, and the grader runs today's instead.
    drafts = [code for code in failed if code.startswith("def draft_sex_gap")]
    assert len(drafts) == (name == "17_your_own_data")
    assert {code: failure for code, failure in failed.items() if code not in drafts} == {}

    marks, notes = marks_for(plan, outcomes, submission.cells, exercise, submission.handed_out)
    assert {m.problem: m.points for m in marks} == {g["grade_id"]: g["points"] for g in graded}
    assert [m.problem for m in marks if m.earned != m.points and m.answer != "My answer."] == []
    assert notes == []
