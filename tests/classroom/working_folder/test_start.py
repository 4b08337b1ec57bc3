"""`resampling-course start` brings corrections, and never loses a learner's work."""

import contextlib
import io
import json
import shutil
from pathlib import Path

import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.cli import main
from resampling_course.start import copy_course, course_files
from resampling_course.working_folder.record import RECORD
from tests.classroom.working_folder.small_course import (
    CHECKS,
    EXERCISE,
    LESSON,
    SOLUTION,
    edit,
    opened,
    run_and_save,
    write,
)

SET = (EXERCISE, CHECKS, SOLUTION)
NEWER_LESSON = "notebooks/newer-01_a.ipynb"


def at(version, *names, prefix=""):
    return {prefix + name: f"version = {version}" for name in names}


def test_start_copies_the_course_and_says_what_it_kept(tmp_path, capsys):
    assert main(["start", "--no-launch"]) == 0
    folder = tmp_path / "my-course"
    assert course_files(folder) == course_files(COURSE_ROOT)
    lesson = folder / "notebooks" / "02_bootstrap.ipynb"
    assert lesson.read_bytes() == (COURSE_ROOT / "notebooks" / lesson.name).read_bytes()
    assert "Kept" not in capsys.readouterr().out
    lesson.write_text("mine")
    assert main(["start", "--no-launch"]) == 0
    assert lesson.read_text() == "mine"
    said = capsys.readouterr().out
    assert "notebooks/02_bootstrap.ipynb" in said
    assert "newer" not in said


def test_a_name_that_a_windows_code_page_lacks_is_no_error():
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")):
        assert main(["start", "Łukasz", "--no-launch"]) == 0


def test_running_a_notebook_is_no_edit(course):
    course.release(1)
    for name in LESSON, EXERCISE, SOLUTION:
        run_and_save(course.folder / name)
    assert not course.start().kept
    assert b"run again" in (course.folder / LESSON).read_bytes()
    assert sorted(course.release(2).updated) == sorted([LESSON, *SET])
    assert course.texts() == at(2, LESSON, *SET)


def test_a_corrected_output_reaches_a_lesson_that_was_run(course):
    course.release(1)
    run_and_save(course.folder / LESSON)
    with opened(course.root / LESSON) as notebook:
        notebook.cells[0].execution_count = 1
    assert course.start().updated == [LESSON]


@pytest.mark.parametrize(
    "choice", [{"slideshow": {"slide_type": "skip"}}, {"tags": ["x"]}, {"nbgrader": {"points": 3}}]
)
def test_an_instructors_slide_types_and_points_are_edits(course, choice):
    course.release(1)
    with opened(course.folder / LESSON) as notebook:
        notebook.cells[0].metadata = choice
    assert course.release(2).kept == {LESSON: NEWER_LESSON}


def test_an_edited_lesson_gets_the_newer_version_beside_it(course):
    course.release(1)
    edit(course.folder / LESSON)
    for version in 2, 3:
        assert course.release(version).kept == {LESSON: NEWER_LESSON}
        assert course.texts() == {LESSON: "my work"} | at(version, NEWER_LESSON, *SET)


@pytest.mark.parametrize("edited", [EXERCISE, SOLUTION])
def test_an_edited_set_stays_together_and_so_does_its_newer_version(course, edited):
    course.release(1)
    edit(course.folder / edited)
    assert course.release(2).kept == {edited: f"newer-{edited}"}
    expected = at(2, LESSON) | at(1, *SET) | at(2, *SET, prefix="newer-")
    assert course.texts() == expected | {edited: "my work"}


def test_a_corrected_check_reaches_an_edited_set_whose_problems_are_the_same(course):
    course.release(1)
    edit(course.folder / EXERCISE)
    assert course.release(2, CHECKS, SOLUTION).kept == {EXERCISE: None}
    assert course.texts() == at(1, LESSON) | at(2, CHECKS, SOLUTION) | {EXERCISE: "my work"}


def test_work_in_the_newer_version_is_kept_too(course):
    course.release(1)
    edit(course.folder / EXERCISE)
    course.release(2)
    edit(course.folder / f"newer-{EXERCISE}", "more work")
    assert not course.start().added
    course.release(3)
    expected = at(3, LESSON) | at(1, *SET) | at(2, *SET, prefix="newer-")
    expected |= at(3, *SET, prefix="newer2-")
    assert course.texts() == expected | {EXERCISE: "my work", f"newer-{EXERCISE}": "more work"}


@pytest.mark.parametrize("worked_in_offer", [False, True])
def test_renaming_a_file_gives_its_place_to_the_newer_version(course, worked_in_offer):
    course.release(1)
    edit(course.folder / LESSON)
    course.release(2)
    expected = at(2, LESSON, *SET) | {"notes.ipynb": "my work"}
    if worked_in_offer:
        edit(course.folder / NEWER_LESSON, "more work")
        expected[NEWER_LESSON] = "more work"
    (course.folder / LESSON).rename(course.folder / "notes.ipynb")
    course.start()
    assert course.texts() == expected


def test_start_says_that_an_edited_lesson_may_no_longer_run(tmp_path, capsys):
    write(tmp_path / "old" / "notebooks" / "02_bootstrap.ipynb", "assert False")
    copy_course(tmp_path / "my-course", tmp_path / "old")
    edit(tmp_path / "my-course" / "notebooks" / "02_bootstrap.ipynb")
    main(["start", "--no-launch"])
    said = capsys.readouterr().out
    assert "may stop with an error" in said
    assert "notebooks/newer-02_bootstrap.ipynb" in said


def test_an_upgrade_that_is_killed_at_any_point_makes_nothing_look_edited(
    course, tmp_path, monkeypatch
):
    course.release(1)
    as_left = []
    replace = Path.replace

    def replace_and_copy(partial, path):
        replace(partial, path)
        if path.is_relative_to(course.folder):
            as_left.append(shutil.copytree(course.folder, tmp_path / f"killed{len(as_left)}"))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_and_copy)
        course.release(2)
    assert len(as_left) > len(SET)
    for course.folder in as_left:
        assert not course.release(3).kept
        assert course.texts() == at(3, LESSON, *SET)


def test_a_learners_own_file_is_never_taken_for_ours(course):
    write(course.folder / LESSON, "my own")
    write(course.folder / f"newer-{EXERCISE}", "version = 1")
    course.release(1)
    assert course.texts()[LESSON] == "my own"
    assert f"newer-{EXERCISE}" in course.texts()


@pytest.mark.parametrize("record", [None, "[", "[]", '{"format": 2, "files": {"a": 1}}'])
def test_without_a_record_whatever_differs_is_the_learners(course, record):
    course.release(1)
    (course.folder / RECORD).unlink()
    if record:
        (course.folder / RECORD).write_text(record)
    course.release(2, LESSON)
    assert course.texts() == at(1, LESSON, *SET) | at(2, NEWER_LESSON)


def test_a_folder_from_a_later_release_is_left_alone(course):
    course.release(1)
    (course.folder / RECORD).write_text(later := json.dumps({"format": 3}))
    with pytest.raises(ValueError, match="later release"):
        course.release(2)
    assert (course.folder / RECORD).read_text() == later


@pytest.mark.parametrize(
    ("folder", "cause"),
    [(".", "originals"), ("notebooks/mine", "originals"), ("README.md", "not a folder")],
)
def test_a_bad_folder_is_refused(folder, cause, capsys):
    assert main(["start", str(COURSE_ROOT / folder), "--no-launch"]) == 1
    assert cause in capsys.readouterr().err
