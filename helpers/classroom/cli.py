"""The `resampling-course` command line."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from helpers.classroom.refresh import find_notebooks, refresh
from helpers.classroom.start import FIRST_PAGE, copy_course


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"resampling-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="resampling-course", description="Resampling and simulation for the health sciences."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help="copy the course to a folder and open JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, default="my-course", help="default: my-course"
    )
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.set_defaults(run=_start)

    rerun = commands.add_parser("refresh", help="run lessons again and store their outputs")
    rerun.add_argument("lessons", nargs="+", help="numbers such as 05, or paths of notebooks")
    rerun.set_defaults(run=_refresh)
    return parser


def _start(options: argparse.Namespace) -> int:
    folder = options.folder.expanduser().resolve()
    copied = copy_course(folder)
    print(f"Your course is in {folder}: {len(copied.added)} added, {len(copied.updated)} updated.")
    if copied.kept:
        print("Kept as you left them (rename one and start again to get a fresh copy):")
        print("\n".join(f"  {name}" for name in copied.kept))
    if options.no_launch:
        return 0
    print("Opening JupyterLab. To stop it, press Ctrl+C twice here.", flush=True)
    lab = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    lab += [f"--LabApp.default_url=/lab/tree/{FIRST_PAGE.as_posix()}"]
    if os.name == "posix":
        os.execv(lab[0], lab)  # JupyterLab takes over, so that it gets Ctrl+C itself
    return subprocess.call(lab)


def _refresh(options: argparse.Namespace) -> None:
    for path in find_notebooks(options.lessons, Path("notebooks")):
        started = time.monotonic()
        refresh(path)
        print(f"Refreshed {path} in {time.monotonic() - started:.0f} s.")
