"""No mark is lost when grading stops, and nothing is run twice."""

import io
import sys

import pytest

from resampling_course.grading import commands, saved_runs
from tests.classroom.made_up import (
    ANSWERS,
    answered,
    edit,
    grade,
    notes,
    reports_in,
    scores,
    then,
    write_files,
)


@pytest.fixture
def runs(monkeypatch):
    """The code of each notebook that is really run."""
    seen = []
    run = saved_runs.run

    def counted(job, *arguments):
        seen.append("\n".join(step.code for step in job.steps))
        return run(job, *arguments)

    monkeypatch.setattr(saved_runs, "run", counted)
    return seen


def test_an_interrupted_run_keeps_its_marks_and_goes_on(course, blank, tmp_path, monkeypatch, runs):
    release = tmp_path / "release"
    wait = f"import os, time\nwhile not os.path.exists({str(release)!r}): time.sleep(0.1)"
    files = {"ann.ipynb": answered(blank), "bob.ipynb": answered(blank, set_up=then(wait))}
    inbox = write_files(tmp_path / "in", files)

    def press_control_c(text):
        if text.startswith("[1/2]"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(commands, "say", press_control_c)
        assert grade(course, inbox, out := tmp_path / "out", "--timeout", "600") == 130
    assert reports_in(out) == {}

    release.touch()
    runs.clear()
    assert grade(course, inbox, out) == 0
    assert scores(out) == {"ann": "8", "bob": "8"}
    assert [wait in code for code in runs] == [True]


def test_a_saved_ctrl_c_is_no_mark(course, blank, tmp_path):
    """The released version saved it so on Windows."""
    inbox = write_files(tmp_path / "in", {"ann.ipynb": answered(blank, set_up=then("pass"))})
    out = tmp_path / "out"
    assert grade(course, inbox, out) == 0
    for run in (out / ".grading" / "runs").iterdir():
        edit(run, "null", '["KeyboardInterrupt", ""]')
    assert grade(course, inbox, out) == 0
    assert scores(out) == {"ann": "8"}


def test_a_full_disk_under_a_students_code_is_no_mark(course, blank, tmp_path):
    (full := tmp_path / "full").touch()
    saving = f"import os\nif os.path.exists({str(full)!r}): raise OSError(28, 'No space')\n"
    notebook = answered(blank, double=saving + ANSWERS["double"])
    inbox = write_files(tmp_path / "in", {"ann.ipynb": notebook})
    out = tmp_path / "out"
    assert grade(course, inbox, out) == 0
    assert scores(out) == {"ann": ""}
    assert "was full" in notes(out)["ann"]
    full.unlink()
    assert grade(course, inbox, out) == 0
    assert scores(out) == {"ann": "8"}


def test_students_are_graded_side_by_side(course, blank, tmp_path):
    def waiting_for(own, other):
        code = f"import pathlib, time\npathlib.Path({str(tmp_path / own)!r}).touch()\n"
        code += f"while not pathlib.Path({str(tmp_path / other)!r}).exists(): time.sleep(0.1)"
        return answered(blank, set_up=then(code))

    files = {"a.ipynb": waiting_for("a", "b"), "b.ipynb": waiting_for("b", "a")}
    inbox = write_files(tmp_path / "in", files)
    assert grade(course, inbox, tmp_path / "out", "--workers", "2", "--timeout", "120") == 0
    assert notes(tmp_path / "out") == {"a": "", "b": ""}


@pytest.mark.parametrize("name", ["file", "file/out", "in/out", "full"])
def test_an_unusable_folder_is_refused_before_anything_runs(course, blank, tmp_path, runs, name):
    write_files(tmp_path, {"in/a.ipynb": blank, "file": "mine", "full/grades.csv": "mine"})
    assert grade(course, tmp_path / "in", tmp_path / name) == 1
    assert runs == []
    assert (tmp_path / "full" / "grades.csv").read_text() == "mine"


def test_another_weeks_marks_are_not_overwritten(course, blank, tmp_path, capsys):
    write_files(tmp_path, {"week2/a.ipynb": answered(blank), "week3/a.ipynb": blank})
    assert grade(course, tmp_path / "week2", tmp_path / "out") == 0
    assert grade(course, tmp_path / "week3", tmp_path / "out") == 1
    assert "holds the marks of" in capsys.readouterr().err
    assert scores(tmp_path / "out") == {"a": "8"}


def test_students_are_listed_first_on_any_terminal(course, blank, tmp_path, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", terminal)
    inbox = write_files(tmp_path / "in.zip", {"Łukasz.ipynb": blank, "\x1b[2J.ipynb": blank})
    assert grade(course, inbox, tmp_path / "out") == 0
    assert scores(tmp_path / "out")["Łukasz"] == "0"
    printed = terminal.buffer.getvalue().decode("cp1252")
    assert printed.index("\\u0141ukasz") < printed.index("[1/2]")
    assert "\x1b" not in printed
