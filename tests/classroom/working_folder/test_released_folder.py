"""A working folder that version 0.1.0 made, with that version's own code, upgrades whole."""

import shutil

import matplotlib as mpl
import nbformat
import pytest

from helpers.teaching.exercises import GRADING
from resampling_course.start import copy_course, course_files
from tests.classroom.working_folder.small_course import opened, run_and_save
from tests.releases import FIRST, run_in, unpack

N_RELEASED_SETS = 17
RELEASED_START = (
    "import pathlib, sys; from helpers.classroom.start import copy_course; "
    "copy_course(pathlib.Path(sys.argv[1]), pathlib.Path())"
)


@pytest.fixture(scope="module")
def released_folder(tmp_path_factory):
    release = unpack(FIRST, tmp_path_factory.mktemp("release"))
    folder = tmp_path_factory.mktemp("released-folder")
    run_in(release, RELEASED_START, folder)
    return folder


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """Today's course, with a correction to every notebook and every file of checks."""
    root = tmp_path_factory.mktemp("next-release")
    copy_course(root)
    for path in course_files(root):
        if path.suffix == ".ipynb":
            with opened(root / path) as notebook:
                notebook.cells[0].source += " Corrected."
        elif path.suffix == ".py":
            (root / path).write_bytes((root / path).read_bytes() + b"# Corrected.\n")
    return root


@pytest.fixture(scope="module")
def answered_and_upgraded(released_folder, next_release, tmp_path_factory):
    folder = shutil.copytree(released_folder, tmp_path_factory.mktemp("learner") / "my-course")
    for path in folder.glob("exercises/*.ipynb"):
        worked = nbformat.read(path.parent / "solutions" / path.name, 4).cells
        answers = {c.id: c.source for c in worked if c.metadata.get("nbgrader", {}).get("solution")}
        with opened(path) as notebook:
            for cell in notebook.cells:
                cell.source = answers.get(cell.id, cell.source)
    before = contents(folder)
    return folder, before, copy_course(folder, next_release)


def contents(folder):
    return {path: (folder / path).read_bytes() for path in course_files(folder)}


def test_notebooks_that_were_only_run_are_updated(released_folder, next_release, tmp_path):
    folder = shutil.copytree(released_folder, tmp_path / "my-course")
    for path in folder.rglob("*.ipynb"):
        run_and_save(path)
    assert not copy_course(folder, next_release).kept
    assert contents(folder).items() >= contents(next_release).items()
    again = copy_course(folder, next_release)
    assert not again.added + again.updated


def test_answered_sets_are_kept_whole_and_newer_ones_offered(answered_and_upgraded, next_release):
    folder, before, copied = answered_and_upgraded
    assert len(copied.kept) == N_RELEASED_SETS
    for path, content in before.items():
        if path.parts[0] == "exercises":
            assert (folder / path).read_bytes() == content
            assert (folder / f"newer-{path}").read_bytes() == (next_release / path).read_bytes()


@pytest.mark.parametrize("number", range(1, N_RELEASED_SETS + 1))
def test_an_answered_set_still_passes_its_checks(
    answered_and_upgraded, number, monkeypatch, capsys
):
    folder, _, _ = answered_and_upgraded
    (path,) = folder.glob(f"exercises/{number:02}_*.ipynb")
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv(GRADING, "autograde")  # fixed inputs, and an error for a check that fails
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    namespace = {}
    with mpl.rc_context():
        for source in code:
            if "def draft_sex_gap" in source:  # it takes repeated rows for separate cases
                with pytest.raises(ValueError, match="independent=True"):
                    exec(source, namespace)
            # These cells only show results, at some length.
            elif not source.startswith(("with hp.once_answered()", "hp.progress()")):
                exec(source.replace("hp.set_up()", ""), namespace)
    n_checks = sum(source.startswith("hp.check(") for source in code)
    assert capsys.readouterr().out.count(": Right.") == n_checks > 0
