"""An instructor's hidden tests and mark schemes reach no student."""

import shutil
import subprocess
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from helpers.core.datasets import COURSE_ROOT
from tests.classroom.working_folder.small_course import (
    CHECKS,
    EXERCISE,
    SOLUTION,
    edit,
    opened,
    write,
)

HIDDEN = "shown\n### BEGIN HIDDEN TESTS\nassert SECRET\n### END HIDDEN TESTS\nalso shown"
SCHEME = "shown\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===\nalso shown"


def test_a_set_with_hidden_tests_comes_without_its_solutions(course):
    course.release(1)
    write(course.root / SOLUTION, "return SECRET", HIDDEN)
    assert course.start().private == [SOLUTION]
    assert course.texts()[SOLUTION].startswith("# Solutions kept back")
    assert b"SECRET" not in (course.folder / SOLUTION).read_bytes()
    nbformat.validate(nbformat.read(course.folder / SOLUTION, 4))


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        (SOLUTION, SCHEME, "shown\nalso shown"),
        (SOLUTION, "shown\n=== BEGIN MARK SCHEME ===\nSECRET", "shown"),
        (EXERCISE, HIDDEN, "shown\nalso shown"),
        (CHECKS, HIDDEN, "shown\nalso shown"),
    ],
)
def test_private_lines_are_left_out(course, name, text, left):
    write(course.root / name, text)
    course.start()
    assert course.texts() == {name: left}


def test_a_picture_in_a_mark_scheme_is_left_out(course):
    course.release(1)
    with opened(course.root / SOLUTION) as notebook:
        source = SCHEME.replace("SECRET", "![](attachment:a.png)")
        notebook.cells = [new_markdown_cell(source, attachments={"a.png": {"image/png": "SECRET"}})]
    course.start()
    assert b"SECRET" not in (course.folder / SOLUTION).read_bytes()


def test_an_instructors_folder_is_whole_and_stays_so(course):
    write(course.root / SOLUTION, HIDDEN)
    course.start()
    course.start(for_instructor=True)
    assert not course.start().private
    assert course.texts() == {SOLUTION: HIDDEN}


def write_set_with_data(root, name="01_a"):
    write(root / f"exercises/{name}.ipynb", 'read("clinic.csv")')
    write(root / f"exercises/solutions/{name}.ipynb", 'read("clinic.csv")', 'read("key.csv")')
    write(root / "exercises/clinic.csv", "patients")
    write(root / "exercises/solutions/clinic.csv", "patients")
    write(root / "exercises/solutions/key.csv", "SECRET")


def test_a_set_comes_with_the_files_that_its_questions_name_and_no_others(course):
    write_set_with_data(course.root)
    course.start()
    data = {name for name in course.texts() if name.endswith(".csv")}
    assert data == {"exercises/clinic.csv", "exercises/solutions/clinic.csv"}
    course.start(for_instructor=True)
    assert course.texts()["exercises/solutions/key.csv"] == "SECRET"


def test_an_exam_with_no_copy_for_self_study_keeps_its_data_back(course):
    write_set_with_data(course.root)
    (course.root / EXERCISE).unlink()
    course.start()
    assert list(course.texts()) == [SOLUTION]


def test_a_newer_version_of_a_set_gets_the_data_that_it_shares_with_another(course):
    write_set_with_data(course.root)
    write_set_with_data(course.root, "02_b")
    course.start()
    edit(course.folder / EXERCISE)
    write(course.root / EXERCISE, 'read("clinic.csv")  # corrected')
    course.start()
    assert course.texts()["newer-exercises/clinic.csv"] == "patients"


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
def test_the_wheel_holds_nothing_private_and_states_the_datas_terms(tmp_path):
    clone = tmp_path / "clone"
    for name in "resampling_course", "data":
        shutil.copytree(COURSE_ROOT / name, clone / name)
    for name in "pyproject.toml", "hatch_build.py", "README.md", "LICENSE":
        shutil.copy(COURSE_ROOT / name, clone)
    (clone / "helpers").mkdir()
    shutil.copy(COURSE_ROOT / "helpers" / "__init__.py", clone / "helpers")  # for its version
    write(clone / SOLUTION, "return SECRET", HIDDEN)
    write(clone / "exercises/solutions/.ipynb_checkpoints/01_a-checkpoint.ipynb", "return SECRET")
    write(clone / "exercises/solutions/02_b.ipynb", SCHEME)
    (clone / "exercises" / "exam_answers.csv").write_text("SECRET")
    write_set_with_data(clone, "03_c")
    subprocess.run(["uv", "build", "--quiet", "--wheel"], cwd=clone, check=True)
    with zipfile.ZipFile(next(clone.glob("dist/*.whl"))) as wheel:
        entries = [(entry.filename, wheel.read(entry)) for entry in wheel.infolist()]
    # The command's own source is no part of the course, and speaks of a quiz's SECRET.
    course = [entry for entry in entries if not entry[0].startswith("resampling_course/")]
    assert not [name for name, content in course if b"SECRET" in content]
    files = dict(entries)
    assert files["helpers/_course/exercises/clinic.csv"] == b"patients"
    assert b"also shown" in files["helpers/_course/exercises/solutions/02_b.ipynb"]
    (metadata,) = (content for name, content in entries if name.endswith("/METADATA"))
    assert b"License-Expression: MIT AND LicenseRef-Data-Keep-Their-Own-Terms" in metadata
    assert b"License-File: data/SOURCES.md" in metadata
