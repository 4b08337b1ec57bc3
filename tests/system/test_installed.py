"""The course, installed in an empty environment far from this checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.start import course_files

pytestmark = pytest.mark.skipif(
    not (shutil.which("uv") and shutil.which("git") and (COURSE_ROOT / ".git").exists()),
    reason="needs uv, git and a clone",
)
NOT_INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "UV_PYTHON", "JUPYTER_SERVER_ROOT")


def run(*command, folder):
    environment = {k: v for k, v in os.environ.items() if k not in NOT_INHERITED}
    environment["JUPYTER_DATA_DIR"] = str(folder / "jupyter")  # where `start` keeps signatures
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr


def install(*packages, folder):
    """Returns the folder of the new environment's commands."""
    # The locked versions, so that only the packaging can make a difference.
    export = ["--frozen", "--no-hashes", "--no-emit-project", "-o", folder / "pins.txt"]
    run("uv", "export", *export, folder=COURSE_ROOT)
    run("uv", "venv", "--python", sys.executable, "env", folder=folder)
    run("uv", "pip", "install", "--python", "env", "-c", "pins.txt", *packages, folder=folder)
    return folder / "env" / ("Scripts" if os.name == "nt" else "bin")


def test_a_first_day_with_the_wheel(tmp_path):
    run("uv", "build", "--out-dir", tmp_path, folder=COURSE_ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    scripts = install(wheel, "nbval", folder=tmp_path)
    (installed,) = tmp_path.glob("env/**/helpers/_course")
    assert course_files(installed) == course_files(COURSE_ROOT)
    run(scripts / "python", COURSE_ROOT / ".ci" / "first_day.py", folder=tmp_path)


def test_a_git_address_installs_the_whole_course(tmp_path):
    scripts = install(f"git+{COURSE_ROOT.as_uri()}", folder=tmp_path)
    run(scripts / "resampling-course", "start", "--no-launch", folder=tmp_path)
    (installed,) = tmp_path.glob("env/**/helpers/_course")
    assert (installed / "data" / "aircondit.csv").is_file()
    assert course_files(tmp_path / "my-course") == course_files(installed) != []
