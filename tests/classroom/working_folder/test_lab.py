"""What JupyterLab is told to trust, and how it is opened."""

import contextlib
import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_output

from resampling_course.cli import main
from resampling_course.working_folder import commands
from resampling_course.working_folder.lab import run_until_it_ends
from resampling_course.working_folder.trusting import trust
from tests.classroom.working_folder.small_course import LESSON, edit, opened, write


def test_only_the_courses_untouched_notebooks_are_signed(tmp_path):
    folder = tmp_path / "my-course"
    write(folder / "notebooks" / "from_a_friend.ipynb", "1")
    main(["start", "--no-launch"])
    edited, other_output, *untouched = sorted(folder.glob("notebooks/[0-9][1-9]_*.ipynb"))
    edit(edited)
    with opened(other_output) as notebook:
        cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
        cell.outputs = [new_output("display_data", {"text/html": "<script>1</script>"})]
    main(["start", "--no-launch"])
    notary = NotebookNotary(data_dir=str(tmp_path / "jupyter"))
    with contextlib.closing(notary.store):
        lessons = set(folder.glob("notebooks/*.ipynb"))
        signed = {path for path in lessons if notary.check_signature(nbformat.read(path, 4))}
    assert signed >= set(untouched)
    assert lessons - signed == {edited, other_output, folder / "notebooks" / "from_a_friend.ipynb"}


@pytest.mark.parametrize("lost", ["notebook_secret", "nbsignatures.db"])
def test_notebooks_are_signed_again_if_jupyter_forgets_them(course, tmp_path, lost):
    notebooks = course.release(1).untouched_notebooks
    trust(notebooks)
    (tmp_path / "jupyter" / lost).unlink()
    trust(notebooks)
    notary = NotebookNotary(data_dir=str(tmp_path / "jupyter"))
    with contextlib.closing(notary.store):
        assert notary.check_signature(nbformat.read(course.folder / LESSON, 4))


def test_everyday_commands_load_nothing_slow():
    main(["start", "--no-launch"])
    script = (
        "import sys; from resampling_course.cli import main; "
        "main(['start', '--no-launch']); main(['progress']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"nbformat", "pandas", "matplotlib", "scipy", "IPython"} & set(loaded)


def test_the_course_is_copied_even_if_nothing_can_be_signed(tmp_path, capsys):
    (tmp_path / "jupyter").write_text("in the way")
    assert main(["start", "--no-launch"]) == 0
    assert "Signing them failed" in capsys.readouterr().out


def test_no_second_jupyterlab_opens_from_the_terminal_of_the_first(course, monkeypatch, capsys):
    course.release(1)
    monkeypatch.setenv("JUPYTER_SERVER_ROOT", str(course.folder))
    monkeypatch.setattr(commands, "open_jupyterlab", lambda _: pytest.fail("It was opened."))
    assert main(["start"]) == 0
    assert "open already" in capsys.readouterr().out
    assert not os.path.exists("my-course")


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_leaves_the_program_time_to_stop():
    slow_to_stop = f"import os, time; os.kill({os.getpid()}, 2); time.sleep(1); exit(7)"
    assert run_until_it_ends([sys.executable, "-c", slow_to_stop]) == 7
