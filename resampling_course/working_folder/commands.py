"""What `resampling-course start` and `resampling-course progress` do and say."""

import sqlite3
from pathlib import Path

from resampling_course.start import Copied, copy_course
from resampling_course.working_folder.finding import find_folder, jupyterlab_root
from resampling_course.working_folder.lab import open_jupyterlab
from resampling_course.working_folder.progress import report, standings
from resampling_course.working_folder.trusting import trust


def start_course(named: Path | None, *, launch: bool, for_instructor: bool) -> int:
    folder = find_folder(named)
    copied = copy_course(folder, for_instructor=for_instructor)
    _say_what_changed(folder, copied)
    try:
        trust(copied.untouched_notebooks)
    except (OSError, sqlite3.Error) as error:
        print(f"Animations will play only once their cells are run. Signing them failed: {error}")
    if not launch:
        return 0
    if (lab_root := jupyterlab_root()) and folder.is_relative_to(lab_root):
        print("JupyterLab is open already.")
        if copied.updated:
            print("If an updated notebook is open, choose File > Reload Notebook from Disk.")
        return 0
    print("Opening JupyterLab. To stop it, press Ctrl+C twice here.", flush=True)
    return open_jupyterlab(folder)


def show_progress(named: Path | None) -> None:
    folder = find_folder(named)
    table = report(standings(folder))
    print(f"Your exercises in {folder}:\n\n{table}")


def _say_what_changed(folder: Path, copied: Copied) -> None:
    print(f"Your course is in {folder}: {len(copied.added)} added, {len(copied.updated)} updated.")
    if copied.kept:
        print("Kept as you left them (rename one and start again to get a fresh copy):")
    for name, newer in copied.kept.items():
        print(f"  {name}")
        if newer and name.startswith("notebooks/") and name.endswith(".ipynb"):
            print("    It was written for an earlier release, and may stop with an error now.")
        if newer:
            print(f"    A newer version is in {newer}")
    if copied.private:
        print(
            f"Hidden tests and mark schemes were left out of {', '.join(copied.private)}. "
            "To teach from this folder, start it with --instructor."
        )
