"""What the second release handed out, copied and graded, by its own code, still works today."""

import csv
import re
import shutil
import threading
from importlib.metadata import version

import nbformat
import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.cli import main
from resampling_course.exercise_source import find_exercises, marking
from resampling_course.grading.classroom import find_class
from resampling_course.grading.limits import Limits
from resampling_course.grading.marking import job_for, marks_for, plan_run
from resampling_course.grading.running import run
from resampling_course.hand_out import RELEASED
from resampling_course.start import copy_course, course_files
from tests.classroom.made_up import (
    answered,
    grade,
    merge,
    reports_in,
    table,
    without_metadata,
    write_files,
    write_sheet,
)
from tests.releases import SECOND, add_own_checks, run_in, unpack

pytest.importorskip("nbgrader", reason="needs the extra `instructor`")

COMMAND = "import sys; from resampling_course.cli import main; sys.exit(main())"
SETS = [line.split()[0] for line in RELEASED.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = unpack(SECOND, tmp_path_factory.mktemp("release"))
    run_in(folder, COMMAND, "assign", *SETS, "--out", "hand_out")
    return folder


@pytest.fixture(scope="module")
def exercises():
    return find_exercises(COURSE_ROOT)


@pytest.mark.parametrize("name", SETS)
def test_a_hand_out_with_its_own_solutions_gets_full_marks(release, exercises, tmp_path, name):
    notebook = nbformat.read(release / "hand_out" / f"{name}.ipynb", 4)
    worked = nbformat.read(release / "exercises" / "solutions" / f"{name}.ipynb", 4)
    answers = {cell.id: cell.source for cell in worked.cells}
    for cell in notebook.cells:
        if marking(cell).get("solution") and cell.cell_type == "code":
            lines = answers[cell.id].splitlines()
            cell.source = "\n".join(line for line in lines if "SOLUTION" not in line)
    shutil.copytree(
        release / "hand_out", tmp_path / "ann", ignore=shutil.ignore_patterns("*.ipynb")
    )
    nbformat.write(notebook, tmp_path / "ann" / "work.ipynb")

    (member,) = find_class(tmp_path, exercises).members
    ((_, submission),) = member.notebooks
    assert not submission.misfit
    (written,) = [problem for problem in submission.problems if problem.is_written]
    last_problem = re.split(r"## \d+\. ", " ".join(cell.source for cell in notebook.cells))[-1]
    handed_out = set(re.findall(r"\w+", last_problem))
    asked = set(re.findall(r"\w+", written.question))
    assert len(asked & handed_out) > 0.85 * len(asked), "The marker would see another question."
    exercise = submission.exercise
    plan = plan_run(submission.cells, exercise, submission.problems)
    if (
        release / "exercises" / "checks" / f"{name}.py"
    ).read_bytes() != exercise.checks.read_bytes():
        # The student still runs the checks that came with the hand-out.
        add_own_checks(plan, name, notebook)
    job = job_for(plan, exercise, member.student.files, ())
    outcomes = run(job, Limits(seconds=300), threading.Event())
    assert {plan.steps[place].code: str(f) for place, f in outcomes.items() if f} == {}

    marks, _ = marks_for(plan, outcomes, submission.cells, exercise, submission.handed_out)
    checked = [cell for cell in notebook.cells if cell.source.startswith("hp.check(")]
    assert sum(mark.earned or 0 for mark in marks) == sum(marking(c)["points"] for c in checked) > 0


def test_a_working_folder_is_brought_up_to_date(release, tmp_path):
    run_in(release, COMMAND, "start", tmp_path / "mine", "--no-launch")
    edited = tmp_path / "mine" / "notebooks" / "10_better_intervals.ipynb"
    mine = edited.read_text("utf-8").replace("An engineer", "My engineer")
    edited.write_text(mine, "utf-8")
    assert list(copy_course(tmp_path / "mine").kept) == ["notebooks/10_better_intervals.ipynb"]
    assert edited.read_text("utf-8") == mine
    copy_course(tmp_path / "fresh")
    for path in course_files(tmp_path / "fresh"):
        if path.name != edited.name or path.parts[0] != "notebooks":
            assert (tmp_path / "mine" / path).read_bytes() == (
                tmp_path / "fresh" / path
            ).read_bytes()


def test_a_grades_folder_takes_its_marking_sheet_back(release, course, blank, tmp_path):
    write_files(tmp_path / "in", {"ann.ipynb": answered(blank)})
    out = tmp_path / "out"
    run_in(release, COMMAND, "grade", tmp_path / "in", "--out", out, "--course", course)
    (row,) = table(out / "marks.csv")
    with (tmp_path / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(row), list((row | {"points": 1.5}).values())])
    assert main(["merge", str(tmp_path / "sheet.csv"), "--out", str(out)]) == 0
    assert main(["grade", str(tmp_path / "in"), "--out", str(out), "--course", str(course)]) == 0
    assert [float(row["score"]) for row in table(out / "grades.csv")] == [9.5]


