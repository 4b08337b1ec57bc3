"""Opening a working folder in JupyterLab."""

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

from resampling_course.working_folder.finding import FIRST_PAGE

# These settings wrap long lines, and hide news and those nbgrader buttons that we don't use.
SETTINGS = Path(__file__).parents[1] / "jupyter"


def open_jupyterlab(folder: Path) -> int:
    # Without -P, a learner's own random.py, say, would be taken for the standard library's.
    lab = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    lab += [f"--LabApp.default_url=/lab/tree/{FIRST_PAGE.as_posix()}"]
    _add_to_search_path("JUPYTER_CONFIG_PATH", str(SETTINGS))
    # Its terminals open in the working folder, and know the command `resampling-course`.
    _add_to_search_path("PATH", sysconfig.get_path("scripts"))
    os.chdir(folder)
    if os.name != "posix":
        return run_until_it_ends(lab)
    if not sys.stdout.isatty():  # JupyterLab would choose a login shell, which may reset PATH
        lab += [f"--ServerApp.terminado_settings=shell_command={os.environ.get('SHELL') or 'sh'}"]
    lab += ["--allow-root"] * (os.geteuid() == 0)  # as in most containers
    os.execv(lab[0], lab)  # JupyterLab takes over, so that it gets Ctrl+C itself


def run_until_it_ends(command: list[str]) -> int:
    """Windows sends Ctrl+C to both programs. Ours must wait while the other stops in good order."""
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, usual)


def _add_to_search_path(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [os.environ.get(variable), folder]))
