"""Earlier releases, unpacked from the clone, so that their own code makes what users stored."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.grading.running import Step

FIRST = "c320b6d"
SECOND = "0fda224"


def unpack(commit, folder, *paths):
    if not (shutil.which("git") and (COURSE_ROOT / ".git").exists()):
        pytest.skip("needs git and a clone")
    command = ["git", "archive", "--format=zip", commit, *paths]
    archive = subprocess.check_output(command, cwd=COURSE_ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def run_in(release, code, *arguments):
    """Python looks in the current folder first, so the code imports that release."""
    subprocess.run([sys.executable, "-c", code, *arguments], cwd=release, check=True)


def add_own_checks(plan, name, notebook):
    """Run the checks that came with a hand-out, as its student does."""
    plan.add(Step(f"from helpers.teaching.exercises import begin\nbegin({name!r})"))
    for cell in notebook.cells:
        if cell.source.startswith("hp.check("):
            plan.add(Step(cell.source, is_test=True))