def test_a_grades_folder_opens_whole(release, course, blank, tmp_path, capsys):
    """It has a roster, merged marks and comments, an appeal, and a mark that has lapsed."""
    files = {f"{name}.ipynb": answered(blank, why=f"By {name}.") for name in ("ann", "bob", "cy")}
    inbox = write_files(tmp_path / "in", files | {"dee.ipynb": answered(blank, why="")})
    (roster := tmp_path / "class.csv").write_text("name\nann\nbob\ncy\ndee\neve")
    out = tmp_path / "out"
    grading = ["grade", inbox, "--out", out, "--course", course, "--roster", roster]
    run_in(release, COMMAND, *grading)
    rows = [row for row in table(out / "marks.csv") if row["answer"] != "(none)"]
    lines = [f"{row['student']},30,why,1.5,Good." for row in rows]
    sheets = [write_sheet(out / "marks.csv", *lines), tmp_path / "appeals.csv"]
    write_sheet(sheets[1], "bob,30,total-test,2,Late.")
    run_in(release, COMMAND, "merge", *sheets, "--out", out)
    write_files(inbox, {"cy.ipynb": answered(blank, why="Again.")})
    run_in(release, COMMAND, *grading)
    released = reports_in(out)
    names = "grades.csv", "upload/class.csv", "marks.csv", "marks-2.csv"

    def totals():
        return [row["score"] for row in table(out / "upload" / "class.csv")]

    assert totals() == ["9.5", "7.5", "", "8", ""]
    assert merge(out, write_sheet(tmp_path / "empty.csv")) == 0
    assert [reports_in(out)[name] for name in names] == [released[name] for name in names]
    assert "why: 1.5" in capsys.readouterr().out.split("lapsed")[1]
    assert grade(course, inbox, out, "--roster", roster) == 0
    assert merge(out, *sheets) == 0
    assert reports_in(out).keys() == released.keys()
    assert [reports_in(out)[name] for name in names] == [released[name] for name in names]
    assert all(word in reports_in(out)["feedback/bob.html"] for word in (b"Good.", b"Late."))

    assert grade(course, write_files(inbox, files), out, "--roster", roster) == 0
    assert merge(out, write_sheet(sheets[1])) == 0
    assert totals() == ["9.5", "9.5", "9.5", "8", ""]


@pytest.mark.parametrize("is_stamped", [True, False])
def test_a_project_reaches_its_marker_with_the_rubric_it_was_set(release, tmp_path, is_stamped):
    notebook = nbformat.read(release / "hand_out" / "23_the_whole_analysis.ipynb", 4)
    notebook = answered(notebook, **{"23_open_question": "My report."})
    notebook = notebook if is_stamped else without_metadata(notebook)
    write_files(tmp_path / "in", {"ann/work.ipynb": notebook})
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    (row,) = table(tmp_path / "out" / "marks.csv")
    assert (row["answer"], row["max_points"]) == ("My report.", "6")
    assert "You compare intervals by their widths alone." in "".join(row.values())


def test_the_command_states_its_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"resampling-course {version('resampling-course')}\n"


def test_a_hand_out_has_the_same_problems_with_or_without_its_stamp(release, tmp_path):
    stamped = nbformat.read(release / "hand_out" / "03_jackknife.ipynb", 4)
    notebooks = {"ann": stamped, "bob": stamped, "cy": without_metadata(stamped)}
    write_files(tmp_path / "in", {f"{name}/work.ipynb": n for name, n in notebooks.items()})
    assert main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    rows = table(tmp_path / "out" / "grades.csv")
    assert len({(row["max_score"], row["note"]) for row in rows}) == 1
